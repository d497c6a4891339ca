"""Opening a file or standard input, unpacking it, and telling its format from its first bytes."""

import bz2
import gzip
import io
import lzma
import math
import os
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import IO, Any, BinaryIO

from charset_normalizer import from_bytes

from condtui.core.errors import InputError
from condtui.core.names import listed
from condtui.core.progress import Progress
from condtui.core.tables import limits
from condtui.core.tables.assembly import RowSource
from condtui.core.tables.delimited import DelimitedText
from condtui.core.tables.frames import numpy_rows, parquet_rows
from condtui.core.tables.request import TableRequest
from condtui.core.tables.rows import GridRows
from condtui.core.tables.table import Format, Origin
from condtui.core.tables.workbook import Worksheet

_OPENING_BYTES = 1 << 16
_COMPRESSIONS: dict[bytes, tuple[str, Callable[[BinaryIO], Any]]] = {
    rb"\x1f\x8b": ("gzip", gzip.open),
    rb"BZh\d1AY": ("bz2", bz2.open),
    rb"\xfd7zXZ": ("xz", lzma.open),
}
_FORMATS: dict[bytes, Format] = {b"\xd0\xcf\x11\xe0": "workbook", b"\x93NUMPY": "npy", b"PAR1\x15": "parquet"}
_ZIP = b"PK\x03\x04"
_TAR_MARK = 257  # where a tar archive says that it is one
_WORKBOOK_PARTS = {"[Content_Types].xml", "content.xml"}  # of xlsx and xlsb; of ods
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_CODE_PAGE = "Read the text as Windows-1252. If names look garbled, save the file as CSV UTF-8."


@contextmanager
def open_rows(path: str, request: TableRequest, progress: Progress) -> Iterator[RowSource]:
    piped = path == "-"
    if piped and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError("Nothing is piped to standard input. Name a file, or pipe a table in.")
    origin = Origin("text", "standard input" if piped else os.path.basename(path), None if piped else path)
    name = origin.name if piped else path
    try:
        with nullcontext(sys.stdin.buffer) if piped else open(os.path.expanduser(path), "rb") as file:
            yield _rows(_Stream(file, progress), origin, request, progress)
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        if cause := getattr(error, "strerror", None):
            raise InputError(f"Cannot read {name}: {cause}. Name a table's file.") from None
        raise InputError(f"{name} is damaged or cut short ({error}). Fetch or save it again.") from None
    except InputError as error:
        raise InputError(" ".join([str(error), *origin.caveats])) from None


def _rows(stream: "_Stream", origin: Origin, request: TableRequest, progress: Progress) -> RowSource:
    measured = stream  # the one that knows how much there is to read
    for signature, (compression, unpacked) in _COMPRESSIONS.items():
        if re.match(signature, measured.opening):
            origin.compression, stream = compression, _Stream(unpacked(io.BufferedReader(stream)))
    if stream.opening.startswith(_ZIP):
        archive = zipfile.ZipFile(stream.whole())
        members = [name for name in archive.namelist() if not re.search(r"/$|^__MACOSX/|\.DS_Store$", name)]
        if _WORKBOOK_PARTS & set(members):
            origin.format = "workbook"
        elif members and all(name.endswith(".npy") for name in members):
            origin.format = "npz"
        else:
            origin.compression = "zip"
            measured = stream = _member(archive, members, origin, progress)
    if stream.opening.startswith(b"ustar", _TAR_MARK):
        raise InputError(f"{origin.name} is a tar archive. Unpack it, and name the table.")
    for signature, format in _FORMATS.items():
        if stream.opening.startswith(signature):
            origin.format = format
    if origin.format == "workbook":
        file = stream.whole()
        if file.seek(0, os.SEEK_END) > limits.WORKBOOK_BYTES:
            limit = f"the limit of {limits.WORKBOOK_BYTES // 10**6} MB for a workbook"
            raise InputError(f"{origin.name} is past {limit}. Save it as CSV.")
        return GridRows(Worksheet(stream.whole(), origin, request.sheet, progress), request)
    if request.sheet is not None:
        raise InputError(f"{origin.name} is not a workbook, so it has no sheets. Leave out --sheet.")
    if origin.format != "text":
        read = parquet_rows if origin.format == "parquet" else numpy_rows
        return read(stream.whole(), origin, request, progress)
    origin.encoding = _encoding(stream.opening, origin.name)
    # Bytes that turn out not to be of this encoding are spelled out, so that labels stay different.
    text = io.TextIOWrapper(io.BufferedReader(stream), origin.encoding, errors="backslashreplace")
    if origin.encoding == "cp1252":
        origin.caveats.append(_CODE_PAGE)
    return GridRows(DelimitedText(text, origin, measured.share), request)


def _member(archive: zipfile.ZipFile, members: list[str], origin: Origin, progress: Progress) -> "_Stream":
    if len(members) != 1:
        raise InputError(
            f"{origin.name} holds {listed(members) or 'no file'}. Unpack it, and name the table."
        )
    origin.member = members[0]
    try:
        return _Stream(archive.open(members[0]), progress, archive.getinfo(members[0]).file_size)
    except (RuntimeError, NotImplementedError):  # a password, or a method that Python lacks
        raise InputError(f"{origin.name} is locked or packed in an unusual way. Unpack it first.") from None


def _encoding(opening: bytes, name: str) -> str:
    if len(opening) == _OPENING_BYTES:  # end on a line, so as not to cut a character in two
        opening = opening[: (max(map(opening.rfind, b"\r\n")) + 1) // 2 * 2] or opening
    # Column names are not prose, so the library's ranking by how natural the text looks is no guide.
    matches = from_bytes(opening, cp_isolation=_ENCODINGS, threshold=math.inf)
    match = min(matches, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
    if match is None or len(_CONTROLS.findall(str(match))) > len(str(match)) / 20 + 1:
        raise InputError(
            f"{name} is not text in UTF-8, UTF-16 or Windows-1252, nor a workbook, Parquet or numpy file. "
            "Save it as CSV UTF-8."
        )
    return "utf_8_sig" if match.encoding == "utf_8" else match.encoding


class _Stream(io.RawIOBase):
    """Bytes whose opening can be looked at first, even from a pipe, and that report how far they are read."""

    def __init__(self, file: IO[bytes], progress: Progress | None = None, size: int | None = None) -> None:
        self._file, self._progress, self._size, self._done = file, progress, size, 0
        self._rewinds = progress is not None and size is None and file.seekable() and file.tell() == 0
        if self._rewinds:
            self._size = file.seek(0, os.SEEK_END)
            file.seek(0)
        self.opening = file.read(_OPENING_BYTES)
        self._unread = io.BytesIO(self.opening)

    def share(self) -> float | None:
        return self._done / self._size if self._size else None

    def whole(self) -> IO[bytes]:
        """All the bytes from the start, for a format that is not read in order."""
        if not self._rewinds:
            self._file, self._rewinds = io.BytesIO(self.opening + self._file.read()), True
        self._file.seek(0)
        return self._file

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size: int = self._unread.readinto(buffer) or self._file.readinto(buffer)  # type: ignore[attr-defined]
        self._done += size
        if self._progress:
            self._progress(self._done, self._size)
        return size
