"""The map: the textbook count for every α and β, with the edge of stability and the optimum."""

from functools import lru_cache
from math import log

import numpy as np

from condtui.core.explain.rates import optimum, textbook_steps
from condtui.core.methods import METHODS
from condtui.core.quadratic import RESOLVED_KAPPA
from condtui.core.text import count, number
from condtui.tui.desk.desk import Desk
from condtui.tui.drawing import axes, inks, labels
from condtui.tui.drawing.chart import Chart
from condtui.tui.drawing.grid import Grid
from condtui.tui.panes.parts import footnote, marker_of, titled
from condtui.tui.state.frame import Frame
from condtui.tui.state.panel import MAP
from condtui.tui.state.plane import Plane

# Each level takes up to this many times the optimum's steps.
_LEVELS = np.array([1.5, 3, 6, 12, 30, 100])
_SHADES = np.array([ord(char) for char in "█▓▒░+:. "], np.uint32)


def draw(grid: Grid, frame: Frame) -> None:
    racer, plane = frame.followed, Plane.of(frame.followed.run)
    inside = titled(grid, f"Map of {plane.method.title}", racer, "textbook steps")
    if plane.kappa > RESOLVED_KAPPA:
        return inside.notice("κ is past what double precision resolves, so there is no rate to map.")
    log_goal = log(frame.settings.tol or 1e-6) / (2 if frame.settings.stop == "loss" else 1)
    look = inside.width, inside.height - 1, frame.plain or grid.ascii
    chart, best = _picture(plane.name, plane.kappa, plane.widest, log_goal, *look)
    if not chart.fits:
        return None
    canvas = chart.show(inside.part(0, 0, inside.width, inside.height - 1))
    canvas.put_right(
        canvas.width - 1, canvas.height * (1 if plane.name == "nesterov" else 3) // 4, "diverges", inks.BAD
    )
    marks = [labels.Label(*chart.cell(*optimum(plane.method, plane.kappa)), "★", "best", inks.STRONG)]
    if plane.here:
        you = labels.Label(*chart.cell(*plane.here), marker_of(racer.slot), "you", inks.SELECTED)
        marks = [you._replace(text="you, at the best")] if you[:2] == marks[0][:2] else [*marks, you]
    labels.place(canvas, marks)
    if not frame.guessing:
        _legend(inside.part(0, inside.height - 1, inside.width, 1), best, look[-1])

    def press(desk: Desk, x: float, y: float) -> None:
        desk.panel.move_on_map(chart.x.value(x), chart.y.value(1 - y))

    canvas.on_press(0, 0, canvas.width, canvas.height, press, drags=True)
    how = "arrows or click move" if frame.focus == MAP else "click to move"
    ways = "across: α*L, up: β" if grid.ascii else "α·L → · β ↑"
    return footnote(grid, frame, [f"{ways} · {how}", ways], [("t", "tuned")])


def _legend(row: Grid, best: float, plain: bool) -> None:
    limits = [count(int(steps)) if steps < 1e4 else number(steps, 1) for steps in np.ceil(best * _LEVELS)]
    x = 1
    for level, text in enumerate([*(f"≤{limit}" for limit in limits), "more"]):
        if x + row.measure(text) + 1 > row.width:
            return
        x = row.put(
            x, 0, chr(_SHADES[level]) if plain else "▀", inks.TEXT if plain else inks.heat_ink(level, level)
        )
        x = row.put(x, 0, text, inks.MUTED) + 1 + (row.width > 70)


@lru_cache(maxsize=2)
def _picture(
    name: str, kappa: float, widest: float, log_goal: float, width: int, height: int, plain: bool
) -> tuple[Chart, float]:
    """The chart, and the optimum's count."""
    method = METHODS[name]
    chart = Chart(width, height, axes.linear(0, widest, width // 9), axes.linear(0, 1, height // 3))
    alpha_L, beta = optimum(method, kappa)
    best = float(textbook_steps(method, kappa, np.array([alpha_L]), np.array([beta]), log_goal)[0])
    if chart.fits:
        canvas = chart.canvas(chart.grid)
        alphas = (np.arange(canvas.width) + 0.5) / canvas.width * widest
        betas = 1 - (np.arange(2 * canvas.height)[:, None] + 0.5) / (2 * canvas.height)
        steps = textbook_steps(method, kappa, alphas, betas, log_goal)
        levels = np.where(np.isfinite(steps), np.searchsorted(best * _LEVELS, steps), inks.HEAT_LEVELS)
        upper, lower = levels[::2], levels[1::2]
        if plain:
            canvas.cells[:], canvas.inks[:] = _SHADES[np.minimum(upper, lower)], inks.TEXT
        else:
            canvas.cells[:] = np.where(upper == lower, ord(" "), ord("▀"))
            canvas.inks[:] = inks.heat_ink(upper, lower)
        assert method.tuning is not None
        for row, halves in enumerate(betas[:, 0].reshape(-1, 2)):
            edge = max(map(method.tuning.edge, halves))
            canvas.put(
                int(edge / widest * canvas.width + 0.5), row, "\\" if name == "nesterov" else "/", inks.BAD
            )
    return chart, best
