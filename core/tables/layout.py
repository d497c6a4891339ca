"""Where a table's header and first row lie, among titles, settings, comments and units."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from condtui.core.errors import InputError
from condtui.core.names import folded
from condtui.core.tables.arrays import check_columns
from condtui.core.tables.cells import Cell, Kind, is_whole, kind_of, text_of
from condtui.core.tables.grid import Grid
from condtui.core.text import counted

_COMMENT_SIGN = re.compile(r"#+(\s|$)")
# More lines of numbers than this above a header are settings only if the table below is longer still.
_FEW_SETTINGS = 10
_UNIT = re.compile(r"[(\[].*[)\]]")


@dataclass(frozen=True)
class Layout:
    header: list[str] | None  # a name for each column, empty where it has none
    width: int
    first: int  # where the data begin in the head
    rows: list[list[Cell]]  # the data in the head, all of this width
    remarks: list[str]


def find_layout(grid: Grid, wanted: Collection[str]) -> Layout:
    """`wanted` holds names that the header is expected to have."""
    head, blanks_delimit = grid.head, grid.origin.delimiter == " "
    check_columns(max(map(len, head), default=0))
    rows = _Rows(head)
    keys = {folded(name) for name in wanted}
    top = rows.below_settings(keys)
    start = next(index for index in rows.full if index >= top)
    above = [index for index in range(top, start) if rows.could_name_columns(index)]

    def names_in(index: int) -> list[str]:
        return _names(head[index], blanks_delimit, len(head[start]))

    def merit(index: int) -> tuple[object, ...]:
        names = set(map(folded, names_in(index))) - {""}
        fits = len(names_in(index)) <= len(head[start]) or not blanks_delimit
        plain = sum(not _UNIT.fullmatch(name) for name in names)
        return fits, bool(names & keys), not _is_comment(head[index]), plain, index

    at = max(above, key=merit, default=None)
    if at is not None and _is_comment(head[at]) and len(names_in(at)) != len(head[start]):
        at = None
    if at is None and rows.names_are_numbers(start, keys):
        at = start
    # Rows above the first full one are data too, if they hold numbers or gaps and not units.
    first = next(
        (index for index in range(0 if at is None else at + 1, start) if rows.is_sparse(index, start)),
        start + (at == start),
    )
    body = [head[index] for index in rows.indices if index >= first]
    header = None if at is None else _fitted(names_in(at), body, blanks_delimit)
    width = len(header) if header else Counter(map(len, body)).most_common(1)[0][0]
    passed = [index + 1 for index in range(first) if index != at and any(map(text_of, head[index]))]
    remarks = [f"Passed over {counted(len(passed), 'row')} of titles, comments or units."] * bool(passed)
    if at is None:
        remarks.append(f"Found no header, so the columns are named column1 to column{width}.")
    return Layout(header, width, first, [(row + [""] * width)[:width] for row in body], remarks)


class _Rows:
    """The rows of the head, judged by what they hold in the columns that are mostly numbers."""

    def __init__(self, head: list[list[Cell]]) -> None:
        self._head = head
        self._kinds = [dict(enumerate(map(kind_of, row))) for row in head]
        filled = [index for index, row in enumerate(head) if any(map(text_of, row))]
        if not filled:
            raise InputError("The table is empty. It needs a row of numbers for each observation.")
        self.indices = [index for index in filled if not _is_comment(head[index])]
        numbers = [
            [column for column, kind in self._kinds[index].items() if kind is Kind.NUMBER]
            for index in self.indices
        ]
        if not any(numbers):
            raise InputError(
                "The table has a header and no rows. It needs a row of numbers for each observation."
                if len(filled) == 1
                else "The table has no numeric column. Columns are split at commas, semicolons, tabs, "
                "bars or spaces, and text must be coded as numbers."
            )
        # A title or a date of export may hold one number, so rows with more have the say.
        voters = [columns for columns in numbers if len(columns) > 1] or list(filter(None, numbers))
        votes = Counter(column for columns in voters for column in columns)
        self.numeric = [column for column in votes if 2 * votes[column] > len(voters)] or voters[0]
        self.full = [at for at in self.indices if 2 * self.share(at, Kind.NUMBER) > len(self.numeric)]

    def below_settings(self, wanted: Collection[str]) -> int:
        """The header that follows lines such as `gain,2,3`, which pass for rows of data; or else 0."""
        names = [
            index
            for index in range(self.full[-1])
            if not self.share(index, Kind.NUMBER) and self.could_name_columns(index)
        ]
        named = [at for at in names if any(folded(text_of(cell)) in wanted for cell in self._head[at])]
        header = next(iter(named or names), 0)
        settings = [index for index in self.full if index < header]
        if not settings or len(settings) > max(_FEW_SETTINGS, len(self.full) / 2):
            return 0
        # Otherwise it may be a row of stray words, under no header or under one made of numbers.
        labelled = all(self.share(index, Kind.WORD) for index in settings)
        apart = header - 1 not in self.indices
        return header if named or labelled or apart else 0

    def share(self, index: int, kind: Kind) -> int:
        return sum(self._kinds[index].get(column) is kind for column in self.numeric)

    def could_name_columns(self, index: int) -> bool:
        words = self.share(index, Kind.WORD)
        several = sum(map(bool, map(text_of, self._head[index]))) > 1 or len(self.numeric) == 1
        return several and words > 0 and 2 * (words + self.share(index, Kind.NUMBER)) >= len(self.numeric)

    def is_sparse(self, index: int, full: int) -> bool:
        row = self._head[index]
        values = self.share(index, Kind.NUMBER) + self.share(index, Kind.MISSING)
        if index not in self.indices or len(row) < len(self._head[full]):
            return False
        words = self.share(index, Kind.WORD)
        return not words or (self.share(index, Kind.NUMBER) > 0 and values >= words)

    def names_are_numbers(self, index: int, wanted: Collection[str]) -> bool:
        """Whether a row of mostly numbers is a header: years, say, or pandas's 0, 1, 2."""
        names = [text_of(cell) for cell in self._head[index]]
        if self.share(index, Kind.WORD) or any(folded(name) in wanted for name in names if name):
            return len(set(names)) == len(names)
        counting = names[not names[0] :]
        below = [cell for row in self._head[index + 1 : index + 3] for cell in row]
        return (
            len(names) > 2
            and counting == list(map(str, range(len(counting))))
            and not all(map(is_whole, below))
        )


def _is_comment(row: list[Cell]) -> bool:
    return bool(row) and bool(_COMMENT_SIGN.match(text_of(row[0])))


def _names(row: list[Cell], blanks_delimit: bool, width: int) -> list[str]:
    """A row's cells as names, without the # that numpy writes before a header."""
    names = [text_of(cell) for cell in row]
    if names[0] == "#":
        return names[1:] if blanks_delimit and len(names) > width else names
    if not names[0].lower().startswith("# of "):
        names[0] = names[0].removeprefix("# ")
    return names


def _fitted(header: list[str], body: list[list[Cell]], blanks_delimit: bool) -> list[str]:
    """The header with a place for R's row names, which it leaves out."""
    longer = [row for row in body if len(row) == len(header) + 1 and text_of(row[-1])]
    labels = {row[0] for row in body if is_whole(row[0]) or kind_of(row[0]) is Kind.WORD}
    if 2 * len(longer) > len(body) == len(labels):
        return ["", *header]
    if blanks_delimit and body and len(header) > (width := max(map(len, body))):
        raise InputError(
            f"The header has {len(header)} words for {counted(width, 'column')}. "
            "Put quotes around names that hold spaces."
        )
    return header
