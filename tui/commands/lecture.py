"""`condtui lecture`: present a lecture, check one, or start writing one."""

from pathlib import Path

import click

from condtui.core import values
from condtui.core.errors import InputError
from condtui.core.options import Option
from condtui.core.text import counted, plain
from condtui.tui.commands.options import with_options
from condtui.tui.commands.output import say
from condtui.tui.commands.terminal import on_this_terminal, show
from condtui.tui.files import whole_file
from condtui.tui.lecture import script
from condtui.tui.lecture.presenter import Presenter
from condtui.tui.state.display import DISPLAY_OPTIONS, Display
from condtui.tui.state.session import Session

EXAMPLES = """\b
Examples:
  condtui lecture                    the built-in lecture; PageDown goes on
  condtui lecture --scene 6
  condtui lecture mine.toml --new    write a commented starter file
  condtui lecture mine.toml --check
"""


@click.command(epilog=EXAMPLES)
@click.argument("file", required=False, metavar="[FILE.toml]")
@click.option("--scene", default="1", metavar="N", help="Begin at this scene.")
@click.option("--check", is_flag=True, help="Check the whole file and list its scenes; needs no terminal.")
@click.option("--new", is_flag=True, help="Write a commented starter lecture to FILE.toml.")
@with_options(DISPLAY_OPTIONS[key] for key in ("theme", "ascii", "fps"))
def lecture(file: str | None, scene: str, check: bool, new: bool, **shown: object) -> None:
    """Step through the built-in lecture, or your own."""
    if new:
        if file is None:
            raise InputError("Name the file to write: condtui lecture mine.toml --new.")
        with whole_file(Path(file)) as starter:
            starter.write(script.STARTER.read_text(encoding="utf-8"))
        say(f"Wrote {plain(file)}. Edit it, then check it with --check.")
        return
    loaded = script.load(script.BUILT_IN if file is None else Path(file))
    index = Option("scene", values.whole(1, len(loaded.scenes)), 1, "N", "").parse(scene) - 1
    settings = loaded.scenes[index].settings
    display = Display().with_options(settings, **shown)
    if check:
        for number, each in enumerate(loaded.scenes, 1):
            say(f"{number:>3}  {plain(each.title)}")
        say(f"{counted(len(loaded.scenes), 'scene')}, no mistakes.")
        return
    session = Session(settings, on_this_terminal(display, "condtui lecture --check, or condtui run"))
    show(session, Presenter(loaded, session, index))
