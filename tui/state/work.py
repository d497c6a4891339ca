"""The work behind a session, a slice at a time: building the latest race, stepping it, studies and saves.

Slices run in the background. The runs are not thread-safe, so they are read only between two slices.
"""

from collections.abc import Iterator
from concurrent.futures import Future, wait
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import NamedTuple

from condtui.core.errors import InputError
from condtui.tui.state.background import in_background, unless
from condtui.tui.state.playhead import Playhead
from condtui.tui.state.race import Order, Race
from condtui.tui.views.frame import Entry
from condtui.tui.views.studies import Studies

_SLICE = 0.008  # seconds of work in a frame
# While a control is being dragged, each frame's runs are gone before any further work on them is seen.
_DRAG_GAP = 0.08
_SLOW_BUILD = 0.15


class Slice(NamedTuple):
    """What a slice of work leaves."""

    race: Race
    step: int | None  # at which the runs can be shown, if at any
    unfinished: bool = True
    early: tuple[Entry, ...] = ()  # what can be shown meanwhile, where `step` is None


class Refused(Exception):
    """An order cannot be built."""

    def __init__(self, order: Order, cause: InputError) -> None:
        self.order, self.cause = order, cause


class Work:
    def __init__(self, order: Order) -> None:
        self.order = order  # the latest, which is the only one worked on
        self.studies = Studies()
        self.saves: list[Iterator[str]] = []  # those under way, each yielding words on its progress
        self.notices: list[tuple[str, bool]] = []  # for the user, each with whether it is an error
        self._save_status = ""
        self._future: Future[Slice | None] | None = None
        self._last: Slice | None = None

    @property
    def under_way(self) -> bool:
        """Whether a slice is, during which the runs must be left alone."""
        return self._future is not None and not self._future.done()

    @property
    def built(self) -> Order | None:
        """The last that became a race."""
        return self._last.race.order if self._last else None

    @property
    def remains(self) -> bool:
        if not self._last or self._last.unfinished or self.built is not self.order:
            return True
        return self.studies.pending or bool(self.saves)

    @property
    def doing(self) -> str:
        """What a long wait is for."""
        if self.saves:
            return self._save_status
        return "tuning α" if self._last and self._last.race.tuning else "working"

    def slice(self, head: Playhead, patience: float | None) -> Slice | None:
        """Start one, unless one is under way, and wait this long for it. None until there is a result."""
        job = partial(self._do, self.order, replace(head), watched=patience is not None)
        if not (self._future or self.remains) and self._last and self._last.race.at_hand:
            self._last = job()  # a mere seek is less work than handing it to the other thread
            return self._last
        self._future = self._future or in_background(job)
        if not wait([self._future], patience).done:
            return None
        finished, self._future = self._future, None
        done = finished.result()
        self._last = done or self._last
        return done

    def _do(self, order: Order, head: Playhead, watched: bool) -> Slice | None:
        """It is `watched` by a user, who may be about to change the order."""
        race = self._last.race if self._last else None
        if self.built is not order:
            race = self._build(order, race)
        if race is None:
            return None
        deadline = perf_counter() + _SLICE
        finished = race.explore(head.goal, head.playing, deadline)
        if early := race.early(head.step, deadline + _SLICE):
            return Slice(race, None, early=early)
        if watched and perf_counter() - race.made_at < _DRAG_GAP:
            finished = False
        else:
            self._save(deadline)
            self.studies.work(deadline)
            finished = finished and all(entry.run.confirm(deadline) for entry in race.entries)
        step = min(head.goal, race.known)
        ready = race.seek(step, perf_counter() + _SLICE)
        return Slice(race, step if ready else None, not (finished and ready))

    def _build(self, order: Order, earlier: Race | None) -> Race | None:
        """None if the control moves on during a slow build. A quick one still gives a frame."""
        settings, slow_from = order.settings, perf_counter() + _SLOW_BUILD

        def outdated() -> bool:
            return order is not self.order and perf_counter() > slow_from

        def other_data() -> bool:  # the same data would only be begun again
            return outdated() and not settings.same_data(self.order.settings)

        try:
            unless(other_data, partial(settings.definition.load, settings))
            return unless(outdated, partial(Race, order, earlier))
        except InputError as error:
            raise Refused(order, error) from error

    def _save(self, deadline: float) -> None:
        """The newest goes first: a figure is of this moment, and cannot wait for a long trace."""
        saves = self.saves
        if not saves:
            return
        save = saves[-1]
        try:
            for status in save:
                self._save_status = status
                if perf_counter() > deadline:
                    return
            self.notices.append((self._save_status, False))
        except InputError as error:
            self.notices.append((str(error), True))
        saves.remove(save)
