"""A table with a row for each run, which drops its least needed columns to fit."""

from collections.abc import Sequence
from typing import NamedTuple

from condtui.tui.drawing import inks
from condtui.tui.drawing.grid import Grid, Press, Span
from condtui.tui.panes.parts import name_of
from condtui.tui.state.frame import Frame
from condtui.tui.state.racers import Racer


class Column(NamedTuple):
    heading: str
    cells: Sequence[Span]
    need: int = 0  # the greatest goes first when room is short
    least: int = 0  # a width that stops changing cells from shifting the columns


def in_view(frame: Frame, racers: Sequence[Racer], rows: int) -> Sequence[Racer]:
    """As many as fit, in pages, so that the followed one shows."""
    rows = max(rows, 1)
    first = min(racers.index(frame.followed) // rows * rows, max(0, len(racers) - rows))
    return racers[first : first + rows]


def _follows(racer: Racer) -> Press:
    return lambda desk, x, y: racer in desk.session.racers and desk.session.follow(racer)


def draw_table(grid: Grid, frame: Frame, racers: Sequence[Racer], total: int, columns: list[Column]) -> int:
    """Returns the x at which the table ends."""
    heading = "run" if len(racers) == total else f"{len(racers)} of {total} runs (f)"
    x = 2 + max(grid.measure(heading), *(grid.measure(name_of(racer)[0]) for racer in racers))
    widths = {
        column.heading: max(
            column.least, grid.measure(column.heading), *(grid.measure(t) for t, _ in column.cells)
        )
        for column in columns
    }
    while len(columns) > 1 and x + sum(widths[column.heading] + 2 for column in columns) >= grid.width:
        columns.remove(max(columns, key=lambda column: column.need))
    gap = min(4, (grid.width - 1 - x - sum(widths[column.heading] for column in columns)) // len(columns))
    grid.put(2, 0, heading, inks.MUTED)
    for y, racer in enumerate(racers, 1):
        grid.put(1, y, "▸" if racer is frame.followed and total > 1 else "", inks.ACCENT)
        grid.put(2, y, *name_of(racer))
        grid.on_press(0, y, grid.width, 1, _follows(racer))
    for column in columns:
        x += gap + widths[column.heading]
        grid.put_right(x, 0, column.heading, inks.MUTED)
        for y, (text, ink) in enumerate(column.cells, 1):
            grid.put_right(x, y, text, ink)
    return x
