"""From a dataset and a basis to the loss of a linear model, for every problem that has data."""

from functools import lru_cache

import numpy as np

from condtui.core.errors import InputError
from condtui.core.fitting.design import Units, rescaled
from condtui.core.objectives.bases import BASES, LOSSES
from condtui.core.objectives.fit import Dataset
from condtui.core.objectives.least_squares import QuadraticLoss
from condtui.core.objectives.logistic import SEPARABLE, LogLoss
from condtui.core.objectives.logistic_fit import unpenalized_minimum
from condtui.core.objectives.objective import Objective
from condtui.core.options import OptionValues
from condtui.core.problems.common import check_start

THREE_BASES = ("raw", "standardized", "orthonormal")
WITH_COEFFICIENTS = ("loss", "distance", "weights")


def objective_in(data: Dataset, values: OptionValues, basis: str, ridge: float) -> Objective:
    kappa = values.kappa if basis == "custom" else None
    return linear_model(data, basis, ridge, values.loss, kappa, values.start)


def in_units(data: Dataset, units: Units) -> Dataset:
    return _rescaled(data, units) if units else data


@lru_cache(maxsize=2)
def _rescaled(data: Dataset, units: Units) -> Dataset:
    return Dataset(rescaled(data.design, units), data.read_values, data.classes, data.truth)


def linear_model(
    data: Dataset,
    basis: str,
    ridge: float = 0.0,
    loss: str = "half-mse",
    kappa: float | None = None,
    start: tuple[float, ...] = (),
) -> Objective:
    """Least squares, or the log loss for classes. `start` is on the raw columns."""
    return data.remembered(new_model, basis, ridge, loss, kappa, start)


def new_model(
    data: Dataset, basis: str, ridge: float, loss: str, kappa: float | None, start: tuple[float, ...]
) -> Objective:
    """`linear_model` without its cache, for a study that would flush it."""
    design, weights = data.design, None
    columns = BASES[basis](design, kappa)
    check_start(start, len(design.names))
    if start:
        weights = np.array(start) if basis == "raw" else columns.weights_for(design.factor @ start)
    if not data.classes:
        return QuadraticLoss.of(data, columns, ridge, LOSSES[loss](design.rows), weights)
    if loss != "half-mse":
        raise InputError(f"loss {loss} is for least squares, and this model is logistic. Leave it out.")
    return LogLoss(data, columns, ridge, weights)


def model_remarks(data: Dataset, values: OptionValues) -> list[str]:
    found = []
    if data.classes and 0 in values.ridge and unpenalized_minimum(data).separable:
        found.append(SEPARABLE)
    if any(values.ridge) and len(values.basis) > 1:
        found.append("A ridge penalizes each basis's own weights, so the bases no longer reach one answer.")
    return found
