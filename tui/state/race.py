"""The runs on screen, pinned ones included, and the work that gets them ready. All of it may be slow."""

from dataclasses import dataclass, field
from itertools import count
from time import perf_counter

from condtui.core.errors import InputError
from condtui.core.problems import remarks, units_of
from condtui.core.runs import END, Run, race
from condtui.core.settings import OPTIONS, Settings
from condtui.tui.views.frame import Entry, entries_of
from condtui.tui.views.views import views_for

# A run with no forecast is stepped this far before it is shown, so that the axes can hold still,
_LOOKAHEAD = 10_000
_PATIENCE = 0.05  # unless that takes more seconds than this.
# Seconds of work on steps that nobody has asked for yet, to learn the counts. More would slow the play.
_AHEAD_SECONDS, _AHEAD_SECONDS_PLAYING = 3.0, 0.25
_CROWD = 10  # runs, among which a few may join late without the picture seeming to flicker


@dataclass(frozen=True, eq=False)
class Order:
    """What is to be raced."""

    settings: Settings
    pins: tuple[Settings, ...] = ()
    varied: tuple[tuple[str | None, Settings], ...] = ()  # more pins, each with a label or None
    number: int = field(default_factory=count().__next__)  # later orders have higher ones


class Race:
    def __init__(self, order: Order, earlier: "Race | None") -> None:
        """Takes over the runs of the `earlier` race that the order leaves unchanged."""
        self.order, settings = order, order.settings
        known = [entry.run for entry in earlier.entries] if earlier else []
        self.runs = race(settings, known)
        self.racing = entries_of(self.runs)
        pinned: dict[Run, Entry] = {}
        for label, pin in (*((None, pin) for pin in order.pins), *order.varied):
            entries = _pinned(pin, settings, [*known, *self.runs, *pinned])
            for entry in entries:
                own = label if label and len(entries) == 1 else f"{label or 'pinned'} {entry.label}"
                if entry.run not in self.runs:
                    pinned[entry.run] = entry._replace(label=own, pinned=True)
        self.entries: tuple[Entry, ...] = (*self.racing, *pinned.values())
        self.views = views_for(settings, self.runs)
        self.remarks, self.units = remarks(settings), units_of(settings)
        fit = self.runs[0].objective.fit
        self.columns = tuple(fit.design.features) if fit and OPTIONS["units"] in settings.controls else ()
        for entry in self.entries:
            entry.run.kappa_text  # noqa: B018 (the first look may take a decomposition)
        self.made_at, self._spent = perf_counter(), 0.0
        self._previewed = False

    @property
    def ended(self) -> bool:
        return all(run.ending for run in self.runs)

    @property
    def at_hand(self) -> bool:
        """Whether a slice of seeking is sure to be short."""
        return all(entry.run.ending and not entry.slow for entry in self.entries)

    @property
    def tuning(self) -> bool:
        return any(run.alpha is None and run.method.has_alpha for run in self.runs)

    @property
    def known(self) -> int:
        """The last step at which every run can be shown."""
        going = [run.reached for run in self.runs if not run.ending]
        return min(going) if going else max(run.reached for run in self.runs)

    def explore(self, goal: int, playing: bool, deadline: float) -> bool:
        """Work the runs to the goal, and for a while beyond it. True once there is no more to do."""
        ahead, allowed = (_LOOKAHEAD, _AHEAD_SECONDS_PLAYING) if playing else (END, _AHEAD_SECONDS)
        started, wanted = perf_counter(), max(goal, ahead) if self._spent < allowed else goal
        while behind := [e.run for e in self.entries if not e.run.ending and e.run.reached < wanted]:
            if (now := perf_counter()) > deadline:
                self._spent += now - started
                return False
            run = min(behind, key=_turn)
            run.prepare(wanted, deadline if run.closed_form else 0)  # stepped runs take turns
        return True

    def early(self, step: int, deadline: float) -> tuple[Entry, ...]:
        """In a crowd, the entries that can be shown at this step while others are at work. Given once."""
        going = [entry.run for entry in self.entries if not entry.run.ending]
        if self._previewed or len(self.entries) < _CROWD or any(run.closed_form for run in going):
            return ()
        if all(run.reached >= _LOOKAHEAD for run in going):
            return ()
        self._previewed = True
        there = (e for e in self.entries if e.run.ending or e.run.reached >= step)
        return tuple(e for e in there if e.run.seek(min(step, e.run.reached), deadline))

    def seek(self, step: int, deadline: float) -> bool:
        """True once the runs can be shown at this step at next to no cost."""
        going = [entry.run.reached for entry in self.entries if not entry.run.ending]
        least = 0 if perf_counter() - self.made_at > _PATIENCE else _LOOKAHEAD
        return min(going, default=least) >= least and all(
            entry.run.seek(entry.run.reached if entry.pinned else min(step, entry.run.reached), deadline)
            for entry in self.entries
        )


def _turn(run: Run) -> tuple[bool, bool, bool, int]:
    """Those that can be shown soonest go first."""
    return not run.closed_form, run.reached >= 0, _searches(run), run.reached


def _searches(run: Run) -> bool:
    return run.recipe.alpha is None and run.method.has_alpha and not run.method.linear


def _pinned(pin: Settings, settings: Settings, known: list[Run]) -> tuple[Entry, ...]:
    """Curves can be compared only under one stopping rule. A pin that cannot follow it is left out."""
    try:
        return entries_of(race(pin.change(stop=settings.stop, tol=settings.tol), known))
    except InputError:
        return ()
