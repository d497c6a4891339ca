"""Rows that hold the sum or the mean of rows above them, and so are not data."""

import re
from collections import Counter
from collections.abc import Collection

import numpy as np
import pandas as pd

from condtui.core.arrays import Bools, Floats
from condtui.core.tables.cells import quoted
from condtui.core.text import count

_SUMS = ("total", "totaal", "sum", "gesamt")
_MEANS = ("mean", "average", "avg", "mittelwert", "moyenne", "promedio")
_ENDING = r"(?:[sea]|me)?\b"
LABEL = re.compile(
    rf"\b(?:grand ?|sub-?|zwischen)?(?:{'|'.join(_SUMS)}|(?P<mean>{'|'.join(_MEANS)})){_ENDING}:?",
    re.IGNORECASE,
)
# In fewer rows than this, one may be the sum of the others by chance.
_FEWEST_TOTALLED = 5
# A summary may reach back to the top of the table, or to any of this many labelled rows.
_REACH = 200
# A label that has been wrong this much more often than right is a name, and is no longer checked.
_PATIENCE = 100
_EXACT = 1e-9


class Summaries:
    """Follows a table's blocks in order, keeping the running sums of its data."""

    def __init__(self, places: Collection[int]) -> None:
        """`places` are the used columns. Labels are looked for in the others."""
        self._places = set(places)
        # A tally is the sum of each column, over the number of its values.
        self._tally = np.zeros((2, len(places)))
        self._starts = self._tally[None]  # the tallies at the rows from which a summary may count
        self._credit = Counter[str]()
        self._names: set[str] = set()  # labels that have turned out to belong to data
        self.doubt: str | None = None  # a remark on the first labelled row that was kept

    def among(self, frame: pd.DataFrame, values: Floats) -> Bools:
        """Which rows of the next block are labelled as summaries, and have the numbers to match."""
        labels = self._labels(frame)
        found, tally, starts = self._scan(labels, values)
        # An ordinary row can lie at the mean by chance, so a label such as a grade must seldom be wrong.
        rows = Counter(labels.values())
        wrong = Counter(label for at, label in labels.items() if not found[at])
        if names := {label for label in wrong if _is_mean(label) and 5 * wrong[label] > rows[label]}:
            self._names |= names
            found, tally, starts = self._scan(labels, values)
        self._tally, self._starts = tally, starts
        if not self.doubt and (kept := [at for at in labels if not found[at]]):
            self.doubt = (
                f"Kept row {count(frame.index[kept[0]])}, labelled {quoted(labels[kept[0]])}, as data: "
                "its numbers do not show it to sum up the rows above."
            )
        return found

    def ends_in_total(self, last: Floats) -> bool:
        """Whether the last row of data, though it has no label, is exactly the sum of the others."""
        filled = np.isfinite(last) & (last != 0)
        sums, counts = self._tally[:, filled]
        matches = int(np.sum(np.abs(sums / last[filled] - 2) < _EXACT))
        return matches > max(1, filled.sum() / 2) and counts.max() > _FEWEST_TOTALLED

    def _labels(self, frame: pd.DataFrame) -> dict[int, str]:
        """The label of each row that has one, by ascending position."""
        labels: dict[int, str] = {}
        for place, kind in frame.dtypes.items():
            if place in self._places or kind.kind != "O":
                continue
            cells = np.asarray(frame[place], object)
            text = " ".join([cell for cell in set(cells.tolist()) if type(cell) is str]).lower()
            # Searching the whole column for the words is far faster than matching each cell.
            if any(word in text and re.search(word + _ENDING, text) for word in _SUMS + _MEANS):
                codes, written = pd.factorize(cells)
                known = [code for code, cell in enumerate(written) if _is_label(cell)]
                labels |= {at: written[codes[at]] for at in np.flatnonzero(np.isin(codes, known)).tolist()}
        return dict(sorted(labels.items()))

    def _scan(self, labels: dict[int, str], values: Floats) -> tuple[Bools, Floats, Floats]:
        """Which labelled rows are summaries, and the tally and the starts after the block."""
        found, tally, starts, counted = np.zeros(len(values), bool), self._tally, self._starts, 0
        for at, label in labels.items():
            if label in self._names or self._credit[label.lower()] < -_PATIENCE:
                continue
            tally = tally + _tally_of(values[counted:at])
            found[at] = _sums_up(values[at], tally - starts, _is_mean(label))
            self._credit[label.lower()] += 1 if found[at] else -1
            tally, counted = tally if found[at] else tally + _tally_of(values[at : at + 1]), at + 1
            starts = np.concatenate([starts[:1], starts[1:][-_REACH:], tally[None]])
        return found, tally + _tally_of(values[counted:]), starts


def _is_label(cell: object) -> bool:
    """Such as Total or North subtotal, but not a sentence that happens to hold the word."""
    return isinstance(cell, str) and cell.count(" ") < 6 and LABEL.search(cell) is not None


def _is_mean(label: str) -> bool:
    return any(match["mean"] for match in LABEL.finditer(label))


def _tally_of(values: Floats) -> Floats:
    sums = values.sum(axis=0)
    if np.isnan(sums).any():
        return np.array([np.nansum(values, axis=0), np.sum(~np.isnan(values), axis=0)])
    return np.array([sums, np.full(len(sums), len(values))])


def _sums_up(row: Floats, tallies: Floats, mean: bool) -> bool:
    """Whether the row gives the sums, or the means, of any of these stretches of rows, to rounding."""
    filled = np.abs(row) > 0
    row, sums, counts = row[filled], tallies[:, 0, filled], tallies[:, 1, filled]
    if not row.size:
        return False
    size, shares = np.abs(row), np.maximum(counts, 1)
    # The row's own rounding, and that of the values behind it, which partly cancels.
    half = np.array([_last_place(value) for value in row.tolist()]) / 2
    slack = np.minimum(half * (1 + np.sqrt(counts)), np.maximum(half, size / 100))
    is_sum = np.abs(sums - row) <= slack + _EXACT * size
    is_mean = np.abs(sums / shares - row) <= half * (1 + shares**-0.5) + _EXACT * size
    rows, summed, agreed = counts.max(axis=1), is_sum.mean(axis=1), (is_sum | is_mean).mean(axis=1)
    if mean:
        return bool(np.any(np.where(rows > 1, agreed, summed) == 1))
    # A row of totals may average a price, or hold a ratio; but the fewer the rows, the more must agree.
    most = (summed > 0.5) & (rows > 1)
    some = (summed > 0) & (agreed >= 0.5) & (rows >= _FEWEST_TOTALLED)
    return bool(np.any((summed == 1) | most | some))


def _last_place(value: float) -> float:
    """0.01 for 9.77, and 1 for any whole number."""
    decimals = np.format_float_positional(value).partition(".")[2]
    return 10.0 ** -len(decimals)
