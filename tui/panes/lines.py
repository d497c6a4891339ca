"""A chart of named lines through computed points, which the scaling and sweep panes both are."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from condtui.core.explain.scaling import Points
from condtui.tui.drawing import inks, labels
from condtui.tui.drawing.axes import Axis
from condtui.tui.drawing.chart import Chart, Series
from condtui.tui.drawing.grid import Grid, Span
from condtui.tui.panes.parts import line_marker, marker_of
from condtui.tui.state.frame import Frame


class Line(NamedTuple):
    points: Points
    name: str
    slot: int | None  # None for a guide
    named_at: float = 1.0  # how far along it the name goes


class Plot(NamedTuple):
    x: Axis
    y: Axis
    lines: tuple[Line, ...]
    now: float  # the present x, marked by a rule
    key: tuple[Span, ...]  # goes top left
    dots: tuple[Line, ...] = ()  # each is one run's place


def draw_lines(grid: Grid, frame: Frame, plot: Plot) -> None:
    grid.paste(_picture(grid.width, grid.height, grid.ascii, frame.plain, plot))
    if frame.veiled:
        grid.put_centered(grid.height // 3, "hidden until the runs play", inks.MUTED)


@lru_cache(maxsize=2)
def _chart(width: int, height: int, ascii_only: bool, x: Axis, y: Axis, lines: tuple[Line, ...]) -> Chart:
    def series(line: Line) -> Series:
        across, up = np.array(line.points).T
        if line.slot is None:
            return Series(across, up, inks.FAINT)
        return Series(across, up, inks.run_ink(line.slot), marker=line_marker(line.slot, ascii_only))

    return Chart(width, height, x, y, [series(line) for line in lines if line.points])


@lru_cache(maxsize=2)
def _picture(width: int, height: int, ascii_only: bool, plain: bool, plot: Plot) -> Grid:
    x, y, lines, now, key, dots = plot
    chart, grid = _chart(width, height, ascii_only, x, y, lines), Grid(width, height, ascii_only)
    if not chart.fits:
        return grid
    canvas = chart.show(grid)
    if key:
        labels.place_note(canvas, [[entry] for entry in key], canvas.cells != ord(" "), near=(1, 0))
    if 0 <= x.share(now) <= 1:
        rule = canvas.part(chart.cell(now, 1)[0], 0, 1, canvas.height)
        free = (rule.cells == ord(" ")) & (rule.inks == inks.TEXT)
        rule.cells[free], rule.inks[free] = ord("┊"), inks.FAINT
    marks = []
    for line in sorted((*dots, *lines), key=lambda line: line.slot is None):
        ink = inks.MUTED if line.slot is None else inks.run_ink(line.slot, bold=True)
        marker = "" if line.slot is None else marker_of(line.slot)
        named = round(line.named_at * (len(line.points) - 1))
        for index, (across, up) in enumerate(line.points):
            # Without colour, markers all along a line tell it apart; just one would look like a run's place.
            marked = line in dots or (plain and not ascii_only and index % 3 == (line.slot or 0) % 3)
            if -0.01 <= x.share(across) <= 1.01 and -0.01 <= y.share(up) <= 1.01:
                marks.append(
                    labels.Label(*chart.cell(across, up), marker * marked, line.name * (index == named), ink)
                )
    labels.place(canvas, [mark for mark in marks if mark.marker or mark.text])
    return grid
