"""The kinds of control. Each is a value: what to show, and which options a gesture would change."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from condtui.core.text import exact
from condtui.tui.plots.description import Changes


@dataclass(frozen=True)
class Control:
    key: str
    label: str
    text: str  # its value, as it could be typed
    changes: Callable[[str], Changes] = field(compare=False)  # for what is typed, picked or ticked


@dataclass(frozen=True)
class ChoiceControl(Control):
    choices: tuple[str, ...]


@dataclass(frozen=True)
class TickControl(Control):
    choices: tuple[str, ...]
    ticked: tuple[str, ...]


@dataclass(frozen=True)
class SliderControl(Control):
    """Arrows and the mouse snap to round stops, and any other value can be typed. With none it must be."""

    hint: str  # on what can be typed
    value: float = 0.0
    stops: Sequence[float] = ()
    logarithmic: bool = False
    span: tuple[float, float] | None = None  # the track's ends, if they are not the outermost stops
    suffix: str = ""  # typed after a stop's value
    last: str = ""  # typed in place of the last stop
    edge: float | None = None  # a value to mark, past which runs diverge
    optional: bool = False  # it takes "off"
    idle: bool = False  # it has no effect until it is moved
    caption: str = ""  # under the track

    @property
    def ends(self) -> tuple[float, float]:
        return self.span or (self.stops[0], self.stops[-1])

    def place(self, value: float) -> float:
        """From 0 to 1 along the track."""
        low, high = self.ends
        if self.logarithmic:
            zero = 0 if low else self.stops[1] / 3  # gives 0 a place of its own
            low, high, value = (math.log(max(each + zero, 1e-300)) for each in (low, high, value))
        return min(1, max(0, (value - low) / (high - low)))

    def typed(self, text: str) -> Changes:
        """Where the control can be switched off, its default is to be off."""
        if text.strip().lower() != "default":
            return self.changes(text)
        return self.changes("off") if self.optional else {self.key: None}

    def nudge(self, way: int) -> Changes:
        beyond = [stop for stop in self.stops[::way] if (stop - self.value) * way > 1e-9 * abs(stop)]
        return self._at(beyond[0]) if beyond else {}

    def drag(self, cell: int, cells: int) -> Changes:
        """The roundest stop under this cell of the track, or else the nearest."""
        low, high = self.ends
        away = {
            stop: abs(self.place(stop) * (cells - 1) - cell) for stop in self.stops if low <= stop <= high
        }
        least = round(min(away.values()))
        stop = min((each for each in away if round(away[each]) == least), key=lambda s: (_digits(s), away[s]))
        return {} if stop == self.value and not self.idle else self._at(stop)

    def _at(self, stop: float) -> Changes:
        return self.changes(self.last if self.last and stop == self.stops[-1] else exact(stop) + self.suffix)


def _digits(stop: float) -> int:
    """How far from round: 100 comes before 200, and that before 250."""
    digits = exact(stop).partition("e")[0].replace(".", "").strip("0")
    return 0 if digits in ("", "1") else len(digits)
