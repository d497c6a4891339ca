"""The views: which panes each shows, with little room and with more."""

from dataclasses import dataclass

# Rows of panes from the top, each with its share of the height.
Arrangement = tuple[tuple[int, tuple[str, ...]], ...]


@dataclass(frozen=True)
class View:
    about: str
    compact: Arrangement
    roomy: Arrangement = ()
    table: str = "counts"  # the pane underneath
    wide: bool = False  # with little room, the controls give way until Tab calls them
    needs_data: bool = False


VIEWS = {
    "loss": View(
        "the race to the tolerance", ((1, ("loss",)),), ((1, ("loss",)), (1, ("valley", "directions")))
    ),
    "valley": View(
        "the path, and the error along each direction",
        ((9, ("valley",)), (5, ("directions",))),
        ((2, ("valley",)), (1, ("directions",))),
    ),
    "fit": View(
        "the data, the curves, and the basis's columns",
        ((1, ("fit", "columns")),),
        table="proof",
        wide=True,
        needs_data=True,
    ),
    "map": View("the rate for every α and β", ((1, ("map",)),), ((2, ("map",)), (1, ("loss",)))),
    "scaling": View("steps against κ for each method", ((1, ("scaling",)),)),
    "sweep": View("κ against units, angle or depth", ((1, ("sweep",)),), ((3, ("sweep",)), (2, ("loss",)))),
}


def panes_in(arrangement: Arrangement) -> list[str]:
    return [pane for _, panes in arrangement for pane in panes]


PANES = tuple(dict.fromkeys(pane for view in VIEWS.values() for pane in panes_in(view.compact)))
DATA_PANES = ("fit", "columns")
