"""Which part of a surface a valley shows, and which of a run's steps are drawn on it."""

from bisect import bisect
from collections.abc import Sequence
from math import exp, inf, log, sqrt
from typing import NamedTuple, TypeVar

import numpy as np

from condtui.core.arrays import Floats, Ints
from condtui.core.objectives.objective import Objective
from condtui.core.runs import Run
from condtui.core.text import number
from condtui.tui.plots.description import Axis, Room
from condtui.tui.views.steps import diverges, samples

_STRETCHES = [factor * 10.0**power for power in range(16) for factor in (1, 2, 3, 5)]
Place = TypeVar("Place", float, Floats)
_ALL_DRAWN, _MOST_CORNERS = 30, 300  # so few steps can be counted, and none may be missing
_OVERSHOOT, _HIDDEN_MARGIN = 2.2, 1.3
_LONGEST = 4  # times its longest neighbour's shape, past which a dragged valley would hide its bounces


class Viewport(NamedTuple):
    """From a plane's coordinates to cells. A cell's size is negative along an axis that is mirrored."""

    room: Room
    x: float  # the point that zooming closes in on
    y: float
    column: float  # its place, from the left
    row: float  # and from the bottom
    cell_width: float
    cell_height: float

    @property
    def stretch(self) -> float:
        """How many times as long a unit is drawn upwards as across."""
        return abs(2 * self.cell_width / self.cell_height)

    def zoomed(self, times: float) -> "Viewport":
        return self._replace(cell_width=self.cell_width / times, cell_height=self.cell_height / times)

    def mirrored(self, x: Place, y: Place) -> tuple[Place, Place]:
        """From the plane's coordinates to the plot's, and back."""
        return x if self.cell_width > 0 else -x, y if self.cell_height > 0 else -y

    def axes(self, labels: Sequence[str]) -> tuple[Axis, Axis]:
        (x, y), across, up = self.mirrored(self.x, self.y), abs(self.cell_width), abs(self.cell_height)
        return (
            Axis(
                float(x - self.column * across),
                float(x + (self.room.width - self.column) * across),
                labels[0],
            ),
            Axis(float(y - self.row * up), float(y + (self.room.height - self.row) * up), labels[1]),
        )

    def reach(self, x: Floats, y: Floats) -> Floats:
        """How far each point is from the centre, where 1 is the window's edge."""
        across, up = (x - self.x) / self.cell_width, (y - self.y) / self.cell_height
        sides = -across / self.column, across / (self.room.width - self.column)
        return np.maximum.reduce([*sides, -up / self.row, up / (self.room.height - self.row)])

    def corners(self, steps: Ints, x: Floats, y: Floats, fineness: int) -> list[int]:
        """Which of a run's steps to join, so that a bounce shows as a zigzag and not as a solid wedge.

        They are odd and even in turn, and as far apart as the eye needs. Long steps are all kept.
        """
        if len(steps) <= _ALL_DRAWN:
            return list(range(len(steps)))
        far = 4 * max(self.room)
        dots = np.clip([2 * (x - self.x) / self.cell_width, 4 * (y - self.y) / self.cell_height], -far, far)
        sides = [np.flatnonzero(steps % 2 == parity) for parity in (0, 1)]
        if not (sides[0].size and sides[1].size):
            return list(range(len(steps)))
        even, odd = (np.array([np.interp(steps, steps[side], row[side]) for row in dots]) for side in sides)
        moved = np.hypot(*np.diff(even + odd)) / 2 + np.hypot(*np.diff(even - odd)) / 16
        headway = np.append(0, moved.cumsum())
        spacing = max(3.2 + self.room.height / 16, headway[-1] / _MOST_CORNERS) / fineness
        kept, by_side = [0, 1], [headway[side] for side in sides]
        while True:
            parity = 1 - steps[kept[-1]] % 2
            found = by_side[parity].searchsorted(headway[kept[-1]] + spacing)
            if found == len(sides[parity]):
                return sorted({*kept, len(steps) - 1})
            kept.append(int(sides[parity][found]))


class Leeway(NamedTuple):
    """How many times a valley may be stretched, either way."""

    taller: float
    wider: float
    binding: bool = False  # it must be, by just this much


def kappa_of(objective: Objective) -> float:
    return objective.at_minimum.kappa if objective.at_minimum else 1.0


def leeway_for(kappa: float, rounder: tuple[float, float], thinnest: bool) -> Leeway:
    """As much as keeps κ = 1 round, and a valley thinner than every neighbour with a smaller κ.

    `rounder` is the κ of the last of those, and how many times as long as wide it is drawn.
    """
    least_aspect = rounder[1] * (kappa / rounder[0]) ** 0.1
    taller = min(max(1.1 * kappa**0.25, sqrt(kappa) / 30), sqrt(kappa) / min(least_aspect, 1e3))
    return Leeway(_stretch(taller, inf), _stretch(kappa**0.55, 10) if thinnest else 1)


def leeway_among(kappa: float, shapes: Sequence[tuple[float, float]]) -> Leeway:
    """For a valley whose κ is dragged: it takes a shape between its neighbours', and they keep theirs.

    `shapes` ascend, and are each like the `rounder` of `leeway_for`.
    """
    (kappas, aspects), places = np.log(shapes).T, range(len(shapes))
    rounder, share = divmod(np.interp(log(kappa), kappas, places), 1)
    # It leans to the thinner neighbour's, which leaves more room between the bounces.
    aspect = exp(np.interp(rounder + sqrt(share), places, aspects))
    beyond = max(kappa / shapes[-1][0], 1)
    aspect *= min(beyond**0.25, _LONGEST * beyond**0.02)
    stretch = float(number(sqrt(kappa) / aspect, 3))
    return Leeway(max(stretch, 1), max(1 / stretch, 1), binding=True)


def window_on(
    objective: Objective, runs: Sequence[Run], room: Room, hidden: bool, leeway: Leeway
) -> Viewport:
    """One that holds the minimum and these runs, or only their start where what follows is `hidden`."""
    plane, bowl = objective.plane, objective.at_minimum
    assert plane is not None
    paths = [framed(run) for run in runs]
    centre = np.array(plane.minimum or paths[0][:, -1])
    paths = [path - centre[:, None] for path in paths]
    points = np.hstack([_HIDDEN_MARGIN * path[:, :1] for path in paths] if hidden else paths)
    if (
        len(runs) > 1 and not hidden
    ):  # one run's overshoot may leave the picture, sooner than flatten the others
        sizes = np.min([np.abs(path).max(axis=1) for path in paths], axis=0)
        limits = _OVERSHOOT * (np.full((2, 1), sizes.max()) if plane.own else sizes[:, None])
        points = np.clip(points, -limits, limits)
    # Directions have no sign of their own, so the start is put at the top left.
    signs = np.ones(2) if plane.own else np.where(points[:, 0] < 0, -1, 1) * (-1, 1)
    points *= signs[:, None]
    kappa = kappa_of(objective)
    turned = plane.own and objective.constant_curvature and bowl and np.abs(bowl.directions).max() < 0.999
    # Enough of the far side shows for a bowl to be seen closing.
    far_side = max(0.4, kappa**-0.2)
    beyond = (
        (far_side, far_side if turned else 1) if objective.constant_curvature or not plane.own else (0.2, 0.2)
    )
    points = np.hstack([points, -points * np.array(beyond)[:, None]])
    low, high = points.min(axis=1), points.max(axis=1)
    spans = np.maximum(high - low, (high - low).max() * 1e-15 or 1.0)
    across, up = spans / (max(room.width * 0.92 - 1, 1), max(2 * (room.height * 0.94 - 1), 1))
    # Equal scales show the true shape. One axis may be stretched, to part the bounces or to make them large
    # enough to see. A turned bowl keeps its angle.
    taller = _stretch(1.2 * across / up, 1 if turned else leeway.taller)
    wider = _stretch(1.2 * up / across, 1 if turned else leeway.wider)
    if leeway.binding and not turned:
        taller, wider = leeway.taller, leeway.wider
    unit = max(across * wider, up * taller)
    cell = np.array([unit / wider, 2 * unit / taller])
    # The minimum falls in the middle of a cell, as its mark does.
    column, row = np.clip(np.floor(np.array(room) / 2 - (low + high) / 2 / cell), 0, np.array(room) - 1) + 0.5
    return Viewport(room, *map(float, (*centre, column, row, *(signs * cell))))


def framed(run: Run) -> Floats:
    """The x and y that a window must hold. A diverging run gets room for its first steps only."""
    drawn = samples(run)
    kept = (drawn.readings <= (4 * run.criterion.first if diverges(run) else 1e100)) & np.isfinite(
        drawn.x + drawn.y
    )
    kept[0] = True
    return np.array([drawn.x[kept], drawn.y[kept]])


def _stretch(wanted: float, most: float) -> float:
    return _STRETCHES[max(bisect(_STRETCHES, min(wanted, most)) - 1, 0)]
