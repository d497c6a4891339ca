"""Which single change would save a run the most steps."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from condtui.core.lineup import arrival
from condtui.core.methods import METHODS
from condtui.core.problems import PROBLEMS, quadratic_of
from condtui.core.run import Recipe
from condtui.core.settings import Settings

# A method with no forecast is given this many steps to prove itself.
_TRIAL_STEPS = 2000
TUNED_ALPHA = "the tuned α"


@dataclass(frozen=True)
class Change:
    name: str
    steps: int
    steps_text: str
    solves: bool  # it amounts to solving the problem outright, which large problems cannot afford


def _candidates(settings: Settings, recipe: Recipe) -> Iterator[tuple[str, Recipe, bool]]:
    """From the least drastic, which wins a tie."""
    if recipe.alpha is not None:
        yield TUNED_ALPHA, replace(recipe, alpha=None), False
    if recipe.beta is not None:
        yield "the tuned β", replace(recipe, beta=None), False
    for basis in PROBLEMS[settings.problem].bases:
        if basis in (recipe.basis, "custom") or (settings.no_intercept and basis == "centered"):
            continue
        name = f"the {basis} {'network' if settings.problem == 'network' else 'basis'}"
        if settings.no_intercept and basis == "standardized":
            name = "scaling the columns"
        yield (
            name,
            replace(recipe, basis=basis, quadratic=quadratic_of(settings, basis)),
            basis == "orthonormal",
        )
    for key, method in METHODS.items():
        if key != recipe.method and (method.tuning or key == "cg"):
            yield (
                method.title,
                replace(recipe, method=key, alpha=settings.alpha, beta=settings.beta),
                key == "cg",
            )


def changes(settings: Settings, recipe: Recipe) -> Iterator[list[Change] | None]:
    """Every single change under which the run converges, fastest first; None until all are tried."""
    found = []
    for name, changed, solves in _candidates(settings, recipe):
        run = yield from arrival(changed, _TRIAL_STEPS)
        if run.converged:
            found.append(Change(name, run.reached, run.steps_text, solves or run.reached <= 1))
        yield None
    yield sorted(found, key=lambda change: change.steps)
