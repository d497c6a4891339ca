"""The kinds of control. A control holds no state: it shows a value, and says what a gesture would change."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from condtui.core.text import exact

# Option values for Session.change. Empty when the gesture changes nothing.
Changes = dict[str, object]


@dataclass(frozen=True)
class Check:
    key: str
    label: str
    text: str
    on: bool
    toggled: Changes

    def nudge(self, way: int) -> Changes:
        return self.toggled if (way > 0) != self.on else {}


@dataclass(frozen=True)
class Choice:
    key: str
    label: str
    text: str
    choices: Sequence[str]

    def nudge(self, way: int) -> Changes:
        return {self.key: self.choices[(self.choices.index(self.text) + way) % len(self.choices)]}


@dataclass(frozen=True)
class Slider:
    """Arrows and the mouse snap to round stops; any other value can be typed."""

    key: str
    label: str
    text: str
    value: float
    stops: Sequence[float]
    typed: Callable[[str], Changes]
    hint: str = "a number"
    suffix: str = ""  # typed after a stop's value
    span: tuple[float, float] | None = None  # the track's ends, if they are not the outermost stops
    warp: Callable[[float], float] = float  # spaces values along the track
    edge: float | None = None  # a value to mark

    def place(self, value: float) -> float:
        """From 0 to 1 along the track."""
        low, high = map(self.warp, self.span or (self.stops[0], self.stops[-1]))
        return min(1, max(0, (self.warp(value) - low) / (high - low)))

    def nudge(self, way: int) -> Changes:
        beyond = [stop for stop in self.stops[::way] if (stop - self.value) * way > 1e-9 * abs(stop)]
        return self._at(beyond[0]) if beyond else {}

    def drag(self, cell: int, cells: int) -> Changes:
        """The roundest stop under this cell of the track, or else the nearest."""
        low, high = self.span or (self.stops[0], self.stops[-1])

        def merit(stop: float) -> tuple[int, int, float]:
            away = abs(self.place(stop) * (cells - 1) - cell)
            digits = exact(stop).partition("e")[0].replace(".", "").strip("0")
            return round(away), len(digits) + (digits not in ("", "1")), away

        stop = min((stop for stop in self.stops if low <= stop <= high), key=merit)
        return {} if stop == self.value else self._at(stop)

    def _at(self, stop: float) -> Changes:
        return self.typed(exact(stop) + self.suffix)


Control = Check | Choice | Slider


def log(value: float) -> float:
    return math.log10(max(value, 1e-40))


def round_values(low: int, high: int, multiples: Sequence[int] = (1, 2, 5)) -> list[float]:
    """Round values from 10**low to 10**high."""
    return [float(f"{multiple}e{power}") for power in range(low, high) for multiple in multiples] + [
        float(f"1e{high}")
    ]
