"""Tables whose columns already have names and types: DataFrames, Parquet and numpy's files."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import chain
from typing import IO, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from condtui.core.errors import InputError
from condtui.core.fitting.reduction import distinct
from condtui.core.names import listed, matches
from condtui.core.progress import Progress
from condtui.core.tables.arrays import as_matrix, as_target, check_columns
from condtui.core.tables.assembly import Block
from condtui.core.tables.cells import Cell
from condtui.core.tables.choice import (
    DEFAULT_TARGETS,
    NESTED,
    Candidate,
    choose,
    evident_target,
    named_like_id,
)
from condtui.core.tables.columns import ColumnReaders
from condtui.core.tables.grid import HEAD_ROWS
from condtui.core.tables.kinds import judged
from condtui.core.tables.request import InMemory, TableRequest
from condtui.core.tables.table import Origin, UsedColumn

_BLOCK_ROWS = 32_768


class FrameRows:
    """Every row is data: unlike a saved sheet, such a table has no titles, notes or totals to look for."""

    def __init__(
        self,
        frames: Iterable[pd.DataFrame],
        rows: int,
        origin: Origin,
        request: TableRequest,
        default_target: int | None,
        progress: Progress,
    ) -> None:
        self._frames, self._rows, self._progress = iter(frames), rows, progress
        first = next(self._frames, None)
        if first is None or first.empty:
            raise InputError("The table is empty. It needs a row for each observation.")
        check_columns(first.shape[1])
        self._first, self.origin, origin.width = first, origin, first.shape[1]
        candidates, heads = [], {}
        for place, name in enumerate(distinct([str(name).strip() for name in first.columns])):
            candidate, head = _judged(name, place, first.iloc[:, place], len(first) == rows)
            candidates.append(candidate)
            heads[candidate.column] = head
        choice = choose(candidates, request, default_target)
        self.columns, self.target, self.skipped = choice
        self._durations = [each for each in choice.used if first.dtypes.iloc[each.place].kind == "m"]
        self._readers = ColumnReaders(choice, {column: heads[column] for column in choice.used}, origin)

    def blocks(self) -> Iterator[Block]:
        done = 0
        for whole in chain([self._first], self._frames):
            whole = whole.set_axis(range(whole.shape[1]), axis=1).set_axis(range(done, done + len(whole)))
            for column in self._durations:
                whole[column.place] = whole[column.place] / pd.Timedelta(days=1)
            for first in range(0, len(whole), _BLOCK_ROWS):
                frame = whole.iloc[first : first + _BLOCK_ROWS]
                values, unread = self._readers.read(frame)
                for at in np.flatnonzero(unread.any(axis=1))[:1]:
                    raise self._readers.refusal(frame.iloc[at], unread[at])
                done += len(frame)
                yield Block(values, frame.index.to_numpy(), done / self._rows)
                self._progress(done, self._rows)

    def remarks(self) -> list[str]:
        names = [column.name for column in self._durations]
        return [*self._readers.remarks(), *([f"Read {listed(names, 4)} in days."] if names else [])]


def _judged(name: str, place: int, cells: pd.Series, whole: bool) -> tuple[Candidate, list[Cell]]:
    """What the column holds, by its type where that says, and its first cells if they had to be looked at."""
    if cells.dtype.kind == "c":
        raise InputError(f"Column {name} holds complex numbers. Give its real and imaginary parts instead.")
    head = cells.iloc[:HEAD_ROWS].dropna()
    head = head if len(head) > HEAD_ROWS / 2 else cells.dropna().iloc[:HEAD_ROWS]
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return Candidate(UsedColumn(name, place, "text")), []
    if cells.dtype.kind == "m":
        return Candidate(UsedColumn(name, place, decorated=True)), []
    if cells.dtype.kind in "fiu" and len(head) and not (named_like_id(name) or name.startswith("Unnamed")):
        return Candidate(UsedColumn(name, place)), []
    if not all(isinstance(cell, Hashable) for cell in head):
        return Candidate(UsedColumn(name, place), NESTED), []
    return judged(name, place, head.tolist(), whole), head.tolist()


def rows_in_memory(data: InMemory, request: TableRequest, progress: Progress) -> FrameRows:
    frame, default = _as_frame(data.X), None
    if data.y is not None:
        default = frame.shape[1]
        column, y = as_target(data.y, len(frame), default)
        cells = np.array([*column.labels, None])[np.nan_to_num(y, nan=-1).astype(int)] if column.labels else y
        cells = np.asarray(data.y).ravel() if column.decorated else cells  # durations, which keep their type
        frame = frame.copy(deep=False)
        frame.insert(default, column.name, pd.Categorical(cells) if column.labels else cells, True)
    origin = Origin("frame", "DataFrame") if hasattr(data.X, "columns") else Origin("array", "X")
    return FrameRows([frame], len(frame), origin, request, default, progress)


def _as_frame(X: Any) -> pd.DataFrame:
    if isinstance(X, pd.DataFrame | pd.Series | dict):
        try:
            return pd.DataFrame(X)
        except ValueError as error:
            raise InputError(f"X cannot be made a table: {error}.") from None
    if hasattr(X, "to_pandas"):  # polars and Arrow
        return pd.DataFrame(X.to_pandas())
    return _frame_of(as_matrix(X), "x", 0)


def _frame_of(matrix: NDArray[Any], prefix: str, first: int) -> pd.DataFrame:
    """A record array keeps its fields' names, and other columns are numbered."""
    if matrix.dtype.names:
        return pd.DataFrame({name: _native(matrix[name].reshape(len(matrix))) for name in matrix.dtype.names})
    names = [f"{prefix}{first + place}" for place in range(matrix.shape[1])]
    return pd.DataFrame(_native(matrix), columns=names, copy=False).infer_objects()


def _native(array: NDArray[Any]) -> NDArray[Any]:
    return array.astype(str if array.dtype.kind == "S" else array.dtype.newbyteorder("="), copy=False)


def parquet_rows(file: IO[bytes], origin: Origin, request: TableRequest, progress: Progress) -> FrameRows:
    try:
        from pyarrow import ArrowException  # type: ignore[import-untyped, unused-ignore]
        from pyarrow.parquet import ParquetFile  # type: ignore[import-untyped, unused-ignore]
    except ImportError:
        raise InputError(
            "Reading Parquet needs pyarrow, which is the extra condtui[parquet]. Run: pip install pyarrow"
        ) from None

    def frames() -> Iterator[pd.DataFrame]:
        try:
            yield from (batch.to_pandas() for batch in parquet.iter_batches(_BLOCK_ROWS))
        except ArrowException as error:
            raise _damaged(origin, error) from None

    try:
        parquet = ParquetFile(file)
        names = list(map(str, parquet.schema_arrow.empty_table().to_pandas().columns))
    except ArrowException as error:
        raise _damaged(origin, error) from None
    return FrameRows(
        frames(), parquet.metadata.num_rows, origin, request, evident_target(names, True), progress
    )


def numpy_rows(file: IO[bytes], origin: Origin, request: TableRequest, progress: Progress) -> FrameRows:
    try:
        loaded = np.load(file, allow_pickle=False)
        arrays = {"": loaded} if origin.format == "npy" else dict(loaded)
    except (ValueError, MemoryError) as error:
        if "allow_pickle" in str(error):
            raise InputError(
                f"{origin.name} holds Python objects, which are not safe to load. Save arrays of numbers."
            ) from None
        raise _damaged(origin, error) from None
    origin.arrays = _arrays_of_rows(arrays, request.target)
    if len(origin.arrays) == 1:
        matrix = as_matrix(arrays[origin.arrays[0]], origin.name)
        frame, named = _frame_of(matrix, "column", 1), bool(matrix.dtype.names)
    else:
        parts = [_frame_of(as_matrix(arrays[key], key), key, 0) for key in origin.arrays]
        parts = [
            part.set_axis([key], axis=1) if part.shape[1] == 1 else part
            for key, part in zip(origin.arrays, parts, strict=True)
        ]
        frame, named = pd.concat(parts, axis=1), True
    default = evident_target(list(frame.columns), named)
    rows = FrameRows([frame], len(frame), origin, request, default, progress)
    rows.skipped |= {key: "an array of another length" for key in arrays if key not in origin.arrays}
    return rows


def _arrays_of_rows(arrays: dict[str, NDArray[Any]], target: str | None) -> list[str]:
    """The arrays that are as long as the target or, if it is none of them, as the largest."""
    keys = list(arrays)
    found = [keys[at] for name in ([target] if target else DEFAULT_TARGETS) for at in matches(name, keys)]
    model = found[0] if found else max(keys, key=lambda key: arrays[key].size)
    return [key for key in keys if arrays[key].shape[:1] == arrays[model].shape[:1]]


def _damaged(origin: Origin, error: Exception) -> InputError:
    return InputError(
        f"Cannot read {origin.name} as {origin.format}: {str(error).rstrip('.')}. Save it again."
    )
