"""Every step of some runs as CSV."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np

from condtui.core import limits
from condtui.core.errors import InputError
from condtui.core.progress import Progress
from condtui.core.runs.run import Run
from condtui.core.text import count, plain

COLUMNS = ("basis", "method", "step", "gap", "distance", "relative")
# Added where a list of values gives several runs one basis and method.
LIST_COLUMNS = ("alpha", "beta", "ridge", "batch_size", "schedule")
_BUILT_IN_WEIGHTS = r"intercept|t|[wh]\d+|x|y|hours|sleep"


def _least_steps(run: Run) -> int:
    # With no tolerance to meet, a run that is not going to diverge goes on to its limit.
    endless = not run.tol and (run.method.adaptive or not run.method.has_alpha)
    return run.limit if endless and not run.ending else run.reached


def check_size(runs: Sequence[Run]) -> None:
    """Refuse a trace that is already known to be too large."""
    values = sum((_least_steps(run) + 1) * (len(COLUMNS) + len(_weight_names(run))) for run in runs)
    if values > limits.TRACE_VALUES:
        raise InputError(
            f"The trace would hold {count(values)} values or more, past {count(limits.TRACE_VALUES)}. "
            "Shorten the runs with --max-steps."
        )


def _weight_names(run: Run) -> tuple[str, ...]:
    """None for a trained network, whose thousands of weights mean nothing one by one."""
    return run.objective.names if run.objective.has_plane else ()


def header_of(runs: Sequence[Run]) -> list[str]:
    # The prefix keeps a spreadsheet from reading a column's name as a formula.
    weights = dict.fromkeys(f"w_{plain(name)}" for run in runs for name in _weight_names(run))
    named_apart = len({(run.basis, run.recipe.method) for run in runs}) == len(runs)
    return [*COLUMNS, *(() if named_apart else LIST_COLUMNS), *weights]


def may_replace(lines: Iterable[str], runs: Sequence[Run], columns: Collection[str] = ()) -> bool:
    """Whether these lines are a trace to which nobody has added a column or a note.

    A weight's name proves nothing, unless it is a built-in problem's, of these runs, or made from `columns`.
    """
    rows = csv.reader(lines)
    try:
        header = tuple(next(rows, COLUMNS))
        own = (
            len(COLUMNS + LIST_COLUMNS)
            if header[len(COLUMNS) :][: len(LIST_COLUMNS)] == LIST_COLUMNS
            else len(COLUMNS)
        )
        pattern = "|".join([_BUILT_IN_WEIGHTS, *(re.escape(plain(name)) for name in columns)])
        weight = re.compile(rf"w_({pattern})(=.*|\^\d+)?")
        weights = {name for name in header_of(runs) if name.startswith("w_")}
        known = all(name in weights or weight.fullmatch(name) for name in header[own:])
        return known and header[: len(COLUMNS)] == COLUMNS and all(len(row) == len(header) for row in rows)
    except csv.Error:
        return False


def trace_text(runs: Sequence[Run], progress: Progress | None = None) -> Iterator[str]:
    """The CSV in pieces: one row for each run and step, as far as each run has got."""
    header, text = header_of(runs), io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(header)
    yield text.getvalue()
    written, total = 0, sum(run.reached + 1 for run in runs)
    for run in runs:
        recipe, coordinates = run.recipe, run.coordinates
        own = {f"w_{plain(name)}": index for index, name in enumerate(_weight_names(run))}
        lists = run.alpha, run.beta, recipe.ridge, recipe.batch_size or "all", recipe.schedule
        cells = dict.fromkeys(["gap", "relative", *own], "%r") | {"basis": run.basis, "step": "%d"}
        cells |= {
            "method": re.sub(r"^\W|[^\w-]", "_", recipe.method),
            "distance": "%r" if run.quadratic else "",
        }
        cells |= {
            name: "" if value is None else str(value) for name, value in zip(LIST_COLUMNS, lists, strict=True)
        }
        row = ",".join(cells.get(name, "") for name in header) + "\n"
        order = [own[name] for name in header if name in own]
        for steps, positions in run.blocks():
            with np.errstate(all="ignore"):
                gaps, weights = coordinates.gaps(positions), coordinates.weights(positions)[:, order]
                distances = [np.linalg.norm(coordinates.errors(positions), axis=1)] if run.quadratic else []
            weights[steps == 0] = run.objective.start[order]
            values = np.column_stack(
                [gaps, *distances, run.criterion.read(coordinates, positions, gaps), weights]
            )
            yield "".join(
                row % (step, *rest) for step, rest in zip(steps.tolist(), values.tolist(), strict=True)
            )
            written += len(steps)
            if progress:
                progress(written, total)
