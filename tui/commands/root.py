"""`condtui` itself: the app, and the group that holds the other commands."""

from importlib import import_module

import click

from condtui import __version__
from condtui.core.errors import InputError
from condtui.core.settings import OPTIONS, Settings
from condtui.tui.commands.options import GroupedHelp, with_options
from condtui.tui.commands.terminal import open_race
from condtui.tui.startup import importing
from condtui.tui.state.display import DISPLAY_OPTIONS

EXAMPLES = """\b
Examples:
  condtui                        one fit in three bases; Space plays
  condtui --kappa 100            descent against momentum on a bowl
  condtui --alpha 2.02/L --play  cross the edge of stability
  condtui run --json             the counts, with no screen
  condtui diagnose data.csv --target price
  condtui lecture                the whole lesson, with a clicker
"""


class Commands(GroupedHelp, click.Group):
    """Each is imported only when it is called for, so that none slows the start of another."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return ["run", "diagnose", "lecture", "verify"]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        with importing():
            return getattr(import_module(f"condtui.tui.commands.{cmd_name}"), cmd_name)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.format_commands(ctx, formatter)
        super().format_options(ctx, formatter)


@click.group(
    cls=Commands,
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
    open_race(lambda rest: Settings(**rest), options)
