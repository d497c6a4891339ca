"""A quadratic loss: a bare bowl, or least squares with or without a ridge.

Methods step the error w − w*, which keeps shrinking long after w has stopped changing. One that does
not care how the axes are turned steps along the eigenvectors, where the Hessian is diagonal: a step
then costs one multiplication a direction, and no digit of a flat one is lost.
"""

from collections.abc import Iterable
from functools import cached_property, partial

import numpy as np

from condtui.core.arrays import Floats, Ints
from condtui.core.objectives.fit import Dataset, Fit, batch_L, penalties, with_penalty_rows
from condtui.core.objectives.objective import Axes, Coordinates, Gradient, Objective, Oracle, Slope
from condtui.core.objectives.quadratic import Quadratic


class QuadraticLoss(Objective):
    constant_curvature = True

    def __init__(
        self, bowl: Quadratic, fit: Fit | None = None, least: float = 0.0, penalty: Floats | None = None
    ) -> None:
        self.bowl, self.fit, self._least = bowl, fit, least
        self.names, self.start = bowl.names, bowl.start
        self.penalty = np.zeros(len(bowl.names)) if penalty is None else penalty
        self.rows = fit.design.rows if fit else 0
        self._coordinates: dict[Axes, Coordinates] = {}

    @classmethod
    def of(
        cls,
        data: Dataset,
        basis: Quadratic,
        ridge: float = 0.0,
        depth: float = 1.0,
        start: Floats | None = None,
    ) -> "QuadraticLoss":
        """Least squares in a basis. `depth` multiplies the whole loss, penalty and all."""
        design, bowl = data.design, basis
        penalty = penalties(design, len(basis.names), ridge)
        exact, least = design.projection, design.rss / (2 * design.rows)
        if penalty.any():
            factor = with_penalty_rows(basis.factor, penalty)
            target = np.pad(design.projection, (0, len(factor) - design.rank))
            bowl = Quadratic.least_squares(basis.names, factor, target)
            reached = bowl.images @ (bowl.images.T @ target)
            exact, least = reached[: design.rank], least + float(np.sum((reached - target) ** 2)) / 2
        bowl = bowl if start is None else bowl.started_at(start)
        return cls(bowl.deepened(depth), Fit(data, basis.factor, lambda: exact), depth * least, penalty)

    @property
    def at_minimum(self) -> Quadratic:
        return self.bowl

    @property
    def least_loss(self) -> float:
        return self._least

    def bowl_at(self, weights: Floats) -> Quadratic:
        return self.bowl

    def coordinates(self, axes: Axes) -> Coordinates:
        if axes not in self._coordinates:
            self._coordinates[axes] = (ShiftedCoordinates if axes == "own" else ErrorCoordinates)(self, axes)
        return self._coordinates[axes]

    def fitted_along_directions(self) -> Floats:
        assert self.fit is not None
        return self.bowl.images[: self.fit.design.rank] * np.sqrt(self.bowl.eigenvalues / self.bowl.depth)


class ErrorCoordinates(Coordinates):
    felt: Quadratic
    exact_lines = True

    def __init__(self, loss: QuadraticLoss, axes: Axes) -> None:
        self._loss, bowl = loss, loss.bowl
        self.felt = felt = bowl.preconditioned if axes == "preconditioned" else bowl
        self._minimizer = bowl.minimizer
        self.to_directions: Floats | None = None  # None where these coordinates are H's directions
        self._to_weights: Floats | None = None  # None where they are the weights'
        if axes == "weights":
            self.start, self.gradient = bowl.start - bowl.minimizer, _times(bowl.hessian)
            self.to_directions = bowl.directions
        else:
            self.start, self.gradient = felt.start_errors, felt.eigenvalues.__mul__
            self._to_weights = felt.directions.T
        if axes == "preconditioned":
            # Going through the fitted values keeps the steep errors accurate under badly scaled columns.
            images = felt.images * np.sqrt(felt.eigenvalues)
            self.to_directions = images.T @ bowl.images / np.sqrt(bowl.eigenvalues)
            self._to_weights = felt.directions.T / bowl.column_sizes
            # Among many minimizers, a preconditioned run heads for another than the nearest.
            if len(bowl.eigenvalues) < len(bowl.names):
                self._minimizer = bowl.start - felt.start_errors @ self._to_weights
        self._turn = None if self.to_directions is None else _times(self.to_directions)

    @property
    def start_L(self) -> float:
        return self.felt.L

    def errors(self, positions: Floats) -> Floats:
        return positions if self._turn is None else self._turn(positions)

    def weights(self, positions: Floats) -> Floats:
        return self._minimizer + (positions if self._to_weights is None else positions @ self._to_weights)

    def gaps(self, positions: Floats) -> Floats:
        return self.errors(positions) ** 2 @ self._loss.bowl.eigenvalues / 2

    def fitted(self, positions: Floats) -> Floats:
        assert self._loss.fit is not None
        return self._loss.fit.exact + self.errors(positions) @ self._loss.fitted_along_directions().T

    def solve(self, position: Floats, slope: Floats) -> Floats:
        return position

    def exact_step(self, slope: Floats, direction: Floats) -> float:
        curvature = direction.dot(self.gradient(direction))
        # At the minimum there is no direction left, and the quotient would be 0/0.
        return slope.dot(direction) / curvature if curvature > 1e-290 else 0.0

    @cached_property
    def _columns_and_penalty(self) -> tuple[Floats, Floats, Floats]:
        """The columns of these coordinates in the orthonormal ones, and the P and p of `by_row`."""
        loss, size = self._loss, len(self.start)
        to_weights = np.eye(size) if self._to_weights is None else self._to_weights
        penalized = to_weights * (loss.bowl.depth * loss.penalty)
        factor = np.sqrt(loss.bowl.depth) * loss.fitted_along_directions() @ self.errors(np.eye(size)).T
        return factor, penalized @ to_weights.T, penalized @ self._minimizer

    @property
    def rows(self) -> int:
        return self._loss.rows

    @cached_property
    def by_row(self) -> tuple[Floats, Floats, Floats, Floats]:
        """Z, r, P and p, such that one row's gradient at x is z·(zᵀx + r) + P·x + p."""
        fit, (factor, penalty, pull) = self._loss.fit, self._columns_and_penalty
        assert fit is not None
        rows, target = fit.data.orthonormal_rows
        return rows @ factor, np.sqrt(self._loss.bowl.depth) * (rows @ fit.exact - target), penalty, pull

    @cached_property
    def _steepest_row(self) -> float:
        fit, (factor, penalty, _) = self._loss.fit, self._columns_and_penalty
        assert fit is not None
        return float(fit.data.row_sizes(factor).max() + np.linalg.norm(penalty, 2))

    def safe_L(self, batch_size: int | None) -> float | None:
        return self.felt.L if batch_size is None else batch_L(self.felt.L, self._steepest_row, batch_size)

    def batches(self, rows: Ints) -> Iterable[Oracle]:
        columns, residuals, penalty, pull = self.by_row
        picked = columns[rows]
        means = picked.transpose(0, 2, 1) / rows.shape[1]
        offsets = (means @ residuals[rows][..., None])[..., 0] + pull
        if len(self.start) <= 16:  # the batch's own Hessian, made for many steps at once, is then cheapest
            return map(Slope, map(partial, [_affine] * len(rows), means @ picked + penalty, offsets))
        ridge = penalty if penalty.any() else None
        return (
            Slope(partial(_through_rows, *each, ridge)) for each in zip(means, picked, offsets, strict=True)
        )


class ShiftedCoordinates(ErrorCoordinates):
    """The weights themselves and not their errors, for a rule that may depend on where 0 is."""

    def __init__(self, loss: QuadraticLoss, axes: Axes) -> None:
        super().__init__(loss, "weights")
        self._of_errors = loss.coordinates("weights")
        self.start, self.gradient = loss.start, self._shifted(self._of_errors).gradient

    def _shifted(self, oracle: Oracle) -> Oracle:
        return Slope(lambda weights: oracle.gradient(weights - self._minimizer))

    def errors(self, positions: Floats) -> Floats:
        return self._of_errors.errors(positions - self._minimizer)

    def weights(self, positions: Floats) -> Floats:
        return positions

    def safe_L(self, batch_size: int | None) -> float | None:
        return self._of_errors.safe_L(batch_size)

    def batches(self, rows: Ints) -> Iterable[Oracle]:
        return map(self._shifted, self._of_errors.batches(rows))


def _affine(hessian: Floats, offset: Floats, position: Floats) -> Floats:
    return position.dot(hessian) + offset


def _through_rows(
    means: Floats, rows: Floats, offset: Floats, penalty: Floats | None, position: Floats
) -> Floats:
    slope = position.dot(means).dot(rows) + offset
    return slope if penalty is None else slope + position.dot(penalty)


def _times(matrix: Floats) -> Gradient:
    """x ↦ x·matrix. A bowl of any size is turned in one plane only, so its matrices are nearly diagonal."""
    rest = matrix.copy()
    np.fill_diagonal(rest, 0)
    rest[[-1, 0], [0, -1]] = 0
    if len(matrix) < 100 or len(matrix) != matrix.shape[1] or rest.any():
        return lambda x: x.dot(matrix) if x.ndim < 3 else x @ matrix
    diagonal, (up, down) = matrix.diagonal().copy(), matrix[[-1, 0], [0, -1]]

    def nearly_diagonal(x: Floats) -> Floats:
        product = x * diagonal
        product.T[0] += up * x.T[-1]
        product.T[-1] += down * x.T[0]
        return product

    return nearly_diagonal
