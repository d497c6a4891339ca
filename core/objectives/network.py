"""Deep tanh networks with a linear read-out: their random start, and the loss of training every weight."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from condtui.core.arrays import Floats, Ints
from condtui.core.objectives.objective import Gradient, LayerSizes
from condtui.core.objectives.smooth import SmoothLoss

INPUTS = 256
KINDS = ("plain", "normalized", "residual")
# Added to a small batch's variance, which is 0 if it draws one row over and over. It is PyTorch's.
_BATCH_EPS = 1e-5


@dataclass(frozen=True, eq=False)
class Network:
    """Arrays hold a unit to a row and an input to a column, so that sums over the batch run along memory."""

    kind: str
    inputs: Floats
    layers: Floats  # h ← tanh(hW) for each W
    target: Floats

    @classmethod
    def random(cls, kind: str, depth: int, width: int, seed: int, gain: float) -> "Network":
        random = np.random.default_rng(seed)
        inputs = random.standard_normal((INPUTS, width))
        layers = gain * random.normal(0, 1 / np.sqrt(width), (depth, width, width))
        target = np.tanh(inputs @ random.standard_normal(width) / np.sqrt(width))
        return cls(kind, inputs.T.copy(), layers, target)


class Pass:
    """Inputs pushed through the layers, with what the way back needs."""

    def __init__(self, kind: str, layers: Floats, inputs: Floats, eps: float = 0.0) -> None:
        self._kind, self._layers = kind, layers
        depth, rows = len(layers), inputs.shape[1]
        self.hidden = hidden = np.empty((depth + 1, *inputs.shape))
        hidden[0] = inputs
        self._squashed = np.empty_like(hidden[1:]) if kind == "residual" else hidden[1:]
        steps = zip(layers.transpose(0, 2, 1), hidden, hidden[1:], self._squashed, strict=False)
        if kind == "plain":
            for layer, below, above, _ in steps:
                np.tanh(np.dot(layer, below, above), above)
        elif kind == "residual":
            share = np.array(1 / np.sqrt(depth))
            for layer, below, above, squashed in steps:
                np.tanh(np.dot(layer, below, squashed), squashed)
                np.add(np.multiply(squashed, share, above), below, above)
        else:
            self._standard, self._scales, mean = np.empty_like(hidden[1:]), [], np.full((rows, 1), 1 / rows)
            for (layer, below, above, _), standard in zip(steps, self._standard, strict=True):
                np.dot(layer, below, standard)
                standard -= standard.dot(mean)
                self._scales.append((np.vecdot(standard, standard)[:, None] / rows + eps) ** -0.5)
                standard *= self._scales[-1]
                np.tanh(standard, above)

    def back(self, slope: Floats) -> Floats:
        """The gradient of each layer's weights, given that of the last layer's output."""
        mixed = np.square(self._squashed)  # becomes the gradient of each hW
        np.subtract(1, mixed, mixed)
        steps = zip(self._layers[::-1], mixed[::-1], strict=True)
        if self._kind == "plain":
            for layer, local in steps:
                local *= slope
                np.dot(layer, local, slope)
        elif self._kind == "residual":
            mixed *= 1 / np.sqrt(len(mixed))
            for layer, local in steps:
                local *= slope
                slope += layer.dot(local)
        else:
            mixed *= np.array(self._scales)
            mean = np.full((slope.shape[1], 1), 1 / slope.shape[1])
            for (layer, local), standard in zip(steps, self._standard[::-1], strict=True):
                local *= slope
                along = np.vecdot(local, standard)[:, None] * mean[0]
                local -= local.dot(mean)
                local -= np.multiply(standard, along, slope)
                np.dot(layer, local, slope)
        return self.hidden[:-1] @ mixed.transpose(0, 2, 1)


class NetworkLoss(SmoothLoss):
    """Half the mean squared error. The weights are the layers', then the read-out's, then its intercept."""

    stacks = has_plane = False
    rows = INPUTS

    def __init__(self, network: Network, multiple: float = 1.0, ridge: float = 0.0) -> None:
        self._network, self._multiple, self._ridge = network, multiple, multiple * ridge
        depth, width, _ = network.layers.shape
        self.start = np.concatenate([network.layers.ravel(), np.zeros(width + 1)])
        self.cost = depth * (6 + 1.2 * width + 0.04 * width**2)
        # A step reads the loss where the next one needs the gradient, so the pass is kept between them.
        self._latest: tuple[Floats, Pass, Floats] | None = None

    @cached_property
    def names(self) -> tuple[str, ...]:  # type: ignore[override]
        depth, width, _ = self._network.layers.shape
        units = range(1, width + 1)
        inner = (f"W{layer + 1}[{a}:{b}]" for layer in range(depth) for a in units for b in units)
        return (*inner, *(f"h{unit}" for unit in units), "intercept")

    @property
    def cheap_curvature(self) -> bool:
        return False

    def _forward(self, weights: Floats, rows: Ints | None = None) -> tuple[Pass, Floats]:
        """The pass, and each row's residual."""
        latest, network = self._latest, self._network
        if rows is None and latest and latest[0] is weights:
            return latest[1:]
        layers = weights[: network.layers.size].reshape(network.layers.shape)
        if rows is None:
            forward, target = Pass(network.kind, layers, network.inputs), network.target
        else:
            forward, target = (
                Pass(network.kind, layers, network.inputs[:, rows], _BATCH_EPS),
                network.target[rows],
            )
        residuals = weights[layers.size : -1].dot(forward.hidden[-1]) + (weights[-1] - target)
        if rows is None:
            self._latest = weights, forward, residuals
        return forward, residuals

    def losses(self, weights: Floats) -> Floats:
        if weights.ndim > 1:
            return np.array([self.losses(each) for each in weights])
        residuals = self._forward(weights)[1]
        loss = residuals.dot(residuals) * (self._multiple / (2 * INPUTS))
        return loss + self._ridge / 2 * weights[:-1].dot(weights[:-1]) if self._ridge else loss

    def gradient(self, weights: Floats, rows: Ints | None = None) -> Floats:
        forward, residuals = self._forward(weights, rows)
        residuals = residuals * (self._multiple / len(residuals))
        layers = forward.back(weights[self._network.layers.size : -1, None] * residuals)
        slope = np.concatenate([layers.ravel(), forward.hidden[-1].dot(residuals), [residuals.sum()]])
        if self._ridge:
            slope[:-1] += self._ridge * weights[:-1]
        return slope

    def batch_gradients(self, rows: Ints) -> Iterable[Gradient]:
        return (partial(self.gradient, rows=each) for each in rows)

    def predictions(self, weights: Floats) -> tuple[Floats, Floats]:
        with np.errstate(all="ignore"):
            return self._network.target, self._network.target + self._forward(weights)[1]

    def layers(self, weights: Floats) -> LayerSizes:
        shape = self._network.layers.shape
        with np.errstate(all="ignore"):
            slopes = self.gradient(weights)[: self._network.layers.size].reshape(shape)
            arrays = self._forward(weights)[0].hidden[1:], slopes
            return LayerSizes(*(np.sqrt(np.mean(each**2, axis=(1, 2))) for each in arrays))
