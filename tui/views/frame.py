"""One moment of a race: all that a pane is given."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from typing import Any, NamedTuple

from condtui.core.optimizers import METHODS
from condtui.core.runs import END, Run, Status, labels, race
from condtui.core.settings import Settings
from condtui.tui.plots.description import Colour, Role, Span, symbol_of
from condtui.tui.views.studies import Studies

_COLOURS = 8
_BASIS_COLOURS = {
    "standardized": 1,
    "normalized": 1,
    "orthonormal": 2,
    "residual": 2,
    "centered": 3,
    "custom": 4,
}
# When one run is this many times as long as another, the step axis starts logarithmic.
_LOG_RATIO = 1000
_SLOW_FROM = 600  # weights, or microseconds a gradient


class Entry(NamedTuple):
    """A run as the screen knows it."""

    run: Run
    label: str
    colour: int  # also picks its symbol
    pinned: bool = False

    @property
    def slow(self) -> bool:
        objective, method = self.run.objective, self.run.method
        users_own = objective.seconds is not None or METHODS.get(method.name) is not method
        return users_own or max(objective.cost, len(objective.names)) > _SLOW_FROM

    @property
    def ink(self) -> Colour:
        """The colour to draw it in: grey once it is pinned."""
        return Role.MUTED if self.pinned else self.colour

    @property
    def name(self) -> Span:
        return Span(f"{symbol_of(self.ink)} {self.label}", self.ink)


@dataclass(frozen=True, eq=False)
class Frame:
    settings: Settings
    entries: tuple[Entry, ...]  # pinned ones too
    followed: Entry
    step: int
    log_steps: bool | None = None  # None leaves it to the counts
    hide_answers: bool = False
    column: str = ""  # the one that the sweep rescales
    studies: Studies = field(default_factory=Studies)
    blurred: bool = False  # steps go by faster than the eye can follow
    fine: bool = False  # it is for a figure, where marks are much finer than a room's cells

    @property
    def racing(self) -> tuple[Entry, ...]:
        return tuple(entry for entry in self.entries if not entry.pinned)

    @property
    def logarithmic(self) -> bool:
        """Whether the step axis is."""
        if self.log_steps is None:
            return wants_log_steps([entry.run for entry in self.entries])
        return self.log_steps

    @cached_property
    def slow(self) -> bool:
        """Whether reading its runs could hold up the keys, and so belongs in the background."""
        return self.settings.calls_user_code or any(entry.slow for entry in self.entries)

    @property
    def veiled(self) -> bool:
        """Charts that would give the answer away stay empty until the runs play."""
        return self.hide_answers and self.step == 0

    def step_of(self, entry: Entry) -> int:
        """Where a run is shown: no further than its end, and a pinned one always there."""
        return entry.run.reached if entry.pinned else min(self.step, entry.run.reached)


def wants_log_steps(runs: Sequence[Run]) -> bool:
    """Whether a linear step axis would squeeze some of these runs out of sight."""
    arrivals = [run.reached for run in runs if run.converged]
    going = [run.reached for run in runs if not run.ending or run.ending.status is Status.STEP_LIMIT]
    # A run that blows up is gone long before a slow one arrives.
    if max(arrivals, default=0) >= _LOG_RATIO and any(run.unstable for run in runs):
        return True
    # One step counts as two, so that the lesson's own race keeps the axis on which a crawl looks longest.
    return bool(arrivals) and max(arrivals + going) >= _LOG_RATIO * max(min(arrivals), 2)


def colours_of(pairs: Sequence[tuple[str, str]]) -> list[int]:
    """Distinct colours for runs by their basis and method, which mostly stay put as others come and go."""
    order = {name: place for place, name in enumerate(METHODS)}
    places = [order.get(method, len(order)) for _, method in pairs]
    # The first colours differ most, so a race of methods alone takes them.
    stride = 3 if len({basis for basis, _ in pairs}) > 1 else 1
    given: dict[int, int] = {}
    for index in sorted(range(len(pairs)), key=places.__getitem__):
        preferred = _BASIS_COLOURS.get(pairs[index][0], 0) + stride * places[index]
        near = ((preferred + offset) % _COLOURS for offset in range(_COLOURS))
        given[index] = next((colour for colour in near if colour not in given.values()), len(given))
    return [given[index] for index in range(len(pairs))]


def entries_of(runs: Sequence[Run]) -> tuple[Entry, ...]:
    colours = colours_of([(run.basis, run.recipe.method) for run in runs])
    return tuple(map(Entry, runs, labels(runs), colours))


def finished_frame(
    settings: Settings, step: int = END, runs: Sequence[Run] = (), follow: int = 0, **display: Any
) -> Frame:
    """A frame for use with no app, with all its work done. `display` sets the frame's other fields."""
    entries = entries_of(runs or race(settings))
    for entry in entries:
        entry.run.finish()
    step = min(step, max(entry.run.reached for entry in entries))
    for entry in entries:
        entry.run.seek(min(step, entry.run.reached), inf)
    return Frame(settings, entries, entries[follow], step, studies=Studies(at_once=True), **display)
