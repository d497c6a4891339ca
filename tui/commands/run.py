"""`condtui run`: the race with no screen."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from condtui.core.errors import InputError
from condtui.core.problems import read_table
from condtui.core.runs import Run, labels, race, trace
from condtui.core.settings import OPTIONS, Settings
from condtui.tui.commands.options import GroupedHelp, json_flag, loaded, with_options
from condtui.tui.commands.output import progress_bar, say, say_json
from condtui.tui.commands.run_figure import FIGURE_OPTIONS, FigureJob
from condtui.tui.commands.run_report import as_document, as_table
from condtui.tui.files import check_destination, whole_file

EXAMPLES = """\b
Examples:
  condtui run
  condtui run --kappa 100 --method gd,heavy-ball,nesterov --json
  condtui run --basis raw --alpha 1/L --trace steps.csv
  condtui run --kappa 20 --angle 30 --view valley --figure valley.pdf
"""


@click.command(cls=GroupedHelp, epilog=EXAMPLES)
@with_options([*OPTIONS.values(), *FIGURE_OPTIONS.values()])
@json_flag
@click.option("--trace", "trace_path", metavar="FILE", help="Write every step as CSV; - is standard output.")
def run(as_json: bool, trace_path: str | None, **options: object) -> None:
    """Race the runs with no screen, and print their counts."""
    figure_options = {key: options.pop(key) for key in FIGURE_OPTIONS}
    settings = Settings(**options)
    figure = FigureJob.of(settings, **figure_options)
    if trace_path == "-" and as_json:
        raise InputError("The trace and the JSON cannot share standard output. Give --trace a file.")
    trace_file = None if trace_path in (None, "-") else Path(str(trace_path))
    if trace_file:
        check_destination(trace_file, protected=(settings.data,))
    if figure and trace_file and os.path.realpath(trace_file) == os.path.realpath(figure.path):
        raise InputError("The trace and the figure cannot share a file. Give them different names.")
    runs = race(loaded(settings))
    if figure:
        figure = figure.for_runs(runs)
    if trace_file:
        _check_replaceable(trace_file, settings, runs)
    for each, label in zip(runs, labels(runs), strict=True):
        with progress_bar(label) as progress:
            for _ in each.finishing():
                progress(max(each.reached, 0), each.limit)
                if trace_path is not None:
                    trace.check_size(runs)
    if trace_path is not None:
        trace.check_size(runs)
    if figure:
        figure.save(runs)
    if trace_path == "-":
        sys.stdout.writelines(trace.trace_text(runs))
        sys.stdout.flush()
        return
    if trace_file:
        with whole_file(trace_file, overwrite=True) as file, progress_bar("writing") as progress:
            file.writelines(trace.trace_text(runs, progress))
    if as_json:
        say_json(as_document(settings, runs))
    else:
        say("\n".join(as_table(settings, runs)))


def _check_replaceable(path: Path, settings: Settings, runs: Sequence[Run]) -> None:
    """Only an earlier trace may be replaced: a slip of the hand must not cost someone their data."""
    if not path.is_file():
        return
    table = read_table(settings) if settings.data else None
    columns = [*table.features, *table.skipped, table.design.target] if table else []
    try:
        with path.open(encoding="utf-8", errors="replace", newline="") as file:
            replaceable = trace.may_replace(iter(lambda: file.readline(1_000_000), ""), runs, columns)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    if not replaceable:
        raise InputError(
            f"{path} exists and is not a trace of this data, or has been added to. "
            "Choose another name, or delete it first."
        )
