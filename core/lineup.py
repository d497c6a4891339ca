"""From settings to runs: every basis with every method."""

from collections.abc import Generator, Iterable
from dataclasses import replace

from condtui.core.linear_run import LinearRun
from condtui.core.methods import METHODS
from condtui.core.problems import quadratic_of
from condtui.core.run import END, Recipe, Run
from condtui.core.settings import Settings
from condtui.core.stepped_run import SteppedRun


def recipe_for(settings: Settings, basis: str, method: str) -> Recipe:
    # A setting that the method ignores is left out, so that changing it keeps the run.
    alpha = settings.alpha if METHODS[method].has_alpha else None
    beta = settings.beta if METHODS[method].tuned_beta else None
    quadratic = quadratic_of(settings, basis)
    return Recipe(basis, quadratic, method, alpha, beta, settings.stop, settings.tol, settings.max_steps)


def start(recipe: Recipe) -> Run:
    return LinearRun(recipe) if METHODS[recipe.method].tuning else SteppedRun(recipe)


def race(settings: Settings, reuse: Iterable[Run] = ()) -> list[Run]:
    """The runs that the settings describe, taking over any in `reuse` that they leave unchanged."""
    known = {run.recipe: run for run in reuse}
    recipes = [recipe_for(settings, basis, method) for basis in settings.basis for method in settings.method]
    return [known.get(recipe) or start(recipe) for recipe in recipes]


def arrival(recipe: Recipe, trial_steps: int) -> Generator[None, None, Run]:
    """The run worked out to its end, yielding often. With no forecast, it ends after `trial_steps`."""
    run = start(replace(recipe, max_steps=None if METHODS[recipe.method].tuning else trial_steps))
    while not run.prepare(END, deadline=0):
        yield
    return run


def label(settings: Settings, run: Run) -> str:
    """The shortest name that tells a run from the others in its race."""
    several_methods = settings.method != ("gd",)
    if len(settings.basis) == 1 and (several_methods or settings.problem == "bowl"):
        return run.recipe.method
    return f"{run.basis} {run.recipe.method}" if several_methods else run.basis
