"""A description's axes in matplotlib: scales, ranges, ticks and names."""

from itertools import pairwise
from math import ceil, floor, log10

from matplotlib.axes import Axes
from matplotlib.axis import Axis as DrawnAxis
from matplotlib.ticker import MaxNLocator

from condtui.core.text import count, number
from condtui.tui.plots.description import Axis, Plot
from condtui.tui.plots.figure_style import BODY, SMALL, width_of, wrapped

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def set_axes(axes: Axes, plot: Plot, width: float, height: float) -> None:
    """`width` and `height` are roughly the plotting area's, in points."""
    for axis, scale in ((plot.x, axes.set_xscale), (plot.y, axes.set_yscale)):
        if axis.scale == "log":
            scale("log")
        elif axis.scale == "symlog":
            scale("symlog", linthresh=1, linscale=0.45)
    widest = max(width_of(text, SMALL) for _, text in _round_ticks(plot.x, 5) or [(0, "0")])
    _set_axis(axes.xaxis, plot.x, int(width / max(widest + 28, 55)), width)
    _set_axis(axes.yaxis, plot.y, int(height / 30), height + 30)
    axes.set(xlim=(plot.x.low, plot.x.high), ylim=(plot.y.low, plot.y.high), autoscale_on=False)


def thin_ticks(axes: Axes) -> None:
    """Drop every other tick for as long as their numbers touch, once the axes have their final size."""
    while True:
        labels = axes.get_xticklabels()
        boxes = [label.get_window_extent() for label in labels]
        if not any(left.x1 + 4 > right.x0 for left, right in pairwise(boxes)):
            return
        axes.set_xticks(axes.get_xticks()[::2], [label.get_text() for label in labels[::2]])


def _set_axis(drawn: DrawnAxis, axis: Axis, most: int, length: float) -> None:
    ticks = _round_ticks(axis, min(max(most, 2), 9)) if axis.ticks is None else axis.ticks
    drawn.set_ticks([value for value, _ in ticks], [text for _, text in ticks])
    drawn.set_ticks([], minor=True)
    name = axis.label
    if axis.scale != "linear":
        name = f"{name} (log scale)" if name else "log scale"
    drawn.set_label_text(wrapped(name, BODY, length) or " ")  # a caption hangs from it


def _round_ticks(axis: Axis, most: int) -> list[tuple[float, str]]:
    low, high = sorted((axis.low, axis.high))
    if axis.scale != "linear":
        first = ceil(log10(max(low, 1) if axis.scale == "symlog" else low) - 1e-9)
        last = floor(log10(high) + 1e-9)
        if last > first:
            return _decades(axis, first, last, most)
    locator = MaxNLocator(most, steps=[1, 2, 5, 10], integer=axis.whole)
    if axis.unit == "°":
        locator.set_params(steps=[1.5, 3, 4.5, 9])
    slack = (high - low) * 1e-9
    values = [
        float(value) for value in locator.tick_values(low, high) if low - slack <= value <= high + slack
    ]
    stride = values[1] - values[0] if len(values) > 1 else high - low
    digits = max(3, ceil(log10(max(abs(low), abs(high)) / stride)) + 1)
    return [(value, _spelled(value if abs(value) > slack else 0, digits) + axis.unit) for value in values]


def _decades(axis: Axis, first: int, last: int, most: int) -> list[tuple[float, str]]:
    if axis.scale == "log" and 3 * (last - first + 1) <= most:
        values = [multiple * 10.0**power for power in range(first - 1, last + 1) for multiple in (1, 2, 5)]
        return [(value, _spelled(value, 1) + axis.unit) for value in values if axis.low <= value <= axis.high]
    stride = next(stride for stride in (1, 2, 3, 5, 10, 20, 50, 100, 1000) if (last - first) / stride <= most)
    ticks = [(0.0, "0")] if axis.scale == "symlog" and axis.low == 0 else []
    for power in range(ceil(first / stride) * stride, last + 1, stride):
        in_full = power in (0, 1) or (first >= -2 and last <= 4)
        text = _spelled(10.0**power, 1) if in_full else "10" + str(power).translate(_RAISED)
        ticks.append((10.0**power, f"×{text}" if axis.unit == "×" else text + axis.unit))
    return ticks


def _spelled(value: float, digits: int) -> str:
    """With a true minus sign and a raised exponent, which need no mathtext."""
    sign, size = "−" if value < 0 else "", abs(value)
    text = count(int(size)) if size == int(size) and size < 1e6 else number(size, digits)
    mantissa, _, exponent = text.partition("e")
    if not exponent:
        return sign + mantissa
    return sign + ("10" if mantissa == "1" else f"{mantissa}×10") + exponent.translate(_RAISED)
