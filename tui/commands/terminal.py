"""Starting the app, on a terminal that can show it."""

import os
import sys
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from condtui.core.errors import InputError
from condtui.core.settings import Settings
from condtui.tui.alphabet import unicode_terminal
from condtui.tui.commands.options import loaded
from condtui.tui.startup import importing
from condtui.tui.state.background import call_off
from condtui.tui.state.display import DISPLAY_OPTIONS, Display
from condtui.tui.state.session import Session

if TYPE_CHECKING:
    from condtui.tui.screens.race import RaceScreen

_FIRST_LOOK = 0.3  # seconds in which a refusal can still come before the screen opens
_LAST_CALL = 2.0  # and for which a script is held back while its function returns


def on_this_terminal(display: Display, instead: str) -> Display:
    """The display, cut down to what the terminal can show. `instead` is the command that needs none."""
    if os.environ.get("TEXTUAL_DRIVER"):  # as under `textual serve`, where a browser is the terminal
        return display
    if not (sys.stdin and sys.stdout and sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError(f"There is no terminal to draw on. Use {instead}, or ssh -t for a remote one.")
    if os.environ.get("TERM", "" if sys.platform != "win32" else "windows") in ("", "dumb", "unknown"):
        raise InputError(
            f"This terminal cannot draw (TERM is {os.environ.get('TERM') or 'not set'}). Use {instead}."
        )
    return display._replace(ascii=display.ascii or not unicode_terminal())


def open_race(make_settings: Callable[[dict[str, object]], Settings], options: dict[str, object]) -> None:
    """Open the app on a race. `make_settings` is given the options that are not about the screen."""
    shown = {key: options.pop(key, None) for key in DISPLAY_OPTIONS}
    settings = make_settings(options)
    display = Display().with_options(settings, **shown)
    if settings.data == "-":
        raise InputError("The app needs standard input for its keys. Give --data a file, or use condtui run.")
    display = on_this_terminal(display, "condtui run")
    run_app(Session(loaded(settings), display))


def run_app(session: Session, make_screen: "Callable[[Session], RaceScreen] | None" = None) -> None:
    if threading.current_thread() is not threading.main_thread():
        raise InputError("The app handles signals, so it must be opened from the main thread.")
    users_code = session.settings.calls_user_code
    session.advance(_FIRST_LOOK)
    # Textual paints by a clock of its own, set as it loads, which merges frames unless it is the faster.
    chosen = os.environ.get("TEXTUAL_FPS")
    os.environ["TEXTUAL_FPS"] = chosen or "240"
    with importing():  # Textual and plotext, which no other command should wait for
        from condtui.tui.app import CondtuiApp
    if not chosen:
        del os.environ["TEXTUAL_FPS"]

    app = CondtuiApp(session, make_screen) if make_screen else CondtuiApp(session)
    try:
        error = app.run()
    finally:
        call_off(_LAST_CALL if users_code else 0)
    if error:
        raise error
    if app.return_code:  # a signal, or a crash
        sys.exit(app.return_code)
