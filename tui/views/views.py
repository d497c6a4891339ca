"""The views, and which panes each shows with little room and with more."""

from dataclasses import dataclass
from importlib import import_module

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

# Rows of panes from the top, each with its share of the height.
Arrangement = tuple[tuple[int, tuple[str, ...]], ...]


@dataclass(frozen=True)
class View:
    about: str
    compact: Arrangement
    roomy: Arrangement = ()
    one_surface: Arrangement = ()  # in place of both, where there is only one valley

    def rows(self, settings: Settings, roomy: bool = False) -> Arrangement:
        """Its arrangement, less the panes that do not apply."""
        rows = self.roomy if roomy and self.roomy else self.compact
        if self.one_surface and len(settings.basis) == len(settings.ridge) == 1:
            rows = self.one_surface
        kept = ((share, tuple(pane for pane in panes if applies(pane, settings))) for share, panes in rows)
        return tuple((share, panes) for share, panes in kept if panes)


# Each is named after the pane that it cannot do without.
VIEWS = {
    "loss": View(
        "the race, down each valley and to the tolerance",
        ((5, ("valley",)), (4, ("loss",))),
        one_surface=((1, ("valley", "loss")),),
    ),
    "valley": View(
        "the path, and the error along each direction",
        ((3, ("valley",)), (1, ("directions",))),
        ((3, ("valley",)), (1, ("directions", "loss"))),
    ),
    "fit": View(
        "the data, the curves, and the basis's columns",
        ((5, ("fit", "columns")), (2, ("proof",))),
        ((4, ("fit", "columns")), (1, ("proof",))),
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


def applies(pane: str, settings: Settings) -> bool:
    return ("fit" if pane == "proof" else pane) in settings.panes


def views_for(settings: Settings) -> list[str]:
    return [name for name in VIEWS if applies(name, settings)]


def panes_in(arrangement: Arrangement) -> list[str]:
    return [pane for _, panes in arrangement for pane in panes]


def describe(pane: str, frame: Frame, room: Room) -> tuple[Picture, ...]:
    """What a pane shows of a frame. Several pictures share the room as `Room.shared` says."""
    pictures: tuple[Picture, ...] = import_module(f"condtui.tui.views.{PANES[pane]}").draw(frame, room)
    return pictures
