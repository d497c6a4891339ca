"""The linear methods: gradient descent, with or without momentum or a preconditioner."""

from math import sqrt
from typing import Any

from condtui.core.objectives.objective import Oracle
from condtui.core.optimizers.method import Method, State, Theory, zeros


def gradient_descent(state: State, oracle: Oracle, alpha: Any, beta: Any) -> State:
    """w ← w − αg"""
    (position,) = state
    return (position - alpha * oracle.gradient(position),)


def heavy_ball(state: State, oracle: Oracle, alpha: Any, beta: Any) -> State:
    """v ← βv + g, then w ← w − αv"""
    position, velocity = state
    velocity = beta * velocity + oracle.gradient(position)
    return position - alpha * velocity, velocity


def nesterov(state: State, oracle: Oracle, alpha: Any, beta: Any) -> State:
    """v ← βv + g, then w ← w − α(g + βv)"""
    position, velocity = state
    slope = oracle.gradient(position)
    velocity = beta * velocity + slope
    return position - alpha * (slope + beta * velocity), velocity


_DESCENT = Theory(lambda L, m, beta: 2 * (1 + beta) / (L + m), lambda beta: 2 * (1 + beta), "2(1+β)/L")
_NESTEROV = Theory(
    lambda L, m, beta: 4 / (3 * L + m), lambda beta: 2 * (1 + beta) / (1 + 2 * beta), "2(1+β)/((1+2β)L)"
)

GD = Method("gd", "gradient descent", gradient_descent, theory=_DESCENT)
SGD = Method("sgd", "stochastic gradient descent", gradient_descent, theory=_DESCENT, batch_size=8)
JACOBI = Method(
    "jacobi", "Jacobi", gradient_descent, axes="preconditioned", theory=_DESCENT, needs_hessian=True
)
HEAVY_BALL = Method(
    "heavy-ball",
    "heavy ball",
    heavy_ball,
    zeros(vectors=1),
    theory=_DESCENT,
    tuned_beta=lambda kappa: ((sqrt(kappa) - 1) / (sqrt(kappa) + 1)) ** 2,
)
NESTEROV = Method(
    "nesterov",
    "Nesterov",
    nesterov,
    zeros(vectors=1),
    theory=_NESTEROV,
    tuned_beta=lambda kappa: (sqrt(3 * kappa + 1) - 2) / (sqrt(3 * kappa + 1) + 2),
)
