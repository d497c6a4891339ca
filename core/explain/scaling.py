"""How each method's count grows with κ."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from condtui.core.problems import objective_of
from condtui.core.runs import arrival, recipe_for
from condtui.core.settings import Settings

# A method with no forecast is followed for this many steps at each κ.
TRIAL_STEPS = 20_000
Points = tuple[tuple[float, float], ...]


def steps_against_kappa(settings: Settings, basis: str, decades: int) -> Iterator[dict[str, Points] | None]:
    """Tuned counts for κ from 1 to 10**decades. A method's points stop at the first κ that defeats it."""
    found: dict[str, Points] = dict.fromkeys(settings.method, ())
    recipes = {method: recipe_for(settings, basis, method) for method in settings.method}
    for kappa in np.logspace(0, decades, 13).tolist():
        objective = objective_of(
            settings.change(kappa=kappa), "custom" if "custom" in settings.bases else basis
        )
        for method, recipe in list(recipes.items()):
            trial = arrival(replace(recipe, objective=objective, alpha=None, beta=None), TRIAL_STEPS)
            run = yield from trial
            if run.converged:
                found = found | {method: (*found[method], (kappa, max(run.reached, 1)))}
            else:
                del recipes[method]
            yield found


def slope(points: Points) -> float | None:
    """The power of κ that the counts follow over their upper half."""
    if len(points) < 4:
        return None
    log_kappa, log_steps = np.log(points[len(points) // 2 :]).T
    return float(np.polyfit(log_kappa, log_steps, 1)[0])
