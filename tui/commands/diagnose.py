"""`condtui diagnose`: why descent is slow on a table, and what would fix it."""

import click

from condtui.core.settings import OPTIONS
from condtui.core.settings import Settings
from condtui.tui.alphabet import unicode_output
from condtui.tui.commands.options import json_flag, with_options
from condtui.tui.commands.output import progress_bar, say, say_json
from condtui.tui.startup import importing

EXAMPLES = """\b
Examples:
  condtui diagnose houses.csv --target price
  condtui diagnose houses.csv --target price --alpha 0.01 --loss mse
  zcat big.csv.gz | condtui diagnose - --target y --json
"""

_KEYS = ("target", "features", "degree", "no_intercept", "sheet", "units", "alpha", "loss", "stop", "tol")


@click.command(epilog=EXAMPLES)
@click.argument("file")
@with_options(OPTIONS[key] for key in _KEYS)
@json_flag
def diagnose(file: str, as_json: bool, **options: object) -> None:
    """Find what slows descent on your table, and the fix.

    FILE is delimited text or a workbook; - is standard input.
    """
    settings = Settings(data=file, **options)
    with importing():
        from condtui.core import diagnosis
        from condtui.core.diagnosis.document import as_document
        from condtui.tui.commands.diagnosis_report import report

    with progress_bar("reading") as progress:
        found = diagnosis.diagnose(settings, progress)
    if as_json:
        say_json(as_document(found))
        return
    say(report(found))
    # Not through `say`, which may respell symbols, and would do so inside the quoted names.
    click.echo("\n" + found.code(ascii_only=not unicode_output()))
