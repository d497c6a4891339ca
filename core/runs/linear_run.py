"""A run of a linear method on a quadratic, which is forecast and jumped through its closed form."""

import math
from collections.abc import Generator, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from condtui.core import limits
from condtui.core.arrays import Bools, Floats, Ints
from condtui.core.closed_form.crossing import CrossingSearch, Readings
from condtui.core.closed_form.modes import Modes
from condtui.core.objectives.least_squares import ErrorCoordinates
from condtui.core.objectives.quadratic import EXACT_KAPPA
from condtui.core.optimizers.optimizer import Stretch
from condtui.core.options.values import StepSize
from condtui.core.runs.history import Samples, spread_steps
from condtui.core.runs.recipe import Recipe, Status
from condtui.core.runs.run import TRAIL, Run
from condtui.core.text import exact, number, rounded_down

# Runs up to this long are also stepped, so that their count is a measurement beside the forecast.
STEPPED = 20_000
# Values that a search may evaluate before it settles for a bound.
_FORECAST_EFFORT, _SETTLING_EFFORT = 30_000_000, 3_000_000
# When κ is past double precision, longer forecasts would describe rounding and not the method.
_UNRESOLVED_HORIZON = 10**8
_CHECKING_SLICES = 40  # of a search, after which rounded settings are not worth confirming
_ROUNDING = 5e-16
_BELOW_ONE = math.nextafter(1, 0)


class LinearRun(Run):
    closed_form = True
    alpha: float
    modes: Modes
    coordinates: ErrorCoordinates

    def __init__(self, recipe: Recipe) -> None:
        super().__init__(recipe)
        theory, tuned_beta, felt = self.method.theory, self.method.tuned_beta, self.coordinates.felt
        assert theory is not None
        self._theory = theory
        if tuned_beta:
            self.beta = min(tuned_beta(felt.kappa), _BELOW_ONE) if recipe.beta is None else recipe.beta
        tuned = min(theory.alpha(felt.L, felt.m, self.beta), self.edge * (1 - 2 * _ROUNDING))
        self.alpha = recipe.alpha.resolve(felt.L) if recipe.alpha else tuned
        self._own_side = self._side(self.alpha, self.beta)
        self.on_edge = self._own_side == 0
        self.modes = Modes(self.method, felt.eigenvalues, self.alpha, self.beta)
        self.factors = self.modes.factors
        self.curve = Readings(self.modes, self.coordinates, self.criterion)
        self.approximate = felt.kappa > EXACT_KAPPA * (1 + 1e-9)
        self._horizon = limits.STEPS if felt.resolved and not self.on_edge else _UNRESOLVED_HORIZON
        self._samples: Samples | None = None
        self._first: int | None = None
        self._settles: int | None = None
        self.log_rate = float(self.modes.log_rates.max())
        if self.tol and self.log_rate < 0 and felt.resolved and not self.on_edge:
            fall = math.log(self.tol / max(self.criterion.first, 1))
            self.textbook = math.ceil(fall / (self.log_rate * (2 if self.criterion.on_loss else 1)))

    @property
    def edge(self) -> float:
        return self._theory.edge(self.beta) / self.coordinates.felt.L

    def _side(self, alpha: float, beta: float) -> int:
        """−1 inside the edge of stability, 0 on it, and 1 beyond."""
        excess = alpha / (self._theory.edge(beta) / self.coordinates.felt.L) - 1
        return 0 if abs(excess) <= _ROUNDING else 1 if excess > 0 else -1

    @property
    def unstable(self) -> bool:
        return self._own_side > 0

    @property
    def forecast(self) -> int | None:
        self.prepare(0)
        return self._first

    @property
    def settling_forecast(self) -> int | None:
        for _ in self._find_settling():
            pass
        return self._settles

    def _search(self, level: float, above: bool, origin: int, end: int) -> CrossingSearch:
        return CrossingSearch(self.curve, level, above, origin, end)

    def _explore(self) -> Iterator[None]:
        yield from self._find_settling()
        if self._settles is not None and self._first is None:
            yield from self._find_first(self._settles)
        if self._settles is not None and self.recipe.max_steps is None:
            self.limit = limits.STEPS
        status, step = (
            (Status.CONVERGED, self._settles) if self._settles is not None else (yield from self._failure())
        )
        if step is None or step > self.limit:
            self._end(Status.STEP_LIMIT, self.limit, stepped=False)
        else:
            first = self._first if status is Status.CONVERGED and self._first is not None else step
            self._end(status, first, step, stepped=False)
        self.first_within = self._first if (self._first or 0) <= self.reached else None
        yield
        yield from self._recount()

    def _find_settling(self) -> Iterator[None]:
        """Apart from the first dip, which is far dearer to find among many ringing directions."""
        horizon = np.array([self._horizon - 1, self._horizon])
        if self._settles is not None or not (self.tol and self.curve.at(horizon).max() <= self.tol):
            return
        if self._only_falls:
            yield from self._find_first(self._horizon)
            self._settles = self._first
        if self._settles is None:
            leaving = self._search(self.tol, True, self._horizon, 0)
            for _ in leaving:
                if leaving.effort > _SETTLING_EFFORT and not leaving.found:
                    self.settling_is_exact = False
                    break
                yield
            self._settles = leaving.cursor + 1

    def _find_first(self, last: int) -> Iterator[None]:
        falling = self._search(self.tol, False, 0, last)
        for _ in falling:
            if falling.effort > _FORECAST_EFFORT:
                break
            yield
        self._first = falling.cursor if falling.found else None

    def _failure(self) -> Generator[None, None, tuple[Status, int | None]]:
        """How a run ends that will not settle, whether or not it dips within the tolerance on the way."""
        if self.unstable:
            rising = self._search(self.diverged_at, True, 0, self._horizon)
            yield from rising
            return Status.DIVERGED, rising.cursor if rising.found else None
        felt = self.coordinates.felt
        if not self.tol or (self.alpha and not (self.on_edge and felt.resolved)):
            return Status.STEP_LIMIT, None
        # The directions on the edge never shrink, and with α = 0 none does.
        stuck = (felt.eigenvalues >= felt.L * (1 - 1e-12)) | (not self.alpha)
        level = float(
            self.criterion.read(self.coordinates, self._positions(np.array([self._horizon])) * stuck)[0]
        )
        falling = self._search(1.05 * level, False, 0, min(self._horizon, self.limit))
        if level > self.tol:
            yield from falling
        self.level = level if falling.found else None
        return Status.STALLED, max(20, 2 * falling.cursor) if falling.found else None

    def _recount(self) -> Iterator[None]:
        """Measure a short run by plain stepping. It can differ from the forecast by one step at a tie."""
        ending = self.ending
        assert ending is not None
        if self.reached > STEPPED:
            return
        optimizer, parts = (
            self.optimizer(),
            [self.criterion.read(self.coordinates, self.coordinates.start[None])],
        )
        while optimizer.step < self.reached + 2:
            positions = optimizer.walk(
                min(self.block_size(optimizer.step), self.reached + 2 - optimizer.step)
            )[0]
            parts.append(self.criterion.read(self.coordinates, positions))
            yield
        readings = np.concatenate(parts)
        within = readings <= (self.tol or -1)
        self.first_within = int(within.argmax()) if within[: self.reached + 2].any() else None
        if ending.status is Status.CONVERGED:
            if within[-1]:
                settles = len(within) - int(within[::-1].argmin()) if not within.all() else 0
                self._end(Status.CONVERGED, int(within.argmax()), settles)
        elif ending.status is Status.DIVERGED:
            if (beyond := ~(readings <= self.diverged_at)).any():
                self._end(Status.DIVERGED, int(beyond.argmax()))
        else:
            self._end(ending.status, ending.step)

    @cached_property
    def typed_settings(self) -> tuple[str, str]:
        """The fewest digits that end the run as it ends now, which beside the edge is far over four."""
        self.prepare(0)
        given, felt = self.recipe.alpha, self.coordinates.felt
        if given and self.on_edge:
            return str(given), exact(self.beta)
        # Each trial solves every direction again, so a wide problem starts with all the digits it may need.
        # It gives up sooner, too: past twelve digits, all seventeen are no harder to read.
        enough = 5 + len(str(self.reached)) + len(str(int(felt.kappa)))
        for digits in range(4, 17) if len(felt.eigenvalues) <= 32 else range(enough, 13):
            alphas = (
                [self.alpha]
                if given and not given.over_L
                else [float(number(self.alpha, digits)), rounded_down(self.alpha, digits)]
            )
            beta = float(number(self.beta, digits)) if self.recipe.beta is None else self.beta
            for alpha in dict.fromkeys(alphas):
                if beta < 1 and all(self._ends_alike(alpha, each) for each in {beta, self.beta}):
                    return exact(alpha), exact(beta)
        return exact(self.alpha), exact(self.beta)

    def _ends_alike(self, alpha: float, beta: float) -> bool:
        """Whether these settings stay on this side of the edge, and cross each level where the run does."""
        if (alpha, beta) == (self.alpha, self.beta):
            return True
        if self._side(alpha, beta) != self._own_side:
            return False
        other = LinearRun(replace(self.recipe, alpha=StepSize(alpha), beta=beta))
        steps, level, below = self._probes
        if ((other.curve.at(steps) <= level) != below).any():
            return False
        if self._only_falls:
            return True
        # Any other curve may cross the level between the probes, which only a search can rule out.
        ended = any(other.prepare(0, deadline=0) for _ in range(_CHECKING_SLICES))
        return ended and other._counts == self._counts

    @property
    def _only_falls(self) -> bool:
        """Every direction shrinks at every step, so there is no way back out of the tolerance."""
        return not self.beta and self.curve.orthogonal and not self.unstable

    @property
    def _counts(self) -> list[str]:
        """All that is shown of how it ends."""
        assert self.ending is not None
        end = None if self.converged else self.reached
        return [self.ending.status, *map(self.count_text, (self._first, self._settles, end))]

    @cached_property
    def _probes(self) -> tuple[Ints, float, Bools]:
        """The steps that decide its count, the level that it crosses, and whether each is under that."""
        assert self.ending is not None
        diverged = self.ending.status is Status.DIVERGED
        level = self.diverged_at if diverged else self.tol
        crossings = {self.reached} if diverged else {self._first, self._settles} - {None}
        steps = [edge for step in crossings if step for edge in self._same_count(step)]
        probes = np.array([*steps, self._horizon])
        return probes, level, self.curve.at(probes) <= level

    def _same_count(self, step: int) -> tuple[int, int]:
        """The last step before those that are shown as this count, and the last that is."""
        if not self.count_text(step).startswith("≈") or step < 100_000:
            return step - 1, step
        grain = 10 ** (len(str(step)) - 3)
        shown = round(step / grain) * grain
        return min(step - 1, shown - grain // 2), max(step, shown + grain // 2 - 1)

    def _positions(self, steps: Ints) -> Floats:
        with np.errstate(over="ignore"):
            return self.modes.at(steps) * self.coordinates.start

    def trail(self, step: int) -> Floats:
        return self._positions(np.arange(max(0, step - TRAIL), step + 1))

    def blocks(self) -> Iterator[tuple[Ints, Floats]]:
        size = max(1, 20_000 // self.curve.size)
        for first in range(0, self.reached + 1, size):
            steps = np.arange(first, min(first + size, self.reached + 1))
            yield steps, self._positions(steps)

    def samples(self) -> Samples:
        self.prepare(0)
        if self._samples is None or self._samples.steps[-1] != self.reached:
            steps = spread_steps(self.reached, max(280, min(2400, 100_000 // self.curve.size)))
            positions = self._positions(steps)
            self._samples = self.sampled(
                steps, Stretch(positions), self.criterion.read(self.coordinates, positions)
            )
        return self._samples
