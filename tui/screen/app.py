"""The app: hands keys to the desk, and frames from the desk to the layout."""

import asyncio
import sys
from contextlib import suppress
from dataclasses import replace
from time import perf_counter
from typing import TYPE_CHECKING, Any, cast

from rich.console import RenderableType
from textual import events
from textual.app import App, ComposeResult
from textual.driver import Driver
from textual.screen import Screen

from condtui.tui.desk.desk import Desk
from condtui.tui.drawing import escapes, inks
from condtui.tui.drawing.grid import Press
from condtui.tui.lecture.presenter import Presenter
from condtui.tui.screen import layout
from condtui.tui.screen.canvas import Canvas
from condtui.tui.state.session import Session

if TYPE_CHECKING:
    from condtui.tui.screen.link import PacedDriver

_WORK_SECONDS = 0.010  # of each frame, for runs that are being stepped
_CHORE_SECONDS = 0.1  # between frames that only show how work is getting on


def _driver() -> type[Driver] | None:
    if sys.platform == "win32":
        return None
    from condtui.tui.screen.link import PacedDriver  # needs termios

    return PacedDriver


class CondApp(App[None], inherit_bindings=False):
    CSS = "Screen { overflow: hidden hidden; }"
    TITLE = "condtui"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False

    def __init__(self, session: Session, presenter: Presenter | None = None) -> None:
        # With ansi_color Textual leaves colours as they are given, and paints none of its own.
        super().__init__(driver_class=_driver(), ansi_color=True)
        self.desk = Desk(self, session, presenter)
        many = self.console.color_system in ("256", "truecolor")
        self._colors: inks.Colors = "none" if self.no_color else "many" if many else "16"
        self.desk.plain = self._colors != "many"
        self._layout = layout.Layout()
        self._canvas = Canvas(self._layout, self._pressed)
        self._wake = asyncio.Event()
        self.frame_due = True  # something has happened that the screen does not show yet
        self.idle = False  # nothing is playing, and nothing is left to work out or to draw

    def compose(self) -> ComposeResult:
        yield self._canvas

    def on_ready(self) -> None:
        """Not on mounting, or the first size report, which follows that, would send the screen twice."""
        self.app_resume_signal.subscribe(self, lambda _: self.redraw())
        self.desk.work(perf_counter() + 0.05)
        self.paint()
        self.run_worker(self._show_frames())

    def on_unmount(self) -> None:
        self.desk.job = None  # closing it removes a half-written file

    # Up: keys and clicks

    async def on_event(self, event: events.Event) -> None:
        """Keys are taken here, in order, and not by way of a focused widget's own queue."""
        if isinstance(event, events.Key):
            character = event.character if event.is_printable and event.key != "space" else None
            self.desk.press(character or event.key)
        elif isinstance(event, events.Paste):
            if self.desk.panel.editor:
                self.desk.panel.editor.insert(event.text)
        elif isinstance(event, events.MouseScrollUp | events.MouseScrollDown):
            if not self.desk.panel.editor and (self.desk.sheet or self._layout.on_sidebar(event.x, event.y)):
                self.desk.press("up" if isinstance(event, events.MouseScrollUp) else "down")
        else:
            return await super().on_event(event)
        return self.redraw()

    def _pressed(self, press: Press, x: float, y: float) -> None:
        self.desk.act(lambda: press(self.desk, x, y))
        self.redraw()

    def on_resize(self) -> None:
        if self._link:
            self._link.forget_screen()
        self.redraw()

    def picture(self) -> str:
        self.paint()
        return escapes.svg(self._layout.grid, self._canvas.palette, self.title)

    # Down: frames

    def redraw(self) -> None:
        self.frame_due, self.idle = True, False
        self._wake.set()

    async def _show_frames(self) -> None:
        session, last, painted, showed_runs = self.desk.session, perf_counter(), 0.0, False
        was_playing = False
        while True:
            now, head = perf_counter(), session.playhead
            self._wake.clear()
            # Time passes whether or not frames get through, but not while suspended.
            head.pass_time(min(now - last, 0.5 + 1 / session.display.fps) if was_playing else 0)
            last, moving = now, head.playing
            busy = self.desk.work(now + _WORK_SECONDS) or session.studies.pending
            self.frame_due |= (
                moving or not busy or now - painted > _CHORE_SECONDS or session.ready > showed_runs
            )
            was_playing, pause = head.playing, 1 / 60
            if self.frame_due and (not self._link or self._link.window.open):
                self.frame_due = False
                self.paint()
                painted, showed_runs, pause = now, session.ready, 1 / session.display.fps
            if not (was_playing or busy or self.frame_due or session.studies.pending):
                self.idle = True
                await self._wake.wait()
            # While someone waits for the runs, the only rest is to let keys in.
            awaited = busy and (not session.ready or head.jumping)
            await self._rest_until(now if awaited else now + pause)

    async def _rest_until(self, time: float) -> None:
        """However few frames were asked for, a key gets one within a sixtieth of a second."""
        # Timers round up to the millisecond.
        await asyncio.sleep(min(max(time - perf_counter() - 0.0008, 0.0005), 1 / 60))
        if (left := time - perf_counter()) > 0.005:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._wake.wait(), left)

    @property
    def _link(self) -> "PacedDriver | None":
        """The driver, unless it is one of Textual's own: on Windows, and in tests with no terminal."""
        return cast("PacedDriver", self._driver) if hasattr(self._driver, "window") else None

    def paint(self) -> None:
        """Show the present frame."""
        self.desk.roomy = layout.is_roomy(self.size)
        frame = self.desk.frame()
        self._layout.draw(frame, self.size)
        self._canvas.palette = inks.palette(frame.display.theme, self._colors)
        if self._link:
            self._link.show(self._layout.grid, self._canvas.palette)
        else:
            self._canvas.refresh()
        if frame.sheet and frame.sheet.cursor > self._layout.cover.furthest:
            self.desk.sheet = replace(frame.sheet, cursor=self._layout.cover.furthest)

    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        """Textual's own painting rewrites whole rows, so it is left off where the link does the job."""
        if not self._link:
            super()._display(screen, renderable)
