"""A student's own update rule, made into a method."""

import copy
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from condtui.core.errors import InputError, blamed_on
from condtui.core.objectives.objective import Oracle
from condtui.core.optimizers.method import Method, State


@lru_cache(maxsize=64)
def own_method(rule: Callable[..., Any]) -> Method:
    """`rule(w, gradient, alpha, memory)` returns the next w. `memory` is a dict that lasts for the run."""
    name = getattr(rule, "__name__", type(rule).__name__).strip("<>")

    def step(state: State, oracle: Oracle, alpha: Any, beta: Any) -> State:
        position, memory = state
        if not np.abs(position).max() < 1e100:  # it has diverged, which is no fault of the rule's code
            return state
        # Copies keep the step pure, whatever the rule does to its arguments, so that it can be replayed.
        with blamed_on(f"Your rule {name}"):
            memory = copy.deepcopy(memory)
            moved = rule(
                position.copy(),
                lambda at: oracle.gradient(np.array(at, float)).copy(),
                float(alpha[0]),
                memory,
            )
            shape, moved = np.shape(moved), np.array(moved, float)
        if shape != position.shape:
            raise InputError(f"Your rule {name} must return weights of shape {position.shape}, not {shape}.")
        if np.isnan(moved).any() and np.isfinite(oracle.gradient(position)).all():
            raise InputError(f"Your rule {name} returned NaN.")
        return moved, memory

    return Method(name, name, step, lambda position: (position, {}), "own", stacks=False)
