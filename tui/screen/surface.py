"""A widget that shows a grid."""

from collections.abc import Callable, Hashable

from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from condtui.tui.drawing import escapes, inks
from condtui.tui.drawing.glyphs import to_ascii
from condtui.tui.drawing.grid import Grid, Target
from condtui.tui.state.frame import Frame


class Surface(Widget):
    ALLOW_SELECT = False
    needs_runs = False  # it cannot be drawn until the runs are ready

    class Pressed(Message):
        def __init__(self, action: Callable[..., object]) -> None:
            super().__init__()
            self.action = action  # takes the desk

    class Resized(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self._grid, self._palette = Grid(0, 0), inks.palette("dark", "none")
        self._drawn: Hashable = None
        self._dragging: Target | None = None

    def rows(self, frame: Frame) -> int | None:
        """The height that it needs: 0 hides it, and None leaves that to the style sheet."""
        return None

    def content(self, frame: Frame) -> Hashable:
        """All that the drawing depends on, if that is worth comparing; otherwise None."""
        return None

    def draw(self, grid: Grid, frame: Frame) -> None:
        raise NotImplementedError

    def draw_waiting(self, grid: Grid, frame: Frame) -> None:
        pass

    def show(self, frame: Frame, palette: inks.Palette) -> Grid:
        """Draw the frame, unless that would change nothing."""
        self._palette, content = palette, self.content(frame)
        unchanged = (frame.stale and self.needs_runs) or (content is not None and content == self._drawn)
        if not unchanged or (self._grid.width, self._grid.height) != self.region.size:
            self._grid = grid = Grid(*self.region.size, frame.display.ascii)
            self._drawn = content
            if grid.cells.size:
                (self.draw if frame.ready or not self.needs_runs else self.draw_waiting)(grid, frame)
            if grid.ascii:
                grid.cells = to_ascii(grid.cells)
        return self._grid

    def render_lines(self, crop: Region) -> list[Strip]:
        """For screenshots, and for drivers that leave the painting to Textual."""
        if (self._grid.width, self._grid.height) != self.region.size:
            return [Strip.blank(crop.width, self._palette.styles[inks.TEXT])] * crop.height
        return [escapes.strip(self._grid, y, self._palette).crop(crop.x, crop.right) for y in crop.line_range]

    def on_resize(self) -> None:
        self.post_message(self.Resized())

    def on_mouse_down(self, event: events.MouseDown) -> None:
        for target in reversed(self._grid.targets):
            if event.button == 1 and Region(*target[:4]).contains(event.x, event.y):
                self._dragging = target if target.drags else None
                self.capture_mouse(target.drags)
                self._press(target, event)
                break

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._dragging and event.button:
            self._press(self._dragging, event)

    def on_mouse_up(self) -> None:
        self._dragging = None
        self.release_mouse()

    def _press(self, target: Target, event: events.MouseEvent) -> None:
        x = (min(max(event.x - target.x, 0), target.width - 1) + 0.5) / target.width
        y = (min(max(event.y - target.y, 0), target.height - 1) + 0.5) / target.height
        self.post_message(self.Pressed(lambda desk: target.press(desk, x, y)))
