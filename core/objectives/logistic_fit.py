"""The mean log loss of two classes or more, as a function of the logits, and its minimum."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.objectives.fit import Dataset
from condtui.core.objectives.smooth import downhill_solve

_BLOCK_ROWS = 8192
_MOST_ROUNDS = 80


def logits_per_row(data: Dataset) -> int:
    """Two classes need one logit; more have one each."""
    return 1 if len(data.classes) == 2 else len(data.classes)


def softplus(values: Floats) -> Floats:
    return np.maximum(values, 0) + np.log1p(np.exp(-np.abs(values)))


def log_softmax(logits: Floats) -> Floats:
    """Over the last axis but one."""
    shifted = logits - logits.max(axis=-2, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-2, keepdims=True))


def expand(data: Dataset, fitted: Floats) -> tuple[float, Floats, Floats]:
    """The loss, gradient and Hessian in the orthonormal columns. `fitted` has a row for each logit."""
    all_rows, all_labels = data.orthonormal_rows
    count, rank = fitted.shape
    loss, slope, hessian = 0.0, np.zeros(fitted.shape), np.zeros((count * rank, count * rank))
    for first in range(0, len(all_rows), _BLOCK_ROWS):
        rows, labels = all_rows[first : first + _BLOCK_ROWS], all_labels[first : first + _BLOCK_ROWS]
        logits = fitted @ rows.T
        if count == 1:
            signs = 1 - 2 * labels
            surprise = softplus(signs * logits[0])
            wrong = -np.expm1(-surprise)  # the probability given to the other class
            loss += float(surprise.sum())
            slope[0] += (signs * wrong) @ rows
            weighted = rows * np.sqrt(wrong * np.exp(-surprise))[:, None]
            hessian += weighted.T @ weighted
            continue
        logs, own = log_softmax(logits), labels == np.arange(count)[:, None]
        shares = np.exp(logs)
        loss -= float(logs[own].sum())
        slope += (shares - own) @ rows
        weighted = (shares.T[:, :, None] * rows[:, None]).reshape(len(rows), -1)
        hessian -= weighted.T @ weighted
        for index, block in enumerate(np.split(rows.T @ weighted, count, axis=1)):
            hessian[index * rank : (index + 1) * rank, index * rank : (index + 1) * rank] += block
    return loss / len(all_rows), slope / len(all_rows), hessian / len(all_rows)


@dataclass(frozen=True, eq=False)
class LogisticMinimum:
    weights: Floats  # a row for each logit
    loss: float
    separable: bool  # some rows can be fitted ever better, so these weights are only on their way


def minimize(data: Dataset, factor: Floats, penalty: Floats) -> LogisticMinimum:
    """Newton's method on the columns that `factor` makes of the orthonormal ones."""
    count = logits_per_row(data)
    spread, ridge = np.kron(np.eye(count), factor), np.tile(penalty, count)

    def penalized(weights: Floats) -> tuple[float, Floats, Floats]:
        loss, slope, hessian = expand(data, (spread @ weights).reshape(count, -1))
        hessian = spread.T @ hessian @ spread + np.diag(ridge)
        return loss + float(ridge @ weights**2) / 2, slope.ravel() @ spread + ridge * weights, hessian

    weights = np.zeros(len(ridge))
    loss, slope, hessian = penalized(weights)
    for _ in range(_MOST_ROUNDS):
        parts = downhill_solve(hessian, slope).reshape(count, -1)
        step = (
            parts - parts.mean(axis=0) if count > 1 else parts
        ).ravel()  # a shift of all logits does nothing
        promised, moved = float(slope @ step), float(np.linalg.norm(spread @ step))
        if promised < 1e-13 * max(loss, 1e-2):
            # At a minimum the steps vanish with the gains. On the way to none they keep their length.
            separable = not penalty.any() and moved > 1e3 * np.sqrt(abs(promised)) and moved > 1e-4
            return LogisticMinimum((weights - step).reshape(count, -1), loss, separable)
        while not (trial := penalized(weights - step))[0] <= loss + 1e-15:
            step = step / 2
        weights, (loss, slope, hessian) = weights - step, trial
    return LogisticMinimum(weights.reshape(count, -1), loss, not penalty.any())


@lru_cache(maxsize=4)
def unpenalized_minimum(data: Dataset) -> LogisticMinimum:
    """In the orthonormal columns, from which it carries over to every basis."""
    return minimize(data, np.eye(data.design.rank), np.zeros(data.design.rank))
