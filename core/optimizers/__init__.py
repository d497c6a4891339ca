"""The methods, a family to a file, and the loop that steps them."""

from condtui.core.optimizers.adaptive import ADAGRAD, ADAM, RMSPROP
from condtui.core.optimizers.conjugate import CG, LINE_SEARCH
from condtui.core.optimizers.descent import GD, HEAVY_BALL, JACOBI, NESTEROV, SGD
from condtui.core.optimizers.lbfgs import LBFGS
from condtui.core.optimizers.method import Method
from condtui.core.optimizers.newton import NEWTON
from condtui.core.optimizers.optimizer import Optimizer

METHODS = {
    method.name: method
    for method in (
        GD,
        HEAVY_BALL,
        NESTEROV,
        LINE_SEARCH,
        CG,
        JACOBI,
        ADAGRAD,
        RMSPROP,
        ADAM,
        SGD,
        NEWTON,
        LBFGS,
    )
}

__all__ = ["METHODS", "Method", "Optimizer"]
