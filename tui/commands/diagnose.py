"""`condtui diagnose`: why descent is slow on a table, and what would fix it."""

import click

from condtui.core.diagnosis.code.program import LIBRARIES
from condtui.core.diagnosis.result import OPTION_KEYS
from condtui.core.diagnosis.result import diagnose as diagnosis_of
from condtui.core.options import Option
from condtui.core.settings import OPTIONS, Settings
from condtui.tui.alphabet import unicode_output
from condtui.tui.commands.options import GroupedHelp, json_flag, with_options
from condtui.tui.commands.output import progress_bar, say_json, spelled

EXAMPLES = """\b
Examples:
  condtui diagnose houses.csv --target price
  condtui diagnose houses.csv --target price --alpha 0.01 --loss mse --batch-size 32
  condtui diagnose houses.csv --target price --code sklearn > fit.py
  condtui diagnose features.parquet --target y --check
"""

_TABLE, _SCRIPT = "Your table", "Your training script"
# These ask about one script here, where elsewhere they set up a race.
_REWORDED = {
    "degree": ("N", "Fit the powers 1 to N of each feature (1).", _TABLE),
    "alpha": ("RATE", "Your learning rate, to be judged. Default: the safe one.", _SCRIPT),
    "ridge": ("λ", "Your penalty: λ/2 times each squared weight, but the intercept's (0).", _SCRIPT),
    "batch_size": ("B", "Rows a step, or all (default).", _SCRIPT),
    "loss": ("SCALE", "half-mse (default), mse or sse.", _SCRIPT),
    "stop": ("RULE", "What the verdict counts to: weights (default), loss or distance.", _SCRIPT),
    "tol": ("TOL", "How nearly right the weights must be (1e-6).", _SCRIPT),
}


def _option(key: str) -> Option:
    metavar, help, group = _REWORDED.get(key, (OPTIONS[key].metavar, OPTIONS[key].help, _TABLE))
    return OPTIONS[key]._replace(metavar=metavar, help=help, group=group)


@click.command(cls=GroupedHelp, epilog=EXAMPLES)
@click.argument("file")
@with_options(map(_option, OPTION_KEYS))
@click.option(
    "--code",
    "library",
    type=click.Choice(LIBRARIES, case_sensitive=False),
    help="Print only a program that applies the fix.",
)
@click.option("--remedies", is_flag=True, help="Compare every remedy.")
@click.option("--coefficients", is_flag=True, help="List the coefficients.")
@click.option("--check", is_flag=True, help="Exit with status 1 unless the verdict is converges.")
@json_flag
def diagnose(
    file: str,
    library: str | None,
    remedies: bool,
    coefficients: bool,
    check: bool,
    as_json: bool,
    **options: object,
) -> None:
    """Find what slows descent on your table, and the fix.

    FILE is delimited text, a workbook, Parquet or numpy; - is standard input.
    """
    with progress_bar("reading") as progress:
        found = diagnosis_of(Settings(data=file, **options), progress)
    if as_json:
        say_json(found.to_dict(library or "numpy"))
    elif library:
        # Not respelled as the report is, which would change the quoted names.
        click.echo(found.code(library, ascii_only=not unicode_output()))
    else:
        click.echo(found.text(remedies, coefficients, spelled))
    if check and found.verdict != "converges":
        raise click.exceptions.Exit(1)
