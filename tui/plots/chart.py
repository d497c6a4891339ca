"""The one way to plotext, which draws the axes and the curves that hold still.

plotext 6 aborts the whole process on NaN, infinity, points far outside the axes or limits too close
together. So it is only ever given dot positions, already clipped, on axes as long as the canvas.
"""

import sys
from collections.abc import Sequence
from functools import lru_cache
from types import ModuleType

import numpy as np

from condtui.core.arrays import Floats
from condtui.tui.plots.canvas import Codes
from condtui.tui.plots.dots import clipped
from condtui.tui.plots.scales import Ticks

# On import plotext typesets its whole manual, which is a seventh of our start-up. An empty one stands in.
sys.modules.setdefault("plotext._doc.doc", ModuleType("doc")).__dict__.setdefault("docs", None)

import plotext  # noqa: E402

_NO_LABEL = "`"  # plotext fails on a blank one, and makes up ticks of its own if it is given none


def chart(
    width: int, height: int, x: Ticks, y: Ticks, ruled: bool, curves: Sequence[tuple[Floats, Floats]] = ()
) -> Codes:
    """The characters of a canvas of this size, with the y axis to its left and the x axis below it.

    The x axis has numbers, and a line if it is `ruled`. The curves are in dots from the canvas's top left.
    """
    figure, margin = plotext.figure, max([1, *(len(label) for _, label in y)])
    size = width + margin + 1, height + 1 + ruled
    plotext.terminal.limit(False, False)
    figure.clear.data()
    figure.plot_size(*size).theme("colorless").axes(False, side=1).axes(ruled, axis="x", side=0)
    for name, length, given in (("x", width, x), ("y", height, y)):
        ticks = [(place, label.strip() or _NO_LABEL) for place, label in given or ((0.5, ""),)]
        places = [min(max(place, 0.01), length - 0.01) for place, _ in ticks]
        labels = [label.rjust(margin) if name == "y" else label for _, label in ticks]
        figure.ruler(name).lim(0, length).alignment(lim="edge").ticks(places, labels)
    for curve in curves:
        xs, ys, shares, kept = clipped(*curve, 2 * width, 4 * height)
        for piece in np.split(
            np.arange(len(kept)), np.flatnonzero((np.diff(kept) > 1) | (shares[0, 1:] > 0)) + 1
        ):
            if piece.size:
                across, down = (np.append(ends[0, piece[0]], ends[1, piece]) for ends in (xs, ys))
                signal = figure.signal((across / 2).tolist(), (height - down / 4).tolist(), marker="braille")
                figure.draw(signal.lines().density("full"))
    text = plotext.uncolorize(figure.build().string()).replace("\n", "").replace(_NO_LABEL, " ")
    return np.frombuffer(text.encode("utf-32-le"), np.uint32).reshape(size[::-1])


empty_chart = lru_cache(maxsize=16)(chart)
