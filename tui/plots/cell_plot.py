"""A plot in terminal cells. What holds still is drawn once, and each frame draws the rest over a copy."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from condtui.core.arrays import Floats
from condtui.tui.plots import dots
from condtui.tui.plots.canvas import BLANK, Canvas, Codes, encode
from condtui.tui.plots.chart import chart, empty_chart
from condtui.tui.plots.description import (
    Axis,
    Colour,
    Curve,
    Guide,
    Mark,
    Marker,
    Points,
    Role,
    Shading,
    Trail,
    symbol_of,
)
from condtui.tui.plots.labels import Label, place
from condtui.tui.plots.palette import GROUND, Look, ink
from condtui.tui.plots.scales import scale_for
from condtui.tui.plots.shading import shade

_RULED_FROM, _RULED_IF_CROWDED = 10, 6  # rows; a shorter plot has no line under it to carry the axis's name
_NARROW = 40  # columns
_MOST_BALLS = 3  # more would hide each other, so they are left as symbols
# A ball's cells, from its rim inwards: a place, a block, and whether that is drawn in reverse.
_BALL = (0, -1, "▁", False), (0, 1, "▇", True), (-1, 0, "▍", True), (1, 0, "▋", False), (0, 0, "█", False)

Spot = tuple[Marker, tuple[int, int]]  # a marker and its cell


class CellPlot:
    def __init__(
        self, width: int, height: int, look: Look, x: Axis, y: Axis, still: tuple[Mark, ...], bare: bool
    ) -> None:
        self._still = Canvas.blank(width, height, look)
        shadings = [mark for mark in still if isinstance(mark, Shading)]
        flush = bare or any(shading.kind != "tint" for shading in shadings)
        crowded = width < _NARROW and len(x.label) > 1  # the name would push out nearly all the numbers
        ruled = height >= (_RULED_IF_CROWDED if crowded else _RULED_FROM)
        rows = height if bare else height - 1 - ruled
        self.y = scale_for(y, max(rows, 2), True, flush)
        y_ticks = tuple((at, self._spelt(label)) for at, label in self.y.ticks)
        self.left = 0 if bare else 1 + max([1, *(len(label) for _, label in y_ticks)])
        self.x = scale_for(x, max(width - self.left, 2), False, flush)
        self.width, self.height = width - self.left, rows
        self.fits = self.width >= 4 and rows >= 2
        if not self.fits:
            return
        canvas = self._inside(self._still)
        self._ground = shade(canvas, shadings[0], self._values) if shadings else None
        curves = [mark for mark in still if isinstance(mark, Curve | Trail)]
        whole = [c for c in curves if isinstance(c, Curve) and c.steps is None and not (c.dashed or bare)]
        if not bare:
            self._draw_chart(x, y_ticks, ruled, whole)
        guides = [self._draw_guide(canvas, mark) for mark in still if isinstance(mark, Guide)]
        # On another guide's line, a name would be taken for that one's.
        lines = {label.y for label in guides if label.hugs}
        self._guides = [
            label._replace(rows=tuple(row for row in label.rows if not row or label.y + row not in lines))
            for label in guides
        ]
        growing = [mark for mark in curves if mark not in whole]
        self._growing = dots.Layer(canvas, self._dots_of(canvas, growing)) if growing else None
        # Still labels keep clear of where the curves will go, so that they need not dodge them later.
        self._reserved = np.zeros_like(canvas.taken)
        if self._growing:
            self._reserved[self._growing.cells] = 1
        self._marks = still
        self._still_spots = self._spots(still)
        self._labels = self._labels_at(self._still_spots, still=True)
        self._scatters = [self._scatter(canvas, mark) for mark in still if isinstance(mark, Points)]

    def draw(self, target: Canvas, moving: tuple[Mark, ...], step: float) -> None:
        target.planes[:] = self._still.planes
        if not self.fits:
            return
        canvas, marks = self._inside(target), (*moving, *self._marks)
        if self._growing:
            self._growing.draw(canvas, step)
        curves = [mark for mark in moving if isinstance(mark, Curve)]
        latest = self._draw_curves(canvas, [curve for curve in curves if not curve.bold])
        scatters = [self._scatter(canvas, mark) for mark in moving if isinstance(mark, Points)]
        for points, symbol in (*scatters, *self._scatters):
            dots.stamp(canvas, points)
            if symbol:
                canvas.codes[points.y >> 2, points.x >> 1] = encode(symbol, canvas.look.ascii_only)[0]
        self._draw_curves(canvas, [curve for curve in curves if curve.bold])
        markers = [mark for mark in moving if isinstance(mark, Marker)]
        for curve in (mark for mark in marks if isinstance(mark, Curve)):
            markers += self._markers_on(curve, step)
        named = self._spots(markers)
        spots = named + self._still_spots
        for marker, cell in reversed(spots):
            canvas.put(*cell, marker.symbol, ink(marker.colour, bold=True))
        if self._ground is not None:
            np.copyto(canvas.back, self._ground, where=canvas.taken > 0)
            balls = [(*cell, ink(marker.colour)) for marker, cell in reversed(spots) if marker.ball]
            if canvas.look.ascii_only:
                for x, y, colour in balls:
                    canvas.front[y, x], canvas.back[y, x] = GROUND, colour
            elif len(balls) <= (1 if canvas.look.depth == "none" else _MOST_BALLS):
                self._draw_balls(canvas, self._ground, balls, latest)
        labels = *self._labels, *self._labels_at(named, still=False), *self._guides
        place(canvas, labels, self._reserved, self._ground)

    def visible(self, moving: tuple[Mark, ...], step: float) -> object:
        """Equal for two frames that would be drawn alike, as most neighbours are."""
        if not self.fits:
            return None
        marks = [
            (self._cell(it.x, it.y), it.colour, it.symbol, it.label) if isinstance(it, Marker) else it
            for it in moving
        ]
        return marks, self._growing and self._growing.count(step)

    def point(self, column: int, row: int) -> tuple[float, float] | None:
        """The values at the middle of a cell, if it lies inside the axes."""
        if not (self.fits and 0 <= column - self.left < self.width and 0 <= row < self.height):
            return None
        return float(self.x.value(column - self.left + 0.5)), float(self.y.value(self.height - row - 0.5))

    def _inside(self, canvas: Canvas) -> Canvas:
        return canvas.part(self.left, 0, self.width, self.height)

    def _spelt(self, text: str) -> str:
        return "".join(map(chr, encode(text, self._still.look.ascii_only)))

    def _values(self, across: Floats, up: Floats) -> tuple[Floats, Floats]:
        return self.x.value(across), self.y.value(up)

    def _dots(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        return 2 * self.x.place(x), 4 * (self.height - self.y.place(y))

    def _cell(self, x: float, y: float) -> tuple[int, int] | None:
        across, down = self.x.place(float(x)), self.height - self.y.place(float(y))
        if not (-0.01 <= across <= self.width + 0.01 and -0.01 <= down <= self.height + 0.01):
            return None
        return min(int(across), self.width - 1), min(int(down), self.height - 1)

    def _spots(self, marks: Sequence[Mark]) -> list[Spot]:
        markers = (mark for mark in marks if isinstance(mark, Marker))
        return [(marker, cell) for marker in markers if (cell := self._cell(marker.x, marker.y))]

    def _labels_at(self, spots: Sequence[Spot], still: bool) -> list[Label]:
        labels = []
        for marker, (x, y) in (spot for spot in spots if spot[0].label):
            label = Label(
                x, y, marker.label, ink(marker.colour, bold=isinstance(marker.colour, int)), still=still
            )
            if not marker.symbol and x == self.width - 1 and y in (0, self.height - 1):
                # A note in a corner is about no point, and may go anywhere.
                label = label._replace(rows=tuple(range(-y, self.height - y)), reach=self.width)
            labels.append(label)
        return labels

    def _draw_chart(
        self, x: Axis, y_ticks: tuple[tuple[float, str], ...], ruled: bool, curves: Sequence[Curve]
    ) -> None:
        still, canvas = self._still, self._inside(self._still)
        name = x.label if x.scale == "linear" else f"{x.label}, log scale" if ruled else f"{x.label} (log)"
        name = f" {name.lstrip(', ')} →" if name else ""
        start = max(still.width - still.measure(name), self.left)
        # With no line to carry the axis's name, the last numbers give way to it.
        x_ticks = tuple(
            (at, self._spelt(label))
            for at, label in self.x.ticks
            if ruled or not name or self.left + at + still.measure(label) / 2 < start - 0.5
        )
        frame = self.width, self.height, x_ticks, y_ticks, ruled
        lines = [self._dots(curve.x, curve.y) for curve in curves]
        codes = chart(*frame, lines) if lines and not still.look.ascii_only else empty_chart(*frame)
        if still.look.ascii_only:
            codes = np.select(
                [codes < 128, codes == ord("─"), codes == ord("│")], [codes, *encode("-|", True)], ord("+")
            )
        drawn = (codes != BLANK) & (codes != dots.BRAILLE)
        still.codes[drawn], still.taken[drawn], still.front[drawn] = codes[drawn], 1, ink(Role.MUTED)
        still.front[:-1, self.left - 1] = still.front[self.height : -1, self.left :] = ink(Role.FAINT)
        still.put(start, self.height, name, ink(Role.MUTED))
        if not curves:
            return
        layer = dots.Layer(canvas, self._dots_of(canvas, curves))
        if still.look.ascii_only:
            layer.draw(canvas)
            return
        inked = Canvas.blank(self.width, self.height, still.look)
        layer.colour(inked)
        # plotext's lines may round into the next cell.
        for shift, axis in product((1, -1), (0, 1)):
            np.copyto(inked.front, np.roll(inked.front, shift, axis), where=inked.front == GROUND)
        np.copyto(canvas.front, inked.front, where=canvas.taken > 0)

    def _draw_curves(self, canvas: Canvas, curves: Sequence[Curve]) -> dots.Dots | None:
        if not curves:
            return None
        drawn = self._dots_of(canvas, curves)
        if len(curves) == 1:
            dots.stamp(canvas, drawn)
        else:
            dots.Layer(canvas, drawn).draw(canvas)
        return drawn

    def _draw_guide(self, canvas: Canvas, guide: Guide) -> Label:
        level = guide.axis == "y"
        across, up = self._values(np.array(0.65 * self.width), np.array(self.height - 0.5))
        cell = self._cell(float(across), guide.value) if level else self._cell(guide.value, float(up))
        if not cell:
            return Label(0, 0, "", 0)
        line = canvas.part(0, cell[1], self.width, 1) if level else canvas.part(cell[0], 0, 1, self.height)
        free = line.taken == 0
        dash = (
            "_╌╌¯"[min(int(4 * (self.y.place(guide.value) - self.height + 1 + cell[1])), 3)] if level else "┊"
        )
        line.codes[free] = encode(dash, canvas.look.ascii_only)[0]
        line.front[free] = ink(Role.FAINT if guide.colour is Role.MUTED else guide.colour)
        if self._ground is not None:
            np.copyto(canvas.back, self._ground, where=np.isin(canvas.codes, line.codes[free][:1]))
        if level:
            start = cell[0] - len(guide.label) // 2
            # Only a colour of its own can tie a label to a line that it does not touch.
            rows = (0, -1, 1) if guide.colour is Role.MUTED else (0, -1, 1, -2, 2)
            return Label(start, cell[1], guide.label, ink(guide.colour), rows, self.width, hugs=True)
        return Label(*cell, guide.label, ink(guide.colour), tuple(range(self.height)), 1)

    def _draw_balls(
        self, canvas: Canvas, ground: Codes, balls: Sequence[tuple[int, int, int]], step: dots.Dots | None
    ) -> None:
        # A sliver of the rim would part the ball from its latest step.
        crossed = set(zip((step.y >> 2).tolist(), (step.x >> 1).tolist(), strict=True)) if step else ()
        for (across, down, block, reverse), (x, y, colour) in product(_BALL, balls):
            cell = y + down, x + across
            if 0 <= cell[0] < self.height and 0 <= cell[1] < self.width and not (down and cell in crossed):
                inks = (ground[cell], colour) if reverse else (colour, ground[cell])
                canvas.planes[:, *cell] = ord(block), *inks, 1

    def _dots_of(self, canvas: Canvas, marks: Sequence[Curve | Trail]) -> dots.Dots:
        lines, clouds = [], []
        for owner, mark in enumerate(marks):
            x, y, colour = mark.x, mark.y, ink(mark.colour)
            if isinstance(mark, Curve):
                letter = self._letter(mark.colour) if self.left else ""
                lines.append(dots.Polyline(x, y, colour, mark.steps, letter, mark.dashed, mark.bold))
                continue
            noisy = len(x) if mark.cloud_from is None else int(mark.steps.searchsorted(mark.cloud_from))
            way, noise = slice(noisy + 1), slice(noisy, None)
            lines.append(dots.Polyline(x[way], y[way], colour, mark.steps[way]))
            if noisy < len(x):
                clouds.append(
                    dots.scatter(canvas, *self._dots(x[noise], y[noise]), colour, mark.steps[noise], owner)
                )
        return dots.Dots.join([dots.lines(canvas, lines, self._dots), *clouds])

    def _letter(self, colour: Colour) -> str:
        return chr(encode(symbol_of(colour), True)[0]) if isinstance(colour, int) else "."

    def _scatter(self, canvas: Canvas, points: Points) -> tuple[dots.Dots, str]:
        return dots.scatter(canvas, *self._dots(points.x, points.y), ink(points.colour)), points.symbol

    def _markers_on(self, curve: Curve, step: float) -> list[Marker]:
        """Its label, and where there is no colour to tell it by, its symbol here and there."""
        look, markers = self._still.look, []
        symbols = look.depth == "none" and not look.ascii_only and isinstance(curve.colour, int)
        if not curve.label and not symbols:
            return []
        across, down = self._dots(curve.x, curve.y)
        shown = (across >= 0) & (across < 2 * self.width) & (down >= 0) & (down < 4 * self.height)
        points = np.flatnonzero(shown if curve.steps is None else shown & (curve.steps <= step))
        if curve.label and points.size:
            at = points[round(curve.label_at * (len(points) - 1))]
            markers.append(Marker(curve.x[at], curve.y[at], curve.colour, label=curve.label))
        if symbols and isinstance(curve.colour, int):
            for at in points[1:][np.diff((across[points] + 7 * curve.colour) // 22) > 0]:
                markers.append(Marker(curve.x[at], curve.y[at], curve.colour, symbol_of(curve.colour)))
        return markers
