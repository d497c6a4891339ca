"""The stopping rules, and the ways in which a run ends."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.quadratic import Quadratic

RULES = ("loss", "distance")


class Status(StrEnum):
    CONVERGED = "converged"
    DIVERGED = "diverged"
    STEP_LIMIT = "step-limit"


@dataclass(frozen=True)
class Ending:
    status: Status
    step: int
    stepped: bool = True  # False when it was found by jumping alone


class Gauge:
    """The loss gap or the distance to the minimum, as a fraction of its value at the start."""

    def __init__(self, bowl: Quadratic, rule: str) -> None:
        self.on_loss = rule == "loss"
        scales = np.sqrt(bowl.eigenvalues) if self.on_loss else np.ones(len(bowl.eigenvalues))
        start = float(np.linalg.norm(scales * bowl.start_errors))
        self.at_start = start**2 / 2 if self.on_loss else start
        # A run that starts at the minimum reads 0 from the first.
        self.scales = scales / start if start else scales * 0

    def __call__(self, errors: Floats) -> Floats:
        """The reading for errors along the directions, which are the last axis."""
        with np.errstate(all="ignore"):
            scaled = errors * self.scales
            return self.from_square(np.einsum("...i,...i->...", scaled, scaled))

    def from_square(self, square: Floats) -> Floats:
        return square if self.on_loss else np.sqrt(square)

    def shares(self, errors: Floats) -> Floats:
        """The part of the loss, or of the squared distance, that each direction holds."""
        sizes = np.abs(errors * self.scales)
        squares = (sizes / sizes.max()) ** 2 if sizes.any() else sizes
        return squares / (squares.sum() or 1)
