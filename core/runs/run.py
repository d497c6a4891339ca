"""A run: one method on one objective, which can be looked at at any step."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from time import perf_counter

import numpy as np

from condtui.core import limits
from condtui.core.arrays import Floats, Ints
from condtui.core.closed_form.modes import Modes
from condtui.core.errors import InputError
from condtui.core.objectives.criterion import Criterion
from condtui.core.objectives.objective import Curvature
from condtui.core.objectives.quadratic import Quadratic
from condtui.core.optimizers.optimizer import Batches, Optimizer, Stretch
from condtui.core.optimizers.schedules import SCHEDULES
from condtui.core.runs.drift import Drift, DriftLog
from condtui.core.runs.history import Samples
from condtui.core.runs.recipe import Ending, Recipe, Status
from condtui.core.runs.snapshot import Snapshot
from condtui.core.text import count, counted, exact

DEFAULT_LIMIT = 1_000_000
END = limits.STEPS + 1  # past the last step of any run
TRAIL = 3
# An unstable run is called diverged once its reading has grown this many times.
_DIVERGED = 1e6
_ROUNDING_SHOWS = 10_000  # steps


class Run(ABC):
    """Work is done on demand, in slices short enough that an app can stay responsive between them."""

    alpha: float | None = None  # None for a method that chooses its own, and until a search has found it
    beta = 0.0
    level: float | None = None  # the reading at which a stalled run hovers
    closed_form = False  # whether it is jumped and forecast exactly
    approximate = False  # whether its forecast is an estimate
    textbook: int | None = None
    first_within: int | None = None  # the first step within the tolerance, even if it never settles
    on_edge = False
    modes: Modes | None = None  # its closed form
    settling_is_exact = True  # False where a search ran out of effort, and gave a bound
    # The signed per-step factor of each direction that the method feels, where those are fixed.
    factors: Floats | None = None
    search_arrived = True  # False if no α that a search tried settled while it watched

    def __init__(self, recipe: Recipe) -> None:
        self.recipe, self.basis, self.objective = recipe, recipe.basis, recipe.objective
        self.method, self._schedule = recipe.solver, SCHEDULES[recipe.schedule]
        self.coordinates = self.objective.coordinates(self.method.axes)
        self.criterion = Criterion(self.objective, recipe.stop)
        self.diverged_at = _DIVERGED * max(self.criterion.first, 1)  # a reading
        self.tol = recipe.tol if self.objective.has_minimum else 0.0
        self.limit = DEFAULT_LIMIT if recipe.max_steps is None else recipe.max_steps
        self.ending: Ending | None = None
        self.reached = -1  # the last step that is known to be part of the run
        self._latest: Snapshot | None = None
        self._drift = DriftLog(self.objective)
        self._work = self._explore()

    # What each kind of run provides

    @abstractmethod
    def _explore(self) -> Iterator[None]:
        """Move `reached` on until there is an `ending`, yielding every millisecond or so."""

    @abstractmethod
    def trail(self, step: int) -> Floats:
        """The positions at `step` and up to TRAIL steps before it. The step must be clamped."""

    @abstractmethod
    def blocks(self) -> Iterator[tuple[Ints, Floats]]:
        """Every step from 0 to `reached` and the position there, a block at a time."""

    @abstractmethod
    def samples(self) -> Samples:
        """Enough of the steps up to `reached` to draw the run."""

    @property
    @abstractmethod
    def forecast(self) -> int | None:
        """The step at which it will first meet the tolerance, worked out from the directions."""

    @property
    @abstractmethod
    def settling_forecast(self) -> int | None:
        """The step from which it will stay within the tolerance, worked out likewise."""

    @property
    @abstractmethod
    def edge(self) -> float | None:
        """The α above which it cannot converge, where that is known."""

    @property
    def unstable(self) -> bool:
        return False

    @property
    def noise_floor(self) -> float | None:
        """The mean loss above the minimum at which its batches will leave it."""
        return None

    @property
    def floor_reading(self) -> float | None:
        """That floor as the stopping rule would read it."""
        return None

    # Working

    def prepare(self, step: int, deadline: float = math.inf) -> bool:
        """Work until `step` can be looked at, or until `perf_counter` passes the deadline."""
        while not self.ending and self.reached < step:
            self._slice()
            if perf_counter() > deadline:
                break
        return bool(self.ending) or self.reached >= step

    def _slice(self) -> bool:
        """False once there is no work left. Work that raised, or was interrupted, starts afresh."""
        try:
            return next(self._work, False) is None
        except BaseException:
            self._work = self._explore()
            raise

    def seek(self, step: int, deadline: float) -> bool:
        """Work until looking at `step` costs next to nothing, or until the deadline."""
        return self.prepare(step, deadline)

    def confirm(self, deadline: float = math.inf) -> bool:
        """Do whatever work is left once the ending is known. True when there is none."""
        while self.ending and self._slice():
            if perf_counter() > deadline:
                return False
        return True

    def finish(self) -> Ending:
        self.prepare(END)
        self.confirm()
        assert self.ending is not None
        return self.ending

    def finishing(self) -> Iterator[None]:
        """`finish`, a slice at a time."""
        while not (self.prepare(END, deadline=0) and self.confirm(deadline=0)):
            yield

    def follow_curvature(self, deadline: float = math.inf) -> bool:
        """Take readings for `drift`, as far as the run has got. True when there are none left to take."""
        self.prepare(0)
        return self._drift.fill(self.optimizer, self.reached, bool(self.ending), deadline)

    @property
    def cannot_overrun(self) -> bool:
        """Whether nothing follows the limit, so that the run cannot be watched past it."""
        return self._schedule.ends

    @property
    def last_possible(self) -> float:
        return self.limit if self.cannot_overrun else math.inf

    def optimizer(self) -> Optimizer:
        """This run at step 0, for plain stepping."""
        if self.alpha is None:
            self.prepare(0)
        return self.optimizer_with(self.alpha or 0.0)

    def optimizer_with(self, alpha: float | Floats, start: Floats | None = None) -> Optimizer:
        size, multiplier = self.recipe.batch_size, self._schedule.multiplier
        batches = Batches(size, self.objective.rows, self.recipe.seed) if size else None
        schedule = (lambda steps: multiplier(steps, self.limit)) if multiplier else None
        return Optimizer(self.method, self.coordinates, alpha, self.beta, schedule, batches, start)

    @cached_property
    def step_cost(self) -> float:
        """In about microseconds."""
        size, cost = len(self.coordinates.start), self.objective.cost
        if self.objective.constant_curvature:
            cost += size * size / 8000 if self.method.axes != "any" else size / 250
        elif not self.method.has_alpha:
            cost *= 10
        return cost + (size + 10) * (self.recipe.batch_size or 0) / 500

    def block_size(self, step: int) -> int:
        """Small at first, so that short runs waste little, and never much over a millisecond."""
        return max(
            1, min(max(step, 8), 256, int(1500 / self.step_cost), 250_000 // len(self.coordinates.start))
        )

    def sampled(self, steps: Ints, stretch: Stretch, readings: Floats) -> Samples:
        unknown, plane, fit = np.full(len(steps), np.nan), self.objective.plane, self.objective.fit
        x, y = plane.place(self.coordinates, stretch.positions) if plane else (unknown, unknown)
        errors = unknown, unknown
        if fit and fit.truth:
            with np.errstate(all="ignore"):
                fitted = self.coordinates.fitted(stretch.positions)
            errors = fit.true_errors(fitted), fit.training_errors(fitted)
        return Samples(
            steps, readings, x, y, steps.astype(float) if stretch.work is None else stretch.work, *errors
        )

    def _end(self, status: Status, step: int, last: int | None = None, stepped: bool = True) -> None:
        self.ending, self.reached = Ending(status, step, stepped), step if last is None else last

    # Looking

    def clamp(self, step: int) -> int:
        """`step`, or the run's last if it ends before that."""
        self.prepare(step)
        return min(step, self.reached)

    def at(self, step: int) -> Snapshot:
        step = self.clamp(step)
        if self._latest is None or self._latest.step != step:  # several panes ask for the same step
            self._latest = Snapshot(self, step, self.trail(step))
        return self._latest

    def weights(self, step: int) -> Floats:
        return self.at(step).weights

    def reading(self, step: int) -> float:
        return self.at(step).reading

    def errors(self, step: int) -> Floats:
        """The error along each direction, from the flattest to the steepest."""
        errors = self.at(step).errors
        if errors is None:
            raise InputError("The directions of this loss are not known at that step.")
        return errors

    def alpha_at(self, step: int) -> float | None:
        multiplier = self._schedule.multiplier
        return (
            self.alpha * float(multiplier(np.array(step), self.limit))
            if self.alpha and multiplier
            else self.alpha
        )

    def work_at(self, step: int) -> int:
        if not self.method.work_unit:
            return step
        samples = self.samples()
        return round(float(np.interp(step, samples.steps, samples.work)))

    def drift(self) -> Drift:
        return self._drift.so_far(self.reached)

    def curvature_near(self, step: int) -> Curvature | None:
        return self._drift.near(step)

    @property
    def quadratic(self) -> Quadratic | None:
        """The bowl at the minimum."""
        return self.objective.at_minimum

    @property
    def unit_L(self) -> float:
        """The L of `1/L`."""
        return self.coordinates.start_L

    @property
    def measure(self) -> str:
        return self.criterion.measure

    @property
    def converged(self) -> bool:
        return self.ending is not None and self.ending.status is Status.CONVERGED

    @property
    def settles_by(self) -> int | None:
        """The step from which it stays within the tolerance. Runs are ranked and compared by this."""
        return self.reached if self.converged else None

    def over_by(self, step: int) -> bool:
        return self.ending is not None and self.reached <= step

    # In words

    def count_text(self, steps: int | None) -> str:
        """A count of this run's steps, marked where the rounding of α shows in it."""
        rounded = self.approximate and self.closed_form and (steps or 0) >= _ROUNDING_SHOWS
        return "–" if steps is None else count(steps, rounded)

    def predicted_text(self, steps: int | None) -> str:
        """A count that was worked out without stepping, marked where it is an estimate."""
        return self.count_text(steps) if self.closed_form or steps is None else count(steps, approximate=True)

    @property
    def forecast_text(self) -> str:
        return self.predicted_text(self.settling_forecast)

    @property
    def settles_text(self) -> str:
        if self.converged:
            return self.count_text(self.reached)
        words = {Status.DIVERGED: "diverges", Status.STALLED: "stalls"}
        return words.get(self.ending.status, "") or f">{count(self.reached)}" if self.ending else "…"

    @property
    def work_text(self) -> str:
        unit = self.method.work_unit
        return counted(self.work_at(self.reached), unit) if unit and self.reached >= 0 else ""

    @property
    def typed_settings(self) -> tuple[str, str]:
        """α and β as text that gives this run again."""
        given = self.recipe.alpha
        return str(given) if given else "–" if self.alpha is None else exact(self.alpha), exact(self.beta)

    @property
    def alpha_text(self) -> str:
        return self.typed_settings[0]

    @property
    def beta_text(self) -> str:
        return self.typed_settings[1] if self.method.has_beta else "–"

    @cached_property
    def kappa_text(self) -> str:
        """At the minimum, where the Hessian changes."""
        return self.quadratic.kappa_text if self.quadratic else "–"

    @property
    def preconditioned_text(self) -> str:
        """κ once each column has a step size of its own, for the methods that give it one."""
        return (
            self.quadratic.preconditioned.kappa_text if self.method.per_coordinate and self.quadratic else "–"
        )
