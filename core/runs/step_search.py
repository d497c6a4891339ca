"""The tuned α where no formula gives it: race many, and keep the one that settles first."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.optimizers.optimizer import Optimizer
from condtui.core.runs.referee import ceiling_of, watched_steps
from condtui.core.runs.run import Run
from condtui.core.text import rounded_down

# Microseconds, by the objective's own estimate, that the heats and the final may each take.
_HEATS_BUDGET, _FINAL_BUDGET = 3e5, 3e5
_LONGEST_RACE = 4096  # steps, before the watch that follows
# If the best ends within this many times the tolerance, smaller α are raced for this many times as long.
_WITHIN_REACH, _PATIENCE = 100, 5
_FINALISTS = 3
_ASSUMED_TOLERANCE = 1e-6  # for a run that never stops


def search_alpha(run: Run) -> Generator[None, None, tuple[float, bool]]:
    """The α, to two digits, that settles first and True; or else that ends lowest and False.

    Where many can be stepped side by side, heats narrow the field. The final steps each α exactly as
    it will be played, since rounding alone can change how an adaptive method ends.
    """
    alphas, longest = _candidates(run), _LONGEST_RACE
    if run.objective.stacks and run.method.stacks:
        heat = yield from _heat(run, alphas, longest)
        if run.method.adaptive and heat.arrived:
            heat = yield from _heat(run, _rounded(heat.alphas[0] * np.logspace(-0.25, 0.25, 13)), longest)
        elif run.method.adaptive and heat.level < _WITHIN_REACH * run.tol and not run.recipe.batch_size:
            # A smaller α hovers lower, and takes longer to get there.
            longest *= _PATIENCE
            longer = yield from _heat(run, _rounded(heat.alphas[0] * np.logspace(-2, 0, 15)), longest)
            heat = longer if longer.arrived else heat
        if not heat.arrived:
            return float(heat.alphas[0]), False
        alphas = heat.alphas[:_FINALISTS]
    return (yield from _final(run, alphas, longest))


def _rounded(alphas: Floats) -> Floats:
    """Round values can be typed back in, and give the same run."""
    return np.array(sorted({rounded_down(alpha * (1 + 1e-9), 2) for alpha in alphas}))


def _candidates(run: Run) -> Floats:
    felt, many = run.coordinates.felt, run.objective.stacks and run.method.stacks
    if run.method.adaptive or not run.method.linear:
        # These move each weight by about α a step, so the way to go sets the scale.
        reach = (float(np.abs(felt.start - felt.minimizer).max()) if felt else 0) or 1.0
        if not run.method.adaptive:  # a user's own rule, which may scale with the gradient or not
            low, high = sorted([reach, 1 / run.unit_L])
            return _rounded(np.geomspace(low / 300, high * 2, 16))
        if felt is None:
            return np.array([0.001, 0.003, 0.01, 0.03, 0.1])
        return _rounded(reach * (np.logspace(-6, 1, 29) if many else np.logspace(-4, 0.5, 10)))
    theory = run.method.theory
    assert theory is not None
    if felt is None and run.objective.rows:
        # A network's curvature at the start says little of what is to come, but its order of size.
        scale = 10.0 ** round(np.log10(min(1, 10 / run.unit_L)))
        return _rounded(np.array([0.01, 0.03, 0.1, 0.3, 1]) * scale * (0.3 if run.beta else 1))
    around_start = theory.edge(run.beta) / run.unit_L * np.array([0.02, 0.1, 0.25, 0.5, 0.95, 2.5])
    if felt is None:
        return _rounded(around_start)
    # None may be past the edge at the minimum, and the way there may be steeper still.
    tuned = min(theory.alpha(felt.L, felt.m, run.beta), 0.95 * theory.edge(run.beta) / felt.L)
    below = tuned * np.geomspace(0.02 if run.beta else 0.25, 1, 13 if many else 4)
    return _rounded(np.append(below, around_start[around_start < tuned]))


def _starts(run: Run) -> Floats:
    """The run's own start and, for a method that can land on the minimum by coincidence, an uneven one."""
    start, felt = run.coordinates.start, run.coordinates.felt
    if not run.method.adaptive or felt is None:
        return start[None]
    error = run.coordinates.weights(start) - felt.minimizer
    return np.array([start, start + error * 0.35 * np.cos(2.4 * np.arange(len(start)) + 1)])


class _Heat(NamedTuple):
    alphas: Floats  # from best to worst, each judged by its worse start
    arrived: bool  # whether the best one settled
    level: float = 0.0  # if not, the lowest reading that it came to


def _heat(run: Run, alphas: Floats, longest: int) -> Generator[None, None, _Heat]:
    """Steps them all side by side."""
    starts, tolerance = _starts(run), run.tol or _ASSUMED_TOLERANCE
    shape, size = (len(starts), len(alphas)), len(run.coordinates.start)
    optimizer = run.optimizer_with(np.tile(alphas, len(starts))[:, None], starts.repeat(len(alphas), axis=0))
    cost = 8 + np.prod(shape) * (run.objective.cost - 3 + size * (size + (run.recipe.batch_size or 0)) / 4000)
    horizon = int(np.clip(_HEATS_BUDGET / cost, 30, longest))
    horizon = run.limit if run.cannot_overrun and run.limit <= 4 * horizon else horizon
    block = int(np.clip(1500 // cost, 2, 128))
    settled, level, failed = np.zeros(shape), np.zeros(shape), np.zeros(shape, bool)
    lowest = np.full(len(alphas), np.inf)
    while True:
        positions = optimizer.walk(block).positions
        readings = run.criterion.read(run.coordinates, positions).reshape(block, *shape)
        failed |= ~(readings <= ceiling_of(run)).all(axis=0)
        outside = ~(readings <= tolerance) | failed
        settled = np.where(outside.any(axis=0), optimizer.step + 1 - outside[::-1].argmax(axis=0), settled)
        lowest = np.fmin(lowest, readings[:, 0].min(axis=0))
        if optimizer.step > 0.8 * horizon:
            # By the loss, whatever the rule: an α that bounces high up can still be creeping closer.
            with np.errstate(all="ignore"):
                gaps = run.coordinates.gaps(positions).reshape(block, *shape).sum(axis=0)
            level += np.where(failed, np.inf, gaps)
        worse = settled.max(axis=0)
        # Far quicker from the run's own start than from another is a coincidence.
        worse[(2 * settled[0] < worse) & (worse <= optimizer.step) & (settled[0] <= 2)] = np.inf
        best = worse.min()
        if best <= optimizer.step and optimizer.step >= min(
            best + watched_steps(run, best), run.last_possible
        ):
            order = np.lexsort((settled[0], worse))
            return _Heat(alphas[order[worse[order] <= optimizer.step]], True)
        if optimizer.step >= horizon and best > horizon:
            order = np.argsort(level.max(axis=0), kind="stable")
            return _Heat(alphas[order], False, float(lowest[order[0]]))
        yield


@dataclass
class _Finalist:
    alpha: float
    optimizer: Optimizer
    settled: int = 1  # no earlier than this
    level: float = 1.0  # the mean of its latest readings


def _final(run: Run, alphas: Floats, longest: int) -> Generator[None, None, tuple[float, bool]]:
    """Always advances the one that could still settle first."""
    field = [_Finalist(alpha, run.optimizer_with(alpha)) for alpha in alphas.tolist()]
    tolerance, ceiling, by_product = run.tol or _ASSUMED_TOLERANCE, ceiling_of(run), not run.objective.stacks
    horizon = int(np.clip(_FINAL_BUDGET / run.objective.cost / len(field), 8, 2 * longest))
    horizon = min(horizon, max(run.limit, 1)) if run.cannot_overrun else horizon
    smallest, halved = min(alphas), False
    while field:
        leader = min(field, key=lambda each: each.settled)
        step = leader.optimizer.step
        if leader.settled <= step and step >= min(
            leader.settled + watched_steps(run, leader.settled), run.last_possible
        ):
            return leader.alpha, True
        if leader.settled > horizon:
            field.sort(key=lambda each: each.level)
            if halved or run.cannot_overrun or len(field) < 3:
                return field[0].alpha, False
            field, horizon, halved = field[:2], 2 * horizon, True
            continue
        stretch = leader.optimizer.walk(run.block_size(step), by_product)
        readings = run.criterion.read(run.coordinates, stretch.positions, stretch.gaps)
        if not (readings <= ceiling).all():
            field.remove(leader)
        elif (outside := np.flatnonzero(readings > tolerance)).size:
            leader.settled = step + 2 + int(outside[-1])
        leader.level += min(1, 10 * len(readings) / horizon) * (float(readings.mean()) - leader.level)
        yield
    # Every one diverged, so look lower.
    if smallest > 1e-30 / run.unit_L:
        return (yield from _final(run, _rounded(smallest * np.logspace(-3, -1, 3)), longest))
    return float(smallest), False
