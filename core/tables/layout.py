"""Where a table's header and first row lie, among titles, settings, comments and units."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from condtui.core.errors import InputError
from condtui.core.names import folded
from condtui.core.tables.arrays import check_columns
from condtui.core.tables.cells import Cell, Kind, is_whole, kind_of, text_of
from condtui.core.tables.grid import Grid
from condtui.core.text import counted

_COMMENT = re.compile(r"##|#\s(?!of )", re.IGNORECASE)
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
    head, keys = grid.head, {folded(name) for name in wanted}
    check_columns(max(map(len, head), default=0))
    rows = _Rows(grid)
    at, first = _around_numbers(rows, keys) if rows.numeric else _around_labels(rows, keys)
    body = [index for index in rows.indices if index >= first]
    if not body:
        raise InputError("The table has a header and no rows. It needs a row for each observation.")
    header = None if at is None else _fitted(rows.names(at), grid, body)
    width = len(header) if header else _commonest(len(head[index]) for index in body)
    if width == 1:
        raise InputError(
            "The table has only one column. Columns are split at commas, semicolons, tabs, bars or spaces."
        )
    remarks = []
    if passed := sum(index != at and any(map(text_of, head[index])) for index in range(first)):
        remarks.append(f"Passed over {counted(passed, 'row')} of titles, comments or units.")
    if at is None:
        remarks.append(f"Found no header, so the columns are named column1 to column{width}.")
    return Layout(header, width, first, [(head[index] + [""] * width)[:width] for index in body], remarks)


def _around_numbers(rows: "_Rows", keys: set[str]) -> tuple[int | None, int]:
    """The header's row, if there is one, and the first of data."""
    top = rows.below_settings(keys)
    start = next(index for index in rows.full if index >= top)

    def merit(index: int) -> tuple[object, ...]:
        names = set(map(folded, rows.names(index))) - {""}
        fits = len(rows.names(index)) <= len(rows.head[start]) or not rows.aligned
        plain = sum(not _UNIT.fullmatch(name) for name in names)
        return fits, bool(names & keys), index in rows.indices, plain, index

    above = [
        index
        for index in range(top, start)
        if rows.could_name_columns(index)
        and (index in rows.indices or rows.comment_names(index, start, keys))
    ]
    at = max(above, key=merit, default=None)
    if at is None and rows.names_are_numbers(start, keys):
        at = start
    # Rows above the first full one are data too, if they hold numbers or gaps and not units.
    sparse = (index for index in range(0 if at is None else at + 1, start) if rows.is_sparse(index, start))
    return at, next(sparse, start + (at == start))


def _around_labels(rows: "_Rows", keys: set[str]) -> tuple[int | None, int]:
    """The same for a table of text, in which a header is a row whose cells do not come again below it."""
    texts = {index: list(map(text_of, rows.head[index])) for index in rows.even}
    named = [index for index, row in texts.items() if keys & set(map(folded, row))]
    for index in [*named[:1], rows.even[0]]:
        below = [row for at, row in texts.items() if at > index and row != texts[index]]
        if not any(
            name and name == cell for row in below for name, cell in zip(texts[index], row, strict=True)
        ):
            return index, index + 1
    return None, rows.even[0]


class _Rows:
    """The rows of the head, judged by what they hold in the columns that are mostly numbers."""

    def __init__(self, grid: Grid) -> None:
        self._grid, self.head, self.aligned = grid, grid.head, grid.origin.delimiter == " "
        self._kinds = [list(map(kind_of, row)) for row in self.head]
        filled = [len(kinds) - kinds.count(Kind.EMPTY) for kinds in self._kinds]
        self.indices = [index for index, cells in enumerate(filled) if cells and not self._is_comment(index)]
        if not self.indices:
            raise InputError("The table is empty. It needs a row for each observation.")
        several = [index for index in self.indices if filled[index] > 1] or self.indices
        width = _commonest(len(self.head[index]) for index in reversed(several))
        self.even = [index for index in several if len(self.head[index]) == width]
        self.numeric: list[int] = []
        # With numbers in so few rows, and not in the last, it is a table of labels.
        numbered = [Kind.NUMBER in self._kinds[index] for index in self.even]
        if any(numbered) and (3 * sum(numbered) > len(numbered) or all(numbered[-3:])):
            self.numeric = self._numeric_columns()
        self.full = [at for at in self.indices if 2 * self.share(at, Kind.NUMBER) > len(self.numeric)]
        if not self.full:
            self.numeric = []

    def _numeric_columns(self) -> list[int]:
        numbers = [
            [column for column, kind in enumerate(self._kinds[index]) if kind is Kind.NUMBER]
            for index in self.indices
        ]
        # A title or a date of export may hold one number, so rows with more have the say.
        voters = [columns for columns in numbers if len(columns) > 1] or list(filter(None, numbers))
        votes = Counter(column for columns in voters for column in columns)
        return [column for column in votes if 2 * votes[column] > len(voters)] or voters[0]

    def _is_comment(self, index: int) -> bool:
        """Between delimiters, # alone and '# of rooms' are names. Among blanks, any # opens a comment."""
        text = text_of(self.head[index][0])
        if self.aligned:  # but for #1 or #N/A at the start of a row of numbers
            return text == "#" or (text.startswith("#") and Kind.NUMBER not in self._kinds[index][1:])
        return bool(_COMMENT.match(text)) or (text == "#" and not any(self.head[index][1:]))

    def names(self, index: int) -> list[str]:
        """A row's cells as names, without the # that numpy writes before a header."""
        names = list(map(text_of, self.head[index]))
        if index not in self.indices:
            names[0] = names[0].lstrip("# ")
        return names[1:] if self.aligned and not names[0] else names

    def comment_names(self, index: int, data: int, keys: set[str]) -> bool:
        """Whether a comment is the header: it has a word for each column, and one is a wanted name."""
        names = self.names(index)
        if len(names) != len(self.head[data]) or not keys & set(map(folded, names)):
            return False
        line = self._grid.line(index).expandtabs().replace("#", " ", 1).rstrip()
        # Where some words stand closer than others, they may be one name, so each must lie over its column.
        if not (self.aligned and re.search(r"\S \S", line) and re.search(r"\S  +\S", line)):
            return True
        words, cells = (re.finditer(r"\S+", each) for each in (line, self._grid.line(data).expandtabs()))
        return all(a.start() <= b.end() and b.start() <= a.end() for a, b in zip(words, cells, strict=False))

    def below_settings(self, wanted: Collection[str]) -> int:
        """The header that follows lines such as `gain,2,3`, which pass for rows of data; or else 0."""
        names = [
            index
            for index in range(self.full[-1])
            if not self.share(index, Kind.NUMBER) and self.could_name_columns(index)
        ]
        named = [at for at in names if any(folded(text_of(cell)) in wanted for cell in self.head[at])]
        header = next(iter(named or names), 0)
        settings = [index for index in self.full if index < header]
        if not settings or len(settings) > max(_FEW_SETTINGS, len(self.full) / 2):
            return 0
        # Otherwise it may be a row of stray words, under no header or under one made of numbers.
        labelled = all(self.share(index, Kind.WORD) for index in settings)
        apart = header - 1 not in self.indices
        return header if named or labelled or apart else 0

    def share(self, index: int, kind: Kind) -> int:
        kinds = self._kinds[index]
        return [kinds[column] for column in self.numeric if column < len(kinds)].count(kind)

    def could_name_columns(self, index: int) -> bool:
        words = self.share(index, Kind.WORD)
        # A word alone is a title, unless it has the only column of numbers to name and stands in a full row.
        several = sum(map(bool, map(text_of, self.head[index]))) > 1
        several |= len(self.numeric) == 1 and len(self.head[index]) == len(self.head[self.even[0]])
        return several and words > 0 and 2 * (words + self.share(index, Kind.NUMBER)) >= len(self.numeric)

    def is_sparse(self, index: int, full: int) -> bool:
        row = self.head[index]
        values = self.share(index, Kind.NUMBER) + self.share(index, Kind.MISSING)
        if index not in self.indices or len(row) < len(self.head[full]):
            return False
        words = self.share(index, Kind.WORD)
        return not words or (self.share(index, Kind.NUMBER) > 0 and values >= words)

    def names_are_numbers(self, index: int, wanted: Collection[str]) -> bool:
        """Whether a row of mostly numbers is a header: years, say, or pandas's 0, 1, 2."""
        names = [text_of(cell) for cell in self.head[index]]
        if self.share(index, Kind.WORD) or any(folded(name) in wanted for name in names if name):
            return len(set(names)) == len(names)
        counting = names[not names[0] :]
        below = [cell for row in self.head[index + 1 : index + 3] for cell in row]
        return (
            len(names) > 2
            and counting == list(map(str, range(len(counting))))
            and not all(map(is_whole, below))
        )


def _commonest(values: Iterable[int]) -> int:
    return Counter(values).most_common(1)[0][0]


def _fitted(header: list[str], grid: Grid, body: list[int]) -> list[str]:
    """The header, once it is known to have a name for each column, or for all but R's row names."""
    rows = [grid.head[index] for index in body]
    longer = [len(row) for row in rows if any(map(text_of, row[len(header) :]))]
    if 2 * len(longer) > len(rows):
        labels = [text_of(row[0]) for row in rows]
        counting = labels == [str(number + 1) for number in range(len(rows))]
        named = all(kind_of(label) is Kind.WORD for label in labels) or grid.line(body[0]).startswith('"')
        if (
            (width := _commonest(longer)) == len(header) + 1
            and len(set(labels)) == len(rows)
            and (counting or named)
        ):
            return ["", *header]
        raise InputError(
            f"The header has {counted(len(header), 'name')} for {width} columns, so it does not say which is "
            "which. Add what is missing, or put quotes around any cell that holds the delimiter."
        )
    if grid.origin.delimiter == " " and len(header) > (width := max(map(len, rows))):
        raise InputError(
            f"The header has {len(header)} words for {counted(width, 'column')}. "
            "Put quotes around names that hold spaces."
        )
    return header
