"""Plain stepping: a method's rule applied over and over."""

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.coordinates import Coordinates
from condtui.core.methods import Method


class Optimizer:
    """A run in progress, which its caller advances. It knows no stopping rule and keeps no history."""

    def __init__(self, method: Method, coordinates: Coordinates, alpha: float | Floats, beta: float) -> None:
        """A column of several α steps that many runs side by side."""
        self._rule, self._coordinates = method.rule, coordinates
        start = coordinates.start + np.zeros_like(alpha)
        self._alpha, self._beta = np.zeros_like(start) + alpha, np.array(beta)
        self.state = method.init(start)
        self.step = 0

    @property
    def weights(self) -> Floats:
        return self._coordinates.weights(self.state[0])

    def advance(self, steps: int = 1) -> None:
        for done in range(0, steps, 256):
            self.walk(min(256, steps - done))

    def walk(self, steps: int) -> Floats:
        """Advance, and return the position after each step."""
        rule, gradient, alpha, beta = self._rule, self._coordinates.gradient, self._alpha, self._beta
        state, positions = self.state, []
        with np.errstate(all="ignore"):  # a diverging run may overflow; its caller sees that
            for _ in range(steps):
                state = rule(state, gradient, alpha, beta)
                positions.append(state[0])
        self.state, self.step = state, self.step + steps
        return np.array(positions)
