"""A bare quadratic bowl of any κ, turned by any angle."""

from functools import lru_cache

import numpy as np

from condtui.core import limits
from condtui.core.objectives.least_squares import QuadraticLoss
from condtui.core.objectives.quadratic import Quadratic
from condtui.core.options import Option, OptionValues, round_values
from condtui.core.options.values import real, whole
from condtui.core.problems import common
from condtui.core.problems.problem import QUADRATIC_PANES, Problem, Traits
from condtui.core.text import number

# fmt: off
_OPTIONS = (
    Option("scale", real(common.SMALL, common.LARGE), 1.0, "S", "Multiplies each eigenvalue (1).", "The bowl",
           stops=round_values(-6, 6, (1,)), logarithmic=True),
    Option("angle", real(-360, 360), 0.0, "DEGREES", "Turns the flattest-steepest plane (0).", "The bowl",
           stops=range(0, 91, 5)),
    Option("dim", whole(2, limits.DIMENSION), 2, "N", "Dimensions (2).", "The bowl",
           stops=(2, 3, 4, 5, 10, 20, 50, 100, 200, 500), logarithmic=True),
)
# fmt: on


@lru_cache(maxsize=4)
def _bowl(kappa: float, scale: float, angle: float, dim: int, start: tuple[float, ...]) -> QuadraticLoss:
    eigenvalues = scale * np.geomspace(1, kappa, dim)
    # Rounding makes right angles exact, so that they leave the Hessian diagonal.
    cos, sin = (0.0 if abs(x) < 1e-15 else x for x in (np.cos(np.radians(angle)), np.sin(np.radians(angle))))
    directions = np.eye(dim)
    directions[np.ix_([0, -1], [0, -1])] = [[cos, -sin], [sin, cos]]
    weights = np.array(start) if start else directions.sum(axis=1)
    errors = directions.T @ weights if start else np.ones(dim)
    factor = np.sqrt(eigenvalues)[:, None] * directions.T
    names = tuple(f"w{index + 1}" for index in range(dim))
    return QuadraticLoss(
        Quadratic(names, factor, eigenvalues, directions, np.eye(dim), weights, np.zeros(dim), errors)
    )


def _traits(values: OptionValues) -> Traits:
    common.check_start(values.start, values.dim)
    turned = f" at {number(values.angle)}°" if values.angle else ""
    size = f", {values.dim} dimensions" if values.dim > 2 else ""
    return Traits(f"bowl{turned}{size}", QUADRATIC_PANES, exact=True)


BOWL = Problem(
    "bowl",
    lambda values, basis, ridge: _bowl(values.kappa, values.scale, values.angle, values.dim, values.start),
    _traits,
    (common.KAPPA, *_OPTIONS, common.START),
    defaults=lambda given: {"method": ("gd", "heavy-ball"), "stop": "distance", "kappa": 23.841},
    implied_by="kappa",
    swept="angle",
)
