"""The proof that all bases reach one fit: each one's own exact solution, side by side."""

from functools import lru_cache

import numpy as np

from condtui.core.explain.fitted import residual_sum, solved
from condtui.core.fitting.design import Design
from condtui.core.problems import design_of
from condtui.core.settings import Settings
from condtui.core.text import number
from condtui.tui.drawing import inks
from condtui.tui.drawing.grid import Grid
from condtui.tui.panes.table import Column, draw_table, in_view
from condtui.tui.state.frame import Frame
from condtui.tui.state.racers import Racer


def height(frame: Frame, room: int) -> int:
    return min(2 + len(frame.racers), room + 1)


def _design(settings: Settings, racer: Racer) -> Design:
    design = design_of(settings, racer.run.basis)
    assert design is not None
    return design


def draw(grid: Grid, frame: Frame) -> None:
    racers = in_view(frame, frame.racers, grid.height - 2)
    exact, agreement = _solutions(frame.settings, frame.racers)
    now = [residual_sum(_design(frame.settings, racer), racer.run, frame.step) for racer in racers]
    columns = [
        Column("κ", [(racer.run.quadratic.kappa_text, inks.TEXT) for racer in racers], 1),
        Column("RSS now", [(_digits(rss), inks.TEXT) for rss in now], 0, 15),
        Column(
            "RSS, solved exactly",
            [("?" if frame.guessing else exact[racer], inks.STRONG) for racer in racers],
        ),
    ]
    draw_table(grid, frame, racers, len(frame.racers), columns)
    grid.put(2, grid.height - 1, "" if frame.guessing else agreement, inks.GOOD)


def _digits(rss: float) -> str:
    return f"{rss:#.10g}" if 1e-3 < rss < 1e9 else number(rss, 9 if rss > 1e-20 else 1)


@lru_cache(maxsize=2)
def _solutions(settings: Settings, racers: tuple[Racer, ...]) -> tuple[dict[Racer, str], str]:
    solutions = {racer: solved(_design(settings, racer), racer.run.quadratic) for racer in racers}
    exact = {racer: _digits(rss) for racer, (_, rss) in solutions.items()}
    if settings.problem == "network":
        return exact, "These networks give different features, so their minima differ."
    if len(settings.basis) == 1:
        return exact, "RSS is the residual sum of squares. Tick another basis to compare."
    apart = float(np.ptp([fitted for fitted, _ in solutions.values()], axis=0).max())
    return exact, f"One fit: solved exactly, their fitted values differ by at most {number(apart, 1)}."
