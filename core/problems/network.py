"""A deep tanh network: fit only its read-out, or train every weight."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from condtui.core import limits
from condtui.core.errors import InputError
from condtui.core.fitting.reduction import Reducer
from condtui.core.objectives.bases import LOSSES
from condtui.core.objectives.fit import Dataset
from condtui.core.objectives.network import INPUTS, KINDS, Network, NetworkLoss, Pass
from condtui.core.objectives.objective import Objective
from condtui.core.options import Option, OptionValues
from condtui.core.options.values import one_of, real, whole
from condtui.core.problems import common
from condtui.core.problems.linear_model import linear_model
from condtui.core.problems.problem import QUADRATIC_PANES, Problem, Traits
from condtui.core.text import count

_READ_OUT = (
    "κ here is the last layer's at initialization, not a whole training run. "
    "The three networks give different features, so their minima differ."
)
_TRAINED = (
    "The minimum is unknown, so the rule is on the loss itself, and there is no κ. "
    "Long runs are chaotic in their last digits, and one seed does not say which network is better."
)
_TRAINS = ("last", "all")

# fmt: off
_OPTIONS = (
    Option("train", one_of(_TRAINS), "last", "WHAT", "last (the read-out; default) or all of the weights.",
           "The network", choices=_TRAINS),
    Option("depth", whole(1, limits.DEPTH), 16, "N", "Layers (16).", "The network",
           stops=(1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64), logarithmic=True),
    Option("width", whole(1, limits.WIDTH), 8, "N", "Units a layer (8).", "The network",
           stops=(1, 2, 4, 8, 16, 32, 64), logarithmic=True),
    Option("gain", real(1 / limits.GAIN, limits.GAIN), 1.0, "G", "Multiplies the starting weights (1).",
           "The network", stops=(0.25, 0.35, 0.5, 0.7, 1, 1.4, 2, 3, 4), logarithmic=True),
)
# fmt: on

_network = lru_cache(maxsize=64)(Network.random)
_loss = lru_cache(maxsize=6)(NetworkLoss)


@lru_cache(maxsize=64)
def _read_out(network: Network) -> Dataset:
    with np.errstate(all="ignore"):
        hidden = Pass(network.kind, network.layers, network.inputs).hidden[-1].T
    if not np.abs(hidden).max() > 1e-100:
        raise InputError(
            f"At this gain and depth nothing reaches the {network.kind} network's last layer. Raise the gain."
        )
    reducer = Reducer([f"h{unit + 1}" for unit in range(hidden.shape[1])], "target")
    reducer.add(hidden, network.target)
    rows = np.column_stack([hidden, network.target])
    # Units that have all but collapsed are the point of the experiment: dropping them would hide it.
    return Dataset(reducer.design(full_rank=True), lambda: rows)


def _objective(values: OptionValues, kind: str, ridge: float) -> Objective:
    network = _network(kind, values.depth, values.width, values.seed, values.gain)
    if values.train == "all":
        return _loss(network, LOSSES[values.loss](INPUTS), ridge)
    return linear_model(_read_out(network), "raw", ridge, values.loss)


def _traits(values: OptionValues) -> Traits:
    shape = f"depth {values.depth}, width {values.width}"
    if values.train == "last":
        return Traits(f"network, {shape}", (*QUADRATIC_PANES, "fit", "columns"), exact=True)
    if (weights := values.depth * values.width**2) > limits.TRAINED_WEIGHTS:
        raise InputError(
            f"This network has {count(weights)} weights in its layers, and {count(limits.TRAINED_WEIGHTS)} "
            "can be trained. Lower the depth or the width."
        )
    if 1 in values.batch_size and "normalized" in values.basis:
        raise InputError(
            "The normalized network standardizes over the batch, so batch-size must be at least 2."
        )
    return Traits(
        f"trained network, {shape}", ("loss", "fit", "drift", "layers"), ("loss",), has_hessian=False
    )


def _defaults(given: Mapping[str, object]) -> Mapping[str, object]:
    return {"basis": KINDS, "tol": 0.05} if given.get("train") == "all" else {"basis": KINDS}


NETWORK = Problem(
    "network",
    _objective,
    _traits,
    (*_OPTIONS, common.SEED, common.RIDGE, common.BATCH_SIZE, common.LOSS),
    KINDS,
    _defaults,
    remarks=lambda values: [_TRAINED if values.train == "all" else _READ_OUT],
    implied_by="train",
    swept="depth",
    basis_noun="network",
)
