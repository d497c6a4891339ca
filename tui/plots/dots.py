"""Braille dots, two across and four down in each cell, for what grows or moves from frame to frame."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from condtui.core.arrays import Bools, Floats, Ints
from condtui.tui.plots.canvas import BLANK, Canvas

BRAILLE = 0x2800
_BITS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]], np.uint32)
_SLOPES = np.array([ord(char) for char in "|/-\\|"])


class Polyline(NamedTuple):
    x: Floats
    y: Floats
    ink: int
    steps: Floats | None = None  # at which its points are reached
    letter: str = ""  # that it is drawn with in ASCII; with none, slashes follow it
    dashed: bool = False
    thick: bool = False


class Dots(NamedTuple):
    """From the top left."""

    x: Ints
    y: Ints
    steps: Floats  # at which each appears
    letters: Ints  # that stand for them in ASCII
    inks: Ints
    owners: Ints  # the lines that they belong to

    @classmethod
    def join(cls, parts: "Sequence[Dots]") -> "Dots":
        return parts[0] if len(parts) == 1 else cls._make(map(np.concatenate, zip(*parts, strict=True)))

    def take(self, which: Ints | Bools) -> "Dots":
        return Dots._make(column[which] for column in self)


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


def lines(
    canvas: Canvas, polylines: Sequence[Polyline], place: Callable[[Floats, Floats], tuple[Floats, Floats]]
) -> Dots:
    """All in one pass, since a numpy call costs far more than a point. `place` turns values into dots."""
    ends = np.cumsum([len(line.x) + 1 for line in polylines])
    points = np.full((3, ends[-1]), np.nan)  # a NaN parts each from the next
    for line, end in zip(polylines, ends.tolist(), strict=True):
        own = points[:, end - 1 - len(line.x) : end - 1]
        own[0], own[1], own[2] = line.x, line.y, 0 if line.steps is None else line.steps
    points[:2] = place(points[0], points[1])
    # Of a stay on one dot, only the arrival and the departure matter.
    whole = np.floor(points[:2])
    moves = (whole[:, 1:] != whole[:, :-1]).any(axis=0)
    needed = np.flatnonzero(np.concatenate([[True], moves[:-1] | moves[1:], [False]])[: ends[-1]])
    x, y, steps = points[:, needed]
    xs, ys, shares, kept = clipped(x, y, 2 * canvas.width, 4 * canvas.height)
    across, down = xs[1] - xs[0], ys[1] - ys[0]
    counts = np.maximum(np.abs(across), np.abs(down)).astype(np.int64) + 2
    segment = np.repeat(np.arange(len(kept)), counts)
    along = (np.arange(len(segment)) - (counts.cumsum() - counts)[segment]) / (counts - 1)[segment]
    columns, rows = xs[0, segment] + along * across[segment], ys[0, segment] + along * down[segment]
    when, owners = np.zeros(len(segment)), ends.searchsorted(needed[kept], "right")[segment]
    if any(line.steps is not None for line in polylines):
        share = np.maximum(shares[0, segment] + along * (shares[1] - shares[0])[segment], 1e-3)
        when = steps[kept][segment] + share * (steps[kept + 1] - steps[kept])[segment]
    letters, inks = np.array([(ord(line.letter or " "), line.ink) for line in polylines])[owners].T
    if canvas.look.ascii_only:
        slopes = _SLOPES[np.digitize(down / (across + 1e-9), [-30, -0.5, 0.5, 30])]
        letters = np.where(letters == BLANK, slopes[segment], letters)
    dots = Dots(columns.astype(np.int64), rows.astype(np.int64), when, letters, inks, owners)
    for owner in (index for index, line in enumerate(polylines) if line.dashed):
        dots = _dashed(dots, dots.owners == owner)
    if any(thick := [line.thick and not canvas.look.ascii_only for line in polylines]):
        dots = _thickened(canvas, dots, np.array(thick)[dots.owners])
    return dots


def _dashed(dots: Dots, these: Bools) -> Dots:
    if not these.any():
        return dots
    along = dots.x if np.ptp(dots.x[these]) >= np.ptp(dots.y[these]) / 4 else dots.y
    return dots.take(~these | (along & 2 == 0))


def _thickened(canvas: Canvas, dots: Dots, these: Bools) -> Dots:
    """Two dots wide."""
    core = dots.take(these)
    beside = core._replace(x=np.minimum(core.x + 1, 2 * canvas.width - 1))
    return Dots.join([dots, beside, core._replace(y=np.minimum(core.y + 1, 4 * canvas.height - 1))])


def scatter(
    canvas: Canvas, x: Floats, y: Floats, ink: int, steps: Floats | None = None, owner: int = 0
) -> Dots:
    shown = (x >= 0) & (x < 2 * canvas.width) & (y >= 0) & (y < 4 * canvas.height)
    when = np.zeros(shown.sum()) if steps is None else steps[shown]
    alike = np.tile([[ord(".")], [ink], [owner]], len(when))
    return Dots(x[shown].astype(np.int64), y[shown].astype(np.int64), when, *alike)


class Layer:
    """Dots in the order of their steps, so that showing them up to any step costs the same.

    Lines that lie on each other take turns at colouring their cells, so each is seen to be there.
    """

    def __init__(self, canvas: Canvas, dots: Dots) -> None:
        lines = int(dots.owners.max(initial=0)) + 1
        if dots.steps.any():  # each line's first visit to a dot is enough
            order = np.argsort(dots.steps, kind="stable")
            visits = ((dots.y * 2 * canvas.width + dots.x) * lines + dots.owners)[order]
            dots = dots.take(order[np.sort(np.unique(visits, return_index=True)[1])])
        x, y, self._steps, self._letters, self._inks, owners = dots
        self.cells = y >> 2, x >> 1
        self._bits = _BITS[y & 3, x & 1]
        self._in_turn = x[:0]
        if lines > 1:
            present = np.zeros((lines, canvas.height, canvas.width), np.int16)
            present[owners, *self.cells] = 1
            ranks = present.cumsum(axis=0, dtype=np.int16)
            turn = ((x >> 2) + (y >> 3) * (np.ptp(x) < 4)) % ranks[-1][self.cells]
            self._in_turn = np.flatnonzero(ranks[owners, *self.cells] == turn + 1)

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


def stamp(canvas: Canvas, dots: Dots) -> None:
    """Draw them in place of what their cells held."""
    cells = dots.y >> 2, dots.x >> 1
    canvas.front[cells], canvas.taken[cells] = dots.inks, 1
    if canvas.look.ascii_only:
        canvas.codes[cells] = dots.letters
    else:
        canvas.codes[cells] = BRAILLE
        np.bitwise_or.at(canvas.codes, cells, _BITS[dots.y & 3, dots.x & 1])
