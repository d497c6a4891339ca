"""A run of a method with no closed form, which is stepped once and replayed from checkpoints."""

import math
from collections.abc import Iterator
from time import perf_counter

import numpy as np

from condtui.core.arrays import Floats, Ints
from condtui.core.history import Samples
from condtui.core.methods import State
from condtui.core.optimizer import Optimizer
from condtui.core.run import TRAIL, Recipe, Run
from condtui.core.step_search import search_alpha
from condtui.core.stopping import Status

_AFTERMATH = 200  # steps
_CHECKPOINT_VALUES = 200_000
# These methods take bounded steps, so only a reading on its way to overflow means divergence.
_OVERFLOWING = 1e200


class SteppedRun(Run):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__(recipe)
        self._checkpoints: list[tuple[int, State]] = []
        self._spacing = 1
        self.search_arrived = True  # False if no α that a search tried met the tolerance while it watched
        self.leaves_at: int | None = None  # the step at which it is outside the tolerance again
        self._history: list[Samples] = []
        self._held = 0, self.coordinates.start[None]  # a first step, and the positions from there on
        self._replay: Optimizer | None = None

    def _explore(self) -> Iterator[None]:
        if self.alpha is None and self.method.has_alpha:
            tolerance = self.recipe.tol or 1e-6
            self.alpha, self.search_arrived = yield from search_alpha(
                self.method, self.coordinates, self.beta, self.gauge, tolerance
            )
        optimizer = Optimizer(self.method, self.coordinates, self.alpha or 0.0, self.beta)
        positions = self.coordinates.start[None]
        while True:
            first = optimizer.step - len(positions) + 1
            with np.errstate(all="ignore"):
                errors = self.coordinates.errors(positions)
            readings = self.gauge(errors)
            found = self._first_ending(readings, _OVERFLOWING)
            kept = found[1] + 1 if found else len(positions)
            self._remember(optimizer, Samples.of(first + np.arange(kept), readings[:kept], errors[:kept]))
            self._hold(first, positions)
            self.reached = first + kept - 1
            if found or self.reached == self.limit:
                self._end(found[0] if found else Status.STEP_LIMIT, self.reached)
                break
            yield
            positions = optimizer.walk(min(self._block_size(optimizer.step), self.limit - optimizer.step))
        if self.converged:
            yield
            yield from self._look_past_the_end(optimizer, readings[kept:])

    def _look_past_the_end(self, optimizer: Optimizer, readings: Floats) -> Iterator[None]:
        """Step on a little, since a method with momentum or a fixed stride may only be passing through."""
        while not (outside := np.flatnonzero(readings > self.recipe.tol)).size:
            if optimizer.step >= self.reached + _AFTERMATH:
                return
            yield
            readings = self.gauge(self.coordinates.errors(optimizer.walk(self._block_size(_AFTERMATH))))
        self.leaves_at = optimizer.step - len(readings) + 1 + int(outside[0])

    def _remember(self, optimizer: Optimizer, samples: Samples) -> None:
        self._history.append(samples)
        if len(self._history) > 128:
            self._history = [Samples.join(self._history).thinned()]
        if not self._checkpoints or optimizer.step >= self._checkpoints[-1][0] + self._spacing:
            self._checkpoints.append((optimizer.step, optimizer.state))
        if len(self._checkpoints) > min(1024, _CHECKPOINT_VALUES // len(self.coordinates.start)):
            self._checkpoints = self._checkpoints[::2]
            self._spacing = optimizer.step // len(self._checkpoints)

    def _hold(self, first: int, positions: Floats) -> None:
        """Keep the newest block, after the trail that led up to it."""
        held_first, held = self._held
        before = held[-TRAIL:] if held_first + len(held) == first else held[:0]
        self._held = first - len(before), np.concatenate([before, positions])

    def _holds(self, step: int) -> bool:
        first, positions = self._held
        return first <= max(0, step - TRAIL) and step < first + len(positions)

    def seek(self, step: int, deadline: float) -> bool:
        if not self.prepare(step, deadline):
            return False
        step = min(step, self.reached)
        if self._holds(step):
            return True
        replay = self._replay = self._replay or self.optimizer()
        origin, state = next(
            (c for c in reversed(self._checkpoints) if c[0] < step - TRAIL), self._checkpoints[0]
        )
        under_way = self._held[0] + len(self._held[1]) == replay.step + 1 and origin <= replay.step < step
        if not under_way:
            replay.step, replay.state, self._held = origin, state, (origin, state[0][None])
        while not self._holds(step):
            self._hold(replay.step + 1, replay.walk(self._block_size(replay.step)))
            if perf_counter() > deadline:
                break
        return self._holds(step)

    def trail(self, step: int) -> Floats:
        self.seek(step, math.inf)
        first, positions = self._held
        return positions[max(0, step - TRAIL) - first : step - first + 1]

    def blocks(self) -> Iterator[tuple[Ints, Floats]]:
        optimizer, last = self.optimizer(), self.reached
        yield np.array([0]), self.coordinates.start[None]
        while (first := optimizer.step) < last:
            positions = optimizer.walk(min(256, last - first))
            yield first + 1 + np.arange(len(positions)), positions

    def samples(self) -> Samples:
        self.prepare(0)
        joined = Samples.join(self._history)
        self._history = [joined.thinned() if len(joined.steps) > 4096 else joined]
        return self._history[0]
