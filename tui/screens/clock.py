"""The loop that moves the playhead with time and asks for frames. With nothing to do, it sleeps."""

import asyncio
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import suppress
from time import perf_counter
from typing import Any, Protocol

from textual.app import App

from condtui.core.errors import InputError
from condtui.tui.driver import link_has_room
from condtui.tui.state.background import in_background
from condtui.tui.state.session import Session
from condtui.tui.views.frame import Frame

_PATIENCE = 0.015  # seconds for which a slice of work may hold up the keys
_NOTICEABLE = 0.25  # a wait this long is shown
_CHORE_GAP = 0.1  # between frames that only show how work is getting on
_KEY_GAP = 1 / 60  # however few frames were asked for, a key gets one this soon
_LEAST_REST = 0.0005  # lets keys in
_PAINTING = 0.002  # lets Textual paint one frame before the next is drawn


class Viewer(Protocol):
    def preparations(self, frame: Frame) -> list[Callable[[], object]]:
        """All the reading of the runs that showing this frame takes."""

    async def show_frame(self, frame: Frame) -> None: ...

    def complete_frame(self) -> None:
        """Draw what was left out of the last frame for the sake of speed."""

    def show_wait(self, seconds: float) -> None: ...

    def freeze(self) -> None:
        """The runs are at work, and must not be read until the next frame."""


class FrameClock:
    def __init__(self, session: Session, viewer: Viewer) -> None:
        self._session, self._viewer = session, viewer
        self._woken, self._current = asyncio.Event(), asyncio.Event()
        self._drawn_at = self._next_frame = 0.0
        self.idle = False  # all is worked out and drawn, and nothing is playing

    @property
    def current(self) -> bool:
        """Whether the screen shows all that has happened."""
        return self._current.is_set()

    def wake(self) -> None:
        self.idle = False
        self._current.clear()
        self._woken.set()

    async def caught_up(self, patience: float) -> None:
        await _wait(self._current, patience)

    async def run(self, app: App[Any]) -> None:
        """An InputError that reaches this far, such as from a user's own function, ends the app."""
        session, last, was_playing = self._session, 0.0, False
        try:
            while app.is_running:
                now = perf_counter()
                self._woken.clear()
                if was_playing:  # time passes whether or not frames get through, but not while suspended
                    session.playhead.pass_time(min(now - last, 0.5 + 1 / session.display.fps))
                await self._tick(app, now)
                last, was_playing = now, session.playhead.playing
                await self._rest(now)
        except InputError as error:
            app.exit(error, return_code=2)

    async def _tick(self, app: App[Any], started: float) -> None:
        session, before = self._session, self._session.frame
        if before and before.blurred and session.behind and not session.work.under_way:
            self._viewer.complete_frame()  # it may stay a long time, during which its runs cannot be read
        while not session.advance(0 if session.work.under_way else _PATIENCE):
            await self._wait_a_moment(started, 0.005 if session.work.under_way else _LEAST_REST)
            if not app.is_running:
                return
        frame, now = session.frame, perf_counter()
        assert frame is not None
        if not (self.current and before and before.entries is frame.entries):
            due = True
        elif session.playhead.playing:
            due = (frame.step != before.step or now - self._drawn_at > _CHORE_GAP) and link_has_room(app)
        else:
            due = not session.busy or now - self._drawn_at > _CHORE_GAP
        if not due:
            return
        session.work.studies.begin_frame()
        if frame.slow:
            for job in map(in_background, self._viewer.preparations(frame)):
                wait([job], _PATIENCE)
                while not job.done():
                    await self._wait_a_moment(started, 0.005)
                    if not app.is_running:
                        return
                job.result()
        self._drawn_at = started
        if not self._woken.is_set():
            self._current.set()
        await self._viewer.show_frame(frame)

    async def _wait_a_moment(self, started: float, seconds: float) -> None:
        """While the runs are at work in the background."""
        self._viewer.freeze()
        if perf_counter() > max(started + _NOTICEABLE, self._drawn_at + _CHORE_GAP):
            self._drawn_at = perf_counter()
            self._current.clear()
            self._viewer.show_wait(self._drawn_at - started)
        await asyncio.sleep(seconds)

    async def _rest(self, started: float) -> None:
        session, head = self._session, self._session.playhead
        period = 1 / session.display.fps if head.playing else _KEY_GAP
        # Frames keep to a beat, so that one that is late does not delay the rest.
        self._next_frame = max(min(self._next_frame, started), started - period / 2) + period
        if head.jumping:
            await asyncio.sleep(_LEAST_REST)
        elif head.playing and period <= _KEY_GAP:
            await asyncio.sleep(max(self._next_frame - perf_counter(), _PAINTING))
        else:
            await asyncio.sleep(max(self._drawn_at + 0.8 * _KEY_GAP - perf_counter(), _PAINTING))
            self.idle = not (head.playing or session.busy or self._woken.is_set())
            await _wait(self._woken, None if self.idle else self._next_frame - perf_counter())


async def _wait(event: asyncio.Event, seconds: float | None) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
