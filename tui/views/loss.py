"""The loss curves. They are described whole, and playing uncovers them."""

from functools import lru_cache

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.runs import Run, Status
from condtui.core.text import capitalized, number
from condtui.tui.plots.description import Axis, Curve, Guide, Mark, Marker, Plot, Role, Room, Span, symbol_of
from condtui.tui.views.frame import Entry, Frame
from condtui.tui.views.steps import ESCAPE, diverges, extent, impartial, kept_per_run, samples, step_axis

_MOST_LABELS = 8
_HIDDEN_LOW = 1e-6  # where the chart ends if there is no tolerance, and it may not be fitted to the runs
_SMOOTHING = 0.1  # a running mean is over this share of the steps so far
_NAMES_BELOW_FROM = 12  # rows; a chart this tall has one under the tolerance, for the runs that have arrived
_ENDINGS = {Status.DIVERGED: " diverges", Status.STALLED: " stalls"}


def draw(frame: Frame, room: Room) -> tuple[Plot]:
    extents = tuple(extent(entry.run) for entry in frame.entries)
    span, still = _chart(frame.entries, extents, frame.followed, frame.hide_answers, frame.veiled, room.width)
    if frame.hide_answers:  # room for what is to come would give it away
        span = span._replace(high=min(span.high, max(_peak_so_far(frame, entry) for entry in frame.entries)))
    below = (span.low / span.high) ** (0.7 / room.height) if room.height >= _NAMES_BELOW_FROM else 1
    y = span._replace(low=span.low * below)
    x, measure = step_axis(frame), frame.followed.run.measure
    title = measure if len(f"{measure} · {y.label}, log scale") - 2 <= room.width else measure.split()[0]
    under_way = frame.step > 0  # before that, all the names would crowd one point
    few = len(frame.entries) <= _MOST_LABELS
    heads = tuple(
        _head(frame, entry, x, span, named=entry.pinned or (under_way and (few or entry is frame.followed)))
        for entry in sorted(frame.entries, key=lambda entry: entry is not frame.followed)
    )
    # A class that is asked to guess must know which run is which.
    legend = tuple(Span(entry.label, entry.ink) for entry in frame.racing) if frame.veiled else ()
    heading = Span(capitalized(title), Role.STRONG)
    return (Plot((heading,), x, y, still, heads, frame.step, legend=legend),)


def _head(frame: Frame, entry: Entry, x: Axis, y: Axis, named: bool) -> Marker:
    """Where a run is now, or the edge by which it has left the chart."""
    run, step = entry.run, frame.step_of(entry)
    (steps, readings), label = _curve(run), entry.label
    across = min(step, x.high)
    reading = float(readings[steps.searchsorted(across, "right") - 1])
    if diverges(run) and not reading <= y.high:
        across, reading = steps[np.argmin(readings <= y.high)], y.high
    if run.ending and step == run.reached and not frame.hide_answers:
        label += f": {run.settles_text}" if run.converged else _ENDINGS.get(run.ending.status, "")
    symbol = "" if entry.pinned else symbol_of(entry.colour)
    return Marker(across, min(max(y.low, reading), y.high), entry.ink, symbol, label if named else "")


@lru_cache(maxsize=2)
def _chart(
    entries: tuple[Entry, ...],
    extents: tuple[int, ...],
    followed: Entry,
    hidden: bool,
    veiled: bool,
    width: int,
) -> tuple[Axis, tuple[Mark, ...]]:
    tolerance, roomy = followed.run.tol, width >= 100
    low, high = min(tolerance or _lowest(entries, veiled), 0.1), max(_ceiling(entry.run) for entry in entries)
    marks: list[Mark] = []
    if tolerance:
        marks.append(Guide("y", tolerance, f"tolerance {number(tolerance, 3)}" if roomy else "tolerance"))
    floor_name = "noise floor forecast" if width >= 64 else "noise floor"
    floors = [entry for entry in entries if entry.run.floor_reading and not (entry.pinned or hidden)]
    floors.sort(key=lambda entry: entry is followed)  # the last lies on top, and so it bears the name
    for entry in floors:
        name = floor_name if entry is floors[-1] else ""
        marks.append(Guide("y", entry.run.floor_reading or 0, name, entry.ink))
    for entry in entries[::-1]:
        steps, readings = _curve(entry.run)
        # A last step keeps its true slope. Only one that is the whole run is drawn to end at its symbol.
        readings = np.maximum(readings, low if entry.run.reached == 1 else 1e-300)
        marks.append(Curve(steps, readings, entry.ink, steps=np.zeros_like(steps) if entry.pinned else steps))
    label = "start = 1" if roomy and followed.run.criterion.first == 1 else ""
    if any(entry.run.recipe.batch_size for entry in entries):
        label = "running mean"
    return Axis(low, high, label, "log"), tuple(marks)


@kept_per_run
def _curve(run: Run) -> tuple[Floats, Floats]:
    """Steps and readings. Noise would fill a band, and it is the mean that settles on the floor."""
    drawn = samples(run)
    if not run.recipe.batch_size or diverges(run):
        return drawn.steps.astype(float), drawn.readings
    drawn = impartial(drawn)
    firsts, ends = drawn.steps.searchsorted((1 - _SMOOTHING) * drawn.steps), 1 + np.arange(len(drawn.steps))
    # Summed from the end, so that small readings are not lost beside the first large ones.
    sums = np.append(drawn.readings[::-1].cumsum()[::-1], 0)
    means = (sums[firsts] - sums[ends]) / (ends - firsts)
    return drawn.steps.astype(float), np.append(means[:-1], drawn.readings[-1]) if run.converged else means


def _ceiling(run: Run) -> float:
    """The reading that the chart must reach."""
    if diverges(run):
        return ESCAPE * max(run.criterion.first, 1)
    return min(max(float(np.nanmax(_curve(run)[1])), 1), 1e30)


def _peak_so_far(frame: Frame, entry: Entry) -> float:
    """A power of ten."""
    steps, readings = _curve(entry.run)
    peak = np.nanmax(readings[steps <= frame.step_of(entry)], initial=1)
    return float(10 ** np.ceil(np.log10(peak) - 1e-9))


def _lowest(entries: tuple[Entry, ...], hidden: bool) -> float:
    """Just under every curve and floor."""
    if hidden:
        return _HIDDEN_LOW
    lows = [float(np.nanmin(_curve(entry.run)[1])) for entry in entries]
    return max(min(lows + [entry.run.floor_reading or 1 for entry in entries]) / 2, 1e-32)
