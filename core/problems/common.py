"""Options that several problems share."""

from collections.abc import Sequence

from condtui.core import limits
from condtui.core.errors import InputError
from condtui.core.objectives.bases import LOSSES
from condtui.core.options import Option, round_values, values
from condtui.core.options.values import list_of, numbers_of, one_of, or_none, real, whole

SMALL, LARGE = 1 / limits.MAGNITUDE, limits.MAGNITUDE

# fmt: off
KAPPA = Option("kappa", real(1, limits.KAPPA), None, "K",
               "The bowl's condition number (23.841), or that of a fit's custom basis.", "Start here",
               stops=round_values(0, 15, (1, 2, 3, 5)), logarithmic=True)
RIDGE = Option("ridge", numbers_of(real(SMALL, LARGE, or_zero=True)), (0.0,), "λ,…",
               "Add λ/2 times each squared weight, but the intercept's, to the loss (0).", "Training",
               stops=(0, *round_values(-6, 1, (1, 3))), logarithmic=True)
BATCH_SIZE = Option("batch-size", list_of(or_none(whole(1, limits.BATCH_ROWS), "all")), (None,), "B,…",
                    "Rows a step, drawn with replacement, or all (default).", "Training",
                    stops=(1, 2, 4, 8, 16, 32, 64, 128, 256), logarithmic=True, unset="all")
LOSS = Option("loss", one_of(LOSSES), "half-mse", "SCALE",
              "half-mse (default), mse or sse, as in your training script.", "Training",
              choices=tuple(LOSSES))
DEGREE = Option("degree", whole(0, limits.DEGREE), 1, "N", "Highest power: 2 for the fit, 1 for a table.",
                "Fits", stops=range(16))
POINTS = Option("points", whole(1, limits.POINTS), 100, "N", "Points: 100 for the fit, 200 for logistic.",
                "Fits", stops=round_values(1, 5), logarithmic=True)
SEED = Option("seed", whole(0, 2**32 - 1), 5, "N", "Seed of data, weights and batches (5).", "Training",
              stops=range(21))
UNITS = Option("units", values.units, (), "COLUMN=FACTOR", "Rescale a column: t=1000.", "Fits", repeats=True)
START = Option("start", list_of(values.signed_size, distinct=False), (), "X,Y",
               "Starting weights; for a fit, on the raw columns.", "Training")
# fmt: on


def check_start(start: Sequence[float], weights: int) -> None:
    if start and len(start) != weights:
        raise InputError(f"start needs {weights} values, one for each weight, and has {len(start)}.")
