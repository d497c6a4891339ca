"""Find where a linear run crosses a level, without visiting most steps.

Momentum is not monotone, so bisection would find some crossing and not the first. The search instead
discards whole spans that bounds prove empty, in strides that grow while that works.
"""

from collections.abc import Iterator

import numpy as np

from condtui.core.arrays import Floats, Ints
from condtui.core.closed_form.modes import Modes
from condtui.core.objectives.criterion import Criterion
from condtui.core.objectives.least_squares import ErrorCoordinates

_LARGEST_BLOCK = 1 << 15  # values evaluated at once
_CALL_COST = 4000  # numpy's overhead for one round, in values
_MAGNITUDES = 4 ** np.arange(3, 30)


class Readings:
    """A criterion's reading of a linear run, at any step."""

    def __init__(self, modes: Modes, coordinates: ErrorCoordinates, criterion: Criterion) -> None:
        self.modes, self._coordinates, self._criterion = modes, coordinates, criterion
        self.size = len(coordinates.start)
        mix = coordinates.to_directions
        # What each mode alone would read. They add in squares, except for a preconditioned distance.
        alone = criterion.scales if mix is None else np.linalg.norm(mix * criterion.scales, axis=1)
        self._weights = np.abs(coordinates.start) * alone
        self.orthogonal = mix is None or criterion.on_loss

    def at(self, steps: Ints) -> Floats:
        with np.errstate(all="ignore"):
            return self._criterion.of_errors(
                self._coordinates.errors(self.modes.at(steps) * self._coordinates.start)
            )

    def bounds(self, edges: Ints) -> tuple[Floats, Floats]:
        """The least and the greatest reading between each pair of edges."""
        if self.orthogonal:
            low, high = self.modes.bounds(edges)
            with np.errstate(all="ignore"):
                squares = [np.sum((side * self._weights) ** 2, axis=1) for side in (low, high)]
            return self._criterion.from_square(squares[0]), self._criterion.from_square(squares[1])
        # Without momentum each mode is monotone on each parity, so it strays no further than its ends differ.
        lows, highs = [], []
        for steps in (edges, edges + 1):
            with np.errstate(all="ignore"):
                reading = self.at(steps)
                drift = np.abs(np.diff(self.modes.at(steps), axis=0)) @ self._weights
                lows.append(np.maximum(reading[:-1], reading[1:]) - drift)
                highs.append(np.minimum(reading[:-1], reading[1:]) + drift)
        return np.minimum(*lows), np.maximum(*highs)


class CrossingSearch:
    """A resumable search for the first step, or the last, on one side of a level.

    Iterating does a little work at a time. Every step between `origin` and `cursor` is ruled out.
    """

    def __init__(self, curve: Readings, level: float, above: bool, origin: int, end: int) -> None:
        self._curve, self._level, self._above, self._end = curve, level, above, end
        self._way = 1 if end >= origin else -1
        self.cursor = origin
        self.found = False
        self.effort = 0  # in values evaluated

    def __iter__(self) -> Iterator[None]:
        size = self._curve.size
        spans = 32 if size <= 64 else 8
        # Below this stride, looking at every step is cheaper than bounding them.
        finest = max(4, _CALL_COST // (2 * spans * size) * 2)
        stride, block = self._leap() // spans, 4 * spans
        yield
        while not self.found and (left := (self._end - self.cursor) * self._way + 1) > 0:
            stride = min(stride, (left - 1) // spans) // 2 * 2
            if stride < finest:
                self._visit(min(block, left))
                # While bounds keep failing, look at ever more steps before trying them again.
                stride, block = finest, min(2 * block, max(4 * spans, _LARGEST_BLOCK // size))
            elif self._skip(stride * np.arange(spans + 1)) == spans:
                block = 4 * spans if stride > block else block
                stride *= spans // 2
            else:
                stride //= spans
            yield

    def _visit(self, steps: int) -> None:
        readings = self._curve.at(self.cursor + self._way * np.arange(steps))
        hits = np.flatnonzero((readings <= self._level) != self._above)
        self.found = bool(hits.size)
        self.cursor += self._way * (int(hits[0]) if self.found else steps)
        self.effort += steps * self._curve.size + _CALL_COST

    def _leap(self) -> int:
        """Rule out whole orders of magnitude at once. Returns the length of the span that stopped it."""
        low, high = sorted((self.cursor, self._end))
        marks = _MAGNITUDES[(low < _MAGNITUDES) & (high > _MAGNITUDES)][:: self._way]
        if not marks.size:
            return 0
        offsets = np.append(0, np.abs(marks - self.cursor) // 2 * 2)
        return int(np.diff(offsets)[min(self._skip(offsets), len(marks) - 1)])

    def _skip(self, offsets: Ints) -> int:
        """Move past the first spans between these even offsets that bounds prove empty. Returns how many."""
        edges = self.cursor + self._way * offsets
        low, high = self._curve.bounds(edges[:: self._way])
        empty = (high <= self._level if self._above else low > self._level)[:: self._way]
        cleared = len(empty) if empty.all() else int(empty.argmin())
        self.cursor = int(edges[cleared])
        self.effort += 4 * len(empty) * self._curve.size + _CALL_COST
        return cleared
