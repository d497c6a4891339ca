"""`condtui diagnose`: why descent is slow on a table, and what would fix it."""

from dataclasses import replace

import click

from condtui.core.diagnosis.code.program import LIBRARIES
from condtui.core.diagnosis.result import OPTION_KEYS
from condtui.core.diagnosis.result import diagnose as diagnosis_of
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

_SCRIPT = "Your training script"
# These take one value here, and ask about a script rather than set up a race.
_REWORDED = {
    "alpha": ("RATE", "Your learning rate, to be judged. Default: the safe one, 1/L."),
    "ridge": ("λ", "Your penalty: λ/2 times each squared weight, but the intercept's (0)."),
    "batch_size": ("B", "Rows a step, or all (default)."),
    "loss": ("SCALE", "half-mse (default), mse or sse."),
    "stop": ("RULE", "What the verdict counts to: weights (default), loss or distance."),
    "tol": ("TOL", "How nearly right the weights must be (1e-6)."),
}
_OPTIONS = [
    replace(OPTIONS[key], metavar=_REWORDED[key][0], help=_REWORDED[key][1], group=_SCRIPT)
    if key in _REWORDED
    else replace(OPTIONS[key], group="Your table")
    for key in OPTION_KEYS
]


@click.command(cls=GroupedHelp, epilog=EXAMPLES)
@click.argument("file")
@with_options(_OPTIONS)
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
