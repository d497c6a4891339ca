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
    """The α, to two digits, that meets the tolerance first and True; or else that ends lowest and False."""

    def race(alphas: Floats) -> Generator[None, None, tuple[float, bool]]:
        # Round values can be typed back in, and give the same run.
        alphas = np.unique([float(f"{alpha:.2g}") for alpha in alphas])
        optimizer = Optimizer(method, coordinates, alphas[:, None], beta)
        cost = len(alphas) * len(coordinates.start) ** 2
        block = int(np.clip(2e7 // cost, 2, 64))
        while True:
            with np.errstate(all="ignore"):
                readings = np.nan_to_num(gauge(coordinates.errors(optimizer.walk(block))), nan=np.inf)
            arrived = np.flatnonzero(readings.min(axis=1) <= tolerance)
            if arrived.size:
                return float(alphas[readings[arrived[0]].argmin()]), True
            if optimizer.step >= np.clip(_ARITHMETIC / cost, 200, _LONGEST_RACE):
                return float(alphas[readings.min(axis=0).argmin()]), False
            yield

    # These methods move each weight by about α a step, so the way to go sets the scale.
    reach = float(np.abs(coordinates.start).max()) or 1.0
    coarse, _ = yield from race(reach * np.logspace(-6, 1, 29))
    return (yield from race(coarse * np.logspace(-0.25, 0.25, 17)))
