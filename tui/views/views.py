"""The views, and which panes each shows with little room and with more."""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import NamedTuple

from condtui.core.objectives.fit import Fit
from condtui.core.objectives.objective import Objective
from condtui.core.runs import Run
from condtui.core.settings import Settings
from condtui.tui.plots.description import Picture, Room
from condtui.tui.views.frame import Frame

# Each pane's module, which has `draw(frame, room) -> tuple[Picture, ...]` and is imported on first use.
PANES = {
    "loss": "loss",
    "valley": "valley",
    "directions": "directions",
    "fit": "fit",
    "columns": "columns",
    "error": "true_error",
    "proof": "proof",
    "map": "rate_map",
    "scaling": "scaling",
    "sweep": "sweep",
    "drift": "drift",
    "layers": "layers",
}

TABLES = {"proof"}  # the panes that are all figures

_NEEDS: dict[str, Callable[[Objective], object]] = {
    "valley": lambda objective: objective.plane,
    "map": lambda objective: objective.at_minimum,
    "scaling": lambda objective: objective.constant_curvature,
    "drift": lambda objective: not objective.constant_curvature,
}

# Rows of panes from the top, each with its share of the height.
Arrangement = tuple[tuple[int, tuple[str, ...]], ...]


class View(NamedTuple):
    about: str
    compact: Arrangement
    roomy: Arrangement = ()
    # In place of both, once the runs are known. It is given one of their fits, and whether there is room.
    by_data: Callable[[Fit | None, bool], Arrangement] | None = None

    def rows(self, settings: Settings, roomy: bool = False, runs: Sequence[Run] = ()) -> Arrangement:
        """Its arrangement, less the panes that do not apply."""
        rows = self.roomy if roomy and self.roomy else self.compact
        if self.by_data and runs:
            rows = self.by_data(runs[0].objective.fit, roomy)
        kept = ((share, tuple(it for it in panes if applies(it, settings, runs))) for share, panes in rows)
        return tuple((share, panes) for share, panes in kept if panes)


def _fit_rows(fit: Fit | None, roomy: bool) -> Arrangement:
    if fit is None:
        return (2, ("fit",)), (1, ("loss",))
    if fit.classes and not roomy:
        return ((1, ("fit",)),)
    # The columns of one feature are curves, which need more height than a listing.
    curves = roomy and fit.design.sample.features.shape[1] == 1
    return (2 if curves else 3, ("fit",)), (1, ("columns", "proof"))


# Each is named after the pane that it cannot do without.
VIEWS = {
    "loss": View("the race, down each valley and to the tolerance", ((5, ("valley",)), (4, ("loss",)))),
    "valley": View(
        "the path, and the error along each direction",
        ((3, ("valley",)), (1, ("directions",))),
        ((3, ("valley",)), (1, ("directions", "loss"))),
    ),
    "fit": View(
        "the data, the curves, and the basis's columns",
        ((3, ("fit",)), (1, ("columns", "proof"))),
        by_data=_fit_rows,
    ),
    "map": View("the rate for every α and β", ((1, ("map",)),), ((2, ("map",)), (1, ("loss",)))),
    "scaling": View("steps against κ for each method", ((1, ("scaling",)),)),
    "sweep": View("κ against units, angle or depth", ((1, ("sweep",)),), ((3, ("sweep",)), (2, ("loss",)))),
    "drift": View("the curvature along the way", ((3, ("drift",)), (2, ("loss",)))),
    "layers": View(
        "activations and gradients, layer by layer", ((1, ("layers",)),), ((2, ("layers",)), (1, ("loss",)))
    ),
    "error": View("the true error, and when to stop early", ((1, ("fit", "error")),)),
}


def applies(pane: str, settings: Settings, runs: Sequence[Run] = ()) -> bool:
    """What a table's loss is like is known only once it has been read, and so only from the `runs`."""
    if ("fit" if pane == "proof" else pane) not in settings.panes:
        return False
    return pane not in _NEEDS or not runs or any(_NEEDS[pane](run.objective) for run in runs)


def views_for(settings: Settings, runs: Sequence[Run] = ()) -> list[str]:
    return [name for name in VIEWS if applies(name, settings, runs)]


def panes_in(arrangement: Arrangement) -> list[str]:
    return [pane for _, panes in arrangement for pane in panes]


def describe(pane: str, frame: Frame, room: Room) -> tuple[Picture, ...]:
    """What a pane shows of a frame. Several pictures share the room as `Room.shared` says."""
    pictures: tuple[Picture, ...] = import_module(f"condtui.tui.views.{PANES[pane]}").draw(frame, room)
    return pictures
