"""The loop that moves the playhead with time and asks for frames. With nothing to do, it sleeps."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import perf_counter

from textual.app import App

from condtui.core.errors import InputError
from condtui.tui.driver import link_has_room
from condtui.tui.state.session import Session
from condtui.tui.views.frame import Frame

_PATIENCE = 0.03  # seconds for which a slice of work may hold up the keys
_CHORE_GAP = 0.1  # between frames that only show how work is getting on
_LEAST_GAP = 1 / 60  # however few frames were asked for, a key gets one this soon


class FrameClock:
    def __init__(
        self, session: Session, show: Callable[[Frame], Awaitable[None]], show_wait: Callable[[float], None]
    ) -> None:
        self._session, self._show, self._show_wait = session, show, show_wait
        self._woken = asyncio.Event()
        self.idle = False  # all is worked out and drawn, and nothing is playing
        self.current = False  # the screen shows all that has happened

    def wake(self) -> None:
        self.idle = self.current = False
        self._woken.set()

    async def run(self, app: App[None]) -> None:
        """An InputError that reaches this far, such as from a user's own function, ends the app."""
        try:
            await self._run(app)
        except InputError as error:
            app.exit(error, return_code=2)  # type: ignore[arg-type]

    async def _run(self, app: App[None]) -> None:
        session = self._session
        last = drawn = next_frame = perf_counter()
        was_playing = False
        while True:
            now, head = perf_counter(), session.playhead
            self._woken.clear()
            # Time passes whether or not frames get through, but not while suspended.
            head.pass_time(min(now - last, 0.5 + 1 / session.display.fps) if was_playing else 0)
            last, before = now, session.frame
            while not session.advance(0 if session.working else _PATIENCE):
                if perf_counter() - drawn > _CHORE_GAP:
                    drawn = perf_counter()
                    self._show_wait(drawn - now)
                await asyncio.sleep(0.01 if session.working else 0.0005)
            frame, head = session.frame, session.playhead
            assert frame is not None
            news = not (self.current and before and before.entries is frame.entries)
            moved = not before or before.step != frame.step
            due = (head.playing and moved) or now - drawn > _CHORE_GAP or not (session.busy or head.playing)
            if news or (due and (link_has_room(app) or not head.playing)):
                self.current, drawn = not self._woken.is_set(), now
                session.studies.begin_frame()
                await self._show(frame)
            was_playing = head.playing
            if not (was_playing or session.busy or self._woken.is_set()):
                self.idle = True
                await self._woken.wait()
            # Frames keep to a beat, so that one that is late does not delay the rest.
            period = 1 / session.display.fps
            next_frame = max(min(next_frame, now), now - period / 2) + period
            # While someone waits for a jump, the only rest is to let keys in.
            await self._rest_until(now if head.jumping else next_frame)

    async def _rest_until(self, time: float) -> None:
        await asyncio.sleep(min(max(time - perf_counter(), 0.0005), _LEAST_GAP))
        if (left := time - perf_counter()) > 0.005:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._woken.wait(), left)
