"""Every step of some runs as CSV."""

import csv
import io
from collections.abc import Iterator, Sequence

import numpy as np

from condtui.core import limits
from condtui.core.errors import InputError
from condtui.core.progress import Progress
from condtui.core.run import Run
from condtui.core.stopping import Gauge
from condtui.core.text import count, plain

COLUMNS = ("basis", "method", "step", "gap", "distance", "relative")


def _least_steps(run: Run) -> int:
    # Only a linear method diverges, so with no tolerance to meet any other goes on to its limit.
    return run.reached if run.ending or run.recipe.tol or run.method.tuning else run.limit


def check_size(runs: Sequence[Run]) -> None:
    """Refuse a trace that is already known to be too large."""
    values = sum((_least_steps(run) + 1) * (len(COLUMNS) + len(run.quadratic.names)) for run in runs)
    if values > limits.TRACE_VALUES:
        raise InputError(
            f"The trace would hold {count(values)} values or more, past {count(limits.TRACE_VALUES)}. "
            "Shorten the runs with --max-steps."
        )


def trace_text(runs: Sequence[Run], progress: Progress | None = None) -> Iterator[str]:
    """The CSV in pieces: one row for each run and step, as far as each run has got."""
    names = list(dict.fromkeys(name for run in runs for name in run.quadratic.names))
    # The prefix keeps a spreadsheet from reading a column's name as a formula.
    header = io.StringIO()
    csv.writer(header, lineterminator="\n").writerow([*COLUMNS, *(f"w_{plain(name)}" for name in names)])
    yield header.getvalue()
    written, total = 0, sum(run.reached + 1 for run in runs)
    for run in runs:
        gap, distance = Gauge(run.quadratic, "loss"), Gauge(run.quadratic, "distance")
        own = {name: index for index, name in enumerate(run.quadratic.names)}
        order = [own[name] for name in names if name in own]
        weights_format = ",".join("%r" if name in own else "" for name in names)
        row = f"{run.basis},{run.recipe.method},%d,%r,%r,%r,{weights_format}\n"
        for steps, positions in run.blocks():
            with np.errstate(all="ignore"):
                errors, weights = run.coordinates.errors(positions), run.coordinates.weights(positions)
                gauges = [gap(errors) * gap.at_start, distance(errors) * distance.at_start, run.gauge(errors)]
            weights[steps == 0] = run.quadratic.start
            values = np.column_stack([*gauges, weights[:, order]]).tolist()
            yield "".join(row % (step, *rest) for step, rest in zip(steps.tolist(), values, strict=True))
            written += len(steps)
            if progress:
                progress(written, total)
