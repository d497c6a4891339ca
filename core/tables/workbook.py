"""One sheet of a workbook as a grid."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO

import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from condtui.core.errors import InputError
from condtui.core.names import find
from condtui.core.progress import Progress
from condtui.core.tables.cells import MISSING, Cell, Kind, kind_of
from condtui.core.tables.grid import HEAD_ROWS, Parsing
from condtui.core.tables.table import Origin
from condtui.core.text import count

_BLOCK_CELLS = 200_000
_Range = tuple[tuple[int, int], tuple[int, int]]  # the first and the last cell, as row and column
# A formula with no value after it, unless it is marked as giving text, which may rightly be empty.
_UNCALCULATED = re.compile(rb'<f(?<!t="str"><f)(?: [^>]*)?(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>')


class Worksheet:
    def __init__(self, file: IO[bytes], origin: Origin, wanted: str | None, progress: Progress) -> None:
        self.origin, self._progress = origin, progress
        self._reached = 0  # the rows read so far
        if _has_uncalculated_formulas(file):
            origin.caveats.append(
                "The workbook has formulas with no stored value, which read as empty. "
                "Open it in a spreadsheet program and save it."
            )
        file.seek(0)
        with self._guarded():
            book = CalamineWorkbook.from_filelike(file)
            self._sheet, self._merged = _choose(book, wanted)
            origin.delimiter, origin.sheet = "", self._sheet.name
            origin.margin = self._sheet.start[1] if self._sheet.start else 0
            self.head = list(islice(self._rows(), HEAD_ROWS))
        self.whole = len(self.head) < HEAD_ROWS
        sheets = len(book.sheet_names)
        chosen = f"Read sheet {self._sheet.name}, one of {sheets}; --sheet picks another."
        self.remarks = [chosen] if sheets > 1 and wanted is None else []

    def line(self, row: int) -> str:
        return ""

    def frames(self, parsing: Parsing) -> Iterator[tuple[pd.DataFrame, float | None]]:
        rows, height = islice(enumerate(self._rows(), 1), parsing.first, None), self._sheet.total_height + 1
        while True:
            with self._guarded():
                block = dict(islice(rows, max(HEAD_ROWS, _BLOCK_CELLS // parsing.width)))
            if not block:
                break
            if filled := {number: row for number, row in block.items() if row.count("") < len(row)}:
                frame = pd.DataFrame(list(filled.values()), index=list(filled))
                yield frame.set_axis(frame.columns + self.origin.margin, axis=1), None
            self._progress(max(block), height)
        if self.origin.irregular:
            self.remarks.append("Gave each merged cell's value to all the cells that it covers.")

    def _rows(self) -> Iterator[list[Cell]]:
        """The rows as they look: an error is spelled out, and a merged cell fills what it covers."""
        waiting = sorted(self._merged, reverse=True)
        covering: list[tuple[int, slice, Cell]] = []  # each with its last row, its columns and its value
        cells: Iterable[Iterable[Cell]] = (
            self._sheet.iter_rows(preserve_errors=True) if self._sheet.height else ()
        )
        for number, stored in enumerate(cells):
            row: list[Cell] = list(stored)
            if CellError in map(type, row):
                row = [_spelled(cell) if isinstance(cell, CellError) else cell for cell in row]
            while waiting and waiting[-1][0][0] <= number:
                (_, left), (bottom, right) = waiting.pop()
                if 0 <= (first := left - self.origin.margin) < len(row):
                    covering.append((bottom, slice(first, right + 1 - self.origin.margin), row[first]))
            covering = [each for each in covering if each[0] >= number]
            for _, columns, value in covering:
                # A title or a note, which has its row to itself, stays one cell.
                if value != "" and any(cell != "" for cell in row[: columns.start] + row[columns.stop :]):
                    row[columns] = [value] * len(row[columns])
                    self.origin.irregular = True
            self._reached = number + 1
            yield row

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except CalamineError as error:
            message = f"Cannot read {self.origin.name} as a workbook ({error}). Save it as xlsx or CSV."
            raise InputError(message) from None
        except BaseException as error:
            # No module exports the class of calamine's panics.
            if not isinstance(error, OverflowError) and type(error).__name__ != "PanicException":
                raise
            where = (
                f"Row {count(self._reached + 1)} of {self.origin.name}" if self._reached else self.origin.name
            )
            raise InputError(
                f"{where} has a cell that cannot be read, such as a huge number formatted "
                "as a date or a duration. Correct its format, or save the sheet as CSV."
            ) from None


def _spelled(error: CellError) -> str:
    return error.value if error.value in MISSING else "#N/A"


def _has_uncalculated_formulas(file: IO[bytes]) -> bool:
    """Programs that write xlsx leave formulas so, and calamine gives them as empty cells."""
    if not zipfile.is_zipfile(file):
        return False
    with zipfile.ZipFile(file) as archive:
        sheets = [name for name in archive.namelist() if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name)]
        return any(_UNCALCULATED.search(archive.read(name)) for name in sheets)


def _choose(book: CalamineWorkbook, wanted: str | None) -> tuple[CalamineSheet, list[_Range]]:
    """The sheet asked for, or the first visible one with rows of numbers on it, and its merged cells."""
    if wanted is not None:
        return _loaded(book, find(wanted, book.sheet_names, "sheet"))
    for index, about in enumerate(book.sheets_metadata):
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            sheet, merged = _loaded(book, index)
            head = islice(sheet.iter_rows(), HEAD_ROWS) if sheet.height else ()
            numeric = (row for row in head if list(map(kind_of, row)).count(Kind.NUMBER) > 1)
            if len(book.sheet_names) == 1 or len(list(islice(numeric, 2))) == 2:
                return sheet, merged
    return _loaded(book, 0)


def _loaded(book: CalamineWorkbook, index: int) -> tuple[CalamineSheet, list[_Range]]:
    try:
        sheet = book.get_sheet_by_index(index, load_merged_cells=True)
    except MergedCellsNotSupported:  # OpenDocument
        return book.get_sheet_by_index(index, load_merged_cells=False), []
    return sheet, sheet.merged_cell_ranges
