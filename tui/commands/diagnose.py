"""`condtui diagnose`: why descent is slow on a table, and what would fix it."""

from pathlib import Path
from typing import TYPE_CHECKING

import click
from rich.cells import cell_len

from condtui.core.options import OPTIONS
from condtui.core.settings import Settings
from condtui.core.text import counted, number, plain
from condtui.tui.alphabet import unicode_output
from condtui.tui.commands.options import json_flag, with_options
from condtui.tui.commands.output import aligned, progress_bar, say, say_json, spelled

if TYPE_CHECKING:
    from condtui.core.diagnosis import Diagnosis

EXAMPLES = """\b
Examples:
  condtui diagnose houses.csv --target price
  condtui diagnose houses.csv --target price --alpha 0.01 --loss mse
  zcat big.csv.gz | condtui diagnose - --target y --json
"""

_KEYS = ("target", "features", "degree", "no_intercept", "sheet", "units", "alpha", "loss", "stop", "tol")
_WIDTH = 80
_COEFFICIENT_LINES = 10


@click.command(epilog=EXAMPLES)
@click.argument("file")
@with_options(OPTIONS[key] for key in _KEYS)
@json_flag
def diagnose(file: str, as_json: bool, **options: object) -> None:
    """Find what slows descent on your table, and the fix.

    FILE is delimited text or a workbook; - is standard input.
    """
    settings = Settings(data=file, **options)
    from condtui.core import diagnosis
    from condtui.core.diagnosis.document import as_document

    with progress_bar("reading") as progress:
        found = diagnosis.diagnose(settings, progress)
    if as_json:
        say_json(as_document(found))
        return
    say(
        "\n\n".join("\n".join(part(found)) for part in (_what_was_read, _why, _remedies, _coefficients, _fix))
    )
    # Not through `say`, which may respell symbols, and would do so inside the quoted names.
    click.echo("\n" + found.code(ascii_only=not unicode_output()))


def _wrapped(text: str, label: str = "") -> list[str]:
    """Lines that hang from a label, measured in terminal cells."""
    lines, empty = [label], True
    for word in spelled(text).split(" "):
        if empty or cell_len(lines[-1]) + 1 + cell_len(word) <= _WIDTH:
            lines[-1] += word if empty else " " + word
        else:
            lines.append(" " * cell_len(label) + word)
        empty = False
    return lines


def _what_was_read(found: "Diagnosis") -> list[str]:
    from condtui.core.tables.names import listed, shortened

    table, settings = found.table, found.settings
    source = "standard input" if settings.data == "-" else shortened(Path(settings.data).name)
    model = [f"up to power {settings.degree}"] * (settings.degree > 1) + [
        "no intercept"
    ] * settings.no_intercept
    model += [f"{shortened(name)} × {number(multiplier)}" for name, multiplier in settings.units]
    summary = (
        f"{source}: {counted(found.design.rows, 'row')} used, {table.rows_dropped or 'none'} dropped. "
        f"Fits {shortened(found.design.target)} to {'; '.join([listed(table.features, 8), *model])}."
    )
    return [line for text in (plain(summary), *table.reading) for line in _wrapped(text)]


def _why(found: "Diagnosis") -> list[str]:
    from condtui.core.diagnosis.sentences import explanation, outlook, redundancies

    reasons = [
        (cause.kind, "×" + number(cause.factor, 2), explanation(cause, found.design.intercept))
        for cause in found.causes
    ]
    reasons += [(kind, "", sentence) for kind, sentence in redundancies(found.dependencies)]
    lines = _wrapped(outlook(found))
    if reasons:
        lines += ["", "Causes, and what each multiplies κ by:" if found.causes else "Redundant columns:"]
        labels = aligned([(kind, factor, "|") for kind, factor, _ in reasons], left=2)
        for label, (*_, sentence) in zip(labels, reasons, strict=True):
            lines += _wrapped(sentence, "  " + label.removesuffix("|"))
    return lines


def _remedies(found: "Diagnosis") -> list[str]:
    from condtui.core.diagnosis.sentences import action, cost, safe_rate

    rows, asides = (
        [[f"Steps to {found.settings.rule_text.removeprefix('stop: ')}", "κ", "tuned α", "steps"]],
        [""],
    )
    for remedy in found.remedies:
        run, name = remedy.run, action(remedy, found.design.intercept)
        steps = "too many" if run.forecast is None else run.count_text(run.forecast)
        mark = ">" * (remedy is found.recommended)
        rows.append([f"{mark:2}{name}", run.quadratic.kappa_text, safe_rate(run.alpha), steps])
        asides.append(f"  RSS {cost(remedy)}" if remedy.rss_increase else "")
    return [line + aside for line, aside in zip(aligned(rows), asides, strict=True)]


def _coefficients(found: "Diagnosis") -> list[str]:
    from condtui.core.tables.names import shortened

    cells = [
        (plain(shortened(each.name, 22)) + "*" * (not each.unique), f"{each.value:.8g}")
        for each in found.coefficients
    ]
    entries = aligned(cells)
    across = max(1, (_WIDTH + 2) // (cell_len(entries[0]) + 4))
    down = min(-(-len(entries) // across), _COEFFICIENT_LINES)
    shown = entries[: across * down]
    lines = [f"Coefficients, with a residual sum of squares of {found.rss:.10g}:"]
    lines += ["  " + "    ".join(shown[row::down]) for row in range(down)]
    if len(shown) < len(cells):
        lines.append(f"  and {len(cells) - len(shown)} more, which --json lists")
    if found.dependencies:
        lines.append("  * not unique: other values give the same fit")
    return lines


def _fix(found: "Diagnosis") -> list[str]:
    from condtui.core.diagnosis.sentences import advice

    return _wrapped(f"Recommended: {advice(found)} With your table as a DataFrame or dict named data:")
