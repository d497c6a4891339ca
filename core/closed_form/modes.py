"""A linear method in closed form: where it is at any step, and bounds over any span of steps.

Along one direction a linear rule is a 2×2 matrix, so the error obeys x₊ = trace·x − det·x₋. With r the
size of the larger root and s its sign, the error after k steps is (s·r)ᵏ·y(k) times the first, where

    y(k) = 1 + c·(1 − qᵏ)/(1 − q)    for real roots whose ratio is q,
    y(k) = cos kθ + c·sin kθ         for complex ones.

Both stay accurate as the roots merge, which is exactly where tuned momentum puts them.
"""

import math
from decimal import Context, Decimal, localcontext

import numpy as np

from condtui.core.arrays import Bools, Floats, Ints
from condtui.core.objectives.objective import Slope
from condtui.core.optimizers.method import Method

# Stands in for a root of zero, whose logarithm and ratios would be undefined.
_TINY = Decimal("1e-150")
_LOG_TINY = math.log(_TINY)
_AS_A_FLOAT = Context(prec=19)  # for what is subtracted from nothing, and so needs no more
_HALF, _BELOW_ONE = Decimal("0.5"), Decimal("0." + "9" * 38)


def one_step(
    method: Method, eigenvalues: Floats, alpha: object, beta: object
) -> tuple[Floats, Floats, Floats]:
    """The first step's factor, the trace and the determinant, read off the method's own rule."""
    one, zero = eigenvalues * 0 + 1, eigenvalues * 0

    def apply(*state: Floats) -> tuple[Floats, ...]:
        return method.step(state, Slope(eigenvalues.__mul__), alpha, beta)

    if len(method.init(one)) == 1:
        (first,) = apply(one)
        return first, first, first * 0
    (first, to_velocity), (from_velocity, kept) = apply(one, zero), apply(zero, one)
    return first, first + kept, first * kept - from_velocity * to_velocity


def _log(value: Decimal) -> float:
    return math.log1p(value - 1) if value > _HALF else math.log(max(value, _TINY))


def _solve(first: Decimal, trace: Decimal, det: Decimal) -> tuple[float, ...]:
    """s, log r, c, θ, log |q|, the sign of q and 1 − q for one direction."""
    sign = -1 if trace < 0 else 1
    if not det and first == trace:  # no momentum
        return sign, _log(abs(trace)), 0, 0, _LOG_TINY, 1, 1
    discriminant = trace * trace - 4 * det
    if discriminant < 0:
        spread = (-discriminant).sqrt(_AS_A_FLOAT)
        lead = _AS_A_FLOAT.divide(2 * sign * first - abs(trace), spread)
        return sign, _log(det) / 2, float(lead), math.atan2(spread, _AS_A_FLOAT.abs(trace)), 0, 1, 1
    root = (abs(trace) + (discriminant.sqrt() if det else abs(trace))) / 2
    lead = (sign * first - root) / max(root, _TINY)
    root = max(root, _TINY)
    ratio = min(det / (root * root), _BELOW_ONE)
    return sign, _log(root), float(lead), 0, _log(abs(ratio)), -1 if ratio < 0 else 1, float(1 - ratio)


def _places(these: Bools) -> Ints | slice | None:
    """As a slice where they are neighbours, as they mostly are, since that indexes far faster."""
    found = np.flatnonzero(these)
    if not found.size:
        return None
    return slice(found[0], found[-1] + 1) if found[-1] - found[0] < len(found) else found


class Modes:
    """How a linear method scales the error along each of its directions."""

    def __init__(self, method: Method, eigenvalues: Floats, alpha: float, beta: float) -> None:
        # Near a double root the discriminant is a tiny difference, which floats lose entirely.
        with localcontext(prec=60):
            decimals = np.array([Decimal(value) for value in eigenvalues.tolist()])
            matrices = zip(*one_step(method, decimals, Decimal(alpha), Decimal(beta)), strict=True)
            solved = np.array([_solve(*matrix) for matrix in matrices], dtype=float).T
        self.signs, self.log_rates, self._lead, self.angles, self._log_ratio, self._ratio_signs, self._gap = (
            solved
        )
        self._ringing = _places(self.angles > 0)
        self._vanishing = np.flatnonzero(self.log_rates < -340)  # roots of zero, which _TINY stood in for
        self._settling = _places((self.angles == 0) & (self._lead != 0))

    @property
    def factors(self) -> Floats:
        """The signed per-step factor that each direction settles into."""
        return self.signs * np.exp(self.log_rates)

    def at(self, steps: Ints) -> Floats:
        """The error as a multiple of the first, with a row for each step."""
        values = self._decay(steps) * np.where(steps & 1, self.signs[:, None], 1.0)
        if self._ringing is not None or self._settling is not None:
            with np.errstate(over="ignore"):
                values *= self._shape(steps)
        if self._vanishing.size:
            values[self._vanishing] *= np.abs(values[self._vanishing]) > 1e-140
        return values.T

    def bounds(self, edges: Ints) -> tuple[Floats, Floats]:
        """The least and the greatest size of `at` from each edge to one step past the next.

        The edges ascend by even strides. Over steps of one parity y is monotone if the roots are real,
        and one arch of a cosine between sign changes if they are not, so its ends bound it.
        """
        first, last = self._decay(edges[:-1]).T, self._decay(edges[1:] + 1).T
        least, most = np.minimum(first, last), np.maximum(first, last)
        if self._ringing is None and self._settling is None:
            return least, most
        even, odd = self._shape(edges).T, self._shape(edges + 1).T
        ends = np.abs([even[:-1], even[1:], odd[:-1], odd[1:]])
        crosses = ((even[:-1] > 0) != (even[1:] > 0)) | ((odd[:-1] > 0) != (odd[1:] > 0))
        half_turn = np.diff(edges)[:, None] * self.angles / 2
        short = half_turn < 1.5
        low = np.where(short & ~crosses, ends.min(axis=0), 0)
        amplitude = np.where(self.angles > 0, np.hypot(1, self._lead), np.inf)
        arch = ends.max(axis=0) / np.cos(np.minimum(half_turn, 1.5))
        high = np.where(short, np.minimum(arch, amplitude), amplitude)
        with np.errstate(over="ignore"):
            return low * least, high * most

    # These two have a row for each direction: numpy is slow along rows as short as a fit's three.

    def _decay(self, steps: Ints) -> Floats:
        # The upper cap keeps 0 × growth at 0; the lower one avoids slow subnormal arithmetic.
        exponents = self.log_rates[:, None] * steps
        return np.exp(exponents.clip(-690, 300)) * (exponents > -690)

    def _shape(self, steps: Ints) -> Floats:
        shape, lead = np.ones((len(self.signs), len(steps))), self._lead[:, None]
        if (these := self._ringing) is not None:
            phase = self.angles[these, None] * steps
            shape[these] = np.cos(phase) + lead[these] * np.sin(phase)
        if (these := self._settling) is not None:
            fallen = -np.expm1(self._log_ratio[these, None] * steps)
            flipped = (steps & 1) * (self._ratio_signs[these, None] < 0)
            shape[these] = 1 + lead[these] * np.where(flipped, 2 - fallen, fallen) / self._gap[these, None]
        return shape
