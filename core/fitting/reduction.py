"""Stream rows into a small triangular factor, and decide its rank."""

from collections.abc import Iterator, Sequence
from math import comb

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.errors import stop_if_called_off
from condtui.core.fitting.design import Design, Sample

SAMPLE_ROWS = 400
_BLOCK_ROWS = 8192
# Relative rounding of a stored number, generous enough for files written with 15 digits.
ROUNDING = 64 * np.finfo(float).eps
# However coarsely a column is stored, this share of it unexplained makes it independent.
_INDEPENDENT = 1e-5
# Cholesky loses the square of the condition number. Up to the first of these that costs under 3 digits,
# and up to the second another pass wins them back.
_MILD, _MODERATE = 30, 1e4


def triangle_of(matrix: Floats) -> Floats:
    """R from its QR."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def _middle(rows: Floats) -> Floats:
    """A median of each column. `np.median` would import numpy.ma, which takes 5 ms of the app's start."""
    return np.partition(rows, len(rows) // 2, axis=0)[len(rows) // 2].copy()


def distinct(names: Sequence[str]) -> tuple[str, ...]:
    """The names with repeats numbered: a, a (2)."""
    written, copies, result = set(names), dict[str, int](), []
    for name in names:
        copies[name] = copies.get(name, 0) + 1
        while copies[name] > 1 and f"{name} ({copies[name]})" in written:
            copies[name] += 1
        result.append(name if copies[name] == 1 else f"{name} ({copies[name]})")
    return tuple(result)


class Reducer:
    """Builds the `Design` of a fit to powers of some features, from rows added in any batches.

    The factorization works on shifted and scaled features u = (x − shift)/scale, so that neither
    accuracy nor rank depends on units or offsets. The raw factor is recovered from it at the end.
    """

    def __init__(
        self,
        features: Sequence[str],
        target: str,
        degree: int | Sequence[int] = 1,
        intercept: bool = True,
    ) -> None:
        """`degree` is the highest power of every feature, or of each."""
        self.target, self.intercept = target, intercept
        self._name_terms(features, [degree] * len(features) if isinstance(degree, int) else degree)
        self.rows = 0
        self.shift, self.scale = np.zeros(len(features)), np.ones(len(features))
        self.target_shift = 0.0
        self._triangle = np.zeros((0, len(self.names) + 1))
        self._sample = np.zeros((0, len(features) + 1))
        self._sample_stride = 1
        self._quick = False

    def add(self, features: Floats, target: Floats) -> None:
        if not len(target):
            return
        if not self.rows:
            self._choose_origin(features, target)
        for rows in self._blocks(len(target)):
            stop_if_called_off()
            block = self._working(features[rows], target[rows])
            # The first rows show whether the quick way can work, and a short table is all first rows.
            quick = _by_cholesky(block, self._triangle) if self._quick else None
            self._triangle = triangle_of(np.vstack([self._triangle, block])) if quick is None else quick
            if quick is None:
                self._quick = len(self._triangle) == block.shape[1] and _condition(self._triangle) < _MODERATE
        self._keep_sample(features, target)
        self.rows += len(target)

    def rearrange(self, features: Sequence[str], sources: Sequence[int | None]) -> None:
        """Go on with these features. Each is an earlier one, or None for an indicator that was 0 so far."""

        def picked(array: Floats, places: Sequence[int | None], new: float) -> Floats:
            padded = np.concatenate([array, np.full((*array.shape[:-1], 1), new)], axis=-1)
            return padded[..., [-1 if place is None else place for place in places]]

        terms: list[int | None] = [0] if self.intercept else []
        for source in sources:
            terms += [None] if source is None else self.places(source)[self.intercept :]
        self._triangle = triangle_of(picked(self._triangle, [*terms, len(self.names)], 0))
        self._quick = False
        self._sample = picked(self._sample, [*sources, len(self.shift)], 0)
        self.shift, self.scale = picked(self.shift, sources, 0), picked(self.scale, sources, 1)
        self._name_terms(features, [1 if source is None else self.degrees[source] for source in sources])

    def design(self, full_rank: bool = False) -> Design:
        """What has been added so far. `full_rank` vouches that no column depends on the others."""
        triangle = self._triangle / np.sqrt(self.rows)
        columns, target = triangle[:, :-1], triangle[:, -1]
        noise = np.zeros(len(self.names)) if full_rank else self._noise(columns)
        span, factor, independent = _staircase(columns, noise)
        projection = span.T @ target
        rss = float(np.sum((target - span @ projection) ** 2)) * self.rows
        if self.intercept:
            projection[0] += self.target_shift

        inverse = np.zeros((len(self.names) + 1, len(independent)))
        inverse[independent] = np.linalg.inv(factor[:, independent])

        def orthonormal_at(features: Floats) -> Floats:
            result = np.empty((len(features), len(independent)))
            for rows in self._blocks(len(features)):
                np.matmul(self._working(features[rows], np.zeros(1)), inverse, out=result[rows])
            return result

        features, observed = self._sample[:, :-1], self._sample[:, -1]
        sample = Sample(features, observed, orthonormal_at(features))
        raw = factor @ self._to_raw()
        return Design(
            self.names,
            self.target,
            self.rows,
            self.intercept,
            raw,
            tuple(independent),
            projection,
            rss,
            sample,
            orthonormal_at,
        )

    def places(self, feature: int) -> list[int]:
        """The columns of a feature's powers in ascending order, after the intercept's if there is one."""
        first = int(self._firsts[feature])
        powers = list(range(first, first + self.degrees[feature]))
        return [0, *powers] if self.intercept else powers

    def working_triangle(self, columns: Sequence[int]) -> Floats:
        """R from the QR of these working columns followed by the shifted target, without the target's row."""
        return triangle_of(self._triangle[:, [*columns, -1]])[: len(columns)]

    def _name_terms(self, features: Sequence[str], degrees: Sequence[int]) -> None:
        self.degrees, self.degree = tuple(degrees), max(degrees, default=1)
        terms = [(feature, k) for feature, degree in enumerate(degrees) for k in range(1, degree + 1)]
        names = [features[feature] if k == 1 else f"{features[feature]}^{k}" for feature, k in terms]
        self.names = distinct(["intercept", *names] if self.intercept else names)
        # For each column after the intercept, its feature and its power.
        self.term_features, self.term_powers = np.array(terms, int).reshape(-1, 2).T
        self._firsts = np.cumsum([int(self.intercept), *degrees])[:-1]

    def _blocks(self, rows: int) -> Iterator[slice]:
        return (slice(first, first + _BLOCK_ROWS) for first in range(0, rows, _BLOCK_ROWS))

    def _choose_origin(self, features: Floats, target: Floats) -> None:
        stride = max(1, len(target) // _BLOCK_ROWS)
        # The median of a constant column is that constant exactly, so the column shifts to exact zeros.
        self.shift = _middle(features[::stride])
        reach = np.abs(features[::stride] - self.shift).max(axis=0)
        # The floor keeps the powers of later, larger values from overflowing.
        reach = np.maximum(np.where(reach > 0, reach, np.abs(self.shift)), 1e-60 ** (1 / (self.degree or 1)))
        self.scale = np.ldexp(1.0, np.frexp(reach)[1])
        self.target_shift = float(_middle(target[::stride])) if self.intercept else 0.0

    def _working(self, features: Floats, target: Floats) -> Floats:
        """[1, u, u², …, y]; without an intercept [x, x·u, …, y], since a shift would change the model."""
        block = np.empty((len(features), len(self.names) + 1), order="F")
        block[:, 0] = 1
        if set(self.degrees) == {1}:  # worked in place, since a long table spends its time here
            terms = block[:, self.intercept : -1]
            np.subtract(features, self.shift if self.intercept else 0.0, out=terms)
            terms *= 1 / self.scale
        else:
            shifted = (features - self.shift) / self.scale
            power = shifted if self.intercept else features / self.scale
            for k in range(self.degree):
                power, raised = power * shifted if k else power, np.array(self.degrees) > k
                block[:, self._firsts[raised] + k] = power[:, raised]
        block[:, -1] = target - self.target_shift
        return block

    def _to_raw(self) -> Floats:
        """The matrix T with raw columns = working columns · T, by the binomial theorem."""
        matrix = np.eye(len(self.names))
        for feature, (shift, scale) in enumerate(zip(self.shift, self.scale, strict=True)):
            terms = self.places(feature)
            for k in range(self.intercept, len(terms)):
                for j in range(k + 1):
                    weight = comb(k, j) * shift ** (k - j) * scale**j
                    matrix[terms[j], terms[k]] = weight if self.intercept else weight * scale
        return matrix

    def _noise(self, columns: Floats) -> Floats:
        """How much of each working column may be rounding. An offset makes a column coarser."""
        sizes = np.linalg.norm(columns, axis=0)
        if self.intercept:
            # Rounding x by a share ε moves u by ε·shift/scale, and uᵏ by k·uᵏ⁻¹ times that.
            slopes = self.term_powers * np.where(self.term_powers > 1, sizes[:-1], 1)
            sizes[1:] += (np.abs(self.shift) / self.scale)[self.term_features] * slopes
        return ROUNDING * sizes

    def _keep_sample(self, features: Floats, target: Floats) -> None:
        """Keep every stride-th row, doubling the stride whenever that would be too many."""
        while self.rows + len(target) > SAMPLE_ROWS * self._sample_stride:
            self._sample, self._sample_stride = self._sample[::2], 2 * self._sample_stride
        picked = slice(-self.rows % self._sample_stride, None, self._sample_stride)
        self._sample = np.vstack([self._sample, np.column_stack([features[picked], target[picked]])])


def _condition(triangle: Floats) -> float:
    """Near the condition number, and cheaper: the most that a column exceeds what others leave of it."""
    if not np.diag(triangle).all():
        return np.inf
    with np.errstate(all="ignore"):
        return float(np.linalg.norm(np.linalg.inv(triangle / np.linalg.norm(triangle, axis=0)), axis=1).max())


def _by_cholesky(block: Floats, triangle: Floats) -> Floats | None:
    """The factor of the triangle's rows and the block's, or None if only a QR would be accurate.

    This is CholeskyQR2, whose matrix products run several times as fast as Householder's reflections.
    """
    try:
        factor = _root(triangle, block)
    except np.linalg.LinAlgError:
        return None
    if (condition := _condition(factor)) < _MILD:
        return factor
    if not condition < _MODERATE:
        return None
    inverse = np.linalg.inv(factor)
    return _root(triangle @ inverse, block @ inverse) @ factor


def _root(top: Floats, bottom: Floats) -> Floats:
    return np.asarray(np.linalg.cholesky(top.T @ top + bottom.T @ bottom, upper=True), float)


def _staircase(columns: Floats, noise: Floats) -> tuple[Floats, Floats, list[int]]:
    """Gram–Schmidt that skips each column which earlier ones explain to within their rounding.

    Returns the orthonormal span, the columns' coordinates in it, and the columns that were kept.
    """
    height, width = columns.shape
    diagonal = np.diag(columns)
    if height >= width and (np.abs(diagonal) > _INDEPENDENT * np.linalg.norm(columns, axis=0)).all():
        signs = np.sign(diagonal)  # the columns are a triangle, so with none to skip they are the answer
        return np.eye(height, width) * signs, columns[:width] * signs[:, None], list(range(width))
    span, factor, inverse = np.zeros((width, height)), np.zeros((width, width)), np.zeros((width, width))
    kept: list[int] = []
    for index, column in enumerate(columns.T):
        rank, rest = len(kept), column
        for _ in range(2):  # the second pass restores orthogonality
            along = span[:rank] @ rest
            factor[:rank, index] += along
            rest = rest - along @ span[:rank]
        recipe = inverse[:rank, :rank] @ factor[:rank, index]
        size = np.linalg.norm(rest)
        rounding = noise[index] + np.abs(recipe) @ noise[kept]
        if rank < height and size > min(rounding, _INDEPENDENT * np.linalg.norm(column)):
            span[rank], factor[rank, index] = rest / size, size
            inverse[:rank, rank], inverse[rank, rank] = -recipe / size, 1 / size
            kept.append(index)
    return span[: len(kept)].T, factor[: len(kept)], kept
