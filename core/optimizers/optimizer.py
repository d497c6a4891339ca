"""Plain stepping: a method's rule applied over and over."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

import numpy as np

from condtui.core.arrays import Floats, Ints
from condtui.core.objectives.objective import Coordinates, Oracle
from condtui.core.optimizers.method import Method

_ROWS_AT_ONCE = 4096


class Batches(NamedTuple):
    """Rows drawn with replacement. Those of a step depend on the seed and the step alone."""

    size: int
    rows: int
    seed: int

    def between(self, first: int, end: int) -> Iterator[Ints]:
        """A line of row numbers for each step, some steps at a time."""
        steps = max(1, _ROWS_AT_ONCE // self.size)
        for draw in range(first // steps, -(-end // steps)):
            yield _drawn(self, draw, steps)[max(0, first - draw * steps) : end - draw * steps]


@lru_cache(maxsize=16)
def _drawn(batches: Batches, draw: int, steps: int) -> Ints:
    return np.random.default_rng([batches.seed, 1, draw]).integers(batches.rows, size=(steps, batches.size))


class Stretch(NamedTuple):
    """The steps of one walk."""

    positions: Floats
    gaps: Floats | None = None  # where they came as a by-product
    work: Floats | None = None  # so far, where a step is more than one gradient


class Optimizer:
    """A run in progress, which its caller advances. It knows no stopping rule and keeps no history."""

    def __init__(
        self,
        method: Method,
        coordinates: Coordinates,
        alpha: float | Floats,
        beta: float,
        schedule: Callable[[Ints], Floats] | None = None,
        batches: Batches | None = None,
        start: Floats | None = None,
    ) -> None:
        """A column of several α steps that many runs side by side."""
        self._method, self._coordinates, self._schedule, self._batches = (
            method,
            coordinates,
            schedule,
            batches,
        )
        start = (coordinates.start if start is None else start) + np.zeros_like(alpha)
        self._alpha, self._beta = np.zeros_like(start) + alpha, np.array(beta)
        self.state = method.init(start)
        self.step = 0

    @property
    def weights(self) -> Floats:
        return self._coordinates.weights(self.state[0])

    def advance(self, steps: int = 1) -> None:
        most = max(1, min(256, 1_000_000 // self._alpha.size))
        for done in range(0, steps, most):
            self.walk(min(most, steps - done))

    def walk(self, steps: int, with_gaps: bool = False) -> Stretch:
        """Advance, and return the position after each step."""
        rule, beta, state, states, gaps = self._method.step, self._beta, self.state, [], []
        with np.errstate(all="ignore"):  # a diverging run may overflow; its caller sees that
            for oracle, alpha in zip(self._oracles(steps), self._alphas(steps), strict=True):
                states.append(state := rule(state, oracle, alpha, beta))
                if with_gaps:
                    gaps.append(self._coordinates.gap(state[0]))
        self.state, self.step = state, self.step + steps
        return Stretch(
            np.array([each[0] for each in states]),
            np.array(gaps) if with_gaps else None,
            np.array([each[-1] for each in states], float) if self._method.work_unit else None,
        )

    def _oracles(self, steps: int) -> Iterator[Oracle]:
        if self._batches is None:
            return repeat(self._coordinates, steps)
        draws = self._batches.between(self.step, self.step + steps)
        return (oracle for rows in draws for oracle in self._coordinates.batches(rows))

    def _alphas(self, steps: int) -> Iterator[Floats]:
        if self._schedule is None:
            return repeat(self._alpha, steps)
        return iter(np.multiply.outer(self._schedule(self.step + np.arange(steps)), self._alpha))
