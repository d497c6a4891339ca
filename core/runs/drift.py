"""How the curvature changes along a run."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator
from time import perf_counter
from typing import NamedTuple

import numpy as np

from condtui.core.arrays import Floats, Ints
from condtui.core.objectives.objective import Curvature, Objective
from condtui.core.objectives.smooth import SmoothLoss
from condtui.core.optimizers.optimizer import Optimizer

# The gap to the next reading, as a share of the steps so far: 30 readings for each doubling or so.
_SPACING = 1 / 40
_WITHIN = 3e-3  # the relative error of L that is good enough to draw and to show to three digits


class Drift(NamedTuple):
    steps: Ints
    L: Floats
    m: Floats  # NaN where it is unknown or not positive


class DriftLog:
    """Readings taken on a replay of the run, ever further apart, so that they stay few however long it is."""

    def __init__(self, objective: Objective) -> None:
        self._objective = objective
        self._steps: list[int] = []
        self._readings: list[Curvature] = []
        self._work: Iterator[bool] | None = None
        self._reached, self._ended = 0, False

    def fill(self, replay: Callable[[], Optimizer], reached: int, ended: bool, deadline: float) -> bool:
        if not isinstance(self._objective, SmoothLoss):
            return True
        self._reached, self._ended = reached, ended
        self._work = self._work or self._read(self._objective, replay())
        while not next(self._work):
            if perf_counter() > deadline:
                return False
        return True

    def _read(self, loss: SmoothLoss, optimizer: Optimizer) -> Iterator[bool]:
        """Yields whether it has caught up with the run."""
        steepest, slice_steps = None, max(1, int(1000 / loss.cost))
        while True:
            reading = loss.reading_curvature(optimizer.weights, steepest, _WITHIN)
            try:
                while True:
                    next(reading)
                    yield False
            except StopIteration as done:
                curvature, steepest = done.value
            if curvature:
                self._steps.append(optimizer.step)
                self._readings.append(curvature)
            read_at = optimizer.step
            # An odd gap, so that a bounce is seen from both sides.
            due = read_at + (
                int(read_at * _SPACING) | 1 if loss.cheap_curvature else 3 + int(read_at * _SPACING)
            )
            while optimizer.step < due and not (self._ended and read_at < optimizer.step >= self._reached):
                if steps := max(0, min(due, self._reached, optimizer.step + slice_steps) - optimizer.step):
                    optimizer.advance(steps)
                yield not steps

    def near(self, step: int) -> Curvature | None:
        """The latest reading, unless the readings have not come this far."""
        index = bisect_right(self._steps, step) - 1
        fresh = index >= 0 and step - self._steps[index] <= 3 + step * _SPACING
        return self._readings[index] if fresh else None

    def so_far(self, reached: int) -> Drift:
        steps, readings = self._steps, self._readings
        if self._objective.constant_curvature and (bowl := self._objective.at_minimum):
            steps, readings = [0, max(reached, 0)], [Curvature.of(bowl)] * 2
        return Drift(
            np.array(steps, np.int64),
            np.array([each.L for each in readings]),
            np.array([each.m or math.nan for each in readings]),
        )
