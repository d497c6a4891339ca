"""Starting the app, on a terminal that can show it."""

import os
import sys
from dataclasses import replace

import click

from condtui.core.errors import InputError
from condtui.tui.alphabet import unicode_terminal
from condtui.tui.lecture.presenter import Presenter
from condtui.tui.startup import importing
from condtui.tui.state.display import Display
from condtui.tui.state.session import Session


def on_this_terminal(display: Display, instead: str) -> Display:
    """The display, cut down to what the terminal can show. `instead` is the command that needs none."""
    if not (sys.stdin and sys.stdout and sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError(f"There is no terminal to draw on. Use {instead}, or ssh -t for a remote one.")
    if os.environ.get("TERM", "" if sys.platform != "win32" else "windows") in ("", "dumb", "unknown"):
        raise InputError(
            f"This terminal cannot draw (TERM is {os.environ.get('TERM') or 'not set'}). Use {instead}."
        )
    # Exported sizes would override the real one, and go stale at the first resize.
    for name in ("COLUMNS", "LINES"):
        os.environ.pop(name, None)
    return replace(display, ascii=display.ascii or not unicode_terminal())


def show(session: Session, presenter: Presenter | None = None) -> None:
    with importing():  # Textual and plotext, which no other command should wait for
        from condtui.tui.screen.app import CondApp

    app = CondApp(session, presenter)
    app.run()
    raise click.exceptions.Exit(app.return_code or 0)
