"""A trained network, layer by layer: how large its activations are, and its gradients."""

from dataclasses import dataclass
from functools import lru_cache
from time import perf_counter
from weakref import WeakKeyDictionary

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.objectives.objective import LayerSizes
from condtui.core.runs import Run
from condtui.tui.plots.description import Axis, Curve, Marker, Message, Picture, Plot, Room, symbol_of
from condtui.tui.views.frame import Entry, Frame
from condtui.tui.views.parts import around_followed, decades_axis, legend_of, title_of

_MOST_RUNS = 6
_NO_GRADIENT = "The read-out starts at 0, so no gradient reaches the layers before step 1."
# A reading costs a gradient. At speed it stands for this many times its cost, and at least these seconds.
_STANDS, _LEAST_SECONDS = 40, 0.1


@dataclass(eq=False)
class _LayerReading:
    step: int
    sizes: LayerSizes | None
    first: LayerSizes | None  # at step 1
    stale_at: float


_readings: WeakKeyDictionary[Run, _LayerReading] = WeakKeyDictionary()


def draw(frame: Frame, room: Room) -> tuple[Picture, ...]:
    if frame.veiled:
        return (Message(title_of("Layers"), "Hidden until the runs play."),)
    readings = tuple((entry, _reading(frame, entry)) for entry in around_followed(frame, _MOST_RUNS))
    return _pictures(readings, frame.step > 0, room.shared(2).width)


def _reading(frame: Frame, entry: Entry) -> _LayerReading:
    run, step, began = entry.run, frame.step_of(entry), perf_counter()
    last = _readings.get(run)
    if last and (last.step == step or (frame.blurred and 0 < last.step < step and began < last.stale_at)):
        return last
    first, sizes = last.first if last else run.at(1).layers, run.at(step).layers
    stale_at = began + max(_STANDS * (perf_counter() - began if last else 0), _LEAST_SECONDS)
    _readings[run] = _LayerReading(step, sizes, first, stale_at)
    return _readings[run]


@lru_cache(maxsize=1)
def _pictures(
    readings: tuple[tuple[Entry, _LayerReading], ...], begun: bool, width: int
) -> tuple[Picture, ...]:
    now = {entry: reading.sizes for entry, reading in readings if reading.sizes}
    if not now:
        return (Message(title_of("Layers"), "Only a network that is trained has layers: use --train all."),)
    # Step 1 is held in the axes throughout, so that they move only for a size that would leave them.
    held = [*now.values(), *(reading.first for _, reading in readings if reading.first)]
    activations = {entry: sizes.activations for entry, sizes in now.items()}
    first = _plot("Activations", activations, [sizes.activations for sizes in held], width)
    if not begun:
        return first, Message(title_of("Gradients"), _NO_GRADIENT)
    gradients = {entry: sizes.gradients for entry, sizes in now.items()}
    return first, _plot("Gradients", gradients, [sizes.gradients for sizes in held], width)


def _plot(name: str, sizes: dict[Entry, Floats], held: list[Floats], width: int) -> Plot:
    depth = len(held[0])
    layers = np.arange(1.0, depth + 1)
    ticked = {1, (depth + 1) // 2, depth}
    # Where a legend would take several lines, the curves carry their names.
    listed = sum(len(entry.label) + 4 for entry in sizes) <= width
    curves = [Curve(layers, values, it.ink, "" if listed else it.label, 0.5) for it, values in sizes.items()]
    ends = [Marker(depth, float(values[-1]), it.ink, symbol_of(it.ink)) for it, values in sizes.items()]
    return Plot(
        title_of(name),
        Axis(0.5, depth + 0.5, "layer", ticks=tuple((layer, str(layer)) for layer in sorted(ticked))),
        decades_axis(np.concatenate(held), "root mean square"),
        moving=(*curves, *ends),
        legend=legend_of(tuple(sizes)) if listed else (),
    )
