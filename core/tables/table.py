"""A table once it has been read: its fit, reduced, how it was read, and what was left out on the way."""

from dataclasses import dataclass, field
from shlex import quote
from typing import Literal

import numpy as np

from condtui.core.arrays import Floats, Ints
from condtui.core.errors import InputError
from condtui.core.fitting.design import Design, Units
from condtui.core.fitting.reduction import Reducer
from condtui.core.names import listed, shortened
from condtui.core.tables import limits
from condtui.core.tables.request import TableRequest
from condtui.core.text import exact, number, plain

GAP_LABEL = "(missing)"
Format = Literal["text", "workbook", "parquet", "npy", "npz", "array", "frame"]


@dataclass(eq=False)
class UsedColumn:
    """A column that the fit uses, and how its cells became numbers. It is filled in as the rows are read."""

    name: str
    place: int  # among the source's columns, from 0, which in a sheet is column A
    kind: Literal["number", "text", "date"] = "number"
    labels: list[str] = field(default_factory=list)  # of text; in the end sorted, with any gap last
    starts_empty: bool = False  # so that it is only tried as text, and skipped if it holds numbers
    mark: str = "."  # the decimal mark
    suffix: str = ""  # a unit that follows its numbers
    day_first: bool = False  # for dates such as 01/02/2024
    decorated: bool = False  # whether it took more than pandas to read: units, thousands, labels in two cases


@dataclass(eq=False)
class Origin:
    """Where the rows came from, in enough detail to write code that reads them again."""

    format: Format
    name: str  # to show
    path: str | None = None  # None for standard input and for data in memory
    compression: str | None = None  # as pandas names it
    member: str | None = None  # the file inside a zip archive
    encoding: str = "utf-8"
    delimiter: str = ","  # a space stands for runs of blanks
    quote: str = '"'
    sheet: str | None = None
    arrays: list[str] = field(default_factory=list)  # those of an npz file that lie side by side
    width: int = 0
    rows_above: int = 0  # the rows before the first of data, with any header
    rows_aside: list[int] = field(default_factory=list)  # totals and notes among the data, from 1
    margin: int = 0  # the empty columns at the left of a sheet
    caveats: list[str] = field(default_factory=list)  # what may lie behind an odd result or a refusal
    irregular: bool = False  # whether there are comments among the rows, merged cells or the like


@dataclass(frozen=True, eq=False)
class Table:
    request: TableRequest
    origin: Origin
    design: Design  # in the table's own units; for a logistic model, reduced on the index of the class
    reducer: Reducer
    model: str  # linear or logistic
    classes: tuple[str, ...]  # sorted, and empty for a linear model
    whole_values: int  # how many values the target takes, if they are a few whole numbers; otherwise 0
    columns: tuple[UsedColumn, ...]  # those that the features come from
    target: UsedColumn | None  # with none, the design's target is named "" and is all zeros
    features: tuple[str, ...]  # with text coded as COLUMN=LABEL, and before any powers are taken
    feature_columns: tuple[UsedColumn, ...]  # the column behind each feature
    reach: Floats  # the largest size of each feature, and last of the target
    values: Floats | None  # the features and then the target, unless the rows are many and not needed
    row_numbers: Ints | None  # of those rows: from 1 in a sheet or text file, and otherwise from 0
    skipped: dict[str, str]  # each unused column, with the reason
    rows_dropped: int
    rows_incomplete: int  # those of them that were dropped for a gap
    reading: tuple[str, ...]  # what was dropped, skipped, coded or retyped, in sentences

    @property
    def name(self) -> str:
        return self.origin.name

    @property
    def plainly_written(self) -> bool:
        """Whether pandas, told the origin and the decimal mark, finds the same rows and numbers."""
        columns = [column for column in (*self.columns, self.target) if column]
        if self.origin.rows_aside or self.origin.irregular or any(column.decorated for column in columns):
            return False
        return len({column.mark for column in columns if column.kind == "number"}) <= 1

    def remarks(self) -> list[str]:
        """What anyone who sees a count for this table should know."""
        redundant = self.design.redundant
        if not redundant:
            return list(self.reading)
        verb = "adds" if len(redundant) == 1 else "add"
        remark = f"{listed(redundant, 4)} {verb} nothing to the other columns, so the weights are not unique."
        return [*self.reading, plain(remark)]

    def column_units(self, units: Units) -> Units:
        """The factor on each of the design's columns. Refuses one that then lies past the limit.

        A feature's factor carries to its powers, unless a power has a factor of its own.
        """
        given, names = self.design.multipliers(units), self.design.features
        factors: dict[str, float] = {}
        for term, feature in enumerate(self.reducer.term_features):
            power = int(self.reducer.term_powers[term])
            with np.errstate(over="ignore", under="ignore"):
                carried = np.float64(given.get(names[term - power + 1], 1.0)) ** power
                factor = given.get(names[term], float(carried))
                size = self.reach[feature] ** power * abs(factor)
            if self.reach[feature] and not 1 / limits.MAGNITUDE <= size <= limits.MAGNITUDE:
                raise InputError(self._past_the_limit(feature, power, size, factor != 1))
            if factor != 1 and self.reach[feature]:
                factors[names[term]] = factor
        return tuple((factors | given).items())

    def _past_the_limit(self, feature: int, power: int, size: float, rescaled: bool) -> str:
        name, reach = shortened(self.features[feature]), self.reach[feature]
        side, limit = ("above", limits.MAGNITUDE) if size > 1 else ("below", 1 / limits.MAGNITUDE)
        what = "which is" if power == 1 else f"and its power {power} is"
        scaled = " in the units asked for" if rescaled else ""
        factor = number(np.clip(10 ** -np.floor(np.log10(reach)), 1e-30, 1e30))
        return (
            f"Column {name} reaches {exact(reach)}, {what} {side} the limit of {number(limit)}{scaled}. "
            f"Rescale it, as with --units {quote(f'{self.features[feature]}={factor}')}."
        )
