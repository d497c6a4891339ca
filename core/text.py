"""How numbers and users' words are written, the same way everywhere."""

import math
import re
from decimal import ROUND_DOWN, Context

# C0 and C1 controls, line separators, bidirectional overrides and lone surrogates.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str) -> str:
    """`text` with everything that a terminal would act on spelled out as an escape."""
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def capitalized(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the case of users' names alone."""
    return text[0].upper() + text[1:]


def number(value: float, digits: int = 4) -> str:
    """`value` to `digits` significant digits: 504.5, 0.0028, 1e-6, 2.56e13."""
    if not math.isfinite(value):
        return str(value)
    rounded = float(f"{value:.{digits}g}")
    if rounded == 0:
        return "0"
    if 1e-3 <= abs(rounded) < 1e5:
        return f"{rounded:.{max(digits, 5)}g}"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return f"{mantissa.rstrip('0').rstrip('.') if '.' in mantissa else mantissa}e{int(exponent)}"


def rounded_down(value: float, digits: int = 4) -> float:
    """For a step size or its limit, which rounding up could make unsafe."""
    return float(Context(digits, ROUND_DOWN).create_decimal(repr(float(value))))


def exact(value: float) -> str:
    """The shortest spelling that reads back as the same float."""
    return next(text for digits in range(1, 18) if float(text := number(value, digits)) == value)


def count(steps: int, approximate: bool = False) -> str:
    """A number of steps: 1742, 69,078, or ≈6.91e9 when only its size is known."""
    if approximate:
        return "≈" + (number(steps, 3) if steps >= 100_000 else count(steps))
    return f"{steps:,}" if steps >= 10_000 else str(steps)


def counted(amount: int, noun: str = "step", approximate: bool = False) -> str:
    """'1 step', '147 steps'."""
    return f"{count(amount, approximate)} {noun}{'' if amount == 1 else 's'}"


def factor(value: float, log_size: float | None = None) -> str:
    """A per-step factor, with enough digits to tell it from 1: 0.82, −0.996, (1−2e-9).

    The logarithm of its size, where that is known, tells a factor that has rounded to 1 from 1.
    """
    sign, size = "−" if value < 0 else "", abs(value)
    excess = size - 1 if log_size is None or size >= 2 else math.expm1(log_size)
    gap = abs(excess)
    if size < 0.005:
        return "0"
    if size >= 100 or gap == 0:
        return sign + number(size, 3)
    if gap < 1e-4:
        return f"{sign}(1{'−' if excess < 0 else '+'}{number(gap, 1)})"
    return f"{sign}{size:.{max(2, math.ceil(-math.log10(gap)))}f}"


def fraction(value: float) -> str:
    """A value just below 1, such as β, with enough digits to show how far below."""
    return number(value, min(16, 2 + max(1, math.ceil(-math.log10(1 - value)))))


def percent(share: float) -> str:
    """A share, with a decimal where it is close to all or nothing."""
    if 0 < share < 0.001:
        return "<0.1%"
    return f"{share:.1%}" if 0.9905 < share < 0.9995 or 0 < share < 0.01 else f"{share:.0%}"
