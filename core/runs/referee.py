"""Decides how a stepped run ends: settled, diverged, stalled, or as a crawl with no end in sight."""

import math
from dataclasses import dataclass, field

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.runs.recipe import Status
from condtui.core.runs.run import END, Run

# Adaptive methods take bounded steps, so only a reading on its way to overflow means divergence.
_OVERFLOWING = 1e200
_ROUNDING = 1e-15
_DOUBT = 5  # times the limit that a crawl may seem to need, and still go on
_FIRST_SPAN = 128  # steps; each later span is as long as all before it
_EARLIEST_STALL, _EARLIEST_GIVING_UP = 1024, 16_384
# Falls of the mean reading from one span to the next, as logarithms.
_NO_GAIN, _SMALL_GAIN = 0.05, 0.7


def watched_steps(run: Run, settled: "int | Floats") -> "int | Floats":
    """How long a run that came within the tolerance at this step must stay there to have settled."""
    if not run.method.has_alpha:  # it never goes uphill, though its distance may grow for a while
        return 0 if run.criterion.on_loss else 20 + settled // 4
    if run.quadratic is None:  # a network spikes now and then however long it trains
        return 25
    swings = run.method.adaptive or run.beta or run.recipe.batch_size
    return run.method.watch + (settled if swings else settled // 8)


def ceiling_of(run: Run) -> float:
    """The reading above which a run has diverged."""
    if run.method.adaptive:
        return _OVERFLOWING
    # Tuned momentum lifts the loss by about κ on its way down.
    lift = run.coordinates.felt.kappa if run.beta and run.coordinates.felt else 1
    return run.diverged_at * lift


def _at_rest(positions: Floats) -> bool:
    """Whether they differ by no more than rounding."""
    if np.abs(positions[-1] - positions[0]).max() > _ROUNDING * np.abs(positions[0]).max():
        return False  # the usual case, found cheaply
    return bool((np.ptp(positions, axis=0) <= _ROUNDING * np.abs(positions[0])).all())


@dataclass
class Tally:
    """Sums over the steps between one power of two and the next."""

    steps: int = 0
    reading: float = 0.0
    peak: float = 0.0
    position: Floats = field(default_factory=lambda: np.zeros(1))

    def add(self, positions: Floats, readings: Floats) -> None:
        self.steps += len(readings)
        self.reading += float(readings.sum())
        self.peak = max(self.peak, float(readings.max()))
        self.position = self.position + positions.sum(axis=0)

    @property
    def level(self) -> float:
        return max(self.reading / self.steps, 1e-300)


class Referee:
    def __init__(self, run: Run, gives_up: bool) -> None:
        """`gives_up` lets it end a crawl that cannot arrive within the limit, before that limit."""
        self._run, self._ceiling, self._gives_up = run, ceiling_of(run), gives_up
        self.step = -1  # the latest seen
        self.first: int | None = None  # at which it met the tolerance
        self.settled = 0  # the step after the last one outside the tolerance
        self.level: float | None = None
        self._spans, self._span_end = [Tally()], _FIRST_SPAN if run.tol else END
        self._due: Status | None = None

    @property
    def within(self) -> bool:
        return self.settled <= self.step

    @property
    def last(self) -> int:
        """The step that ends the run, unless something else does first."""
        run = self._run
        if not self.within:
            return run.limit
        return int(min(self.settled + watched_steps(run, self.settled), run.last_possible))

    def room(self) -> int:
        """The most steps to take before it is asked again."""
        return max(1, min(self.last, self._span_end) - self.step)

    def judge(self, positions: Floats, readings: Floats) -> tuple[Status, int] | None:
        """Take the next steps. Returns how the run ends and its last step, once that is known."""
        run, first = self._run, self.step + 1
        if (beyond := np.flatnonzero(~(readings <= self._ceiling))).size:
            step = first + int(beyond[0])
            return (Status.DIVERGED, step) if step <= run.limit else (Status.STEP_LIMIT, run.limit)
        self.step += len(readings)
        if not run.tol:
            self.settled = self.step + 1
            return (Status.STEP_LIMIT, run.limit) if self.step >= run.limit else None
        within = readings <= run.tol
        if self.first is None and within.any():
            self.first = first + int(within.argmax())
        if not within.all():
            self.settled = self.step + 1 - int(within[::-1].argmin())
        if self.settled > run.limit:
            return Status.STEP_LIMIT, run.limit
        if self.within and (self.step >= self.last or not run.criterion.first):
            return Status.CONVERGED, self.settled
        # A run that keeps dipping in and out is ended at a step when it is out.
        self._due = self._due or self._progress(positions, readings)
        return None if self._due is None or self.within else (self._due, self.step)

    def _progress(self, positions: Floats, readings: Floats) -> Status | None:
        """Adds the steps to the present span, and judges the run at the end of each."""
        run = self._run
        constant = run.recipe.schedule == "constant"
        if constant and len(positions) > 2 and _at_rest(positions):
            self.level = float(readings[-1])
            return Status.STALLED
        span = self._spans[-1]
        span.add(positions, readings)
        if self.step < self._span_end:
            return None
        self._span_end *= 2
        self._spans = [*self._spans[-3:], Tally()]
        if self.step < _EARLIEST_STALL or not constant:
            return None
        return self._outlook(*self._spans[:3])

    def _outlook(self, older: Tally, old: Tally, new: Tally) -> Status | None:
        run = self._run
        earlier, latest = math.log(older.level / old.level), math.log(old.level / new.level)
        # At a steady pace, however slow, a span twice as long gains twice as much.
        steady = 0 < 1.7 * earlier < latest < 2.3 * earlier and not run.recipe.batch_size
        # Bouncing and noise cancel in the mean position. What is left there is the way still to go.
        to_go = float(run.criterion.read(run.coordinates, new.position / new.steps))
        circling = run.method.has_alpha and to_go < new.level / 2 and not steady
        hovering = (circling or run.unstable) and latest < _NO_GAIN
        if hovering and (earlier < _SMALL_GAIN or self.step >= _EARLIEST_GIVING_UP):
            return self._stalled(new)
        if not (self._gives_up and self.step >= _EARLIEST_GIVING_UP) or latest > max(2.3 * earlier, 1e-3):
            return None
        # At a steady pace the reading may be heading for 0 in a straight line, which is sooner.
        fall = min(2.0 if steady else math.inf, math.log(new.level / run.tol))
        # The pace may yet pick up, so an α that someone chose gets the benefit of the doubt.
        allowed = run.limit * (_DOUBT if run.search_arrived else 1)
        if fall * self.step / 2 <= max(latest, 0) * allowed:
            return None
        return self._stalled(new) if circling else Status.STEP_LIMIT

    def _stalled(self, tally: Tally) -> Status:
        self.level = tally.level if tally.level > self._run.tol else tally.peak
        return Status.STALLED
