"""A run's state in words: where the error is, how it moves, and what would help."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.explain.advice import TUNED_ALPHA, Change
from condtui.core.explain.fitted import residual_sum
from condtui.core.explain.motion import Motion, in_columns, last_factors, motions, slowest, steepness
from condtui.core.fitting.design import Design
from condtui.core.linear_run import LinearRun
from condtui.core.notes import crossed_limit, diverging, obstacle, passing_through, weak_search
from condtui.core.run import Run
from condtui.core.stopping import Gauge
from condtui.core.text import count, counted, number, percent

_SHORT_RUN = 20  # steps
_ROUTE = {Motion.BOUNCES: "bounces across", Motion.CRAWLS: "crawls along", Motion.RINGS: "rings along"}


@dataclass(frozen=True)
class Verdict:
    state: str
    brief: str  # the state without its shares, for when room is short
    caveat: str = ""  # where the simple story would mislead
    advice: str = ""
    finish: str = ""
    detail: str = ""  # what the finish leaves unsaid

    def __str__(self) -> str:
        return " ".join(filter(None, (self.state, self.caveat, self.advice, self.finish, self.detail)))


class _Group(NamedTuple):
    """The directions that move in one way, and the larger of their shares of the loss and the distance."""

    total: float
    kind: Motion | None
    shares: Floats
    measure: str


def verdict(run: Run, step: int, changes: Sequence[Change] | None, design: Design | None = None) -> Verdict:
    """`changes` is None while they are being worked out."""
    step = run.clamp(step)
    if not run.gauge.at_start:
        return Verdict("It starts at the minimum, so there is nothing to do.", "It starts at the minimum.")
    simple = _simple_state(run)
    state, brief = (simple, simple) if simple else _state(run, step)
    caveat, advice = _caveat(run, step, changes or []), _advice(run, changes)
    if not (run.converged and run.over_by(step)):
        return Verdict(state, brief, caveat, advice)
    finish = f"It met {run.recipe.stop} ≤ {number(run.recipe.tol, 3)} at step {run.steps_text}."
    return Verdict(state, brief, caveat, advice, finish, _detail(run, design))


def _simple_state(run: Run) -> str:
    """For a run that needs no account of its directions."""
    felt = run.coordinates.felt
    if diverging(run):
        steep = in_columns(felt, len(felt.eigenvalues) - 1)
        return f"It diverges along the steep direction ({steep}): {crossed_limit(run)}."
    if run.converged and run.reached == 1 and not (run.beta and isinstance(run, LinearRun)):
        even = felt.kappa < 1 + 1e-9
        seen = "Once preconditioned, every" if run.method.per_coordinate else "Every"
        reason = f"{seen} direction is equally steep, so one step size suits them all. " * even
        return reason + "It meets the tolerance in one step."
    return "It stands still." if run.alpha == 0 else ""


def _state(run: Run, step: int) -> tuple[str, str]:
    """With the directions' shares, and without."""
    felt = run.coordinates.felt
    # The last step may have left nothing but rounding to describe.
    step = max(0, step - 1) if run.over_by(step) and run.reading(step) < run.recipe.tol * 1e-3 else step
    kinds: Sequence[Motion | None]
    if isinstance(run, LinearRun):
        bowl, errors, kinds = felt, run.trail(step)[-1], motions(run)
    else:
        bowl, errors, kinds = run.quadratic, run.errors(step), _observed(run, step)
    loss, distance = (Gauge(bowl, rule).shares(errors) for rule in ("loss", "distance"))
    if not loss.any():
        return "It has reached the minimum, as closely as a float can tell.", "It has reached the minimum."
    scaled = "scaled " * (bowl is not run.quadratic)
    groups = []
    for kind in dict.fromkeys(kinds):
        members = np.array([each is kind for each in kinds])
        shares, measure = max(
            (loss * members, "loss"),
            (distance * members, f"squared {scaled}distance"),
            key=lambda p: p[0].sum(),
        )
        groups.append(_Group(float(shares.sum()), kind, shares, measure))
    pacing = {kinds[i] for i in np.flatnonzero(slowest(run))} if isinstance(run, LinearRun) else set()

    def rank(group: _Group) -> tuple[bool, bool, float]:
        return group.total > 0.5, group.kind in pacing, group.total

    full, brief = [], []
    for total, kind, shares, measure in sorted(groups, key=rank, reverse=True)[:2]:
        if total >= 0.005 or (total and kind in pacing):
            leader, share = int(shares.argmax()), f"{percent(total)} of the {measure}"
            place, columns = steepness(bowl, leader), in_columns(bowl, leader)
            few = columns if len(columns) <= 28 else in_columns(bowl, leader, most=1)
            route = _ROUTE.get(kind, f"{kind} along") if kind else "has its error along"
            if shares[leader] >= 0.9 * total:
                one = f"{'a' if place in ('middle', '') else 'the'} {place} direction".replace("  ", " ")
                full.append(f"{route} {one} ({columns}: {percent(shares[leader])} of the {measure})")
                brief.append(f"{route} {one} ({few})")
            else:
                full.append(f"{route} several directions (together {share}, led by {columns})")
                brief.append(f"{route} several directions (led by {few})")
    return f"It {' and '.join(full)}.", f"It {' and '.join(brief)}."


def _observed(run: Run, step: int) -> list[Motion | None]:
    """For a method with no fixed factors: what the latest step did. A short run has no habits to name."""
    factors = last_factors(run, step)
    cases = [np.isnan(factors) | run.over_by(_SHORT_RUN), factors < 0, factors > 1, factors >= 0.9]
    order = [None, Motion.BOUNCES, Motion.CLIMBS, Motion.CRAWLS, Motion.FALLS]
    return [order[index] for index in np.select(cases, range(4), 4)]


def _caveat(run: Run, step: int, changes: Sequence[Change]) -> str:
    linear = isinstance(run, LinearRun)
    if diverging(run):
        return ""
    if stuck := obstacle(run):
        return stuck
    if run.over_by(step) and not run.converged and not linear:
        return f"It did not meet the tolerance in {counted(run.reached)}."
    lifted = float(Gauge(run.quadratic, "loss")(run.errors(step)))
    if linear and run.beta and lifted > 1.05:
        return f"Momentum has lifted the loss {number(lifted, 3)}× for now; that is not divergence."
    if passing := passing_through(run):
        return passing
    tuned = next((change for change in changes if change.name == TUNED_ALPHA), None)
    if linear and tuned and run.converged and run.reached < tuned.steps:
        return f"This α beats the tuned one ({tuned.steps_text}), which is best only for the worst start."
    return weak_search(run) or ""


def _advice(run: Run, changes: Sequence[Change] | None) -> str:
    if changes is None or not run.recipe.tol:
        return ""
    own = run.reached if run.converged else run.forecast
    if own is None and not run.ending:  # it may yet finish on its next step
        own = run.reached
    better = [change for change in changes if own is None or change.steps < own]
    if not better:
        return "No single change saves a step." if own is not None else "No single change tried gets there."
    best = better[0]
    # Beside an outright solution, offer what scales; for a run that never arrives, mending α comes first.
    others = [change for change in better[1:] if not change.solves]
    mended = [change for change in others if change.name == TUNED_ALPHA and own is None]
    second = (mended or others * best.solves)[:1]
    alternative = "".join(f" ({change.name}: {change.steps_text})" for change in second)
    return f"Best change: {best.name}, {best.steps_text} step{'s' * (best.steps != 1)}{alternative}."


def _detail(run: Run, design: Design | None) -> str:
    if run.beta and run.textbook and run.reached > run.textbook and not run.approximate:
        return f"The textbook's {count(run.textbook)} assumes the full rate from the first step."
    if design:
        reached, exact = number(residual_sum(design, run, run.reached), 5), number(design.rss, 5)
        return f"Its RSS is {reached}; the exact fit's is {exact}." * (reached != exact)
    return ""
