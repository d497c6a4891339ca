"""Random tanh networks at initialization, whose last layer feeds a linear read-out."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.fitting.design import Design
from condtui.core.fitting.reduction import Reducer

INPUTS = 256
CAVEAT = (
    "κ here is the last layer's at initialization, not a whole training run. "
    "The three networks give different features, so their minima differ."
)


def _standardize(batch: Floats) -> Floats:
    return (batch - batch.mean(axis=0)) / batch.std(axis=0)


# One layer: the activations h, the pre-activations hW and the depth give the next h.
LAYERS: dict[str, Callable[[Floats, Floats, int], Floats]] = {
    "plain": lambda h, mixed, depth: np.tanh(mixed),
    "normalized": lambda h, mixed, depth: np.tanh(_standardize(mixed)),
    "residual": lambda h, mixed, depth: h + np.tanh(mixed) / np.sqrt(depth),
}


@lru_cache(maxsize=64)
def readout(kind: str, depth: int, width: int, seed: int) -> Design:
    """The fit of tanh(xu/√width) to the last layer of a network of this kind."""
    random = np.random.default_rng(seed)
    hidden = inputs = random.standard_normal((INPUTS, width))
    for _ in range(depth):
        hidden = LAYERS[kind](hidden, hidden @ random.normal(0, 1 / np.sqrt(width), (width, width)), depth)
    target = np.tanh(inputs @ random.standard_normal(width) / np.sqrt(width))
    reducer = Reducer([f"h{unit + 1}" for unit in range(width)], "target")
    reducer.add(hidden, target)
    # Units that have all but collapsed are the point of the experiment: dropping them would hide it.
    return reducer.design(full_rank=True)
