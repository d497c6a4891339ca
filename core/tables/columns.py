"""Turning the cells of the used columns into numbers, a block of rows at a time."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from condtui.core.arrays import Bools, Floats, Ints
from condtui.core.errors import InputError
from condtui.core.names import folded, joined, listed, shortened
from condtui.core.tables import limits
from condtui.core.tables.cells import (
    GROUPING,
    TRUTH,
    Cell,
    Kind,
    is_whole,
    kind_of,
    label_of,
    mark_shown,
    quoted,
    text_of,
    uniform_values,
    value_of,
    without_suffix,
)
from condtui.core.tables.choice import ColumnChoice
from condtui.core.tables.dates import day_comes_first, days_of
from condtui.core.tables.table import GAP_LABEL, Origin, UsedColumn
from condtui.core.text import count

# Labels in dropped rows do not count, so more are held than can be coded. Past this, every cell is new.
_MOST_LABELS_HELD = 200 * limits.LABELS
_BARE = {mark: re.compile(rf"[-+]?[0-9]*[{mark}]?[0-9]*(?:[eE][-+]?[0-9]+)?") for mark in GROUPING}


class ColumnReaders:
    """Each used column has a reader, which gives its values, NaN for a gap, and the cells it cannot read."""

    def __init__(
        self, choice: ColumnChoice, heads: Mapping[UsedColumn, Sequence[Cell]], origin: Origin
    ) -> None:
        """`heads` has the first cells of each column that is used, or is fit to show the decimal mark."""
        self._choice = choice
        bare = {
            each: without_suffix(cells, each.suffix) for each, cells in heads.items() if each.kind == "number"
        }
        shown = {mark for cells in bare.values() if (mark := mark_shown(cells)[0])}
        self._readers: list[_NumberReader | _LabelReader | _DateReader] = []
        typed = origin.format in ("text", "workbook")
        for column in choice.used:
            if column.kind == "text":
                self._readers.append(_LabelReader(column, column is choice.target, typed))
            elif column.kind == "date":
                self._readers.append(_DateReader(column, heads[column]))
            else:
                self._readers.append(_NumberReader(column, bare[column], shown, origin.delimiter))
        self._numeric = [reader for reader in self._readers if isinstance(reader, _NumberReader)]

    @property
    def mark(self) -> str:
        """The decimal mark that most columns have."""
        marks = [reader.mark for reader in self._numeric]
        return "," if marks.count(",") > marks.count(".") else "."

    def read(self, frame: pd.DataFrame) -> tuple[Floats, Bools]:
        """The features and the target, which is 0 if there is none, and the cells that could not be read."""
        values = np.zeros((len(frame), len(self._choice.features) + 1), order="F")
        unread = np.zeros(values.shape, bool, order="F")
        for at, reader in enumerate(self._readers):
            values[:, at], unread[:, at] = reader.read(frame[reader.column.place])
        return values, unread

    def refusal(self, row: pd.Series, unread: Bools) -> InputError:
        column = self._choice.used[unread.argmax()]
        way_out = "" if column is self._choice.target else ", or leave the column out with --exclude"
        return InputError(
            f"Row {count(row.name)} of column {shortened(column.name)} holds {quoted(row[column.place])}, "
            f"not a {column.kind} like the others. Correct it or empty it{way_out}."
        )

    def remarks(self) -> list[str]:
        remarks = [each.remark for each in self._readers if isinstance(each, _LabelReader) and each.remark][
            :2
        ]
        readers = self._numeric
        for unit in sorted({unit for reader in readers for unit in reader.units} - {""}):
            names = listed([reader.column.name for reader in readers if unit in reader.units], 4)
            how = "true and false as 1 and 0" if unit == TRUTH else f"the numbers without their {unit}"
            remarks.append(f"Read {how} in {names}.")
        if commas := [reader.column.name for reader in readers if reader.mark == ","]:
            where = f" in {listed(commas, 4)}" if any(reader.mark == "." for reader in readers) else ""
            remarks.append(f"Read commas as decimal marks{where}.")
        if grouped := {reader.column.name: reader.example for reader in readers if reader.example}:
            text, value = next(iter(grouped.values()))
            remarks.append(f"Read thousands in {listed(list(grouped), 4)}: {text} is {value:.15g}.")
        return remarks


class _LabelReader:
    def __init__(self, column: UsedColumn, is_target: bool, typed: bool) -> None:
        """`typed` says that people may have written the labels, and one label in two ways."""
        self.column, self._is_target, self._typed = column, is_target, typed
        self._codes: dict[str, int] = {}
        self._by_letters: dict[str, str] = {}
        self.remark = ""

    def read(self, cells: pd.Series) -> tuple[Floats, bool]:
        if len(self._codes) > _MOST_LABELS_HELD:
            return len(self._codes) + np.arange(len(cells), dtype=float), False
        places, written = pd.factorize(cells, use_na_sentinel=False)
        return np.array([self._code(cell) for cell in written.tolist()], float)[places], False

    def _code(self, cell: Cell) -> float:
        label = None if cell is None else label_of(cell)
        if label is None and self._is_target:
            return np.nan
        self.column.decorated |= label not in (None, text_of(cell))
        label = label or GAP_LABEL
        if label in self._codes:
            return self._codes[label]
        twin = self._by_letters.setdefault(folded(label), label) if self._typed else label
        # Male and male are one word, but in short codes the case may be the point, as in Aa and aa.
        same = twin != label and (len(label) > 2 or label.lower() == "no")
        self._codes[label] = self._codes[twin] if same else len(self.column.labels)
        if not same:
            self.column.labels.append(label)
        if twin != label:
            self.column.decorated |= same
            how = "one label" if same else "different labels"
            self.remark = (
                f"Read {quoted(twin)} and {quoted(label)} as {how} in {shortened(self.column.name)}."
            )
        return self._codes[label]


class _DateReader:
    def __init__(self, column: UsedColumn, head: Sequence[Cell]) -> None:
        self.column = column
        column.day_first = day_comes_first(column.name, head)

    def read(self, cells: pd.Series) -> tuple[Floats, Bools]:
        places, written = pd.factorize(cells)
        days = days_of(pd.Series(written), self.column.day_first)
        unread = np.isnan(days)
        unread[unread] = [kind_of(cell) not in (Kind.EMPTY, Kind.MISSING) for cell in written[unread]]
        return _spread(days, unread, places)


class _NumberReader:
    def __init__(self, column: UsedColumn, head: Sequence[Cell], elsewhere: set[str], delimiter: str) -> None:
        self.column, self._delimiter = column, delimiter
        self.mark: str | None = None  # the decimal mark, once a cell has shown it
        # What was written beside its numbers, if only "", each with the first row and cell to have it.
        self.units: dict[str, tuple[int, Cell]] = {}
        self.example: tuple[str, float] | None = None  # a cell that another convention would read differently
        self._settle_mark(head, elsewhere)

    def read(self, cells: pd.Series) -> tuple[Floats, Bools | bool]:
        if cells.dtype.kind in "fiu":
            parsed = cells.to_numpy(float, na_value=np.nan)
            if "" not in self.units and (sized := np.abs(parsed) > 0).any():
                self._note_unit("", cells.index[sized.argmax()], parsed[sized.argmax()])
            return parsed, False
        places, written = pd.factorize(cells.to_numpy(object))
        # Once earlier blocks have shown how the column is written, one match vouches for a whole block.
        known = len(self.units) == 1 and (self.example or "" not in self.units)
        if known and (uniform := uniform_values(written, self.mark or ".", *self.units)):
            return np.array([*uniform, np.nan])[places], False
        suffix = self.column.suffix
        bare = without_suffix(written, suffix)
        if self.mark is None:
            self._settle_mark(bare, set())
        found, grouping = [value_of(cell, self.mark or ".") for cell in bare], GROUPING[self.mark or "."]
        for place, (cell, text, each) in enumerate(zip(written, bare, found, strict=True)):
            if each is None or each[0] != each[0]:
                continue
            unit = each[1] + suffix if text_of(cell).endswith(suffix) else each[1]
            # A bare 0 is the same in any unit.
            if unit not in self.units and (unit or each[0]):
                self._note_unit(unit, cells.index[(places == place).argmax()], cell)
            if not self.example and isinstance(text, str) and grouping in text and each[0]:
                self.example = text.strip(), each[0]
            if not self.column.decorated and (unit or isinstance(cell, str)):
                self.column.decorated = bool(unit) or not _BARE[self.mark or "."].fullmatch(text_of(cell))
        values = np.array([each[0] if each else np.nan for each in found])
        return _spread(values, np.array([each is None for each in found], bool), places)

    def _note_unit(self, unit: str, row: int, cell: Cell) -> None:
        self.units[unit] = row, cell
        if len(self.units) > 1:
            cells = [f"row {count(row)} holds {quoted(cell)}" for row, cell in self.units.values()]
            raise InputError(
                f"Column {shortened(self.column.name)} mixes "
                f"{joined([unit or 'plain numbers' for unit in sorted(self.units)])}: {joined(cells)}. "
                "Write all its values the same way."
            )

    def _settle_mark(self, cells: Sequence[Cell], elsewhere: set[str]) -> None:
        """Take the decimal mark from these cells, or failing that from the marks seen `elsewhere`."""
        self.mark, doubtful = mark_shown(cells)
        if self.mark is None and len(elsewhere) == 1:
            (self.mark,) = elsewhere
        elif doubtful:
            # Beside 950, the point in 1.200 may well group thousands, unless commas delimit the cells.
            usual = self._delimiter not in (";", "") and "." in doubtful and not any(map(is_whole, cells))
            if not usual and self._delimiter != ",":
                raise InputError(
                    f"In column {shortened(self.column.name)}, {quoted(doubtful)} could have decimals or "
                    "thousands. Save it with no thousands separators, or with other than three decimals."
                )
            self.mark = "."
        self.column.mark = self.mark or "."


def _spread(values: Floats, unread: Bools, places: Ints) -> tuple[Floats, Bools]:
    """From the different cells to all of them. A gap's place is −1, which picks the entry added here."""
    return np.append(values, np.nan)[places], np.append(unread, False)[places]
