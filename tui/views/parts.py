"""What several panes have in common: titles, ranges, and which runs there is room for."""

from math import ceil, floor, log10

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.explain.scaling import Pairs
from condtui.tui.plots.description import Axis, Colour, Curve, Role, Span
from condtui.tui.views.frame import Entry, Frame


def title_of(text: str, entry: Entry | None = None) -> tuple[Span, ...]:
    """A pane's title, with the name of the run that it follows if it follows one."""
    if entry is None:
        return (Span(text, Role.STRONG),)
    return Span(text, Role.STRONG), Span(" · ", Role.FAINT), entry.name


def legend_of(entries: tuple[Entry, ...]) -> tuple[Span, ...]:
    return tuple(Span(entry.label, entry.ink) for entry in entries)


def around_followed(frame: Frame, most: int) -> tuple[Entry, ...]:
    """At most this many of the racing runs, in their order, with the followed one among them."""
    racing, most = frame.racing, max(most, 1)
    place = racing.index(frame.followed) if frame.followed in racing else 0
    first = max(0, place + 1 - most)
    return racing[first : first + most]


def head_start(frame: Frame) -> float:
    """Seconds that a new study may take at once. With many weights it would hold up the keys."""
    bowl = frame.followed.run.objective.at_minimum
    return 0.01 if bowl and len(bowl.eigenvalues) <= 50 else 0


def curve_through(points: Pairs, colour: Colour) -> Curve:
    x, y = np.array(points).T
    return Curve(x, y, colour)


def linear_axis(values: Floats, label: str, margin: float = 0.05) -> Axis:
    """An axis that holds these values, with a margin at each end."""
    low, high = float(np.min(values)), float(np.max(values))
    size = max(abs(low), abs(high))
    spare = (high - low) * margin if high - low > 1e-12 * size else (size or 1) / 2
    return Axis(low - spare, high + spare, label)


def log_axis(values: Floats, label: str, most: int = 40) -> Axis:
    """A logarithmic axis that holds these values, or as many as are within `most` decades of the largest."""
    values = _drawable(values)
    high = 1.5 * float(values.max())
    return Axis(max(float(values.min()) / 1.5, high / 10.0**most), high, label, "log")


def _drawable(values: Floats) -> Floats:
    values = values[(values > 1e-250) & (values < 1e300)]
    return values if values.size else np.ones(1)


def decades_axis(values: Floats, label: str, most: int = 40) -> Axis:
    """A logarithmic axis over whole decades: at most this many, counted down from the largest value."""
    values = _drawable(values)
    top = ceil(log10(values.max()) + 0.02)
    bottom = max(min(floor(log10(values.min())), top - 1), top - most)
    return Axis(10.0**bottom, 10.0**top, label, "log")
