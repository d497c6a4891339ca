"""A loss that is not quadratic. A subclass gives its losses and gradient, and what else it knows."""

from abc import abstractmethod
from collections.abc import Generator, Iterable
from functools import cached_property

import numpy as np

from condtui.core.arrays import Floats, Ints
from condtui.core.errors import InputError
from condtui.core.objectives.lanczos import largest_eigenvalue, result_of
from condtui.core.objectives.objective import Axes, Coordinates, Curvature, Gradient, Objective, Oracle, Slope
from condtui.core.objectives.quadratic import Quadratic

# Closer to the minimum than this share of its loss, a difference of losses is mostly rounding.
_NEAR = 1e-10
# Of the largest eigenvalue: below this one is rounding, and its direction is taken to be level.
_LEVEL = 1e-14


class SmoothLoss(Objective):
    @abstractmethod
    def losses(self, weights: Floats) -> Floats:
        """For one set of weights, or a stack of them."""

    @abstractmethod
    def gradient(self, weights: Floats) -> Floats: ...

    def hessian(self, weights: Floats) -> Floats | None:
        return None

    def batch_gradients(self, rows: Ints) -> Iterable[Gradient]:
        raise InputError("This loss has no rows to draw a batch from.")

    def safe_L(self, batch_size: int | None, diagonal: Floats | None) -> float | None:
        return None

    def fitted(self, weights: Floats) -> Floats:
        raise InputError("This loss has no data, and so no fitted values.")

    @property
    def minimizer(self) -> Floats | None:
        return None

    @cached_property
    def least_loss(self) -> float:
        return 0.0 if self.minimizer is None else float(self.losses(self.minimizer))

    @property
    def measure(self) -> str:
        return "loss" if self.minimizer is None else super().measure

    @cached_property
    def at_minimum(self) -> Quadratic | None:
        return None if self.minimizer is None else self.bowl_at(self.minimizer)

    def hessian_factor(self, weights: Floats) -> Floats | None:
        """R with H = RᵀR, if H is known and curves upwards."""
        hessian = self.hessian(weights)
        if hessian is None or not np.isfinite(hessian).all():
            return None
        values, vectors = np.linalg.eigh(hessian)
        return np.sqrt(values)[:, None] * vectors.T if values[0] > 0 else None

    def bowl_at(self, weights: Floats) -> Quadratic | None:
        with np.errstate(all="ignore"):
            factor = self.hessian_factor(weights)
        minimizer = weights if self.minimizer is None else self.minimizer
        return None if factor is None else Quadratic.around(self.names, factor, minimizer, self.start)

    def fitted_along_directions(self) -> Floats:
        assert self.at_minimum is not None
        return np.moveaxis(self.fitted(self.at_minimum.directions.T), 0, -1)

    def curvature(self, weights: Floats) -> Curvature | None:
        return result_of(self.reading_curvature(weights))[0]

    def reading_curvature(
        self, weights: Floats, guess: Floats | None = None, within: float = 1e-5
    ) -> Generator[None, None, tuple[Curvature | None, Floats | None]]:
        """`curvature` in slices, and a guess at the steepest direction that speeds up a reading nearby."""
        if not np.isfinite(weights).all():
            return None, None
        if bowl := self.bowl_at(weights):
            return self.curvature_of(bowl), None
        with np.errstate(all="ignore"):
            here = self.gradient(weights)
        reach = 1e-7 * max(1.0, float(np.abs(weights).max()))
        # A little of every direction, in case the guess has none of the new steepest.
        anywhere = np.random.default_rng(0).standard_normal(len(weights)) / np.sqrt(len(weights))
        L, steepest = yield from largest_eigenvalue(
            lambda vector: (self.gradient(weights + reach * vector) - here) / reach,
            anywhere if guess is None else guess + 0.1 * anywhere,
            within,
        )
        return (Curvature(L, estimated=True), steepest) if np.isfinite(L) else (None, None)

    def coordinates(self, axes: Axes) -> "WeightCoordinates":
        return self._preconditioned if axes == "preconditioned" else self._plain

    @cached_property
    def _plain(self) -> "WeightCoordinates":
        return WeightCoordinates(self, None)

    @cached_property
    def _preconditioned(self) -> "WeightCoordinates":
        hessian = self.hessian(self.start)
        if hessian is None or (hessian.diagonal() < 0).any():
            raise InputError("jacobi divides by the Hessian's diagonal, which is negative at this start.")
        return WeightCoordinates(self, np.where(hessian.diagonal() > 0, hessian.diagonal(), 1))


class WeightCoordinates(Coordinates):
    """The weights themselves. With a `diagonal`, every gradient is divided by it."""

    def __init__(self, loss: SmoothLoss, diagonal: Floats | None) -> None:
        self._loss, self._diagonal = loss, diagonal
        self.start, self.gradient, self.felt = loss.start, self._divided(loss.gradient), loss.at_minimum
        if diagonal is not None and (bowl := self.felt):
            sizes = np.sqrt(diagonal)
            self.felt = Quadratic.around(
                bowl.names, bowl.factor / sizes, bowl.minimizer * sizes, loss.start * sizes
            )

    def _divided(self, gradient: Gradient) -> Gradient:
        diagonal = self._diagonal
        return gradient if diagonal is None else lambda weights: gradient(weights) / diagonal

    @cached_property
    def start_L(self) -> float:
        if self._diagonal is None:
            curvature = self._loss.curvature(self.start)
            L = curvature.L if curvature else 0.0
        else:
            sizes = np.sqrt(self._diagonal)
            L = float(np.linalg.eigvalsh(self._loss.hessian(self.start) / np.outer(sizes, sizes))[-1])
        return L if L > 0 else 1.0  # a start with no upward curve sets no scale

    def gaps(self, positions: Floats) -> Floats:
        loss, bowl = self._loss, self._loss.at_minimum
        gaps = loss.losses(positions) - loss.least_loss
        if bowl and (near := np.abs(gaps) < _NEAR * abs(loss.least_loss)).any():
            return np.where(
                near,
                np.minimum(
                    self.errors(positions) ** 2 @ bowl.eigenvalues / 2, gaps + _NEAR * abs(loss.least_loss)
                ),
                gaps,
            )
        return gaps

    def solve(self, position: Floats, slope: Floats) -> Floats:
        hessian = self._loss.hessian(position)
        assert hessian is not None
        return downhill_solve(hessian, slope)

    def batches(self, rows: Ints) -> Iterable[Oracle]:
        return (Slope(self._divided(gradient)) for gradient in self._loss.batch_gradients(rows))

    def safe_L(self, batch_size: int | None) -> float | None:
        return self._loss.safe_L(batch_size, self._diagonal)

    def weights(self, positions: Floats) -> Floats:
        return positions

    def errors(self, positions: Floats) -> Floats:
        bowl = self._loss.at_minimum
        assert bowl is not None
        return (positions - bowl.minimizer) @ bowl.directions

    def fitted(self, positions: Floats) -> Floats:
        return self._loss.fitted(positions)


def downhill_solve(hessian: Floats, slope: Floats) -> Floats:
    """H⁻¹·slope with each eigenvalue replaced by its size, so that the step never leads uphill."""
    # Scaling to a unit diagonal first makes the answer independent of the weights' units.
    sizes = np.sqrt(np.abs(hessian.diagonal()))
    sizes = np.where(sizes > 0, sizes, 1)
    scaled = hessian / np.outer(sizes, sizes)
    if not (np.isfinite(scaled).all() and scaled.any()):
        return slope
    values, vectors = np.linalg.eigh(scaled)
    curved = np.abs(values) > _LEVEL * np.abs(values).max()
    return vectors[:, curved] @ (slope / sizes @ vectors[:, curved] / np.abs(values[curved])) / sizes
