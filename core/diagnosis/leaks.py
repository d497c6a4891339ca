"""Features that give the target away, which usually means that they would not be known in time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from condtui.core.arrays import Floats
from condtui.core.diagnosis.dependencies import Dependency
from condtui.core.fitting.design import Design
from condtui.core.fitting.reduction import ROUNDING
from condtui.core.tables import Table

_EXACT = 1e-10  # the most of the target's variance that an exact fit leaves


def explains_exactly(design: Design) -> bool:
    """With no more rows than independent columns any target would be, which says nothing."""
    varying = design.projection[design.intercept :]
    return design.rows > design.rank and design.rss < _EXACT * design.rows * float(varying @ varying)


def target_equation(design: Design, coefficients: Floats) -> Dependency:
    """Without the terms that stand in for no more than the residual, or the target's rounding."""
    kept = np.array(design.independent)
    own_parts = 1 / np.linalg.norm(np.linalg.inv(design.factor[:, kept]), axis=1)
    least = np.sqrt(design.rss / design.rows) + ROUNDING * np.linalg.norm(design.projection)
    telling = kept[np.abs(coefficients[kept]) * own_parts > 3 * least]
    terms = {design.names[at]: float(coefficients[at]) for at in telling}
    constant = terms.pop(design.names[0], 0.0) if design.intercept else 0.0
    return Dependency(design.target, terms, constant)


def separating_features(table: Table) -> list[str]:
    """Those in which no two classes overlap."""
    assert table.values is not None
    groups = [table.values[table.values[:, -1] == index, :-1] for index in range(len(table.classes))]
    lows, highs = (np.sort([end(group, axis=0) for group in groups], axis=0) for end in (np.min, np.max))
    return [table.features[at] for at in np.flatnonzero((highs[:-1] < lows[1:]).all(axis=0))]


class Absence(NamedTuple):
    """A label that some class never has. Its weight can lower the loss for ever."""

    label: str  # as COLUMN=LABEL
    rows: int
    missing_class: str


def absences(table: Table) -> list[Absence]:
    """Those of the most rows first."""
    assert table.values is not None
    classes, found = table.values[:, -1].astype(int), []
    for label, rows in _rows_by_label(table):
        counts = np.bincount(classes[rows], minlength=len(table.classes))
        if counts.any() and not counts.all():
            found.append(Absence(label, int(counts.sum()), table.classes[counts.argmin()]))
    return sorted(found, key=lambda absence: -absence.rows)


def _rows_by_label(table: Table) -> Iterator[tuple[str, NDArray[np.bool_]]]:
    """Of text columns, and of those that hold only 0 and 1. The first label's weight is the intercept."""
    assert table.values is not None
    for column in table.columns:
        places = [at for at, owner in enumerate(table.feature_columns) if owner is column]
        ones = table.values[:, places] == 1
        if column.kind == "text":
            first, others = f"{column.name}={column.labels[0]}", [table.features[at] for at in places]
        elif np.array_equal(ones, table.values[:, places]):
            first, others = f"{column.name}=0", [f"{column.name}=1"]
        else:
            continue
        yield from zip(others, ones.T, strict=True)
        if table.design.intercept:
            yield first, ~ones.any(axis=1)
