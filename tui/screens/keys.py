"""The race screen's keys. A tooltip is the key's line in the help and in the command palette."""

from textual.binding import Binding, BindingType

from condtui.tui.views.views import VIEWS


def _key(keys: str, action: str, help: str, footer: str = "", shown: str | None = None) -> Binding:
    if len(keys) == 1 and keys.isalpha():
        keys += "," + keys.upper()  # Caps Lock does not disable it
    return Binding(keys, action, footer, show=bool(footer), key_display=shown, tooltip=help)


RACE_KEYS: list[BindingType] = [
    _key("space", "play", "play or pause; call off a long jump", "play"),
    _key("full_stop", "step(1)", "one step forward"),
    _key("comma", "step(-1)", "one step back"),
    _key("e", "go_to(None)", "to the end", "end"),
    _key("r", "go_to(0)", "to the start"),
    _key("g", "ask_step", "to a step that you type"),
    _key("plus,equals_sign", "speed(1)", "faster"),
    _key("minus,underscore", "speed(-1)", "slower"),
    _key("tab", "tab(1)", "to the next control; the mouse clicks and drags too", "controls"),
    _key("shift+tab", "tab(-1)", ""),
    _key("left,right,up,down", "call_controls", "up and down choose a control, left and right change it",
         shown="arrows"),
    _key("enter", "call_controls", "tick a box, or type an exact value or a comma list", shown="enter"),
    _key("escape", "put_away", "cancel; fold the methods and options away"),
    _key("m", "visit('methods')", "to the methods and α; again to come back"),
    _key("o", "visit('options')", "to the problem's options; again to come back"),
    _key("t", "tune", "tune α or β if it has the focus, otherwise both"),
    _key("a", "gentle_alpha", "α = 1/L, where only the crawl is left, or tuned again"),
    _key("s", "next_rule", "change the stopping rule"),
    _key("1", "view('loss')", "", "views", shown="1-9"),  # the footer's entry for them all
    *(_key(str(key), f"view('{name}')", f"{name} view: {VIEWS[name].about}")
      for key, name in enumerate(VIEWS, 1)),
    _key("v", "details", "the table of counts and the whole verdict", "details"),
    _key("f", "follow(1)", "follow the next run, which the words are about"),
    _key("l", "log_steps", "a logarithmic or a linear step axis"),
    _key("p", "pin", "pin the curves to compare with; again to clear"),
    _key("d", "dark", "dark or light"),
    _key("c", "copy_command", "show and copy the command line for this screen"),
    _key("k", "save_figure", "keep this view as a figure: PDF, SVG or PNG"),
    _key("w", "save_screen", "save the screen as SVG"),
    _key("x", "save_trace", "save every step as CSV"),
    _key("question_mark", "help", "help", "help"),
    _key("q", "app.quit", "quit, as does Ctrl+C", "quit"),
]  # fmt: skip
