"""The state of one sitting: settings → runs → playhead → frame.

A change takes effect in `settings` at once, and `advance` brings the runs and the frame up to it.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from condtui.core.errors import InputError
from condtui.core.names import find
from condtui.core.problems import PROBLEMS
from condtui.core.runs import Run
from condtui.core.settings import Settings
from condtui.tui.state.display import Display, follow_text, followed_among
from condtui.tui.state.playhead import Playhead
from condtui.tui.state.race import Order, Race
from condtui.tui.state.work import Refused, Work
from condtui.tui.views.frame import Entry, Frame, wants_log_steps
from condtui.tui.views.views import views_for

_MOST_PINS = 3
_BLUR = 10  # steps a second that the eye can follow

# Each gives one more pin, which follows the controls in all else: its label or None, and its changes.
Variations = tuple[tuple[str | None, Mapping[str, object]], ...]


class Moment(NamedTuple):
    """Everything needed to come back to a moment."""

    settings: Settings
    display: Display
    pins: tuple[Settings, ...] = ()
    variations: Variations = ()


class Session:
    def __init__(self, settings: Settings, display: Display) -> None:
        self.work = Work(Order(settings))
        self.hide_answers = False
        self.frame: Frame | None = None  # the latest that could be shown
        self.race: Race | None = None  # that frame's
        self.other_inputs: list[object] = []  # files being read, beside the data
        self._moved: set[str] = set()  # the options of the last change
        self._left: list[Order] = []  # where each control was left, since the last race that was built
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
        if moved := settings.differences(self.work.order.settings):
            if moved != self._moved and self.behind:
                self._left.append(self.work.order)
            self._moved = moved
        self._order(settings)

    def _order(self, settings: Settings) -> None:
        self.settings = self._by_problem[settings.problem] = settings
        varied = []
        for label, changes in self._variations:
            with suppress(InputError):  # the controls may have moved to where it does not apply
                varied.append((label, settings.change(**changes)))
        self.varied = tuple(varied)
        self.work.order = Order(settings, self.pins, self.varied)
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

    # Frames

    @property
    def behind(self) -> bool:
        """Whether the frame is still that of earlier settings."""
        return self.race is None or self.race.order is not self.work.order

    @property
    def busy(self) -> bool:
        """Whether there is more to work out, even with nothing playing."""
        stale = self.behind or not self.frame or self.frame.step != self.playhead.step
        return stale or self.work.remains or self.playhead.jumping

    @property
    def progress(self) -> float | None:
        """How far a jump has got towards its goal, or towards the step limit if that comes first."""
        head = self.playhead
        limits = [run.limit for run in self.race.runs if not run.ending] if self.race else []
        return min(1, head.step / max(1, min(head.goal, max(limits)))) if head.jumping and limits else None

    def advance(self, patience: float | None = None) -> bool:
        """Wait this long for a slice of work. True if that gives a frame.

        Settings that turn out to be refused are taken back. Any other InputError is raised.
        """
        try:
            done = self.work.slice(self.playhead, patience)
        except Refused as refused:
            self._take_back(refused)
            return False
        if done is None:
            return False
        race, step, _, early = done
        self._left = [order for order in self._left if order.number > race.order.number]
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
                self.work.notices.append(
                    (f"The {self.display.view} view does not apply to these runs.", True)
                )
                self.display = self.display._replace(view="loss")
        self.frame = Frame(
            race.order.settings,
            entries,
            followed_among(race.racing, self.display.follow),
            step,
            logarithmic,
            self.hide_answers,
            self.column,
            self.work.studies,
            blurred=head.playing and head.steps_a_second > _BLUR,
        )
        return True

    def _take_back(self, refused: Refused) -> None:
        """Undo the last control that moved, and not the changes before it that were still waiting."""
        if refused.order is not self.work.order:
            return
        before = self._left.pop() if self._left else self.work.built
        if before is None:
            raise refused.cause
        if (notice := (str(refused.cause), True)) not in self.work.notices:
            self.work.notices.append(notice)
        self._moved = set()
        self._order(before.settings)

    def settle(self) -> Frame:
        """Do all the work that there is, for use with no app."""
        while not self.advance() or self.busy:
            pass
        assert self.frame is not None
        return self.frame
