"""Braille dots, two across and four down in each cell, for what moves on every frame."""

import numpy as np

from condtui.core.arrays import Bools, Floats, Ints
from condtui.tui.drawing.glyphs import BRAILLE
from condtui.tui.drawing.grid import Grid

_BITS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]], np.uint32)
LEFT_DOTS = BRAILLE | 0x47


def clipped(x: Floats, y: Floats, width: float, height: float) -> tuple[Floats, Floats, Ints]:
    """The parts of a polyline's segments inside a box: their two x, their two y, and which they were."""
    points = np.clip(np.nan_to_num(np.array([x, y]), nan=1e9), -1e9, 1e9)
    starts, deltas = points[:, :-1], np.diff(points)
    deltas[deltas == 0] = 1e-12
    limits = np.array([[width], [height]]) - 1e-6
    crossings = np.array([-starts / deltas, (limits - starts) / deltas])
    enter, leave = (
        np.maximum(crossings.min(axis=0).max(axis=0), 0),
        np.minimum(crossings.max(axis=0).min(axis=0), 1),
    )
    kept = np.flatnonzero(enter <= leave)
    ends = np.clip([(starts + share * deltas)[:, kept] for share in (enter, leave)], 0, limits)
    return ends[:, 0], ends[:, 1], kept


def line_dots(
    x: Floats, y: Floats, width: int, height: int, which: Bools | None = None
) -> tuple[Ints, Ints, Ints]:
    """The dots on a polyline, or on some of its segments, and the segment that each belongs to."""
    xs, ys, kept = clipped(x, y, width, height)
    if which is not None:
        xs, ys, kept = xs[:, which[kept]], ys[:, which[kept]], kept[which[kept]]
    across, down = xs[1] - xs[0], ys[1] - ys[0]
    counts = np.maximum(np.abs(across), np.abs(down)).astype(np.int64) + 2
    owner = np.repeat(np.arange(len(kept)), counts)
    share = (np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]) / (counts - 1)[owner]
    columns, rows = xs[0, owner] + share * across[owner], ys[0, owner] + share * down[owner]
    return columns.astype(np.int64), rows.astype(np.int64), kept[owner]


def inside(x: Floats, y: Floats, width: int, height: int) -> Bools:
    return (x >= 0) & (x < width) & (y >= 0) & (y < height)


def stamp(grid: Grid, x: Ints, y: Ints, ink: int, merge: bool = False) -> None:
    """Set these dots. Their cells lose what they held, unless `merge` keeps the dots already there."""
    cells = y >> 2, x >> 1
    held = grid.cells[cells]
    grid.cells[cells] = np.where(held >> 8 == BRAILLE >> 8, held, BRAILLE) if merge else BRAILLE
    np.bitwise_or.at(grid.cells, cells, _BITS[y & 3, x & 1])
    grid.inks[cells] = ink


def polyline(grid: Grid, x: Floats, y: Floats, ink: int, merge: bool = False) -> None:
    columns, rows, _ = line_dots(x, y, 2 * grid.width, 4 * grid.height)
    stamp(grid, columns, rows, ink, merge)


def scatter(grid: Grid, x: Floats, y: Floats, ink: int) -> None:
    shown = inside(x, y, 2 * grid.width, 4 * grid.height)
    stamp(grid, x[shown].astype(np.int64), y[shown].astype(np.int64), ink)


def bar(share: float, width: int) -> str:
    """A horizontal bar, to an eighth of a cell."""
    full, eighths = divmod(round(min(max(share, 0), 1) * width * 8), 8)
    return "█" * full + " ▏▎▍▌▋▊▉"[eighths].strip()
