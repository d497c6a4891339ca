"""Exact dependencies: columns that are a combination of others, and which of them to do without."""

from dataclasses import dataclass, replace

import numpy as np

from condtui.core.fitting.design import Design
from condtui.core.fitting.reduction import ROUNDING

# Columns that would serve equally well, to within this ratio, are kept in the table's order.
_TIE = 1.01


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


def best_conditioned(design: Design) -> Design:
    """The design with the redundant columns chosen so that the rest, standardized, span the most volume.

    Trading a term of an equation for its left side multiplies that volume by the term's standardized
    multiplier, so trades are made until none of those exceeds 1.
    """
    equations = [each for each in dependencies(design) if each.terms]
    if not equations:
        return design
    spreads = np.linalg.norm(design.factor[design.intercept :], axis=0)
    kept, spare = list(design.independent), [design.names.index(each.column) for each in equations]
    recipes = np.array([[each.terms.get(design.names[at], 0) for at in kept] for each in equations])
    recipes = recipes * spreads[kept] / spreads[spare, None]
    while (largest := np.abs(recipes).max()) > _TIE:
        row, term = np.argwhere(np.abs(recipes) >= largest / _TIE**0.5)[-1]
        # Solve that equation for the term, and put the result into the others.
        solved, uses = -recipes[row] / recipes[row, term], recipes[:, term].copy()
        solved[term], recipes[:, term] = 1 / uses[row], 0
        recipes += np.outer(uses, solved)
        recipes[row] = solved
        kept[term], spare[row] = spare[row], kept[term]
    return replace(design, independent=tuple(sorted(kept)))
