"""The ways in: each finds the source of rows that suits the data, and assembles its table."""

import os
from dataclasses import fields, replace
from typing import Any

from condtui.core.errors import InputError
from condtui.core.progress import Progress
from condtui.core.tables import limits
from condtui.core.tables.arrays import ArrayRows, numeric_array
from condtui.core.tables.assembly import assemble
from condtui.core.tables.request import MODELS, InMemory, TableRequest
from condtui.core.tables.table import Table

_REMEMBERED = 4
_tables: dict[TableRequest, Table] = {}


def table_of(request: TableRequest, progress: Progress | None = None, reread: bool = False) -> Table:
    """The table that the request names, read only once. `progress` hears of bytes or of rows."""
    if isinstance(ready := request.data, Table):
        request = _laid_over(request, ready.request)
        if _serves(ready, request):
            return ready
    known = None if reread else next((each for each in [*_tables.values()] if _serves(each, request)), None)
    table = known or _read(request, progress)
    _tables.pop(table.request, None)
    _tables[table.request] = table
    # Tables that keep their rows may be large, so together they are held to the limit for one.
    while len(_tables) > _REMEMBERED or (len(_tables) > 1 and _kept_values() > limits.KEPT_VALUES):
        _tables.pop(next(iter(_tables)), None)
    return table


def table_from(X: Any, y: Any = None, *, progress: Progress | None = None, **options: Any) -> Table:
    """A table from arrays, a DataFrame or a path, with or without a target. `options` are a request's."""
    for key in ("features", "exclude"):
        names = options.get(key)
        names = () if names is None else names.split(",") if isinstance(names, str) else names
        options[key] = tuple(map(str, names))
    if options.get("target") is not None:
        options["target"] = str(options["target"])
    if y is not None and (options.get("target") is not None or isinstance(X, str | os.PathLike)):
        raise InputError("Give the target once: as y beside an array or a DataFrame, or else by its name.")
    data = os.fspath(X) if isinstance(X, str | os.PathLike) else InMemory(X, y)
    return _read(TableRequest(data, needs_target=False, **options), progress)


def numeric_columns(request: TableRequest) -> tuple[str, ...]:
    """A file's columns of numbers but the target, identifiers included. Only its first rows are read."""
    from condtui.core.tables.source import open_rows

    assert isinstance(request.data, str)
    with open_rows(request.data, replace(request, numbers_only=True), lambda done, total: None) as source:
        return tuple(column.name for column in source.columns)


def _laid_over(request: TableRequest, earlier: TableRequest) -> TableRequest:
    given = {each.name: getattr(request, each.name) for each in fields(request)[1:]}
    blank = TableRequest("")
    changes = {key: value for key, value in given.items() if value != getattr(blank, key)}
    return replace(replace(earlier, **changes), degree=request.degree, no_intercept=request.no_intercept)


def _serves(table: Table, request: TableRequest) -> bool:
    """Whether reading again would give the same table. Standard input cannot be read twice."""
    same_model = request.model in (table.request.model, table.model)
    same_rest = (
        replace(request, model=table.request.model, keep_rows=table.request.keep_rows) == table.request
    )
    return same_model and same_rest and (table.values is not None or not request.keep_rows)


def _kept_values() -> int:
    return sum(table.values.size for table in [*_tables.values()] if table.values is not None)


def _read(request: TableRequest, progress: Progress | None) -> Table:
    if request.model not in (None, *MODELS):
        raise InputError(f"The model must be {' or '.join(MODELS)}, not {request.model!r}.")
    data, progress = request.data, progress or (lambda done, total: None)
    if isinstance(data, InMemory) and (array := numeric_array(data.X)) is not None:
        return assemble(ArrayRows(array, data.y, request, progress), request)
    # pandas takes longer to import than the app takes to start, or arrays to be reduced.
    from condtui.core.tables.frames import rows_in_memory
    from condtui.core.tables.source import open_rows

    if isinstance(data, InMemory):
        return assemble(rows_in_memory(data, request, progress), request)
    assert isinstance(data, str)
    with open_rows(data, request, progress) as source:
        return assemble(source, request)
