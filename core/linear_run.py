"""A run of a linear method, which is forecast and jumped through its closed form."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from condtui.core import limits
from condtui.core.arrays import Floats, Ints
from condtui.core.crossing import Curve, Sweep
from condtui.core.history import Samples, spread_steps
from condtui.core.modes import Modes
from condtui.core.quadratic import EXACT_KAPPA
from condtui.core.run import TRAIL, Recipe, Run
from condtui.core.stopping import Status

# An unstable run is called diverged once its reading has grown this many times.
DIVERGED = 1e6
# Runs up to this long are also stepped, so that their count is a measurement beside the forecast.
STEPPED = 20_000
# Values that a sweep may evaluate before it settles for a bound.
_FORECAST_EFFORT, _SETTLING_EFFORT = 30_000_000, 600_000
# When κ is past double precision, longer forecasts would describe rounding and not the method.
_UNRESOLVED_HORIZON = 10**8
_ROUNDING = 5e-16


class LinearRun(Run):
    alpha: float

    def __init__(self, recipe: Recipe) -> None:
        super().__init__(recipe)
        tuning, felt = self.method.tuning, self.coordinates.felt
        assert tuning is not None
        self.edge = tuning.edge(self.beta) / felt.L
        if recipe.alpha is None:
            self.alpha = min(tuning.alpha(felt.L, felt.m, self.beta), self.edge * (1 - 2 * _ROUNDING))
        self.on_edge = abs(self.alpha / self.edge - 1) <= _ROUNDING
        self.unstable = self.alpha > self.edge and not self.on_edge
        self.modes = Modes(self.method, felt.eigenvalues, self.alpha, self.beta)
        self.curve = Curve(self.modes, self.coordinates, self.gauge)
        self.approximate = felt.kappa > EXACT_KAPPA * (1 + 1e-9)
        self._horizon = limits.STEPS if felt.resolved and not self.on_edge else _UNRESOLVED_HORIZON
        self._trail = 0, self.coordinates.start[None]
        self.log_rate = float(self.modes.log_rates.max())
        if recipe.tol and self.log_rate < 0 and felt.resolved and not self.on_edge:
            self.textbook = math.ceil(math.log(recipe.tol) / (self.log_rate * (1 + self.gauge.on_loss)))

    @cached_property
    def settling(self) -> tuple[int, bool] | None:
        """The step from which the run stays within the tolerance, and whether that is exact or a bound."""
        tolerance, horizon = self.recipe.tol, self._horizon
        if not tolerance or not self.curve.at(np.array([horizon - 1, horizon])).max() <= tolerance:
            return None
        sweep = Sweep(self.curve, tolerance, above=True, origin=horizon, end=0)
        exact = all(sweep.effort < _SETTLING_EFFORT for _ in sweep) or sweep.found
        return sweep.cursor + 1, exact

    def _explore(self) -> Iterator[None]:
        escape = None
        if self.unstable:
            rising = Sweep(self.curve, DIVERGED, above=True, origin=0, end=self._horizon)
            yield from rising
            escape = rising.cursor if rising.found else None
        horizon = max(self._horizon, self.limit) if escape is None else escape
        falling = Sweep(self.curve, self.recipe.tol, above=False, origin=0, end=horizon)
        rounds = iter(falling) if self.recipe.tol else iter(())
        for _ in rounds:
            if falling.effort > _FORECAST_EFFORT:
                break
            yield
        if falling.found and falling.cursor <= self._horizon:
            self._forecast = falling.cursor
            if self.recipe.max_steps is None:
                self.limit = limits.STEPS
        for _ in rounds:  # with no forecast to trust, keep looking as far as the limit
            if falling.found or falling.cursor > self.limit:
                break
            self.reached = falling.cursor - 1
            yield
        if falling.found and falling.cursor <= self.limit:
            self._end(Status.CONVERGED, falling.cursor, stepped=False)
        elif escape is not None and escape <= self.limit:
            self._end(Status.DIVERGED, escape, stepped=False)
        else:
            self._end(Status.STEP_LIMIT, self.limit, stepped=False)
        yield
        yield from self._recount()

    def _recount(self) -> Iterator[None]:
        """Measure a short run by plain stepping. It can differ from the forecast by one step at a tie."""
        if self.reached > STEPPED:
            return
        optimizer, positions = self.optimizer(), self.coordinates.start[None]
        while True:
            with np.errstate(all="ignore"):
                readings = self.gauge(self.coordinates.errors(positions))
            if found := self._first_ending(readings, DIVERGED if self.unstable else math.inf):
                return self._end(found[0], optimizer.step - len(positions) + 1 + found[1])
            if optimizer.step == self.limit:
                return self._end(Status.STEP_LIMIT, self.limit)
            if optimizer.step > 2 * STEPPED:
                return
            yield
            positions = optimizer.walk(min(self._block_size(optimizer.step), self.limit - optimizer.step))

    def _positions(self, steps: Ints) -> Floats:
        with np.errstate(over="ignore"):
            return self.modes.at(steps) * self.coordinates.start

    def trail(self, step: int) -> Floats:
        if self._trail[0] != step:  # several panes ask for the same step
            self._trail = step, self._positions(np.arange(max(0, step - TRAIL), step + 1))
        return self._trail[1]

    def blocks(self) -> Iterator[tuple[Ints, Floats]]:
        size = max(1, 20_000 // self.curve.size)
        for first in range(0, self.reached + 1, size):
            steps = np.arange(first, min(first + size, self.reached + 1))
            yield steps, self._positions(steps)

    def samples(self) -> Samples:
        steps = spread_steps(self.reached, max(280, min(2400, 100_000 // self.curve.size)))
        with np.errstate(all="ignore"):
            errors = self.coordinates.errors(self._positions(steps))
        return Samples.of(steps, self.gauge(errors), errors)
