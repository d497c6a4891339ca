"""From weights back to the data: fitted values, columns, and the agreement between bases."""

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.fitting.design import Design
from condtui.core.quadratic import Quadratic
from condtui.core.run import Run


def exact_fit(design: Design) -> Floats:
    """The fitted values at the sampled rows."""
    return design.sample.orthonormal @ design.projection


def _shortfall(run: Run, step: int) -> Floats:
    bowl = run.quadratic
    with np.errstate(all="ignore"):
        return bowl.images @ (np.sqrt(bowl.eigenvalues) * run.errors(step)) / np.sqrt(bowl.depth)


def fit_at(design: Design, run: Run, step: int) -> Floats:
    with np.errstate(all="ignore"):
        return design.sample.orthonormal @ (design.projection + _shortfall(run, step))


def residual_sum(design: Design, run: Run, step: int) -> float:
    with np.errstate(all="ignore"):
        return design.rss + design.rows * float(np.sum(_shortfall(run, step) ** 2))


def solved(design: Design, bowl: Quadratic) -> tuple[Floats, float]:
    """The fitted values and the residual sum of squares of this basis's own exact weights."""
    reached = bowl.factor @ bowl.minimizer / np.sqrt(bowl.depth)
    rss = design.rss + design.rows * float(np.sum((reached - design.projection) ** 2))
    return design.sample.orthonormal @ reached, rss


def columns(design: Design, bowl: Quadratic) -> Floats:
    """The basis's columns at the sampled rows."""
    return design.sample.orthonormal @ bowl.factor / np.sqrt(bowl.depth)


def closest_pairs(bowl: Quadratic, most: int) -> list[tuple[int, int, float]]:
    """The pairs of columns that point most nearly the same way, with the angle between them in degrees."""
    unit = bowl.factor / bowl.column_sizes
    first, second = np.triu_indices(len(bowl.names), 1)
    cosines = np.abs(unit.T @ unit)[first, second]
    pairs = []
    for pair in np.argsort(-cosines.round(12), kind="stable")[:most]:
        a, b = unit[:, first[pair]], unit[:, second[pair]]
        # The chord keeps tiny angles that the cosine rounds away.
        chord = min(np.linalg.norm(a - b), np.linalg.norm(a + b)) if a.any() and b.any() else np.sqrt(2)
        pairs.append((int(first[pair]), int(second[pair]), float(np.degrees(2 * np.arcsin(chord / 2)))))
    return pairs
