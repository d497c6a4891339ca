"""The driver: Textual's own for Linux and macOS, with its output diffed and its signals made safe."""

import asyncio
import os
import select
import signal
import sys
import termios
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from threading import Event
from time import monotonic, sleep
from typing import Any

from rich.color import ColorSystem
from textual import constants, events
from textual._ansi_sequences import SYNC_END, SYNC_START
from textual.app import App
from textual.drivers.linux_driver import LinuxDriver
from textual.message import Message

from condtui.tui.driver import environment
from condtui.tui.driver.flow import QUERY, Pace, Window
from condtui.tui.driver.glyphs import is_ambiguous
from condtui.tui.driver.keyboard import ForgivingParser, InputMender
from condtui.tui.driver.shadow import MOVE, ShadowScreen
from condtui.tui.files import discard_drafts, is_saving

_ENDINGS = signal.SIGTERM, signal.SIGINT, signal.SIGQUIT, signal.SIGHUP
_BORROWED = *_ENDINGS, signal.SIGTSTP, signal.SIGCONT, signal.SIGTTIN, signal.SIGTTOU, signal.SIGWINCH
# The cursor's column after this tells whether characters of ambiguous width take one cell or two.
_WIDTH_PROBE = "\x1b[H─"
_RETRY_SECONDS, _GLANCE_SECONDS = 0.02, 0.003


def _write(text: str) -> None:
    """To standard output, in UTF-8. A hang-up is no error.

    Textual would draw on stderr, which may be going to a log, and from a thread, which waits for the GIL.
    """
    data = text.encode(errors="replace")
    with suppress(OSError):
        while data:
            try:
                data = data[os.write(1, data) :]
            except BlockingIOError:  # another program has left it non-blocking
                select.select([], [1], [])


class DiffingDriver(LinuxDriver):
    def __init__(self, app: App[Any], *, ascii: bool, rate: float | None, **options: Any) -> None:
        self._handlers_found = {number: signal.getsignal(number) for number in _BORROWED}
        super().__init__(app, **options)
        self._file = sys.__stdout__  # for Textual's writing thread, which stays idle
        self._screen = ShadowScreen(str.isascii if ascii else lambda _: True)
        self._window, self._pace = Window(), Pace(rate, environment.over_ssh())
        self._always_paced = rate is not None or environment.in_multiplexer()
        self._answers: deque[tuple[float, int]] = deque()  # when each came, and its column
        self._answered = Event()
        self._retry: asyncio.TimerHandle | None = None
        self._probing = not ascii
        self._drawing = self._synchronized = self._hung_up = self._expecting = False
        if constants.COLOR_SYSTEM == "auto" and environment.has_true_colour():
            app.console._color_system = ColorSystem.TRUECOLOR

    # Output

    @property
    def has_room(self) -> bool:
        return self._screen.up_to_date and self._room() > 0

    def write(self, data: str) -> None:
        if MOVE.match(data):
            self._screen.draw(data)
        elif data in (SYNC_START, SYNC_END):
            self._synchronized = True
        elif data.startswith("\x1b[>") and data.endswith("u"):
            # Under the kitty keyboard protocol Shift alone is a key, and Ctrl+C depends on the layout.
            _write("\x1b[>0u")
        else:
            _write(data)

    def flush(self) -> None:
        """Send as much of what differs as the link has room for, and come back for the rest."""
        while self._drawing and not self._screen.up_to_date:
            if (room := self._room()) <= 0 or not (escapes := self._screen.changes(room)):
                break
            if self._synchronized and len(escapes) > 1000:  # less arrives in one packet anyway
                escapes = SYNC_START + escapes + SYNC_END
            self._answered.clear()
            self._send(escapes + self._screen.caret)
            # A near terminal answers at once, so the rest need not wait for the app's next idle moment.
            if not self._screen.up_to_date and self._window.growing and self._answered.wait(_GLANCE_SECONDS):
                self._take_answers()
        self._flush_after(_RETRY_SECONDS)

    def _flush_after(self, seconds: float) -> None:
        def retry() -> None:
            self._retry = None
            self.flush()

        if self._drawing and not (self._retry or self._screen.up_to_date):
            self._retry = self._loop.call_later(seconds, retry)

    @property
    def _paced(self) -> bool:
        # The first answer is worth a short wait: on a slow link a whole screen would hold up the keys.
        never_answers = self._window.unanswered and not self._window.just_asked
        return self._always_paced or never_answers or self._window.silent

    def _room(self) -> float:
        return self._pace.room if self._paced else self._window.room

    def _send(self, escapes: str) -> None:
        size = len(escapes.encode())
        if self._paced:
            self._pace.sent(size)
        if self._window.sent(size):
            escapes += QUERY
            self._expecting = True
        _write(escapes)

    def _take_answers(self) -> None:
        while self._answers:
            time, column = self._answers.popleft()
            self._window.answered(time)
            if self._probing and column == 3:
                self._screen.restrict(lambda character: not is_ambiguous(character))
                self._screen.forget(*self._get_terminal_size())
            self._probing = False
        self._expecting = self._window.expecting

    def _flush_on_answer(self) -> None:
        self._take_answers()
        self.flush()

    def _resized(self, width: int, height: int) -> None:
        self._screen.forget(width, height)
        self._pace.pressed()
        self._flush_after(0.2)  # by when Textual has laid the screen out anew, if it is going to

    def _get_terminal_size(self) -> tuple[int, int]:
        """The real size: exported COLUMNS and LINES go stale at the first resize."""
        with suppress(OSError):
            width, height = os.get_terminal_size(1)
            return width or 80, height or 24
        return 80, 24

    # Input, on a thread of its own

    def run_input_thread(self) -> None:
        terminal = _reopened(self.fileno)
        try:
            self._read_input(terminal)
        except Exception as error:  # Textual would print it, but exit with status 0
            self._loop.call_soon_threadsafe(self._app.call_later, _raise, error)
        finally:
            os.close(terminal)

    def _read_input(self, terminal: int) -> None:
        parser, mender = ForgivingParser(), InputMender()
        while not self.exit_event.is_set():
            data = b""
            if select.select([terminal], [], [], 0.02 if mender.holding else 0.1)[0]:
                with suppress(OSError):
                    try:
                        data = os.read(terminal, 4096)
                    except BlockingIOError:
                        continue
                if not data:  # a hang-up, which with SIGHUP ignored has no other sign
                    self._hung_up = True
                    self._loop.call_soon_threadsafe(self._end, signal.SIGHUP)
                    return
            text, columns = mender.feed(data, monotonic(), self._expecting)
            if columns:
                self._answers.extend((monotonic(), column) for column in columns)
                self._answered.set()
                self._loop.call_soon_threadsafe(self._flush_on_answer)
            for message in parser.messages(text):
                self.process_message(message)

    def process_message(self, message: Message) -> None:
        if isinstance(message, events.Resize):
            self._loop.call_soon_threadsafe(self._resized, *message.size)
        elif isinstance(message, events.Key) or (isinstance(message, events.MouseEvent) and message.button):
            self._pace.pressed()
        super().process_message(message)

    # Starting, stopping and signals

    def start_application_mode(self) -> None:
        # In the background this stops the job until `fg`, as it would any program that wants the terminal.
        signal.signal(signal.SIGCONT, signal.SIG_DFL)
        signal.signal(signal.SIGTTOU, signal.SIG_DFL)
        with suppress(termios.error):
            termios.tcdrain(self.fileno)
        for number in _ENDINGS:
            if self._handlers_found[number] != signal.SIG_IGN:
                self._on_signal(number, self._end, number)
        if sys.__stdout__:
            sys.__stdout__.flush()
        super().start_application_mode()  # type: ignore[no-untyped-call]
        report_size = signal.getsignal(signal.SIGWINCH)

        def resized() -> None:
            if not self._in_band_window_resize and callable(report_size):
                self._resized(*self._get_terminal_size())
                report_size(signal.SIGWINCH, None)

        self._on_signal(signal.SIGWINCH, resized)
        self._on_signal(signal.SIGTSTP, self._suspend)
        self._on_signal(signal.SIGCONT, self._continued)
        self._window, self._drawing = Window(), True
        self._send(_WIDTH_PROBE if self._probing else "\x1b[H")
        _write("\r  ")
        self._resized(*self._get_terminal_size())

    def disable_input(self) -> None:
        """Collect the answers still due, which the shell would otherwise get as typing."""
        was_drawing, self._drawing = self._drawing, False
        while was_drawing and self._window.expecting and not self._hung_up:
            sleep(0.002)
            self._take_answers()
        # Textual calls this twice, and the second time would discard typing meant for the shell.
        if was_drawing:
            _write("\x1b[0m")
            super().disable_input()

    def close(self) -> None:
        super().close()
        for number, handler in self._handlers_found.items():
            self._loop.remove_signal_handler(number)
            signal.signal(number, signal.SIG_DFL if handler is None else handler)

    def _on_signal(self, number: int, action: Callable[..., None], *arguments: int) -> None:
        """The loop's handler only wakes it: a child forked by a user's function shares the loop's socket."""
        own = os.getpid()

        def received(*_: object) -> None:
            if os.getpid() == own:
                self._loop.call_soon_threadsafe(action, *arguments)
            else:
                signal.signal(number, signal.SIG_DFL)
                signal.raise_signal(number)

        self._loop.add_signal_handler(number, lambda: None)
        signal.signal(number, received)

    def _end(self, number: int) -> None:
        discard_drafts()
        self._app.exit(return_code=128 + number)

    def _suspend(self) -> None:
        if is_saving():
            self._app.notify("A file is still being saved. Suspend when it is done.", severity="warning")
        elif not environment.has_job_control():
            self._app.notify("There is no shell here to suspend to. Press q to quit.", severity="warning")
        elif self._drawing:
            self.suspend_application_mode()
            # With the terminal restored a signal may simply kill, as `kill %1` must.
            for number in (*_ENDINGS, signal.SIGTSTP):
                if self._handlers_found[number] != signal.SIG_IGN:
                    signal.signal(number, signal.SIG_DFL)
            # The whole job, as the terminal's own Ctrl+Z would: a shell waits for a wrapper such as uv.
            # Unlike SIGSTOP, this is ignored where no shell could resume the job.
            os.killpg(0, signal.SIGTSTP)
            self._must_signal_resume = True
            self.resume_application_mode()

    def _continued(self) -> None:
        """After a SIGSTOP from elsewhere, the shell has reset the terminal and written on it."""
        if self._drawing:
            self._window = Window()
            self.suspend_application_mode()
            self.resume_application_mode()


def _reopened(terminal: int) -> int:
    """For reads that never wait: while the job is stopped, a shell can take what `select` has announced."""
    try:
        return os.open(os.ttyname(terminal), os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
    except OSError:  # after `su` it belongs to another user
        return os.dup(terminal)


def _raise(error: Exception) -> None:
    raise error
