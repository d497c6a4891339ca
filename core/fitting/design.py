"""A least-squares problem reduced to what does not grow with its rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.errors import InputError
from condtui.core.names import find, matches, shortened

Units = tuple[tuple[str, float], ...]  # each a name as typed, and a factor


@dataclass(frozen=True, eq=False)
class Sample:
    """A few of the rows, kept for drawing."""

    features: Floats
    target: Floats
    orthonormal: Floats  # these rows of √n·Q


@dataclass(frozen=True, eq=False)
class Design:
    """X = √n·Q·factor, where Q has rank-many orthonormal columns.

    The factor is upper triangular, or a staircase when columns depend on earlier ones. With an
    intercept, column 0 is the ones, so row 0 holds the means and the other rows the centered columns.
    """

    names: tuple[str, ...]
    target: str
    rows: int
    intercept: bool
    factor: Floats
    independent: tuple[int, ...]  # the columns that earlier ones do not explain
    projection: Floats  # Qᵀy/√n
    rss: float
    sample: Sample
    orthonormal_at: Callable[[Floats], Floats]  # the rows of √n·Q for any rows of features

    @property
    def rank(self) -> int:
        return len(self.independent)

    @cached_property
    def redundant(self) -> tuple[str, ...]:
        """The names of the columns that are not independent."""
        kept = set(self.independent)
        return tuple(name for index, name in enumerate(self.names) if index not in kept)

    @property
    def features(self) -> tuple[str, ...]:
        """The columns other than the intercept."""
        return self.names[self.intercept :]

    def column(self, name: str) -> int:
        """The index of a feature, named as loosely as any column may be."""
        if matches(name, [self.target]) and not matches(name, self.features):
            raise InputError(
                f"{shortened(self.target)} is the target, whose units do not change κ. Name a feature."
            )
        return find(name, self.features, "fitted column") + self.intercept

    def multipliers(self, units: Units) -> dict[str, float]:
        """The factors under the columns' own names. Of two for one column, the later counts."""
        return {self.names[self.column(name)]: multiplier for name, multiplier in units}


@lru_cache(maxsize=4)
def rescaled(design: Design, units: Units) -> Design:
    """The same fit with some columns multiplied by a factor each."""
    multipliers = design.multipliers(units)
    scales = np.array([multipliers.get(name, 1.0) for name in design.names])
    return replace(design, factor=design.factor * scales) if units else design
