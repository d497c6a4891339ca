"""Text that may change on every frame, on the Line API so that it costs next to nothing."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.segment import Segment
from textual.content import Content
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from condtui.tui.alphabet import in_ascii
from condtui.tui.plots.description import Colour, Span
from condtui.tui.plots.palette import Depth, Look, ink, palette_for, run_colour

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
    """Lines of coloured text, of which only those that change are drawn again."""

    class Resized(Message):
        """Its lines were made for another width."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._lines: Sequence[Line] = ()

    def on_resize(self) -> None:
        self.post_message(self.Resized())

    def measure(self, *texts: str) -> int:
        return cell_len(spelled(self, "".join(texts)))

    def clipped(self, text: str, width: int) -> str:
        return Content(spelled(self, text)).truncate(max(width, 1), ellipsis=True).plain

    def spread(self, left: Line, right: Line) -> Line:
        """One line, with the gap between its two ends."""
        gap = self.size.width - self.measure(*(span.text for span in (*left, *right)))
        return (*left, Span(" " * max(gap, 1)), *right)

    def set_lines(self, lines: Sequence[Line]) -> None:
        before, self._lines = self._lines, lines
        if len(lines) != len(before):
            self.refresh(layout=True)
        elif changed := [y for y, line in enumerate(lines) if line != before[y]]:
            self.refresh(*(Region(0, y, self.size.width, 1) for y in changed))

    def get_content_height(self, *sizes: object) -> int:  # type: ignore[override]
        return len(self._lines)

    def render_line(self, y: int) -> Strip:
        app, ground = self.app, self.background_colors[1]
        depth: Depth = "256" if app.console.color_system in ("256", "truecolor") else "16"
        palette = palette_for(Look(app.current_theme.dark, depth), ground.rich_color)
        spans = self._lines[y] if y < len(self._lines) else ()
        return Strip(Segment(spelled(self, text), palette[256 * ink(colour)]) for text, colour in spans)
