"""From a grid's cells to complete rows of numbers, with an account of every row left out."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from condtui.core import limits
from condtui.core.arrays import Bools, Floats
from condtui.core.errors import InputError
from condtui.core.names import joined, listed, shortened
from condtui.core.tables.cells import TRUTH, quoted, text_of
from condtui.core.tables.columns import Column, Selection
from condtui.core.tables.grid import Grid
from condtui.core.tables.layout import Layout
from condtui.core.tables.summaries import LABEL, Summaries
from condtui.core.text import count, counted, exact, number


class RowReader:
    """Yields blocks whose columns are the features and then the target."""

    def __init__(self, grid: Grid, layout: Layout, selection: Selection, degree: int) -> None:
        self._grid, self._layout, self._columns = grid, layout, selection.used
        self._powers = np.array([degree] * len(selection.features) + [1])
        self._ceilings = limits.TABLE_MAGNITUDE ** (1 / self._powers)
        self._largest = np.zeros(len(self._columns))
        self._summaries = Summaries([column.place for column in self._columns])
        self._gaps = np.zeros(len(self._columns), int)
        self.incomplete = 0
        self._asides: list[int] = []  # the first few rows that are notes, summaries or a header again
        self._aside_count = 0

    def __iter__(self) -> Iterator[Floats]:
        marks = Counter(column.mark for column in self._columns if column.mark)
        mark = marks.most_common(1)[0][0] if marks else "."
        as_text = [column.place for column in self._columns if column.mark not in (None, mark)]
        # Each block waits for the next, since only the very last row can be a total with no label.
        waiting, last = None, None
        for frame in self._grid.frames(self._layout.first, self._layout.width, mark, as_text):
            values, rows = self._numbers(frame)
            if len(values):
                if waiting is not None:
                    yield self._complete(waiting)
                waiting, last = values, rows[-1]
        if waiting is not None and last is not None:
            if self._summaries.ends_in_total(waiting[-1]):
                self._set_aside([last])
                waiting = waiting[:-1]
            yield self._complete(waiting)
        self._check_columns()

    @property
    def dropped(self) -> int:
        return self.incomplete + self._aside_count

    def remarks(self) -> list[str]:
        remarks = []
        if self.incomplete:
            worst = [self._columns[index].name for index in np.argsort(-self._gaps, kind="stable")]
            where = listed(worst[: np.count_nonzero(self._gaps)], 4)
            remarks.append(f"Dropped {counted(self.incomplete, 'row')} with a value missing from {where}.")
        if self._asides:
            more = self._aside_count - len(self._asides)
            rows = joined([*map(count, self._asides), *[f"{count(more)} more"] * bool(more)])
            plural = "s" * (self._aside_count > 1)
            remarks.append(f"Dropped row{plural} {rows}: a total, an average, a note or the header again.")
        remarks += filter(None, [self._summaries.doubt])
        for unit in sorted({unit for column in self._columns for unit in column.units} - {""}):
            names = listed([column.name for column in self._columns if unit in column.units], 4)
            how = "true and false as 1 and 0" if unit == TRUTH else f"the numbers without their {unit}"
            remarks.append(f"Read {how} in {names}.")
        if commas := [column for column in self._columns if column.mark == ","]:
            mixed = any(column.mark == "." for column in self._columns)
            where = f" in {listed([column.name for column in commas], 4)}" if mixed else ""
            remarks.append(f"Read commas as decimal marks{where}.")
        if grouped := {column.name: column.example for column in self._columns if column.example}:
            text, value = next(iter(grouped.values()))
            remarks.append(f"Read thousands in {listed(list(grouped), 4)}: {text} is {value:.15g}.")
        return remarks

    def _numbers(self, frame: pd.DataFrame) -> tuple[Floats, pd.Index]:
        """The used columns of the rows that are data, with NaN for what is missing."""
        values = np.empty((len(frame), len(self._columns)), order="F")
        words = np.zeros(values.shape, bool, order="F")
        for index, column in enumerate(self._columns):
            values[:, index], words[:, index] = column.numbers(frame[column.place], self._grid.delimiter)
        rows, data = frame.index, np.ones(len(frame), bool)
        for at in np.flatnonzero(words.any(axis=1)):
            if not self._is_aside(frame.iloc[at].dropna(), values[at]):
                self._refuse_word(frame.iloc[at], words[at])
            data[at] = False
        if data.any():
            kept = slice(None) if data.all() else data  # a slice copies nothing
            self._measure(values[kept], rows[kept])
            data[kept] = ~self._summaries.among(frame.iloc[kept], values[kept])
        if not data.all():
            self._set_aside(list(rows[~data]))
            values, rows = values[data], rows[data]
        return values, rows

    def _is_aside(self, row: pd.Series, values: Floats) -> bool:
        texts = list(filter(None, map(text_of, row)))
        note = np.isnan(values).all() and (len(texts) == 1 or texts[0].startswith("#"))
        return note or LABEL.fullmatch(texts[0]) is not None or texts == self._header

    @property
    def _header(self) -> list[str]:
        return list(filter(None, self._layout.header or ()))

    def _set_aside(self, rows: list[int]) -> None:
        self._asides, self._aside_count = (self._asides + rows)[:3], self._aside_count + len(rows)

    def _refuse_word(self, row: pd.Series, words: Bools) -> None:
        column = self._columns[words.argmax()]
        way_out = "" if column is self._columns[-1] else ", or leave the column out with --features"
        raise InputError(
            f"{_cell(row.name, column)} holds {quoted(row[column.place])}, not a number like the others. "
            f"Correct it or empty it{way_out}."
        )

    def _measure(self, values: Floats, rows: pd.Index) -> None:
        sizes = np.abs(values)
        self._largest = np.fmax(self._largest, np.fmax.reduce(sizes, axis=0))
        if (self._largest > self._ceilings).any():
            at, index = np.argwhere(sizes > self._ceilings)[0]
            where, value = _cell(rows[at], self._columns[index]), values[at, index]
            if np.isinf(value):
                raise InputError(f"{where} is infinite, which no fit can use. Correct it or empty it.")
            raise InputError(f"{where} holds {exact(value)}{self._beyond(index, 'above', 1)}")

    def _beyond(self, index: int, side: str, sign: int) -> str:
        power = self._powers[index]
        limit = f"{side} the limit of {number(limits.TABLE_MAGNITUDE**sign)}"
        if power == 1:
            return f", {limit}. Change its units."
        return f", whose power {power} is {limit}. Change its units or lower --degree."

    def _complete(self, values: Floats) -> Floats:
        gaps = np.isnan(values)
        if not gaps.any():
            return values
        incomplete = gaps.any(axis=1)
        self._gaps += gaps.sum(axis=0)
        self.incomplete += int(incomplete.sum())
        return values[~incomplete]

    def _check_columns(self) -> None:
        for index, column in enumerate(self._columns):
            name, largest = shortened(column.name), self._largest[index]
            if 0 < largest < 1 / self._ceilings[index]:
                raise InputError(
                    f"Column {name} reaches only {exact(largest)}{self._beyond(index, 'below', -1)}"
                )
            if len(column.units) > 1:
                units = sorted(column.units)[:2]
                cells = sorted(column.units[unit] for unit in units)
                raise InputError(
                    f"Column {name} mixes {joined([unit or 'plain numbers' for unit in units])}: "
                    f"{joined([f'row {count(row)} holds {quoted(cell)}' for row, cell in cells])}. "
                    "Write all its values the same way."
                )


def _cell(row: int, column: Column) -> str:
    return f"Row {count(row)} of column {shortened(column.name)}"
