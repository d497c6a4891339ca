"""What a column holds, judged from its first cells: numbers, labels, dates or nothing of use."""

import re
from collections import Counter
from collections.abc import Sequence

from condtui.core.tables import limits
from condtui.core.tables.cells import (
    Cell,
    Kind,
    common_suffix,
    is_quantity,
    kind_of,
    label_of,
    quoted,
    text_of,
    without_suffix,
)
from condtui.core.tables.choice import (
    EMPTY,
    IDENTIFIER,
    STARTS_EMPTY,
    TOO_MANY_LABELS,
    Candidate,
    named_like_id,
)
from condtui.core.tables.dates import looks_like_date
from condtui.core.tables.summaries import LABEL
from condtui.core.tables.table import UsedColumn

_RESAVED_INDEX = re.compile(r"Unnamed: 0(\.\d+)?")
_WHOLE = re.compile(r"-?\d+(?:[, ']\d{3})*(?:[.,]0+)?")
# Up to this many different numbers beside a word that recurs are labels, as in 0, 1, 2 and 3+.
_FEW_NUMBERS = 10


def judged(name: str, place: int, cells: Sequence[Cell], whole: bool) -> Candidate:
    """`whole` says that these are all the column's cells."""
    column = UsedColumn(name, place)
    by_kind: dict[Kind, list[str]] = {kind: [] for kind in Kind}
    for cell in cells:
        by_kind[kind_of(cell)].append(text_of(cell))
    numbers = by_kind[Kind.NUMBER]
    # A header that comes again, or a row of totals, says nothing of what the column holds.
    words = [
        word for word in by_kind[Kind.WORD] if not numbers or not (word == name or LABEL.fullmatch(word))
    ]
    if _RESAVED_INDEX.fullmatch(name):
        return Candidate(column, "a row index")
    if words:
        return _with_words(column, numbers, words)
    if numbers:
        identifies = (
            named_like_id(name) and all(map(_WHOLE.fullmatch, numbers)) and len(set(numbers)) == len(numbers)
        )
        return Candidate(column, IDENTIFIER if identifies else None)
    if len(set(filter(None, map(label_of, by_kind[Kind.MISSING])))) > (0 if whole else 1):
        return _text(column, [])
    return Candidate(column, EMPTY if whole else STARTS_EMPTY)


def _with_words(column: UsedColumn, numbers: list[str], words: list[str]) -> Candidate:
    filled = [*numbers, *words]
    if 2 * sum(map(looks_like_date, words)) > len(filled):
        column.kind = "date"
        return Candidate(column, "dates")
    different = len(set(filled))
    repeats = different <= limits.LABELS and 2 * different <= len(filled)
    suffix = common_suffix(filled)
    bare = dict(zip(words, without_suffix(words, suffix), strict=True))
    measured = [word for word in words if kind_of(bare[word]) is Kind.NUMBER]
    # 5kg and 5 miles are amounts, but 2Story is a label, unless there are too many different ones.
    if measured and repeats and not (is_quantity(measured[0]) or measured[0].endswith(f" {suffix}")):
        return _text(column, filled)
    others = [word for word in words if kind_of(bare[word]) is not Kind.NUMBER]
    strays, amounts = Counter(word for word in others if not is_quantity(word)), len(filled) - len(others)
    recurs = max(strays.values(), default=0) > 1 and different - len(strays) <= _FEW_NUMBERS
    if not amounts or (repeats and recurs):
        return _text(column, filled)
    column.suffix = suffix
    # A few stray words, or numbers in other units, leave a column numeric, so that their row is named.
    if amounts >= strays.total() and len(strays) <= max(3, amounts / 10):
        return Candidate(column)
    if repeats:
        return _text(column, filled)
    return Candidate(column, f"a mix of numbers and text such as {quoted(others[0])}")


def _text(column: UsedColumn, filled: list[str]) -> Candidate:
    column.kind = "text"
    return Candidate(column, TOO_MANY_LABELS if len(set(filled)) > limits.LABELS else None)
