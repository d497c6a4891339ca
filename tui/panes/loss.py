"""The loss curves.

plotext draws the whole curves once, on axes fixed by where the runs will end. Playing only uncovers
them from the left, so a frame costs the same however long the run.
"""

from functools import lru_cache
from math import ceil, floor, log10

import numpy as np

from condtui.core.linear_run import LinearRun
from condtui.core.notes import crossed_limit, diverging
from condtui.core.run import Run
from condtui.core.stopping import Status
from condtui.core.text import number
from condtui.tui.drawing import axes, inks, labels
from condtui.tui.drawing.chart import Chart, Series
from condtui.tui.drawing.glyphs import BLANK, BRAILLE
from condtui.tui.drawing.grid import Grid
from condtui.tui.drawing.raster import LEFT_DOTS
from condtui.tui.panes import welcome
from condtui.tui.panes.parts import extent, footnote, ink_of, line_marker, marker_of, samples, titled
from condtui.tui.state.frame import Frame
from condtui.tui.state.playhead import LOOKAHEAD
from condtui.tui.state.racers import Racer

_TITLES = {"loss": "Loss above the minimum", "distance": "Distance to the minimum"}
_MOST_LABELS = 8
_WARNING_WIDTH = 34


def draw(grid: Grid, frame: Frame) -> None:
    inside = titled(grid, _TITLES[frame.settings.stop], note="start = 1")
    logarithmic = frame.display.log_steps
    keys = [("l", "linear" if logarithmic else "log steps"), ("s", "stop rule"), ("p", "pin")]
    footnote(grid, frame, ["steps →"], keys)
    everyone = (*frame.racers, *frame.ghosts)
    span = max(_span(racer.run, 0 if racer.ghost else frame.step) for racer in everyone)
    extents = tuple(extent(racer.run) for racer in everyone)
    look = inside.width, inside.height, span, logarithmic, grid.ascii, frame.guessing
    chart, backdrop = _picture(frame.racers, frame.ghosts, extents, *look)
    if not chart.fits:
        return
    inside.paste(backdrop)
    canvas = chart.canvas(inside)
    if frame.step:
        _uncover(canvas, chart, frame.step + logarithmic)
    if frame.welcome:
        welcome.draw(canvas, frame)
    if diverging(run := frame.followed.run) and not frame.guessing:
        # Clear of the finished curves, so that it holds still while they grow.
        taken = (chart.canvas(chart.grid).cells != BLANK) | (chart.canvas(backdrop).cells != BLANK)
        warning = canvas.part(0, 0, _WARNING_WIDTH, 1).wrap([(crossed_limit(run), inks.BAD)])
        labels.place_note(canvas, warning, taken, near=(canvas.width // 3, canvas.height // 3))
    _mark_heads(canvas, chart, frame)
    _name_tolerance(canvas, chart, frame.settings.tol)


def _name_tolerance(canvas: Grid, chart: Chart, tolerance: float) -> None:
    """Past the middle of its line, or as near to that as nothing else has taken."""
    note, row = f" tolerance {number(tolerance, 3)} ", chart.cell(1, tolerance)[1]
    free = np.convolve(canvas.cells[row] == ord("╌"), np.ones(len(note)), "valid") == len(note)
    if (places := np.flatnonzero(free)).size:
        canvas.put(int(places[np.abs(places - 0.6 * len(free)).argmin()]), row, note, inks.MUTED)


def _span(run: Run, step: int) -> int:
    """A run whose end is not known yet gets a power of ten of room."""
    if run.ending:
        return run.reached
    return min(run.limit, max(LOOKAHEAD, 10 ** len(str(max(step - 1, 0)))))


def _ceiling(run: Run) -> int:
    """The decade that the chart must reach. A diverging run gets two, and then leaves."""
    if isinstance(run, LinearRun) and run.unstable:
        return 2
    drawn = samples(run)
    peak = np.nanmax(drawn.readings if run.ending else drawn.readings[drawn.steps <= LOOKAHEAD])
    return ceil(log10(min(max(float(peak), 1), 1e30)) - 0.05)


@lru_cache(maxsize=2)
def _picture(
    racers: tuple[Racer, ...],
    ghosts: tuple[Racer, ...],
    extents: tuple[int, ...],
    width: int,
    height: int,
    span: int,
    logarithmic: bool,
    ascii_only: bool,
    guessing: bool,
) -> tuple[Chart, Grid]:
    """The finished chart, and what shows where it is not uncovered yet."""
    tolerance = racers[0].run.recipe.tol
    top = max(_ceiling(racer.run) for racer in (*racers, *ghosts))
    bottom = floor(log10(tolerance)) if tolerance else -16
    y = axes.decades(bottom - max(0.5, (top - bottom) / max(height - 3, 1)), top, (height - 2) // 2)
    y = axes.with_tick(y, tolerance, height - 2) if tolerance else y
    x = axes.log_steps(span, width // 10) if logarithmic else axes.steps(span, width // 10)
    if guessing:  # the axis would give the count away
        x = axes.Axis(x.low, x.high, x.ticks[:1], x.logarithmic)

    def curve(racer: Racer) -> Series:
        drawn = samples(racer.run)
        marker = "." if racer.ghost and ascii_only else line_marker(racer.slot, ascii_only)
        return Series(drawn.steps.astype(float) + logarithmic, drawn.readings, ink_of(racer), marker=marker)

    chart = Chart(width, height, x, y, [curve(racer) for racer in racers[::-1]])
    backdrop = Grid(width, height, ascii_only)
    if not chart.fits:
        return chart, backdrop
    canvas = (Chart(width, height, x, y, [curve(ghost) for ghost in ghosts]) if ghosts else chart).show(
        backdrop
    )
    if not ghosts:
        canvas.fill(" ", inks.TEXT)
    if tolerance:
        row = chart.cell(1, tolerance)[1]
        free = canvas.cells[row] == BLANK
        canvas.cells[row, free], canvas.inks[row, free] = ord("╌"), inks.FAINT
    return chart, backdrop


def _uncover(canvas: Grid, chart: Chart, place: int) -> None:
    dot = min(int(chart.dots(float(place), 1.0)[0]), 2 * canvas.width - 1)
    whole = chart.canvas(chart.grid)
    cells = whole.cells[:, : dot // 2 + 1].copy()
    if dot % 2 == 0:
        edge = cells[:, -1]
        edge[edge >> 8 == BRAILLE >> 8] &= LEFT_DOTS
    drawn = (cells != BLANK) & (cells != BRAILLE)
    np.copyto(canvas.cells[:, : cells.shape[1]], cells, where=drawn)
    np.copyto(canvas.inks[:, : cells.shape[1]], whole.inks[:, : cells.shape[1]], where=drawn)


def _mark_heads(canvas: Grid, chart: Chart, frame: Frame) -> None:
    def cell(run: Run, step: float) -> tuple[int, int]:
        drawn = samples(run)
        index = int(drawn.steps.searchsorted(step, "right")) - 1
        reading = float(drawn.readings[index])
        return chart.cell(
            min(step, run.reached) + frame.display.log_steps, reading if reading == reading else 1e300
        )

    marks = []
    few = len(frame.racers) + len(frame.ghosts) <= max(3, min(_MOST_LABELS, canvas.height // 2))
    for racer in sorted((*frame.racers, *frame.ghosts), key=lambda racer: racer is not frame.followed):
        run = racer.run
        step = frame.step_of(racer)
        text = racer.label if (racer.ghost or not frame.welcome) and (few or racer is frame.followed) else ""
        if text and run.ending and run.over_by(step) and not frame.guessing:
            endings = {Status.CONVERGED: f" {run.steps_text}", Status.DIVERGED: " diverged"}
            text += endings.get(run.ending.status, "")
        marker = "" if racer.ghost else marker_of(racer.slot)
        marks.append(labels.Label(*cell(run, step), marker, text, ink_of(racer, bold=True)))
        if frame.plain and not canvas.ascii:  # without colour, markers along the way tell the curves apart
            for column in range(3 + 3 * racer.slot % 11, marks[-1].x - 1, 11):
                at = chart.x.value(column / chart.width) - frame.display.log_steps
                canvas.put(*cell(run, at), marker, ink_of(racer))
    labels.place(canvas, marks)
