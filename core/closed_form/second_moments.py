"""Minibatch gradient descent on least squares, in the mean: where it hovers, and where it blows up.

Along the directions, with rows drawn with replacement, the error's second moments Σ obey

    Σ₊ = Σ − α(HΣ + ΣH) + α²·spread(Σ) + α²C/B,

where C is the covariance of the rows' gradients at the minimum and spread(Σ) the mean of ĤΣĤ over the
batches' Hessians Ĥ. That is linear and symmetric in Σ, so conjugate gradients find its fixed point and
Lanczos's method the α at which it turns unstable.
"""

from functools import cached_property, lru_cache

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.objectives.lanczos import largest_eigenvalue, result_of
from condtui.core.objectives.least_squares import ErrorCoordinates

# Rows × columns² past which neither is worked out: each takes some tens of such products.
LARGEST = 1e9


class SecondMoments:
    def __init__(self, coordinates: ErrorCoordinates, batch_size: int) -> None:
        self._rows, residuals, penalty, pull = coordinates.by_row
        self._batch_size, self._eigenvalues = batch_size, coordinates.felt.eigenvalues
        self._unpenalized = np.diag(self._eigenvalues) - penalty
        self._sums = np.add.outer(self._eigenvalues, self._eigenvalues)
        self._covariance = self._mean_outer(residuals**2) - np.outer(pull, pull)

    def _mean_outer(self, weights: Floats) -> Floats:
        return (self._rows.T * weights) @ self._rows / len(weights)

    def _spread(self, moments: Floats) -> Floats:
        by_row = self._mean_outer(np.einsum("ij,ij->i", self._rows @ moments, self._rows))
        scatter = by_row - self._unpenalized @ moments @ self._unpenalized
        return np.outer(self._eigenvalues, self._eigenvalues) * moments + scatter / self._batch_size

    @cached_property
    def edge(self) -> float:
        """The α above which the mean squared error grows without bound."""
        roots = np.sqrt(self._sums)

        def times(vector: Floats) -> Floats:
            return (self._spread(vector.reshape(roots.shape) / roots) / roots).ravel()

        return 1 / result_of(largest_eigenvalue(times, np.eye(len(roots)).ravel(), 1e-9))[0]

    def fixed_point(self, alpha: float) -> Floats | None:
        """Σ once a constant α has settled; None past the edge."""
        if not 0 < alpha < self.edge:
            return None
        rest, moments = alpha / self._batch_size * self._covariance, np.zeros_like(self._sums)
        diagonal = self._sums - alpha * np.outer(self._eigenvalues, self._eigenvalues)
        direction = rest / diagonal
        size = first = np.vdot(rest, direction)
        for _ in range(200):
            if size <= 1e-22 * first:
                break
            pushed = self._sums * direction - alpha * self._spread(direction)
            length = size / np.vdot(direction, pushed)
            moments, rest = moments + length * direction, rest - length * pushed
            previous, size = size, np.vdot(rest, rest / diagonal)
            direction = rest / diagonal + size / previous * direction
        return moments


@lru_cache(maxsize=4)
def second_moments(coordinates: ErrorCoordinates, batch_size: int) -> SecondMoments | None:
    affordable = coordinates.rows * len(coordinates.start) ** 2 <= LARGEST
    return SecondMoments(coordinates, batch_size) if affordable else None
