"""A whole figure: rows of pictures, each with its title, legend and caption."""

from collections.abc import Sequence
from io import BytesIO
from math import ceil
from typing import Any, Literal
from warnings import catch_warnings, filterwarnings

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle

from condtui.tui.plots.description import Listing, Message, Meter, Picture, Plot, Role, Room, Shading, Span
from condtui.tui.plots.figure import CELL_HEIGHT, CELL_WIDTH, Pane
from condtui.tui.plots.figure_axes import set_axes, thin_ticks
from condtui.tui.plots.figure_labels import FigureLabel, place_labels
from condtui.tui.plots.figure_marks import draw_marks
from condtui.tui.plots.figure_style import (
    BODY,
    HEAT,
    SMALL,
    TITLE,
    colour_of,
    parameters,
    symbol_style,
    width_of,
    wrapped,
)

# In points: roughly what a plot's numbers, names and title take, and a line of a listing.
_SIDE_MARGIN, _TOP_AND_BOTTOM, _LINE = 70, 70, 19
_TIGHTEST = 0.85  # a title shrinks this far to keep its corner beside it


def render(
    rows: Sequence[Sequence[Pane]],
    heading: str,
    runs: Sequence[Span],
    kind: str,
    metadata: dict[str, str | None],
) -> bytes:
    # From the defaults, since a matplotlibrc that turns on TeX would run users' names as code.
    with matplotlib.style.context(["default", parameters()]), catch_warnings():
        filterwarnings("ignore", "Glyph .* missing from font")
        file = BytesIO()
        compose(rows, heading, runs).savefig(file, format=kind, dpi=200, metadata=metadata)
    return file.getvalue()


def compose(rows: Sequence[Sequence[Pane]], heading: str, runs: Sequence[Span] = ()) -> Figure:
    heights = [max(map(_height_of, row)) for row in rows]
    width = max(sum(pane.room.width for pane in row) for row in rows) * CELL_WIDTH
    figure = Figure(((width + 20) / 72, (sum(heights) + 30) / 72), dpi=144, layout="constrained")
    figure.set_layout_engine("constrained", w_pad=0.1, h_pad=0.08)
    if heading:
        figure.suptitle(
            wrapped(heading, SMALL, width), size=SMALL, color=colour_of(Role.MUTED), x=0.01, ha="left"
        )
    labels: dict[Axes, list[FigureLabel]] = {}
    stacked: list[Axes] = []
    strips = figure.subfigures(len(rows), squeeze=False, height_ratios=heights)[:, 0]
    for strip, row in zip(strips, rows, strict=True):
        for part, (pictures, room) in zip(strip.subfigures(1, len(row), squeeze=False)[0], row, strict=True):
            across = room.columns(len(pictures))
            grid = part.add_gridspec(ceil(len(pictures) / across), across)
            for index, picture in enumerate(pictures):
                axes = part.add_subplot(grid[index])
                labels[axes] = _draw(axes, picture, room.shared(len(pictures)))
        if len(row) == len(pictures) == 1:
            stacked.append(axes)
    if runs and not any(axes.get_legend() for axes in labels):
        _add_legend(figure, _symbols(runs, "-"), width, loc="outside lower center", handlelength=2.4)
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    _align(stacked)
    for axes, waiting in labels.items():
        thin_ticks(axes)
        place_labels(axes, waiting)
    return figure


def _align(stacked: list[Axes]) -> None:
    """Plots of the whole width on one step axis start at one place, so that they can be read together."""
    plots = [axes for axes in stacked if axes.axison and axes.get_xlim() == stacked[0].get_xlim()]
    if len(plots) < 2:
        return
    left = max(axes.get_position().x0 for axes in plots)
    for axes in plots:
        box = axes.get_position()
        axes.set_position((left, box.y0, box.x1 - left, box.height))


def _height_of(pane: Pane) -> float:
    """In points. Text takes what it needs, and a plot what it was given."""
    last = pane.pictures[-1]
    if isinstance(last, Listing):
        return _LINE * (len(last.rows) + (1 if last.header else 0)) + (70 if last.caption else 45)
    return 90 if all(isinstance(each, Message) for each in pane.pictures) else pane.room.height * CELL_HEIGHT


def _draw(axes: Axes, picture: Picture, room: Room) -> list[FigureLabel]:
    width = room.width * CELL_WIDTH
    if isinstance(picture, Message):
        axes.set_axis_off()
        axes.text(0, 0.9, wrapped(picture.text, BODY, width - 20), va="top", color=colour_of(Role.MUTED))
        _title(axes, axes, picture.title, (), width)
        return []
    if isinstance(picture, Listing):
        _listing(axes, picture, width - 20, room.height * CELL_HEIGHT)
        _title(axes, axes, picture.title, picture.corner, width - 20)
        _caption(axes, axes, picture.caption, width - 20)
        return []
    width -= _SIDE_MARGIN
    set_axes(axes, picture, width, room.height * CELL_HEIGHT - _TOP_AND_BOTTOM)
    labels = draw_marks(axes, picture)
    landscape = any(isinstance(mark, Shading) and mark.kind == "landscape" for mark in picture.still)
    if picture.bare and not landscape:  # a valley has axes in a figure, however small it is in a terminal
        axes.set_axis_off()
    if picture.bare or landscape:
        # The ranges were chosen for these proportions: at any others a round bowl would look oval.
        axes.set_box_aspect(2 * (room.height - 1) / room.width)
    _title(axes, _legend(axes, picture, width) or axes, picture.title, picture.corner, width)
    _caption(axes, axes.xaxis.label, picture.caption, width)
    return labels


def _title(axes: Axes, above: Artist, title: Sequence[Span], corner: Sequence[Span], width: float) -> None:
    """The corner's words go at the right of the title, or on a line under it where both do not fit."""
    title_width = sum(width_of(span.text, TITLE, _is_bold(span)) for span in title)
    corner_width = sum(width_of(span.text, SMALL, _is_bold(span)) for span in corner)
    beside = _TIGHTEST * title_width + corner_width + 8 <= width
    if beside:
        _spans(axes, above, corner, SMALL, 1, (-corner_width, 8))
    else:
        _spans(axes, above, corner, SMALL * min(1, width / max(corner_width, 1)), 0, (0, 8))
    size = TITLE * min(1, (width - corner_width - 8 if beside else width) / max(title_width, 1))
    _spans(axes, above, title, size, 0, (0, 23 if corner and not beside else 8))


def _is_bold(span: Span) -> bool:
    return span.colour is Role.STRONG or isinstance(span.colour, int)


def _spans(
    axes: Axes, above: Artist, spans: Sequence[Span], size: float, side: int, offset: tuple[float, float]
) -> None:
    x, y = offset
    for span in spans:
        # An SVG viewer drops the spaces at the ends of a text, so it is placed by its last letter.
        words = span.text.strip()
        end = x + width_of(span.text.rstrip(), size, _is_bold(span))
        axes.annotate(
            words,
            (side, 1),
            (end - width_of(words, size, _is_bold(span)), y),
            xycoords=(axes.transAxes, above),
            textcoords="offset points",
            size=size,
            color=colour_of(span.colour),
            weight="bold" if _is_bold(span) else "normal",
        )
        x += width_of(span.text, size, _is_bold(span))


def _legend(axes: Axes, plot: Plot, width: float) -> Artist | None:
    """Above the plot, where it can hide nothing."""
    items = _symbols(plot.legend, "")
    for mark in plot.still:
        if isinstance(mark, Shading):
            items += [(Patch(color=colour), text) for colour, text in zip(HEAT, mark.key, strict=False)]
    if not items:
        return None
    return _add_legend(axes, items, width, loc="lower left", bbox_to_anchor=(0, 1), handlelength=1.1)


def _symbols(spans: Sequence[Span], line: Literal["", "-"]) -> list[tuple[Artist, str]]:
    return [
        (Line2D([], [], linestyle=line, color=colour_of(colour), **symbol_style("", colour, 8)), text)
        for text, colour in spans
    ]


def _add_legend(owner: Axes | Figure, items: list[tuple[Artist, str]], width: float, **place: Any) -> Artist:
    widths = [width_of(text, SMALL) + SMALL * (place["handlelength"] + 1.6) for _, text in items]
    lines = 1 if sum(widths) <= width + 12 else ceil(len(items) / max(1, int(width / max(widths))))
    legend = owner.legend(
        [handle for handle, _ in items],
        ["?"] * len(items),  # matplotlib takes a name that starts with _ as one to leave out
        ncols=ceil(len(items) / lines),
        borderpad=0,
        borderaxespad=0.5,
        handletextpad=0.4,
        columnspacing=1.2,
        **place,
    )
    for drawn, (_, text) in zip(legend.get_texts(), items, strict=True):
        drawn.set_text(text)
    return legend


def _caption(axes: Axes, below: Artist, caption: str, width: float) -> None:
    if caption:
        axes.annotate(
            wrapped(caption, SMALL, width),
            (0, 0),
            (0, -6),
            xycoords=(axes.transAxes, below),
            textcoords="offset points",
            va="top",
            size=SMALL,
            color=colour_of(Role.MUTED),
        )


def _listing(axes: Axes, listing: Listing, width: float, height: float) -> None:
    rows = list(listing.rows)
    if listing.header:
        rows.insert(0, tuple(Span(heading, Role.MUTED) for heading in listing.header))
        axes.axhline(1, color=colour_of(Role.FAINT), linewidth=0.8)
    axes.set(xlim=(0, width), ylim=(max(len(rows), 1), 0))
    if (
        height - _TOP_AND_BOTTOM > 2 * _LINE * len(rows) and listing.rows
    ):  # beside a plot, it keeps to the top
        axes.set_box_aspect(1.3 * _LINE * len(rows) / width)
        axes.set_anchor("N")
    axes.set_axis_off()
    columns = list(zip(*rows, strict=True))
    widths = [
        max(width_of(cell.text, BODY, _is_bold(cell)) if isinstance(cell, Span) else 40 for cell in column)
        for column in columns
    ]
    scale = min(1, width / (sum(widths) + 16 * len(widths) + 1))
    spare = width - scale * sum(widths)
    metered = any(isinstance(cell, Meter) for row in rows for cell in row)
    gap, left = min(16 if metered else 45, spare / max(len(columns), 1)), 0.0
    for index, column in enumerate(columns):
        span = scale * widths[index]
        if any(isinstance(cell, Meter) for cell in column):
            span += spare - gap * (len(columns) - 1)
        for y, cell in enumerate(column):
            if isinstance(cell, Meter):
                axes.add_patch(
                    Rectangle(
                        (left, y + 0.25), span * min(max(0, cell.share), 1), 0.5, color=colour_of(cell.colour)
                    )
                )
                continue
            right = index in listing.right
            text = axes.text(left + (span if right else 0), y + 0.5, cell.text, va="center", in_layout=False)
            text.set(ha="right" if right else "left", size=BODY * scale, color=colour_of(cell.colour))
            text.set(weight="bold" if _is_bold(cell) else "normal")
        left += span + gap
