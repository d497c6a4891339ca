"""`condtui` itself: the app, and the group that holds the other commands."""

import click

from condtui import __version__
from condtui.core.errors import InputError
from condtui.core.options import OPTIONS
from condtui.core.settings import Settings
from condtui.tui.commands.diagnose import diagnose
from condtui.tui.commands.lecture import lecture
from condtui.tui.commands.options import loaded, with_options
from condtui.tui.commands.run import run
from condtui.tui.commands.terminal import on_this_terminal, show
from condtui.tui.commands.verify import verify
from condtui.tui.state.display import DISPLAY_OPTIONS, Display
from condtui.tui.state.session import Session

EXAMPLES = """\b
Examples:
  condtui                        one fit in three bases; Space plays
  condtui --kappa 100            descent against momentum on a bowl
  condtui --alpha 2.02/L --play  cross the edge of stability
  condtui run --json             the counts, with no screen
  condtui diagnose data.csv --target price
  condtui lecture                the whole lesson, with a clicker
"""


@click.group(
    invoke_without_command=True,
    epilog=EXAMPLES,
    subcommand_metavar="[COMMAND]",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@with_options([*OPTIONS.values(), *DISPLAY_OPTIONS.values()])
@click.version_option(__version__, message="%(prog)s %(version)s")
@click.pass_context
def condtui(context: click.Context, /, **options: object) -> None:
    """Watch why gradient descent crawls. With no command, open the app."""
    if context.invoked_subcommand:
        if any(value is not None for value in options.values()):
            raise InputError(f"Options go after the command: condtui {context.invoked_subcommand} OPTIONS.")
        return
    shown = {key: options.pop(key) for key in DISPLAY_OPTIONS}
    settings = Settings(**options)
    display = Display().with_options(settings, **shown)
    if settings.data == "-":
        raise InputError("The app needs standard input for its keys. Give --data a file, or use condtui run.")
    display = on_this_terminal(display, "condtui run")
    show(Session(loaded(settings), display))


for command in (run, verify, diagnose, lecture):
    condtui.add_command(command)
