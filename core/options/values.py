"""Parsers for option values. Each takes what a person typed, or the value itself, and checks it."""

import math
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Any, TypeVar

import numpy as np

from condtui.core import limits
from condtui.core.errors import InputError, suggestion
from condtui.core.text import count, exact, number

T = TypeVar("T")
Parser = Callable[[Any], T]
# A list of two that more likely stands for one number with a decimal comma.
DECIMAL_COMMA = re.compile(r"(0,\d+|\d+,0\d+)(/[Ll])?|\d,\d+/[Ll]")


@dataclass(frozen=True)
class StepSize:
    """α as a number, or as a multiple of 1/L."""

    value: float
    over_L: bool = False

    def resolve(self, L: float) -> float:
        return self.value / L if self.over_L else self.value

    def __str__(self) -> str:
        return exact(self.value) + ("/L" if self.over_L else "")


def _quoted(value: object) -> str:
    text = str(value)
    return repr(text if len(text) <= 40 else text[:40] + "…")


def _decimal(value: object) -> Decimal:
    try:
        parsed = Decimal(str(value).strip().replace("−", "-"))
    except InvalidOperation:
        hint = " Write a decimal point, and no separators." if "," in str(value) else ""
        raise InputError(f"must be a number, not {_quoted(value)}.{hint}") from None
    if not parsed.is_finite():
        raise InputError(f"must be a finite number, not {_quoted(value)}.")
    return parsed


def real(low: float, high: float, *, below: bool = False, or_zero: bool = False) -> Parser[float]:
    """A number from `low` to `high`, or to just `below` it."""

    def parse(value: object) -> float:
        parsed = _decimal(value)
        if or_zero and parsed == 0:
            return 0.0
        result = float(parsed) + 0.0
        if not low <= result <= (math.nextafter(high, 0) if below else high):
            span = f"from {number(low)} to {'below ' if below else ''}{number(high)}"
            span = f"0, or {span}" if or_zero else span
            raise InputError(f"must be {span}, not {_quoted(value)}.")
        return result

    return parse


def whole(low: int, high: int) -> Parser[int]:
    def parse(value: object) -> int:
        grouped = re.fullmatch(r"\d{1,3}(,\d{3})+", str(value).strip())  # as counts are shown
        parsed = _decimal(str(value).replace(",", "") if grouped else value)
        if not low <= parsed <= high or parsed != parsed.to_integral_value():
            top = count(high) if high < 10**12 else number(high)
            raise InputError(f"must be a whole number from {low} to {top}, not {_quoted(value)}.")
        return int(parsed)

    return parse


def one_of(choices: Collection[str]) -> Parser[str]:
    def parse(value: object) -> str:
        word = re.sub(r"[\s_]+", "-", str(value).strip().lower())
        if word not in choices:
            hint = suggestion(word, choices)
            raise InputError(f"cannot be {_quoted(value)}.{hint} Choose from {', '.join(choices)}.")
        return word

    return parse


def list_of(item: Parser[T], *, distinct: bool = True) -> Parser[tuple[T, ...]]:
    """A comma list, or a sequence."""

    def parse(value: object) -> tuple[T, ...]:
        value = value.tolist() if isinstance(value, np.ndarray) else value
        parts = value if isinstance(value, list | tuple) else str(value).split(",")
        items = [item(part) for part in parts if str(part).strip()]
        if not items:
            raise InputError("cannot be left empty. Choose at least one.")
        return tuple(dict.fromkeys(items) if distinct else items)

    return parse


def or_none(parser: Parser[T], word: str) -> Parser[T | None]:
    """A value, or a word such as `tuned` that stands for None."""

    def parse(value: object) -> T | None:
        return None if value is None or str(value).strip().lower() == word else parser(value)

    return parse


def numbers_of(item: Parser[T]) -> Parser[tuple[T, ...]]:
    """A comma list of numbers. One that reads as a single number with a decimal comma is refused."""
    as_list = list_of(item)

    def parse(value: object) -> tuple[T, ...]:
        if isinstance(value, str) and DECIMAL_COMMA.fullmatch(text := value.strip()):
            one, two = text.replace(",", "."), text.replace(",", ".0,")
            raise InputError(
                f"{_quoted(text)} could be one number or two. Write a decimal point: {one} or {two}."
            )
        return as_list(value)

    return parse


def step_size(value: object) -> StepSize:
    amount, slash, divisor = str(value).partition("/")
    if (slash and divisor.strip() not in ("L", "l")) or not re.search(r"\d|nan|inf", amount.lower()):
        raise InputError(f"must be a number, a multiple such as 1/L, or tuned, not {_quoted(value)}.")
    return StepSize(real(1e-120, limits.MAGNITUDE, or_zero=True)(amount), over_L=bool(slash))


def text(value: object) -> str:
    if isinstance(value, bool | list | tuple | Mapping) or not str(value).strip() or "\0" in str(value):
        raise InputError(f"must be a name, not {_quoted(value)}.")
    return str(value)


def source(value: object) -> object:
    """A file's name, or a table that has been read already."""
    return value if hasattr(value, "design") else text(value)


def flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"must be true or false, not {_quoted(value)}.")
    return value


def signed_size(value: object, or_zero: bool = True) -> float:
    """A number of either sign whose square neither overflows nor vanishes."""
    parsed = real(-limits.MAGNITUDE, limits.MAGNITUDE)(value)
    if 0 < abs(parsed) < 1 / limits.MAGNITUDE:
        least = f"at least {number(1 / limits.MAGNITUDE)} in size"
        raise InputError(f"must be 0, or {least}." if or_zero else f"must be {least}.")
    return parsed


def units(value: object) -> tuple[tuple[str, float], ...]:
    """COLUMN=FACTOR, several of them, or a mapping."""
    if isinstance(value, Mapping):
        value = list(value.items())
    pairs = []
    for item in value if isinstance(value, list | tuple) else [value]:
        if isinstance(item, tuple):
            item = "=".join(map(str, item))
        # A comma separates two only after a factor, so that column names may hold commas.
        for part in re.sub(r"(=[-+\d.eE ]+),(?=.*=)", "\\1\0", str(item)).split("\0"):
            name, equals, multiplier = part.rpartition("=")
            if not equals or not name.strip():
                raise InputError(f"must be COLUMN=FACTOR, such as t=1000, not {_quoted(part)}.")
            if not (size := signed_size(multiplier, or_zero=False)):
                raise InputError("cannot multiply a column by 0, which would erase it.")
            pairs.append((name.strip(), size))
    return tuple(dict(pairs).items())
