"""The options that say how runs are shown, and not what they are."""

from dataclasses import dataclass, replace

from condtui.core import limits, values
from condtui.core.errors import InputError, suggestion
from condtui.core.options import Option, by_key
from condtui.core.settings import Settings
from condtui.tui.state.views import VIEWS

# fmt: off
DISPLAY_OPTIONS = by_key(
    Option("play", values.flag, False, "", "Start playing."),
    Option("speed", values.real(0.1, 1e15), 60.0, "N", "Steps a second (60)."),
    Option("fps", values.real(1, 240), 60.0, "N", "Frames a second, at most (60)."),
    Option("step", values.whole(0, limits.STEPS), 0, "N", "Open at this step."),
    Option("view", values.one_of(VIEWS), "loss", "NAME", ", ".join(VIEWS) + "."),
    Option("follow", values.text, "", "RUN", "The run that the valley and the verdict follow: a basis, "
           "a method, or BASIS:METHOD."),
    Option("log-steps", values.flag, False, "", "Make the step axis logarithmic."),
    Option("theme", values.one_of(("dark", "light")), "dark", "NAME", "dark (default) or light."),
    Option("ascii", values.flag, False, "", "Draw in ASCII only, as on terminals that have no more."),
)
# fmt: on


@dataclass(frozen=True)
class Display:
    play: bool = False
    speed: float = 60.0
    fps: float = 60.0
    step: int = 0
    view: str = "loss"
    follow: str = ""
    log_steps: bool = False
    theme: str = "dark"
    ascii: bool = False

    def with_options(self, settings: Settings, **options: object) -> "Display":
        """With these options as typed, checked against the problem. None changes nothing."""
        parsed = {
            key: DISPLAY_OPTIONS[key].parse(value) for key, value in options.items() if value is not None
        }
        display = replace(self, **parsed)
        if VIEWS[display.view].needs_data and settings.problem == "bowl":
            raise InputError(f"view {display.view} does not apply to the bowl, which has no data.")
        if "follow" in parsed and not any(matches(display.follow, *run) for run in _runs(settings)):
            names = [":".join(run) for run in _runs(settings)]
            hint = suggestion(display.follow, [*settings.basis, *settings.method, *names])
            raise InputError(
                f"follow names no run: {display.follow!r}.{hint or f' One of them is {names[0]}.'}"
            )
        return display

    def words(self, *left_out: str) -> list[str]:
        """The command-line options that differ from the defaults."""
        options = (option for key, option in DISPLAY_OPTIONS.items() if key not in left_out)
        changed = ((option, getattr(self, option.key)) for option in options)
        return [word for option, value in changed if value != option.default for word in option.words(value)]


def _runs(settings: Settings) -> list[tuple[str, str]]:
    return [(basis, method) for basis in settings.basis for method in settings.method]


def matches(follow: str, basis: str, method: str) -> bool:
    return set(follow.lower().replace(":", " ").replace("/", " ").split()) <= {basis, method}
