"""L-BFGS, which learns the curvature from its last few steps."""

from typing import Any

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.objectives.objective import Coordinates
from condtui.core.optimizers.line_searches import wolfe
from condtui.core.optimizers.method import Method, State

_PAIRS = 10
# A step, the change of gradient over it, and the reciprocal of their product.
Pair = tuple[Floats, Floats, float]


def _direction(slope: Floats, pairs: tuple[Pair, ...]) -> Floats:
    """The estimate of H⁻¹·slope, by the two-loop recursion."""
    if not pairs:
        return slope / (np.linalg.norm(slope) or 1)
    parts = []
    for step, change, inverse in reversed(pairs):
        parts.append(inverse * step.dot(slope))
        slope = slope - parts[-1] * change
    _, change, inverse = pairs[-1]
    slope = slope / (inverse * change.dot(change))
    for (step, change, inverse), part in zip(pairs, reversed(parts), strict=True):
        slope = slope + (part - inverse * change.dot(slope)) * step
    return slope


def lbfgs(state: State, oracle: Coordinates, alpha: Any, beta: Any) -> State:
    position, gap, slope, pairs, work = state
    if slope is None:
        gap, slope, work = oracle.gap(position), oracle.gradient(position), 1
    found, used = wolfe(oracle, position, gap, slope, _direction(slope, pairs), 1.0, flatness=0.9)
    step, change = found.position - position, found.slope - slope
    # A line that led nowhere, or curved downwards, shows that the estimate has gone wrong.
    pairs = (*pairs, (step, change, 1 / curved))[-_PAIRS:] if (curved := step.dot(change)) > 1e-290 else ()
    return found.position, found.gap, found.slope, pairs, work + used


LBFGS = Method(
    "lbfgs",
    "L-BFGS",
    lbfgs,
    lambda position: (position, 0.0, None, (), 0),
    has_alpha=False,
    work_unit="gradient",
)
