"""The lesson's fit: a polynomial through noisy points."""

from functools import lru_cache

import numpy as np

from condtui.core import limits
from condtui.core.arrays import Floats
from condtui.core.errors import InputError
from condtui.core.fitting.reduction import Reducer
from condtui.core.objectives.bases import BASES
from condtui.core.objectives.fit import Dataset
from condtui.core.options import Option, OptionValues, round_values
from condtui.core.options.values import real
from condtui.core.problems import common
from condtui.core.problems.linear_model import (
    THREE_BASES,
    WITH_COEFFICIENTS,
    in_units,
    model_remarks,
    objective_in,
)
from condtui.core.problems.problem import QUADRATIC_PANES, Problem, Traits
from condtui.core.text import count, counted

_SHAPES = ("constant", "linear", "quadratic", "cubic")
NOISE = Option(
    "noise",
    real(common.SMALL, common.LARGE, or_zero=True),
    0.05,
    "SD",
    "The fit's noise (0.05).",
    "Fits",
    stops=(0, *round_values(-2, 0)),
    logarithmic=True,
)


def true_curve(t: Floats) -> Floats:
    return 1 + 2 * t - 1.5 * t**2


@lru_cache(maxsize=8)
def _dataset(degree: int, points: int, noise: float, seed: int) -> Dataset:
    def values() -> Floats:
        t = np.linspace(0, 1, points)
        return np.column_stack([t, true_curve(t) + np.random.default_rng(seed).normal(0, noise, points)])

    reducer, rows = Reducer(["t"], "y", degree), values()
    reducer.add(rows[:, :1], rows[:, 1])
    return Dataset(reducer.design(full_rank=True), values, truth=true_curve)


def _data(values: OptionValues) -> Dataset:
    return in_units(_dataset(values.degree, values.points, values.noise, values.seed), values.units)


def _traits(values: OptionValues) -> Traits:
    degree, points = values.degree, values.points
    if points <= degree:
        raise InputError(
            f"Degree {degree} has {degree + 1} coefficients, too many for "
            f"{counted(points, 'point')}. Add points or lower the degree."
        )
    if (any(values.batch_size) or "sgd" in values.method) and points * (degree + 1) > limits.KEPT_VALUES:
        raise InputError(
            f"Minibatches keep every row, and points × coefficients is past {count(limits.KEPT_VALUES)}. "
            "Use fewer points."
        )
    common.check_start(values.start, degree + 1)
    shape = _SHAPES[degree] if degree < len(_SHAPES) else f"degree-{degree}"
    panes = (*QUADRATIC_PANES, "fit", "columns", "error")
    return Traits(f"{shape} fit, {counted(points, 'point')}", panes, WITH_COEFFICIENTS, exact=True)


FIT = Problem(
    "fit",
    lambda values, basis, ridge: objective_in(_data(values), values, basis, ridge),
    _traits,
    (
        common.KAPPA,
        common.DEGREE,
        common.POINTS,
        NOISE,
        common.SEED,
        common.UNITS,
        common.RIDGE,
        common.BATCH_SIZE,
        common.LOSS,
        common.START,
    ),
    tuple(BASES),
    defaults=lambda given: {"basis": THREE_BASES, "degree": 2},
    remarks=lambda values: model_remarks(_data(values), values),
    swept="units",
    load=_data,
    data_options=(common.DEGREE, common.POINTS, NOISE, common.SEED),
)
