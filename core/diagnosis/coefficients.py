"""The coefficients of the model as it was asked for, in the table's own units."""

from dataclasses import dataclass

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.diagnosis.dependencies import Dependency
from condtui.core.diagnosis.remedies import Remedies


@dataclass(frozen=True)
class Coefficient:
    name: str  # for more than two classes, CLASS: NAME
    value: float  # NaN where the loss has no minimum
    unique: bool


def entangled(remedies: Remedies, dependencies: list[Dependency]) -> set[str]:
    """The columns, with the intercept, that take part in an exact dependency."""
    names = remedies.design.names
    if remedies.wide:
        return set(names)
    found = {name for each in dependencies for name in (each.column, *each.terms)}
    return found | {names[0] for each in dependencies if each.constant}


def at_minimum(remedies: Remedies) -> Floats:
    """For a ridge or classes. Without a ridge, a redundant column is given no weight of its own."""
    as_is, design = remedies.in_basis("raw"), remedies.design
    if as_is.bowl is None:
        return np.full(len(as_is.recipe.objective.names), np.nan)
    if remedies.ridge:
        return as_is.bowl.minimizer
    fitted, kept = as_is.fit.exact.reshape(design.rank, -1), list(design.independent)
    values = np.zeros((len(design.names), fitted.shape[1]))
    values[kept] = np.linalg.solve(design.factor[:, kept], fitted)
    return values.T.ravel()


def named(remedies: Remedies, values: Floats, ambiguous: set[str]) -> list[Coefficient]:
    columns, names = remedies.design.names, remedies.in_basis("raw").recipe.objective.names
    return [
        Coefficient(name, float(value), bool(remedies.ridge) or columns[at % len(columns)] not in ambiguous)
        for at, (name, value) in enumerate(zip(names, values, strict=True))
    ]
