"""Which single change would help a run, starting from the smallest."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum

from condtui.core.errors import InputError
from condtui.core.runs import Run, arrival, options_of, recipes_for
from condtui.core.settings import Settings

# A method with no forecast is given this many steps to prove itself.
_TRIAL_STEPS = 2000
# A change helps much if it leaves at most one step in this many.
MUCH = 3
TUNED_ALPHA = "the tuned α"
_DEAR_GRADIENT = 100  # microseconds, past which only a few changes are tried


class Upheaval(IntEnum):
    """How much a change asks of someone with a training script."""

    SETTING = 0
    BASIS = 1
    METHOD = 2
    OUTRIGHT = 3  # it amounts to solving the problem, which large problems cannot afford


@dataclass(frozen=True)
class Change:
    name: str
    options: Mapping[str, object]  # for `Settings.change`; they leave the changed run alone in the race
    upheaval: Upheaval
    steps: int  # from which it stays within the tolerance
    steps_text: str


def _candidates(settings: Settings, run: Run) -> Iterator[tuple[str, dict[str, object], Upheaval]]:
    """From the least drastic, which wins a tie."""
    recipe, method = run.recipe, run.method
    if method.linear and not recipe.batch_size:
        yield "α = 1/L", {"alpha": "1/L"}, Upheaval.SETTING
    # The tuned α lies at the very edge, which other rows of the same table would move.
    if method.has_alpha and not (settings.data and run.closed_form):
        yield TUNED_ALPHA, {"alpha": None}, Upheaval.SETTING
    if method.has_beta:
        yield "the tuned β", {"beta": None}, Upheaval.SETTING
        for beta in (0.5, 0.9, 0.99) if run.closed_form else ():
            yield f"β = {beta}", {"beta": beta}, Upheaval.SETTING
    if recipe.batch_size:
        yield "a cosine schedule", {"schedule": "cosine"}, Upheaval.SETTING
        yield "the full batch", {"batch_size": None}, Upheaval.METHOD
    # Under a ridge another basis is another model.
    for basis in () if recipe.ridge else settings.bases:
        if basis != "custom" and not (settings.no_intercept and basis == "centered"):
            name = f"the {basis} {settings.definition.basis_noun}"
            name = "scaling the columns" if settings.no_intercept and basis == "standardized" else name
            yield name, {"basis": [basis]}, Upheaval.OUTRIGHT if basis == "orthonormal" else Upheaval.BASIS
    if run.objective.cost > _DEAR_GRADIENT:
        return
    for name in ("gd", "heavy-ball", "nesterov", "jacobi"):
        yield settings.methods[name].title, {"method": [name]}, Upheaval.METHOD
    for name in ("cg",) if run.objective.constant_curvature else ("lbfgs", "newton"):
        yield settings.methods[name].title, {"method": [name]}, Upheaval.OUTRIGHT


def changes(settings: Settings, run: Run) -> Iterator[list[Change] | None]:
    """Every single change under which the run settles, fastest first; None until all are tried."""
    found, tried = [], {run.recipe}
    for name, changed, upheaval in _candidates(settings, run) if run.tol else ():
        options = options_of(run.recipe) | changed
        if options["basis"] != ["custom"] and "custom" in settings.bases:
            options["kappa"] = None  # which would bring the custom basis back
        try:
            (recipe,) = recipes_for(settings.change(**options))
            if recipe in tried:
                continue
            tried.add(recipe)
            trial = yield from arrival(recipe, _TRIAL_STEPS)
        except InputError:  # such as a batch for a method that needs every row
            continue
        if trial.converged and (
            settings.max_steps is None or trial.reached <= settings.max_steps or run.closed_form
        ):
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
