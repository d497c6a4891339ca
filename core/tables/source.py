"""Opening a file or standard input, and telling a workbook from text."""

import io
import math
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, BinaryIO

from charset_normalizer import from_bytes

from condtui.core import limits
from condtui.core.errors import InputError
from condtui.core.progress import Progress
from condtui.core.tables.delimited import DelimitedText
from condtui.core.tables.grid import Grid
from condtui.core.tables.workbook import Sheet

_OPENING_BYTES = 1 << 16
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # xlsx, xlsb and ods; xls
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")


def source_name(path: str) -> str:
    return "standard input" if path == "-" else path


@contextmanager
def open_grid(path: str, sheet: str | None, progress: Progress) -> Iterator[Grid]:
    if path == "-" and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError("Nothing is piped to standard input. Name a file, or pipe a table in.")
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(os.path.expanduser(path), "rb") as file:
            yield _grid(file, source_name(path), sheet, progress)
    except OSError as error:
        raise InputError(f"Cannot read {source_name(path)}: {error.strerror}. Name a table's file.") from None


def _grid(file: BinaryIO, name: str, sheet: str | None, progress: Progress) -> Grid:
    size = None
    if file.seekable():
        here = file.tell()
        size = file.seek(0, os.SEEK_END) - here
        file.seek(here)
    opening = file.read(_OPENING_BYTES)
    if opening.startswith(_WORKBOOK_SIGNATURES):
        content = b"" if (size or 0) > limits.WORKBOOK_BYTES else opening + file.read(limits.WORKBOOK_BYTES)
        if not 0 < len(content) <= limits.WORKBOOK_BYTES:
            megabytes = limits.WORKBOOK_BYTES // 10**6
            raise InputError(f"{name} is past the limit of {megabytes} MB for a workbook. Save it as CSV.")
        return Sheet(content, name, sheet, progress)
    if sheet is not None:
        raise InputError(f"{name} is not a workbook, so it has no sheets. Leave out --sheet.")
    stream = io.BufferedReader(_Rejoined(opening, file, size, progress))
    return DelimitedText(io.TextIOWrapper(stream, _encoding(opening, name), errors="replace"))


def _encoding(opening: bytes, name: str) -> str:
    if len(opening) == _OPENING_BYTES:  # end on a line, so as not to cut a character in two
        opening = opening[: (max(map(opening.rfind, b"\r\n")) + 1) // 2 * 2] or opening
    # Column names are not prose, so the library's ranking by how natural the text looks is no guide.
    matches = from_bytes(opening, cp_isolation=_ENCODINGS, threshold=math.inf)
    match = min(matches, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
    if match is None or len(_CONTROLS.findall(str(match))) > len(str(match)) / 20 + 1:
        raise InputError(
            f"{name} is neither a workbook nor text in UTF-8, UTF-16 or cp1252. "
            "Save it as CSV, or unpack it if it is compressed."
        )
    return "utf_8_sig" if match.encoding == "utf_8" else match.encoding


class _Rejoined(io.RawIOBase):
    """A stream with its opening bytes put back, since a pipe cannot be rewound."""

    def __init__(self, opening: bytes, rest: BinaryIO, size: int | None, progress: Progress) -> None:
        self._opening, self._rest, self._size, self._progress = io.BytesIO(opening), rest, size, progress
        self._done = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._opening.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        self._done += len(data)
        self._progress(self._done, self._size)
        return len(data)
