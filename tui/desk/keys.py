"""Every key: what it does, and what the help says of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from condtui.core.errors import InputError
from condtui.core.problems import remarks
from condtui.core.run import END
from condtui.core.values import StepSize
from condtui.tui.desk import exports
from condtui.tui.lecture.presenter import Presenter
from condtui.tui.state.display import DISPLAY_OPTIONS
from condtui.tui.state.frame import Sheet, Slide
from condtui.tui.state.views import VIEWS, panes_in

if TYPE_CHECKING:
    from condtui.tui.desk.desk import Desk

Action = Callable[["Desk", str], object]
_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}


@dataclass(frozen=True)
class Key:
    names: str  # separated by spaces
    shown: str
    help: str
    action: Action


def _go(desk: "Desk", key: str) -> None:
    def submit(text: str) -> None:
        if text.strip():
            desk.session.playhead.go_to(DISPLAY_OPTIONS["step"].parse(text))

    desk.ask("Go to step:", submit)


def _tab(desk: "Desk", key: str) -> None:
    desk.on_controls(lambda: desk.panel.tab(1 if key == "tab" else -1))


def _tuck_away(desk: "Desk", key: str) -> None:
    desk.panel.called = False
    desk.panel.focus_on("")


def _alpha_preset(desk: "Desk", key: str) -> None:
    gentle = StepSize(1, over_L=True)
    desk.session.change(alpha=None if desk.session.settings.alpha == gentle else gentle)


def _stop_rule(desk: "Desk", key: str) -> None:
    desk.session.change(stop="distance" if desk.session.settings.stop == "loss" else "loss")


def _log_steps(desk: "Desk", key: str) -> None:
    desk.session.show(log_steps=not desk.session.display.log_steps)
    if "loss" not in panes_in(desk.arrangement):
        desk.tell(
            f"Steps in the loss view are now {'logarithmic' if desk.session.display.log_steps else 'linear'}."
        )


def _follow(desk: "Desk", key: str) -> None:
    if len(desk.session.racers) == 1:
        raise InputError("There is only one run. Tick another basis or method.")
    desk.session.follow_next()


def _pin(desk: "Desk", key: str) -> None:
    pinned = desk.session.toggle_pin()
    desk.tell("Pinned. Change something to compare; p twice clears the pins." if pinned else "Pins cleared.")


def _scenes(desk: "Desk", key: str) -> None:
    assert desk.presenter is not None
    lecture = desk.presenter.lecture
    rows = tuple((str(number), scene.title) for number, scene in enumerate(lecture.scenes, 1))
    desk.sheet = Sheet(lecture.title, rows, key, desk.presenter.index, is_list=True)


_IDEA = (
    "The steepest direction (eigenvalue L) caps the step size α at 2/L. The flattest (eigenvalue m) must be "
    "crossed with that step. So their ratio κ = L/m sets the number of steps. A better basis changes κ "
    "itself; momentum β cuts the cost to √κ."
)
_WORDS = (
    ("textbook", "steps from the rate alone, as if the start were the worst"),
    (
        "forecast",
        "steps for this start, worked out from the directions without running; ≈ where rounding shows",
    ),
    ("steps", "where the run met the stopping rule"),
    ("tuned", "the best α and β by formula; by a short search for AdaGrad, RMSProp and Adam"),
)


def _suspend(desk: "Desk", key: str) -> None:
    # A suspended app that is killed cannot tidy up, and would leave the half-written file.
    if desk.job:
        raise InputError("The trace is still being saved. Suspend once it is done.")
    desk.host.action_suspend_process()


def _help(desk: "Desk", key: str) -> None:
    rows = [("", _IDEA)]
    if about := remarks(desk.session.settings):
        rows += [("This problem", ""), *(("", remark) for remark in about)]
    for title, group in _groups(desk).items():
        rows += [(title, ""), *((each.shown, each.help) for each in group)]
    desk.sheet = Sheet("Help", (*rows, ("Words", ""), *_WORDS), key)


def _view_key(number: int, name: str) -> Key:
    return Key(
        str(number), str(number), f"{name}: {VIEWS[name].about}", lambda desk, key: desk.pick_view(name)
    )


# fmt: off
KEYS = {
    "Lecture": (
        Key("pagedown", "PgDn", "the next beat", lambda desk, key: desk.present(Presenter.forward)),
        Key("pageup", "PgUp", "undo it", lambda desk, key: desk.present(Presenter.back)),
        Key("0", "0", "restore the scene", lambda desk, key: desk.present(Presenter.restore)),
        Key("i", "i", "list the scenes", _scenes),
    ),
    "Playing": (
        Key("space", "Space", "play or pause", lambda desk, key: desk.session.transport().toggle()),
        Key(". ,", ". ,", "one step forward, one back",
            lambda desk, key: desk.session.transport().move(1 if key == "." else -1)),
        Key("e r", "e r", "to the end, to the start",
            lambda desk, key: desk.session.playhead.go_to(END if key == "e" else 0)),
        Key("g", "g", "to a step that you type", _go),
        Key("+ = - _", "+ -", "faster, slower",
            lambda desk, key: desk.session.playhead.change_speed(1 if key in "+=" else -1)),
    ),
    "Controls": (
        Key("tab shift+tab", "Tab", "to the next control; the mouse clicks and drags too", _tab),
        Key(" ".join(_ARROWS), "arrows", "up and down choose a control, left and right change it",
            lambda desk, key: desk.on_controls(lambda: desk.panel.arrow(*_ARROWS[key]))),
        Key("enter", "Enter", "tick a box, or type an exact value",
            lambda desk, key: desk.on_controls(desk.panel.enter)),
        Key("escape", "Esc", "cancel, or go back", _tuck_away),
        Key("m o", "m o", "to the methods, to the problem's options",
            lambda desk, key: desk.panel.visit("Methods" if key == "m" else "Options")),
        Key("t", "t", "tune α or β if it has the focus, otherwise both", lambda desk, key: desk.panel.tune()),
        Key("a", "a", "α = 1/L, where only the crawl is left, or tuned again", _alpha_preset),
        Key("s", "s", "stop on loss or on distance", _stop_rule),
    ),
    "Views": (
        *(_view_key(number, name) for number, name in enumerate(VIEWS, 1)),
        Key("f", "f", "follow the next run in the valley and the verdict", _follow),
        Key("l", "l", "a logarithmic step axis, for counts that lie far apart", _log_steps),
        Key("p", "p", "pin the curves to compare with; again to clear", _pin),
        Key("d", "d", "dark or light", lambda desk, key: desk.session.show(
            theme="light" if desk.session.display.theme == "dark" else "dark")),
    ),
    "Leaving": (
        Key("c", "c", "show and copy the command line for this screen", exports.copy_command),
        Key("w", "w", "save the screen as SVG", exports.save_picture),
        Key("x", "x", "save every step as CSV", exports.save_trace),
        Key("?", "?", "this help", _help),
        Key("ctrl+z", "Ctrl+Z", "suspend, until fg", _suspend),
        Key("q ctrl+c", "q Ctrl+C", "quit", lambda desk, key: desk.host.exit()),
    ),
}
# fmt: on


def _groups(desk: "Desk") -> dict[str, tuple[Key, ...]]:
    return {title: group for title, group in KEYS.items() if title != "Lecture" or desk.presenter}


def find(name: str, desk: "Desk") -> Action | None:
    """Caps Lock does not disable the keys."""
    keys = (key for group in _groups(desk).values() for key in group)
    action = next((key.action for key in keys if name.lower() in key.names.split()), None)
    return action and (lambda desk, name: action(desk, name.lower()))


def hints(desk: "Desk", slide: Slide | None) -> tuple[tuple[str, str, str], ...]:
    """The footer, from the most needed to the least, and then help and quit."""
    leave = ("?", "help", "?"), ("q", "quit", "q")
    if desk.panel.editor:
        return ("Enter", "accept", "enter"), ("Esc", "cancel", "escape")
    if desk.sheet:
        choose = [("Enter", "open", "enter")] * desk.sheet.is_list
        return ("↑↓", "choose" if choose else "scroll", ""), *choose, ("Esc", "close", "escape"), leave[1]
    play = "space", "pause" if desk.session.playhead.playing else "play ", "space"
    if slide:
        onward = ("PgDn", slide.next, "pagedown") if slide.next else ("", "The end.", "")
        controls = ("Esc", "hide controls", "escape") if desk.panel.called else ("Tab", "controls", "tab")
        return (
            onward,
            ("PgUp", "back", "pageup"),
            ("i", "scenes", "i"),
            controls,
            ("0", "restore", "0"),
            play,
            *leave,
        )
    transport = (".", "step", "."), (",", "back", ","), ("e", "end", "e"), ("r", "restart", "r")
    more = ("Tab", "controls", "tab"), ("+-", "speed", "+"), ("g", "go to", "g"), ("f", "follow", "f")
    rest = (
        ("t", "tune", "t"),
        ("d", "theme", "d"),
        ("c", "command", "c"),
        ("w", "SVG", "w"),
        ("x", "CSV", "x"),
    )
    return play, *transport, *more, *rest, *leave
