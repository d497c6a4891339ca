"""Steepest descent and conjugate gradients, which go to the lowest point of each line."""

from typing import Any

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.objectives.objective import Coordinates
from condtui.core.optimizers.line_searches import wolfe
from condtui.core.optimizers.method import Method, State, zeros

_LEVEL_ENOUGH = 1e-3  # of a line's first slope


def _lowest_along(
    oracle: Coordinates, position: Floats, slope: Floats, direction: Floats, guess: float
) -> tuple[Floats, float, int]:
    """The point, how far it lay, and the gradients that it took."""
    if (length := oracle.exact_step(slope, direction)) is not None:
        return position - length * direction, length, 2
    guess = guess or 1 / (float(np.linalg.norm(direction)) or 1)
    found, used = wolfe(oracle, position, oracle.gap(position), slope, direction, guess, _LEVEL_ENOUGH)
    return found.position, found.length, used + 1


def steepest_descent(state: State, oracle: Coordinates, alpha: Any, beta: Any) -> State:
    """On a quadratic, w ← w − (gᵀg/gᵀHg)·g"""
    position, length, work = state
    slope = oracle.gradient(position)
    position, length, used = _lowest_along(oracle, position, slope, slope, length)
    return position, length, work + used


def conjugate_gradients(state: State, oracle: Coordinates, alpha: Any, beta: Any) -> State:
    """p ← g + (gᵀg/g₋ᵀg₋)·p, then to the lowest point along p"""
    position, direction, previous, length, work = state
    slope = oracle.gradient(position)
    size, before = slope.dot(slope), previous.dot(previous)
    # On a quadratic each gradient is square to the last. Powell starts afresh where that fails badly.
    afresh = not before or (not oracle.exact_lines and abs(slope.dot(previous)) >= 0.2 * size)
    direction = slope if afresh else slope + size / before * direction
    position, length, used = _lowest_along(oracle, position, slope, direction, length)
    return position, direction, slope, length, work + used


LINE_SEARCH = Method(
    "line-search",
    "exact line search",
    steepest_descent,
    zeros(scalars=2),
    has_alpha=False,
    work_unit="gradient",
)
CG = Method(
    "cg", "conjugate gradients", conjugate_gradients, zeros(2, 2), has_alpha=False, work_unit="gradient"
)
