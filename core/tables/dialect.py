"""Which delimiter and which quote a text file has, judged from its first lines."""

import csv
import re
from collections import Counter
from typing import Any

from condtui.core.tables.cells import Kind, kind_of

_DELIMITERS = "\t;|,"  # of two that do equally well, the earlier is the less likely to be part of a cell
_JUDGED_LINES, _JUDGED_CHARACTERS = 30, 10_000
_FEW_LINES = 3  # as many as a title and a header may take
# A line with a quote in it might close a quoted cell, so it is left to the parser.
COMMENT = re.compile(r'^#[ #][^"\n]*$', re.MULTILINE)
_SINGLY_QUOTED = re.compile(r"(?<![^\s,;|])'[^'\n]*+(?:''[^'\n]*+)*+'(?![^\s,;|])")


def dialect_of(lines: list[str]) -> tuple[str, str]:
    """The delimiter, which is a space for runs of blanks, and the quote."""
    lines = [line.strip(" \n") for line in lines if re.search(r"\w", line) and not COMMENT.match(line)]
    text = "\n".join(lines)
    single = "'" in text and not re.search("['\"]", _SINGLY_QUOTED.sub("", text))
    quote = "'" if single else '"'
    # The later of the lines that hold digits, so as to keep titles and notes out of it.
    rows = [line for line in lines if re.search(r"\d", line)]
    rows = rows if len(rows) > min(_FEW_LINES, len(lines) / 2) else lines
    rows = rows[len(rows) // 3 :][-_JUDGED_LINES:]
    while len(rows) > 3 and sum(map(len, rows)) > _JUDGED_CHARACTERS:
        rows.pop(0)
    merits = {delimiter: _merit(rows, delimiter, quote) for delimiter in _DELIMITERS}
    best = max(merits, key=merits.__getitem__)
    if not merits[best][0]:
        return " " if _merit(rows, " ", quote)[0] else ",", quote
    # A lone tab, or decimal commas, may also split lines that blanks have aligned.
    aligned = 2 * sum(_is_aligned(row, best, quote) for row in rows[-5:]) > len(rows[-5:])
    return " " if aligned or _is_incidental(best, [*lines[:_FEW_LINES], *rows], quote) else best, quote


def split(lines: list[str], delimiter: str, quote: str) -> Any:
    """A `csv.reader` that splits the lines as pandas will."""
    if delimiter == " ":
        lines = [with_spaces(line).strip() for line in lines]
    return csv.reader(lines, delimiter=delimiter, quotechar=quote, skipinitialspace=True)


def with_spaces(text: str) -> str:
    """Tabs align columns as spaces do, and so do the no-break spaces of a table copied from the web."""
    return text.replace("\t", " ").replace("\xa0", " ")


def _merit(lines: list[str], delimiter: str, quote: str) -> tuple[bool, int, int]:
    """Whether it splits many of the lines, how much of them it leaves as numbers, and how evenly."""
    rows = [row for line in lines for row in split([line], delimiter, quote) if len(row) > 1]
    numbers = sum(len(cell) for row in rows for cell in row if kind_of(cell) is Kind.NUMBER)
    return 3 * len(rows) > len(lines), numbers, max(Counter(map(len, rows)).values(), default=0)


def _is_incidental(delimiter: str, lines: list[str], quote: str) -> bool:
    """Whether blanks split the lines more evenly, or as evenly and leave it only in numbers and quotes."""

    def even(between: str) -> list[str]:
        widths = [len(next(split([line], between, quote), [])) for line in lines]
        usual = Counter(widths).most_common(1)[0][0]
        return [line for line, width in zip(lines, widths, strict=True) if width == usual > 1]

    by_blanks, by_delimiter = even(" "), even(delimiter)
    if delimiter == "\t" or len(by_blanks) < max(len(by_delimiter), len(lines) / 2):
        return False
    if len(by_delimiter) < len(lines) - _FEW_LINES <= len(by_blanks):
        return True
    bare = [word for line in by_delimiter for word in re.sub(f"{quote}.*?{quote}", "x", line).split()]
    return not any(delimiter in word for word in bare if word[-1] == "," or kind_of(word) is not Kind.NUMBER)


def _is_aligned(row: str, delimiter: str, quote: str) -> bool:
    """Whether this delimiter leaves several numbers in one cell, and blanks leave fewer words."""

    def words(text: str, between: str) -> list[str]:
        return [cell for cell in next(split([text], between, quote), []) if kind_of(cell) is Kind.WORD]

    left = words(row, delimiter)
    return any(not words(cell, " ") for cell in left) and len(words(row, " ")) < len(left)
