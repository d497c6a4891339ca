"""`condtui lecture`: present a lecture, check it, print it, or start writing one."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from condtui.core.errors import InputError, suggestion
from condtui.core.options import Option, values
from condtui.core.text import counted, plain
from condtui.tui.commands.options import GroupedHelp, with_options
from condtui.tui.commands.output import progress_bar, say
from condtui.tui.commands.terminal import on_this_terminal, run_app
from condtui.tui.files import whole_file
from condtui.tui.lecture.course import LECTURES
from condtui.tui.state.display import DISPLAY_OPTIONS, Display
from condtui.tui.state.session import Session

if TYPE_CHECKING:
    from condtui.tui.lecture.script import Lecture
    from condtui.tui.screens.race import RaceScreen

EXAMPLES = """\b
Examples:
  condtui lecture                    the first lecture; PageDown goes on
  condtui lecture --list
  condtui lecture noise --scene 6
  condtui lecture noise --handout noise.html
  condtui lecture mine.toml --new    write a commented starter file
  condtui lecture mine.toml --check
"""


@click.command(cls=GroupedHelp, epilog=EXAMPLES)
@click.argument("name", required=False, metavar="[NAME | FILE.toml]")
@click.option("--list", "list_them", is_flag=True, help="Name the built-in lectures.")
@click.option("--scene", default="1", metavar="N", help="Begin at this scene.")
@click.option("--handout", metavar="FILE.html", help="Write the lecture as one printable page.")
@click.option("--no-answers", is_flag=True, help="Leave the reveals out of the handout: a worksheet.")
@click.option("--figure", metavar="FILE", help="Save the picture of the scene's reveal: .svg, .pdf or .png.")
@click.option("--notes", is_flag=True, help="Print the speaker's notes, with each question and answer.")
@click.option(
    "--notes-on", metavar="TTY", help="Show each scene's notes on another terminal, as you present."
)
@click.option("--check", is_flag=True, help="Check the whole file and list its scenes; needs no terminal.")
@click.option("--new", is_flag=True, help="Write a commented starter lecture to FILE.toml.")
@with_options(DISPLAY_OPTIONS[key] for key in ("theme", "ascii", "fps"))
def lecture(
    name: str | None,
    list_them: bool,
    scene: str,
    handout: str | None,
    no_answers: bool,
    figure: str | None,
    notes: bool,
    notes_on: str | None,
    check: bool,
    new: bool,
    **shown: object,
) -> None:
    """Step through a built-in lecture, or your own."""
    from condtui.tui.lecture import script  # which no other command should wait for

    jobs = {"list": list_them, "new": new, "check": check, "notes": notes}
    jobs |= {"handout": handout is not None, "figure": figure is not None, "notes-on": notes_on is not None}
    if len(asked := [f"--{job}" for job, wanted in jobs.items() if wanted]) > 1:
        raise InputError(f"{asked[0]} and {asked[1]} are different jobs. Ask for one at a time.")
    if no_answers and handout is None:
        raise InputError("--no-answers makes a handout into a worksheet. Add --handout FILE.html.")
    if list_them:
        for built_in, path in LECTURES.items():
            each = script.load(path)
            say(f"{built_in:<14}{each.title} ({counted(len(each.scenes), 'scene')})")
        return
    if new:
        if name is None or name in LECTURES:
            raise InputError("Name the file to write: condtui lecture mine.toml --new.")
        with whole_file(Path(name)) as starter:
            starter.write(script.STARTER.read_text(encoding="utf-8"))
        say(f"Wrote {plain(name)}. Edit it, then check it with --check.")
        return
    loaded = script.load(_path(name), checking=check)
    index = Option("scene", values.whole(1, len(loaded.scenes)), 1, "N", "").parse(scene) - 1
    display = Display().with_options(loaded.scenes[index].settings, **shown)
    if check:
        for number, titled in enumerate(loaded.scenes, 1):
            say(f"{number:>3}  {plain(titled.title)}")
        say(f"{counted(len(loaded.scenes), 'scene')}, no mistakes.")
    elif notes:
        _print_notes(loaded, index)
    elif handout is not None:
        from condtui.tui.lecture.handout import write_handout

        with progress_bar("drawing") as progress:
            write_handout(loaded, Path(handout), not no_answers, progress)
        say(f"Wrote {plain(handout)}.")
    elif figure is not None:
        _save_figure(loaded, index, Path(figure))
    else:
        _present(loaded, index, display, notes_on)


def _path(name: str | None) -> Path:
    """A file comes before a built-in lecture of the same name."""
    if name is None:
        return next(iter(LECTURES.values()))
    if Path(name).is_file():
        return Path(name)
    if name.lower() in LECTURES:
        return LECTURES[name.lower()]
    if name.replace("-", "").isalnum() and not Path(name).exists():
        hint = suggestion(name, [*LECTURES, *(path.name for path in Path().glob(f"{name}.toml"))])
        raise InputError(f"There is no lecture or file {name!r}.{hint} Built in: {', '.join(LECTURES)}.")
    return Path(name)


def _print_notes(loaded: "Lecture", first: int) -> None:
    from condtui.tui.lecture.notes import notes_for
    from condtui.tui.lecture.rehearsal import rehearse

    say(plain(loaded.title))
    for index in range(first, len(loaded.scenes)):
        say("\n" + notes_for(loaded, index, rehearse(loaded, index).slide))


def _save_figure(loaded: "Lecture", index: int, path: Path) -> None:
    from condtui.tui.lecture.rehearsal import rehearse
    from condtui.tui.views.export import check_figure, save_figure

    check_figure(path, loaded.scenes[index].settings.data)
    scene = rehearse(loaded, index)
    if not scene.rows:
        raise InputError(f"Scene {index + 1} has no picture. Choose another with --scene.")
    save_figure(scene.frame, scene.rows, path, overwrite=True)
    say(f"Wrote {plain(str(path))}.")


def _present(loaded: "Lecture", index: int, display: Display, notes_on: str | None) -> None:
    from condtui.tui.lecture.notes import NotesTerminal
    from condtui.tui.lecture.presenter import Presenter

    display = on_this_terminal(display, "condtui lecture --check, --notes or --handout")
    notes = None if notes_on is None else NotesTerminal(Path(notes_on))
    presenter = Presenter(loaded, Session(loaded.scenes[index].settings, display), index)

    def make_screen(session: Session) -> "RaceScreen":
        from condtui.tui.screens.lecture import LectureScreen

        return LectureScreen(presenter, notes)

    presenter.session.other_inputs.append(loaded.path)
    run_app(presenter.session, make_screen)
