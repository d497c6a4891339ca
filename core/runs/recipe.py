"""A recipe: everything that decides a run. Equal recipes give equal runs."""

from dataclasses import dataclass
from enum import StrEnum

from condtui.core.objectives.objective import Objective
from condtui.core.optimizers import Method
from condtui.core.options.values import StepSize


@dataclass(frozen=True)
class Recipe:
    basis: str
    objective: Objective
    solver: Method
    alpha: StepSize | None = None  # None is tuned
    beta: float | None = None
    stop: str = "loss"
    tol: float = 1e-6
    max_steps: int | None = None
    ridge: float = 0.0  # which the objective holds already
    batch_size: int | None = None
    schedule: str = "constant"
    seed: int = 0  # of the batches

    @property
    def method(self) -> str:
        return self.solver.name

    @property
    def linear(self) -> bool:
        """Whether it would have a closed form on a quadratic: a linear method, one α, and every row."""
        return self.solver.linear and self.batch_size is None and self.schedule == "constant"


class Status(StrEnum):
    CONVERGED = "converged"
    DIVERGED = "diverged"
    STALLED = "stalled"
    STEP_LIMIT = "step-limit"


@dataclass(frozen=True)
class Ending:
    status: Status
    step: int  # for a run that converged, the first at which it met the tolerance
    stepped: bool = True  # False when it was found by jumping alone
