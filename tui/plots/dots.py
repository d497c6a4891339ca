"""Braille dots, two across and four down in each cell, for what grows or moves from frame to frame."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from condtui.core.arrays import Floats, Ints
from condtui.tui.plots.canvas import Canvas

BRAILLE = 0x2800
_BITS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]])
_SLOPES = np.array([ord(char) for char in "|/-\\|"])
_FEW = 64  # points, which are drawn sooner than they are thinned


class Stroke(NamedTuple):
    """Dots of one ink, from the top left."""

    x: Ints
    y: Ints
    steps: Floats  # at which each appears
    letters: Ints  # that stand for them in ASCII
    ink: int


def clipped(x: Floats, y: Floats, width: float, height: float) -> tuple[Floats, Floats, Floats, Ints]:
    """The parts of a polyline's segments inside a box.

    Returns the x and y of their two ends, how far along its segment each end is, and the segments.
    """
    points = np.clip([x, y], -1e9, 1e9)
    starts, deltas = points[:, :-1], points[:, 1:] - points[:, :-1]
    deltas[deltas == 0] = 1e-12
    limits = np.array([[width], [height]]) - 1e-6
    near, far = -starts / deltas, (limits - starts) / deltas
    enter, leave = np.minimum(near, far).max(axis=0, initial=0), np.maximum(near, far).min(axis=0, initial=1)
    kept = np.flatnonzero(enter <= leave)  # which is false at NaN
    shares = np.array([enter[kept], leave[kept]])
    ends = np.minimum(np.maximum(starts[:, kept] + shares[:, None] * deltas[:, kept], 0), limits)
    return ends[:, 0], ends[:, 1], shares, kept


def line(
    canvas: Canvas, x: Floats, y: Floats, ink: int, steps: Floats | None = None, letter: str = ""
) -> Stroke:
    """A polyline. In ASCII it is drawn with the letter, or else with slashes that follow it."""
    if len(x) > _FEW:  # of a stay on one dot, only the arrival and the departure matter
        moves = (np.diff(np.floor(x)) != 0) | (np.diff(np.floor(y)) != 0)
        needed = np.concatenate([[True], moves[:-1] | moves[1:], [True]])
        x, y, steps = x[needed], y[needed], None if steps is None else steps[needed]
    xs, ys, shares, kept = clipped(x, y, 2 * canvas.width, 4 * canvas.height)
    across, down = xs[1] - xs[0], ys[1] - ys[0]
    counts = np.maximum(np.abs(across), np.abs(down)).astype(np.int64) + 2
    owner = np.repeat(np.arange(len(kept)), counts)
    along = (np.arange(len(owner)) - (counts.cumsum() - counts)[owner]) / (counts - 1)[owner]
    columns, rows = xs[0, owner] + along * across[owner], ys[0, owner] + along * down[owner]
    when, letters = np.zeros(len(owner)), np.full(len(owner), ord(letter or " "))
    if steps is not None and owner.size:
        share = shares[0, owner] + along * (shares[1] - shares[0])[owner]
        when = np.interp(kept[owner] + np.maximum(share, 1e-3), np.arange(len(steps)), steps)
    if canvas.look.ascii_only and not letter:
        letters = _SLOPES[np.digitize(down / (across + 1e-9), [-30, -0.5, 0.5, 30])][owner]
    return Stroke(columns.astype(np.int64), rows.astype(np.int64), when, letters, ink)


def thickened(canvas: Canvas, stroke: Stroke) -> Stroke:
    """Two dots wide."""
    x = np.clip(stroke.x[:, None] + (0, 1, 0), 0, 2 * canvas.width - 1).ravel()
    y = np.clip(stroke.y[:, None] + (0, 0, 1), 0, 4 * canvas.height - 1).ravel()
    return Stroke(x, y, stroke.steps.repeat(3), stroke.letters.repeat(3), stroke.ink)


def scatter(canvas: Canvas, x: Floats, y: Floats, ink: int, steps: Floats | None = None) -> Stroke:
    shown = (x >= 0) & (x < 2 * canvas.width) & (y >= 0) & (y < 4 * canvas.height)
    when = np.zeros(shown.sum()) if steps is None else steps[shown]
    return Stroke(
        x[shown].astype(np.int64), y[shown].astype(np.int64), when, np.full(len(when), ord(".")), ink
    )


class Layer:
    """Strokes in the order of their steps, so that showing them up to any step costs the same.

    Strokes that lie on each other take turns at colouring their cells, so each is seen to be there.
    """

    def __init__(self, canvas: Canvas, strokes: Sequence[Stroke]) -> None:
        x, y, steps, letters = (np.concatenate(column) for column in list(zip(*strokes, strict=True))[:4])
        owners = np.repeat(np.arange(len(strokes)), [len(stroke.x) for stroke in strokes])
        # Each stroke's first visit to a dot is enough.
        keys = (y * 2 * canvas.width + x) * len(strokes) + owners
        order = np.lexsort((steps, keys))
        order = order[np.diff(keys[order], prepend=-1) > 0]
        order = order[np.argsort(steps[order], kind="stable")]
        x, y, owners = x[order], y[order], owners[order]
        self._steps, self._letters = steps[order], letters[order]
        self.cells = y >> 2, x >> 1
        self._bits = _BITS[y & 3, x & 1].astype(np.uint32)
        self._inks = np.array([stroke.ink for stroke in strokes])[owners]
        present = np.zeros((len(strokes), canvas.height, canvas.width), np.int8)
        present[owners, *self.cells] = 1
        ranks = present.cumsum(axis=0)
        turn = ((x >> 2) + (y >> 3) * (np.ptp(x) < 4 if len(x) else 0)) % ranks[-1][self.cells]
        self._in_turn = np.flatnonzero(ranks[owners, *self.cells] == turn + 1) if len(strokes) > 1 else x[:0]

    def count(self, step: float) -> int:
        """How many dots have appeared by this step."""
        return int(self._steps.searchsorted(float(step), "right"))

    def draw(self, canvas: Canvas, step: float = np.inf) -> None:
        shown = self.count(step)
        cells = self.cells[0][:shown], self.cells[1][:shown]
        if not canvas.look.ascii_only:
            held = canvas.codes[cells]
            canvas.codes[cells] = np.where(held >> 8 == BRAILLE >> 8, held, BRAILLE)
            np.bitwise_or.at(canvas.codes, cells, self._bits[:shown])
        canvas.taken[cells] = 1
        self.colour(canvas, shown)

    def colour(self, canvas: Canvas, shown: int | None = None) -> None:
        """Ink the cells of the first so many dots."""
        in_turn = self._in_turn if shown is None else self._in_turn[: self._in_turn.searchsorted(shown)]
        for dots in (slice(shown), in_turn):
            cells = self.cells[0][dots], self.cells[1][dots]
            canvas.front[cells] = self._inks[dots]
            if canvas.look.ascii_only:
                canvas.codes[cells] = self._letters[dots]


def stamp(canvas: Canvas, stroke: Stroke) -> None:
    """Draw a stroke in place of what its cells held."""
    cells = stroke.y >> 2, stroke.x >> 1
    canvas.front[cells], canvas.taken[cells] = stroke.ink, 1
    if canvas.look.ascii_only:
        canvas.codes[cells] = stroke.letters
    else:
        canvas.codes[cells] = BRAILLE
        np.bitwise_or.at(canvas.codes, cells, _BITS[stroke.y & 3, stroke.x & 1].astype(np.uint32))
