"""A run at one step. Panes, lectures and commands read this, whatever the problem and the method."""

from functools import cached_property
from typing import Protocol

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.objectives.criterion import Criterion
from condtui.core.objectives.objective import Coordinates, Curvature, LayerSizes, Objective
from condtui.core.objectives.quadratic import Quadratic


class Source(Protocol):
    """What a snapshot needs of its run."""

    objective: Objective
    coordinates: Coordinates
    criterion: Criterion

    def alpha_at(self, step: int) -> float | None: ...
    def work_at(self, step: int) -> int: ...
    def curvature_near(self, step: int) -> Curvature | None: ...


class Snapshot:
    """Each field is worked out when it is first read. One that cannot be known is None."""

    def __init__(self, run: Source, step: int, positions: Floats) -> None:
        """`positions` are those of this step and the few before it."""
        self.step, self.positions, self._run = step, positions, run
        self._objective, self._coordinates = run.objective, run.coordinates

    @cached_property
    @np.errstate(all="ignore")
    def weights(self) -> Floats:
        return self._coordinates.weights(self.positions[-1]) if self.step else self._objective.start

    @cached_property
    def reading(self) -> float:
        """What the stopping rule measures."""
        return float(self._run.criterion.read(self._coordinates, self.positions[-1]))

    @cached_property
    @np.errstate(all="ignore")
    def gap(self) -> float:
        """The loss above the minimum, or the loss itself where there is none to measure from."""
        return self._coordinates.gap(self.positions[-1])

    @property
    def loss(self) -> float:
        return self._objective.least_loss + self.gap

    @property
    def alpha(self) -> float | None:
        """Of the next step, after the schedule."""
        return self._run.alpha_at(self.step)

    @property
    def work(self) -> int:
        return self._run.work_at(self.step)

    @cached_property
    def bowl(self) -> Quadratic | None:
        """The Hessian here."""
        return self._objective.bowl_at(self.weights) if self._objective.cheap_curvature else None

    @property
    def curvature(self) -> Curvature | None:
        """Where a reading is dear, the latest that `Run.follow_curvature` has taken."""
        if not self._objective.cheap_curvature:
            return self._run.curvature_near(self.step)
        return self._exact_curvature

    @cached_property
    def _exact_curvature(self) -> Curvature | None:
        if self.bowl:
            return self._objective.curvature_of(self.bowl)
        return self._objective.curvature(self.weights)

    @cached_property
    @np.errstate(all="ignore")
    def _recent_errors(self) -> Floats | None:
        if self._objective.constant_curvature:
            return self._coordinates.errors(self.positions[-2:])
        if self.bowl is None or (lowest := self._objective.at_minimum) is None:
            return None
        return (self._coordinates.weights(self.positions[-2:]) - lowest.minimizer) @ self.bowl.directions

    @property
    def errors(self) -> Floats | None:
        """Along the directions of `bowl`, from the flattest to the steepest."""
        return None if self._recent_errors is None else self._recent_errors[-1]

    @cached_property
    @np.errstate(all="ignore")
    def factors(self) -> Floats | None:
        """What the latest step multiplied each of those errors by; NaN before the first."""
        errors = self._recent_errors
        if errors is None:
            return None
        return errors[1] / errors[0] if len(errors) == 2 else errors[0] * np.nan

    @cached_property
    def trail(self) -> Floats | None:
        """The last few steps on the objective's plane, a row each."""
        plane = self._objective.plane
        return np.column_stack(plane.place(self._coordinates, self.positions)) if plane else None

    @cached_property
    @np.errstate(all="ignore")
    def fitted(self) -> Floats | None:
        return self._coordinates.fitted(self.positions[-1]) if self._objective.fit else None

    @property
    def true_error(self) -> float | None:
        fit = self._objective.fit
        return float(fit.true_errors(self.fitted)) if fit and fit.truth and self.fitted is not None else None

    @cached_property
    def layers(self) -> LayerSizes | None:
        return self._objective.layers(self.weights)

    @cached_property
    def predictions(self) -> tuple[Floats, Floats] | None:
        return self._objective.predictions(self.weights)
