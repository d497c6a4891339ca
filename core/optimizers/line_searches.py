"""How far to go along a line. Each search moves against `direction`, as a step moves against the gradient."""

import math
from typing import NamedTuple

from condtui.core.arrays import Floats
from condtui.core.objectives.objective import Coordinates

_SUFFICIENT = 1e-4  # Armijo's share of the fall that the slope promises
_MOST_TRIALS = 50


class Probe(NamedTuple):
    """The loss at one length along the line."""

    length: float
    position: Floats
    gap: float
    slope: Floats
    rise: float  # of the loss, per unit of length


def backtrack(oracle: Coordinates, position: Floats, slope: Floats, direction: Floats) -> Floats:
    """The full step, halved until Armijo's rule holds; no step if it never does."""
    gap, promised = oracle.gap(position), _SUFFICIENT * slope.dot(direction)
    for halvings in range(_MOST_TRIALS):
        length = 0.5**halvings
        if oracle.gap(trial := position - length * direction) <= gap - length * promised and promised > 0:
            return trial
    return position


def wolfe(
    oracle: Coordinates,
    position: Floats,
    gap: float,
    slope: Floats,
    direction: Floats,
    length: float,
    flatness: float,
) -> tuple[Probe, int]:
    """A point that meets the strong Wolfe conditions, or else the lowest seen; and the gradients it took.

    `flatness` is the share of the first slope that may be left there.
    """
    low = origin = Probe(0.0, position, gap, slope, -float(slope.dot(direction)))
    high, used = None, 0
    while used < _MOST_TRIALS and origin.rise < 0:
        there = position - length * direction
        gap, slope, used = oracle.gap(there), oracle.gradient(there), used + 1
        probe = Probe(length, there, gap, slope, -float(slope.dot(direction)))
        if not gap <= min(low.gap, origin.gap + _SUFFICIENT * length * origin.rise):
            high = probe
        elif abs(probe.rise) <= -flatness * origin.rise:
            return probe, used
        else:
            if probe.rise * (high.length - low.length if high else 1) >= 0:
                high = low
            low = probe
        length = _between(low, high) if high else 4 * length
        if high and length in (low.length, high.length):
            break
    return low, used


def _between(low: Probe, high: Probe) -> float:
    """The lowest point of the cubic through both, kept off the ends."""
    span = high.length - low.length
    bend = low.rise + high.rise - 3 * (high.gap - low.gap) / span
    square = bend * bend - low.rise * high.rise
    root = math.copysign(math.sqrt(square), span) if square >= 0 else math.nan
    share = 1 - (high.rise + root - bend) / (high.rise - low.rise + 2 * root or math.nan)
    return low.length + span * (min(max(share, 0.001), 0.9) if math.isfinite(share) else 0.25)
