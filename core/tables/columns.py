"""Which columns are the target and the features, why the others are skipped, and how each is read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from condtui.core.arrays import Bools, Floats
from condtui.core.errors import InputError
from condtui.core.fitting.reduction import distinct
from condtui.core.names import find, listed, matches, shortened
from condtui.core.tables.cells import (
    GROUPING,
    Cell,
    Kind,
    common_suffix,
    is_quantity,
    is_whole,
    kind_of,
    mark_shown,
    quoted,
    text_of,
    uniform_values,
    value_of,
    without_suffix,
)
from condtui.core.tables.grid import Grid
from condtui.core.tables.layout import Layout

DEFAULT_TARGETS = ("y", "target")
_RESAVED_INDEX = re.compile(r"Unnamed: 0(\.\d+)?")
_DATE = re.compile(r"\d{1,4}([-/.])\w{1,3}\1\d{1,4}\b|\d\d?:\d\d")


@dataclass(eq=False)
class Column:
    place: int
    name: str
    cells: Sequence[Cell]  # those in the head
    unfit: str | None  # why it is no feature unless it is asked for
    suffix: str  # a unit that follows its numbers, already taken off `cells`
    mark: str | None = None  # the decimal mark, once a cell has shown it
    # What was written beside its numbers, if only "", each with the first row and cell to have it.
    units: dict[str, tuple[int, Cell]] = field(default_factory=dict)
    example: tuple[str, float] | None = None  # a cell that another convention would read differently

    def settle_mark(self, cells: Sequence[Cell], elsewhere: set[str], delimiter: str) -> None:
        """Take the decimal mark from these cells, or failing that from the marks seen `elsewhere`."""
        self.mark, doubtful = mark_shown(cells)
        if not doubtful:
            return
        # Beside 950, the point in 1.200 may well group thousands, unless commas delimit the cells.
        usual = delimiter not in (";", "") and "." in doubtful and not any(map(is_whole, cells))
        if len(elsewhere) == 1:
            (self.mark,) = elsewhere
        elif usual or delimiter == ",":
            self.mark = "."
        else:
            raise InputError(
                f"In column {shortened(self.name)}, {quoted(doubtful)} could have decimals or thousands. "
                "Save the numbers with no thousands separators, or with other than three decimals."
            )

    def numbers(self, cells: pd.Series, delimiter: str) -> tuple[Floats, Bools]:
        """The values of the cells, NaN where there is none, and which are words."""
        if cells.dtype.kind in "fiu":
            parsed = cells.to_numpy()
            if "" not in self.units and (sized := np.abs(parsed) > 0).any():
                self.units[""] = cells.index[sized.argmax()], parsed[sized.argmax()]
            return parsed, np.zeros(len(parsed), bool)
        codes, written = pd.factorize(cells.to_numpy(object))
        # Once earlier blocks have shown how the column is written, one match vouches for a whole block.
        known = len(self.units) == 1 and (self.example or "" not in self.units)
        if known and (uniform := uniform_values(written, self.mark or ".", *self.units)):
            return np.array([*uniform, np.nan])[codes], np.zeros(len(codes), bool)
        distinct_cells = without_suffix(written, self.suffix)
        if self.mark is None:
            self.settle_mark(distinct_cells, set(), delimiter)
        found = [value_of(cell, self.mark or ".") for cell in distinct_cells]
        for code, (cell, each) in enumerate(zip(written, found, strict=True)):
            suffixed = self.suffix and text_of(cell).endswith(self.suffix)
            unit = each[1] + self.suffix * bool(suffixed) if each else ""
            # A bare 0 is the same in any unit.
            if each and unit not in self.units and (unit or abs(each[0]) > 0):
                self.units[unit] = cells.index[(codes == code).argmax()], cell
        grouping = GROUPING[self.mark or "."]
        regrouped = (
            (cell.strip(), each[0])
            for cell, each in zip(distinct_cells, found, strict=True)
            if each and isinstance(cell, str) and grouping in cell and abs(each[0]) > 0
        )
        self.example = self.example or next(regrouped, None)
        # The code of a missing cell is −1, which picks the entry added at the end.
        values = np.array([each[0] if each else np.nan for each in found] + [np.nan])
        return values[codes], np.array([each is None for each in found] + [False])[codes]


@dataclass(frozen=True)
class Selection:
    features: list[Column]
    target: Column
    skipped: dict[str, str]  # each other column, with the reason
    remarks: list[str]

    @property
    def used(self) -> list[Column]:
        return [*self.features, self.target]


def select(grid: Grid, layout: Layout, target: str | None, features: Sequence[str]) -> Selection:
    columns, remarks = _columns(layout, grid.whole)
    names = [column.name for column in columns]
    predicted = _default_target(columns, layout) if target is None else columns[find(target, names)]
    chosen = list(dict.fromkeys(columns[find(name, names)] for name in _rejoined(features, names)))
    if predicted in chosen:
        raise InputError(f"{shortened(predicted.name)} is the target, so leave it out of --features.")
    chosen = chosen or [column for column in columns if column is not predicted and not column.unfit]
    for column in [predicted, *chosen]:
        if column.unfit in ("text", "dates", "empty"):
            raise InputError(
                f"Column {shortened(column.name)} has no numbers to fit ({column.unfit}). "
                f"Choose from {_numeric(columns)}."
            )
    if not chosen:
        raise InputError(
            f"There is no numeric column to predict {shortened(predicted.name)} from. "
            "Add one, or code a text column as numbers."
        )
    used = {predicted, *chosen}
    skipped = {column.name: column.unfit or "not in --features" for column in columns if column not in used}
    shown = {mark for column in columns if not column.unfit and (mark := mark_shown(column.cells)[0])}
    for column in [*chosen, predicted]:
        column.settle_mark(column.cells, shown, grid.delimiter)
        if column.mark is None and len(shown) == 1 and not any(mark_shown(column.cells)):
            (column.mark,) = shown
    return Selection(chosen, predicted, skipped, remarks)


def _columns(layout: Layout, whole: bool) -> tuple[list[Column], list[str]]:
    written = layout.header or [""] * layout.width
    given = [name or f"column{place + 1}" for place, name in enumerate(written)]
    columns: list[Column] = []
    for place, name in enumerate(distinct(given)):
        cells = [row[place] for row in layout.rows]
        suffix = common_suffix(cells)
        cells = without_suffix(cells, suffix)
        unfit = _unfit(cells, whole)
        if not written[place] and not any(map(text_of, cells)):
            continue  # a margin, or a delimiter at the end of each row
        if _RESAVED_INDEX.fullmatch(name) or (layout.header and not written[place]):
            unfit = "unnamed" if columns and not written[place] else "a row index"
        columns.append(Column(place, name, cells, unfit, suffix))
    renamed = [column.name for column in columns if column.name != given[column.place]]
    return columns, [f"Numbered the repeated names: {listed(renamed)}."] * bool(renamed)


def _unfit(cells: Sequence[Cell], whole: bool) -> str | None:
    kinds = list(map(kind_of, cells))
    numbers = kinds.count(Kind.NUMBER)
    words = [text_of(cell) for cell, kind in zip(cells, kinds, strict=True) if kind is Kind.WORD]
    if not numbers and not words:
        return "empty" if whole else f"empty in its first {len(cells)} rows"
    if not numbers:
        return "dates" if _DATE.match(words[0]) else "text"
    # A few stray words, or numbers in other units, leave a column numeric, so that their row is named.
    strays = [word for word in words if not is_quantity(word)]
    if numbers >= len(strays) and len(set(strays)) <= max(3, numbers / 10):
        return None
    return f"a mix of numbers and text such as {quoted(words[0])}"


def _numeric(columns: Sequence[Column]) -> str:
    return listed([column.name for column in columns if not column.unfit], 20) or "another table"


def _default_target(columns: Sequence[Column], layout: Layout) -> Column:
    if layout.header is None:
        return columns[-1]
    for name in DEFAULT_TARGETS:
        if found := matches(name, [column.name for column in columns]):
            return columns[found[0]]
    raise InputError(f"Name the column to predict with --target. Choose from {_numeric(columns)}.")


def _rejoined(parts: Sequence[str], names: Sequence[str]) -> list[str]:
    """The features asked for, where the option's commas have split names that hold one."""
    reach, wanted, at = 1 + max(name.count(",") for name in names), [], 0
    while at < len(parts):
        ends = range(min(at + reach, len(parts)), at + 1, -1)
        end = next((end for end in ends if matches(",".join(parts[at:end]), names)), at + 1)
        wanted.append(",".join(parts[at:end]))
        at = end
    return wanted
