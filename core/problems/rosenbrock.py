"""Rosenbrock's valley, which bends, so that no one change of basis can follow it."""

from functools import lru_cache

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.objectives.smooth import SmoothLoss
from condtui.core.options import OptionValues
from condtui.core.problems.common import START, check_start
from condtui.core.problems.problem import Problem, Traits


class Rosenbrock(SmoothLoss):
    """(1 − x)² + 100(y − x²)²"""

    names = ("x", "y")
    minimizer = np.ones(2)

    def __init__(self, start: tuple[float, ...]) -> None:
        self.start = np.array(start)

    def losses(self, weights: Floats) -> Floats:
        x, y = weights[..., 0], weights[..., 1]
        return (1 - x) ** 2 + 100 * (y - x * x) ** 2

    def gradient(self, weights: Floats) -> Floats:
        x, y = weights.tolist() if weights.ndim == 1 else weights.T
        across = 200 * (y - x * x)
        return np.array([2 * (x - 1 - x * across), across]).T

    def hessian(self, weights: Floats) -> Floats:
        x, y = weights
        return np.array([[2 - 400 * y + 1200 * x * x, -400 * x], [-400 * x, 200]])


def _traits(values: OptionValues) -> Traits:
    check_start(values.start, 2)
    return Traits("Rosenbrock's valley")


_valley = lru_cache(maxsize=4)(Rosenbrock)

ROSENBROCK = Problem(
    "rosenbrock",
    lambda values, basis, ridge: _valley(values.start),
    _traits,
    (START,),
    defaults=lambda given: {"method": ("gd", "heavy-ball"), "start": (-1.2, 1.0)},
)
