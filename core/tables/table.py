"""A table once it has been read: its fit, reduced, and what was left out on the way."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from condtui.core import limits
from condtui.core.arrays import Floats
from condtui.core.errors import InputError
from condtui.core.fitting.design import Design
from condtui.core.fitting.reduction import Reducer
from condtui.core.names import listed
from condtui.core.progress import Progress
from condtui.core.tables.columns import DEFAULT_TARGETS, select
from condtui.core.tables.layout import find_layout
from condtui.core.tables.request import TableRequest
from condtui.core.tables.rows import RowReader
from condtui.core.tables.source import open_grid
from condtui.core.text import count, counted, plain

_REMEMBERED = 4
_tables: dict[TableRequest, "Table"] = {}


@dataclass(frozen=True, eq=False)
class Table:
    design: Design
    features: tuple[str, ...]  # the file's columns, before any powers are taken
    skipped: dict[str, str]  # each unused column, with the reason
    rows_dropped: int
    rows_incomplete: int  # those of them that were dropped for a gap
    reading: tuple[str, ...]  # what was dropped, skipped or retyped, in sentences
    reducer: Reducer
    values: Floats | None  # the rows used, with the target last, unless there are too many to keep

    def remarks(self) -> list[str]:
        """What anyone who sees a count for this table should know."""
        redundant = self.design.redundant
        if not redundant:
            return list(self.reading)
        verb = "adds" if len(redundant) == 1 else "add"
        remark = f"{listed(redundant, 4)} {verb} nothing to the other columns, so the weights are not unique."
        return [*self.reading, plain(remark)]


def table_of(request: TableRequest, progress: Progress | None = None, reread: bool = False) -> Table:
    """The table that the request names, read only once. `progress` hears of bytes, or a workbook's rows."""
    known = _tables.pop(request, None)
    _tables[request] = known if known and not reread else _read(request, progress)
    if len(_tables) > _REMEMBERED:
        del _tables[next(iter(_tables))]
    return _tables[request]


def _read(request: TableRequest, progress: Progress | None) -> Table:
    with open_grid(request.data, request.sheet, progress or (lambda done, total: None)) as grid:
        wanted = [request.target] if request.target else DEFAULT_TARGETS
        layout = find_layout(grid.head, [*wanted, *request.features], grid.delimiter == " ")
        selection = select(grid, layout, request.target, request.features)
        features = tuple(column.name for column in selection.features)
        if (terms := len(features) * request.degree) > limits.TABLE_TERMS:
            raise InputError(
                f"The fit would have {count(terms)} columns, and the limit is {count(limits.TABLE_TERMS)}. "
                f"Choose fewer with --features{', or lower --degree' * (request.degree > 1)}."
            )
        reducer = Reducer(features, selection.target.name, request.degree, not request.no_intercept)
        rows = RowReader(grid, layout, selection, request.degree)
        values = _reduce(rows, reducer)
    if reducer.rows < len(reducer.names):
        why = f" {rows.remarks()[0]}" if rows.incomplete else ""
        unknowns = counted(len(reducer.names), "coefficient")
        raise InputError(
            f"{counted(reducer.rows, 'row')} cannot settle {unknowns}.{why} "
            f"Add rows, or choose fewer --features{' or a lower --degree' * (request.degree > 1)}."
        )
    design = reducer.design()
    if not design.rank:
        raise InputError("Every feature is all zeros, so there is nothing to fit. Choose other --features.")
    reading = [
        *grid.remarks,
        *layout.remarks,
        *selection.remarks,
        *_skips(selection.skipped),
        *rows.remarks(),
    ]
    sentences = tuple(map(plain, reading))
    return Table(
        design, features, selection.skipped, rows.dropped, rows.incomplete, sentences, reducer, values
    )


def _reduce(blocks: Iterable[Floats], reducer: Reducer) -> Floats | None:
    """Feed the reducer, and return all the rows if they are few enough to refine the fit with."""
    blocks, held, size = iter(blocks), [], 0
    for block in blocks:
        held.append(block)
        if (size := size + len(block) * len(reducer.names)) > limits.REFINED_VALUES:
            break
    if not held:
        return None
    # The reducer centers on its first batch, so the more of the table that is, the better.
    values, held = np.vstack(held), []
    reducer.add(values[:, :-1], values[:, -1])
    for values in blocks:
        reducer.add(values[:, :-1], values[:, -1])
    return values if size <= limits.REFINED_VALUES else None


def _skips(skipped: dict[str, str]) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for name, reason in skipped.items():
        by_reason.setdefault(reason, []).append(name)
    groups = [f"{listed(names)} ({reason})" for reason, names in by_reason.items()]
    if len(groups) > 6:
        groups[5:] = [f"{sum(map(len, list(by_reason.values())[5:]))} more"]
    return [f"Skipped {'; '.join(groups)}."] * bool(groups)
