"""Placing a figure's labels beside what they name, clear of the curves and of each other."""

from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from condtui.core.arrays import Floats
from condtui.tui.plots.description import Colour
from condtui.tui.plots.figure_style import SMALL, colour_of, width_of

# In points: how far from its anchor a label may stand, and from how far a line leads to it.
_GAPS = (4, 8, 14, 22, 32, 45, 60, 80, 110, 150)
_LEADER_FROM = 20
_SIDES = ((1, 0), (1, 1), (0, 1), (-1, 1), (1, -1), (-1, 0), (0, -1), (-1, -1))
# Covering one square point of a curve costs as much as standing this many points further off.
_COVER_COST = 6


class FigureLabel(NamedTuple):
    text: str
    colour: Colour
    anchors: Floats  # where it may point, as shares of the axes, the best first


def place_labels(axes: Axes, labels: list[FigureLabel]) -> None:
    """Call this once the axes have their final size."""
    if not labels:
        return
    points_per_pixel = 72 / axes.figure.dpi
    size = np.array(axes.bbox.size) * points_per_pixel
    taken = np.zeros(np.ceil(size).astype(int) + 1)
    for line in axes.lines:
        _mark_line(taken, line, axes, points_per_pixel)
    for label in labels:
        bold = isinstance(label.colour, int)
        extent = np.array([width_of(label.text, SMALL, bold) + 4, SMALL + 4])
        anchor, corner, gap = _best_place(taken, label.anchors * size, extent)
        taken[_box(corner, corner + extent)] = 1000
        colour = colour_of(label.colour)
        x, y = (corner + extent / 2) / size
        text = axes.text(x, y, label.text, transform=axes.transAxes, ha="center", va="center", zorder=6)
        text.set(color=colour, size=SMALL, weight="bold" if bold else "normal")
        if gap >= _LEADER_FROM:
            ends = np.array([anchor, np.clip(anchor, corner, corner + extent)]) / size
            (leader,) = axes.plot(
                *ends.T, transform=axes.transAxes, color=colour, linewidth=0.6, linestyle=":"
            )
            _mark_line(taken, leader, axes, points_per_pixel)


def _box(low: Floats, high: Floats) -> tuple[slice, ...]:
    return tuple(
        slice(max(int(first), 0), max(int(last) + 1, 0)) for first, last in zip(low, high, strict=True)
    )


def _mark_line(taken: Floats, line: Line2D, axes: Axes, points_per_pixel: float) -> None:
    with np.errstate(all="ignore"):
        points = (line.get_transform().transform(line.get_xydata()) - axes.bbox.p0) * points_per_pixel
    points = np.clip(points, -5e3, 5e3)
    if line.get_linestyle() == "None":
        radius = line.get_markersize() / 2
        for point in points[np.isfinite(points).all(axis=1)]:
            taken[_box(point - radius, point + radius)] = 1
        return
    strides = np.diff(points, axis=0)
    lengths = np.ceil(np.nan_to_num(np.hypot(*strides.T))).astype(int)
    segment = np.repeat(np.arange(len(strides)), lengths)
    along = (np.arange(len(segment)) - (np.cumsum(lengths) - lengths)[segment]) / lengths[segment]
    cells = np.floor(points[segment] + strides[segment] * along[:, None]).astype(int)
    cells = cells[((cells >= 0) & (cells < taken.shape)).all(axis=1)]
    taken[cells[:, 0], cells[:, 1]] = np.maximum(taken[cells[:, 0], cells[:, 1]], 1)


def _best_place(taken: Floats, anchors: Floats, extent: Floats) -> tuple[Floats, Floats, float]:
    """The anchor, the label's lower left corner, and the gap between them."""
    limit = np.maximum(np.array(taken.shape) - 1 - extent, 0)
    places = []
    for rank, anchor in enumerate(anchors):
        for gap in _GAPS:
            for order, side in enumerate(np.array(_SIDES)):
                wanted = anchor + side * gap / np.hypot(*side) + (side - 1) * extent / 2
                corner = np.clip(wanted, 0, limit)
                apart = float(np.hypot(*(anchor - np.clip(anchor, corner, corner + extent))))
                cost = _COVER_COST * taken[_box(corner, corner + extent)].sum() + max(gap, apart)
                places.append((cost + (rank + order) / 2, anchor, corner, apart))
    return min(places, key=lambda place: place[0])[1:]
