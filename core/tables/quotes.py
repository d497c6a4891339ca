"""Stray quotes, which pair up and make one cell of the rows between them."""

import re
from collections import Counter
from collections.abc import Callable

from condtui.core.errors import InputError
from condtui.core.tables.cells import Kind, kind_of
from condtui.core.text import count


def refuse_stray_quotes(
    text: str, lines_before: int, delimiter: str, width: int, split: Callable[[str], list[str]]
) -> None:
    """A cell may span lines, but not two that are each a whole row with numbers in the same columns."""
    opening = rf'"(?<![^{re.escape(delimiter)}\s]")'
    for cell in re.finditer(opening + r'[^"]*+(?:""[^"]*+)*+"', text):
        if "\n" not in cell[0]:
            continue
        start, end = text.rfind("\n", 0, cell.start()) + 1, text.find("\n", cell.end())
        unquoted = text[start : cell.start()] + cell[0][1:-1] + text[cell.end() : end if end > 0 else None]
        if delimiter != " " and unquoted.count(delimiter) < 2 * (width - 1):
            continue
        rows = [row for row in map(split, unquoted.split("\n")) if len(row) >= width and not any(row[width:])]
        shapes = Counter(tuple(kind_of(each) is Kind.NUMBER for each in row[:width]) for row in rows)
        if any(times > 1 and any(shape) for shape, times in shapes.items()):
            first, last = (lines_before + 1 + text.count("\n", 0, at) for at in cell.span())
            raise InputError(
                f"Line {count(first)} opens a quote that swallows the rows up to line {count(last)}. "
                "Close it or remove it."
            )
