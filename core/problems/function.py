"""A user's own loss: a function from weights to a value and a gradient, as `scipy.optimize` takes."""

from collections.abc import Callable
from functools import lru_cache
from time import perf_counter
from typing import Any

import numpy as np

from condtui.core import limits
from condtui.core.arrays import Floats
from condtui.core.errors import InputError, blamed_on
from condtui.core.objectives.smooth import SmoothLoss
from condtui.core.optimizers import METHODS, Optimizer
from condtui.core.options import Option, OptionValues
from condtui.core.problems.common import START
from condtui.core.problems.problem import Problem, Traits
from condtui.core.text import count, number, plain

_SEARCH_STEPS = 1000  # of L-BFGS, in looking for the minimum
# Past this multiple of the start's size, a value that is not finite is overflow and no fault of the function.
_FAR = 1e3


def _name(function: object) -> str:
    return plain(getattr(function, "__name__", type(function).__name__))


class FunctionLoss(SmoothLoss):
    stacks = False
    cost = 40.0

    def __init__(self, function: Callable[[Floats], Any], start: tuple[float, ...]) -> None:
        self._function, self._culprit = function, f"Your function {_name(function)}"
        self.start = np.array(start)
        self.names = tuple(f"w{index + 1}" for index in range(len(start)))
        self._latest: tuple[Floats, Floats, Floats] | None = None
        self._check(self.start, "at the start", np.isfinite)
        self._least, self._lowest = 0.0, None
        self._least, self._lowest = self._search()

    def _call(self, weights: Floats, where: str = "") -> tuple[Floats, Floats]:
        """With no `where`, a point outside the domain reads as NaN, since a search may have chosen it."""
        with blamed_on(f"{self._culprit}, {where}," if where else self._culprit), np.errstate(all="ignore"):
            try:
                result = self._function(weights.copy())
            except OverflowError:
                result = np.inf, np.full_like(weights, np.inf)
            except (ArithmeticError, ValueError):
                if where:
                    raise
                result = np.nan, np.full_like(weights, np.nan)
        try:
            value, slope = (np.array(each, float) for each in result)
        except (TypeError, ValueError, RuntimeError):
            raise InputError(f"{self._culprit} must return a pair: the loss and its gradient.") from None
        if value.size != 1 or slope.shape != weights.shape:
            raise InputError(
                f"{self._culprit} must return one number and a gradient of shape {weights.shape}, "
                f"not shapes {value.shape} and {slope.shape}."
            )
        return value.reshape(()), slope

    def _check(self, weights: Floats, where: str, usable: Callable[[Floats], Any]) -> None:
        for name, value in zip(("loss", "gradient"), self._call(weights, where), strict=True):
            if not usable(value).all():
                kind = "NaN" if np.isnan(value).any() else "infinity"
                raise InputError(f"{self._culprit} returned {kind} in its {name} {where}.")

    def _evaluate(self, weights: Floats) -> tuple[Floats, Floats]:
        """The loss and the gradient come together, and are asked for one after the other."""
        latest = self._latest
        if latest is None or latest[0] is not weights:
            if not np.abs(weights).max() < 1e100:
                return np.array(np.inf), np.full_like(weights, np.inf)
            latest = self._latest = weights, *self._call(weights)
        return latest[1:]

    def losses(self, weights: Floats) -> Floats:
        if weights.ndim > 1:
            return np.array([self.losses(each) for each in weights])
        return self._evaluate(weights)[0]

    def gradient(self, weights: Floats) -> Floats:
        return self._evaluate(weights)[1]

    def hessian(self, weights: Floats) -> Floats | None:
        if len(weights) > limits.DIFFERENCED_WEIGHTS:
            return None
        reaches = 1e-5 * np.maximum(np.abs(weights), 1)
        rows = [self.gradient(weights + move) - self.gradient(weights - move) for move in np.diag(reaches)]
        halves = np.array(rows) / (4 * reaches[:, None])
        return halves + halves.T

    def explain_failure(self, weights: Floats) -> None:
        if np.abs(weights).max() < _FAR * max(1.0, np.abs(self.start).max()):
            shown = ", ".join(map(number, weights[:4])) + (", …" if len(weights) > 4 else "")
            self._check(weights, f"at w = ({shown})", lambda value: ~np.isnan(value))

    def _search(self) -> tuple[float, Floats | None]:
        """The lowest loss that L-BFGS finds, and where that is if it is a minimum."""
        optimizer = Optimizer(METHODS["lbfgs"], _Unmeasured(self).coordinates("own"), 0.0, 0.0)
        while optimizer.step < _SEARCH_STEPS:
            before = optimizer.weights
            optimizer.advance(2)
            if np.array_equal(before, optimizer.weights):
                break
        began = perf_counter()
        self._check(self.start, "at the start", np.isfinite)  # in case it has begun to fail everywhere
        self.seconds = perf_counter() - began
        least, lowest = float(self.losses(optimizer.weights)), optimizer.weights
        if not (np.isfinite(least) and np.abs(lowest).max() < limits.MAGNITUDE):
            raise InputError(f"{self._culprit} falls without end, so it has no minimum to race to.")
        slopes = [np.linalg.norm(self.gradient(each)) for each in (self.start, lowest)]
        size = max(1, abs(least))
        if slopes[0] > 1e-6 * size and float(self.losses(self.start)) - least <= 1e-15 * size:
            self.explain_failure(self.start - 1e-6 * self.gradient(self.start) / slopes[0])
            raise InputError(f"{self._culprit} does not fall against its gradient. Check that the two agree.")
        return least, lowest if slopes[1] <= 1e-6 * slopes[0] else None

    @property
    def minimizer(self) -> Floats | None:
        return self._lowest

    @property
    def least_loss(self) -> float:
        return self._least

    @property
    def measure(self) -> str:
        return "loss above the lowest found"

    @property
    def cheap_curvature(self) -> bool:
        return len(self.start) <= 10

    @property
    def has_plane(self) -> bool:  # type: ignore[override]
        return len(self.start) <= limits.DIFFERENCED_WEIGHTS


class _Unmeasured(SmoothLoss):
    """A loss without its minimum, for the search that finds it."""

    def __init__(self, loss: SmoothLoss) -> None:
        self._loss, self.start = loss, loss.start

    def losses(self, weights: Floats) -> Floats:
        return self._loss.losses(weights)

    def gradient(self, weights: Floats) -> Floats:
        return self._loss.gradient(weights)


def _callable(value: object) -> object:
    if not callable(value):
        raise InputError("must be a Python function that returns a loss and its gradient.")
    return value


def _traits(values: OptionValues) -> Traits:
    if values.function is None or not values.start:
        raise InputError("Your own loss needs both function and start, which only the library can give.")
    if len(values.start) > limits.FUNCTION_WEIGHTS:
        raise InputError(
            f"start has {count(len(values.start))} weights, past {count(limits.FUNCTION_WEIGHTS)}."
        )
    if len(values.start) > limits.DIFFERENCED_WEIGHTS:
        return Traits(_name(values.function), ("loss", "drift"), ("loss",), has_hessian=False)
    return Traits(_name(values.function))


_loss = lru_cache(maxsize=2)(FunctionLoss)

FUNCTION = Problem(
    "function",
    lambda values, basis, ridge: _loss(values.function, values.start),
    _traits,
    (Option("function", _callable, None, "F", "Your own loss."), START),
    defaults=lambda given: {"method": ("gd", "heavy-ball", "adam", "lbfgs")},
    remarks=lambda values: ["The loss is measured from the lowest point that L-BFGS finds from this start."],
    implied_by="function",
)
