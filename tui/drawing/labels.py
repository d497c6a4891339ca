"""Placing names beside points, and notes in free space, so that little is covered."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from condtui.core.arrays import Bools
from condtui.tui.drawing.glyphs import BLANK, BRAILLE
from condtui.tui.drawing.grid import Grid, Span


class Label(NamedTuple):
    x: int
    y: int
    marker: str
    text: str
    ink: int


def place(canvas: Grid, labels: Sequence[Label]) -> None:
    """Mark each point, and write its text on the nearest row that covers the least."""
    # Covering a curve or a word is a pity; covering another label is ruled out.
    cells = canvas.cells
    cost = (cells >> 8 == BRAILLE >> 8) * 2 + (cells != BLANK) * 0.1 + ((cells > BLANK) & (cells < 0x7F)) * 4
    for label in reversed(labels):  # where points coincide, the first shows
        if label.marker and 0 <= label.y < canvas.height and 0 <= label.x < canvas.width:
            canvas.put(label.x, label.y, label.marker, label.ink)
            cost[label.y, label.x] = 1000
    for label in labels:
        width = canvas.measure(label.text)
        top, bottom = max(0, label.y - 3), min(canvas.height, label.y + 3)
        best = 500.0, 0, 0
        for x, penalty in ((label.x + 2, 0.0), (label.x - width - 1, 1.5)):
            x = max(0, min(x, canvas.width - width))
            if label.text and top < bottom and width <= canvas.width:
                covered = cost[top:bottom, max(0, x - 1) : x + width + 1].sum(axis=1)
                away = np.abs(np.arange(top, bottom) - label.y)
                # Beside another's marker, it would seem to be that one's name.
                beside = cost[top:bottom, [max(0, x - 2), min(x + width + 1, canvas.width - 1)]].max(axis=1)
                scores = covered + 2.5 * away + penalty + 12 * ((beside >= 1000) & (away > 0))
                best = min(best, (float(scores.min()), x, top + int(scores.argmin())))
        if best[0] < 500:
            _, x, y = best
            canvas.put(x, y, label.text, label.ink)
            cost[y, x : x + width] = 1000


def place_note(canvas: Grid, lines: Sequence[Sequence[Span]], taken: Bools, near: tuple[int, int]) -> None:
    """Write the lines where they cover the fewest of the `taken` cells, and then closest to `near`."""
    height = min(len(lines), canvas.height)
    width = min(max(sum(canvas.measure(text) for text, _ in line) for line in lines), canvas.width)
    # With a blank column either side, and by a table of running sums.
    sums = np.pad(taken, ((1, 0), (2, 1))).cumsum(axis=0).cumsum(axis=1)
    strips = sums[height:] - sums[:-height]
    covered = strips[:, width + 2 :] - strips[:, : -width - 2]
    rows, columns = np.nonzero(covered == covered.min())
    best = np.hypot(columns - near[0], 2 * (rows - near[1])).argmin()
    for y, line in enumerate(lines, int(rows[best])):
        canvas.put_spans(int(columns[best]), y, line)
