"""The bases: different coordinates for one fit."""

from collections.abc import Callable

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.design import Design
from condtui.core.errors import InputError
from condtui.core.quadratic import Quadratic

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


def _quadratic(design: Design, factor: Floats, depth: float) -> Quadratic:
    root = np.sqrt(depth)
    return Quadratic.least_squares(design.names, root * factor, root * design.projection)


def raw(design: Design, depth: float, kappa: float | None) -> Quadratic:
    """The columns as given."""
    return _quadratic(design, design.factor, depth)


def centered(design: Design, depth: float, kappa: float | None) -> Quadratic:
    """Non-constant columns minus their means."""
    return _quadratic(design, _centered_factor(design), depth)


def standardized(design: Design, depth: float, kappa: float | None) -> Quadratic:
    """Centered, then divided by their root mean squares."""
    factor = _centered_factor(design)
    sizes = np.linalg.norm(factor, axis=0)
    return _quadratic(design, factor / np.where(sizes > 0, sizes, 1), depth)


def orthonormal(design: Design, depth: float, kappa: float | None) -> Quadratic:
    """√n·Q from X = QR, so that every direction is equally steep."""
    names = tuple(design.names[index] for index in design.independent)
    identity, root = np.eye(design.rank), np.sqrt(depth)
    eigenvalues = np.full(design.rank, depth)
    return Quadratic.from_directions(
        names, root * identity, eigenvalues, identity, identity, root * design.projection
    )


def custom(design: Design, depth: float, kappa: float | None) -> Quadratic:
    """√n·U(Σ/σ₁)^p·Vᵀ from X = UΣVᵀ, with the power p that gives the κ asked for."""
    given = raw(design, depth, None)
    if kappa is None:
        power = 1.0
    elif given.kappa > 1 + 1e-9:
        power = np.log(kappa) / np.log(given.kappa)
    elif kappa == 1:
        power = 0.0
    else:
        raise InputError("These columns have no flat direction to stretch, so kappa can only be 1.")
    eigenvalues = depth * (given.eigenvalues / given.L) ** power
    factor = given.images * np.sqrt(eigenvalues) @ given.directions.T
    target = np.sqrt(depth) * design.projection
    return Quadratic.from_directions(
        design.names, factor, eigenvalues, given.directions, given.images, target
    )


BASES: dict[str, Callable[[Design, float, float | None], Quadratic]] = {
    basis.__name__: basis for basis in (raw, centered, standardized, orthonormal, custom)
}
