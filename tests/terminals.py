"""A real pseudo-terminal with an emulator at the far end, over a link as slow as is asked for."""

import fcntl
import os
import re
import select
import signal
import struct
import subprocess
import sys
import termios
import time
import unicodedata
from collections import deque
from contextlib import suppress

import pyte

CONDTUI = [sys.executable, "-m", "condtui"]
KEYS = {
    "pagedown": "\x1b[6~",
    "pageup": "\x1b[5~",
    "up": "\x1b[A",
    "down": "\x1b[B",
    "right": "\x1b[C",
    "left": "\x1b[D",
}
QUERY = b"\x1b[6n"
LEAVES_SCREEN, SHOWS_CURSOR, MOUSE_OFF = b"\x1b[?1049l", b"\x1b[?25h", b"\x1b[?1003l"
# Keyboard-protocol and mode queries, which pyte would print.
UNKNOWN_TO_PYTE = re.compile(rb"\x1b\[[<>]\d*u|\x1b\[\?\d+\$p")
UNFINISHED = re.compile(rb"\x1b(\[[<>?\d$]*)?\Z")


def environment(**changes):
    """A plain colour terminal, whatever the tests are being run in."""
    dropped = ("NO_COLOR", "COLORTERM", "COLUMNS", "LINES", "LC_", "TEXTUAL", "PYTHONUTF8")
    dropped += ("TMUX", "STY", "SSH_", "CONDTUI")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(dropped)}
    return kept | {"TERM": "xterm-256color", "LANG": "C.UTF-8"} | changes


def running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


class EastAsianScreen(pyte.Screen):
    """Gives two cells to each character of ambiguous width."""

    def draw(self, data):
        super().draw("".join(c + " " if unicodedata.east_asian_width(c) == "A" else c for c in data))


class Terminal:
    def __init__(
        self,
        words,
        size=(80, 24),
        *,
        env=None,
        cwd=None,
        rate=None,
        delay=0.0,
        answers=True,
        emulate=True,
        nohup=False,
        screen=pyte.Screen,
    ):
        """`rate` is in bytes a second, `delay` in seconds each way. Like ssh, it buffers without limit."""
        self.rate, self.delay, self.answers, self.emulate = rate, delay, answers, emulate
        self.master, self._slave = os.openpty()
        self.screen = screen(*size)
        self.screen.write_process_input = lambda reply: self._answer(reply.encode())
        self._unfinished = b""
        self._stream = pyte.ByteStream(self.screen)
        self.output = bytearray()  # all that has reached the far end
        self._down, self._up, self._free_at = deque(), deque(), 0.0
        self.resize(*size)
        self.modes_before = self.modes

        def attach():
            fcntl.ioctl(0, termios.TIOCSCTTY, 0)
            signal.signal(signal.SIGHUP, signal.SIG_IGN if nohup else signal.SIG_DFL)
            for number in (signal.SIGINT, signal.SIGQUIT):  # which a suite run in the background ignores
                signal.signal(number, signal.SIG_DFL)

        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self._slave)
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            words, **streams, env=environment(**env or {}), cwd=cwd, start_new_session=True, preexec_fn=attach
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.hang_up()

    def hang_up(self):
        for descriptor in filter(None, (self.master, self._slave)):
            os.close(descriptor)
        self.master = self._slave = None

    @property
    def modes(self):
        return termios.tcgetattr(self._slave)

    @property
    def text(self):
        rows = (self.screen.buffer[y] for y in range(self.screen.lines))
        return "\n".join("".join(row[x].data for x in range(self.screen.columns)) for row in rows)

    @property
    def step(self):
        """The one on screen, once a frame that is on its way has got as far as that."""
        shown = re.compile(r"step ([\d,]+) +(?:playing|paused|done)")
        self.wait_until(lambda: shown.search(self.text))
        return int(shown.search(self.text)[1].replace(",", ""))

    def unread_input(self):
        """What a shell would find typed, now that the program has gone."""
        modes = self.modes
        modes[3] &= ~termios.ICANON
        termios.tcsetattr(self._slave, termios.TCSANOW, modes)
        return os.read(self._slave, 4096) if select.select([self._slave], [], [], 0.05)[0] else b""

    def assert_restored(self):
        last_start = self.output.rindex(b"\x1b[?1049h")
        assert all(code in self.output[last_start:] for code in (LEAVES_SCREEN, SHOWS_CURSOR, MOUSE_OFF))
        assert self.modes == self.modes_before
        assert self.unread_input() == b""

    def resize(self, width, height):
        self.screen.resize(height, width)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", height, width, 0, 0))

    def send(self, *keys):
        data = b"".join(key if isinstance(key, bytes) else KEYS.get(key, key).encode() for key in keys)
        self._up.append((time.perf_counter() + self.delay, data))
        self._pump(0)

    def run_for(self, seconds):
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            self._pump(min(left, 0.002))

    def wait_until(self, condition, timeout=20):
        end = time.perf_counter() + timeout
        while not condition():
            assert time.perf_counter() < end, f"timed out, with this on screen:\n{self.text}"
            # The condition may be costly, so it is tried when something arrives, and now and then besides.
            for _ in range(25 if self.emulate else 1):
                if self._pump(0.002):
                    break

    def wait_for(self, *texts):
        self.wait_until(lambda: all(text in self.text for text in texts))

    def wait_for_quiet(self, seconds=0.25):
        seen = -1
        while seen != len(self.output):
            seen = len(self.output)
            self.run_for(seconds)

    def wait_for_exit(self):
        self.wait_until(lambda: self.process.poll() is not None)
        self.wait_for_quiet(0.05 + 2.5 * self.delay)
        return self.process.returncode

    def _answer(self, reply):
        if self.answers and reply.endswith(b"R"):
            self._up.append((time.perf_counter() + self.delay, reply))

    def _emulate(self, packet):
        data, self._unfinished = self._unfinished + packet, b""
        if unfinished := UNFINISHED.search(data):
            data, self._unfinished = data[: unfinished.start()], unfinished[0]
        self._stream.feed(UNKNOWN_TO_PYTE.sub(b"", data))

    def _pump(self, timeout):
        """Move what is due in each direction. True if anything reached the far end."""
        if select.select([self.master], [], [], timeout)[0]:
            data = os.read(self.master, 1 << 16)
            for first in range(0, len(data), 256 if self.rate else len(data)):
                packet = data[first : first + 256] if self.rate else data
                self._free_at = max(self._free_at, time.perf_counter()) + (
                    len(packet) / self.rate if self.rate else 0
                )
                self._down.append((self._free_at + self.delay, packet))
        arrived = False
        while self._down and self._down[0][0] <= time.perf_counter():
            packet, arrived = self._down.popleft()[1], True
            queries = (self.output[-len(QUERY) + 1 :] + packet).count(QUERY)
            self.output += packet
            if self.emulate:
                self._emulate(packet)
            else:
                self._answer(b"\x1b[2;2R" * queries)
        while self._up and self._up[0][0] <= time.perf_counter():
            os.write(self.master, self._up.popleft()[1])
        return arrived
