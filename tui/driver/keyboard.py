"""The terminal's input, mended where Textual's parser would crash on it or take it for typing."""

import codecs
import re
from collections.abc import Iterator

from textual._xterm_parser import XTermParser
from textual.message import Message

_ANSWER = re.compile(rb"\x1b\[\d+;(\d+)R")
_ANSWER_TAIL = re.compile(rb"\[\d+;\d+R")
_UNFINISHED = re.compile(rb"\x1b(\[(M.{0,2}|[<?]?[\d;]*\$?))?\Z", re.DOTALL)
# Mouse reports as three raw bytes (X10) and in decimal (urxvt). Textual reads only the newer SGR form.
_OLD_MOUSE = re.compile(rb"\x1b\[(?:M(.)(.)(.)|(\d{1,4});(\d{1,4});(\d{1,4})M)", re.DOTALL)
# The kitty protocol is turned off, but tmux may be set to pass its keys on regardless.
_MODIFIER_ALONE = re.compile(rb"\x1b\[(?:5744[1-9]|5745[0-4]|5735[89]|57360)(?:;[\d:]*)*u")
_CYRILLIC_CONTROLS = {b"\x1b[1089;5u": b"\x03", b"\x1b[1103;5u": b"\x1a"}  # on the keys of C and Z

_ESCAPE_SECONDS = 0.05  # after which a lone Escape is the key
_SEQUENCE_SECONDS = 2.0  # that the rest of a sequence may take to arrive


class ForgivingParser:
    """Textual's parser, begun afresh when a sequence holds a number that it cannot take."""

    def __init__(self) -> None:
        self._parser = XTermParser()

    def messages(self, text: str) -> Iterator[Message]:
        for character in text:
            try:
                yield from self._parser.feed(character)
            except (ValueError, ArithmeticError):
                self._parser = XTermParser()
        yield from self._parser.tick()


class InputMender:
    def __init__(self) -> None:
        self._decode = codecs.getincrementaldecoder("utf-8")("ignore").decode
        self._held = b""  # the start of a sequence
        self._held_at = 0.0
        self._after_escape = False
        self._button = 0

    def feed(self, data: bytes, now: float, expecting: bool) -> tuple[str, list[int]]:
        """The text for Textual's parser, and the column in each answer to a cursor query.

        Call it with no data as time passes. `expecting` says that an answer is due.
        """
        if not data:
            return self._release(now, expecting), []
        if self._after_escape and _ANSWER_TAIL.match(data):
            data = b"\x1b" + data
        data, self._held, self._held_at, self._after_escape = self._held + data, b"", now, False
        if unfinished := _UNFINISHED.search(data):
            data, self._held = data[: unfinished.start()], unfinished[0]
        data = _OLD_MOUSE.sub(self._as_sgr, data)
        columns = [int(column) for column in _ANSWER.findall(data)]
        data = _MODIFIER_ALONE.sub(b"", _ANSWER.sub(b"", data))
        for sequence, control in _CYRILLIC_CONTROLS.items():
            data = data.replace(sequence, control)
        # An Enter that was typed before the app began has been turned into a line feed.
        return self._decode(data.replace(b"\r\n", b"\r").replace(b"\n", b"\r")), columns

    @property
    def holding(self) -> bool:
        return bool(self._held)

    def _release(self, now: float, expecting: bool) -> str:
        waited = now - self._held_at
        if self._held == b"\x1b" and waited > (6 * _ESCAPE_SECONDS if expecting else _ESCAPE_SECONDS):
            self._held, self._after_escape = b"", True
            return "\x1b[27u"  # Escape, in a form for which the parser does not wait again
        if waited > (_SEQUENCE_SECONDS if expecting or self._held != b"\x1b[" else _ESCAPE_SECONDS):
            self._held = b""
        return ""

    def _as_sgr(self, report: re.Match[bytes]) -> bytes:
        if report[1]:
            code, x, y = (byte - 32 for byte in report[0][3:])
        else:
            code, x, y = int(report[4]) - 32, int(report[5]), int(report[6])
        if min(code + 1, x, y) < 1:  # past column 223, which one byte cannot count
            return b""
        if code & 0b1100011 == 3:  # a release, which does not name its button
            return b"\x1b[<%d;%d;%dm" % (code - 3 + self._button, x, y)
        if not code & 0b1100000:
            self._button = code & 3
        return b"\x1b[<%d;%d;%dM" % (code, x, y)
