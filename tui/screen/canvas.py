"""The one widget: it shows the whole layout, and takes the mouse."""

from collections.abc import Callable

from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from condtui.tui.drawing import escapes, inks
from condtui.tui.drawing.grid import Grid, Press, Target
from condtui.tui.screen.layout import Layout


class Canvas(Widget):
    DEFAULT_CSS = "Canvas { width: 100%; height: 100%; }"
    ALLOW_SELECT = False

    def __init__(self, shown: Layout, pressed: Callable[[Press, float, float], None]) -> None:
        super().__init__()
        self.palette = inks.palette("dark", "none")
        self._shown, self._pressed = shown, pressed
        self._dragging: Target | None = None

    def render_lines(self, crop: Region) -> list[Strip]:
        """For drivers that leave the painting to Textual."""
        lines = Grid(crop.width, crop.height)
        drawn = self._shown.grid.part(*crop)  # smaller than that until the frame after a resize
        lines.part(0, 0, drawn.width, drawn.height).paste(drawn)
        return [escapes.strip(lines, y, self.palette) for y in range(lines.height)]

    def on_mouse_down(self, event: events.MouseDown) -> None:
        target = self._shown.target_at(event.x, event.y) if event.button == 1 else None
        self._dragging = target if target and target.drags else None
        if target:
            self._press(target, event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._dragging and event.button:
            self._press(self._dragging, event)

    def on_mouse_up(self) -> None:
        self._dragging = None

    def _press(self, target: Target, event: events.MouseEvent) -> None:
        x = (min(max(event.x - target.x, 0), target.width - 1) + 0.5) / target.width
        y = (min(max(event.y - target.y, 0), target.height - 1) + 0.5) / target.height
        self._pressed(target.press, x, y)
