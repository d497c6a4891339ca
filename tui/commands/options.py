"""The shared option definitions, as click options."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import click

from condtui.core.options import Option
from condtui.core.problems import read_table
from condtui.core.settings import Settings
from condtui.tui.commands.output import progress_bar, spelled

Command = TypeVar("Command", bound=Callable[..., Any])

_FIRST, _OWN = "Start here", "This command"


class HeadedOption(click.Option):
    def __init__(self, *names: Any, heading: str, **settings: Any) -> None:
        super().__init__(*names, **settings)
        self.heading = heading


class GroupedHelp(click.Command):
    """Lists its options under their headings: a newcomer's few, the command's own, and then the rest."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        groups: dict[str, list[tuple[str, str]]] = {_FIRST: [], _OWN: []}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (record := parameter.get_help_record(ctx)):
                groups.setdefault(getattr(parameter, "heading", "") or _OWN, []).append(record)
        for heading, records in groups.items():
            if records:
                with formatter.section(heading):
                    formatter.write_dl(
                        [(spelled(names), spelled(help)) for names, help in records], col_max=24
                    )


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
            declare = click.option(
                f"--{option.name}", option.key, cls=HeadedOption, heading=option.group, **extra
            )
            command = declare(command)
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
