"""One sheet of a workbook as a grid."""

from collections.abc import Iterator
from itertools import islice
from typing import IO

import pandas as pd
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from condtui.core.errors import InputError
from condtui.core.names import find
from condtui.core.progress import Progress
from condtui.core.tables.cells import Cell, Kind, kind_of
from condtui.core.tables.grid import HEAD_ROWS, Parsing
from condtui.core.tables.table import Origin

_BLOCK_CELLS = 200_000


class Worksheet:
    def __init__(self, file: IO[bytes], origin: Origin, wanted: str | None, progress: Progress) -> None:
        name = origin.name
        try:
            book = CalamineWorkbook.from_filelike(file)
            self._sheet = _choose(book, wanted)
        except CalamineError as error:
            raise InputError(f"Cannot read {name} as a workbook ({error}). Save it as xlsx or CSV.") from None
        self.origin, self._progress = origin, progress
        origin.delimiter, origin.sheet = "", self._sheet.name
        self.head = _head(self._sheet)
        self.whole = len(self.head) < HEAD_ROWS
        sheets = len(book.sheet_names)
        chosen = f"Read sheet {self._sheet.name}, one of {sheets}; --sheet picks another."
        self.remarks = [chosen] if sheets > 1 and wanted is None else []

    def line(self, row: int) -> str:
        return ""

    def frames(self, parsing: Parsing) -> Iterator[tuple[pd.DataFrame, float | None]]:
        first, width = parsing.first, parsing.width
        rows = islice(enumerate(self._sheet.iter_rows(), 1), first, None)
        while block := dict(islice(rows, max(HEAD_ROWS, _BLOCK_CELLS // width))):
            filled = {number: row for number, row in block.items() if row.count("") < len(row)}
            if filled:
                yield pd.DataFrame(list(filled.values()), index=list(filled)), None
            self._progress(max(block), self._sheet.total_height + 1)


def _head(sheet: CalamineSheet) -> list[list[Cell]]:
    return [list(row) for row in islice(sheet.iter_rows(), HEAD_ROWS)] if sheet.height else []


def _choose(book: CalamineWorkbook, wanted: str | None) -> CalamineSheet:
    """The sheet asked for, or the first visible one with rows of numbers on it."""
    if wanted is not None:
        return book.get_sheet_by_index(find(wanted, book.sheet_names, "sheet"), load_merged_cells=False)
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            numeric = (row for row in _head(sheet) if list(map(kind_of, row)).count(Kind.NUMBER) > 1)
            if len(list(islice(numeric, 2))) == 2:
                return sheet
    return book.get_sheet_by_index(0, load_merged_cells=False)
