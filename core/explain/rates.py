"""The rate of a momentum method over the whole plane of α and β."""

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.closed_form.modes import one_step
from condtui.core.optimizers import Method


def textbook_steps(method: Method, kappa: float, alpha_L: Floats, beta: Floats, log_goal: float) -> Floats:
    """Steps for the slowest direction to shrink by exp(log_goal), at each α·L and β; inf if it never does.

    The rate is worst at the flattest or the steepest eigenvalue, so those between need not be tried.
    """
    slowest = np.array(np.inf)
    with np.errstate(all="ignore"):
        for eigenvalue in (1 / kappa, 1.0):
            _, trace, det = one_step(method, np.full_like(alpha_L + beta, eigenvalue), alpha_L, beta)
            spread = np.sqrt(np.abs(discriminant := trace**2 - 4 * det))
            # 1 − r from the polynomial's value at ±1, since r itself rounds to 1 when κ is large.
            at_one = np.where(trace >= 0, alpha_L * eigenvalue, 1 + trace + det)
            real = np.where(at_one > 0, 2 * at_one / (2 - np.abs(trace) + spread), 0)
            slowest = np.minimum(slowest, np.where(discriminant < 0, 1 - np.sqrt(np.abs(det)), real))
        steps = np.maximum(log_goal / np.log1p(-np.minimum(slowest, 1)), 1)
    return np.where(slowest > 0, steps, np.inf)


def optimum(method: Method, kappa: float) -> tuple[float, float]:
    """The tuned α·L and β."""
    assert method.theory and method.tuned_beta
    beta = method.tuned_beta(kappa)
    return method.theory.alpha(1, 1 / kappa, beta), beta
