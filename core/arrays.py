"""Array types, and a helper for them."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


def sorted_once(values: Ints) -> Ints:
    """`np.unique`, whose first call imports numpy.ma and so takes 5 ms of the app's start."""
    ordered = np.sort(values)
    return ordered[np.append(True, ordered[1:] != ordered[:-1])]
