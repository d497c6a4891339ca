"""The extreme eigenvalues of a symmetric matrix that is known only by its products."""

from collections.abc import Callable, Generator
from typing import TypeVar

import numpy as np

from condtui.core.arrays import Floats

T = TypeVar("T")
_MOST_PRODUCTS = 60
_STORED_VALUES = 20_000_000


def largest_eigenvalue(
    times: Callable[[Floats], Floats], guess: Floats, within: float = 1e-5
) -> Generator[None, None, tuple[float, Floats]]:
    """Lanczos's method, yielding after each product. Returns the eigenvalue and its vector, or NaN."""
    most = max(2, min(_MOST_PRODUCTS, len(guess), max(20, _STORED_VALUES // len(guess))))
    basis, small = np.zeros((most, len(guess))), np.zeros((most, most))
    basis[0] = guess / np.linalg.norm(guess)
    for size in range(1, most + 1):
        with np.errstate(all="ignore"):
            product = times(basis[size - 1])
            along = basis[:size] @ product
            rest = product - along @ basis[:size]
            rest -= (basis[:size] @ rest) @ basis[:size]  # the second pass restores orthogonality
            length = float(np.linalg.norm(rest))
        if not np.isfinite(length):
            return float("nan"), guess
        small[size - 1, :size] = along
        values, vectors = np.linalg.eigh(small[:size, :size])
        # The residual of the largest value bounds its error.
        if size == most or length * abs(vectors[-1, -1]) <= within * np.abs(values).max():
            break
        basis[size] = rest / length
        yield
    return float(values[-1]), vectors[:, -1] @ basis[:size]


def result_of(work: Generator[None, None, T]) -> T:
    """Do sliced work in one go."""
    while True:
        try:
            next(work)
        except StopIteration as stop:
            return stop.value
