"""A caller's array of numbers as rows, which needs no parsing and no pandas."""

from collections.abc import Iterator
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

from condtui.core.errors import InputError
from condtui.core.progress import Progress
from condtui.core.tables import limits
from condtui.core.tables.assembly import Block
from condtui.core.tables.choice import Candidate, choose
from condtui.core.tables.request import TableRequest
from condtui.core.tables.table import Origin, UsedColumn
from condtui.core.text import count

_BLOCK_ROWS = 8192  # few enough to stay in the cache from one pass to the next
_GAPS = ("", "nan", "<NA>", "NaT")


def as_array(data: Any, name: str) -> NDArray[Any]:
    if hasattr(data, "toarray"):
        raise InputError(f"{name} is a sparse matrix. Pass {name}.toarray().")
    if np.ma.isMaskedArray(data):
        return np.ma.filled(data.astype(float if data.dtype.kind in "biuf" else object), np.nan)
    try:
        array = np.asarray(data)
    except (ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"{name} cannot be made an array: {error}") from None
    if array.dtype.kind == "c":
        raise InputError(f"{name} holds complex numbers. Pass their real and imaginary parts as columns.")
    return array


def as_matrix(data: Any, name: str = "X") -> NDArray[Any]:
    array = as_array(data, name)
    if array.ndim not in (1, 2) or not array.size:
        raise InputError(
            f"{name} has the shape {array.shape}. It needs a row for each observation, "
            "and a column for each feature."
        )
    return array.reshape(len(array), -1)


def as_target(y: Any, rows: int, place: int) -> tuple[UsedColumn, NDArray[Any]]:
    """The target's column, and its numbers or the codes of its labels, with NaN for a gap."""
    array = as_array(y, "y")
    if array.shape not in ((rows,), (rows, 1)):
        raise InputError(f"y has the shape {array.shape}. It needs one value for each of {count(rows)} rows.")
    name = y.columns[0] if hasattr(y, "columns") else getattr(y, "name", None)
    column = UsedColumn(name if isinstance(name, str) and name else "y", place)
    if array.dtype.kind == "m":
        array, column.decorated = array / np.timedelta64(1, "D"), True
    categorical = str(getattr(y, "dtype", "")) == "category"
    if array.dtype.kind in "biuf" and not categorical:
        return column, array.reshape(rows)
    cells = array.reshape(rows).tolist()
    # pandas's gaps are told by their spelling, so as not to import it.
    filled = [cell for cell in dict.fromkeys(cells) if cell is not None and str(cell) not in _GAPS]
    if categorical or not all(isinstance(cell, Number | np.bool_) for cell in filled):
        column.kind = "text"
        column.labels = [
            cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell) for cell in filled
        ]
    values = {cell: code if column.labels else float(cell) for code, cell in enumerate(filled)}
    return column, np.array([values.get(cell, np.nan) for cell in cells], float)


def check_columns(columns: int) -> None:
    if columns > limits.COLUMNS:
        raise InputError(
            f"The table has {count(columns)} columns, and the limit is {count(limits.COLUMNS)}. "
            "Save only the columns that you need."
        )


def numeric_array(X: Any) -> NDArray[Any] | None:
    """X as a matrix, unless it has names or text to be read."""
    if isinstance(X, dict) or hasattr(X, "columns") or hasattr(X, "to_frame"):
        return None
    matrix = as_matrix(X)
    return matrix if matrix.dtype.kind in "biuf" else None


class ArrayRows:
    """The columns are x0, x1 and so on, as scikit-learn names them."""

    def __init__(self, X: NDArray[Any], y: Any, request: TableRequest, progress: Progress) -> None:
        check_columns(width := X.shape[1])
        self._X, self._progress = X, progress
        self.origin = Origin("array", "X", width=width)
        columns = [UsedColumn(f"x{place}", place) for place in range(width)]
        if y is not None:
            target, self._y = as_target(y, len(X), width)
            columns.append(target)
        choice = choose(list(map(Candidate, columns)), request, None if y is None else width)
        self.columns, self.target, self.skipped = choice
        if self.target is None:
            self._y = np.zeros(len(X))
        elif y is None:
            self._y = X[:, self.target.place]

    def blocks(self) -> Iterator[Block]:
        rows, places = len(self._X), [column.place for column in self.columns]
        picked = slice(None) if places == list(range(self._X.shape[1])) else places
        for first in range(0, rows, _BLOCK_ROWS):
            last = min(first + _BLOCK_ROWS, rows)
            values = np.empty((last - first, len(places) + 1), order="F")
            values[:, :-1], values[:, -1] = self._X[first:last, picked], self._y[first:last]
            yield Block(values, np.arange(first, last), last / rows)
            self._progress(last, rows)

    def remarks(self) -> list[str]:
        return []
