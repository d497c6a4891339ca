"""A run with no closed form, which is stepped once and replayed from checkpoints."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from time import perf_counter

import numpy as np

from condtui.core.arrays import Floats, Ints
from condtui.core.closed_form.second_moments import SecondMoments, second_moments
from condtui.core.objectives.least_squares import ErrorCoordinates, QuadraticLoss
from condtui.core.objectives.objective import Objective
from condtui.core.optimizers.method import State
from condtui.core.optimizers.optimizer import Optimizer, Stretch
from condtui.core.options.values import StepSize
from condtui.core.runs.history import Samples
from condtui.core.runs.linear_run import LinearRun
from condtui.core.runs.recipe import Recipe, Status
from condtui.core.runs.referee import Referee
from condtui.core.runs.run import DEFAULT_LIMIT, TRAIL, Run
from condtui.core.runs.step_search import search_alpha
from condtui.core.text import fraction, rounded_down

_CHECKPOINT_VALUES = 200_000
_TOO_DEAR_TO_SEARCH = 200  # microseconds a gradient, past which a step known to be safe is taken instead
_USUAL_BETA = 0.9  # where there is no κ to tune to, or noise would make that unsafe
# Microseconds, by the objective's own estimate, that a run with no limit of its own is given.
_DEFAULT_BUDGET = 3e7
_UNKNOWN_MINIMUM_STEPS = 2000
_ENDLESS_SEARCH_STEPS = 25  # with no minimum, a line search has left the floats behind by then


class SteppedRun(Run):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__(recipe)
        if recipe.max_steps is None:
            self.limit = self._default_limit()
        if tuned_beta := self.method.tuned_beta:
            felt = None if recipe.batch_size else self.coordinates.felt
            tuned = float(fraction(min(tuned_beta(felt.kappa), 0.999999))) if felt else _USUAL_BETA
            self.beta = tuned if recipe.beta is None else recipe.beta
        if self.method.has_alpha:
            self.alpha = self._given_alpha(recipe.alpha) if recipe.alpha else self._alpha_by_formula()
        self.approximate = self._estimable
        self._checkpoints: list[tuple[int, State]] = []
        self._spacing = 1
        self._history: list[Samples] = []
        self._held = 0, self.coordinates.start[None]  # a first step, and the positions from there on
        self._replay: Optimizer | None = None

    def _default_limit(self) -> int:
        if self._schedule.steps:
            return self._schedule.steps
        if self.objective.at_minimum is None:
            endless = not (self.objective.has_minimum or self.method.has_alpha)
            return _ENDLESS_SEARCH_STEPS if endless else _UNKNOWN_MINIMUM_STEPS
        return min(DEFAULT_LIMIT, max(1000, 10 ** math.ceil(math.log10(_DEFAULT_BUDGET / self.step_cost))))

    def _given_alpha(self, given: StepSize) -> float:
        return given.resolve(self.unit_L) if given.over_L else given.value

    def _alpha_by_formula(self) -> float | None:
        """None where a search must find it."""
        theory, size, felt = self.method.theory, self.recipe.batch_size, self.coordinates.felt
        if theory is None:
            return None
        if size or not self.objective.has_minimum:
            safe_L = self.coordinates.safe_L(size)
            return safe_L and rounded_down((1 - self.beta) / safe_L, 3)
        if self.objective.cost > _TOO_DEAR_TO_SEARCH and (safe_L := self.coordinates.safe_L(None)):
            return rounded_down(1 / safe_L, 3)
        if felt and self.objective.constant_curvature:
            return rounded_down(min(theory.alpha(felt.L, felt.m, self.beta), theory.edge(self.beta) / felt.L))
        return None

    # What can be said beforehand

    @property
    def _estimable(self) -> bool:
        return self.recipe.linear and self.quadratic is not None

    @cached_property
    def _estimate(self) -> LinearRun | None:
        """The same run on the bowl at the minimum."""
        self.prepare(0)
        if not self._estimable or self.quadratic is None or self.alpha is None or self.method.per_coordinate:
            return None
        bowl = _BowlAtMinimum(self.objective)
        return LinearRun(replace(self.recipe, objective=bowl, alpha=StepSize(self.alpha), beta=self.beta))

    @property
    def forecast(self) -> int | None:
        return self._estimate.forecast if self._estimate else None

    @property
    def settling_forecast(self) -> int | None:
        return self._estimate.settling_forecast if self._estimate else None

    @cached_property
    def _moments(self) -> SecondMoments | None:
        size, coordinates = self.recipe.batch_size, self.coordinates
        if size and self.method.linear and not self.beta and isinstance(coordinates, ErrorCoordinates):
            return second_moments(coordinates, size)
        return None

    @property
    def edge(self) -> float | None:
        if self.recipe.batch_size:
            return self._moments.edge if self._moments else None
        theory, felt = self.method.theory, self.coordinates.felt
        return theory.edge(self.beta) / felt.L if theory and felt else None

    @property
    def unstable(self) -> bool:
        """A decaying α may come back inside the edge in time."""
        edge = self.edge if self.recipe.schedule == "constant" else None
        return edge is not None and self.alpha is not None and self.alpha > edge

    @cached_property
    def _hovering_errors(self) -> Floats | None:
        """The mean square of the error along each direction, once the run is on its floor."""
        if not (self._moments and self.alpha and self.recipe.schedule == "constant"):
            return None
        moments = self._moments.fixed_point(self.alpha)
        return (
            None
            if moments is None
            else self.coordinates.errors(self.coordinates.errors(moments).T).diagonal()
        )

    @property
    def noise_floor(self) -> float | None:
        squares = self._hovering_errors
        return (
            None if squares is None or not self.quadratic else float(squares @ self.quadratic.eigenvalues) / 2
        )

    @property
    def floor_reading(self) -> float | None:
        squares = self._hovering_errors
        return None if squares is None else float(self.criterion.of_errors(np.sqrt(np.abs(squares))))

    # Stepping

    def _explore(self) -> Iterator[None]:
        if self.alpha is None and self.method.has_alpha:
            self.alpha, self.search_arrived = yield from search_alpha(self)
        optimizer, referee = (
            self.optimizer_with(self.alpha or 0.0),
            Referee(self, self.recipe.max_steps is None),
        )
        self._history, self._checkpoints = [], []
        stretch = Stretch(self.coordinates.start[None], work=np.zeros(1))
        while True:
            steps = referee.step + 1 + np.arange(len(stretch.positions))
            readings = self.criterion.read(self.coordinates, stretch.positions, stretch.gaps)
            self._remember(optimizer, self.sampled(steps, stretch, readings))
            self._hold(int(steps[0]), stretch.positions)
            if outcome := referee.judge(stretch.positions, readings):
                break
            # While it is being watched within the tolerance, the run may be over already.
            self.reached = min(referee.step, referee.settled)
            yield
            stretch = optimizer.walk(
                min(self.block_size(optimizer.step), referee.room()), not self.objective.stacks
            )
        status, last = outcome
        if status is Status.DIVERGED:
            self.reached = last
            for position in self.trail(last)[-2:]:
                self.objective.explain_failure(self.coordinates.weights(position))
        self.level = referee.level if status is Status.STALLED else None
        first = self.first_within = referee.first if (referee.first or 0) <= last else None
        self._end(status, first if status is Status.CONVERGED and first is not None else last, last)

    def _remember(self, optimizer: Optimizer, samples: Samples) -> None:
        self._history.append(samples)
        if len(self._history) > 48:
            self._merge_history()
        if not self._checkpoints or optimizer.step >= self._checkpoints[-1][0] + self._spacing:
            self._checkpoints.append((optimizer.step, optimizer.state))
        if len(self._checkpoints) > max(16, min(1024, _CHECKPOINT_VALUES // len(self.coordinates.start))):
            self._checkpoints = self._checkpoints[::2]
            self._spacing = optimizer.step // len(self._checkpoints)

    def _merge_history(self) -> Samples:
        joined = Samples.join(self._history) if len(self._history) > 1 else self._history[0]
        if len(joined.steps) > 4096 and len(self._history) > 1:
            joined = joined.thinned(keeping=self.reached)
        self._history = [joined]
        return joined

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
            self._hold(replay.step + 1, replay.walk(self.block_size(replay.step)).positions)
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
            positions = optimizer.walk(min(self.block_size(256), last - first)).positions
            yield first + 1 + np.arange(len(positions)), positions

    def samples(self) -> Samples:
        self.prepare(0)
        joined = self._merge_history()
        if joined.steps[-1] > self.reached:  # the steps for which it was watched are no part of it
            joined = joined.take(joined.steps <= self.reached)
            self._history = [joined] if self.ending else self._history
        return joined


class _BowlAtMinimum(QuadraticLoss):
    """A curved loss's stand-in, for estimates."""

    def __init__(self, objective: Objective) -> None:
        assert objective.at_minimum is not None
        super().__init__(objective.at_minimum, objective.fit)
        self.fitted_along_directions = objective.fitted_along_directions  # type: ignore[method-assign]
