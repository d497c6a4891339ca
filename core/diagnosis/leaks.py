"""Features that give the target away, which usually means that they would not be known in time."""

import numpy as np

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
