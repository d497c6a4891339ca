"""What a run descends, and what a method may ask of it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Literal, NamedTuple, Protocol

import numpy as np

from condtui.core.arrays import Floats, Ints
from condtui.core.objectives.fit import Fit
from condtui.core.objectives.quadratic import Quadratic, spell_kappa
from condtui.core.text import number

Gradient = Callable[[Floats], Floats]
# The axes that a method needs: any, since it does not care how they are turned; the weights' own, from
# any origin; those scaled by the Hessian's diagonal; or the weights exactly as a user knows them.
Axes = Literal["any", "weights", "preconditioned", "own"]


class Oracle(Protocol):
    """All that a first-order method sees of the loss at one step: of every row, or of a batch."""

    @property
    def gradient(self) -> Gradient: ...


class Slope(NamedTuple):
    """An oracle made of a function."""

    gradient: Gradient


class Curvature(NamedTuple):
    """The Hessian's largest eigenvalue, and its smallest where that is known and positive."""

    L: float
    m: float | None = None
    estimated: bool = False

    @classmethod
    def of(cls, bowl: Quadratic) -> "Curvature":
        return cls(bowl.L, bowl.m if bowl.known_kappa else None)

    @property
    def kappa(self) -> float | None:
        return self.L / self.m if self.m else None

    @property
    def kappa_text(self) -> str:
        if self.kappa is None:
            return "–"
        return "≈" + number(self.kappa, 3) if self.estimated else spell_kappa(self.kappa)

    @property
    def L_text(self) -> str:
        return ("≈" if self.estimated else "") + number(self.L, 3)


class LayerSizes(NamedTuple):
    """Root mean squares for each layer of a network, from the input's side."""

    activations: Floats
    gradients: Floats


class Coordinates(ABC):
    """The space in which a method steps, with the loss as it looks there and the way back to weights.

    It is also the oracle of a full batch. A method that takes `positions` takes one, or a stack of them.
    """

    start: Floats
    gradient: Gradient
    # The bowl at the minimum as the method feels it, which its tuning comes from.
    felt: Quadratic | None
    exact_lines = False  # whether `exact_step` has its formula

    @property
    @abstractmethod
    def start_L(self) -> float:
        """The steepest curvature at the start, as the method feels it."""

    @abstractmethod
    def gaps(self, positions: Floats) -> Floats:
        """The loss above the minimum."""

    @abstractmethod
    def solve(self, position: Floats, slope: Floats) -> Floats:
        """H⁻¹·slope, with H made positive definite if it is not."""

    @abstractmethod
    def batches(self, rows: Ints) -> Iterable[Oracle]:
        """An oracle for each line of row numbers."""

    @abstractmethod
    def safe_L(self, batch_size: int | None) -> float | None:
        """An L whose reciprocal is a safe step everywhere for batches of this size, if one is known."""

    @abstractmethod
    def weights(self, positions: Floats) -> Floats: ...

    @abstractmethod
    def errors(self, positions: Floats) -> Floats:
        """The error along each direction at the minimum, from the flattest."""

    @abstractmethod
    def fitted(self, positions: Floats) -> Floats:
        """The fitted values in the design's orthonormal columns."""

    def gap(self, position: Floats) -> float:
        return float(self.gaps(position))

    def exact_step(self, slope: Floats, direction: Floats) -> float | None:
        """How far against `direction` the lowest point lies, if a formula says so."""
        return None


class Objective(ABC):
    names: tuple[str, ...]
    start: Floats
    fit: Fit | None = None
    rows: int = 0  # that batches are drawn from
    cost: float = 3.0  # of a gradient, in about microseconds; it sizes searches and slices of work
    # What a call of a user's own function was timed at. No run may depend on it, or none could be repeated.
    seconds: float | None = None
    constant_curvature = False
    # Whether `gradient` takes a stack of weights. If not, each loss is read as a by-product of stepping.
    stacks = True
    has_minimum = True  # False where the loss falls for ever, so that no run can converge
    has_plane = True

    @property
    @abstractmethod
    def at_minimum(self) -> Quadratic | None:
        """The bowl that the loss is near its minimum, where that is known."""

    @property
    @abstractmethod
    def least_loss(self) -> float:
        """What gaps are measured from: the minimum, or 0 where that is not known."""

    @abstractmethod
    def coordinates(self, axes: Axes) -> Coordinates: ...

    @abstractmethod
    def bowl_at(self, weights: Floats) -> Quadratic | None:
        """The bowl with the Hessian at these weights, where that is known and positive definite."""

    @abstractmethod
    def fitted_along_directions(self) -> Floats:
        """What one unit along each direction at the minimum does to `fitted`; directions come last."""

    @property
    def measure(self) -> str:
        """What a gap is, in words."""
        return "loss above the minimum"

    @property
    def cheap_curvature(self) -> bool:
        """Whether `curvature` can be read within a frame."""
        return True

    def curvature(self, weights: Floats) -> Curvature | None:
        bowl = self.bowl_at(weights)
        return self.curvature_of(bowl) if bowl else None

    def curvature_of(self, bowl: Quadratic) -> Curvature:
        """A loss that takes no stack of weights has its Hessian from differences, and so only roughly."""
        return Curvature.of(bowl)._replace(estimated=not self.stacks)

    def layers(self, weights: Floats) -> LayerSizes | None:
        return None

    def predictions(self, weights: Floats) -> tuple[Floats, Floats] | None:
        """Targets and what the model makes of them, for a model with data but no `fit`."""
        return None

    def explain_failure(self, weights: Floats) -> None:
        """Raise if the loss at these weights is not finite for another reason than overflow."""
        return

    @cached_property
    def plane(self) -> "Plane | None":
        if not self.has_plane:
            return None
        return Plane(self) if len(self.names) == 2 or self.at_minimum else None


class Plane:
    """Where a valley is drawn: in two weights themselves, or along the flattest and steepest direction."""

    def __init__(self, objective: Objective) -> None:
        self._objective, self._bowl = objective, objective.at_minimum
        self.own = len(objective.names) == 2
        self.labels = tuple(objective.names) if self.own else ("flattest direction", "steepest direction")
        self.minimum: tuple[float, float] | None = None
        if self._bowl:
            x, y = self._bowl.minimizer.tolist() if self.own else (0.0, 0.0)
            self.minimum = x, y

    def place(self, coordinates: Coordinates, positions: Floats) -> tuple[Floats, Floats]:
        with np.errstate(all="ignore"):
            values = coordinates.weights(positions) if self.own else coordinates.errors(positions)
        x, y = values[..., 0].copy(), values[..., -1].copy()
        return (x, y) if values.shape[-1] > 1 else (x, np.zeros_like(x))

    def heights(self, x: Floats, y: Floats) -> Floats:
        """The loss above the minimum."""
        x, y = np.broadcast_arrays(x, y)
        bowl, objective = self._bowl, self._objective
        with np.errstate(all="ignore"):
            if bowl is None or not (objective.constant_curvature or objective.cost * x.size > 3e5):
                return objective.coordinates("own").gaps(self._weights(x, y))
            # A loss that is too dear to map is drawn as its bowl at the minimum.
            if self.own:
                return (
                    0.5 * ((self._weights(x, y) - bowl.minimizer) @ bowl.directions) ** 2 @ bowl.eigenvalues
                )
            return 0.5 * (bowl.m * x**2 + bowl.L * y**2)

    def start_at(self, x: float, y: float) -> tuple[float, ...]:
        """The value of the `start` option that begins a run here."""
        weights, fit = self._weights(np.array(x), np.array(y)), self._objective.fit
        start = fit.raw_coefficients(weights) if fit else weights
        return tuple(float(f"{value:.6g}") if abs(value) > 1e-30 else 0.0 for value in start)

    def _weights(self, x: Floats, y: Floats) -> Floats:
        points = np.stack([x, y], axis=-1)
        if self.own or self._bowl is None:
            return points
        return self._bowl.minimizer + points @ self._bowl.directions[:, [0, -1]].T
