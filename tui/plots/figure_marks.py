"""A plot's marks in matplotlib."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.lines import Line2D

from condtui.core.arrays import Floats
from condtui.tui.plots.description import (
    CLASSES,
    HEAT_LEVELS,
    Curve,
    Guide,
    Marker,
    Plot,
    Points,
    Role,
    Shading,
    Trail,
)
from condtui.tui.plots.figure_labels import FigureLabel
from condtui.tui.plots.figure_style import HEAT, LANDSCAPE, colour_of, symbol_style

_CONTOURS = 12
_HEIGHT_SAMPLES = 241
_PIXELS = 900  # of whole levels, whose edges cannot be found by interpolation
_CURVE_WIDTH = 2.0
# Matplotlib orders what it draws by these.
_SHADING, _GUIDES, _CURVES, _POINTS, _MARKERS = 0.2, 1.5, 2.0, 3.0, 4.0


def draw_marks(axes: Axes, plot: Plot) -> list[FigureLabel]:
    """Draw them all, and return their labels, which can be placed only once the layout is known."""
    labels: list[FigureLabel] = []
    marks = (*plot.still, *plot.moving)
    curves = [mark for mark in marks if isinstance(mark, Curve)]
    for mark in marks:
        match mark:
            case Shading():
                _shading(axes, mark)
            case Curve():
                labels += _curve(axes, mark, plot.step, curves[curves.index(mark) + 1 :])
            case Trail():
                _trail(axes, mark, plot.step)
            case Points():
                size = float(np.clip(50 / np.sqrt(len(mark.x) + 1), 3, 6.5)) * (1.3 if mark.symbol else 1)
                style = symbol_style(mark.symbol or "•", mark.colour, size)
                axes.plot(*_bounded(axes, mark.x, mark.y), linestyle="", zorder=_POINTS, **style)
            case Guide():
                labels += _guide(axes, mark)
            case Marker():
                labels += _marker(axes, mark)
    axes.grid(not any(isinstance(mark, Shading) for mark in marks))
    return labels


def _shares(axes: Axes, x: Floats, y: Floats) -> Floats:
    """Points as shares of the axes' width and height."""
    with np.errstate(all="ignore"):
        return (axes.transScale + axes.transLimits).transform(np.column_stack([x, y]))


def _values(axes: Axes, shares: Floats) -> Floats:
    with np.errstate(all="ignore"):
        return (axes.transScale + axes.transLimits).inverted().transform(shares)


def _bounded(axes: Axes, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Points, with those far outside the axes drawn in: a diverging run's overflow the renderers."""
    shares = _shares(axes, x, y)
    points = np.column_stack([x, y]).astype(float)
    far = np.abs(shares) > 1e3
    points[far] = _values(axes, np.clip(shares, -1e3, 1e3))[far]
    return points[:, 0], points[:, 1]


def _shading(axes: Axes, shading: Shading) -> None:
    along = np.linspace(0, 1, _HEIGHT_SAMPLES if shading.kind == "landscape" else _PIXELS)
    x, y = np.meshgrid(*_values(axes, np.column_stack([along, along])).T)
    levels = shading.levels(x, y)
    if shading.kind == "landscape":
        heights, edges = np.clip(np.nan_to_num(levels, nan=1), 0, 1), np.linspace(0, 1, _CONTOURS + 1)
        colours = LinearSegmentedColormap.from_list("landscape", LANDSCAPE)
        axes.contourf(x, y, heights, edges, cmap=colours, zorder=_SHADING)
        axes.contour(x, y, heights, edges[1:-1], colors="#5b7a94", linewidths=0.5, alpha=0.6, zorder=_SHADING)
        return
    image = np.full((*levels.shape, 4), 255, np.uint8)
    for level in np.unique(levels[np.isfinite(levels)]).astype(int).tolist():
        if shading.kind == "heat":
            colour = np.array(to_rgba(HEAT[min(level, HEAT_LEVELS - 1)]))
        else:
            colour = 0.87 + 0.13 * np.array(to_rgba(colour_of(list(CLASSES)[level])))
        image[levels == level] = np.round(255 * colour)
    axes.imshow(
        image, origin="lower", extent=(0, 1, 0, 1), transform=axes.transAxes, aspect="auto", zorder=_SHADING
    )


def _curve(axes: Axes, curve: Curve, step: float, later: list[Curve]) -> list[FigureLabel]:
    shown = slice(None) if curve.steps is None else curve.steps <= step
    x, y = _bounded(axes, curve.x[shown], curve.y[shown])
    width = _CURVE_WIDTH if isinstance(curve.colour, int) or curve.colour is Role.STRONG else 1.3
    width += 0.8 if curve.bold else 0
    # A curve that others will cover exactly is wider than they are, and so shows at their sides.
    width += 2.2 * min(3, sum(not other.dashed and _coincide(axes, curve, other) for other in later))
    style = (0, (4, 2.5)) if curve.dashed else "-"
    axes.plot(x, y, color=colour_of(curve.colour), linewidth=width, linestyle=style, zorder=_CURVES)
    shares = _shares(axes, x, y)
    inside = np.flatnonzero((np.abs(shares - 0.5) <= 0.501).all(axis=1))
    if not (curve.label and inside.size):
        return []
    at = inside[np.abs(inside - curve.label_at * (len(x) - 1)).argmin()]
    return [FigureLabel(curve.label, curve.colour, shares[at : at + 1])]


def _coincide(axes: Axes, one: Curve, other: Curve) -> bool:
    if one.dashed or isinstance(one.colour, Role) or one.colour == other.colour:
        return False
    if len(one.x) != len(other.x) or not len(one.x):
        return False
    apart = np.nan_to_num(_shares(axes, *_bounded(axes, one.x, one.y))) - np.nan_to_num(
        _shares(axes, *_bounded(axes, other.x, other.y))
    )
    return bool(np.abs(apart).max() < 0.004)


def _trail(axes: Axes, trail: Trail, step: float) -> None:
    shown = trail.steps <= step
    (x, y), steps = _bounded(axes, trail.x[shown], trail.y[shown]), trail.steps[shown]
    noise = steps > (np.inf if trail.cloud_from is None else trail.cloud_from)
    colour = colour_of(trail.colour)
    # Many bounces are drawn finely, so that they read as hatching and not as a blot.
    width = float(np.clip(9 / np.sqrt(len(x) + 1), 0.6, 1.6))
    axes.plot(x[~noise], y[~noise], color=colour, linewidth=width, marker="o", markersize=2 * width)
    axes.plot(x[noise], y[noise], color=colour, linestyle="", marker=".", markersize=3, alpha=0.5)


def _guide(axes: Axes, guide: Guide) -> list[FigureLabel]:
    line = axes.axvline if guide.axis == "x" else axes.axhline
    line(guide.value, color=colour_of(guide.colour), linewidth=1.1, linestyle=(0, (4, 3)), zorder=_GUIDES)
    along = np.linspace(0.95, 0.05, 13)
    column = "xy".index(guide.axis)
    share = _shares(axes, np.array([guide.value]), np.array([guide.value]))[0, column]
    if not (guide.label and 0 <= share <= 1):
        return []
    anchors = np.column_stack([along, along])
    anchors[:, column] = share
    return [FigureLabel(guide.label, guide.colour, anchors)]


def _marker(axes: Axes, marker: Marker) -> list[FigureLabel]:
    shares = _shares(axes, np.array([marker.x]), np.array([marker.y]))
    if not (np.abs(shares - 0.5) <= 0.51).all():
        return []
    if marker.symbol or marker.ball:
        style = symbol_style(marker.symbol, marker.colour, 12 if marker.ball else 9)
        order = _MARKERS + (0.5 if isinstance(marker.colour, int) else 0)
        drawn = Line2D([marker.x], [marker.y], linestyle="", clip_on=False, zorder=order, **style)
        drawn.set_in_layout(False)
        axes.add_line(drawn)
    return [FigureLabel(marker.label, marker.colour, shares)] if marker.label else []
