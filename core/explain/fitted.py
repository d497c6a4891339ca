"""From weights back to the data: curves, class boundaries, columns, and each basis's own solution."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from condtui.core.arrays import Floats, Ints
from condtui.core.fitting.design import Design
from condtui.core.objectives.fit import Fit
from condtui.core.objectives.objective import Objective
from condtui.core.runs import Run

_CURVE_POINTS = 301
_GRID_POINTS = 33


class Pair(NamedTuple):
    first: int
    second: int
    angle: float  # in degrees


@lru_cache(maxsize=8)
def along_feature(design: Design) -> tuple[Floats, Floats]:
    """Close values over the one feature's range, and the orthonormal columns at each."""
    feature = design.sample.features[:, 0]
    x = np.linspace(feature.min(), feature.max(), _CURVE_POINTS)
    return x, design.orthonormal_at(x[:, None])


@lru_cache(maxsize=2)
def over_features(design: Design) -> tuple[Floats, Floats, Floats]:
    """Values of two features, a little past their ranges, and the orthonormal columns on that grid."""
    features = design.sample.features
    spare = 0.05 * np.where(np.ptp(features, axis=0) > 0, np.ptp(features, axis=0), 1)
    x, y = np.linspace(features.min(axis=0) - spare, features.max(axis=0) + spare, _GRID_POINTS).T
    grid = np.stack(np.meshgrid(x, y), axis=-1)
    return x, y, design.orthonormal_at(grid.reshape(-1, 2))


def chances(rows: Floats, fitted: Floats) -> Floats:
    """The probability of each class, in a column each, at these rows of the orthonormal columns."""
    with np.errstate(all="ignore"):
        logits = rows @ fitted
        if logits.ndim == 1:
            second = (1 + np.tanh(logits / 2)) / 2
            return np.column_stack([1 - second, second])
        shares = np.exp(logits - logits.max(axis=1, keepdims=True))
        return shares / shares.sum(axis=1, keepdims=True)


def boundary(x: Floats, y: Floats, logits: Floats) -> tuple[Floats, Floats]:
    """Where the likeliest class changes, as segments parted by NaN, from the logits on `over_features`."""
    if logits.ndim == 1:
        logits = np.column_stack([np.zeros_like(logits), logits])
    if not np.isfinite(logits).all():
        return np.empty(0), np.empty(0)
    winners, corners = logits.argmax(axis=1), _triangles(len(x), len(y))
    first, second, third = winners[corners]
    # Two of a triangle's three edges change class, or all three where three classes meet.
    starts = corners[:, (first != second) | (second != third)].T
    ends = starts[:, [1, 2, 0]]
    losing, gaining = winners[starts], winners[ends]
    first_crossed = np.arange(len(starts))[:, None], np.argsort(losing == gaining, axis=1, kind="stable")
    places = np.full((2, len(starts), 4), np.nan)
    with np.errstate(all="ignore"):  # an uncrossed edge gives 0/0
        before, after = (logits[at, losing] - logits[at, gaining] for at in (starts, ends))
        start, end = (np.array([x[at % len(x)], y[at // len(x)]]) for at in (starts, ends))
        places[:, :, :3] = (start + before / (before - after) * (end - start))[:, *first_crossed]
    return places[0].ravel(), places[1].ravel()


@lru_cache(maxsize=1)
def _triangles(width: int, height: int) -> Ints:
    """The three corners, a row each, of the triangles that halve a grid's squares."""
    squares = (np.arange(height - 1)[:, None] * width + np.arange(width - 1)).ravel()
    return np.hstack([np.add.outer(corners, squares) for corners in ([0, 1, width], [1, width + 1, width])])


def solved(objective: Objective) -> Floats:
    """The `fitted` of this basis's own exact weights, which is a check on the basis and not a copy."""
    fit, bowl = objective.fit, objective.at_minimum
    assert fit is not None
    if bowl is None:
        return fit.exact
    return (fit.factor @ bowl.minimizer.reshape(-1, fit.factor.shape[1]).T).reshape(fit.exact.shape)


def feature_names(design: Design) -> list[str]:
    """One for each column of the sample's features. A feature's powers follow it, named x^2 and so on."""
    if not design.features:  # a constant fit, which only the built-in polynomial allows
        return ["t"]
    names: list[str] = []
    for name in design.features:
        if not (names and re.fullmatch(re.escape(names[-1]) + r"\^\d+", name)):
            names.append(name)
    # A table may have columns of its own that are named like powers.
    return names if len(names) == design.sample.features.shape[1] else list(design.features)


def fitted_at(run: Run, step: int) -> Floats:
    """A snapshot's `fitted`, for a run that is known to have data."""
    fitted = run.at(step).fitted
    assert fitted is not None
    return fitted


def column_names(fit: Fit) -> tuple[str, ...]:
    """The orthonormal basis has no column for a redundant one."""
    names = fit.design.names
    return names if fit.factor.shape[1] == len(names) else tuple(names[at] for at in fit.design.independent)


def closest_pairs(fit: Fit, most: int) -> list[Pair]:
    """The pairs of columns that point most nearly the same way, the closest first."""
    sizes = np.linalg.norm(fit.factor, axis=0)
    unit = fit.factor / np.where(sizes > 0, sizes, 1)
    first, second = np.triu_indices(len(sizes), 1)
    cosines = np.abs(unit.T @ unit)[first, second].round(12)
    # Sorting all the pairs of a thousand columns would take longer than a frame.
    near = np.flatnonzero(cosines >= (np.partition(cosines, -most)[-most] if len(first) > most else 0))
    pairs = []
    for pair in near[np.argsort(-cosines[near], kind="stable")[:most]]:
        a, b = unit[:, first[pair]], unit[:, second[pair]]
        # The chord keeps tiny angles that the cosine rounds away.
        chord = min(np.linalg.norm(a - b), np.linalg.norm(a + b)) if a.any() and b.any() else np.sqrt(2)
        pairs.append(Pair(int(first[pair]), int(second[pair]), float(np.degrees(2 * np.arcsin(chord / 2)))))
    return sorted(pairs, key=lambda pair: round(pair.angle, 9))
