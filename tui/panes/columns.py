"""The followed basis's columns, and how nearly they point the same way."""

from functools import lru_cache

import numpy as np

from condtui.core.explain.fitted import closest_pairs, columns
from condtui.core.fitting.design import Design
from condtui.core.names import shortened
from condtui.core.problems import design_of
from condtui.core.quadratic import Quadratic
from condtui.core.text import number
from condtui.tui.drawing import axes, inks, labels
from condtui.tui.drawing.chart import Chart, Series
from condtui.tui.drawing.grid import Grid
from condtui.tui.drawing.raster import bar
from condtui.tui.panes.fit import along_feature
from condtui.tui.panes.parts import footnote, ink_of, titled
from condtui.tui.state.frame import Frame

_MOST_NAMES = 6


def draw(grid: Grid, frame: Frame) -> None:
    racer, bowl = frame.followed, frame.followed.run.quadratic
    design = design_of(frame.settings, racer.run.basis)
    if design is None:
        return titled(grid, "Columns").notice("The bowl has no data.")
    curves = frame.settings.problem == "fit"
    inside = titled(grid, "Columns" if curves else "Most alike columns", racer)
    picture, notes = (_curves if curves else _pairs)(
        design, bowl, inside.width, inside.height, ink_of(racer), grid.ascii
    )
    inside.paste(picture)
    return footnote(grid, frame, notes, [("f", "next")])


@lru_cache(maxsize=2)
def _curves(
    design: Design, bowl: Quadratic, width: int, height: int, ink: int, ascii_only: bool
) -> tuple[Grid, list[str]]:
    (x, order), grid = along_feature(design), Grid(width, height, ascii_only)
    values = columns(design, bowl)[order]
    low, high = min(float(values.min()), 0), float(values.max())
    y = axes.linear(low, high + (high - low) / 10, height // 3)
    series = [Series(x, column, ink) for column in values.T]
    chart = Chart(width, height, axes.linear(float(x[0]), float(x[-1]), width // 9), y, series)
    if chart.fits:
        named = min(len(bowl.names), _MOST_NAMES)
        rows = np.linspace(0.15 * len(x), 0.7 * len(x), named).astype(int)
        marks = [
            labels.Label(*chart.cell(x[row], values[row, index]), "•", bowl.names[index], inks.STRONG)
            for index, row in enumerate(rows)
        ]
        labels.place(chart.show(grid), marks)
    notes = []
    for first, second, angle in closest_pairs(bowl, 1):
        apart = f"{bowl.names[first]} and {bowl.names[second]} are {number(angle, 2)}° apart"
        notes = ["all at right angles"] if angle > 89.999 else [apart]
    return grid, notes


@lru_cache(maxsize=2)
def _pairs(
    design: Design, bowl: Quadratic, width: int, height: int, ink: int, ascii_only: bool
) -> tuple[Grid, list[str]]:
    grid = Grid(width, height, ascii_only)
    pairs = closest_pairs(bowl, height // 2)
    if not pairs:
        grid.notice("There is only one column.")
    for row, (first, second, angle) in enumerate(pairs):
        end = grid.put_right(width - 1, 2 * row, f"{number(angle, 2)}°", inks.STRONG)
        room = (end - 4) // 2
        x = grid.put(1, 2 * row, shortened(bowl.names[first], room), inks.TEXT, room)
        grid.put(x, 2 * row, f", {shortened(bowl.names[second], room)}", inks.TEXT, end - x - 1)
        grid.put(1, 2 * row + 1, bar(1 - angle / 90, width - 2), ink)
    return grid, ["0° is parallel, 90° is best"]
