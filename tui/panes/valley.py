"""The valley: contours of the loss in the plane of the flattest and steepest directions, and the path."""

from functools import lru_cache
from math import floor, log10
from typing import NamedTuple

import numpy as np

from condtui.core.arrays import Floats, Ints
from condtui.core.run import Run
from condtui.core.text import number
from condtui.tui.drawing import axes, inks, raster
from condtui.tui.drawing.grid import Grid
from condtui.tui.panes.parts import extent, footnote, ink_of, marker_of, samples, titled
from condtui.tui.state.frame import Frame
from condtui.tui.state.playhead import LOOKAHEAD

# Dots between the bounces that are drawn as lines. Drawing them all would paint a solid wedge.
_HATCH = 5


class Lens(NamedTuple):
    """From errors to dots. The minimum is in the middle, and the start above it on the left."""

    width: int
    height: int
    across: float  # dots for a unit of flat error
    down: float
    stretch: float  # how many times `across` is `down`

    def dots(self, flat: Floats, steep: Floats, zoom: int) -> tuple[Floats, Floats]:
        with np.errstate(all="ignore"):
            x, y = flat * self.across * 10.0**zoom, steep * self.down * 10.0**zoom
        return x + 2 * (self.width // 2) + 1, y + 4 * (self.height // 2) + 2


def draw(grid: Grid, frame: Frame) -> None:
    racer, run = frame.followed, frame.followed.run
    inside = titled(grid, "Valley", racer, f"κ {run.quadratic.kappa_text}")
    if len(run.quadratic.eigenvalues) < 2:
        return inside.notice("With one direction there is no valley: κ is 1.")
    if inside.width < 8 or inside.height < 3:
        return None
    step = frame.step_of(racer)
    lens = _lens(run, inside.width, inside.height)
    with np.errstate(all="ignore"):
        trail = run.coordinates.errors(run.trail(step))
    # A run that plays out in seconds would only flicker through its zooms.
    brief = frame.word == "playing" and run.reached < 6 * frame.speed and run.converged
    zoom = 0 if run.over_by(step) or brief else _zoom(run, lens, step)
    contours, heights = _contours(inside.width, inside.height, run.quadratic.kappa, lens.stretch)
    inside.paste(contours)
    x, y, steps = _path(run, extent(run), lens, zoom)
    shown = int(steps.searchsorted(step, "right"))
    raster.stamp(inside, x[:shown], y[:shown], ink_of(racer))
    x_now, y_now = lens.dots(trail[:, 0], trail[:, -1], zoom)
    if step and not run.over_by(step):
        raster.polyline(inside, x_now, y_now, inks.STRONG)
    inside.put(inside.width // 2, inside.height // 2, "+", inks.STRONG)
    if raster.inside(x_now, y_now, 2 * inside.width, 4 * inside.height)[-1]:
        inside.put(int(x_now[-1] / 2), int(y_now[-1] / 4), marker_of(racer.slot), ink_of(racer, bold=True))
    if run.quadratic.kappa > 1 + 1e-9:
        inside.put_right(inside.width, 0, " ↑ steep", inks.MUTED)
        inside.put_right(inside.width, inside.height - 1, " flat →", inks.MUTED)
    inside.inks[:] = inks.shaded(inside.inks, heights)
    notes = [f"zoom ×{number(10.0**zoom)}"] * bool(zoom)
    if lens.stretch != 1:
        axis, times = ("flat", lens.stretch) if lens.stretch > 1 else ("steep", 1 / lens.stretch)
        notes.append(f"{axis} axis ×{number(times)}")
    footnote(grid, frame, [" · ".join(["+ minimum", *notes]), " · ".join(notes)], [("f", "next run")])
    return None


@lru_cache(maxsize=2)
def _lens(run: Run, width: int, height: int) -> Lens:
    drawn = samples(run)
    # A diverging run is given room for its first steps, and then leaves.
    framed = drawn.steps <= (LOOKAHEAD if not run.ending else run.reached)
    framed &= drawn.readings <= (4 if getattr(run, "unstable", False) else 1e100)
    flat, steep = (float(np.abs(errors[framed]).max()) for errors in (drawn.flat, drawn.steep))
    least = max(flat, steep) * 1e-15 or 1.0
    across, down = (width - 3) / max(flat, least), (4 * ((height - 1) // 2) + 1) / max(steep, least)
    # Equal scales show the true shape. One axis may be stretched, to part the bounces or to make them
    # large enough to see, as far as keeps κ = 1 round and a greater κ thinner.
    kappa = run.quadratic.kappa
    stretch = float(int(max(1, min(across / down, kappa**0.25, 8))))
    if steep and (taller := min(down / across, kappa**0.5 / 4)) >= 5:
        stretch = 1 / axes.round_stride(taller / 2.5, 1)
    scale = min(across / stretch, down)
    left, up = (-1 if errors[0] >= 0 else 1 for errors in (drawn.flat, drawn.steep))
    return Lens(width, height, left * scale * stretch, up * scale, stretch)


@lru_cache(maxsize=2)
def _reach(run: Run, extent: int, lens: Lens) -> tuple[Ints, Floats]:
    """For each drawn step, the share of the pane that the path from there on needs."""
    drawn = samples(run)
    with np.errstate(all="ignore"):
        needed = np.fmax(
            abs(drawn.flat * lens.across) / lens.width, abs(drawn.steep * lens.down) / (2 * lens.height)
        )
    return drawn.steps, np.fmax.accumulate(needed[::-1])[::-1]


def _zoom(run: Run, lens: Lens, step: int) -> int:
    """Close in tenfold whenever the rest of the path would fit."""
    steps, reach = _reach(run, extent(run), lens)
    needed = float(reach[steps.searchsorted(step, "right") - 1])
    return min(floor(-log10(needed)), 100) if 0 < needed < 1 and step > 1 else 0


@lru_cache(maxsize=2)
def _path(run: Run, extent: int, lens: Lens, zoom: int) -> tuple[Ints, Ints, Ints]:
    """The path's dots, in the order of the step that first lights each, and those steps."""
    drawn, width, height = samples(run), 2 * lens.width, 4 * lens.height
    x, y = lens.dots(drawn.flat, drawn.steep, zoom)
    with np.errstate(all="ignore"):
        lane = np.floor(x / _HATCH)
        short, neighbours = np.abs(np.diff(y)) < 3, np.diff(drawn.steps) == 1
        # One real step is drawn in each lane, and every step that makes headway.
        entered = np.zeros(len(x) - 1, bool)
        entered[neighbours] = np.diff(lane[1:][neighbours], prepend=np.inf) != 0
        lines = short | entered | (neighbours & (np.abs(np.diff(x)) >= 1.2))
    columns, rows, segments = raster.line_dots(x, y, width, height, lines)
    shown = raster.inside(x, y, width, height)
    columns, rows = np.append(columns, x[shown].astype(int)), np.append(rows, y[shown].astype(int))
    steps = np.append(drawn.steps[segments + 1], drawn.steps[shown])
    order = np.argsort(steps, kind="stable")
    order = order[np.sort(np.unique((rows * width + columns)[order], return_index=True)[1])]
    return columns[order], rows[order], steps[order]


@lru_cache(maxsize=2)
def _contours(width: int, height: int, kappa: float, stretch: float) -> tuple[Grid, Ints]:
    """Ellipses √κ times as long as they are wide, and each cell's shade. No zoom changes either."""
    grid, aspect = Grid(width, height), np.sqrt(kappa) * stretch
    corner = np.hypot(2 * height + 2, width / aspect)
    gap = max(7.0, corner / inks.SHADES)
    closed = min(0.8 * width / aspect, gap)  # the innermost fits in the pane, however thin that makes it
    turn = np.linspace(0, np.pi, 25)
    for half_height in np.arange(closed, corner, gap) * 0.999:
        half_length = half_height * aspect
        x = min(half_length, width + 2) * np.cos(turn)
        y = half_height * np.sqrt(np.maximum(1 - (x / half_length) ** 2, 0))
        x, y = np.append(x, x[::-1]), np.append(y, -y[::-1])
        raster.polyline(grid, x + 2 * (width // 2) + 1, y + 4 * (height // 2) + 2, inks.FAINT, merge=True)
    rows, columns = np.ogrid[:height, :width]
    radius = np.hypot(4 * (rows - height // 2), 2 * (columns - width // 2) / aspect)
    return grid, np.clip(np.ceil((radius - closed) / gap), 0, inks.SHADES - 1).astype(np.int64)
