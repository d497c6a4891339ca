"""The problems. Each declares its options, defaults and panes in a file of its own."""

from condtui.core.objectives.objective import Objective
from condtui.core.options import OptionValues
from condtui.core.problems.bowl import BOWL
from condtui.core.problems.function import FUNCTION
from condtui.core.problems.logistic import LOGISTIC
from condtui.core.problems.network import NETWORK
from condtui.core.problems.polynomial import FIT
from condtui.core.problems.problem import Problem
from condtui.core.problems.rosenbrock import ROSENBROCK
from condtui.core.problems.table import TABLE, read_table

PROBLEMS = {problem.name: problem for problem in (FIT, BOWL, LOGISTIC, ROSENBROCK, NETWORK, TABLE, FUNCTION)}

__all__ = ["PROBLEMS", "Problem", "objective_of", "read_table", "remarks", "units_of"]


def objective_of(settings: OptionValues, basis: str, ridge: float = 0.0) -> Objective:
    """What a run in this basis descends."""
    return PROBLEMS[settings.problem].objective(settings, basis, ridge)


def remarks(settings: OptionValues) -> list[str]:
    return PROBLEMS[settings.problem].remarks(settings)


def units_of(settings: OptionValues) -> dict[str, float]:
    """The factor on each rescaled column, under the column's own name."""
    fit = objective_of(settings, "raw").fit if settings.units else None
    return fit.design.multipliers(settings.units) if fit else {}
