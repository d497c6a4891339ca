"""Which single change would help a run, starting from the smallest.

The diagnosis is imported where it is used, since the first screen needs none of it.
"""

from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from condtui.core.errors import InputError
from condtui.core.objectives.objective import Objective
from condtui.core.runs import MUCH, Run, arrival, options_of, recipes_for
from condtui.core.settings import Settings
from condtui.core.text import exact

# A method with no forecast is given this many steps to prove itself.
_TRIAL_STEPS = 2000
_DECAYING = " on a cosine schedule, to within 1% of the best loss"
TUNED_ALPHA = "the tuned α"
_DEAR_GRADIENT = 100  # microseconds, past which only a few changes are tried


class Upheaval(IntEnum):
    """How much a change asks of someone with a training script."""

    SETTING = 0
    BASIS = 1
    METHOD = 2
    OUTRIGHT = 3  # it amounts to solving the problem, which large problems cannot afford


class Change(NamedTuple):
    name: str
    options: Mapping[str, object]  # for `Settings.change`; they leave the changed run alone in the race
    upheaval: Upheaval
    steps: int  # from which it stays within the tolerance
    steps_text: str


Candidate = tuple[str, dict[str, object], Upheaval]


def _of_settings(settings: Settings, run: Run) -> Iterator[Candidate]:
    recipe, method = run.recipe, run.method
    if method.linear and not recipe.batch_size:
        if settings.data and run.coordinates.safe_L(None) and not method.per_coordinate:
            from condtui.core.diagnosis.remedies import safe_rate

            rate = safe_rate(run.objective, None)
            yield f"α = {exact(rate)}", {"alpha": rate}, Upheaval.SETTING
        else:
            yield "α = 1/L", {"alpha": "1/L"}, Upheaval.SETTING
    # The tuned α lies at the very edge, which other rows of the same table would move.
    if method.has_alpha and not (settings.data and method.linear):
        yield TUNED_ALPHA, {"alpha": None}, Upheaval.SETTING
    if method.has_beta:
        yield "the tuned β", {"beta": None}, Upheaval.SETTING
        for beta in (0.5, 0.9, 0.99) if run.closed_form else ():
            yield f"β = {beta}", {"beta": beta}, Upheaval.SETTING
    if recipe.batch_size:
        yield "a cosine schedule", {"schedule": "cosine"}, Upheaval.SETTING
        if not run.converged and (near := _near_best(run.objective)):
            yield f"the safe α{_DECAYING}", {"alpha": None, **near}, Upheaval.SETTING
        yield "the full batch", {"batch_size": None, **_with_margin(settings)}, Upheaval.METHOD


def _near_best(objective: Objective) -> dict[str, object]:
    """Batches never meet a tight tolerance, so they are held to what `diagnose` promises of them."""
    from condtui.core.diagnosis.counts import near_best_tolerance

    tol = near_best_tolerance(objective)
    return {"schedule": "cosine", "stop": "loss", "tol": tol} if tol and 1e-30 < tol < 1 else {}


def _with_margin(settings: Settings) -> dict[str, object]:
    """On a table, a new method is not left at its tuned α."""
    return {"alpha": "1/L"} if settings.data else {}


def _of_bases(settings: Settings, run: Run) -> Iterator[Candidate]:
    # Under a ridge another basis is another model.
    for basis in () if run.recipe.ridge else settings.bases:
        if basis != "custom" and not (settings.no_intercept and basis == "centered"):
            name = f"the {basis} {settings.definition.basis_noun}"
            name = "scaling the columns" if settings.no_intercept and basis == "standardized" else name
            size = Upheaval.OUTRIGHT if basis == "orthonormal" else Upheaval.BASIS
            yield name, {"basis": [basis], **_with_margin(settings)}, size


def _of_methods(settings: Settings, run: Run) -> Iterator[Candidate]:
    if run.objective.cost > _DEAR_GRADIENT:
        return
    for name in ("gd", "heavy-ball", "nesterov", "jacobi"):
        if name != run.recipe.method:
            margin = {} if run.recipe.batch_size else _with_margin(settings)
            title = settings.methods[name].title + (" at α = 1/L" if margin else "")
            yield title, {"method": [name], **margin}, Upheaval.METHOD
    for name in ("cg",) if run.objective.constant_curvature else ("lbfgs", "newton"):
        yield settings.methods[name].title, {"method": [name]}, Upheaval.OUTRIGHT


def _alone(settings: Settings, run: Run, changed: Mapping[str, object]) -> dict[str, object]:
    options = options_of(run.recipe) | dict(changed)
    if options["basis"] != ["custom"] and "custom" in settings.bases:
        options["kappa"] = None  # which would bring the custom basis back
    return options


def changes(settings: Settings, run: Run) -> Iterator[list[Change] | None]:
    """Every single change under which the run settles, fastest first; None until all are tried."""
    if not settings.tol:
        yield []
        return
    found, tried = [], {run.recipe}
    # From the least drastic, which wins a tie. For a table, the columns to use are the diagnosis's to choose.
    diagnosed = bool(settings.data) and not settings.start
    candidates = [*_of_settings(settings, run), *([] if diagnosed else _of_bases(settings, run))]
    if diagnosed:
        from condtui.core.explain.table_advice import recommended

        name, changed, remedy = recommended(settings, run.recipe)
        if run.recipe.batch_size:
            if not run.converged and (near := _near_best(remedy.recipe.objective)):
                candidates.append((name + _DECAYING, changed | near, Upheaval.BASIS))
        elif remedy.steps.steps is not None:
            options = _alone(settings, run, changed)
            found.append(Change(name, options, Upheaval.BASIS, remedy.steps.steps, str(remedy.steps)))
        yield None
    for name, changed, upheaval in [*candidates, *_of_methods(settings, run)] if run.tol else ():
        options = _alone(settings, run, changed)
        try:
            (recipe,) = recipes_for(settings.change(**options))
            if recipe in tried:
                continue
            tried.add(recipe)
            trial = yield from arrival(recipe, _TRIAL_STEPS)
        except InputError:  # such as a batch for a method that needs every row
            continue
        in_time = settings.max_steps is None or trial.reached <= settings.max_steps or run.closed_form
        if trial.converged and in_time:
            outright = trial.reached <= 1 and upheaval > Upheaval.SETTING
            size = Upheaval.OUTRIGHT if outright else upheaval
            found.append(Change(name, options, size, trial.reached, trial.settles_text))
        yield None
    yield sorted(found, key=lambda change: change.steps)


def worth_making(found: Sequence[Change], own_steps: int | None) -> list[Change]:
    """The smallest change that helps much, then a larger one that helps much more.

    If none helps much, the one that helps most. `own_steps` is None for a run that never settles.
    """
    chosen: list[Change] = []
    steps = own_steps
    for upheaval in Upheaval:
        helping = [c for c in found if c.upheaval is upheaval and (steps is None or MUCH * c.steps <= steps)]
        if helping:
            chosen.append(best := min(helping, key=lambda change: change.steps))
            steps = best.steps
    return chosen[:2] or [change for change in found[:1] if own_steps is None or change.steps < own_steps]
