"""The two counts that people care about: until the loss is near its best, and the weights are right."""

import math
from dataclasses import dataclass, replace

from condtui.core.objectives.objective import Objective
from condtui.core.runs import Recipe, Run, Status, start
from condtui.core.text import count

NEAR = 0.01  # of the best loss
# Microseconds, by the objective's own estimate, that may go into counting a curved loss's steps.
_STEPPING_BUDGET = 1e5
_WATCHED = 200  # steps that a stepped run takes past its count, to see that it stays


@dataclass(frozen=True)
class StepCount:
    steps: int | None  # None where the run never gets there, or not in steps that can be counted
    approximate: bool = False

    @property
    def size(self) -> float:
        return math.inf if self.steps is None else self.steps

    def __str__(self) -> str:
        return "too many" if self.steps is None else count(self.steps, self.approximate)


def steps_of(run: Run) -> StepCount:
    """The step from which a full-batch run stays within its tolerance."""
    return _counted(run, run.recipe)


def near_best_tolerance(objective: Objective) -> float | None:
    """The loss rule's tolerance that means within 1% of the best. None where that best is 0 or unknown."""
    if objective.at_minimum is None:
        return None
    allowed, gap = NEAR * objective.least_loss, objective.coordinates("own").gap(objective.start)
    return allowed / max(gap, allowed) if allowed > max(1e-26 * gap, 0) else None


def steps_to_near_best(recipe: Recipe) -> StepCount | None:
    objective, bowl = recipe.objective, recipe.objective.at_minimum
    if bowl is None or (tol := near_best_tolerance(objective)) is None:
        return None
    # An estimate descends the bowl at the minimum, whose starting gap is not a curved loss's own.
    allowed, in_bowl = NEAR * objective.least_loss, float(bowl.start_errors**2 @ bowl.eigenvalues) / 2
    if tol == 1 or in_bowl <= allowed:
        return StepCount(0 if tol == 1 else 1, tol < 1)
    estimate = start(replace(recipe, stop="loss", tol=allowed / in_bowl))
    return _counted(estimate, replace(recipe, stop="loss", tol=tol))


def steps_at_worst(run: Run, tol: float) -> StepCount:
    """Until every direction's error has shrunk by `tol`, which needs no target."""
    assert run.modes is not None
    log_rate = float(run.modes.log_rates.max())
    if log_rate >= 0:
        return StepCount(None)
    steps = math.ceil(math.log(tol) / log_rate)
    return StepCount(steps, run.approximate or bool(run.beta))


def _counted(run: Run, to_step: Recipe) -> StepCount:
    """In closed form; else by stepping, if that is cheap; else as estimated from the bowl at the minimum."""
    foreseen = run.settling_forecast
    if run.closed_form or foreseen is None:
        return StepCount(foreseen, run.count_text(foreseen).startswith("≈"))
    affordable = int(_STEPPING_BUDGET / run.objective.cost) // (3 if run.beta else 1) - _WATCHED
    if foreseen > 2 * affordable:
        return StepCount(foreseen, True)
    trial = start(replace(to_step, max_steps=affordable))
    if trial.finish().status in (Status.STALLED, Status.DIVERGED):  # as a large rate may, far out
        return StepCount(None)
    return StepCount(trial.settles_by) if trial.converged else StepCount(max(foreseen, trial.reached), True)
