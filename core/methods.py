"""The methods. Each is one pure update rule, which everything else derives from.

A rule steps the error e = w − w*, which keeps shrinking long after w has stopped changing. Its state
is a tuple that starts with e, and `gradient` multiplies by the Hessian. The rules use only arithmetic,
so they serve floats, a batch of step sizes, and the 60-digit decimals behind a forecast alike.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt
from typing import Any, Literal

import numpy as np

from condtui.core.arrays import Floats

State = tuple[Any, ...]
Gradient = Callable[[Floats], Floats]
Rule = Callable[[State, Gradient, Any, Any], State]


def gradient_descent(state: State, gradient: Gradient, alpha: Any, beta: Any) -> State:
    """w ← w − αg"""
    (error,) = state
    return (error - alpha * gradient(error),)


def heavy_ball(state: State, gradient: Gradient, alpha: Any, beta: Any) -> State:
    """v ← βv + g, then w ← w − αv"""
    error, velocity = state
    velocity = beta * velocity + gradient(error)
    return error - alpha * velocity, velocity


def nesterov(state: State, gradient: Gradient, alpha: Any, beta: Any) -> State:
    """v ← βv + g, then w ← w − α(g + βv)"""
    error, velocity = state
    slope = gradient(error)
    velocity = beta * velocity + slope
    return error - alpha * (slope + beta * velocity), velocity


def _lowest_along(error: Floats, slope: Floats, direction: Floats, gradient: Gradient) -> Floats:
    curvature = direction.dot(gradient(direction))
    # At the minimum there is no direction left, and the quotient would be 0/0.
    return error - slope.dot(direction) / curvature * direction if curvature > 1e-290 else error


def line_search(state: State, gradient: Gradient, alpha: Any, beta: Any) -> State:
    """w ← w − (gᵀg/gᵀHg)·g"""
    (error,) = state
    slope = gradient(error)
    return (_lowest_along(error, slope, slope, gradient),)


def conjugate_gradients(state: State, gradient: Gradient, alpha: Any, beta: Any) -> State:
    """p ← g + (gᵀg/g₋ᵀg₋)·p, then w ← w − (gᵀp/pᵀHp)·p"""
    error, direction, previous = state
    slope = gradient(error)
    size = slope.dot(slope)
    direction = slope + size / previous * direction if previous else slope
    return _lowest_along(error, slope, direction, gradient), direction, size


# PyTorch's defaults. numpy combines arrays with 0-d arrays faster than with Python floats.
_ADAGRAD_EPS, _EPS = np.array(1e-10), np.array(1e-8)
_RMSPROP_KEEP, _RMSPROP_TAKE = np.array(0.99), np.array(1 - 0.99)
_ADAM_KEEP = np.array(0.999)


def adagrad(state: State, gradient: Gradient, alpha: Any, beta: Any) -> State:
    """s ← s + g², then w ← w − αg/(√s + 1e-10)"""
    error, squares = state
    slope = gradient(error)
    squares = squares + slope * slope
    return error - alpha * slope / (np.sqrt(squares) + _ADAGRAD_EPS), squares


def rmsprop(state: State, gradient: Gradient, alpha: Any, beta: Any) -> State:
    """s ← 0.99s + 0.01g², then w ← w − αg/(√s + 1e-8)"""
    error, squares = state
    slope = gradient(error)
    squares = _RMSPROP_KEEP * squares + _RMSPROP_TAKE * slope * slope
    return error - alpha * slope / (np.sqrt(squares) + _EPS), squares


def adam(state: State, gradient: Gradient, alpha: Any, beta: Any) -> State:
    """v ← βv + g and s ← 0.999s + g², then w ← w − αv̂/(√ŝ + 1e-8)

    v̂ and ŝ are v and s over the sums of their weights, which is Adam's bias correction.
    """
    error, slopes, squares, slopes_weight, squares_weight = state
    slope = gradient(error)
    slopes, squares = beta * slopes + slope, _ADAM_KEEP * squares + slope * slope
    slopes_weight, squares_weight = float(beta) * slopes_weight + 1, 0.999 * squares_weight + 1
    root = sqrt(squares_weight)
    move = slopes * (root / slopes_weight) / (np.sqrt(squares) + 1e-8 * root)
    return error - alpha * move, slopes, squares, slopes_weight, squares_weight


@dataclass(frozen=True)
class Tuning:
    """What theory knows about a linear method."""

    alpha: Callable[[float, float, float], float]  # the tuned α, from L, m and β
    edge: Callable[[float], float]  # the α·L above which it diverges, from β


@dataclass(frozen=True)
class Method:
    title: str
    rule: Rule
    vectors: int = 0  # in the state after the error; they and the scalars start at zero
    scalars: int = 0
    # Where it steps: along H's directions, along those of D^-½ H D^-½, or in the basis's own columns.
    coordinates: Literal["directions", "preconditioned", "columns"] = "directions"
    tuning: Tuning | None = None  # present for linear methods, which can be jumped and forecast
    tuned_beta: Callable[[float], float] | None = None  # from κ; absent without momentum
    has_alpha: bool = True

    @property
    def per_coordinate(self) -> bool:
        """Whether it gives each column a step size of its own."""
        return self.coordinates != "directions"

    def init(self, error: Any) -> State:
        return (error, *[error * 0] * self.vectors, *[0.0] * self.scalars)


_DESCENT = Tuning(lambda L, m, beta: 2 * (1 + beta) / (L + m), lambda beta: 2 * (1 + beta))
_NESTEROV = Tuning(lambda L, m, beta: 4 / (3 * L + m), lambda beta: 2 * (1 + beta) / (1 + 2 * beta))

METHODS: dict[str, Method] = {
    "gd": Method("gradient descent", gradient_descent, tuning=_DESCENT),
    "heavy-ball": Method(
        "heavy ball",
        heavy_ball,
        vectors=1,
        tuning=_DESCENT,
        tuned_beta=lambda kappa: ((sqrt(kappa) - 1) / (sqrt(kappa) + 1)) ** 2,
    ),
    "nesterov": Method(
        "Nesterov",
        nesterov,
        vectors=1,
        tuning=_NESTEROV,
        tuned_beta=lambda kappa: (sqrt(3 * kappa + 1) - 2) / (sqrt(3 * kappa + 1) + 2),
    ),
    "line-search": Method("exact line search", line_search, has_alpha=False),
    "cg": Method("conjugate gradients", conjugate_gradients, vectors=1, scalars=1, has_alpha=False),
    "jacobi": Method("Jacobi", gradient_descent, coordinates="preconditioned", tuning=_DESCENT),
    "adagrad": Method("AdaGrad", adagrad, vectors=1, coordinates="columns"),
    "rmsprop": Method("RMSProp", rmsprop, vectors=1, coordinates="columns"),
    "adam": Method("Adam", adam, vectors=2, scalars=2, coordinates="columns", tuned_beta=lambda kappa: 0.9),
}
