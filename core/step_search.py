"""The tuned α of a method that has no formula for it: race many, and keep the winner."""

from collections.abc import Generator

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.coordinates import Coordinates
from condtui.core.methods import Method
from condtui.core.optimizer import Optimizer
from condtui.core.stopping import Gauge

_LONGEST_RACE = 8192  # steps
_ARITHMETIC = 1e9  # multiplications in one race, which shortens it on wide problems


def search_alpha(
    method: Method, coordinates: Coordinates, beta: float, gauge: Gauge, tolerance: float
) -> Generator[None, None, tuple[float, bool]]:
    """The α, to two digits, that meets the tolerance first and True; or else that ends lowest and False.

    An α is out of the race if it only hits the minimum by luck, and is thrown far off by its next step.
    """
    far_off = tolerance**0.5  # halfway back to the start, on the chart's log scale

    def race(alphas: Floats) -> Generator[None, None, tuple[float, bool]]:
        # Round values can be typed back in, and give the same run.
        alphas = np.unique([float(f"{alpha:.2g}") for alpha in alphas])
        optimizer = Optimizer(method, coordinates, alphas[:, None], beta)
        cost = len(alphas) * len(coordinates.start) ** 2
        block = int(np.clip(2e7 // cost, 2, 64))
        readings, lucky = np.ones((1, len(alphas))), np.zeros(len(alphas), bool)
        while True:
            with np.errstate(all="ignore"):
                latest = np.nan_to_num(gauge(coordinates.errors(optimizer.walk(block))), nan=np.inf)
            readings = np.vstack([readings[-1:], latest])
            arrived = (readings[:-1] <= tolerance) & ~lucky
            for row in np.flatnonzero(arrived.any(axis=1)):
                lucky |= arrived[row] & (readings[row + 1] > far_off)
                if (winners := np.flatnonzero(arrived[row] & ~lucky)).size:
                    return float(alphas[winners[readings[row, winners].argmin()]]), True
            if optimizer.step >= np.clip(_ARITHMETIC / cost, 200, _LONGEST_RACE):
                return float(alphas[np.where(lucky, np.inf, readings.min(axis=0)).argmin()]), False
            yield

    # These methods move each weight by about α a step, so the way to go sets the scale.
    reach = float(np.abs(coordinates.start).max()) or 1.0
    coarse, _ = yield from race(reach * np.logspace(-6, 1, 29))
    return (yield from race(coarse * np.logspace(-0.25, 0.25, 17)))
