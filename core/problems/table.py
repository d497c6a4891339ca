"""A user's own table."""

from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from condtui.core.arrays import Floats
from condtui.core.errors import InputError
from condtui.core.objectives.bases import BASES
from condtui.core.objectives.fit import Dataset
from condtui.core.options import Option, OptionValues, values
from condtui.core.options.values import list_of, one_of
from condtui.core.problems import common
from condtui.core.problems.linear_model import (
    THREE_BASES,
    WITH_COEFFICIENTS,
    in_units,
    model_remarks,
    objective_in,
)
from condtui.core.problems.problem import QUADRATIC_PANES, Problem, Traits
from condtui.core.progress import Progress
from condtui.core.text import plain

if TYPE_CHECKING:
    from condtui.core.tables import Table

_GROUP = "Your own table"
# fmt: off
_OPTIONS = (
    Option("data", values.source, "", "FILE", "Fit this table: text, a workbook, Parquet or numpy.", _GROUP),
    Option("target", values.text, None, "COLUMN",
           "The column to predict. Default: y or target, or the last if there is no header.", _GROUP),
    Option("features", list_of(values.text), (), "A,B", "The columns to predict from. Default: all others.",
           _GROUP),
    Option("exclude", list_of(values.text), (), "A,B", "Columns to leave out.", _GROUP),
    Option("model", one_of(("linear", "logistic")), None, "NAME",
           "linear or logistic. Default: logistic for a target with two values or text labels.", _GROUP),
    Option("no-intercept", values.flag, False, "", "Fit without a constant term.", _GROUP),
    Option("sheet", values.text, None, "NAME", "The sheet of a workbook.", _GROUP),
)
# fmt: on


def read_table(values: OptionValues, progress: Progress | None = None, reread: bool = False) -> "Table":
    """The table that the options name, read only once."""
    from condtui.core.tables import TableRequest, table_of  # which no other problem should wait for

    request = TableRequest(
        data=values.data,
        target=values.target,
        features=values.features,
        exclude=values.exclude,
        degree=values.degree,
        no_intercept=values.no_intercept,
        sheet=values.sheet,
        model=values.model,
        keep_rows=any(values.batch_size) or "sgd" in values.method,
    )
    return table_of(request, progress, reread)


def dataset_of(values: OptionValues) -> Dataset:
    table = read_table(values)
    return in_units(_dataset(table), table.column_units(values.units))


_datasets: "WeakKeyDictionary[Table, Dataset]" = WeakKeyDictionary()


def _dataset(table: "Table") -> Dataset:
    """The same one for as long as the table lives, and no longer: its rows may be large."""
    values = table.values

    def rows() -> Floats:
        assert values is not None, "the request asks for the rows wherever they are needed"
        return values

    if table not in _datasets:
        _datasets[table] = Dataset(table.design, rows, tuple(map(str, table.classes)))
    return _datasets[table]


def _traits(values: OptionValues) -> Traits:
    if not values.data:
        raise InputError("The table problem needs --data FILE.")
    if not values.degree:
        raise InputError("degree must be at least 1 for a table.")
    title = plain(Path(values.data).name if isinstance(values.data, str) else values.data.name)
    return Traits(title, (*QUADRATIC_PANES, "fit", "columns", "drift"), WITH_COEFFICIENTS)


def _remarks(values: OptionValues) -> list[str]:
    return [*read_table(values).remarks(), *model_remarks(dataset_of(values), values)]


TABLE = Problem(
    "table",
    lambda values, basis, ridge: objective_in(dataset_of(values), values, basis, ridge),
    _traits,
    (
        common.KAPPA,
        *_OPTIONS,
        common.DEGREE,
        common.UNITS,
        common.RIDGE,
        common.BATCH_SIZE,
        common.SEED,
        common.LOSS,
        common.START,
    ),
    tuple(BASES),
    defaults=lambda given: {"basis": THREE_BASES, "stop": "weights"},
    remarks=_remarks,
    implied_by="data",
    swept="units",
    load=read_table,
    data_options=(*_OPTIONS, common.DEGREE),
)
