"""The shared option definitions, as click options."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import click

from condtui.core.options import Option
from condtui.core.problems import read_table
from condtui.core.settings import Settings
from condtui.tui.commands.output import progress_bar

Command = TypeVar("Command", bound=Callable[..., Any])

json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def with_options(options: Iterable[Option]) -> Callable[[Command], Command]:
    """Add options that reach the command as typed, and as None when they were not given."""

    def decorate(command: Command) -> Command:
        for option in reversed(list(options)):
            kind = (
                {"metavar": option.metavar, "multiple": option.repeats}
                if option.metavar
                else {"is_flag": True}
            )
            extra: dict[str, Any] = {**kind, "help": option.help, "callback": _absent_as_none}
            command = click.option(f"--{option.name}", option.key, **extra)(command)
        return command

    return decorate


def _absent_as_none(context: click.Context, parameter: click.Parameter, value: object) -> object:
    return None if value is False or value == () else value


def loaded(settings: Settings) -> Settings:
    """`settings`, with the table that they name already read, behind a progress bar."""
    if settings.problem == "table":
        with progress_bar("reading") as progress:
            read_table(settings, progress)
    return settings
