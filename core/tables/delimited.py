"""Delimited text as a grid, parsed a block at a time so that memory does not grow with the file."""

import csv
import io
import os
import re
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple, NoReturn, TextIO

import numpy as np
import pandas as pd

from condtui.core.errors import InputError
from condtui.core.tables import limits
from condtui.core.tables.cells import MISSING, Cell
from condtui.core.tables.dialect import COMMENT, dialect_of, split, with_spaces
from condtui.core.tables.grid import HEAD_ROWS, Parsing
from condtui.core.tables.quotes import refuse_stray_quotes
from condtui.core.tables.table import Origin
from condtui.core.text import count, counted

# Wide files have a shorter head, though never so short that a title could fill it.
_HEAD_CHARACTERS, _FEWEST_HEAD_ROWS = 500_000, 20
_BLOCK_CHARACTERS, _WIDEST_BLOCK = 4_000_000, 10_000_000
# pandas parses without the interpreter's lock. More threads than this would only wait for the reducer.
_THREADS = min(os.cpu_count() or 1, 3)


class _Parsed(NamedTuple):
    frame: pd.DataFrame  # with a column past the last, and a row for each empty line
    bare: str  # the block's text, less its comments
    comments: int


class DelimitedText:
    def __init__(self, text: TextIO, origin: Origin, share: Callable[[], float | None]) -> None:
        self.origin, self._share = origin, share
        self._text, self._lines, size = text, list[str](), 0
        self.remarks: list[str] = []
        self._pool = ThreadPoolExecutor(_THREADS)  # its threads end when this object goes
        self.whole = False
        while not self.whole and len(self._lines) < (
            HEAD_ROWS if size < _HEAD_CHARACTERS else _FEWEST_HEAD_ROWS
        ):
            if line := self._line():
                self._lines.append(line)
            self.whole, size = not line, size + len(line)
        self.head: list[list[Cell]] = []
        self._first_lines = [0]  # of each row, since a quoted cell may span several
        try:
            origin.delimiter, origin.quote = dialect_of(self._lines)
            for row in (reader := self._split(self._lines)):
                self.head.append(row)
                self._first_lines.append(reader.line_num)
        except csv.Error:
            raise InputError(
                f"A cell runs on for over {count(csv.field_size_limit())} characters. "
                "Close its quote, or remove that column."
            ) from None

    def line(self, row: int) -> str:
        return self._lines[self._first_lines[row]]

    def frames(self, parsing: Parsing) -> Iterator[tuple[pd.DataFrame, float | None]]:
        before, width, comments = parsing.first, parsing.width, 0
        lines = self._first_lines[before]
        self._check_quotes("".join(self._lines[:lines]), 0, width)
        # pandas has a fixed cost for each column of a block, so a wide file needs larger ones.
        size = min(max(_BLOCK_CHARACTERS, 20_000 * width), _WIDEST_BLOCK)
        blocks = self._parsed_ahead("".join(self._lines[lines:]), size, parsing)
        for text, parsed, share in blocks:
            while isinstance(error := parsed.exception(), pd.errors.ParserError):
                cut = "EOF inside string" in str(error) and len(text) < 2 * size + _HEAD_CHARACTERS
                if not (cut and (following := next(blocks, None))):
                    _refuse(str(error), before, width)
                # The block ended inside a quoted cell, so the next was parsed from a false start.
                text += following[0]
                parsed = self._pool.submit(self._parse, text, parsing)
            frame, bare, removed = parsed.result()
            self.origin.irregular |= self.origin.delimiter == " " and "\xa0" in bare
            quoted = self.origin.quote in bare
            spanned = bare.count("\n") + (not bare.endswith("\n")) if quoted else len(frame)
            if spanned > len(frame):
                self._check_quotes(bare, lines, width)
            frame.index += before
            before, lines, comments = before + len(frame), lines + spanned, comments + removed
            if overfull := [row for row, cell in frame.pop(width).dropna().items() if str(cell).strip()]:
                _too_many_cells(overfull[0], width)
            yield self._without_empty_rows(frame, bare), share
        if comments:
            self.origin.irregular = True
            self.remarks.append(f"Passed over {counted(comments, 'comment')} among the rows.")

    def _parsed_ahead(
        self, text: str, size: int, parsing: Parsing
    ) -> Iterator[tuple[str, Future[_Parsed], float | None]]:
        """Blocks of whole lines that start with `text`, in order, each already given to a thread to parse."""
        pending: deque[tuple[str, Future[_Parsed], float | None]] = deque()
        while text := "".join([text, self._text.read(size), self._line()]):
            pending.append((text, self._pool.submit(self._parse, text, parsing), self._share()))
            text = ""
            if len(pending) > _THREADS:
                yield pending.popleft()
        yield from pending

    def _check_quotes(self, text: str, lines_before: int, width: int) -> None:
        def cells(line: str) -> list[str]:
            # No row has a cell past the parser's limit, though a line of real quoted text may.
            return list(next(self._split([line[: csv.field_size_limit()]]), []))

        if self.origin.quote == '"':
            refuse_stray_quotes(text, lines_before, self.origin.delimiter, width, cells)

    def _split(self, lines: list[str]) -> Any:
        return split(lines, self.origin.delimiter, self.origin.quote)

    def _line(self) -> str:
        line = self._text.readline(limits.LINE_CHARACTERS + 1)
        if len(line) > limits.LINE_CHARACTERS:
            raise InputError(
                f"A line is past the limit of {count(limits.LINE_CHARACTERS)} characters. "
                "Save the table as CSV, with a line for each row."
            )
        return line

    def _parse(self, text: str, parsing: Parsing) -> _Parsed:
        _, width, mark, as_text, marks = parsing
        bare, comments = COMMENT.subn("", text) if "#" in text else (text, 0)
        aligned, gaps = self.origin.delimiter == " ", MISSING.union(marks)
        # A dash among labels is a label. pandas is slow to take a list for each column, so only if need be.
        apart = as_text and gaps != MISSING
        # pandas takes surplus cells in its first row for an index, so that row is a blank one of ours.
        # The column past the last allows for a delimiter at the end of a row.
        frame = pd.read_csv(
            io.BytesIO(b"\n" + (with_spaces(bare) if aligned else bare).encode()),
            sep=r"\s+" if aligned else self.origin.delimiter,
            header=None,
            names=range(width + 1),
            decimal=mark,
            dtype=dict.fromkeys(as_text, object) or None,
            quotechar=self.origin.quote,
            na_values={at: MISSING if at in as_text else gaps for at in range(width + 1)} if apart else gaps,
            keep_default_na=False,
            skipinitialspace=aligned or " " in bare,  # which costs a fifth of the time
            skip_blank_lines=False,
            low_memory=False,
        )
        return _Parsed(frame.iloc[1:], bare, comments)

    def _without_empty_rows(self, frame: pd.DataFrame, text: str) -> pd.DataFrame:
        """Short rows and empty ones both end in a gap, and only their lines tell them from rows with NA."""
        unfinished = np.flatnonzero(frame.iloc[:, -1].isna())
        if not unfinished.size:
            return frame
        empty = frame.isna().to_numpy().all(axis=1)
        if self.origin.delimiter != " " and not empty.any():
            return frame
        lines = text.removesuffix("\n").split("\n")
        if len(lines) == len(frame):
            empty[empty] = [
                not lines[row].strip(self.origin.delimiter + '" \t\xa0') for row in empty.nonzero()[0]
            ]
            if self.origin.delimiter == " ":
                # Blanks do not show which cell is absent, so none of a short row's values can be placed.
                rows = zip(unfinished, self._split([lines[row] for row in unfinished]), strict=False)
                short = [frame.index[row] for row, cells in rows if len(cells) < frame.shape[1]]
                self.origin.irregular |= bool(short)
                frame = frame.drop(short).reindex(frame.index)
        return frame[~empty]


def _too_many_cells(row: int, width: int) -> NoReturn:
    raise InputError(
        f"Row {count(row)} has more cells than the table's {width} columns. "
        "Put quotes around any cell that holds the delimiter."
    )


def _refuse(complaint: str, before: int, width: int) -> NoReturn:
    """pandas's complaint about a block, in terms of the file's own rows."""
    if match := re.search(r"fields in line (\d+)", complaint):
        _too_many_cells(before + int(match[1]) - 1, width)
    if match := re.search(r"string starting at row (\d+)", complaint):
        row = count(before + int(match[1]))
        raise InputError(f"Row {row} opens a quote that is never closed. Close it or remove it.")
    raise InputError(f"Cannot read the rows after {count(before)}: {complaint.strip()}")
