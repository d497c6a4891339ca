"""A trained network, layer by layer: how large its activations are, and its gradients."""

from functools import lru_cache

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.objectives.objective import LayerSizes
from condtui.core.runs import Run
from condtui.tui.plots.description import Axis, Curve, Marker, Message, Picture, Plot, Room, symbol_of
from condtui.tui.views.frame import Entry, Frame
from condtui.tui.views.parts import around_followed, decades_axis, legend_of, title_of

_MOST_RUNS = 6
_NO_GRADIENT = "The read-out starts at 0, so no gradient reaches the layers before step 1."


def draw(frame: Frame, room: Room) -> tuple[Picture, ...]:
    entries = around_followed(frame, _MOST_RUNS)
    now = {entry: sizes for entry in entries if (sizes := _sizes(entry.run, frame.step_of(entry)))}
    if not now:
        return (Message(title_of("Layers"), "Only a network that is trained has layers: use --train all."),)
    if frame.veiled:
        return (Message(title_of("Layers"), "Hidden until the runs play."),)
    # Step 1 is held in the axes throughout, so that they move only for a size that would leave them.
    held = [*now.values(), *(sizes for entry in now if (sizes := _first_sizes(entry.run)))]
    activations = _plot(
        "Activations",
        {entry: sizes.activations for entry, sizes in now.items()},
        [s.activations for s in held],
    )
    if not frame.step:
        return activations, Message(title_of("Gradients"), _NO_GRADIENT)
    gradients = {entry: sizes.gradients for entry, sizes in now.items()}
    return activations, _plot("Gradients", gradients, [sizes.gradients for sizes in held])


@lru_cache(maxsize=2 * _MOST_RUNS)
def _sizes(run: Run, step: int) -> LayerSizes | None:
    """Each costs a gradient, which a paused or finished run need not pay again."""
    return run.at(step).layers


@lru_cache(maxsize=_MOST_RUNS)
def _first_sizes(run: Run) -> LayerSizes | None:
    return run.at(1).layers


def _plot(name: str, sizes: dict[Entry, Floats], held: list[Floats]) -> Plot:
    depth = len(held[0])
    layers = np.arange(1.0, depth + 1)
    ticked = {1, (depth + 1) // 2, depth}
    curves = [Curve(layers, values, entry.ink) for entry, values in sizes.items()]
    ends = [
        Marker(depth, float(values[-1]), entry.ink, symbol_of(entry.ink)) for entry, values in sizes.items()
    ]
    return Plot(
        title_of(name),
        Axis(0.5, depth + 0.5, "layer", ticks=tuple((layer, str(layer)) for layer in sorted(ticked))),
        decades_axis(np.concatenate(held), "root mean square"),
        moving=(*curves, *ends),
        legend=legend_of(tuple(sizes)),
    )
