"""The methods that divide each weight's step by the size of its past gradients."""

from math import sqrt
from typing import Any

import numpy as np

from condtui.core.objectives.objective import Oracle
from condtui.core.optimizers.method import Method, State, zeros

# PyTorch's defaults. numpy combines arrays with 0-d arrays faster than with Python floats.
_ADAGRAD_EPS, _EPS = np.array(1e-10), np.array(1e-8)
_RMSPROP_KEEP, _RMSPROP_TAKE = np.array(0.99), np.array(1 - 0.99)
_ADAM_KEEP = np.array(0.999)


def adagrad(state: State, oracle: Oracle, alpha: Any, beta: Any) -> State:
    """s ← s + g², then w ← w − αg/(√s + 1e-10)"""
    position, squares = state
    slope = oracle.gradient(position)
    squares = squares + slope * slope
    return position - alpha * slope / (np.sqrt(squares) + _ADAGRAD_EPS), squares


def rmsprop(state: State, oracle: Oracle, alpha: Any, beta: Any) -> State:
    """s ← 0.99s + 0.01g², then w ← w − αg/(√s + 1e-8)"""
    position, squares = state
    slope = oracle.gradient(position)
    squares = _RMSPROP_KEEP * squares + _RMSPROP_TAKE * slope * slope
    return position - alpha * slope / (np.sqrt(squares) + _EPS), squares


def adam(state: State, oracle: Oracle, alpha: Any, beta: Any) -> State:
    """v ← βv + g and s ← 0.999s + g², then w ← w − αv̂/(√ŝ + 1e-8)

    v̂ and ŝ are v and s over the sums of their weights, which is Adam's bias correction.
    """
    position, slopes, squares, slopes_weight, squares_weight = state
    slope = oracle.gradient(position)
    slopes, squares = beta * slopes + slope, _ADAM_KEEP * squares + slope * slope
    slopes_weight, squares_weight = float(beta) * slopes_weight + 1, 0.999 * squares_weight + 1
    root = sqrt(squares_weight)
    move = slopes * (root / slopes_weight) / (np.sqrt(squares) + 1e-8 * root)
    return position - alpha * move, slopes, squares, slopes_weight, squares_weight


ADAGRAD = Method("adagrad", "AdaGrad", adagrad, zeros(vectors=1), "weights", adaptive=True)
# As these two forget the early gradients their steps grow, until they are thrown off the minimum again.
# RMSProp then hovers for good, so it is watched for long enough to see that. Adam keeps coming back.
RMSPROP = Method("rmsprop", "RMSProp", rmsprop, zeros(vectors=1), "weights", adaptive=True, watch=2500)
ADAM = Method(
    "adam",
    "Adam",
    adam,
    zeros(vectors=2, scalars=2),
    "weights",
    tuned_beta=lambda kappa: 0.9,
    adaptive=True,
    watch=500,
    afterwards="Left running at a constant α, Adam is later thrown off the minimum again and again.",
)
