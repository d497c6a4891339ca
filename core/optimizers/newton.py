"""Newton's method, which pays a linear solve at every step to be rid of κ."""

from typing import Any

import numpy as np

from condtui.core.objectives.objective import Coordinates
from condtui.core.optimizers.line_searches import backtrack
from condtui.core.optimizers.method import Method, State, zeros


def newton(state: State, oracle: Coordinates, alpha: Any, beta: Any) -> State:
    """w ← w − H⁻¹g, halved until the loss falls enough"""
    position, solves = state
    slope = oracle.gradient(position)
    moved = backtrack(oracle, position, slope, oracle.solve(position, slope))
    if moved is position and slope.any():  # the loss is so straight here that H says nothing of how far to go
        moved = backtrack(oracle, position, slope, slope * (1 + np.abs(position).max()) / np.abs(slope).max())
    return moved, solves + 1


NEWTON = Method(
    "newton", "Newton", newton, zeros(scalars=1), has_alpha=False, needs_hessian=True, work_unit="solve"
)
