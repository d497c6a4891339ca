"""A run's state in words: where the error is, how it moves, and what would help."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.explain import notes
from condtui.core.explain.advice import TUNED_ALPHA, Change, worth_making
from condtui.core.explain.headline import at_edge_of_stability, noise_dominates, sentence
from condtui.core.explain.motion import Directions, Motion, directions_at, in_columns, steepness
from condtui.core.objectives.criterion import shares
from condtui.core.runs import Run
from condtui.core.text import count, number, percent

__all__ = ["Verdict", "sentence", "unsaid", "verdict"]

_ROUTE = {Motion.BOUNCES: "bounces across", Motion.CRAWLS: "crawls along", Motion.RINGS: "rings along"}


class Verdict(NamedTuple):
    state: str
    brief: str  # the state without its shares, for when room is short
    caveat: str = ""  # where the simple story would mislead
    advice: str = ""
    finish: str = ""
    detail: str = ""  # what the finish leaves unsaid

    def __str__(self) -> str:
        return " ".join(filter(None, (self.state, self.caveat, self.advice, self.finish, self.detail)))


class _Habit(NamedTuple):
    """The directions that move in one way, and the larger of their shares of the loss and the distance."""

    total: float
    kind: Motion | None
    shares: Floats
    measure: str


def verdict(run: Run, step: int, changes: Sequence[Change] | None) -> Verdict:
    """`changes` is None while they are being worked out."""
    step = run.clamp(step)
    if not run.criterion.first:
        return Verdict("It starts at the minimum, so there is nothing to do.", "It starts at the minimum.")
    simple = _simple_state(run, step)
    state, brief = (simple, simple) if simple else _state(run, step)
    caveat, advice = _caveat(run, step, changes or []), _advice(run, changes)
    if not (run.converged and run.over_by(step)):
        return Verdict(state, brief, caveat, advice)
    finish = f"It met {run.recipe.stop} ≤ {number(run.tol, 3)} for good at step {run.settles_text}."
    return Verdict(state, brief, caveat, advice, finish, _detail(run))


def unsaid(run: Run, words: Verdict) -> list[str]:
    """The notes on a run that this verdict does not make already."""
    if run.recipe.batch_size and run.level and not run.unstable:  # its floor is the verdict's whole subject
        return []
    return [note for note in notes.notes(run) if note not in str(words)]


def _simple_state(run: Run, step: int) -> str:
    """For a run that needs no account of its directions."""
    felt = run.coordinates.felt
    if notes.diverging(run):
        if not (run.unstable and felt):
            return "It diverges: α is too large for the curvature that it meets on the way."
        where = "" if run.recipe.batch_size else f" along the steep direction ({in_columns(felt, -1)})"
        return f"It diverges{where}: {notes.crossed_limit(run)}."
    if run.settles_by == 1 and not (run.beta and run.closed_form):
        seen = "Once preconditioned, every" if run.method.per_coordinate else "Every"
        even = f"{seen} direction is equally steep, so one step size suits them all. "
        return f"{even if felt and felt.kappa < 1 + 1e-9 else ''}It meets the tolerance in one step."
    if run.alpha == 0:
        return "It stands still."
    return _noise_state(run, step) if run.recipe.batch_size else ""


def _noise_state(run: Run, step: int) -> str:
    """Whether κ or the noise is holding a minibatch run back."""
    floor = f" near {number(run.floor_reading, 2)}" if run.floor_reading else ""
    if run.recipe.schedule != "constant":
        return "Its batches make it jitter, and the jitter shrinks as α decays."
    if noise_dominates(run, step):
        return (
            f"Noise holds it back now, and not κ: it hovers at a floor{floor}. "
            "A smaller α or a larger batch lowers the floor in proportion, and a decaying α gets under it."
        )
    if run.floor_reading is None:
        return ""
    return f"κ holds it back for now, and not the noise: it is still on its way down to a floor{floor}."


def _state(run: Run, step: int) -> tuple[str, str]:
    """With the directions' shares, and without."""
    # The last step may have left nothing but rounding to describe.
    step = max(0, step - 1) if run.over_by(step) and run.reading(step) < run.tol * 1e-3 else step
    if (directions := directions_at(run, step)) is None:
        return (text := _curvature_state(run, step)), text
    habits = _habits(run, directions)
    if not habits:
        return "It has reached the minimum, as closely as a float can tell.", "It has reached the minimum."
    full, brief = zip(*(_described(directions, habit) for habit in habits), strict=True)
    return f"It {' and '.join(full)}.", f"It {' and '.join(brief)}."


def _curvature_state(run: Run, step: int) -> str:
    """For a loss whose directions are not known here."""
    snapshot = run.at(step)
    state = f"Its loss is {number(snapshot.loss, 3)}"
    if (curvature := snapshot.curvature) is None:
        return f"{state}."
    state += f", and the steepest curvature here is L {'' if curvature.estimated else '= '}{curvature.L_text}"
    if at_edge_of_stability(run, step) and snapshot.alpha:
        return f"{state}: the edge of stability, since this α can bear {number(2 / snapshot.alpha, 3)}."
    return f"{state}."


def _habits(run: Run, directions: Directions) -> list[_Habit]:
    """The one or two worth naming."""
    bowl, errors, kinds, pacing = directions
    loss, distance = (shares(bowl, errors, of_loss) for of_loss in (True, False))
    if not (loss.any() and np.isfinite(loss).all()):
        return []
    scaled = run.closed_form and run.method.per_coordinate
    measures = (loss, "loss"), (distance, "squared scaled distance" if scaled else "squared distance")
    habits = []
    for kind in dict.fromkeys(kinds):
        members = np.array([each is kind for each in kinds])
        held, measure = max(((parts * members, name) for parts, name in measures), key=lambda p: p[0].sum())
        habits.append(_Habit(float(held.sum()), kind, held, measure))
    paces = {kinds[index] for index in np.flatnonzero(pacing).tolist()}
    habits.sort(key=lambda habit: (habit.total > 0.5, habit.kind in paces, habit.total), reverse=True)
    return [habit for habit in habits[:2] if habit.total >= 0.005 or (habit.total and habit.kind in paces)]


def _described(directions: Directions, habit: _Habit) -> tuple[str, str]:
    bowl, leader = directions.bowl, int(habit.shares.argmax())
    place, columns = steepness(bowl, leader), in_columns(bowl, leader)
    few = columns if len(columns) <= 28 else in_columns(bowl, leader, most=1)
    route = _ROUTE.get(habit.kind, f"{habit.kind} along") if habit.kind else "has its error along"
    if habit.shares[leader] < 0.9 * habit.total:
        together = f"together {percent(habit.total)} of the {habit.measure}"
        return (
            f"{route} several directions ({together}, led by {columns})",
            f"{route} several directions (led by {few})",
        )
    one = {"": "a", "middle": "a middle"}.get(place, f"the {place}") + " direction"
    share = f"{percent(habit.shares[leader])} of the {habit.measure}"
    return f"{route} {one} ({columns}: {share})", f"{route} {one} ({few})"


def _caveat(run: Run, step: int, changes: Sequence[Change]) -> str:
    if notes.diverging(run):
        return ""
    if stuck := notes.obstacle(run):
        return stuck
    if run.over_by(step) and not noise_dominates(run, step) and (short := notes.shortfall(run)):
        return short
    if run.closed_form and run.beta and run.settling_forecast is not None:
        start = run.coordinates.gap(run.coordinates.start)
        if start and (lifted := run.at(step).gap / start) > 1.05:
            return f"Momentum has lifted the loss {number(lifted, 3)}× for now; that is not divergence."
    if passing := notes.passing_through(run):
        return passing
    tuned = next((change for change in changes if change.name == TUNED_ALPHA), None)
    if run.closed_form and tuned and run.converged and run.reached < tuned.steps:
        return f"This α beats the tuned one ({tuned.steps_text}), which is made for the worst start."
    return notes.weak_search(run) or ""


def _expected_steps(run: Run) -> int | None:
    """None for a run that will not settle. One still under way is taken at its forecast, if it has one."""
    if run.converged or (run.ending and not run.closed_form):
        return run.settles_by
    if run.closed_form or run.recipe.batch_size:
        return run.settling_forecast
    return max(run.reached, run.settling_forecast or 0)


def _advice(run: Run, changes: Sequence[Change] | None) -> str:
    if not run.objective.has_minimum:
        return "Try a ridge, such as 0.01."
    if changes is None or not run.tol:
        return ""
    own = _expected_steps(run)
    chosen = worth_making(changes, own)
    if not chosen:
        return "No single change saves a step." if own is not None else "No single change tried gets there."
    first, *larger = chosen
    more = "".join(f"; or {change.name}: {change.steps_text}" for change in larger)
    return f"Try {first.name}: {first.steps_text} {'step' if first.steps == 1 else 'steps'}{more}."


def _detail(run: Run) -> str:
    if later := notes.afterwards(run):
        return later
    if run.beta and run.textbook and run.reached > run.textbook and not run.approximate:
        return f"The textbook's {count(run.textbook)} assumes the full rate from the first step."
    fit, fitted = run.objective.fit, run.at(run.reached).fitted
    if fit is None or fitted is None or fit.classes:
        return ""
    reached, exact = number(fit.rss(fitted), 5), number(fit.design.rss, 5)
    if run.recipe.ridge:
        return f"The ridge changes the answer: its RSS is {reached}, against {exact} with none."
    return f"Its RSS is {reached}; the exact fit's is {exact}." if reached != exact else ""
