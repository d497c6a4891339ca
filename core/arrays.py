"""Array types, and helpers for them."""

from collections.abc import Iterable
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


def sorted_once(values: Ints) -> Ints:
    """`np.unique`, whose first call imports numpy.ma and so takes 5 ms of the app's start."""
    ordered = np.sort(values)
    return ordered[np.append(True, ordered[1:] != ordered[:-1])]


def unbroken_runs(ascending: Iterable[int]) -> list[range]:
    """1, 4, 5, 6 as range(1, 2) and range(4, 7)."""
    runs = ([at for _, at in run] for _, run in groupby(enumerate(ascending), lambda pair: pair[1] - pair[0]))
    return [range(run[0], run[-1] + 1) for run in runs]
