"""One short sentence in plain words, true of the present step, for someone who has never heard of κ."""

from collections.abc import Sequence

import numpy as np

from condtui.core.explain import notes
from condtui.core.explain.motion import Motion, directions_at
from condtui.core.objectives.criterion import shares
from condtui.core.runs import Run, Status, labels
from condtui.core.text import counted, number

_ROUND = 1.5  # a κ below which a valley looks round
_NARROW = 4
_VISIBLE = 0.02  # the share of the loss or the distance that a motion must hold to be named


def sentence(runs: Sequence[Run], followed: Run, step: int) -> str:
    """About the followed run while it moves, then the slowest that still does, and at last the result."""
    names = dict(zip(runs, labels(runs), strict=True))
    moving = [run for run in runs if not run.over_by(step)]
    if not moving and len(runs) > 1 and all(run.converged for run in runs):
        return _result(runs, names)
    if moving and followed not in moving:
        followed = max(moving, key=lambda run: run.reached)
    elif not moving and followed.converged:
        followed = next((run for run in runs if not run.converged), followed)
    return f"{names.get(followed, followed.basis)} {_doing(followed, followed.clamp(step))}."


def noise_dominates(run: Run, step: int) -> bool:
    """Whether a minibatch run with a constant α has come down to its floor."""
    floor = run.floor_reading or run.level
    if not (run.recipe.batch_size and floor and run.recipe.schedule == "constant"):
        return False
    # Once there, a single step may lie several times above the floor.
    samples = run.samples()
    return bool((samples.readings[samples.steps <= step] <= 1.5 * floor).any())


def at_edge_of_stability(run: Run, step: int) -> bool:
    """Whether plain descent has met a curvature near the 2/α that its step can bear."""
    snapshot = run.at(step)
    if not (run.method.linear and not run.beta and snapshot.alpha and snapshot.curvature):
        return False
    return not run.method.per_coordinate and 0.9 < snapshot.curvature.L * snapshot.alpha / 2 < 1.2


def _shape(kappa: float) -> str:
    """A contour's length over its width is √κ."""
    return f"{number(kappa**0.5, 2)} times as long as it is wide"


def _result(runs: Sequence[Run], names: dict[Run, str]) -> str:
    fastest, slowest = (pick(runs, key=lambda run: run.reached) for pick in (min, max))
    if fastest.reached == slowest.reached:
        return f"Every run took {counted(fastest.reached)}."
    took = f"{names[slowest]} took {slowest.settles_text} steps"
    alike = len({(run.recipe.method, run.recipe.alpha, run.recipe.beta) for run in runs}) == 1
    slow, fast = slowest.quadratic, fastest.quadratic
    if alike and slow and fast and slow.known_kappa and slow.kappa > max(_NARROW, 2 * fast.kappa):
        return f"{took}: its valley is {_shape(slow.kappa)}."
    return f"{took}, and {names[fastest]} {fastest.settles_text}."


def _doing(run: Run, step: int) -> str:
    if not run.criterion.first:
        return "starts at the bottom, with nowhere to go"
    if run.over_by(step):
        return _ended(run)
    if run.alpha == 0:
        return "stands still: its step size is 0"
    if not step:
        return _starting(run)
    if notes.diverging(run) and run.closed_form:
        return "overshoots the valley by more at every step"
    if not run.objective.has_minimum:
        return "falls for ever: separable classes leave no bottom to reach"
    if noise_dominates(run, step):
        return "jitters round the bottom: noise holds it back now, not the shape"
    if run.recipe.batch_size:
        return f"staggers downhill, seeing only {counted(run.recipe.batch_size, 'row')} a step"
    return _motion(run, step)


def _starting(run: Run) -> str:
    curvature = run.at(0).curvature
    if curvature is None or curvature.kappa is None:
        return "is at the start, and will step downhill"
    if curvature.kappa < _ROUND:
        return "starts in a round bowl, where downhill points at the bottom"
    return f"starts in a valley {_shape(curvature.kappa)}"


def _ended(run: Run) -> str:
    assert run.ending is not None
    if run.converged:
        return f"reached the bottom in {run.settles_text} {'step' if run.reached == 1 else 'steps'}"
    if run.ending.status is Status.DIVERGED:
        return "flew out of the valley: its steps were too long"
    if not run.objective.has_minimum:
        return "would fall for ever: separable classes need a ridge"
    if run.ending.status is Status.STALLED:
        if run.alpha == 0:
            return "stands still: its step size is 0"
        return "hovers above the bottom: " + (
            "noise keeps it there" if run.recipe.batch_size else "it gets no closer"
        )
    return f"was stopped after {counted(run.reached)}"


def _motion(run: Run, step: int) -> str:
    directions = directions_at(run, step)
    if directions is None:
        if at_edge_of_stability(run, step):
            return "is at the edge: the walls are as steep as its step can bear"
        if not run.criterion.on_loss:
            return "is on its way to the bottom"
        if run.reading(step) > 1:
            return "has overshot, and is higher than where it started"
        return f"still has {number(100 * run.reading(step), 2)}% of the loss that it started with"
    bowl, errors, kinds, _ = directions
    held = np.maximum(shares(bowl, errors, True), shares(bowl, errors, False))
    seen = {kind for kind, share in zip(kinds, held, strict=True) if share >= _VISIBLE}
    valley = "narrow valley" if bowl.kappa >= _NARROW else "bowl"
    if run.beta and run.closed_form and seen & {Motion.RINGS, Motion.BOUNCES}:
        return f"swings across its {valley} while momentum carries it along"
    if Motion.BOUNCES in seen:
        creeping = ", and only creeps along it" if Motion.CRAWLS in seen else ""
        return f"bounces across its {valley}{creeping}"
    if Motion.CRAWLS in seen:
        if bowl.kappa < _NARROW:
            return "creeps downhill: its steps are too short"
        return (
            "rolls along its valley's floor"
            if run.beta
            else "creeps along the flat floor of its narrow valley"
        )
    return "is on its way to the bottom"
