"""Delimited text as a grid, parsed a block at a time so that memory does not grow with the file."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from typing import Any, NoReturn, TextIO

import clevercsv
import numpy as np
import pandas as pd

from condtui.core import limits
from condtui.core.errors import InputError
from condtui.core.tables.cells import MISSING, Cell, Kind, kind_of
from condtui.core.tables.grid import HEAD_ROWS
from condtui.core.tables.quotes import refuse_stray_quotes
from condtui.core.text import count, counted

# Wide files have a shorter head, though never so short that a title could fill it.
_HEAD_CHARACTERS, _FEWEST_HEAD_ROWS = 200_000, 20
_SNIFFED_LINES, _SNIFFED_CHARACTERS = 30, 10_000
_BLOCK_CHARACTERS, _WIDEST_BLOCK = 2_000_000, 20_000_000
# A line with a quote in it might close a quoted cell, so it is left to the parser.
COMMENT = re.compile(r'^#[ #][^"\n]*$', re.MULTILINE)


class DelimitedText:
    def __init__(self, text: TextIO) -> None:
        self._text, self._lines, size = text, list[str](), 0
        self.remarks: list[str] = []
        self.whole = False
        while not self.whole and len(self._lines) < (
            HEAD_ROWS if size < _HEAD_CHARACTERS else _FEWEST_HEAD_ROWS
        ):
            line = self._line()
            self._lines += [line] * bool(line)
            self.whole, size = not line, size + len(line)
        self.head: list[list[Cell]] = []
        self._first_lines = [0]  # of each row, since a quoted cell may span several
        try:
            self.delimiter = _delimiter(self._lines)
            for row in (reader := _cells(self._lines, self.delimiter)):
                self.head.append(row)
                self._first_lines.append(reader.line_num)
        except (csv.Error, clevercsv.Error):
            raise InputError(
                f"A cell runs on for over {count(csv.field_size_limit())} characters. "
                "Close its quote, or remove that column."
            ) from None

    def frames(self, first: int, width: int, mark: str, as_text: Collection[int]) -> Iterator[pd.DataFrame]:
        # pandas has a fixed cost for each column of a block, so a wide file needs larger ones.
        size = min(max(_BLOCK_CHARACTERS, 20_000 * width), _WIDEST_BLOCK)
        lines = self._first_lines[first]
        self._check_quotes("".join(self._lines[:lines]), 0, width)
        text, before, comments = "".join(self._lines[lines:]), first, 0
        while text := text + (more := self._text.read(size) + self._line()):
            bare, removed = COMMENT.subn("", text) if "#" in text else (text, 0)
            try:
                frame = self._parse(bare, width, mark, as_text)
            except pd.errors.ParserError as error:
                if "EOF inside string" in str(error) and more and len(text) < 2 * size + _HEAD_CHARACTERS:
                    continue  # the block ended inside a quoted cell
                _refuse(str(error), before, width)
            spanned = bare.count("\n") + (not bare.endswith("\n")) if '"' in bare else len(frame)
            if spanned > len(frame):
                self._check_quotes(bare, lines, width)
            frame.index += before
            lines += spanned
            before, comments, text = before + len(frame), comments + removed, ""
            if overfull := [row for row, cell in frame.pop(width).dropna().items() if str(cell).strip()]:
                _too_many_cells(overfull[0], width)
            yield self._without_empty_rows(frame, bare)
        if comments:
            self.remarks.append(f"Passed over {counted(comments, 'comment')} among the rows.")

    def _check_quotes(self, text: str, lines_before: int, width: int) -> None:
        def split(line: str) -> list[str]:
            # No row has a cell past the parser's limit, though a line of real quoted text may.
            return list(next(_cells([line[: csv.field_size_limit()]], self.delimiter), []))

        refuse_stray_quotes(text, lines_before, self.delimiter, width, split)

    def _line(self) -> str:
        line = self._text.readline(limits.ROW_CHARACTERS + 1)
        if len(line) > limits.ROW_CHARACTERS:
            raise InputError(
                f"A line is past the limit of {count(limits.ROW_CHARACTERS)} characters. "
                "Save the table as CSV, with a line for each row."
            )
        return line

    def _parse(self, text: str, width: int, mark: str, as_text: Collection[int]) -> pd.DataFrame:
        # pandas takes surplus cells in its first row for an index, so that row is a blank one of ours.
        # The column past the last allows for a delimiter at the end of a row.
        return pd.read_csv(
            io.BytesIO(b"\n" + (_with_spaces(text) if self.delimiter == " " else text).encode()),
            sep=r"\s+" if self.delimiter == " " else self.delimiter,
            header=None,
            names=range(width + 1),
            decimal=mark,
            dtype=dict.fromkeys(as_text, object),
            na_values=MISSING,
            keep_default_na=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
        ).iloc[1:]

    def _without_empty_rows(self, frame: pd.DataFrame, text: str) -> pd.DataFrame:
        """Short rows and empty ones both end in a gap, and only their lines tell them from rows with NA."""
        unfinished = np.flatnonzero(frame.iloc[:, -1].isna())
        if not unfinished.size:
            return frame
        empty = frame.isna().to_numpy().all(axis=1)
        if self.delimiter != " " and not empty.any():
            return frame
        lines = text.removesuffix("\n").split("\n")
        if len(lines) == len(frame):
            empty[empty] = [not lines[row].strip(self.delimiter + '" \t\xa0') for row in empty.nonzero()[0]]
            if self.delimiter == " ":
                # Blanks do not show which cell is absent, so none of a short row's values can be placed.
                rows = zip(unfinished, _cells([lines[row] for row in unfinished], " "), strict=False)
                short = [frame.index[row] for row, cells in rows if len(cells) < frame.shape[1]]
                frame = frame.drop(short).reindex(frame.index)
        return frame[~empty]


def _delimiter(lines: list[str]) -> str:
    """Judged from the later of the first lines that hold digits, so as to keep titles and notes out of it."""
    rows = [line.strip(" \n") for line in lines if re.search(r"\d", line) and not COMMENT.match(line)]
    rows = rows[len(rows) // 3 :][-_SNIFFED_LINES:]
    while len(rows) > 3 and sum(map(len, rows)) > _SNIFFED_CHARACTERS:
        rows.pop(0)
    sample = "\n".join(rows).replace("\0", "")  # clevercsv refuses the NULs that pad some exports
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=",;\t| ") if rows else None
    delimiter = dialect.delimiter if dialect and dialect.delimiter else ","
    # clevercsv knows nothing of runs of blanks, and is misled there by a lone tab or by decimal commas.
    aligned = sum(_is_aligned(row, delimiter) for row in rows[-5:])
    return " " if 2 * aligned > len(rows[-5:]) else delimiter


def _is_aligned(row: str, delimiter: str) -> bool:
    """Whether this delimiter leaves several numbers in one cell, and blanks leave fewer words."""

    def words(text: str, between: str) -> list[str]:
        return [cell for cell in next(_cells([text], between), []) if kind_of(cell) is Kind.WORD]

    left = words(row, delimiter)
    return any(not words(cell, " ") for cell in left) and len(words(row, " ")) < len(left)


def _cells(lines: list[str], delimiter: str) -> Any:
    """A `csv.reader` that splits the lines as pandas will."""
    if delimiter == " ":
        lines = [_with_spaces(line).strip() for line in lines]
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _with_spaces(text: str) -> str:
    """Tabs align columns as spaces do, and so do the no-break spaces of a table copied from the web."""
    return text.replace("\t", " ").replace("\xa0", " ")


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
