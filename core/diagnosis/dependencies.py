"""Exact dependencies: columns that are a combination of earlier ones."""

from dataclasses import dataclass

import numpy as np

from condtui.core.design import Design
from condtui.core.reduction import ROUNDING


@dataclass(frozen=True)
class Dependency:
    """column = constant + Σ multiplier·term, on every row."""

    column: str
    terms: dict[str, float]  # none for a constant column
    constant: float


def dependencies(design: Design) -> list[Dependency]:
    kept = np.array(design.independent)
    redundant = sorted(set(range(len(design.names))) - set(design.independent))
    if not redundant:
        return []
    sizes = np.linalg.norm(design.factor, axis=0)
    unit = design.factor[:, kept] / sizes[kept]
    inverse = np.linalg.inv(unit)
    own_part = 1 / np.linalg.norm(inverse, axis=1)  # of each column, that the others cannot stand in for
    found = []
    for index in redundant:
        column = design.factor[:, index]
        recipe = inverse @ column
        # A term counts if leaving it out would spoil the equation by more than the values' rounding.
        needed = np.abs(recipe) * own_part > ROUNDING * (sizes[index] + np.abs(recipe).sum())
        if not needed.any():
            needed = np.abs(recipe) > 1e-9 * sizes[index]
        q, r = np.linalg.qr(unit[:, needed])
        multipliers = np.linalg.solve(r, q.T @ column) / sizes[kept[needed]]
        terms = {design.names[at]: float(value) for at, value in zip(kept[needed], multipliers, strict=True)}
        constant = terms.pop(design.names[0], 0.0) if design.intercept else 0.0
        found.append(Dependency(design.names[index], terms, constant))
    return found
