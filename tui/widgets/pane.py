"""The widget that shows one pane of a view."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from condtui.core.arrays import unbroken_runs
from condtui.tui.plots.cells import Painter
from condtui.tui.plots.description import Changes, Picture, Plot, Room
from condtui.tui.plots.palette import Depth, Look, Palette, palette_for
from condtui.tui.views.frame import Frame
from condtui.tui.views.views import describe

_DEPTHS: dict[str | None, Depth] = {"truecolor": "truecolor", "256": "256"}


class PaneView(Widget):
    """Shows each frame that it is given, and repaints only the rows that differ from the last one."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "PaneView { width: 1fr; height: 1fr; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, f"nudge{way}", "move", show=False)
        for key, way in (("left", (-1, 0)), ("right", (1, 0)), ("up", (0, 1)), ("down", (0, -1)))
    ]

    @dataclass
    class Picked(Message):
        """A click or an arrow asks for new values of some options."""

        changes: Changes

    class Unprepared(Message):
        """It has a frame that it may not describe on this thread."""

    def __init__(self, name: str, ascii_only: bool = False, id: str | None = None) -> None:
        super().__init__(name=name, id=id)
        self.pane, self._ascii_only = name, ascii_only
        self.pictures: tuple[Picture, ...] = ()
        self._frame: Frame | None = None
        self._prepared: tuple[Frame, Room] | None = None  # what the pictures are of
        self._painter: Painter | None = None
        self._palette: Palette | None = None
        self._strips: list[Strip] = []

    def prepare(self, frame: Frame) -> None:
        """Work out the pictures, on any thread."""
        if (painter := self._painter) and self._prepared != (frame, painter.room):
            self.pictures, self._prepared = describe(self.pane, frame, painter.room), (frame, painter.room)

    def show(self, frame: Frame | None) -> None:
        self._frame = frame
        if frame and self._painter and (regions := self._paint(self._painter)):
            self.refresh(*regions)

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.call_after_refresh(self._restyle))

    def _restyle(self) -> None:
        self._restart()
        self.refresh()

    def render_line(self, y: int) -> Strip:
        return self._strips[y] if y < len(self._strips) else Strip.blank(self.size.width, self.rich_style)

    def render_lines(self, crop: Region) -> list[Strip]:
        # Not on Resize, which comes only after a first, blank painting of the new size.
        if self.size != (self._painter.room if self._painter else (0, 0)):
            self._restart()
        # The strips are finished, so unless there is a border to add they can skip Textual's restyling.
        if self._painter and crop == (0, 0, *self._painter.room) and self.outer_size == self.size:
            return self._strips
        return super().render_lines(crop)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if self._painter and (cell := event.get_content_offset(self)) is not None:
            self._ask(self._painter.pick(*cell))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        # Only the map holds still under a drag. A valley is framed anew around each start.
        if event.button and self.can_focus and self._painter:
            self._ask(self._painter.pick(*event.get_content_offset_capture(self)))

    def action_nudge(self, across: int, up: int) -> None:
        for picture in self.pictures:
            if isinstance(picture, Plot) and picture.nudge:
                self._ask(picture.nudge(across, up))

    def _ask(self, changes: Changes) -> None:
        if changes:
            self.post_message(self.Picked(changes))

    def _restart(self) -> None:
        """Begin again on a blank canvas, in the present size and theme."""
        depth = "none" if self.app.no_color else _DEPTHS.get(self.app.console.color_system, "16")
        look, ground = Look(self.app.current_theme.dark, depth, self._ascii_only), self.background_colors[1]
        self._palette = palette_for(look, (ground.monochrome if self.app.no_color else ground).rich_color)
        self._painter = Painter(Room(*self.size), look) if self.size.area else None
        self._strips = [Strip.blank(self.size.width, self._palette[0])] * self.size.height
        if self._painter:
            self._paint(self._painter)

    def _paint(self, painter: Painter) -> list[Region]:
        """Bring the strips up to date with the frame. Returns the rows that changed."""
        if self._palette is None:
            return []
        if self._frame and not self._frame.slow:
            self.prepare(self._frame)
        elif self._frame and self._prepared != (self._frame, painter.room):
            self.post_message(self.Unprepared())
        self.can_focus = any(isinstance(picture, Plot) and picture.nudge for picture in self.pictures)
        canvas, before = painter.canvas, painter.canvas.planes[:3].copy()
        if not painter.paint(self.pictures):
            return []
        rows = np.flatnonzero((canvas.planes[:3] != before).any(axis=(0, 2))).tolist()
        if not rows:
            return []
        for y, segments in zip(rows, canvas.segments(rows, self._palette), strict=True):
            self._strips[y] = Strip(segments, canvas.width)
        # Whole rows, which Textual need not crop. The driver finds the cells that differ.
        return [Region(0, run.start, canvas.width, len(run)) for run in unbroken_runs(rows)]
