"""The mean log loss of two classes or more, as a function of the logits, and its minimum."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.objectives.fit import Dataset, with_penalty_rows
from condtui.core.objectives.smooth import downhill_solve

_BLOCK_VALUES = 60_000  # rows × weights, which stay in the cache
_COPIED_VALUES = 2_000_000
_SAMPLE_ROWS, _SHORT_STEP = 30_000, 2e-5
# With less loss than this in all, no row is on the wrong side, which proves the classes separable.
_ALL_RIGHT = 0.1
_MOST_ROUNDS = 80
_WELL_CURVED = 1e-4  # the least of a Hessian's pivots, against the largest


def logits_per_row(data: Dataset) -> int:
    """Two classes need one logit; more have one each."""
    return 1 if len(data.classes) == 2 else len(data.classes)


def softplus(values: Floats) -> Floats:
    return np.maximum(values, 0) + np.log1p(np.exp(-np.abs(values)))


def log_softmax(logits: Floats) -> Floats:
    """Over the last axis but one."""
    shifted = logits - logits.max(axis=-2, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-2, keepdims=True))


class Expansion(NamedTuple):
    """The mean log loss, with its gradient and Hessian in the orthonormal columns."""

    loss: float
    slope: Floats  # a row for each logit
    hessian: Floats


def expand(data: Dataset, fitted: Floats, stride: int = 1) -> Expansion:
    """`fitted` has a row for each logit. A `stride` takes only every so-manyth row."""
    count, rank = fitted.shape
    rows, loss, slope, hessian = 0, 0.0, np.zeros(fitted.shape), np.zeros((count * rank, count * rank))
    for block, labels in _blocks(data, stride, max(256, _BLOCK_VALUES // fitted.size)):
        part = _binary_sums(fitted[0], block, labels) if count == 1 else _softmax_sums(fitted, block, labels)
        rows, loss = rows + len(block), loss + part.loss
        slope += part.slope
        hessian += part.hessian
    return Expansion(loss / rows, slope / rows, hessian / rows)


def _blocks(data: Dataset, stride: int, size: int) -> Iterator[tuple[Floats, Floats]]:
    """Rows in the orthonormal columns, with their labels.

    A long table takes so few passes that converting each block again is quicker than holding a copy.
    """
    design = data.design
    for first in range(0, design.rows, size * stride):
        picked = slice(first, first + size * stride, stride)
        if design.rows * design.rank <= _COPIED_VALUES:
            rows, labels = data.orthonormal_rows
            yield rows[picked], labels[picked]
        else:
            values = data.read_values()[picked]
            yield design.orthonormal_at(values[:, :-1]), values[:, -1]


def _binary_sums(fitted: Floats, rows: Floats, labels: Floats) -> Expansion:
    signs = 1 - 2 * labels
    margins = signs * (rows @ fitted)
    # One exponential, which cannot overflow, gives the loss and both probabilities.
    root = np.exp(-0.5 * np.abs(margins))
    odds = root * root
    likelier = 1 / (1 + odds)
    wrong = np.where(margins > 0, likelier, odds * likelier)
    weighted = rows.T * (root * likelier)
    loss = np.maximum(margins, 0).sum() + np.log1p(odds).sum()
    return Expansion(float(loss), (signs * wrong) @ rows, weighted @ weighted.T)


def _softmax_sums(fitted: Floats, rows: Floats, labels: Floats) -> Expansion:
    count, rank = fitted.shape
    logs, own = log_softmax(fitted @ rows.T), labels == np.arange(count)[:, None]
    shares = np.exp(logs)
    weighted = (shares.T[:, :, None] * rows[:, None]).reshape(len(rows), -1)
    hessian = -(weighted.T @ weighted)
    for index, block in enumerate(np.split(rows.T @ weighted, count, axis=1)):
        hessian[index * rank : (index + 1) * rank, index * rank : (index + 1) * rank] += block
    return Expansion(-float(logs[own].sum()), (shares - own) @ rows, hessian)


@dataclass(frozen=True, eq=False)
class LogisticMinimum:
    weights: Floats  # a row for each logit
    log_loss: float  # without the penalty
    hessian: Floats  # of that, in the orthonormal columns
    separable: bool  # some rows can be fitted ever better, so these weights are only on their way


def minimize(data: Dataset, factor: Floats, penalty: Floats) -> LogisticMinimum:
    """Newton's method on the columns that `factor` makes of the orthonormal ones.

    A long table is first fitted on a sample of its rows, which leaves about three passes over all of them.
    """
    # Newton's steps do not depend on the basis, but their rounding does, so they are taken in an even one.
    even, triangle = np.linalg.qr(with_penalty_rows(factor, penalty))
    columns, roots = even[: len(factor)], even[len(factor) :]
    weights = np.zeros((logits_per_row(data), len(triangle)))
    stride = data.design.rows // max(_SAMPLE_ROWS, 50 * weights.size)
    if stride >= 4:
        sampled = _newton(data, columns, roots, weights, stride | 1)  # odd, since classes often alternate
        weights = weights if sampled.separable else sampled.weights
    found = _newton(data, columns, roots, weights, 1)
    return replace(found, weights=np.linalg.solve(triangle, found.weights.T).T)


def _newton(data: Dataset, columns: Floats, roots: Floats, weights: Floats, stride: int) -> LogisticMinimum:
    """The penalty is ½‖roots·w‖² for each logit's w."""
    count, penalty = len(weights), roots.T @ roots
    # Each step squares the error, so after one this short another pass over a long table is not worth it.
    short = _SHORT_STEP if data.design.rows > _SAMPLE_ROWS else 0.0
    enough = 1e-13 if stride == 1 else 1e-5

    def evaluated(weights: Floats) -> tuple[float, Expansion]:
        found = expand(data, weights @ columns.T, stride)
        return found.loss + float(np.sum((weights @ roots.T) ** 2)) / 2, found

    loss, here = evaluated(weights)
    for _ in range(_MOST_ROUNDS):
        slope = here.slope @ columns + weights @ penalty
        hessian = in_columns(in_columns(here.hessian, columns).T, columns) + np.kron(np.eye(count), penalty)
        step = _newton_step(hessian, slope)
        if count > 1:
            step -= step.mean(axis=0)  # a shift of all logits does nothing
        promised, moved = float(np.vdot(slope, step)), float(np.linalg.norm(step))
        if promised < enough * max(loss, 1e-2) or moved < short:
            # At a minimum the steps vanish with the gains. On the way to none they keep their length.
            separable = not roots.size and moved > max(1e3 * np.sqrt(abs(promised)), 1e-4)
            shift = (step @ columns.T).ravel()
            log_loss = here.loss - here.slope.ravel() @ shift + shift @ here.hessian @ shift / 2
            return LogisticMinimum(weights - step, float(log_loss), here.hessian, separable)
        if not roots.size and loss * data.design.rows / stride < _ALL_RIGHT:
            break
        while not (trial := evaluated(weights - step))[0] <= loss + 1e-15:
            step = step / 2
        weights, (loss, here) = weights - step, trial
    return LogisticMinimum(weights, here.loss, here.hessian, not roots.size)


def _newton_step(hessian: Floats, slope: Floats) -> Floats:
    """Elimination is several times quicker than eigenvalues, and serves while no direction is near level."""
    count, size = slope.shape
    curved = hessian
    if count > 1:  # the slope has no part along a shift of all logits, so any curvature there will do
        curved = hessian + np.kron(np.full((count, count), hessian.diagonal().mean() / count), np.eye(size))
    try:
        pivots = np.linalg.cholesky(curved).diagonal() ** 2
    except np.linalg.LinAlgError:
        pivots = np.zeros(1)
    if pivots.min() > _WELL_CURVED * pivots.max():
        return np.asarray(np.linalg.solve(curved, slope.ravel()), float).reshape(count, size)
    return downhill_solve(hessian, slope.ravel()).reshape(count, size)


def in_columns(matrix: Floats, factor: Floats) -> Floats:
    """`matrix` times the block diagonal that has `factor` once for each logit."""
    return (matrix.reshape(-1, len(factor)) @ factor).reshape(len(matrix), -1)


def unpenalized_minimum(data: Dataset) -> LogisticMinimum:
    """In the orthonormal columns, from which it carries over to every basis."""
    found: LogisticMinimum = data.remembered(_unpenalized)
    return found


def _unpenalized(data: Dataset) -> LogisticMinimum:
    return minimize(data, np.eye(data.design.rank), np.zeros(data.design.rank))
