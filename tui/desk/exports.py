"""Taking it with you: the command line, the screen as SVG, and the trace as CSV."""

import os
import shlex
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from condtui.core import trace
from condtui.core.errors import InputError
from condtui.core.lineup import race
from condtui.tui.files import whole_file
from condtui.tui.state.frame import Sheet
from condtui.tui.state.views import VIEWS, panes_in

if TYPE_CHECKING:
    from condtui.tui.desk.desk import Desk


def _quoted(word: str) -> str:
    if word.isprintable():
        return shlex.quote(word)
    # Control characters would act on the terminal that the line is pasted into.
    return "$'" + "".join(f"\\x{byte:02x}" for byte in os.fsencode(word)) + "'"


def command_line(desk: "Desk") -> str:
    session = desk.session
    settings, display = session.settings, session.snapshot().display
    if settings.data:
        settings = settings.change(data=os.path.abspath(settings.data))
    run = session.followed.run
    follow = "" if session.followed is session.racers[0] else f"{run.basis}:{run.recipe.method}"
    # A scene names panes, not a view.
    first = panes_in(desk.arrangement)[0]
    view = next(name for name, view in VIEWS.items() if first in panes_in(view.compact))
    display = replace(display, step=session.playhead.step, follow=follow, view=view)
    return " ".join(map(_quoted, ["condtui", *settings.words(), *display.words("play", "ascii")]))


def copy_command(desk: "Desk", key: str) -> None:
    command = command_line(desk)
    desk.host.copy_to_clipboard(command)
    note = "It was sent to your clipboard, if your terminal allows that (OSC 52; in tmux, set-clipboard on)."
    pins = [("", "Pinned curves are not part of it.")] * bool(desk.session.ghosts)
    desk.sheet = Sheet("The command line for this screen", (("", command), ("", " "), ("", note), *pins), key)


def _save(desk: "Desk", suffix: str, write: Callable[[Path, bool], None]) -> None:
    """Ask for a name, and ask again before replacing a file."""

    def named(name: str) -> None:
        path = Path(os.path.expanduser(name.strip() or free))

        def answered(key: str) -> None:
            return write(path, True) if key.lower() == "y" else desk.tell("Nothing was saved.")

        if os.path.isdir(path):
            raise InputError(f"{path} is a folder. Name a file.")
        if os.path.exists(path) and not os.path.isfile(path):
            raise InputError(f"{path} is not an ordinary file. Choose another name.")
        if os.path.lexists(path):
            desk.ask(f"Replace {path.name[:40]}? It exists. (y/n)", answered, single_key=True)
        else:
            write(path, False)

    names = (f"condtui{f'-{number}' * (number > 1)}{suffix}" for number in count(1))
    free = next(name for name in names if not os.path.lexists(name))
    desk.ask(f"Save {suffix[1:].upper()} as:", named, default=free)


def save_picture(desk: "Desk", key: str) -> None:
    picture = desk.host.picture()  # before the prompt is in it

    def write(path: Path, overwrite: bool) -> None:
        with whole_file(path, overwrite) as file:
            file.write(picture)
        desk.tell(f"Saved {path}")

    _save(desk, ".svg", write)


def save_trace(desk: "Desk", key: str) -> None:
    if desk.job:
        raise InputError("The last trace is still being saved.")
    runs = race(desk.session.settings, (racer.run for racer in desk.session.racers))

    def report(done: float, total: float | None) -> None:
        desk.tell(f"Saving the trace: {done / (total or 1):.0%}")

    def job(path: Path, overwrite: bool) -> Iterator[None]:
        with whole_file(path, overwrite) as file:
            for run in runs:
                for _ in run.finishing():
                    trace.check_size(runs)
                    desk.tell("Finishing the runs for the trace…")
                    yield
            trace.check_size(runs)
            for text in trace.trace_text(runs, report):
                file.write(text)
                yield
        desk.tell(f"Saved {path}")

    def write(path: Path, overwrite: bool) -> None:
        desk.job = job(path, overwrite)

    _save(desk, ".csv", write)
