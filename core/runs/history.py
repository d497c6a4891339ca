"""What a run remembers for drawing: its first steps whole, and ever fewer of the later ones."""

from typing import NamedTuple

import numpy as np

from condtui.core.arrays import Bools, Floats, Ints, sorted_once

# A stretch of steps this many times shorter than its distance from step 0 is under a pixel wide.
_RESOLUTION = 256


def stretch_of(steps: Ints) -> Ints:
    return (np.log1p(steps) * _RESOLUTION).astype(np.int64)


class Samples(NamedTuple):
    """Some steps of a run, in order. What is not known of it is NaN."""

    steps: Ints
    readings: Floats  # of the stopping rule
    x: Floats  # on the objective's plane
    y: Floats
    work: Floats  # gradients or solves so far
    true_errors: Floats
    training_errors: Floats  # mean squared, where the true error is known

    @classmethod
    def join(cls, parts: "list[Samples]") -> "Samples":
        return cls(*(np.concatenate(column) for column in zip(*parts, strict=True)))

    def take(self, which: "Ints | Bools | slice") -> "Samples":
        return Samples._make(column[which] for column in self)

    def thinned(self, keeping: int) -> "Samples":
        """Only the extremes of each stretch, which keeps both the curve's envelope and the bounce."""
        stretch = stretch_of(self.steps)
        firsts = np.flatnonzero(np.diff(stretch, prepend=-1))
        lasts = np.append(firsts[1:], len(stretch)) - 1
        keep = [lasts, np.flatnonzero(self.steps == keeping)]
        for values in (self.readings, self.y):
            order = np.lexsort((values, stretch))
            keep += [order[firsts], order[lasts]]
        return self.take(sorted_once(np.concatenate(keep)))


def spread_steps(last: int, wanted: int) -> Ints:
    """About `wanted` steps up to `last`, dense on a linear and on a logarithmic axis.

    They come in neighbouring pairs, since steps of one parity would hide a bounce.
    """
    if last <= wanted:
        return np.arange(last + 1)
    firsts = np.concatenate([np.linspace(0, last, wanted // 4), np.geomspace(1, last, wanted // 4)])
    steps = firsts.astype(np.int64)
    return sorted_once(np.minimum(np.concatenate([steps, steps + 1, [last]]), last))
