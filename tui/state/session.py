"""The state of one sitting: settings → runs → playhead → frame.

A change takes effect in `settings` at once, and `advance` brings the runs up to it. That works them in
the background, a slice at a time, and they are read only between slices: they are not thread-safe.
"""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import NamedTuple

from condtui.core.errors import InputError
from condtui.core.names import find
from condtui.core.problems import PROBLEMS
from condtui.core.runs import Run
from condtui.core.settings import Settings
from condtui.tui.state.background import in_background, unless
from condtui.tui.state.display import Display, follow_text, followed_among
from condtui.tui.state.playhead import Playhead
from condtui.tui.state.race import Order, Race
from condtui.tui.views.frame import Entry, Frame, wants_log_steps
from condtui.tui.views.studies import Studies
from condtui.tui.views.views import views_for

_MOST_PINS = 3
_SLICE = 0.008  # seconds of work in a frame
# While a control is being dragged, each frame's runs are gone before any further work on them is seen.
_DRAG_GAP = 0.08
_SLOW_BUILD = 0.15
_BLUR = 10  # steps a second that the eye can follow

# Each gives one more pin, which follows the controls in all else: its label or None, and its changes.
Variations = tuple[tuple[str | None, Mapping[str, object]], ...]


class Moment(NamedTuple):
    """Everything needed to come back to a moment."""

    settings: Settings
    display: Display
    pins: tuple[Settings, ...] = ()
    variations: Variations = ()


class _Slice(NamedTuple):
    """What a slice of work leaves."""

    race: Race
    step: int | None  # at which the runs can be shown, if at any
    unfinished: bool
    refused: tuple[Order, str] | None = None
    early: tuple[Entry, ...] = ()  # what can be shown meanwhile, where `step` is None


class Session:
    def __init__(self, settings: Settings, display: Display) -> None:
        self.studies = Studies()
        self.hide_answers = False
        self.frame: Frame | None = None  # the latest that could be shown
        self.race: Race | None = None  # that frame's
        self.saves: list[Iterator[str]] = []  # those under way, each yielding words on its progress
        self.save_status = ""
        self.other_inputs: list[object] = []  # files being read, beside the data
        self._notices: list[tuple[str, bool]] = []
        self._slice: Future[_Slice] | None = None
        self._built: Race | None = None  # the newest, which may not be ready to show
        self._unfinished = True
        self._by_problem: dict[str, Settings] = {}
        for problem in PROBLEMS:
            with suppress(InputError):  # a table or a function is on offer only once it has been given
                self._by_problem[problem] = Settings(problem=problem)
        self.restore(Moment(settings, display))

    # Changes, which are all instant

    def moment(self) -> Moment:
        head = self.playhead
        display = self.display._replace(step=head.goal, play=head.playing, speed=head.speed)
        return Moment(self.settings, display, self.pins, self._variations)

    def restore(self, moment: Moment) -> None:
        self.display, self.pins, self._variations = moment.display, moment.pins, moment.variations
        self.playhead = Playhead(self.display.step, self.display.play, self.display.speed)
        self.adopt(moment.settings)

    def adopt(self, settings: Settings) -> None:
        """Race these settings, keeping the playhead's place."""
        self.settings = self._by_problem[settings.problem] = settings
        varied = []
        for label, changes in self._variations:
            with suppress(InputError):  # the controls may have moved to where it does not apply
                varied.append((label, settings.change(**changes)))
        self.varied = tuple(varied)
        self._order = Order(settings, self.pins, self.varied)
        if self.display.view not in views_for(settings):
            self.display = self.display._replace(view="loss")

    def change(self, **options: object) -> None:
        """Take option values as a control gives them, along with `follow` and `column`."""
        shown = {key: options.pop(key, None) for key in ("follow", "column")}
        if "problem" in options:
            self.adopt(self._by_problem[str(options["problem"])])
            self.display = self.display._replace(follow="", column="")
        elif options:
            self.adopt(self.settings.change(**options))
        self.show(**shown)

    def show(self, **options: object) -> None:
        self.display = self.display.with_options(self.settings, **options)

    @property
    def problems(self) -> tuple[str, ...]:
        return tuple(problem for problem in PROBLEMS if problem in self._by_problem)

    @property
    def runs(self) -> Sequence[Run]:
        """Those that say which panes apply: the last race's, unless that was of another problem."""
        same = self.race and self.race.order.settings.problem == self.settings.problem
        return self.race.runs if self.race and same else ()

    @property
    def views(self) -> list[str]:
        return views_for(self.settings, self.runs)

    @property
    def followed(self) -> Entry | None:
        return followed_among(self.race.racing, self.display.follow) if self.race else None

    def follow(self, entry: Entry) -> None:
        if self.race and entry in self.race.racing:
            self.display = self.display._replace(follow=follow_text(self.race.racing, entry))

    def follow_next(self, way: int = 1) -> None:
        if self.race and self.followed:
            racing = self.race.racing
            self.follow(racing[(racing.index(self.followed) + way) % len(racing)])

    def toggle_pin(self) -> bool:
        """Pin the present curves, or clear all pins if these are pinned already. True if it pinned."""
        pinning = self.settings not in self.pins
        self.pins = (*self.pins, self.settings)[-_MOST_PINS:] if pinning else ()
        self.adopt(self.settings)
        return pinning

    @property
    def column(self) -> str:
        """The column whose units the controls change."""
        if self.race is None or self.display.column in self.race.columns:
            return self.display.column
        return next(iter((*self.race.units, *self.race.columns)), "")

    @property
    def inputs(self) -> list[object]:
        """The files that must never be saved over."""
        return [*self.other_inputs, *(settings.data for settings in self._by_problem.values())]

    def take_notices(self) -> list[tuple[str, bool]]:
        """Messages for the user that work has left, each with whether it is an error."""
        notices, self._notices = self._notices, []
        return notices

    # Work

    @property
    def working(self) -> bool:
        """Whether a slice is under way, during which the runs must be left alone."""
        return self._slice is not None and not self._slice.done()

    @property
    def behind(self) -> bool:
        """Whether the frame is still that of earlier settings."""
        return self.race is None or self.race.order is not self._order

    @property
    def busy(self) -> bool:
        """Whether there is more to work out, even with nothing playing."""
        stale = self.behind or not self.frame or self.frame.step != self.playhead.step
        return stale or self._unfinished or self.playhead.jumping or self.studies.pending or bool(self.saves)

    @property
    def doing(self) -> str:
        """What a long wait is for."""
        if self.saves:
            return self.save_status
        return "tuning α" if self._built and self._built.tuning else "working"

    @property
    def progress(self) -> float | None:
        """How far a jump has got towards its goal, or towards the step limit if that comes first."""
        head = self.playhead
        limits = [run.limit for run in self.race.runs if not run.ending] if self.race else []
        return min(1, head.step / max(1, min(head.goal, max(limits)))) if head.jumping and limits else None

    def advance(self, patience: float | None = None) -> bool:
        """Start a slice of work, unless one is under way, and wait for it. True if that gives a frame.

        Settings that turn out to be refused are taken back. Any other InputError is raised.
        """
        watched = patience is not None
        if self._slice is None and self._only_seeking:
            return self._take(self._work(self._order, self.playhead, watched))
        if self._slice is None:
            self._slice = in_background(partial(self._work, self._order, replace(self.playhead), watched))
        if not wait([self._slice], patience).done:
            return False
        finished, self._slice = self._slice, None
        return self._take(finished.result())

    @property
    def _only_seeking(self) -> bool:
        """Whether a slice would be less work than handing it to the other thread."""
        if self.behind or self._unfinished or self.saves or self.studies.pending or not self.frame:
            return False
        return not self.frame.slow and all(entry.run.ending for entry in self.frame.entries)

    def _take(self, done: _Slice) -> bool:
        race, step, self._unfinished, refused, early = done
        self._built = race
        if refused and refused[0] is self._order:
            self._notices.append((refused[1], True))
            self.adopt(race.order.settings)
        if step is None:
            followed = followed_among(race.racing, self.display.follow)
            if not (self.frame and followed in early):
                return False
            self.frame = replace(self.frame, settings=race.order.settings, entries=early, followed=followed)
            return True
        if self.race is None and self.display.column:
            self.show(column=race.columns[find(self.display.column, race.columns)])
        self.race, head, entries = race, self.playhead, race.entries
        logarithmic = self.display.logarithmic
        if logarithmic is None:
            logarithmic = wants_log_steps([entry.run for entry in entries])
        if not self.behind:
            head.catch_up(race.known, race.ended, logarithmic)
            if self.display.view not in race.views:
                self._notices.append((f"The {self.display.view} view does not apply to these runs.", True))
                self.display = self.display._replace(view="loss")
        self.frame = Frame(
            race.order.settings,
            entries,
            followed_among(race.racing, self.display.follow),
            step,
            logarithmic,
            self.hide_answers,
            self.column,
            self.studies,
            blurred=head.playing and head.steps_a_second > _BLUR,
        )
        return True

    def settle(self) -> Frame:
        """Do all the work that there is, for use with no app."""
        while not self.advance() or self.busy:
            pass
        assert self.frame is not None
        return self.frame

    def _work(self, order: Order, head: Playhead, watched: bool) -> _Slice:
        """Runs in the background. It is `watched` by a user, who may be about to change the order."""
        race, refused = self._built, None
        if race is None or race.order is not order:
            try:
                race = self._rebuilt(order, race) if race else Race(order, None)
            except InputError as error:
                if race is None:
                    raise
                refused = order, str(error)
            if race.order is not order and not refused:
                return _Slice(race, None, unfinished=True)
        deadline = perf_counter() + _SLICE
        finished = race.explore(head.goal, head.playing, deadline)
        if early := race.early(head.step, deadline + _SLICE):
            return _Slice(race, None, True, refused, early)
        if watched and perf_counter() - race.made_at < _DRAG_GAP:
            finished = False
        else:
            self._save(deadline)
            self.studies.work(deadline)
            finished = finished and all(entry.run.confirm(deadline) for entry in race.entries)
        step = min(head.goal, race.known)
        ready = race.seek(step, perf_counter() + _SLICE)
        return _Slice(race, step if ready else None, not (finished and ready), refused)

    def _rebuilt(self, order: Order, earlier: Race) -> Race:
        """The earlier race, if the control moves on during a slow build. A quick one still gives a frame."""
        slow_from = perf_counter() + _SLOW_BUILD

        def outdated() -> bool:
            return order is not self._order and perf_counter() > slow_from

        return unless(outdated, partial(Race, order, earlier)) or earlier

    def _save(self, deadline: float) -> None:
        """The newest goes first: a figure is of this moment, and cannot wait for a long trace."""
        saves = self.saves
        if not saves:
            return
        save = saves[-1]
        try:
            for status in save:
                self.save_status = status
                if perf_counter() > deadline:
                    return
            self._notices.append((self.save_status, False))
        except InputError as error:
            self._notices.append((str(error), True))
        saves.remove(save)
