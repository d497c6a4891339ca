"""Delimited text as a grid, parsed a block at a time so that memory does not grow with the file."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from typing import NoReturn, TextIO

import clevercsv
import pandas as pd

from condtui.core import limits
from condtui.core.errors import InputError
from condtui.core.tables.cells import MISSING, Cell, Kind, kind_of
from condtui.core.tables.grid import HEAD_ROWS
from condtui.core.text import count, counted

# Wide files have a shorter head, though never so short that a title could fill it.
_HEAD_CHARACTERS, _FEWEST_HEAD_ROWS = 200_000, 40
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
        self.delimiter = _delimiter(self._lines)
        blanks = self.delimiter == " "
        lines = [line.replace("\t", " ").strip() for line in self._lines] if blanks else self._lines
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True)
        self.head: list[list[Cell]] = []
        self._first_lines = [0]  # of each row, since a quoted cell may span several
        try:
            for row in reader:
                self.head.append(list(row))
                self._first_lines.append(reader.line_num)
        except csv.Error:
            raise InputError(
                f"Row {len(self.head) + 1} has a cell of over {count(csv.field_size_limit())} characters. "
                "Close its quote, or remove that column."
            ) from None

    def frames(self, first: int, width: int, mark: str, as_text: Collection[int]) -> Iterator[pd.DataFrame]:
        # pandas has a fixed cost for each column of a block, so a wide file needs larger ones.
        size = min(max(_BLOCK_CHARACTERS, 20_000 * width), _WIDEST_BLOCK)
        text, before, comments = "".join(self._lines[self._first_lines[first] :]), first, 0
        while text := text + (more := self._text.read(size) + self._line()):
            bare, removed = COMMENT.subn("", text) if "#" in text else (text, 0)
            try:
                frame = self._parse(bare, width, mark, as_text)
            except pd.errors.ParserError as error:
                if "EOF inside string" in str(error) and more and len(text) < 2 * size + _HEAD_CHARACTERS:
                    continue  # the block ended inside a quoted cell
                _refuse(str(error), before, width)
            frame.index += before
            before, comments, text = before + len(frame), comments + removed, ""
            if overfull := [row for row, cell in frame.pop(width).dropna().items() if str(cell).strip()]:
                _too_many_cells(overfull[0], width)
            yield self._without_empty_rows(frame, bare)
        if comments:
            self.remarks.append(f"Passed over {counted(comments, 'comment')} among the rows.")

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
            io.BytesIO(b"\n" + text.encode()),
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
        if not frame[0].hasnans or not (empty := frame.isna().to_numpy().all(axis=1)).any():
            return frame
        # pandas reads NA as it does an empty cell, but a row of them was meant as data.
        lines = text.removesuffix("\n").split("\n")
        if len(lines) == len(frame):
            empty[empty] = [not lines[row].strip(self.delimiter + '" \t') for row in empty.nonzero()[0]]
        return frame[~empty]


def _delimiter(lines: list[str]) -> str:
    """Judged from the last of the first lines, which lie below any title."""
    rows = [line.strip(" \n") for line in lines if re.search(r"\w", line) and not COMMENT.match(line)]
    rows = rows[-_SNIFFED_LINES:]
    while len(rows) > 3 and sum(map(len, rows)) > _SNIFFED_CHARACTERS:
        rows.pop(0)
    sample = "\n".join(rows).replace("\0", "")  # clevercsv refuses the NULs that pad some exports
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=",;\t| ") if rows else None
    delimiter = dialect.delimiter if dialect and dialect.delimiter else ","
    # Numbers aligned by spaces often have a tab before a last column of text.
    if delimiter == "\t" and all(_several_numbers(row.split("\t")[0]) for row in rows[-2:]):
        return " "
    return delimiter


def _several_numbers(cell: str) -> bool:
    return kind_of(cell) is Kind.WORD and Kind.WORD not in map(kind_of, cell.split())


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
