"""The data, the exact fit, and each run's present one."""

from functools import lru_cache

import numpy as np

from condtui.core.arrays import Floats, Ints
from condtui.core.explain.fitted import exact_fit, fit_at
from condtui.core.fitting.design import Design
from condtui.core.problems import design_of
from condtui.core.run import Run
from condtui.core.text import plain
from condtui.tui.drawing import axes, inks, labels, raster
from condtui.tui.drawing.chart import Chart, Series
from condtui.tui.drawing.grid import Grid
from condtui.tui.panes.parts import extent, footnote, ink_of, marker_of, samples, titled
from condtui.tui.state.frame import Frame

_MOST_CURVES = 8


def along_feature(design: Design) -> tuple[Floats, Ints]:
    """The one feature's sampled values in ascending order, and the rows that they came from."""
    order = np.argsort(design.sample.features[:, 0], kind="stable")
    return design.sample.features[order, 0], order


def draw(grid: Grid, frame: Frame) -> None:
    design = design_of(frame.settings, frame.followed.run.basis)
    if design is None:
        return titled(grid, "Fit").notice("The bowl has no data.")
    curves = frame.settings.problem == "fit"
    inside = titled(grid, "Fit") if curves else titled(grid, "Predicted against actual", frame.followed)
    run = frame.followed.run
    close = frame.step_of(frame.followed) >= _close_from(design, run, extent(run))
    chart = _chart(design, curves, None if close else run, min(frame.step, 1), inside.width, inside.height)
    if not chart.fits:
        return None
    canvas = chart.show(inside)
    if not curves:
        predicted = fit_at(design, frame.followed.run, frame.step)
        raster.scatter(canvas, *chart.dots(design.sample.target, predicted), ink_of(frame.followed))
        some = f" · {len(predicted)} of the rows" * (len(predicted) < design.rows)
        actual = f"actual {plain(design.target)[:16]} →"
        footnote(grid, frame, [f"{actual} · grey: exact fit{some}", f"{actual} · grey: exact fit", actual])
        return None
    x, order = along_feature(design)
    others = [racer for racer in frame.racers[:_MOST_CURVES] if racer is not frame.followed]
    marks = []
    for racer in (*others[::-1], frame.followed):
        step = frame.step_of(racer)
        # At speed a bouncing curve would flicker, or hide its bounce, so both of its sides are drawn.
        blurred = frame.word == "playing" and frame.speed > 10 and 0 < step < racer.run.reached
        for shown in range(step - blurred, step + 1):
            y = fit_at(design, racer.run, shown)[order]
            raster.polyline(canvas, *chart.dots(x, y), ink_of(racer), merge=True)
        # Curves that have arrived cover each other, so each has a marker at a place of its own.
        at = (
            len(x)
            * (1 + frame.racers.index(racer) % _MOST_CURVES)
            // (min(len(frame.racers), _MOST_CURVES) + 1)
        )
        if 0 <= chart.y.share(y[at]) <= 1:
            marks.append(
                labels.Label(*chart.cell(x[at], y[at]), marker_of(racer.slot), "", ink_of(racer, True))
            )
    labels.place(canvas, marks)
    footnote(grid, frame, ["t → · dots: data · grey: exact fit", "t →"])
    return None


@lru_cache(maxsize=2)
def _close_from(design: Design, run: Run, extent: int) -> float:
    """The step from which the run's error stays small beside the spread of the data."""
    drawn, size = samples(run), float(np.linalg.norm(design.projection)) or 1.0
    small = run.gauge.from_square(np.array(0.15 * np.ptp(design.sample.target) / size) ** 2)
    far = np.flatnonzero(~(drawn.readings <= small))
    if not far.size:
        return 0
    return drawn.steps[far[-1] + 1] if far[-1] + 1 < len(drawn.steps) else np.inf


@lru_cache(maxsize=2)
def _chart(design: Design, curves: bool, far: Run | None, step: int, width: int, height: int) -> Chart:
    observed, exact = design.sample.target, exact_fit(design)
    shown = np.concatenate([observed, exact])
    if far:  # until the followed run has come close, there is room for its start and its first overshoot
        most = 2.5 * np.abs(shown).max()
        shown = np.concatenate([shown, [0], np.clip(np.nan_to_num(fit_at(design, far, step)), -most, most)])
    low, high = float(shown.min()), float(shown.max())
    y = axes.linear(low, high + (high - low) / 20, height // 3)
    if curves:
        x, order = along_feature(design)
        series = [Series(x, observed[order], inks.TEXT, joined=False), Series(x, exact[order], inks.MUTED)]
        return Chart(width, height, axes.linear(float(x[0]), float(x[-1]), width // 9), y, series)
    ends = np.array([observed.min(), observed.max()])
    series = [Series(ends, ends, inks.FAINT), Series(observed, exact, inks.MUTED, joined=False)]
    return Chart(width, height, axes.linear(float(ends[0]), float(ends[1]), width // 12), y, series)
