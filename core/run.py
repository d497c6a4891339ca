"""A run: one method on one quadratic, which can be looked at at any step."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from time import perf_counter

import numpy as np

from condtui.core import limits
from condtui.core.arrays import Floats, Ints
from condtui.core.coordinates import coordinates_for
from condtui.core.history import Samples
from condtui.core.methods import METHODS
from condtui.core.optimizer import Optimizer
from condtui.core.quadratic import Quadratic
from condtui.core.stopping import Ending, Gauge, Status
from condtui.core.text import count, fraction, number
from condtui.core.values import StepSize

DEFAULT_LIMIT = 1_000_000
END = limits.STEPS + 1  # past the last step of any run
TRAIL = 3
_ROUNDING_SHOWS = 10_000  # steps
_BELOW_ONE = math.nextafter(1, 0)


@dataclass(frozen=True)
class Recipe:
    """Everything that decides a run. Equal recipes give equal runs."""

    basis: str
    quadratic: Quadratic
    method: str
    alpha: StepSize | None = None  # None is tuned
    beta: float | None = None
    stop: str = "loss"
    tol: float = 1e-6
    max_steps: int | None = None


class Run(ABC):
    """Work is done on demand, in slices short enough that an app can stay responsive between them."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe, self.basis, self.quadratic = recipe, recipe.basis, recipe.quadratic
        self.method = METHODS[recipe.method]
        self.coordinates = coordinates_for(self.method, self.quadratic)
        self.gauge = Gauge(self.quadratic, recipe.stop)
        felt, tuned_beta = self.coordinates.felt, self.method.tuned_beta
        self.beta = 0.0
        if tuned_beta:
            self.beta = min(tuned_beta(felt.kappa), _BELOW_ONE) if recipe.beta is None else recipe.beta
        # None for a method that chooses its own, and until a search has found it.
        self.alpha = recipe.alpha.resolve(felt.L) if recipe.alpha and self.method.has_alpha else None
        self.limit = DEFAULT_LIMIT if recipe.max_steps is None else recipe.max_steps
        self.ending: Ending | None = None
        self.reached = -1  # the run is known to last until this step
        self._work = self._explore()

    # What only a linear method knows.
    textbook: int | None = None
    approximate = False
    _forecast: int | None = None

    @property
    def forecast(self) -> int | None:
        """The step at which it will meet the tolerance, worked out from the directions."""
        if self.method.tuning:
            self.prepare(0)
        return self._forecast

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

    def prepare(self, step: int, deadline: float = math.inf) -> bool:
        """Work until `step` can be looked at, or until `perf_counter` passes the deadline."""
        while not self.ending and self.reached < step:
            next(self._work, None)
            if perf_counter() > deadline:
                break
        return bool(self.ending) or self.reached >= step

    def seek(self, step: int, deadline: float) -> bool:
        """Work until looking at `step` costs next to nothing, or until the deadline."""
        return self.prepare(step, deadline)

    def confirm(self, deadline: float = math.inf) -> bool:
        """Do whatever work is left once the ending is known. True when there is none."""
        return not self.ending or all(perf_counter() <= deadline for _ in self._work)

    def finish(self) -> Ending:
        self.prepare(END)
        self.confirm()
        assert self.ending is not None
        return self.ending

    def finishing(self) -> Iterator[None]:
        """`finish`, a slice at a time."""
        while not (self.prepare(END, deadline=0) and self.confirm(deadline=0)):
            yield

    def clamp(self, step: int) -> int:
        """`step`, or the run's last if it ends before that."""
        self.prepare(step)
        return min(step, self.reached)

    def errors(self, step: int) -> Floats:
        """The error along each direction, from the flattest to the steepest."""
        with np.errstate(all="ignore"):
            return self.coordinates.errors(self.trail(self.clamp(step))[-1])

    def reading(self, step: int) -> float:
        """What the stopping rule measures, as a fraction of its starting value."""
        return float(self.gauge(self.errors(step)))

    def weights(self, step: int) -> Floats:
        step = self.clamp(step)
        with np.errstate(all="ignore"):
            return self.coordinates.weights(self.trail(step)[-1]) if step else self.quadratic.start

    def count_text(self, steps: int | None) -> str:
        """A count worked out for this run, marked where the rounding of α shows in it."""
        return "–" if steps is None else count(steps, self.approximate and steps >= _ROUNDING_SHOWS)

    @property
    def steps_text(self) -> str:
        """The step at which the run ended."""
        limited = self.ending and self.ending.status is Status.STEP_LIMIT
        return count(self.reached) if limited else self.count_text(self.reached)

    @property
    def alpha_text(self) -> str:
        return "–" if self.alpha is None else number(self.alpha)

    @property
    def beta_text(self) -> str:
        return fraction(self.beta) if self.method.tuned_beta else "–"

    @property
    def preconditioned_text(self) -> str:
        """κ once each column has a step size of its own, for the methods that give it one."""
        return self.quadratic.preconditioned.kappa_text if self.method.per_coordinate else "–"

    def optimizer(self) -> Optimizer:
        """This run at step 0, for plain stepping."""
        if self.alpha is None:
            self.prepare(0)
        return Optimizer(self.method, self.coordinates, self.alpha or 0.0, self.beta)

    @property
    def converged(self) -> bool:
        return self.ending is not None and self.ending.status is Status.CONVERGED

    def over_by(self, step: int) -> bool:
        return self.ending is not None and self.ending.step <= step

    def _end(self, status: Status, step: int, stepped: bool = True) -> None:
        self.ending, self.reached = Ending(status, step, stepped), step

    def _block_size(self, step: int) -> int:
        """Small at first, so that short runs waste little, and never much over a millisecond."""
        size = len(self.coordinates.start)
        cost = size * size // 8 if self.method.coordinates == "columns" else size
        return max(8, min(step, 256, 250_000 // (cost + 1)))

    def _first_ending(self, readings: Floats, ceiling: float) -> tuple[Status, int] | None:
        """How and at which index a block of readings ends the run, if it does."""
        met = readings <= self.recipe.tol if self.recipe.tol else np.zeros(len(readings), bool)
        hits = np.flatnonzero(met | ~(readings <= ceiling))
        if not hits.size:
            return None
        return Status.CONVERGED if met[hits[0]] else Status.DIVERGED, int(hits[0])
