"""Why κ is large, in the columns' names.

κ is the product of three factors: what centering removes (offsets), what scaling then removes (scales),
and what is left after both (collinearity).
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.fitting.design import Design
from condtui.core.objectives import bases

# A factor of κ below this is not worth naming, and a κ below HARMLESS has no cause at all.
NOTABLE, HARMLESS = 10.0, 30.0
_MOST_NAMED = 3
_FAR = 2.0  # deviations from 0
# Directions within the first of these ratios of the flattest always count as flat, and past the second never.
_COMPETING, _MINOR = 3.0, 100.0
# Two columns are in one group if their coefficients' errors correlate this much, or they themselves do.
_LINKED, _COPIES = 0.5, 0.95


@dataclass(frozen=True)
class Spread:
    column: str
    mean: float
    deviation: float  # about the mean; about 0 without an intercept, or for a constant
    constant: float | None  # its one value, if centering leaves it as it is for that reason


@dataclass(frozen=True)
class Group:
    """Columns that nearly depend on each other."""

    proportions: dict[str, float]  # of each coefficient's variance that comes from these flat directions
    condition_index: float
    unexplained: float  # 1 − R² of the first column on all the others


@dataclass(frozen=True)
class Offset:
    kind: ClassVar[str] = "offset"
    factor: float
    spreads: list[Spread]  # the furthest from 0 first, in deviations

    @property
    def columns(self) -> list[str]:
        return [spread.column for spread in self.spreads]


@dataclass(frozen=True)
class UnevenScale:
    kind: ClassVar[str] = "scale"
    factor: float
    largest: Spread | None  # None where it is the intercept's column of ones
    smallest: Spread | None

    @property
    def columns(self) -> list[str]:
        return [spread.column for spread in (self.largest, self.smallest) if spread]


@dataclass(frozen=True)
class Collinearity:
    kind: ClassVar[str] = "collinearity"
    factor: float
    groups: list[Group]  # the flattest first

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for group in self.groups for name in group.proportions))


Cause = Offset | UnevenScale | Collinearity


def causes(
    design: Design, raw: float, centered: float, standardized: float, with_groups: bool
) -> list[Cause]:
    """The causes worth naming, the largest first, given κ in those three bases.

    Groups mean nothing where there are more columns than rows, since any of them then depend on the rest.
    """
    if raw < HARMLESS:
        return []
    spreads = _spreads(design)
    found: list[Cause] = [
        Offset(raw / centered, _far_from_zero(spreads)),
        UnevenScale(centered / standardized, *_extremes(spreads, design.intercept)),
        Collinearity(standardized, _groups(design) if with_groups else []),
    ]
    found = sorted((cause for cause in found if cause.columns), key=lambda cause: -cause.factor)
    return found[:1] + [cause for cause in found[1:] if cause.factor >= NOTABLE]


def _spreads(design: Design) -> list[Spread]:
    """Of every feature but those that are all zeros. Centering leaves a constant one as it is."""
    centered = bases.centered(design).factor
    means, deviations = (design.factor - centered)[0], np.linalg.norm(centered, axis=0)
    constants = [float(value) if design.intercept and value else None for value in centered[0]]
    spreads = list(map(Spread, design.names, means.tolist(), deviations.tolist(), constants))
    return [spread for spread in spreads[design.intercept :] if spread.deviation]


def _far_from_zero(spreads: list[Spread]) -> list[Spread]:
    distances = {spread: abs(spread.mean) / spread.deviation for spread in spreads if spread.mean}
    ranked = sorted(distances, key=lambda spread: -distances[spread])[:_MOST_NAMED]
    return ranked[:1] + [
        each for each in ranked[1:] if distances[each] >= max(distances[ranked[0]] / 5, _FAR)
    ]


def _extremes(spreads: list[Spread], intercept: bool) -> list[Spread | None]:
    ranked = sorted([*spreads, *[None] * intercept], key=lambda spread: spread.deviation if spread else 1)
    return [ranked[-1], ranked[0]]


def _groups(design: Design) -> list[Group]:
    """Belsley's variance proportions, on the standardized columns less the redundant ones."""
    kept = list(design.independent[design.intercept :])
    if len(kept) < 2:
        return []
    columns = design.factor[design.intercept :, kept]
    columns = columns / np.linalg.norm(columns, axis=0)
    _, singular, directions = np.linalg.svd(columns)
    eigenvalues = np.maximum(singular, 1e-100) ** 2
    errors = directions / np.sqrt(eigenvalues)[:, None]  # errorsᵀ·errors is the coefficients' covariance
    inflation = (errors**2).sum(axis=0)
    flattest = eigenvalues[-1]
    band = errors[eigenvalues <= np.clip(eigenvalues[0] / HARMLESS, _COMPETING * flattest, _MINOR * flattest)]
    shares = (band**2).sum(axis=0)
    groups = [
        Group(
            {design.names[kept[at]]: float(shares[at] / inflation[at]) for at in members},
            float(singular[0] * np.linalg.norm(band[:, members], 2)),
            float(1 / inflation[members[0]]),
        )
        for members in _separated(_members(shares, inflation), band, columns)
    ]
    return sorted(groups, key=lambda group: -group.condition_index)


def _members(shares: Floats, inflation: Floats) -> list[int]:
    """Those that owe half their variance to these directions, and any that lead them though they do not."""
    order = np.argsort(-shares, kind="stable").tolist()
    leaders = [at for at in order[:2] if shares[at] >= shares[order[0]] / 10]
    return [at for at in order if at in leaders or shares[at] >= inflation[at] / 2]


def _separated(members: list[int], band: Floats, columns: Floats) -> list[list[int]]:
    """The members in groups that have nothing to do with each other.

    Equally flat directions come out of an SVD in any blend, so two unrelated pairs share all of theirs.
    How the coefficients' errors correlate does not depend on the blend.
    """
    errors = band[:, members] / np.linalg.norm(band[:, members], axis=0)
    ties = np.abs(errors.T @ errors)
    # Among many near-copies no two errors correlate much, but the columns themselves do.
    ties[np.abs(columns[:, members].T @ columns[:, members]) > _COPIES] = 1
    np.fill_diagonal(ties, 0)
    linked = ties >= np.minimum(_LINKED, ties.max(axis=1))[:, None]  # none is left on its own
    labels = np.arange(len(members))
    for first, second in np.argwhere(linked):
        low, high = sorted((labels[first], labels[second]))
        if low != high:
            labels[labels == high] = low
    return [[members[at] for at in np.flatnonzero(labels == label)] for label in np.unique(labels)]
