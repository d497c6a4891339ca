"""The bases: different coordinates for one fit."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.errors import InputError
from condtui.core.fitting.design import Design
from condtui.core.objectives.quadratic import Quadratic

# The loss as a multiple of ‖Xw − y‖²/(2n), given n.
LOSSES: dict[str, Callable[[int], float]] = {
    "half-mse": lambda rows: 1.0,
    "mse": lambda rows: 2.0,
    "sse": lambda rows: 2.0 * rows,
}


def _centered_factor(design: Design) -> Floats:
    factor = design.factor.copy()
    if design.intercept:  # without one, centering would change the model
        factor[0, factor[1:].any(axis=0)] = 0
    return factor


def raw(design: Design, kappa: float | None = None) -> Quadratic:
    """The columns as given."""
    return Quadratic.least_squares(design.names, design.factor, design.projection)


def centered(design: Design, kappa: float | None = None) -> Quadratic:
    """Non-constant columns minus their means."""
    return Quadratic.least_squares(design.names, _centered_factor(design), design.projection)


def standardized(design: Design, kappa: float | None = None) -> Quadratic:
    """Centered, then divided by their root mean squares."""
    factor = _centered_factor(design)
    sizes = np.linalg.norm(factor, axis=0)
    return Quadratic.least_squares(design.names, factor / np.where(sizes > 0, sizes, 1), design.projection)


def orthonormal(design: Design, kappa: float | None = None) -> Quadratic:
    """√n·Q from X = QR, so that every direction is equally steep."""
    names, eye = tuple(design.names[index] for index in design.independent), np.eye(design.rank)
    return Quadratic.from_directions(names, eye, np.ones(design.rank), eye, eye, design.projection)


def custom(design: Design, kappa: float | None = None) -> Quadratic:
    """√n·U(Σ/σ₁)^p·Vᵀ from X = UΣVᵀ, with the power p that gives the κ asked for."""
    given = _decomposed(design)
    if kappa is None:
        power = 1.0
    elif given.kappa > 1 + 1e-9:
        power = np.log(kappa) / np.log(given.kappa)
    elif kappa == 1:
        power = 0.0
    else:
        raise InputError("These columns have no flat direction to stretch, so kappa can only be 1.")
    eigenvalues = (given.eigenvalues / given.L) ** power
    factor = given.images * np.sqrt(eigenvalues) @ given.directions.T
    return Quadratic.from_directions(
        design.names, factor, eigenvalues, given.directions, given.images, design.projection
    )


# Dragging κ asks for many custom bases of one design.
_decomposed = lru_cache(maxsize=1)(raw)

BASES: dict[str, Callable[[Design, float | None], Quadratic]] = {
    basis.__name__: basis for basis in (raw, centered, standardized, orthonormal, custom)
}
