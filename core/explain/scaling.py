"""How each method's count grows with κ."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from condtui.core.objectives.fit import Dataset
from condtui.core.objectives.objective import Objective
from condtui.core.problems import objective_of
from condtui.core.problems.linear_model import new_model
from condtui.core.runs import Recipe, arrival
from condtui.core.settings import Settings

# A method with no forecast is followed for this many steps at each κ.
TRIAL_STEPS = 20_000
KAPPAS = 13  # that are tried
Pairs = tuple[tuple[float, float], ...]

# What the study sets for itself, or does without.
_TUNED = ("alpha", "beta", "max_steps", "basis", "schedule", "ridge", "batch_size", "kappa")


@dataclass(frozen=True)
class Reshaping:
    """One least-squares problem or bowl, which can be given any κ."""

    settings: Settings
    data: Dataset | None

    @classmethod
    def of(cls, settings: Settings, objective: Objective) -> "Reshaping":
        """It stays equal while κ, α or β is dragged, so that its study is kept."""
        tuned = settings.change(**dict.fromkeys(_TUNED), method=list(settings.method))
        return cls(tuned, objective.fit.data if objective.fit else None)

    def at(self, kappa: float) -> Objective:
        settings = self.settings
        if self.data is None:
            return objective_of(settings.change(kappa=kappa), "raw")
        # Past the cache, which holds the objectives of the race.
        return new_model(self.data, "custom", 0.0, settings.loss, kappa, settings.start)


class MethodCounts(NamedTuple):
    by_method: dict[str, Pairs]
    cut_short: bool  # some κ has defeated a method


def steps_against_kappa(reshaping: Reshaping, decades: int) -> Iterator[MethodCounts | None]:
    """Tuned counts for κ from 1 to 10**decades. A method's points stop at the first κ that defeats it."""
    settings = reshaping.settings
    found: dict[str, Pairs] = dict.fromkeys(settings.method, ())
    methods = [settings.methods[name] for name in settings.method]
    for kappa in np.logspace(0, decades, KAPPAS).tolist():
        objective = reshaping.at(kappa)
        for method in methods.copy():
            rows = method.batch_size and min(method.batch_size, objective.rows)
            recipe = Recipe(
                "custom", objective, method, stop=settings.stop, tol=settings.tol, batch_size=rows
            )
            run = yield from arrival(recipe, TRIAL_STEPS)
            if run.settles_by is None:
                methods.remove(method)
            else:
                found = found | {method.name: (*found[method.name], (kappa, max(run.settles_by, 1)))}
            yield MethodCounts(found, len(methods) < len(found))


def slope(points: Pairs) -> float | None:
    """The power of κ that the counts follow over their upper half."""
    if len(points) < 4:
        return None
    log_kappa, log_steps = np.log(points[len(points) // 2 :]).T
    return float(np.polyfit(log_kappa, log_steps, 1)[0])
