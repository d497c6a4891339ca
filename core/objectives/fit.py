"""From weights back to the data: fitted values, columns and coefficients."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.fitting.design import Design
from condtui.core.fitting.reduction import triangle_of

_TRUTH_POINTS = 1001
_CACHED_VALUES = 4_000_000
_BLOCK_ROWS, _BLOCK_VALUES = 65_536, 100_000
# An exact fit has no standard errors, so a coefficient of 0 is judged against this share of the target.
_NEGLIGIBLE = 1e-9


@dataclass(frozen=True, eq=False)
class Dataset:
    """What a linear model is fitted to."""

    design: Design
    read_values: Callable[[], Floats]  # every row, with the target last; called only by jobs that need them
    classes: tuple[str, ...] = ()  # none for least squares; the target is then a class's index
    truth: Callable[[Floats], Floats] | None = None  # the true curve over t in [0, 1], if it is known

    @cached_property
    def remembered(self) -> Callable[..., Any]:
        """Calls `function(self, *arguments)`, with a cache that is freed along with the rows."""
        size = min(24, max(8, _CACHED_VALUES // len(self.design.names) ** 2))
        return lru_cache(size)(lambda function, *arguments: function(self, *arguments))

    @cached_property
    def orthonormal_rows(self) -> tuple[Floats, Floats]:
        """Every row in the design's orthonormal columns, and its target."""
        values = self.read_values()
        rows = np.empty((len(values), self.design.rank))
        for first in range(0, len(values), _BLOCK_ROWS):
            block = slice(first, first + _BLOCK_ROWS)
            rows[block] = self.design.orthonormal_at(values[block, :-1])
        return rows, values[:, -1].copy()

    def row_sizes(self, factor: Floats) -> Floats:
        """Each row's ‖x‖² in the columns that `factor` makes, without a copy of the table in them."""
        values, size = self.read_values(), max(256, _BLOCK_VALUES // len(factor))
        parts = (values[first : first + size, :-1] for first in range(0, len(values), size))
        blocks = (self.design.orthonormal_at(part) @ factor for part in parts)
        return np.concatenate([np.einsum("ij,ij->i", block, block) for block in blocks])


@dataclass(frozen=True, eq=False)
class Fit:
    """A dataset in one basis. `fitted` is a model's values in the design's orthonormal columns.

    With more than two classes, it has a column for each.
    """

    data: Dataset
    factor: Floats  # the basis's columns in the orthonormal ones
    solve: Callable[[], Floats]  # gives `exact`

    @property
    def design(self) -> Design:
        return self.data.design

    @property
    def classes(self) -> tuple[str, ...]:
        return self.data.classes

    @property
    def truth(self) -> Callable[[Floats], Floats] | None:
        return self.data.truth

    @cached_property
    def exact(self) -> Floats:
        """The `fitted` of the minimum."""
        return self.solve()

    def scores(self, fitted: Floats, features: Floats) -> Floats:
        """Fitted values, or logits, at any rows of features."""
        with np.errstate(all="ignore"):
            return self.design.orthonormal_at(features) @ fitted

    def columns(self, features: Floats) -> Floats:
        return self.design.orthonormal_at(features) @ self.factor

    def rss(self, fitted: Floats) -> float:
        """The residual sum of squares."""
        return self.design.rows * float(self.training_errors(fitted))

    def training_errors(self, fitted: Floats) -> Floats:
        """The mean squared residual, for one `fitted` or a stack of them."""
        with np.errstate(all="ignore"):
            return self.design.rss / self.design.rows + np.sum(
                (fitted - self.design.projection) ** 2, axis=-1
            )

    def true_errors(self, fitted: Floats) -> Floats:
        """The mean squared distance from the true curve, for one `fitted` or a stack of them."""
        with np.errstate(all="ignore"):
            return np.sum((fitted @ self._truth[:, :-1].T - self._truth[:, -1]) ** 2, axis=-1)

    def raw_coefficients(self, weights: Floats) -> Floats:
        """The same model on the raw columns, with no weight on a redundant one."""
        coefficients = np.zeros(len(self.design.names))
        coefficients[list(self.design.independent)] = self._to_raw @ (self.factor @ weights)
        return coefficients

    def relative_changes(self, changes: Floats) -> Floats:
        """How far each change of `fitted`, along the last axis, moves the raw coefficients.

        Each coefficient is measured against its own size, or its standard error if that is larger.
        """
        design = self.design
        # A class's logit is known no better than a target with a deviation of 2.
        deviation = 2.0 if self.classes else np.sqrt(design.rss / max(1, design.rows - design.rank))
        least = max(deviation / np.sqrt(design.rows), _NEGLIGIBLE * float(np.linalg.norm(self.exact)))
        errors = least * np.linalg.norm(self._to_raw, axis=1, keepdims=True)
        sizes = np.maximum(np.abs(self._to_raw @ self.exact.reshape(design.rank, -1)), errors)
        moved = (self._to_raw @ changes.reshape(design.rank, -1)).reshape(sizes.size, -1)
        return np.linalg.norm(moved / np.where(sizes > 0, sizes, 1).reshape(-1, 1), axis=0)

    @cached_property
    def _to_raw(self) -> Floats:
        return np.asarray(np.linalg.inv(self.design.factor[:, list(self.design.independent)]), float)

    @cached_property
    def _truth(self) -> Floats:
        assert self.truth is not None
        t = np.linspace(0, 1, _TRUTH_POINTS)
        rows = np.column_stack([self.design.orthonormal_at(t[:, None]), self.truth(t)])
        return triangle_of(rows / np.sqrt(_TRUTH_POINTS))


def penalties(design: Design, weights: int, ridge: float) -> Floats:
    """The ridge on each weight, which spares the intercept's."""
    return np.where(np.arange(weights) < design.intercept, 0.0, ridge)


def with_penalty_rows(factor: Floats, penalty: Floats) -> Floats:
    """The factor of a Hessian once the penalties are added to its diagonal."""
    return np.vstack([factor, np.diag(np.sqrt(penalty))[penalty > 0]])


def batch_L(L: float, steepest_row: float, batch_size: int | None) -> float:
    """L_B: between the steepest single row's curvature, at one row a step, and L."""
    return L if batch_size is None else ((batch_size - 1) * L + steepest_row) / batch_size
