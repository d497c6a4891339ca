"""Pictures in terminal cells: their titles, legends and captions, and the listings and messages."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from textwrap import wrap

import numpy as np

from condtui.tui.alphabet import in_ascii
from condtui.tui.plots.canvas import Canvas
from condtui.tui.plots.cell_plot import CellPlot
from condtui.tui.plots.description import (
    Changes,
    Listing,
    Marker,
    Message,
    Meter,
    Picture,
    Plot,
    Role,
    Room,
    Shading,
    Span,
    symbol_of,
)
from condtui.tui.plots.palette import HEAT, Look, ink
from condtui.tui.plots.shading import HEAT_LETTERS

_CORNER_FROM = 24  # columns; neighbours that are narrower all have theirs inside, even where one would fit


@dataclass
class _Tile:
    """One picture's place."""

    x: int
    y: int
    canvas: Canvas
    picture: Picture | None = None
    plot: CellPlot | None = None
    made_of: object = None  # what the plot was drawn from
    top: int = 0  # the row at which the plot starts
    shown: object = None

    def visible(self, picture: Picture) -> object:
        """All that decides how the picture would look here."""
        if not (self.plot and isinstance(picture, Plot)):
            return picture
        words = picture.title, picture.corner, picture.legend, picture.caption
        return (
            words,
            picture.x,
            picture.y,
            picture.still,
            picture.bare,
            self.plot.visible(picture.moving, picture.step),
        )


class Painter:
    """Keeps a canvas up to date with a pane's pictures."""

    def __init__(self, room: Room, look: Look) -> None:
        self.room, self.canvas = room, Canvas.blank(*room, look)
        self._tiles: list[_Tile] = []

    @np.errstate(all="ignore")
    def paint(self, pictures: Sequence[Picture]) -> bool:
        """False if no cell was touched."""
        touched = len(pictures) != len(self._tiles)
        if touched:
            self._lay_out(len(pictures))
        for tile, picture in zip(self._tiles, pictures, strict=True):
            if picture is not tile.picture and tile.canvas.codes.size:
                tile.picture = picture
                if tile.visible(picture) != tile.shown:
                    _paint(tile, picture)
                    tile.shown, touched = tile.visible(picture), True
        return touched

    def pick(self, x: int, y: int) -> Changes:
        """What a click on this cell asks for."""
        for tile in self._tiles:
            point = tile.plot and tile.plot.point(x - tile.x, y - tile.y - tile.top)
            if point and isinstance(tile.picture, Plot) and tile.picture.pick:
                return tile.picture.pick(*point)
        return {}

    def _lay_out(self, count: int) -> None:
        self.canvas.clear()
        self._tiles = []
        for index in range(count):
            (row, column), (width, height) = divmod(index, self.room.columns(count)), self.room.shared(count)
            x, y = column * (width + 1), row * height
            self._tiles.append(_Tile(x, y, self.canvas.part(x, y, width, height)))


def _paint(tile: _Tile, picture: Picture) -> None:
    canvas, last, tile.plot = tile.canvas, tile.plot, None
    canvas.clear()
    if isinstance(picture, Message):
        _heading(canvas, picture.title, ())
        lines = _wrapped(picture.text, min(canvas.width - 2, 64), canvas.look)
        for y, line in enumerate(lines, max(1, (canvas.height - len(lines)) // 2)):
            canvas.put((canvas.width - canvas.measure(line)) // 2, y, line, ink(Role.MUTED))
        return
    caption = _wrapped(picture.caption, canvas.width, canvas.look)
    caption = caption if len(caption) <= canvas.height // 3 else []
    bottom = canvas.height - len(caption)
    if isinstance(picture, Listing):
        _heading(canvas, picture.title, picture.corner)
        bottom = min(bottom, 2 + _draw_listing(canvas.part(0, 1, canvas.width - 1, bottom - 1), picture))
    for y, line in enumerate(caption, bottom):
        canvas.put(0, y, line, ink(Role.MUTED))
    if isinstance(picture, Listing):
        return
    logarithmic = "" if picture.y.scale == "linear" else "log scale"
    about = ", ".join(filter(None, () if picture.bare else (picture.y.label, logarithmic)))
    if about and not logarithmic:
        about = f"↑ {about}"
    title, corner, moving = picture.title, picture.corner, picture.moving
    if picture.bare and corner:
        # With no axes to part neighbours, it must stay by its own title, or else go inside.
        if max(canvas.measure(*(span.text for span in (*title, *corner))) + 2, _CORNER_FROM) <= canvas.width:
            title = *title, Span("  "), *corner
        else:
            moving = *moving, Marker(picture.x.high, picture.y.high, corner[0].colour, label=corner[0].text)
        corner = ()
    free = _heading(canvas, title, corner, about, about.removesuffix(" scale"), logarithmic, logarithmic[:3])
    tile.top = _draw_legend(canvas, picture, *free)
    inside = canvas.part(0, tile.top, canvas.width, bottom - tile.top)
    made_of = inside.width, inside.height, canvas.look, picture.x, picture.y, picture.still, picture.bare
    tile.plot = last if last and made_of == tile.made_of else CellPlot(*made_of)
    tile.made_of = made_of
    tile.plot.draw(inside, moving, picture.step)


@lru_cache(maxsize=16)
def _wrapped(text: str, width: int, look: Look) -> list[str]:
    return wrap(in_ascii(text) if look.ascii_only else text, max(width, 1))


def _heading(canvas: Canvas, title: Sequence[Span], corner: Sequence[Span], *abouts: str) -> tuple[int, int]:
    """The title, the first of the `abouts` that fits, and the corner. Returns the columns left free."""
    end = canvas.width
    # The last of them must show, if need be in place of the title's end.
    least = canvas.measure(abouts[-1]) + 3 if abouts and abouts[-1] and end > 12 else 0
    start = canvas.part(0, 0, end - least, 1).put_spans(0, 0, title, bold=True)
    if about := next((about for about in abouts if about and start + canvas.measure(about) + 3 <= end), ""):
        start = canvas.put(start, 0, f" {' ' if about[0] == '↑' else '·'} {about}", ink(Role.MUTED))
    if (width := canvas.measure(*(span.text for span in corner))) and start + width + 2 < end:
        end -= width + 1  # or it would run into the title of the next pane
        canvas.put_spans(end, 0, corner)
    return start, end


def _draw_legend(canvas: Canvas, plot: Plot, start: int, end: int) -> int:
    """In the title's line if it always fits there, or else under it. Returns the first row left free."""
    look = canvas.look
    items = [(symbol_of(colour), ink(colour), f" {text}", ink(colour)) for text, colour in plot.legend]
    for shading in (mark for mark in plot.still if isinstance(mark, Shading)):
        for level, text in enumerate(shading.key):
            swatch = (HEAT_LETTERS[look.ascii_only][level], HEAT) if look.plain else ("█", HEAT + level)
            items.append((*swatch, text, ink(Role.MUTED)))
    widths = [canvas.measure(symbol, text) + 2 for symbol, _, text, _ in items]
    beside_title = not plot.live and start + sum(widths) + 3 <= end
    x, y = (start + 3, 0) if beside_title or not items else (0, 1)
    last = max(1, canvas.height // 4)
    for index, ((symbol, symbol_ink, text, text_ink), width) in enumerate(zip(items, widths, strict=True)):
        if x and x + width - 2 > canvas.width and y < last:
            x, y = 0, y + 1
        if y == last and x + sum(widths[index:]) - 2 > canvas.width and x + width + 7 > canvas.width:
            canvas.put(x, y, f"+{len(items) - index} more", ink(Role.MUTED))
            break
        x = canvas.put(canvas.put(x, y, symbol, symbol_ink), y, text, text_ink) + 2
    return y + 1


def _draw_listing(canvas: Canvas, listing: Listing) -> int:
    """Returns the rows that it takes."""
    header = tuple(Span(name, Role.MUTED) for name in listing.header)
    rows = [header, *listing.rows] if header and len(listing.rows) < canvas.height else list(listing.rows)
    columns = dict(enumerate(zip(*rows, strict=True)))
    widths = {
        index: max(canvas.measure(cell.text) if isinstance(cell, Span) else 8 for cell in cells)
        for index, cells in columns.items()
    }
    optional = list(listing.optional)
    while (spare := canvas.width + 2 - sum(widths.values()) - 2 * len(widths)) < 0 and optional:
        widths.pop(optional.pop(0), None)
    meters = [index for index in widths if any(isinstance(cell, Meter) for cell in columns[index])]
    if widths and (spare < 0 or meters):
        stretched = max(widths, key=widths.__getitem__) if spare < 0 else meters[0]
        widths[stretched] = max(1, widths[stretched] + spare)
    x, pitch = 0, 2 if meters and 2 * len(rows) - 1 <= canvas.height else 1
    for index, width in widths.items():
        for row, cell in enumerate(columns[index]):
            if isinstance(cell, Meter):
                full, eighths = divmod(round(min(max(0, cell.share), 1) * width * 8), 8)
                bar = "█" * full + ("" if canvas.look.ascii_only else " ▏▎▍▌▋▊▉"[eighths].strip())
                if pitch == 1:  # whole blocks would run together
                    bar = "▆" * (full + (eighths > 3))
                canvas.put(x, row * pitch, "·" * width, ink(Role.FAINT), width)
                canvas.put(x, row * pitch, bar, ink(cell.colour))
            else:
                indent = max(0, width - canvas.measure(cell.text)) if index in listing.right else 0
                canvas.put(x + indent, row * pitch, cell.text, ink(cell.colour), width)
        x += width + 2
    return pitch * (len(rows) - 1) + 1
