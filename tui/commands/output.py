"""What the commands print: text, aligned tables, strict JSON, and progress."""

import json
import math
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click
from rich.cells import cell_len

from condtui.core.progress import Progress
from condtui.tui.alphabet import in_ascii, unicode_output


def spelled(text: str) -> str:
    return text if unicode_output() else in_ascii(text)


def say(text: str = "", err: bool = False) -> None:
    click.echo(spelled(text), err=err)


def aligned(rows: Sequence[Sequence[str]], left: int = 1) -> list[str]:
    """Rows as lines: the first `left` columns flush left, the others flush right."""
    rows = [[spelled(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(index: int, cell: str) -> str:
        room = " " * (widths[index] - cell_len(cell))
        return cell + room if index < left else room + cell

    return ["  ".join(padded(index, cell) for index, cell in enumerate(row)).rstrip() for row in rows]


def _finite(value: object) -> object:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def say_json(document: dict[str, object]) -> None:
    click.echo(json.dumps(_finite(document), indent=2, allow_nan=False))


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A bar on stderr that appears only on a terminal, once the job has proved slow, and is wiped after."""
    due, drawn = time.monotonic() + 0.4, 0

    def report(done: float, total: float | None) -> None:
        nonlocal due, drawn
        if time.monotonic() >= due and sys.stderr.isatty():
            share = min(done / total, 1) if total else 0
            line = f"{label} [{'#' * int(share * 30):<30}] {share:4.0%}" if total else f"{label} {done:,.0f}"
            due, drawn = time.monotonic() + 0.1, max(drawn, len(line))
            click.echo("\r" + line, err=True, nl=False)

    try:
        yield report
    finally:
        if drawn:
            click.echo("\r" + " " * drawn + "\r", err=True, nl=False)
