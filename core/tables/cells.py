"""What one cell holds: nothing, a word, or a number in one of the ways that people write them."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import Enum
from functools import lru_cache

# Text, or whatever a workbook or pandas has already made of it: a float, a truth value, a date.
Cell = object

_NO_VALUE = ("", "?", "NA", "N/A", "NaN", "-NaN", "<NA>", "NaT", "NULL", "\\N")
_SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!")
MISSING = frozenset(spell(word) for word in _NO_VALUE + _SPREADSHEET_ERRORS for spell in (str, str.lower))
# Among numbers these are gaps too, such as *** or a dash. Among labels they are labels, as in + and -.
_NO_NUMBER = re.compile(r"[\W_]*|none")
_TRUTHS = {"true": 1.0, "false": 0.0}
TRUTH = "true/false"  # stands where a number has its unit
GROUPING = {".": ",", ",": "."}  # what separates thousands, for each decimal mark

_INVISIBLE = "\0\u200b\u200e\u200f\ufeff"
_LOOKALIKES = str.maketrans("−–－＋．，’\xa0\u2009\u202f", "---+.,'   ", _INVISIBLE)
_INFINITY = re.compile(r"[-+]?(inf|infinity|∞)", re.IGNORECASE)
_WITH_SUFFIX = re.compile(r"[-+−]?[\d.,]*\d(?![eE][-+]?\d)\s?((?:°|[^\W\d_])[\w/^]{0,7})")
# Only these show a mixed column to be quantities, since 12A and 3rd are codes.
_MEASURED = re.compile(
    r"(?:(?:USD|EUR|GBP|CHF|JPY|INR|US|Rs\.?) ?)?(.*?\d) ?"
    r"(?:[kmb]n?|mm|mio|mrd|thousand|million|billion|lakh|cr|[kmµμ]?g|lbs?|oz|[kcµμn]m|ft|in|mi|[mc]?l|"
    r"[mµμn]?s|sec|min|h|hrs?|[kmgt]i?b|[kmg]?(?:hz|wh?)|°[cf]|USD|EUR|GBP|CHF|JPY|INR)?",
    re.IGNORECASE,
)
_PLAIN = re.compile(r"-?\d+(?:\.\d+)?")
_DIGITS_ALONE = re.compile(r"[-+]?\d+")


def _digits(mark: str) -> str:
    # Groups must be whole thousands, or India's lakhs, so that 1,5 can never be taken for 15.
    comma = GROUPING[mark]
    grouped = rf"[1-9]\d{{0,2}}(?:[{comma} ']\d{{3}})+|[1-9]\d?(?:[{comma}]\d\d)+[{comma}]\d{{3}}"
    return rf"(?:{grouped}|\d+)(?:[{mark}]\d*)?|[{mark}]\d+"


def _numeral(mark: str) -> re.Pattern[str]:
    unit, exponent = r"(?:([$€£¥₹%]) ?)?", r"(?:(?:[eE]|[dD](?=[-+]))([-+]?\d+))?"
    return re.compile(rf"([-+(]?){unit}(-?)({_digits(mark)}){exponent} ?{unit}([-)]?)")


_NUMERALS = {mark: _numeral(mark) for mark in GROUPING}
_TO_PYTHON = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}
# What may stand before the unit, after it and at the end: 5, -$5, $-5, and the accountant's (5) and 5-.
_SIGNS = {("", "", ""): 1, ("+", "", ""): 1, ("-", "", ""): -1, ("", "-", ""): -1}
_SIGNS |= {("(", "", ")"): -1, ("", "", "-"): -1}


class Kind(Enum):
    EMPTY = "empty"
    MISSING = "missing"
    NUMBER = "number"
    WORD = "word"


def _tidy(text: str) -> str:
    return (text if text.isascii() and "\0" not in text else text.translate(_LOOKALIKES)).strip()


def value_of(cell: Cell, mark: str) -> tuple[float, str] | None:
    """The number in a cell, given the decimal mark, and its unit. NaN if missing, and None for a word."""
    if isinstance(cell, float):
        return cell, ""
    text = _tidy(str(cell))
    if match := _NUMERALS[mark].fullmatch(text):
        opening, before, minus, digits, exponent, after, closing = match.groups("")
        sign = _SIGNS.get((opening, minus, closing))
        size = float(f"{digits.translate(_TO_PYTHON[mark])}e{exponent or 0}")
        return (sign * size, before + after) if sign else None
    if _INFINITY.fullmatch(text):
        return math.inf, ""
    if (word := text.lower()) in _TRUTHS:
        return _TRUTHS[word], TRUTH
    return (math.nan, "") if word in MISSING or _NO_NUMBER.fullmatch(word) else None


def label_of(cell: Cell) -> str | None:
    """The label in a cell of a text column, or None for a gap."""
    text = text_of(cell).strip(_INVISIBLE)
    return None if text.lower() in MISSING else text


def uniform_values(cells: Sequence[Cell], mark: str, unit: str) -> list[float] | None:
    """What `value_of` gives, but several times faster, if every cell is digits with just this unit."""
    digits, sign = f"(?:{_digits(mark)})", re.escape(unit)
    text = "\n".join(cell if isinstance(cell, str) else "?" for cell in cells) + "\n"
    if unit == TRUTH or not re.fullmatch(rf"(?:-?(?:{digits} ?{sign}|{sign}{digits})\n)++", text):
        return None
    lines = text.replace(unit, "").translate(_TO_PYTHON[mark]).split()
    return list(map(float, lines)) if len(lines) == len(cells) else None


@lru_cache(maxsize=1 << 15, typed=True)  # the head is gone through several times
def kind_of(cell: Cell) -> Kind:
    if isinstance(cell, str) and _PLAIN.fullmatch(cell):
        return Kind.NUMBER
    if isinstance(cell, str) and not cell.strip():
        return Kind.EMPTY
    found = value_of(cell, ".") or value_of(cell, ",")
    if found is None:
        return Kind.WORD
    return Kind.MISSING if math.isnan(found[0]) else Kind.NUMBER


def is_quantity(text: str) -> bool:
    """Whether it is a number with a familiar multiplier or unit, such as 2.8k or USD 5."""
    match = _MEASURED.fullmatch(text)
    return match is not None and kind_of(match[1]) is Kind.NUMBER


def is_whole(cell: Cell) -> bool:
    """Whether it is written as digits alone."""
    return bool(_DIGITS_ALONE.fullmatch(text_of(cell)))


def text_of(cell: Cell) -> str:
    """A cell as its author sees it. A workbook stores the year 2020 as 2020.0."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell).strip()


def common_suffix(words: Sequence[str]) -> str:
    """What follows a number in over half of these, such as kg, if anything does."""
    found = Counter(match[1] for match in map(_WITH_SUFFIX.fullmatch, words) if match)
    return next((suffix for suffix, times in found.items() if 2 * times > len(words)), "")


def without_suffix(cells: Iterable[Cell], suffix: str) -> list[Cell]:
    return [
        cell.rstrip().removesuffix(suffix) if suffix and isinstance(cell, str) else cell for cell in cells
    ]


def mark_shown(cells: Iterable[Cell]) -> tuple[str | None, str | None]:
    """The decimal mark of the first cell that can be read only one way, or else a cell such as 1,234."""
    doubtful = None
    for cell in cells:
        if isinstance(cell, str) and ("." in cell or "," in cell):
            with_point, with_comma = value_of(cell, "."), value_of(cell, ",")
            if (with_point is None) != (with_comma is None):
                return "." if with_point else ",", None
            if with_point and with_comma and abs(with_point[0] - with_comma[0]) > 0:
                doubtful = doubtful or cell.strip()
    return None, doubtful


def quoted(cell: Cell) -> str:
    text = text_of(cell)
    return repr(text if len(text) <= 30 else text[:30] + "…")
