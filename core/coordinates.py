"""The coordinates that a method steps in, and the way back to directions and weights.

A method that does not care how the axes are turned steps along the eigenvectors, where the Hessian
is diagonal: a step then costs one multiplication a direction, and no digit of a flat one is lost.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.methods import Gradient, Method
from condtui.core.quadratic import Quadratic


@dataclass(frozen=True, eq=False)
class Coordinates:
    start: Floats  # the error at step 0
    gradient: Gradient
    felt: Quadratic  # the bowl as the method feels it, which its tuning comes from
    to_directions: Floats | None  # None where these coordinates are H's directions
    to_weights: Floats | None  # None where they are the columns
    minimizer: Floats

    def errors(self, positions: Floats) -> Floats:
        """The error along each of H's directions, for one position or a row of them each."""
        return positions if self._turn is None else self._turn(positions)

    @cached_property
    def _turn(self) -> Gradient | None:
        return None if self.to_directions is None else _times(self.to_directions)

    def weights(self, positions: Floats) -> Floats:
        return self.minimizer + (positions if self.to_weights is None else positions @ self.to_weights)


def _times(matrix: Floats) -> Gradient:
    """x ↦ x·matrix. A bowl of any size is turned in one plane only, so its matrices are nearly diagonal."""
    rest = matrix.copy()
    np.fill_diagonal(rest, 0)
    rest[[-1, 0], [0, -1]] = 0
    if len(matrix) < 100 or len(matrix) != matrix.shape[1] or rest.any():
        return lambda x: x.dot(matrix) if x.ndim == 1 else x @ matrix
    diagonal, (up, down) = matrix.diagonal().copy(), matrix[[-1, 0], [0, -1]]

    def nearly_diagonal(x: Floats) -> Floats:
        product = x * diagonal
        product.T[0] += up * x.T[-1]
        product.T[-1] += down * x.T[0]
        return product

    return nearly_diagonal


def coordinates_for(method: Method, bowl: Quadratic) -> Coordinates:
    if method.coordinates == "directions":
        return Coordinates(
            bowl.start_errors, bowl.eigenvalues.__mul__, bowl, None, bowl.directions.T, bowl.minimizer
        )
    if method.coordinates == "columns":
        start = bowl.start - bowl.minimizer
        return Coordinates(start, _times(bowl.hessian), bowl, bowl.directions, None, bowl.minimizer)
    felt = bowl.preconditioned
    # Going through the fitted values keeps the steep errors accurate under badly scaled columns.
    to_directions = (felt.images * np.sqrt(felt.eigenvalues)).T @ bowl.images / np.sqrt(bowl.eigenvalues)
    to_weights = felt.directions.T / bowl.column_sizes
    # Among many minimizers, a preconditioned run heads for another than the nearest.
    unique = len(bowl.eigenvalues) == len(bowl.names)
    minimizer = bowl.minimizer if unique else bowl.start - felt.start_errors @ to_weights
    return Coordinates(
        felt.start_errors, felt.eigenvalues.__mul__, felt, to_directions, to_weights, minimizer
    )
