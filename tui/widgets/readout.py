"""Text that may change on every frame, on the Line API so that it costs next to nothing."""

from collections.abc import Sequence
from itertools import takewhile

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from condtui.tui.alphabet import in_ascii
from condtui.tui.plots.description import Colour, Span
from condtui.tui.plots.palette import Depth, Look, Palette, ink, palette_for, run_colour

Line = Sequence[Span]


def spelled(widget: Widget, text: str) -> str:
    """The driver turns each cell into ASCII, but only a widget can make room for "kappa"."""
    return in_ascii(text) if getattr(widget.app, "ascii", False) else text


def colour_in(widget: Widget, colour: Colour) -> str:
    return run_colour(colour, widget.app.current_theme.dark)


def content_of(widget: Widget, line: Line) -> Content:
    """For Textual's own widgets. The text is never read as markup."""
    return Content.assemble(*((spelled(widget, text), colour_in(widget, colour)) for text, colour in line))


class Readout(Widget):
    """Lines of coloured text, of which only what changes is drawn again. It takes no border or padding."""

    class Resized(Message):
        """Its lines were made for another width."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._lines: Sequence[Line] = ()
        self._strips: dict[int, Strip] = {}
        self._palette: Palette | None = None
        self._width = 0

    @property
    def width(self) -> int:
        """Until it is laid out, a guess that mostly spares the first screen a second layout."""
        return self._width or self.app.size.width - 2

    def on_resize(self, event: events.Resize) -> None:
        self._width = event.size.width
        self._strips.clear()
        self.post_message(self.Resized())

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._palette = None
        self._strips.clear()

    def measure(self, *texts: str) -> int:
        return cell_len(spelled(self, "".join(texts)))

    def clipped(self, text: str, width: int) -> str:
        text = spelled(self, text)
        return text if cell_len(text) <= width else set_cell_size(text, max(width - 1, 0)) + "…"

    def spread(self, left: Line, right: Line) -> Line:
        """One line, with the gap between its two ends."""
        gap = self.width - self.measure(*(span.text for span in (*left, *right)))
        return (*left, Span(" " * max(gap, 1)), *right)

    def set_lines(self, lines: Sequence[Line]) -> None:
        before, self._lines = self._lines, lines
        if len(lines) != len(before):
            self._strips.clear()
            self.refresh(layout=True)
            return
        # Textual draws every widget in the box around all that changed, so the regions are kept narrow.
        regions = []
        for y, (line, old) in enumerate(zip(lines, before, strict=True)):
            if line != old:
                self._strips.pop(y, None)
                same = takewhile(lambda pair: pair[0] == pair[1], zip(line, old, strict=False))
                x = self.measure(*(span.text for span, _ in same))
                regions.append(Region(x, y, max(self.width - x, 1), 1))
        if regions:
            self.refresh(*regions)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines)

    def render_lines(self, crop: Region) -> list[Strip]:
        return [self.render_line(y).crop(crop.x, crop.right) for y in crop.line_range]

    def render_line(self, y: int) -> Strip:
        if y not in self._strips:
            if self._palette is None:
                self._palette = palette_of(self)
            spans = self._lines[y] if y < len(self._lines) else ()
            segments = (Segment(spelled(self, text), self._palette[256 * ink(each)]) for text, each in spans)
            self._strips[y] = Strip(segments).adjust_cell_length(self.size.width, self._palette[0])
        return self._strips[y]


def palette_of(widget: Widget) -> Palette:
    """The plots' colours, on this widget's background."""
    app, ground = widget.app, widget.background_colors[1]
    if app.no_color:
        return palette_for(Look(app.current_theme.dark, "none"), ground.monochrome.rich_color)
    depth: Depth = "256" if app.console.color_system in ("256", "truecolor") else "16"
    return palette_for(Look(app.current_theme.dark, depth), ground.rich_color)
