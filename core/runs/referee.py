"""Decides how a stepped run ends: settled, diverged, stalled, or as a crawl with no end in sight."""

import math
from typing import NamedTuple

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.runs.recipe import Status
from condtui.core.runs.run import DIVERGED, Run

# Adaptive methods take bounded steps, so only a reading on its way to overflow means divergence.
_OVERFLOWING = 1e200
FIRST_SPAN = 128  # steps; each later span is as long as all before it
_EARLIEST_STALL, _EARLIEST_GIVING_UP = 1024, 16_384


def watched_steps(run: Run, settled: "int | Floats") -> "int | Floats":
    """How long a run that came within the tolerance at this step must stay there to have settled."""
    if not run.method.has_alpha:  # it never goes uphill, though its distance may grow for a while
        return settled * 0 if run.criterion.on_loss else 20 + settled // 4
    if not run.objective.stacks:
        return 30 + settled // 2
    if run.method.adaptive:  # its step grows as it forgets the early gradients, until it is thrown out again
        return 1000 + settled
    return 200 + (2 * settled if run.beta or run.recipe.batch_size else settled // 8)


def ceiling_of(run: Run) -> float:
    """The reading above which a run has diverged."""
    if run.method.adaptive:
        return _OVERFLOWING
    # Tuned momentum lifts the loss by about κ on its way down.
    lift = run.coordinates.felt.kappa if run.beta and run.coordinates.felt else 1
    return DIVERGED * max(run.criterion.first, 1) * lift


class Span(NamedTuple):
    """The steps between one power of two and the next."""

    level: float  # the mean reading
    centre: float  # the reading at the mean position, from which bouncing and noise have cancelled


class Referee:
    def __init__(self, run: Run, gives_up: bool) -> None:
        """`gives_up` lets it end a crawl that cannot arrive within the limit, before that limit."""
        self._run, self._ceiling, self._gives_up = run, ceiling_of(run), gives_up
        self.step = -1  # the latest seen
        self.first: int | None = None  # at which it met the tolerance
        self.settled = 0  # the step after the last one outside the tolerance
        self.level: float | None = None
        self._spans: list[Span] = []
        self._span_end, self._seen, self._total, self._place = FIRST_SPAN, 0, 0.0, np.zeros(1)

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
            return self._cut(Status.DIVERGED, first + int(beyond[0]))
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
        status = self._progress(positions, readings)
        return None if status is None or self.within else (status, self.step)

    def _cut(self, status: Status, step: int) -> tuple[Status, int]:
        return (status, step) if step <= self._run.limit else (Status.STEP_LIMIT, self._run.limit)

    def _progress(self, positions: Floats, readings: Floats) -> Status | None:
        run = self._run
        if len(positions) > 2 and not run.beta and (positions == positions[0]).all():
            self.level = float(readings[-1])
            return Status.STALLED
        self._seen, self._total = self._seen + len(readings), self._total + float(readings.sum())
        self._place = self._place + positions.sum(axis=0)
        if self.step < self._span_end:
            return None
        centre = float(run.criterion.read(run.coordinates, self._place / self._seen))
        self._spans.append(Span(max(self._total / self._seen, 1e-300), centre))
        self._span_end, self._seen, self._total, self._place = 2 * self._span_end, 0, 0.0, np.zeros(1)
        if self.step < _EARLIEST_STALL or run.recipe.schedule != "constant":
            return None
        older, old, new = self._spans[-3:]
        earlier, latest = math.log(older.level / old.level), math.log(old.level / new.level)
        late = self.step >= _EARLIEST_GIVING_UP
        # At a steady pace, however slow, a span twice as long gains twice as much.
        steady = earlier > 0 and 1.7 * earlier < latest < 2.3 * earlier and not run.recipe.batch_size
        bouncing = new.level - new.centre
        hovering = bouncing > new.level / 2 or (late and bouncing > run.tol and latest < 0.01)
        if run.method.has_alpha and hovering and latest < 0.05 and not steady and earlier < 0.7:
            self.level = new.level
            return Status.STALLED
        # At a steady pace the reading may be heading for 0 in a straight line, which is sooner.
        falls_left = 2 if earlier * 1.9 < latest else math.log(new.level / run.tol) / 3
        hopeless = (
            latest < 2.3 * earlier or latest < 1e-3
        ) and falls_left * self.step / 2 > latest * run.limit
        if self._gives_up and late and hopeless:
            self.level = new.level if hovering and not steady else None
            return Status.STEP_LIMIT if self.level is None else Status.STALLED
        return None
