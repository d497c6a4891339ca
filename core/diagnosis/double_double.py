"""Arrays with about 32 digits: each value is the unevaluated sum of two floats (Dekker, 1971)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from condtui.core.arrays import Floats

_SPLITTER = 2.0**27 + 1


@dataclass(frozen=True, eq=False)
class Wide:
    high: Floats
    low: Floats

    @classmethod
    def of(cls, values: Floats) -> "Wide":
        return cls(values, np.zeros_like(values))

    @classmethod
    def sum_of(cls, a: Floats, b: Floats | float) -> "Wide":
        """a + b with no rounding."""
        high = a + b
        taken = high - a
        return cls(high, (a - (high - taken)) + (b - taken))

    def __getitem__(self, index: Any) -> "Wide":
        return Wide(self.high[index], self.low[index])

    def __neg__(self) -> "Wide":
        return Wide(-self.high, -self.low)

    def __add__(self, other: "Wide") -> "Wide":
        leading = Wide.sum_of(self.high, other.high)
        return Wide.sum_of(leading.high, leading.low + (self.low + other.low))

    def __mul__(self, other: "Wide") -> "Wide":
        (a, b), (c, d) = _halves(self.high), _halves(other.high)
        product = self.high * other.high
        lost = ((a * c - product) + a * d + b * c) + b * d
        return Wide.sum_of(product, lost + (self.high * other.low + self.low * other.high))

    def total(self) -> "Wide":
        """The sum along the first axis, taken in pairs."""
        terms, odd = self, Wide.of(np.zeros(self.high.shape[1:]))
        while size := len(terms.high):
            if size % 2:
                odd += terms[-1]
            terms = terms[: size // 2] + terms[size // 2 : size // 2 * 2]
        return odd


def _halves(values: Floats) -> tuple[Floats, Floats]:
    """Two parts of 26 bits each, whose products are exact."""
    stretched = _SPLITTER * values
    upper = stretched - (stretched - values)
    return upper, values - upper
