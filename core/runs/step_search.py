"""The tuned α where no formula gives it: race many, and keep the one that settles first."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.optimizers.optimizer import Optimizer
from condtui.core.runs.referee import ceiling_of, watched_steps
from condtui.core.runs.run import Run
from condtui.core.text import rounded_down

# Microseconds, by the objective's own estimate, that the heats and the final may each take.
_HEATS_BUDGET, _FINAL_BUDGET = 3e5, 3e5
_LONGEST_RACE = 4096  # steps, before the watch that follows
_FINALISTS = 3
_ASSUMED_TOLERANCE = 1e-6  # for a run that never stops


def search_alpha(run: Run) -> Generator[None, None, tuple[float, bool]]:
    """The α, to two digits, that settles first and True; or else that ends lowest and False.

    Where many can be stepped side by side, heats narrow the field. The final steps each α exactly as
    it will be played, since rounding alone can change how an adaptive method ends.
    """
    alphas = _candidates(run)
    if run.objective.stacks and run.method.stacks:
        alphas, arrived = yield from _heat(run, alphas)
        if arrived and run.method.adaptive:
            alphas, arrived = yield from _heat(run, _rounded(alphas[0] * np.logspace(-0.25, 0.25, 13)))
        if not arrived:
            return float(alphas[0]), False
        alphas = alphas[:_FINALISTS]
    return (yield from _final(run, alphas))


def _rounded(alphas: Floats) -> Floats:
    """Round values can be typed back in, and give the same run."""
    return np.unique([rounded_down(alpha * (1 + 1e-9), 2) for alpha in alphas])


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
    if felt is None:
        # The curvature at the start says little of what is to come, but its order of size.
        scale = 10.0 ** round(np.log10(min(1, 10 / run.unit_L) if run.objective.rows else 3 / run.unit_L))
        return _rounded(np.array([0.01, 0.03, 0.1, 0.3, 1]) * scale * (0.3 if run.beta else 1))
    # None may be past the edge at the minimum, and the way there may be steeper still.
    tuned = min(theory.alpha(felt.L, felt.m, run.beta), 0.95 * theory.edge(run.beta) / felt.L)
    steeper = min(1, felt.L / run.unit_L)
    return _rounded(tuned * np.geomspace(steeper * (0.02 if run.beta else 0.25), 1, 16 if many else 6))


def _starts(run: Run) -> Floats:
    """The run's own start and, for a method that can land on the minimum by coincidence, an uneven one."""
    start, felt = run.coordinates.start, run.coordinates.felt
    if not run.method.adaptive or felt is None:
        return start[None]
    error = run.coordinates.weights(start) - felt.minimizer
    return np.array([start, start + error * 0.35 * np.cos(2.4 * np.arange(len(start)) + 1)])


def _heat(run: Run, alphas: Floats) -> Generator[None, None, tuple[Floats, bool]]:
    """The α from best to worst, each judged by its worse start, and whether the best one settled."""
    starts, tolerance = _starts(run), run.tol or _ASSUMED_TOLERANCE
    shape, size = (len(starts), len(alphas)), len(run.coordinates.start)
    optimizer = run.optimizer_with(np.tile(alphas, len(starts))[:, None], starts.repeat(len(alphas), axis=0))
    cost = 8 + np.prod(shape) * (run.objective.cost - 3 + size * (size + (run.recipe.batch_size or 0)) / 4000)
    horizon = int(np.clip(_HEATS_BUDGET / cost, 30, _LONGEST_RACE))
    horizon = run.limit if run.cannot_overrun and run.limit <= 4 * horizon else horizon
    block = int(np.clip(1500 // cost, 2, 128))
    settled, level, failed = np.zeros(shape), np.zeros(shape), np.zeros(shape, bool)
    while True:
        positions = optimizer.walk(block).positions
        readings = run.criterion.read(run.coordinates, positions).reshape(block, *shape)
        failed |= ~(readings <= ceiling_of(run)).all(axis=0)
        outside = ~(readings <= tolerance) | failed
        settled = np.where(outside.any(axis=0), optimizer.step + 1 - outside[::-1].argmax(axis=0), settled)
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
            return alphas[order[worse[order] <= optimizer.step]], True
        if optimizer.step >= horizon and best > horizon:
            return alphas[np.argsort(level.max(axis=0), kind="stable")], False
        yield


@dataclass
class _Finalist:
    alpha: float
    optimizer: Optimizer
    settled: int = 1  # no earlier than this
    level: float = 1.0  # the mean of its latest readings


def _final(run: Run, alphas: Floats) -> Generator[None, None, tuple[float, bool]]:
    """Always advances the one that could still settle first."""
    field = [_Finalist(alpha, run.optimizer_with(alpha)) for alpha in alphas.tolist()]
    tolerance, ceiling, by_product = run.tol or _ASSUMED_TOLERANCE, ceiling_of(run), not run.objective.stacks
    horizon = int(np.clip(_FINAL_BUDGET / run.objective.cost / len(field), 8, 2 * _LONGEST_RACE))
    horizon, smallest, halved = (
        min(horizon, max(run.limit, 1)) if run.cannot_overrun else horizon,
        min(alphas),
        False,
    )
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
        return (yield from _final(run, _rounded(smallest * np.logspace(-3, -1, 3))))
    return float(smallest), False
