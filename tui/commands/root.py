"""`condtui` itself: the app, and the group that holds the other commands."""

import click

from condtui import __version__
from condtui.tui.commands.run import run
from condtui.tui.commands.verify import verify


@click.group(invoke_without_command=True)
@click.version_option(__version__)
def condtui() -> None:
    """Watch why gradient descent crawls."""


for command in (run, verify):
    condtui.add_command(command)
