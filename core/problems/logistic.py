"""Logistic regression on made-up students: who passes, by hours of study and of sleep."""

from functools import lru_cache

import numpy as np

from condtui.core import limits
from condtui.core.errors import InputError
from condtui.core.fitting.reduction import Reducer
from condtui.core.objectives.bases import BASES
from condtui.core.objectives.fit import Dataset
from condtui.core.options import OptionValues
from condtui.core.problems import common
from condtui.core.problems.linear_model import (
    THREE_BASES,
    WITH_COEFFICIENTS,
    in_units,
    model_remarks,
    objective_in,
)
from condtui.core.problems.problem import Problem, Traits
from condtui.core.text import count, counted


@lru_cache(maxsize=2)
def _dataset(points: int, seed: int) -> Dataset:
    random = np.random.default_rng(seed)
    u = random.standard_normal((points, 2))
    passed = random.random(points) < 1 / (1 + np.exp(-(2 * u[:, 0] + u[:, 1])))
    if passed.all() or not passed.any():
        raise InputError("Every point falls in one class. Add points, or change the seed.")
    rows = np.column_stack([5 + 2 * u[:, 0], 7 + u[:, 1], passed])
    reducer = Reducer(["hours", "sleep"], "passed")
    reducer.add(rows[:, :2], rows[:, 2])
    return Dataset(reducer.design(), lambda: rows, classes=("failed", "passed"))


def _data(values: OptionValues) -> Dataset:
    return in_units(_dataset(values.points, values.seed), values.units)


def _traits(values: OptionValues) -> Traits:
    if values.points > limits.LOGISTIC_POINTS:
        raise InputError(f"points must be at most {count(limits.LOGISTIC_POINTS)} for the logistic problem.")
    common.check_start(values.start, 3)
    panes = ("loss", "valley", "directions", "fit", "columns", "drift")
    return Traits(f"logistic fit, {counted(values.points, 'point')}", panes, WITH_COEFFICIENTS)


LOGISTIC = Problem(
    "logistic",
    lambda values, basis, ridge: objective_in(_data(values), values, basis, ridge),
    _traits,
    (common.POINTS, common.SEED, common.UNITS, common.RIDGE, common.BATCH_SIZE, common.START),
    tuple(basis for basis in BASES if basis != "custom"),
    defaults=lambda given: {"basis": THREE_BASES, "points": 200},
    remarks=lambda values: model_remarks(_data(values), values),
    load=_data,
    data_options=(common.POINTS, common.SEED),
)
