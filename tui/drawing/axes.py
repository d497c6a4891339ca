"""Axes: their ranges, and round ticks for them."""

import math
from dataclasses import dataclass, replace

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.text import count, number


@dataclass(frozen=True)
class Axis:
    """A range of values. On a logarithmic axis `low` and `high` are their logarithms."""

    low: float
    high: float
    ticks: tuple[tuple[float, str], ...] = ()  # values and their labels
    logarithmic: bool = False

    def share(self, values: Floats | float) -> Floats:
        """How far along the axis these values lie. Zero on a logarithmic axis lies far before its start."""
        scaled = np.log10(np.maximum(values, 1e-300)) if self.logarithmic else np.asarray(values, float)
        return (scaled - self.low) / (self.high - self.low)

    def value(self, share: float) -> float:
        scaled = self.low + share * (self.high - self.low)
        return 10**scaled if self.logarithmic else scaled


def round_stride(span: float, most: int) -> float:
    """The smallest of 1, 2, 5, 10, … that cuts `span` into at most `most` pieces."""
    least = span / max(most, 1)
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * multiple for multiple in (1, 2, 5, 10) if power * multiple >= least * (1 - 1e-9))


def linear(low: float, high: float, most: int, unit: str = "", stride: float | None = None) -> Axis:
    if high - low <= 1e-12 * max(abs(low), abs(high), 1e-200):
        low, high = low - (abs(low) or 1) / 2, high + (abs(high) or 1) / 2
    stride = stride or round_stride(high - low, max(most, 2))
    values = [stride * k for k in range(math.ceil(low / stride - 1e-9), math.floor(high / stride + 1e-9) + 1)]
    digits = max(3, math.ceil(math.log10(max(abs(low), abs(high)) / stride)) + 1)
    return Axis(low, high, tuple((value, number(value, digits) + unit) for value in values))


def steps(last: int, most: int) -> Axis:
    """From 0 to a round number of steps at or past `last`."""
    stride = max(1, round(round_stride(max(last, 1), max(most, 2))))
    grain = max(1, round(round_stride(max(last, 1), 24)))
    top = grain * (last // grain + 1)
    labels = (count(step) if top < 100_000 else number(step, 3) for step in range(0, top + 1, stride))
    return Axis(0, top, tuple(zip(range(0, top + 1, stride), labels, strict=True)))


def decades(low: float, high: float, most: int, prefix: str = "") -> Axis:
    """A logarithmic axis between two powers of ten."""
    stride = next(s for s in (1, 2, 3, 5, 10, 20, 50, 100, 1000) if (high - low) / s <= max(most, 2))
    powers = range(math.ceil(low / stride) * stride, math.floor(high) + 1, stride)
    labels = (prefix + (str(10**power) if 0 <= power <= 3 else f"1e{power}") for power in powers)
    return Axis(low, high, tuple(zip((10.0**power for power in powers), labels, strict=True)), True)


def with_tick(axis: Axis, value: float, cells: int) -> Axis:
    """A tick at this value, in place of any that could fall on the same one of the axis's cells."""
    clear = (tick for tick in axis.ticks if abs(axis.share(tick[0]) - axis.share(value)) * cells >= 1.02)
    return replace(axis, ticks=tuple(sorted([*clear, (value, number(value, 3))])))


def log_steps(last: int, most: int) -> Axis:
    """A logarithmic axis of step + 1, which has a place for step 0."""
    axis = decades(0, math.log10(max(last, 9) + 1) * 1.02, most)
    return Axis(axis.low, axis.high, ((1, "0"), *((step + 1, label) for step, label in axis.ticks)), True)
