"""How large a ridge to put on standardized columns, judged by how the fit would do on new rows."""

import numpy as np

from condtui.core.fitting.design import Design
from condtui.core.objectives.quadratic import Quadratic

# At α = 1/L, a κ of this gets the weights right well before a run is said to crawl.
_TAME_KAPPA = 400.0
_ROUND_RIDGES = [float(f"{digit}e{power}") for power in range(-8, 4) for digit in (1, 2, 3, 5)]


class RidgePath:
    """The least-squares fit under any ridge, from one decomposition of the columns that it penalizes."""

    def __init__(self, design: Design, standardized: Quadratic) -> None:
        self._design, skip = design, int(design.intercept)
        images, singular, _ = np.linalg.svd(standardized.factor[skip:, skip:], full_matrices=False)
        self._eigenvalues, self._parts = singular**2 / standardized.depth, images.T @ design.projection[skip:]
        self._L, self._m = standardized.L / standardized.depth, standardized.m / standardized.depth

    def error(self, ridge: float) -> float:
        """The mean squared error to expect on new rows, by generalized cross-validation."""
        design, shrunk = self._design, ridge / (ridge + self._eigenvalues)
        spare = design.rows - design.rank + float(shrunk.sum())
        squares = design.rss + design.rows * float(np.sum((shrunk * self._parts) ** 2))
        return design.rows * squares / spare**2 if spare > 0 else np.inf

    def advisable(self) -> float:
        """Of the round values that tame κ, the one that predicts best."""
        enough = [ridge for ridge in _ROUND_RIDGES if self._L + ridge <= _TAME_KAPPA * (self._m + ridge)]
        return min((ridge for ridge in enough if ridge <= max(self._L, enough[0])), key=self.error)
