"""The least-squares coefficients in the table's own units, to nearly every digit that a float holds.

The fit is solved in the reducer's shifted columns and refined there, with the powers, the residual r
and Xᵀr all in double-double. The way back to raw powers cancels badly, so it is made in fractions.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import comb

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.diagnosis.double_double import Wide
from condtui.core.fitting.reduction import Reducer
from condtui.core.tables import Table, limits

_MOST_ROUNDS = 8
_BLOCK_VALUES = 30_000  # small enough for the many temporaries to stay in cache
# A correction this small, relative to the coefficients, leaves nothing for another round to find.
_SETTLED = 1e-22


@dataclass(frozen=True, eq=False)
class ExactFit:
    coefficients: Floats  # a redundant column is given no weight of its own
    rss: float
    refined: bool


def exact_fit(table: Table, independent: Sequence[int]) -> ExactFit:
    reducer, kept = table.reducer, list(independent)
    triangle = reducer.working_triangle(kept)
    factor, weights = triangle[:, :-1], Wide.of(np.zeros(len(reducer.names)))
    weights.high[kept] = np.linalg.solve(factor, triangle[:, -1])
    if table.values is None or len(table.values) * len(reducer.names) > limits.REFINED_VALUES:
        return ExactFit(_in_raw_units(reducer, weights), table.design.rss, False)
    inverse, best, least = np.linalg.inv(factor), (weights, table.design.rss), np.inf
    for _ in range(_MOST_ROUNDS):
        slope, rss = _slope_and_rss(reducer, table.values, weights)
        change_of_fit = slope[kept] @ inverse
        if not (size := float(np.linalg.norm(change_of_fit))) < least / 2:
            break
        step = np.zeros(len(slope))
        step[kept] = inverse @ change_of_fit
        best, least = (weights, rss), size
        if np.abs(step).max() <= _SETTLED * np.abs(weights.high).max():
            break
        weights += Wide.of(step)
    # What is left of an exact zero would otherwise be shown as 5e-30.
    design, coefficients, rss = table.design, _in_raw_units(reducer, best[0]), best[1]
    dust = 10 * _SETTLED * np.linalg.norm(design.projection)
    coefficients[np.abs(coefficients) * np.linalg.norm(design.factor, axis=0) <= dust] = 0
    return ExactFit(coefficients, rss if rss > design.rows * dust**2 else 0.0, True)


def _slope_and_rss(reducer: Reducer, values: Floats, weights: Wide) -> tuple[Floats, float]:
    """Xᵀr and rᵀr."""
    slope, rss = Wide.of(np.zeros(len(reducer.names))), 0.0
    for block in np.array_split(values, 1 + len(values) * len(reducer.names) // _BLOCK_VALUES):
        columns = _working_columns(reducer, block[:, :-1].T)
        residual = Wide.sum_of(block[:, -1], -reducer.target_shift) + -(columns * weights[:, None]).total()
        products = columns * residual
        slope += Wide(products.high.T, products.low.T).total()
        rss += float(residual.high @ residual.high)
    return slope.high, rss


def _working_columns(reducer: Reducer, features: Floats) -> Wide:
    """The reducer's working columns, one to a row, without its rounding."""
    shape = (len(reducer.names), features.shape[1])
    columns, scale = Wide(np.ones(shape), np.zeros(shape)), reducer.scale[:, None]
    shifted = Wide.sum_of(features / scale, -reducer.shift[:, None] / scale)  # scales are powers of 2
    power = shifted if reducer.intercept else Wide.of(features / scale)
    for k in range(reducer.degree):
        power = power * shifted if k else power
        terms = np.flatnonzero(reducer.term_powers == k + 1)
        raised, places = power[reducer.term_features[terms]], terms + reducer.intercept
        columns.high[places], columns.low[places] = raised.high, raised.low
    return columns


def _in_raw_units(reducer: Reducer, weights: Wide) -> Floats:
    """Expand each power of (x − shift)/scale by the binomial theorem."""
    working = [Fraction(high) + Fraction(low) for high, low in zip(weights.high, weights.low, strict=True)]
    raw = [Fraction()] * len(working)
    if reducer.intercept:
        raw[0] = working[0] + Fraction(reducer.target_shift)
    for feature, (shift, scale) in enumerate(zip(reducer.shift, reducer.scale, strict=True)):
        places = reducer.places(feature)
        # Without an intercept every working column has one more factor, x/scale.
        origin, unit, extra = Fraction(shift), Fraction(scale), not reducer.intercept
        for k in range(reducer.intercept, len(places)):
            for j in range(k + 1):
                raw[places[j]] += working[places[k]] * comb(k, j) * (-origin) ** (k - j) / unit ** (k + extra)
    return np.array([float(value) for value in raw])
