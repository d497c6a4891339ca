"""The rate of a momentum method over the whole plane of α and β."""

from dataclasses import dataclass

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.closed_form.modes import one_step
from condtui.core.optimizers import METHODS
from condtui.core.optimizers.method import Method
from condtui.core.runs import Run


@dataclass(frozen=True)
class RatePlane:
    """Nesterov's plane, or else heavy ball's. The bottom edge of either is gradient descent."""

    method: Method
    kappa: float  # this and L are at the minimum
    L: float
    unit_L: float  # the L that an α such as 1/L refers to

    @classmethod
    def of(cls, run: Run) -> "RatePlane | None":
        """The plane to see a run on, if its minimum is known."""
        own = run.method.linear and run.method.has_beta
        coordinates = run.coordinates if run.method.linear else run.objective.coordinates("any")
        if coordinates.felt is None:
            return None
        method = run.method if own else METHODS["heavy-ball"]
        return cls(method, coordinates.felt.kappa, coordinates.felt.L, coordinates.start_L)

    def place_of(self, run: Run) -> tuple[float, float] | None:
        """A run's α·L and β, if it lies on this plane."""
        felt = run.coordinates.felt if run.method.linear else None
        if felt is None or felt.kappa != self.kappa or run.alpha is None:
            return None
        return None if run.beta and run.method is not self.method else (run.alpha * self.L, run.beta)

    @property
    def tuned(self) -> tuple[float, float]:
        """The tuned α·L and β."""
        assert self.method.theory and self.method.tuned_beta
        beta = self.method.tuned_beta(self.kappa)
        return self.method.theory.alpha(1, 1 / self.kappa, beta), beta

    def edge(self, beta: float) -> float:
        """The α·L above which it diverges."""
        assert self.method.theory
        return self.method.theory.edge(beta)

    def steps(self, alpha_L: Floats, beta: Floats, log_goal: float) -> Floats:
        """Steps for the slowest direction to shrink by exp(log_goal), at each α·L and β; inf if never.

        The rate is worst at the flattest or the steepest eigenvalue, so those between need not be tried.
        """
        slowest = np.array(np.inf)
        with np.errstate(all="ignore"):
            for eigenvalue in (1 / self.kappa, 1.0):
                _, trace, det = one_step(self.method, np.full_like(alpha_L + beta, eigenvalue), alpha_L, beta)
                spread = np.sqrt(np.abs(discriminant := trace**2 - 4 * det))
                # 1 − r from the polynomial's value at ±1, since r itself rounds to 1 when κ is large.
                at_one = np.where(trace >= 0, alpha_L * eigenvalue, 1 + trace + det)
                real = np.where(at_one > 0, 2 * at_one / (2 - np.abs(trace) + spread), 0)
                slowest = np.minimum(slowest, np.where(discriminant < 0, 1 - np.sqrt(np.abs(det)), real))
            steps = np.maximum(log_goal / np.log1p(-np.minimum(slowest, 1)), 1)
        return np.where(slowest > 0, steps, np.inf)
