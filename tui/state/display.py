"""The options that say how runs are shown, and not what they are."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from condtui.core import limits
from condtui.core.errors import InputError, suggestion
from condtui.core.options import Option, by_key, values
from condtui.core.settings import Settings
from condtui.tui.views.frame import Entry
from condtui.tui.views.views import VIEWS, views_for

_GROUP = "The screen"

# fmt: off
DISPLAY_OPTIONS = by_key(
    Option("play", values.flag, False, "", "Start playing.", _GROUP),
    Option("view", values.one_of(VIEWS), "loss", "NAME", ", ".join(VIEWS) + ".", _GROUP),
    Option("step", values.whole(0, limits.STEPS), 0, "N", "Show this step.", _GROUP),
    Option("speed", values.real(0.1, 1e15), 60.0, "N",
           "Steps a second (60). On a logarithmic axis, 60 is a factor of ten in two seconds.", _GROUP),
    Option("follow", values.text, "", "RUN", "The run that the words are about: a basis, a method, "
           "BASIS:METHOD, or BASIS:METHOD:2 for the second of several.", _GROUP),
    Option("column", values.text, "", "NAME", "The column whose units the sweep changes.", _GROUP),
    Option("log-steps", values.flag, False, "", "Make the step axis logarithmic.", _GROUP),
    Option("linear-steps", values.flag, False, "", "Keep it linear, however far apart the counts.", _GROUP),
    Option("details", values.flag, False, "", "Show the table of counts and the long verdict.", _GROUP),
    Option("theme", values.one_of(("dark", "light")), "dark", "NAME", "dark (default) or light.", _GROUP),
    Option("ascii", values.flag, False, "", "Draw in ASCII only, as on terminals that have no more.", _GROUP),
    Option("fps", values.real(1, 240), 60.0, "N", "Frames a second, at most (60).", _GROUP),
)
# fmt: on


class Display(NamedTuple):
    play: bool = False
    view: str = "loss"
    step: int = 0
    speed: float = 60.0
    follow: str = ""
    column: str = ""
    log_steps: bool = False
    linear_steps: bool = False
    details: bool = False
    theme: str = "dark"
    ascii: bool = False
    fps: float = 60.0

    @property
    def logarithmic(self) -> bool | None:
        """Whether the step axis is. None leaves that to the counts."""
        return self.log_steps if self.log_steps or self.linear_steps else None

    def with_options(self, settings: Settings, **options: object) -> "Display":
        """With these options as typed, checked against the problem. None changes nothing."""
        parsed = {
            key: DISPLAY_OPTIONS[key].parse(value) for key, value in options.items() if value is not None
        }
        display = self._replace(**parsed)
        if display.view not in (views := views_for(settings)):
            raise InputError(
                f"view {display.view} does not apply to this {settings.noun}. Choose from {', '.join(views)}."
            )
        if display.log_steps and display.linear_steps:
            raise InputError("log-steps and linear-steps contradict each other. Give one of them.")
        if "column" in parsed and not settings.takes("units"):
            raise InputError(f"column does not apply to the {settings.noun}, which has no units to change.")
        if "follow" in parsed:
            _check_follow(display.follow, settings)
        return display

    def words(self, *left_out: str) -> list[str]:
        """The command-line options that differ from the defaults."""
        options = (option for key, option in DISPLAY_OPTIONS.items() if key not in left_out)
        changed = ((option, getattr(self, option.key)) for option in options)
        return [word for option, value in changed if value != option.default for word in option.words(value)]


@lru_cache(maxsize=1)  # every frame asks
def _follow_parts(follow: str) -> tuple[set[str], int]:
    """The names that a run must have, and which of those runs is meant, from 1."""
    words = set(re.split(r"[\s:/]+", follow.lower())) - {""}
    places = {word for word in words if re.fullmatch("[0-9]{1,6}", word)}
    return words - places, int(max(places, default="1"))


def _check_follow(follow: str, settings: Settings) -> None:
    names, place = _follow_parts(follow)
    pairs = [(basis, method) for basis in settings.basis for method in settings.method]
    lists = settings.alpha, settings.beta, settings.ridge, settings.batch_size, settings.schedule
    most = sum(names <= set(pair) for pair in pairs)
    for choices in lists:
        most *= len(choices)
    if not 1 <= place <= most:
        runs = [f"{basis}:{method}" for basis, method in pairs]
        hint = suggestion(follow, [*settings.basis, *settings.method, *runs])
        raise InputError(f"follow names no run: {follow!r}.{hint or f' One of them is {runs[0]}.'}")


def followed_among(entries: Sequence[Entry], follow: str) -> Entry:
    """The run that `follow` names, or else the first."""
    names, place = _follow_parts(follow)
    named = [entry for entry in entries if names <= set(_names(entry))]
    return named[min(place, len(named)) - 1] if named else entries[0]


def follow_text(entries: Sequence[Entry], entry: Entry) -> str:
    """The `follow` that names this run."""
    place = [each for each in entries if _names(each) == _names(entry)].index(entry) + 1
    return ":".join(_names(entry) if place == 1 else (*_names(entry), str(place)))


def _names(entry: Entry) -> tuple[str, str]:
    return entry.run.basis, entry.run.method.name.lower()
