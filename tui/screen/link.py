"""The link to the terminal. Everything that leans on the inside of Textual's driver is in this module.

Textual has no back-pressure: on a slow link frames queue up in ssh, and a key's effect waits behind
them. So a cursor query follows every few hundred bytes. Its answer proves that all before it has been
shown, and frames are dropped while too much is unproven.
"""

import os
import select
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable
from time import monotonic, sleep
from typing import Any

from textual import events
from textual.drivers.linux_driver import LinuxDriver
from textual.message import Message

from condtui.tui.drawing.escapes import changes
from condtui.tui.drawing.grid import Grid
from condtui.tui.drawing.inks import Palette
from condtui.tui.files import discard_drafts

QUERY = "\x1b[6n"
_QUERY_EVERY = 500  # bytes
_WINDOW = 2500  # bytes that may be unproven: under 0.1 s of a 32 kB/s link
_SILENT_RATE = 24_000  # bytes a second to a terminal that does not answer
_SILENCE = 2.0  # seconds without an answer, at least, before one is no longer waited for
_FIRST_ANSWER = 1.5  # seconds that leaving waits for a terminal that has never answered


class Window:
    """How much has been sent that the terminal has not yet shown."""

    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock = clock
        self._queries: deque[tuple[int, float]] = deque()  # the bytes before each, and when it was sent
        self._sent = self._shown = 0
        self._queried = -_QUERY_EVERY
        self._answered_at: float | None = None
        self._slowest = 0.0  # round trip, of late
        self._drained_at = 0.0  # when a link of _SILENT_RATE would have delivered everything

    @property
    def _silent(self) -> bool:
        if self._answered_at is None:
            return True
        oldest = next(iter(self._queries.copy()), None)
        waited = self._clock() - max(oldest[1], self._answered_at) if oldest else 0
        return waited > max(_SILENCE, 3 * self._slowest)

    def sent(self, size: int) -> bool:
        """Count bytes on their way out. True if a query should follow them."""
        now, silent = self._clock(), self._silent
        self._sent += size
        self._drained_at = max(self._drained_at, now) + size / _SILENT_RATE if silent else now
        # A silent terminal is not asked again, so that few answers can ever arrive late.
        if self._sent - self._queried < _QUERY_EVERY or (silent and self._queries):
            return False
        self._queried = self._sent
        self._queries.append((self._sent, now))
        return True

    def answered(self) -> None:
        if self._queries:
            self._answered_at = self._clock()
            self._shown, asked_at = self._queries.popleft()
            self._slowest = max(self._answered_at - asked_at, 0.9 * self._slowest)

    @property
    def open(self) -> bool:
        if self._silent:
            return self._drained_at - self._clock() < _WINDOW / _SILENT_RATE
        return not self._queries or self._sent - self._shown < _WINDOW

    @property
    def expecting(self) -> bool:
        """Whether an answer may still be on its way."""
        if self._answered_at is None:
            return any(self._clock() - asked_at < _FIRST_ANSWER for _, asked_at in self._queries.copy())
        return bool(self._queries) and not self._silent

    def reset(self) -> None:
        self._queries.clear()


class PacedDriver(LinuxDriver):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._file = sys.__stdout__  # Textual would draw on stderr, which may be going to a log
        self.window = Window()
        self.drawing = False
        self._shown: tuple[Grid, Palette] | None = None
        endings = signal.SIGTERM, signal.SIGINT, signal.SIGQUIT, signal.SIGHUP
        self._endings = [number for number in endings if signal.getsignal(number) != signal.SIG_IGN]
        threading.Thread(target=self._watch_for_hangup, daemon=True).start()

    def show(self, grid: Grid, palette: Palette) -> None:
        """Bring the terminal up to date with the whole screen, by rewriting the cells that differ."""
        old, old_palette = self._shown or (None, None)
        if self.drawing:
            comparable = old and old_palette is palette and old.cells.shape == grid.cells.shape
            self._shown = grid, palette
            if escapes := changes(old if comparable else None, grid, palette):
                self.write(escapes)

    def forget_screen(self) -> None:
        self._shown = None

    def write(self, data: str) -> None:
        ask = self.drawing and self.window.sent(len(data.encode()))
        super().write(data + QUERY * ask)

    def process_message(self, message: Message) -> None:
        if isinstance(message, events.CursorPosition):
            self.window.answered()
        else:
            super().process_message(message)

    def start_application_mode(self) -> None:
        if not self.drawing:  # SIGCONT also comes without a suspension before it
            super().start_application_mode()  # type: ignore[no-untyped-call]
            self.forget_screen()
            self.drawing = self._key_thread is not None and self._key_thread.is_alive()
        for number in self._endings if self.drawing else ():
            self._loop.add_signal_handler(number, self._app.exit, None, 128 + number)

    def stop_application_mode(self) -> None:
        super().stop_application_mode()
        # With the terminal restored a signal may simply kill, as `kill %1` must a suspended app.
        for number in self._endings:
            signal.signal(number, signal.SIG_DFL)

    def disable_input(self) -> None:
        """Collect the answers still due, which the shell would otherwise get as typing."""
        was_drawing, self.drawing = self.drawing, False
        while was_drawing and self.window.expecting:
            sleep(0.005)
        self.window.reset()
        super().disable_input()

    def _watch_for_hangup(self) -> None:
        """With SIGHUP ignored, Textual would spin on the dead terminal for ever."""
        poll = select.poll()
        poll.register(self.fileno, select.POLLHUP)
        while not any(event & (select.POLLHUP | select.POLLERR) for _, event in poll.poll()):
            # macOS cannot poll a terminal, and says so at once.
            sleep(0.5)
            if not os.isatty(self.fileno):
                break
        discard_drafts()
        os._exit(128 + signal.SIGHUP)
