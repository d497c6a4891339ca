"""Axes laid along a row or a column of cells, with round ticks."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from condtui.core.text import count, number
from condtui.tui.plots.description import Axis

Ticks = tuple[tuple[float, str], ...]
_ZERO = -0.5  # where a symlog axis has 0, in decades


class Ruler(NamedTuple):
    """From values to places, which are counted in cells from the low end."""

    kind: str
    origin: float  # the value at place 0, or its logarithm
    cells_per_unit: float
    ticks: Ticks = ()  # places and their labels

    def place(self, values: Any) -> Any:
        """Of a number or an array. Zero on a logarithmic axis lies far before its start."""
        return (_warp(self.kind, values) - self.origin) * self.cells_per_unit

    def value(self, places: Any) -> Any:
        warped = self.origin + places / self.cells_per_unit
        if self.kind == "symlog":
            return np.where(warped < 0, 1 - warped / _ZERO, 10.0**warped)
        return 10.0**warped if self.kind == "log" else warped


def _warp(kind: str, values: Any) -> Any:
    if kind == "linear":
        return values
    if kind == "log":  # for one number, numpy would take ten times as long
        return (
            math.log10(max(values, 1e-300))
            if isinstance(values, float)
            else np.log10(np.maximum(values, 1e-300))
        )
    return np.log10(np.maximum(values, 1.0)) + _ZERO * (1 - np.minimum(values, 1.0))


def round_stride(least: float) -> float:
    """The first of …, 1, 2, 5, 10, … that is no less."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * multiple for multiple in (1, 2, 5, 10) if power * multiple >= least * (1 - 1e-9))


@lru_cache(maxsize=64)
def scale_for(axis: Axis, cells: int, upright: bool, flush: bool = False) -> Ruler:
    """The axis's ends fall in the middles of the outer cells, or at their far edges if it is `flush`."""
    low, high = float(_warp(axis.scale, axis.low)), float(_warp(axis.scale, axis.high))
    if not math.isfinite(high - low):
        low, high = 0.0, 1.0
    if high - low <= 1e-12 * max(abs(low), abs(high), 1e-200):
        low, high = low - (abs(low) or 1) / 2, high + (abs(high) or 1) / 2
    if axis.scale != "linear" and axis.ticks is None and not flush and math.floor(high) > math.ceil(low):
        return max(_decade_scales(axis, low, high, cells, upright), key=lambda scored: scored[0])[1]
    density = (cells if flush else cells - 1) / (high - low)
    scale = Ruler(axis.scale, low if flush else low - 0.5 / density, density)
    ticks = axis.ticks
    if ticks is None:
        ticks = _round_ticks(
            axis, float(scale.value(0)), float(scale.value(cells)), cells / (2.5 if upright else 9)
        )
    placed = ((float(scale.place(value)), label) for value, label in ticks)
    return scale._replace(ticks=tuple((at, label) for at, label in placed if -0.01 <= at <= cells + 0.01))


def _round_ticks(axis: Axis, low: float, high: float, most: float) -> Ticks:
    stride = round_stride((high - low) / max(most, 2.5))
    stride = max(stride, 1) if axis.whole else stride
    values = [stride * k for k in range(math.ceil(low / stride - 1e-9), math.floor(high / stride + 1e-9) + 1)]
    if axis.whole and high < 100_000:
        return tuple((value, count(round(value)) + axis.unit) for value in values)
    digits = max(3, math.ceil(math.log10(max(abs(low), abs(high)) / stride)) + 1)
    return tuple((value, number(value, digits) + axis.unit) for value in values)


def _decade_scales(
    axis: Axis, low: float, high: float, cells: int, upright: bool
) -> Iterator[tuple[float, Ruler]]:
    """Scales with a whole number of cells between ticks, so that decades look equal, and their merits."""
    yield 0, Ruler(axis.scale, low, cells / (high - low))
    least = 2 if upright else 6 + len(axis.unit)
    for stride, lowest in _tick_series(low):
        powers = range(lowest, math.floor(high + 1e-9) + 1, stride)
        for gap in range(int(cells * stride / (high - low)), 0, -1) if powers else ():
            density = gap / stride
            below, above = (
                math.ceil(reach * density - 0.5) for reach in (powers[0] - low, high - powers[-1])
            )
            spare = cells - 1 - below - above - gap * (len(powers) - 1)
            if spare < 0:
                continue
            first = below + 0.5 + ((spare + 1) // 2 if upright else 0)
            ticks = [(first + gap * k, _power(power) + axis.unit) for k, power in enumerate(powers)]
            if axis.scale == "symlog" and axis.low <= 0 and below > 2:
                ticks.insert(0, (first + _ZERO * density, "0"))
            # Best is a scale that wastes little, with ticks that are neither crowded nor few.
            merit = (1 - spare / cells) ** 2 * (0.8 if lowest % stride else 1)
            merit *= min(gap / least, 1) ** (0.3 if upright else 3)
            merit *= min(3 * least / gap, len(powers) / 3, 1) ** 0.7 * (1 - 0.01 * math.log(stride))
            merit *= 0.6 if len(powers) < 3 else 1
            merit *= ((powers[-1] - powers[0] + 0.5) / (high - low + 0.5)) ** 1.5
            yield merit, Ruler(axis.scale, powers[0] - first / density, density, tuple(ticks))
            break


def _tick_series(low: float) -> Iterator[tuple[int, int]]:
    """Decades between ticks, and the first tick's: a multiple of them, or else the first on the axis."""
    for stride in (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 30, 50, 100):
        for lowest in {math.ceil(low / stride - 1e-9) * stride, math.ceil(low - 1e-9)}:
            yield stride, lowest


def _power(power: int) -> str:
    return number(10.0**power) if -2 <= power <= 3 else f"1e{power}"
