"""What holds still in a valley: the shading of its surface, and the ways that runs take over it."""

from collections.abc import Callable
from functools import lru_cache
from math import sqrt

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.objectives.objective import Objective
from condtui.tui.plots.description import Shading, Trail
from condtui.tui.views.frame import Entry
from condtui.tui.views.steps import diverges, hovers_from, impartial, samples
from condtui.tui.views.valley_window import Viewport

_FAR = 1.5  # times the way to the edge of the window
# Points a side at which a loss that is dear to work out is mapped: as many as take about this many seconds.
_COARSEST, _FINEST, _MAPPING_SECONDS = 12, 31, 2.0


@lru_cache(maxsize=3)  # a valley is made anew as its runs grow
def shading_of(objective: Objective, window: Viewport) -> Shading:
    plane = objective.plane
    assert plane is not None

    def roots(x: Floats, y: Floats) -> Floats:
        """Of the heights. Beside a minimum they rise in straight lines, and so interpolate well."""
        return np.sqrt(np.maximum(plane.heights(*window.mirrored(x, y)), 0))

    side = int(np.clip(sqrt(_MAPPING_SECONDS / (objective.seconds or 1e-9)), _COARSEST, _FINEST))
    # The grid has lines through the bottom.
    xs, ys = (
        np.sort(np.append(np.linspace(axis.low, axis.high, side), centre))
        for axis, centre in zip(window.axes(plane.labels), window.mirrored(window.x, window.y), strict=True)
    )
    grid = roots(*np.meshgrid(xs, ys))
    known = np.sort(grid[np.isfinite(grid)])
    bottom, top = (known[0], known[len(known) * 9 // 10]) if known.size else (0.0, 1.0)
    cheap = objective.constant_curvature or (objective.stacks and not objective.fit)
    surface = roots if cheap else _interpolated(xs, ys, grid)
    # Bands crowd towards the bottom, and more so where the walls rise faster than a bowl's.
    power = 0.76 if objective.constant_curvature or objective.fit else 0.66
    return Shading(
        lambda x, y: np.power(np.maximum(surface(x, y) - bottom, 0) / (top - bottom), power, dtype=np.float32)
    )


def _interpolated(xs: Floats, ys: Floats, grid: Floats) -> Callable[[Floats, Floats], Floats]:
    def between(x: Floats, y: Floats) -> Floats:
        (across, left), (up, low) = (
            np.modf(np.interp(values, knots, np.linspace(0, len(knots) - 1.000001, len(knots))))
            for values, knots in ((x, xs), (y, ys))
        )
        i, j = low.astype(int), left.astype(int)
        below, above = (grid[row, j] * (1 - across) + grid[row, j + 1] * across for row in (i, i + 1))
        return below * (1 - up) + above * up

    return between


def trail_of(entry: Entry, window: Viewport, zoomed: bool, fine: bool) -> Trail:
    drawn = samples(entry.run)
    drawn = drawn.take(np.isfinite(drawn.x + drawn.y) | (drawn.steps == 0))
    if diverges(entry.run):  # once it has left the picture, its swings across it would hide the others
        inside = np.flatnonzero(window.reach(drawn.x, drawn.y) <= 1)
        drawn = drawn.take(slice(inside.max(initial=0) + 3))
    elif zoomed:  # the long steps of before would cross it like hatching
        far = np.flatnonzero(window.reach(drawn.x, drawn.y) > _FAR)
        drawn = drawn.take(slice(far.max(initial=0), None))
    cloud_from = hovers_from(entry.run) if entry.run.recipe.batch_size else None
    way = drawn if cloud_from is None else drawn.take(drawn.steps <= max(cloud_from, drawn.steps[0]))
    way = way.take(np.array(window.corners(way.steps, way.x, way.y, 8 if fine else 1)))
    if cloud_from is not None:
        # So few dots that the landscape shows through them.
        cloud = impartial(drawn)
        later = np.flatnonzero(cloud.steps > way.steps[-1])
        most = window.room.width * window.room.height * (4 if fine else 0.5)
        way = way.join([way, cloud.take(later[:: 1 + int(len(later) / most)])])
    # All of a pinned run's steps lie in the past.
    past = int(way.steps[-1]) if entry.pinned else 0
    steps = (way.steps - past).astype(float)
    return Trail(
        *window.mirrored(way.x, way.y), steps, entry.ink, None if cloud_from is None else cloud_from - past
    )


def skips_bounces(trail: Trail, step: int) -> bool:
    """Whether the zigzag so far has fewer corners than the run had, which would mislead one who counts."""
    return step > _first_skipped_bounce(trail)


@lru_cache(maxsize=2)
def _first_skipped_bounce(trail: Trail) -> float:
    legs = np.diff([trail.x / (np.ptp(trail.x) or 1), trail.y / (np.ptp(trail.y) or 1)])
    turns_back = (legs[:, :-1] * legs[:, 1:]).sum(axis=0) < 0
    skipping = trail.steps[2:][turns_back & (np.diff(trail.steps)[1:] > 1)]
    return float(skipping[0]) if skipping.size else np.inf
