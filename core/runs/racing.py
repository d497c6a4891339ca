"""From settings to runs: every basis with every method, and every value of each list."""

from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import replace
from itertools import product

from condtui.core.errors import InputError, stop_if_called_off
from condtui.core.options import spell
from condtui.core.options.values import StepSize
from condtui.core.problems import objective_of
from condtui.core.runs.linear_run import LinearRun
from condtui.core.runs.recipe import Recipe
from condtui.core.runs.run import END, Run
from condtui.core.runs.stepped_run import SteppedRun
from condtui.core.settings import Settings
from condtui.core.text import counted, plain

# One run is much faster than another if it takes at most one step in this many.
MUCH = 3


def _recipe(
    settings: Settings,
    basis: str,
    method: str,
    alpha: StepSize | None,
    beta: float | None,
    ridge: float,
    batch_size: int | None,
    schedule: str,
) -> Recipe:
    stop_if_called_off()
    solver, objective = settings.methods[method], objective_of(settings, basis, ridge)
    if batch_size and batch_size > objective.rows:
        raise InputError(
            f"batch-size {batch_size} is larger than the {counted(objective.rows, 'row')} there are."
        )
    if batch_size is None and solver.batch_size:
        batch_size = min(solver.batch_size, objective.rows)
    # A setting that the method ignores is left out, so that changing it keeps the run.
    if not solver.has_alpha:
        alpha, batch_size, schedule = None, None, "constant"
    beta, seed = beta if solver.has_beta else None, settings.seed if batch_size else 0
    stopping = settings.stop, settings.tol, settings.max_steps
    return Recipe(basis, objective, solver, alpha, beta, *stopping, ridge, batch_size, schedule, seed)


def _lists(settings: Settings) -> tuple[Sequence[object], ...]:
    return settings.alpha, settings.beta, settings.ridge, settings.batch_size, settings.schedule


def recipes_for(settings: Settings, bases: Sequence[str] = (), methods: Sequence[str] = ()) -> list[Recipe]:
    choices = product(bases or settings.basis, methods or settings.method, *_lists(settings))
    return list(dict.fromkeys(_recipe(settings, *choice) for choice in choices))  # type: ignore[arg-type]


def recipe_for(settings: Settings, basis: str, method: str) -> Recipe:
    """With the first value of each list."""
    return _recipe(settings, basis, method, *(values[0] for values in _lists(settings)))  # type: ignore[arg-type]


def options_of(recipe: Recipe) -> dict[str, object]:
    """The changes to its settings that leave this run alone in the race."""
    return {
        "basis": [recipe.basis],
        "method": [recipe.method],
        "alpha": recipe.alpha,
        "beta": recipe.beta,
        "schedule": recipe.schedule,
        "ridge": recipe.ridge or None,
        "batch_size": recipe.batch_size,
    }


def has_closed_form(recipe: Recipe) -> bool:
    """A quadratic and a linear method earn it together, while the step never changes and sees every row."""
    return recipe.linear and recipe.objective.constant_curvature


def start(recipe: Recipe) -> Run:
    stop_if_called_off()
    return LinearRun(recipe) if has_closed_form(recipe) else SteppedRun(recipe)


def race(settings: Settings, reuse: Iterable[Run] = ()) -> list[Run]:
    """The runs that the settings describe, taking over any in `reuse` that they leave unchanged."""
    known = {run.recipe: run for run in reuse}
    return [known.get(recipe) or start(recipe) for recipe in recipes_for(settings)]


def arrival(recipe: Recipe, trial_steps: int) -> Generator[None, None, Run]:
    """The run worked out to its end, yielding often. With no closed form, it ends after `trial_steps`."""
    if has_closed_form(recipe):
        recipe = replace(recipe, max_steps=None)
    elif recipe.schedule != "cosine":  # whose length is part of it
        recipe = replace(recipe, max_steps=trial_steps)
    run = start(recipe)
    while not run.prepare(END, deadline=0):
        yield
    return run


# What may tell runs apart: each setting in words, or None for a method that ignores it.
_DIFFERENCES: tuple[Callable[[Recipe], str | None], ...] = (
    lambda recipe: f"α {spell(recipe.alpha)}" if recipe.solver.has_alpha else None,
    lambda recipe: f"β {spell(recipe.beta)}" if recipe.solver.has_beta else None,
    lambda recipe: f"ridge {spell(recipe.ridge)}",
    lambda recipe: f"batch {spell(recipe.batch_size, 'all')}" if recipe.solver.has_alpha else None,
    lambda recipe: recipe.schedule if recipe.solver.has_alpha else None,
)


def labels(runs: Sequence[Run]) -> list[str]:
    """A name for each run, made of what differs between them."""
    recipes = [run.recipe for run in runs]
    parts: list[Callable[[Recipe], str | None]] = []
    if len({recipe.basis for recipe in recipes}) > 1:
        parts.append(lambda recipe: recipe.basis)
    if len({recipe.method for recipe in recipes}) > 1:
        parts.append(lambda recipe: plain(recipe.method))
    for words in _DIFFERENCES:
        if len({(recipe.method, words(recipe)) for recipe in recipes}) > len({r.method for r in recipes}):
            parts.append(words)
    if not parts:
        return [r.basis if r.method == "gd" and r.objective.rows else plain(r.method) for r in recipes]
    return [" ".join(filter(None, (part(recipe) for part in parts))) for recipe in recipes]
