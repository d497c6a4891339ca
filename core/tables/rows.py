"""The rows of a saved sheet or text file, less the notes, totals and headers that lie among them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from condtui.core.arrays import Bools, Floats, Ints
from condtui.core.fitting.reduction import distinct
from condtui.core.names import joined, listed
from condtui.core.tables.assembly import Block
from condtui.core.tables.cells import Cell, Kind, kind_of, text_of
from condtui.core.tables.choice import DEFAULT_TARGETS, Candidate, choose, evident_target
from condtui.core.tables.columns import ColumnReaders
from condtui.core.tables.grid import Grid, Parsing
from condtui.core.tables.kinds import judged
from condtui.core.tables.layout import find_layout
from condtui.core.tables.request import TableRequest
from condtui.core.tables.summaries import LABEL, Summaries
from condtui.core.text import count


class GridRows:
    def __init__(self, grid: Grid, request: TableRequest) -> None:
        self._grid, self.origin = grid, grid.origin
        wanted = [request.target] if request.target else DEFAULT_TARGETS
        self._layout = layout = find_layout(grid, [*wanted, *request.features, *request.exclude])
        self.origin.width, self.origin.rows_above = layout.width, layout.first
        self._header = list(filter(None, layout.header or ()))
        self._remarks = list(layout.remarks)
        data = [row for row in layout.rows if list(filter(None, map(text_of, row))) != self._header]
        self._heads = {self.origin.margin + at: [row[at] for row in data] for at in range(layout.width)}
        candidates = self._candidates()
        self._worded = {each.column.place for each in candidates if each.column.kind != "number"}
        names = [each.column.name for each in candidates]
        self._choice = choose(candidates, request, evident_target(names, layout.header is not None))
        self.columns, self.target, self.skipped = self._choice
        telling = {*self._choice.used, *(each.column for each in candidates if not each.unfit)}
        heads = {column: self._heads[column.place] for column in telling}
        self._readers = ColumnReaders(self._choice, heads, self.origin)
        self._numeric = [at for at, column in enumerate(self._choice.used) if column.kind == "number"]
        self._summaries = Summaries([self._choice.used[at].place for at in self._numeric])

    def blocks(self) -> Iterator[Block]:
        # Each block waits for the next, since only the very last row can be a total with no label.
        waiting: Block | None = None
        for frame, share in self._grid.frames(self._parsing()):
            values, rows = self._data(frame)
            if len(values):
                if waiting is not None:
                    yield waiting
                waiting = Block(values, rows, share)
        if waiting is not None:
            if self._summaries.ends_in_total(waiting.values[-1, self._numeric]):
                self.origin.rows_aside.append(int(waiting.rows[-1]))
                waiting = Block(waiting.values[:-1], waiting.rows[:-1], waiting.share)
            yield waiting

    def remarks(self) -> list[str]:
        remarks = [*self.origin.caveats, *self._grid.remarks, *self._remarks]
        if aside := sorted(self.origin.rows_aside):
            rows = list(map(count, aside[:3]))
            if len(aside) > 3:
                rows.append(f"{count(len(aside) - 3)} more")
            noun = "rows" if len(aside) > 1 else "row"
            remarks.append(f"Dropped {noun} {joined(rows)}: a total, an average, a note or the header again.")
        return [*remarks, *filter(None, [self._summaries.doubt]), *self._readers.remarks()]

    def _candidates(self) -> list[Candidate]:
        header = self._layout.header
        written = header or [""] * self._layout.width
        given = [name or f"column{place + 1}" for place, name in enumerate(written)]
        candidates: list[Candidate] = []
        names = distinct(given)
        for name, as_written, (place, cells) in zip(names, written, self._heads.items(), strict=True):
            if not as_written and not any(map(text_of, cells)):
                continue  # an empty column, or a delimiter at the end of each row
            candidate = judged(name, place, cells, self._grid.whole)
            if header and not as_written:
                candidate = Candidate(candidate.column, "unnamed" if candidates else "a row index")
            candidates.append(candidate)
        if renamed := [name for name, before in zip(names, given, strict=True) if name != before]:
            self._remarks.append(f"Numbered the repeated names: {listed(renamed)}.")
        return candidates

    def _parsing(self) -> Parsing:
        mark, used = self._readers.mark, self._choice.used
        numeric = [column for column in used if column.kind == "number" and column.mark == mark]
        cells: set[Cell] = {cell for column in numeric for cell in self._heads[column.place]}
        gaps = {cell for cell in cells if isinstance(cell, str) and kind_of(cell) is Kind.MISSING}
        as_text = self._worded | {column.place for column in used if column not in numeric}
        return Parsing(self._layout.first, self._layout.width, mark, as_text, gaps)

    def _data(self, frame: pd.DataFrame) -> tuple[Floats, Ints]:
        """The used columns of the rows that are data, and the numbers of those rows."""
        values, unread = self._readers.read(frame)
        numbers = values if len(self._numeric) == values.shape[1] else values[:, self._numeric]
        rows, data = frame.index.to_numpy(), np.ones(len(frame), bool)
        # A row that is not data has a word where a number should be, or no number at all.
        doubtful = unread.any(axis=1) | np.isnan(numbers).all(axis=1) if self._numeric else self._odd(frame)
        places = np.flatnonzero(doubtful)
        for at, row in zip(places, frame.iloc[places].to_numpy(object), strict=True):
            data[at] = not self._is_aside(row, numbers[at], unread[at].any())
            if data[at] and unread[at].any():
                raise self._readers.refusal(frame.iloc[at], unread[at])
        if data.any():
            kept = slice(None) if data.all() else data  # a slice copies nothing
            data[kept] = ~self._summaries.among(frame.iloc[kept], numbers[kept])
        if not data.all():
            self.origin.rows_aside += rows[~data].tolist()
            values, rows = values[data], rows[data]
        return values, rows

    def _odd(self, frame: pd.DataFrame) -> Bools:
        """With no numbers to go by, the rows that have one cell or hold a name from the header."""
        return ((frame.notna().sum(axis=1) == 1) | frame.isin(self._header).any(axis=1)).to_numpy()

    def _is_aside(self, row: NDArray[Any], numbers: Floats, unread: bool) -> bool:
        texts = [text for cell in row if cell == cell and (text := text_of(cell))]
        if not texts or texts == self._header:
            return bool(texts)
        note = np.isnan(numbers).all() and (len(texts) == 1 or texts[0].startswith("#"))
        return (note and kind_of(texts[0]) is Kind.WORD) or (unread and LABEL.fullmatch(texts[0]) is not None)
