"""The stopping rules: what each measures of a position."""

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.errors import InputError
from condtui.core.objectives.objective import Coordinates, Objective
from condtui.core.objectives.quadratic import Quadratic

RULES = ("loss", "distance", "weights")


class Criterion:
    """A rule's reading, which a run must bring down to the tolerance.

    `loss` and `distance` are fractions of their values at the start. `weights` is the coefficients'
    error relative to their sizes, with the directions' parts added in squares so that none hides another.
    """

    def __init__(self, objective: Objective, rule: str) -> None:
        bowl = objective.at_minimum
        rule = rule if objective.has_minimum else "loss"
        self.on_loss = rule == "loss"
        self.measure = {"loss": objective.measure, "distance": "distance to the minimum"}.get(
            rule, "error of the coefficients"
        )
        self._by_gaps = self.on_loss and not objective.constant_curvature
        self._has_bowl = bowl is not None
        if self._by_gaps:
            self.at_start = max(0.0, objective.coordinates("own").gap(objective.start))
            self.first = 1.0 if self.at_start else 0.0
            return
        if bowl is None:
            raise InputError(f"stop {rule} needs the minimum, which is not known here. Use --stop loss.")
        if rule == "weights":
            assert objective.fit is not None
            scales = objective.fit.relative_changes(objective.fitted_along_directions())
        else:
            scales = np.sqrt(bowl.eigenvalues) if self.on_loss else np.ones(len(bowl.eigenvalues))
        start = float(np.linalg.norm(scales * bowl.start_errors))
        self.at_start = start**2 / 2 if self.on_loss else start
        relative = rule != "weights" and start > 0
        self.scales = scales / start if relative else scales  # of the error along each direction
        self.first = 1.0 if relative else start

    def read(self, coordinates: Coordinates, positions: Floats, gaps: Floats | None = None) -> Floats:
        """`gaps` saves working them out again where stepping gave them."""
        with np.errstate(all="ignore"):
            if not self._by_gaps:
                return self.of_errors(coordinates.errors(positions))
            gaps = coordinates.gaps(positions) if gaps is None else gaps
            # Below a known minimum lies another valley. Below a loss that is only the lowest found is good.
            return (np.abs(gaps) if self._has_bowl else np.maximum(gaps, 0)) / (self.at_start or 1)

    def of_errors(self, errors: Floats) -> Floats:
        """The reading for errors along the directions, which are the last axis."""
        with np.errstate(all="ignore"):
            scaled = errors * self.scales
            return self.from_square(np.einsum("...i,...i->...", scaled, scaled))

    def from_square(self, square: Floats) -> Floats:
        return square if self.on_loss else np.sqrt(square)


def shares(bowl: Quadratic, errors: Floats, of_loss: bool) -> Floats:
    """The part of the loss, or of the squared distance, that each direction holds."""
    sizes = np.abs(errors) * (np.sqrt(bowl.eigenvalues) if of_loss else 1)
    squares = (sizes / sizes.max()) ** 2 if sizes.any() else sizes
    return squares / (squares.sum() or 1)
