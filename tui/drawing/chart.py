"""The one way to plotext.

plotext 6 aborts the whole process on NaN, infinity, points far outside the axes or limits too close
together. So it is only ever given dot positions, already clipped, on axes as long as the canvas.
"""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from types import ModuleType

import numpy as np

from condtui.core.arrays import Floats
from condtui.tui.drawing import inks, raster
from condtui.tui.drawing.axes import Axis
from condtui.tui.drawing.grid import Grid

# On import plotext typesets its whole manual, which is a seventh of our start-up. An empty one stands in.
sys.modules.setdefault("plotext._doc.doc", ModuleType("doc")).__dict__.setdefault("docs", None)

import plotext  # noqa: E402

# Inks travel through plotext as 256-colour indices, past the 16 that it has other codes for.
_FIRST_COLOR = 16
_ESCAPE = re.compile(r"\x1b\[(?:38;5;(\d+)|[\d;]*)m")


@dataclass(frozen=True)
class Series:
    x: Floats  # ascending, unless it is a scatter
    y: Floats
    ink: int
    joined: bool = True
    marker: str = "braille"


class Chart:
    """Axes and series, drawn once. What moves is drawn over a copy, at the places that `dots` gives."""

    def __init__(self, width: int, height: int, x: Axis, y: Axis, series: Sequence[Series] = ()) -> None:
        self.x, self.y = x, y
        self.grid = Grid(width, height)
        self._left = max((len(label) for _, label in y.ticks), default=0) + 1
        self.width, self.height = max(0, width - self._left), max(0, height - 2)
        if self.fits:
            self._read(self._plot(series))

    @property
    def fits(self) -> bool:
        return self.width >= 4 and self.height >= 2

    def canvas(self, grid: Grid) -> Grid:
        """The part of a chart-sized grid that lies inside the axes."""
        return grid.part(self._left, 0, self.width, self.height)

    def show(self, grid: Grid) -> Grid:
        grid.paste(self.grid)
        return self.canvas(grid)

    def dots(self, x: Floats | float, y: Floats | float) -> tuple[Floats, Floats]:
        """Dot positions on the canvas, from its top left. The axes' ends fall on its outermost dots."""
        with np.errstate(all="ignore"):
            across, up = self.x.share(x), self.y.share(y)
            return 0.5 + across * (2 * self.width - 1), 0.5 + (1 - up) * (4 * self.height - 1)

    def cell(self, x: float, y: float) -> tuple[int, int]:
        """The canvas cell nearest to a point."""
        across, down = (min(max(0.0, float(value)), 1e9) for value in self.dots(x, y))
        return min(int(across / 2), self.width - 1), min(int(down / 4), self.height - 1)

    def _plot(self, series: Sequence[Series]) -> str:
        figure, across, down = plotext.figure, 2 * self.width, 4 * self.height
        plotext.terminal.limit(False, False)
        figure.clear.data()
        figure.plot_size(self.grid.width, self.grid.height).theme("colorless").axes(False, side=1)
        x_ticks = [(float(self.dots(value, 1.0)[0]), label) for value, label in self.x.ticks]
        y_ticks = [(down - float(self.dots(1.0, value)[1]), label) for value, label in self.y.ticks]
        for name, length, ticks in (("x", across, x_ticks), ("y", down, y_ticks)):
            ticks = [(place, label) for place, label in ticks if 0 <= place <= length] or [(0.5, " ")]
            labels = [label.rjust(self._left - 1) if name == "y" else label for _, label in ticks]
            figure.ruler(name).lim(0, length).alignment(lim="edge").ticks([at for at, _ in ticks], labels)
        for each in series:
            marker = plotext.marker(each.marker, pixel=plotext.pixel(foreground=_FIRST_COLOR + each.ink))
            for x, y in self._pieces(each):
                signal = figure.signal(x.tolist(), (down - y).tolist(), marker=marker)
                figure.draw(signal.lines().density("full") if each.joined else signal)
        return str(figure.build().string())

    def _pieces(self, series: Series) -> Iterator[tuple[Floats, Floats]]:
        """The series in dots, as the stretches of it that lie on the canvas."""
        x, y = self.dots(series.x, series.y)
        across, down = 2 * self.width, 4 * self.height
        if not series.joined or len(x) < 2:
            if (shown := raster.inside(x, y, across, down)).any():
                yield x[shown], y[shown]
            return
        xs, ys, kept = raster.clipped(
            *_thinned(x, np.clip(np.nan_to_num(y, nan=-1e6), -1e6, 1e6)), across, down
        )
        for piece in np.split(np.arange(len(kept)), np.flatnonzero(np.diff(kept) > 1) + 1):
            if piece.size:
                yield np.append(xs[0, piece[0]], xs[1, piece]), np.append(ys[0, piece[0]], ys[1, piece])

    def _read(self, text: str) -> None:
        parts = _ESCAPE.split(text.replace("\n", ""))
        texts, colors = parts[::2], [None, *parts[1::2]]
        shape = self.grid.cells.shape
        self.grid.cells[:] = np.frombuffer("".join(texts).encode("utf-32-le"), np.uint32).reshape(shape)
        used = [int(color) - _FIRST_COLOR if color else inks.TEXT for color in colors]
        self.grid.inks[:] = np.repeat(used, [len(text) for text in texts]).reshape(shape)
        self.grid.inks[:, : self._left] = self.grid.inks[-1] = inks.MUTED
        self.grid.inks[:-1, self._left - 1] = self.grid.inks[-2, self._left :] = inks.FAINT


def _thinned(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Only the points that show: the extremes of each dot column, and few of a straight stretch."""
    firsts = np.flatnonzero(np.diff(np.floor(x), prepend=-np.inf))
    lasts = np.append(firsts[1:], len(x)) - 1
    lows, highs = np.minimum.reduceat(y, firsts), np.maximum.reduceat(y, firsts)
    falling = y[lasts] >= y[firsts]
    x = np.column_stack([x[firsts], x[lasts]]).ravel()
    y = np.column_stack([np.where(falling, lows, highs), np.where(falling, highs, lows)]).ravel()
    anchors = np.unique(np.append(np.arange(0, len(x), 16), len(x) - 1))
    strays = np.abs(y - np.interp(x, x[anchors], y[anchors])) > 0.4
    keep = np.repeat(np.logical_or.reduceat(strays, np.arange(0, len(x), 16)), 16)[: len(x)]
    keep[1:] &= (np.diff(x) != 0) | (np.diff(y) != 0)
    keep[anchors] = True
    return x[keep], y[keep]
