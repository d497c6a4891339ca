"""The bowl that a run descends, described by its directions."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.text import number

# Above this, 2/(L + m) and 2/L are neighbouring floats.
RESOLVED_KAPPA = 1e15
# Up to this, rounding α moves no count.
EXACT_KAPPA = 1e8


@dataclass(frozen=True, eq=False)
class Quadratic:
    """The gap ½‖factor·(w − w*)‖², with factor = images·diag(√eigenvalues)·directionsᵀ.

    Only directions with a non-zero eigenvalue are listed, from the flattest to the steepest.
    """

    names: tuple[str, ...]
    factor: Floats
    eigenvalues: Floats
    directions: Floats  # one column each
    images: Floats  # what each direction does to the fitted values
    start: Floats
    minimizer: Floats  # the one nearest to the start
    start_errors: Floats  # start − minimizer along each direction
    depth: float = 1.0  # the loss as a multiple of half the mean squared error

    @classmethod
    def least_squares(cls, names: tuple[str, ...], factor: Floats, target: Floats) -> "Quadratic":
        """½‖factor·w − target‖² from w = 0. The factor must have independent rows or columns."""
        # With the largest columns first, the SVD keeps the small singular values of badly scaled columns.
        order = np.argsort(-np.linalg.norm(factor, axis=0), kind="stable")
        right, singular, left = np.linalg.svd(factor[:, order].T, full_matrices=False)
        directions, images = right[np.argsort(order), ::-1], left.T[:, ::-1]
        singular = np.maximum(singular[::-1], singular[0] * 1e-100)
        signs = np.sign(directions[np.abs(directions).argmax(axis=0), np.arange(len(singular))])
        return cls.from_directions(names, factor, singular**2, directions * signs, images * signs, target)

    @classmethod
    def from_directions(
        cls,
        names: tuple[str, ...],
        factor: Floats,
        eigenvalues: Floats,
        directions: Floats,
        images: Floats,
        target: Floats,
    ) -> "Quadratic":
        """Like `least_squares`, for a factor whose decomposition is already known."""
        errors = -(images.T @ target) / np.sqrt(eigenvalues)
        start = np.zeros(len(names))
        return cls(names, factor, eigenvalues, directions, images, start, -directions @ errors, errors)

    @classmethod
    def around(cls, names: tuple[str, ...], factor: Floats, minimizer: Floats, start: Floats) -> "Quadratic":
        """The bowl with Hessian factorᵀ·factor and this lowest point."""
        bowl = cls.least_squares(names, factor, np.zeros(len(factor)))
        return replace(bowl, minimizer=minimizer).started_at(start)

    def started_at(self, start: Floats) -> "Quadratic":
        errors = self.directions.T @ (start - self.minimizer)
        unique = len(errors) == len(start)
        minimizer = self.minimizer if unique else start - self.directions @ errors
        return replace(self, start=start, minimizer=minimizer, start_errors=errors)

    def weights_for(self, image: Floats) -> Floats:
        """The shortest w with factor·w = image; for a matrix, one for each column."""
        return self.directions / np.sqrt(self.eigenvalues) @ (self.images.T @ image)

    def deepened(self, depth: float) -> "Quadratic":
        """The same bowl with its loss multiplied by `depth`."""
        return replace(
            self, factor=self.factor * np.sqrt(depth), eigenvalues=self.eigenvalues * depth, depth=depth
        )

    @property
    def L(self) -> float:
        return float(self.eigenvalues[-1])

    @property
    def m(self) -> float:
        return float(self.eigenvalues[0])

    @property
    def kappa(self) -> float:
        return self.L / self.m

    @property
    def resolved(self) -> bool:
        """Whether double precision can tell the tuned step from the edge of stability."""
        return self.kappa <= RESOLVED_KAPPA * (1 + 1e-9)

    @cached_property
    def known_kappa(self) -> float | None:
        """κ, or None where it is rounding noise. Bad scaling alone never makes it so."""
        return self.kappa if self.kappa < 1e26 or self.preconditioned.kappa < 1e26 else None

    @property
    def kappa_text(self) -> str:
        return ">1e26" if self.known_kappa is None else spell_kappa(self.kappa)

    @cached_property
    def hessian(self) -> Floats:
        return self.factor.T @ self.factor

    @cached_property
    def column_sizes(self) -> Floats:
        """The square roots of H's diagonal D, with 1 for a column of zeros."""
        sizes = np.linalg.norm(self.factor, axis=0)
        return np.where(sizes > 0, sizes, 1.0)

    @cached_property
    def preconditioned(self) -> "Quadratic":
        """The same gap as a function of D^½·(w − start), whose Hessian is D^-½ H D^-½."""
        target = -self.images @ (np.sqrt(self.eigenvalues) * self.start_errors)
        return Quadratic.least_squares(self.names, self.factor / self.column_sizes, target)


def spell_kappa(kappa: float) -> str:
    if kappa > RESOLVED_KAPPA * (1 + 1e-9):
        return "≈" + number(kappa, 2)
    return number(kappa, 4 if kappa < 1e5 else 3)
