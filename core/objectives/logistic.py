"""Logistic regression in a basis: two classes, or softmax for more."""

from collections.abc import Iterable
from functools import cached_property, partial

import numpy as np

from condtui.core.arrays import Floats, Ints
from condtui.core.objectives import logistic_fit
from condtui.core.objectives.fit import Dataset, Fit, batch_L, penalties, with_penalty_rows
from condtui.core.objectives.logistic_fit import in_columns, log_softmax, softplus
from condtui.core.objectives.objective import Gradient
from condtui.core.objectives.quadratic import Quadratic
from condtui.core.objectives.smooth import SmoothLoss

SEPARABLE = (
    "A plane separates some of the classes, so the loss has no minimum and the weights grow for ever. "
    "A ridge gives it one: try --ridge 0.01."
)
_LOGITS_AT_ONCE = 30_000  # which stay in the cache


class LogLoss(SmoothLoss):
    """With several logits, the weights are those of the first class, then the second's, and so on."""

    fit: Fit

    def __init__(
        self, data: Dataset, basis: Quadratic, ridge: float = 0.0, start: Floats | None = None
    ) -> None:
        self._data, self._basis, self._logits = data, basis, logistic_fit.logits_per_row(data)
        self.names = basis.names
        if self._logits > 1:
            self.names = tuple(f"{label}: {name}" for label in data.classes for name in basis.names)
        self.start = np.zeros(len(self.names)) if start is None else np.tile(start, self._logits)
        self._penalty = penalties(data.design, len(basis.names), ridge)
        self._ridge = np.tile(self._penalty, self._logits) if self._penalty.any() else None
        self.rows = data.design.rows
        self.cost = 3 + self.rows * (0.01 * self._logits + 0.001 * len(self.names))
        if self._ridge is None:
            found = logistic_fit.unpenalized_minimum(data)
            self._best_weights = basis.weights_for(found.weights.T).T.ravel()
        else:
            found = logistic_fit.minimize(data, basis.factor, self._penalty)
            self._best_weights = found.weights.ravel()
        self.lowest, self.has_minimum = found, not found.separable
        self.fit = Fit(data, basis.factor, lambda: self.fitted(self._best_weights))

    @property
    def minimizer(self) -> Floats | None:
        return self._best_weights if self.has_minimum else None

    @cached_property
    def least_loss(self) -> float:
        penalty = 0.0 if self._ridge is None else float(self._best_weights**2 @ self._ridge) / 2
        return self.lowest.log_loss + penalty if self.has_minimum else 0.0

    @property
    def cheap_curvature(self) -> bool:
        return self.cost * len(self.names) < 5000

    @cached_property
    def _columns(self) -> Floats:
        """With two classes each row is signed, so that its loss is softplus(x·w)."""
        rows, labels = self._data.orthonormal_rows
        columns = rows @ self._basis.factor
        return columns * (1 - 2 * labels[:, None]) if self._logits == 1 else columns

    @cached_property
    def _own_class(self) -> Floats:
        return 1.0 * (self._data.orthonormal_rows[1] == np.arange(self._logits)[:, None])

    def _logits_of(self, weights: Floats, columns: Floats) -> Floats:
        return weights.reshape(*weights.shape[:-1], self._logits, -1) @ columns.T

    def losses(self, weights: Floats) -> Floats:
        if not weights.any():  # every class is then as likely as the next, whatever the rows
            return np.full(weights.shape[:-1], np.log(len(self._data.classes)))
        stack = weights.reshape(-1, weights.shape[-1])
        losses, size = np.empty(len(stack)), max(1, _LOGITS_AT_ONCE // (self.rows * self._logits))
        for first in range(0, len(stack), size):
            block = stack[first : first + size]
            if self._logits == 1:
                losses[first : first + size] = softplus(block @ self._columns.T).sum(axis=1)
            else:
                logs = log_softmax(self._logits_of(block, self._columns))
                losses[first : first + size] = -logs.reshape(len(block), -1) @ self._own_class.ravel()
        losses /= self.rows
        return (losses if self._ridge is None else losses + stack**2 @ self._ridge / 2).reshape(
            weights.shape[:-1]
        )

    def gradient(self, weights: Floats) -> Floats:
        return self._full_gradient(weights)

    @cached_property
    def _full_gradient(self) -> Gradient:
        if self._logits > 1:
            return partial(self._softmax_gradient, self._columns, self._own_class)
        halves = np.asfortranarray(self._columns / 2)
        return partial(self._binary_gradient, halves.T, halves / self.rows, halves.mean(axis=0))

    def batch_gradients(self, rows: Ints) -> Iterable[Gradient]:
        if self._logits > 1:
            return (partial(self._softmax_gradient, self._columns[at], self._own_class[:, at]) for at in rows)
        halves = self._columns[rows] / 2
        parts = halves.transpose(0, 2, 1), halves / rows.shape[1], halves.mean(axis=1)
        return (partial(self._binary_gradient, *each) for each in zip(*parts, strict=True))

    def _binary_gradient(self, halves: Floats, shares: Floats, mean: Floats, weights: Floats) -> Floats:
        # The logistic function is (1 + tanh(z/2))/2, which cannot overflow.
        slope = np.tanh(weights.dot(halves)).dot(shares) + mean
        return slope if self._ridge is None else slope + self._ridge * weights

    def _softmax_gradient(self, columns: Floats, own: Floats, weights: Floats) -> Floats:
        excess = np.exp(log_softmax(self._logits_of(weights, columns))) - own
        slope = (excess @ columns).reshape(weights.shape) / len(columns)
        return slope if self._ridge is None else slope + self._ridge * weights

    def fitted(self, weights: Floats) -> Floats:
        if self._logits == 1:
            return weights @ self._basis.factor.T
        return np.swapaxes(self._logits_of(weights, self._basis.factor), -1, -2)

    def _orthonormal_hessian(self, weights: Floats) -> Floats:
        """At the start and at the minimum it is known without another pass over the rows."""
        if weights is self._best_weights:
            return self.lowest.hessian
        if not weights.any():
            count = self._logits
            logits = np.eye(1) / 4 if count == 1 else (np.eye(count) - 1 / count) / count
            return np.asarray(np.kron(logits, np.eye(self._data.design.rank)), float)
        return logistic_fit.expand(self._data, self._logits_of(weights, self._basis.factor)).hessian

    def hessian(self, weights: Floats) -> Floats:
        factor = self._basis.factor
        hessian = in_columns(in_columns(self._orthonormal_hessian(weights), factor).T, factor)
        return hessian if self._ridge is None else hessian + np.diag(self._ridge)

    def hessian_factor(self, weights: Floats) -> Floats | None:
        """By way of the orthonormal columns, since H itself loses the flat directions of a bad basis."""
        hessian = self._orthonormal_hessian(weights)
        if not np.isfinite(hessian).all():
            return None
        values, vectors = np.linalg.eigh(hessian)
        # Adding one number to all of a row's logits changes nothing, so those directions are level.
        level = self._data.design.rank if self._logits > 1 else 0
        if values[level] <= 0 and self._ridge is None:
            return None
        roots = np.sqrt(np.maximum(values[level:, None], 0)) * vectors[:, level:].T
        factor = in_columns(roots, self._basis.factor)
        if self._ridge is None:
            return factor
        factor = with_penalty_rows(factor, self._ridge)
        if level and self._data.design.intercept:  # the intercepts' common shift is level even under a ridge
            return np.linalg.svd(factor, full_matrices=False)[0][:, : len(self.names) - 1].T @ factor
        return factor

    def safe_L(self, batch_size: int | None, diagonal: Floats | None) -> float:
        sizes = np.ones(len(self._penalty)) if diagonal is None else np.sqrt(diagonal[: len(self._penalty)])
        # No row's loss curves by more than this, in its logits.
        bound = 0.25 if self._logits == 1 else 0.5
        factor = with_penalty_rows(np.sqrt(bound) * self._basis.factor, self._penalty)
        L = float(np.linalg.norm(factor / sizes, 2)) ** 2
        if batch_size is None:
            return L
        largest = self._largest_row if diagonal is None else self._largest_in(self._basis.factor / sizes)
        steepest = bound * largest + (self._penalty / sizes**2).max()
        return batch_L(L, float(steepest), batch_size)

    @cached_property
    def _largest_row(self) -> float:
        return self._largest_in(self._basis.factor)

    def _largest_in(self, factor: Floats) -> float:
        return float(self._data.row_sizes(factor).max())
