"""A diagnosis laid out for 80 columns. Importing this loads pandas."""

from pathlib import Path

from rich.cells import cell_len

from condtui.core.diagnosis import Diagnosis
from condtui.core.diagnosis.sentences import (
    action,
    advice,
    cost,
    early_stop,
    explanation,
    outlook,
    redundancies,
    safe_rate,
)
from condtui.core.names import listed, shortened
from condtui.core.text import counted, number, plain
from condtui.tui.commands.output import aligned, spelled

_WIDTH = 80
_COEFFICIENT_LINES = 10


def report(found: Diagnosis) -> str:
    """Everything but the code, which follows it."""
    return "\n\n".join(
        "\n".join(part(found)) for part in (_what_was_read, _why, _remedies, _coefficients, _fix)
    )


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


def _what_was_read(found: Diagnosis) -> list[str]:
    table, settings = found.table, found.settings
    source = "standard input" if settings.data == "-" else shortened(Path(settings.data).name)
    model = [f"up to power {settings.degree}"] * (settings.degree > 1) + [
        "no intercept"
    ] * settings.no_intercept
    model += [
        f"{shortened(name)} × {number(multiplier)}"
        for name, multiplier in found.design.multipliers(settings.units).items()
    ]
    summary = (
        f"{source}: {counted(found.design.rows, 'row')} used, {table.rows_dropped or 'none'} dropped. "
        f"Fits {shortened(found.design.target)} to {'; '.join([listed(table.features, 8), *model])}."
    )
    return [line for text in (plain(summary), *table.reading) for line in _wrapped(text)]


def _why(found: Diagnosis) -> list[str]:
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


def _remedies(found: Diagnosis) -> list[str]:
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
    lines = [line + aside for line, aside in zip(aligned(rows), asides, strict=True)]
    return lines + (_wrapped(caveat) if (caveat := early_stop(found)) else [])


def _coefficients(found: Diagnosis) -> list[str]:
    cells = [
        (shortened(each.name, 22) + "*" * (not each.unique), f"{each.value:.8g}")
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


def _fix(found: Diagnosis) -> list[str]:
    return _wrapped(f"Recommended: {advice(found)} In numpy, with the table's columns in data:")
