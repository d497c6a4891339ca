"""The state of one sitting: settings → runs → playhead."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from time import perf_counter

from condtui.core.errors import InputError
from condtui.core.lineup import race
from condtui.core.problems import design_of, units_of
from condtui.core.settings import Settings
from condtui.tui.state.display import Display, matches
from condtui.tui.state.playhead import Playhead
from condtui.tui.state.racers import Racer, racers_of
from condtui.tui.state.studies import Studies
from condtui.tui.state.views import VIEWS

_MOST_PINS = 3


@dataclass(frozen=True)
class Snapshot:
    """Everything needed to come back to a moment."""

    settings: Settings
    display: Display
    pins: tuple[Settings, ...] = ()
    variation: Mapping[str, object] | None = None  # changes that give one more pin, whatever the settings


class Session:
    def __init__(self, settings: Settings, display: Display) -> None:
        self.racers: tuple[Racer, ...] = ()
        self.ghosts: tuple[Racer, ...] = ()
        self.studies = Studies()
        self.ready = False  # whether the runs can be shown
        self.ready_at = self.changed_at = 0.0
        self._by_problem: dict[str, Settings] = {}
        self._column = ""
        self.restore(Snapshot(settings, display))

    def snapshot(self) -> Snapshot:
        head = self.playhead
        display = replace(self.display, step=head.goal, play=head.playing, speed=head.speed)
        return Snapshot(self.settings, display, self.pins, self._variation)

    def restore(self, snapshot: Snapshot) -> None:
        self.display, self.pins, self._variation = snapshot.display, snapshot.pins, snapshot.variation
        self.playhead = Playhead(self.display.step, playing=self.display.play, speed=self.display.speed)
        self.adopt(snapshot.settings)

    def adopt(self, settings: Settings) -> None:
        """Race these settings, keeping the playhead's place. If they are refused, nothing changes."""
        known = [racer.run for racer in (*self.racers, *self.ghosts)]
        runs = race(settings, known)
        self.settings = self._by_problem[settings.problem] = settings
        self.racers = racers_of(settings, runs)
        ghosts = {}
        self.varied = self._varied()
        for pin in (*self.pins, *filter(None, [self.varied])):
            # Curves can be compared only under one stopping rule.
            pinned = pin.change(stop=settings.stop, tol=settings.tol)
            for racer in racers_of(pinned, race(pinned, [*known, *runs])):
                if racer.run not in runs:
                    ghosts[racer.run.recipe] = replace(racer, label=f"pinned {racer.label}", ghost=True)
        self.ghosts = tuple(ghosts.values())
        if VIEWS[self.display.view].needs_data and settings.problem == "bowl":
            self.show(view="loss")
        self.ready_at = perf_counter() if self.ready else self.ready_at
        self.ready, self.playhead.done, self.changed_at = False, False, perf_counter()

    def _varied(self) -> Settings | None:
        """None too where the controls have been moved to settings that the variation does not suit."""
        with suppress(InputError):
            if self._variation is not None and race(varied := self.settings.change(**self._variation)):
                return varied
        return None

    def change(self, **options: object) -> None:
        """Take option values as a control gives them, along with `follow` and `column`."""
        follow, column, problem = (
            options.pop("follow", None),
            options.pop("column", None),
            options.get("problem"),
        )
        if isinstance(problem, str):
            self.adopt(self._by_problem.get(problem) or Settings(problem=problem))
        elif options:
            self.adopt(self.settings.change(**options))
        if follow:
            self.show(follow=follow)
        self._column = str(column or self._column)

    def show(self, **options: object) -> None:
        self.display = self.display.with_options(self.settings, **options)

    @property
    def problems(self) -> tuple[str, ...]:
        """A table is on offer once one has been loaded."""
        return ("fit", "bowl", "network", *["table"] * ("table" in self._by_problem))

    @property
    def column(self) -> str:
        """The column whose units the controls change."""
        design = design_of(self.settings, self.settings.basis[0])
        if design is None or not design.features:
            return ""
        if self._column in design.features:
            return self._column
        return next(iter(units_of(self.settings)), design.features[0])

    @property
    def followed(self) -> Racer:
        fitting = (r for r in self.racers if matches(self.display.follow, r.run.basis, r.run.recipe.method))
        return next(fitting, self.racers[0])

    def follow(self, racer: Racer) -> None:
        self.display = replace(self.display, follow=f"{racer.run.basis}:{racer.run.recipe.method}")

    def follow_next(self) -> None:
        self.follow(self.racers[(self.racers.index(self.followed) + 1) % len(self.racers)])

    def toggle_pin(self) -> bool:
        """Pin the present curves, or clear all pins if these are pinned already. True if it pinned."""
        pinning = self.settings not in self.pins
        self.pins = (*self.pins, self.settings)[-_MOST_PINS:] if pinning else ()
        self.adopt(self.settings)
        return pinning

    @property
    def progress(self) -> float | None:
        """How far a jump has got towards its goal, or towards the step limit if that comes first."""
        limits = [racer.run.limit for racer in self.racers if not racer.run.ending]
        head = self.playhead
        return min(1, head.step / max(1, min(head.goal, max(limits)))) if head.jumping and limits else None

    def transport(self) -> Playhead:
        """The playhead, caught up with keys that arrived since the last frame."""
        self.playhead.catch_up([racer.run for racer in self.racers], perf_counter() + 0.02)
        return self.playhead

    def work(self, deadline: float, every_run: bool) -> bool:
        """Get the runs ready for the next frame. True if work is left over."""
        runs, head = [racer.run for racer in self.racers], self.playhead
        ghosts, looked_at = [ghost.run for ghost in self.ghosts], runs if every_run else [self.followed.run]
        self.ready = (
            (not ghosts or Playhead().catch_up(ghosts, deadline))
            and head.catch_up(runs, deadline)
            and all(run.seek(head.step, deadline + 0.02) for run in looked_at)
        )
        self.ready_at = perf_counter() if self.ready else self.ready_at
        if not self.ready or head.jumping:
            return True
        # While a control is being dragged, each frame's runs are gone before this work could be seen.
        if perf_counter() - self.changed_at < 0.08:
            return True
        self.studies.work(deadline)
        return not all(run.confirm(deadline) for run in runs)
