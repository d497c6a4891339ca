"""The panes. Each is a function that draws a frame on a grid, and leaves the mathematics to the core."""

from collections.abc import Callable

from condtui.tui.drawing.grid import Grid
from condtui.tui.panes import columns, directions, fit, loss, rate_map, scaling, sweep, valley
from condtui.tui.state.frame import Frame

STAGE: dict[str, Callable[[Grid, Frame], None]] = {
    "loss": loss.draw,
    "valley": valley.draw,
    "directions": directions.draw,
    "fit": fit.draw,
    "columns": columns.draw,
    "map": rate_map.draw,
    "scaling": scaling.draw,
    "sweep": sweep.draw,
}
