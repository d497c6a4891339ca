"""Schedules: what α is multiplied by at each step."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from condtui.core.arrays import Floats, Ints

HALVED_AT = 1000  # the step by which the inverse schedule has halved α


class Schedule(NamedTuple):
    multiplier: Callable[[Ints, int], Floats] | None  # from the steps and the run's length; None is 1
    steps: int | None = None  # the run's length, when none is given
    ends: bool = False  # α is 0 at the run's last step, and nothing can follow


SCHEDULES = {
    "constant": Schedule(None),
    "cosine": Schedule(
        lambda steps, length: (1 + np.cos(np.pi * steps / max(length, 1))) / 2, 2000, ends=True
    ),
    "inverse": Schedule(lambda steps, length: 1 / (1 + steps / HALVED_AT), 20_000),
}
