"""The coordinates that a method steps in, and the way back to directions and weights.

A method that does not care how the axes are turned steps along the eigenvectors, where the Hessian
is diagonal: a step then costs one multiplication a direction, and no digit of a flat one is lost.
"""

from dataclasses import dataclass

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
        return positions if self.to_directions is None else positions @ self.to_directions

    def weights(self, positions: Floats) -> Floats:
        return self.minimizer + (positions if self.to_weights is None else positions @ self.to_weights)


def coordinates_for(method: Method, bowl: Quadratic) -> Coordinates:
    if method.coordinates == "directions":
        return Coordinates(
            bowl.start_errors, bowl.eigenvalues.__mul__, bowl, None, bowl.directions.T, bowl.minimizer
        )
    if method.coordinates == "columns":
        hessian = bowl.hessian
        start = bowl.start - bowl.minimizer
        return Coordinates(
            start, lambda error: error.dot(hessian), bowl, bowl.directions, None, bowl.minimizer
        )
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
