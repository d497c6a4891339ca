"""`condtui run`: the race with no screen."""

import sys
from pathlib import Path
from typing import Any

import click

from condtui.core import trace
from condtui.core.errors import InputError
from condtui.core.linear_run import LinearRun
from condtui.core.lineup import label, race
from condtui.core.notes import notes
from condtui.core.options import OPTIONS
from condtui.core.problems import PROBLEMS, remarks
from condtui.core.run import Run
from condtui.core.settings import Settings
from condtui.tui.commands.options import json_flag, loaded, with_options
from condtui.tui.commands.output import aligned, progress_bar, say, say_json
from condtui.tui.files import whole_file

EXAMPLES = """\b
Examples:
  condtui run
  condtui run --kappa 100 --method gd,heavy-ball,nesterov --json
  condtui run --basis raw --alpha 1/L --trace steps.csv
"""


@click.command(epilog=EXAMPLES)
@with_options(OPTIONS.values())
@json_flag
@click.option("--trace", "trace_path", metavar="FILE", help="Write every step as CSV; - is standard output.")
def run(as_json: bool, trace_path: str | None, **options: object) -> None:
    """Race the runs with no screen, and print their counts."""
    settings = Settings(**options)
    if trace_path is not None:
        _check_destination(trace_path, as_json)
    runs = race(loaded(settings))
    for each in runs:
        with progress_bar(label(settings, each)) as progress:
            for _ in each.finishing():
                progress(max(each.reached, 0), each.limit)
                if trace_path is not None:
                    trace.check_size(runs)
    if trace_path is not None:
        trace.check_size(runs)
        if trace_path == "-":
            sys.stdout.writelines(trace.trace_text(runs))
            sys.stdout.flush()
            return
        with whole_file(Path(trace_path), overwrite=True) as file, progress_bar("writing") as progress:
            file.writelines(trace.trace_text(runs, progress))
    if as_json:
        summary = {"problem": settings.problem, "stop": settings.stop, "tolerance": settings.tol}
        say_json({**summary, "runs": [_as_json(each) for each in runs], "notes": remarks(settings)})
    else:
        say("\n".join(_as_table(settings, runs)))


def _check_destination(name: str, as_json: bool) -> None:
    """Only an earlier trace may be replaced: a slip of the hand must not cost someone their data."""
    if name == "-":
        if as_json:
            raise InputError("The trace and the JSON cannot share standard output. Give --trace a file.")
        return
    path, header = Path(name), ",".join(trace.COLUMNS).encode()
    try:
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"Cannot write the trace to {name!r}: name a file in a folder that exists.")
        if path.is_file():
            with path.open("rb") as file:
                if file.read(len(header)) not in (header, b""):
                    raise InputError(
                        f"{name} exists and is not a trace. Choose another name, or delete it first."
                    )
    except OSError as error:
        raise InputError(f"Cannot write {name}: {error.strerror}.") from None


def _as_json(run: Run) -> dict[str, Any]:
    bowl, ending = run.quadratic, run.finish()
    settling = run.settling if isinstance(run, LinearRun) else None
    return {
        "basis": run.basis,
        "method": run.recipe.method,
        "kappa": bowl.known_kappa,
        "L": bowl.L,
        "m": bowl.m if bowl.known_kappa else None,
        "preconditioned_kappa": bowl.preconditioned.known_kappa if run.method.per_coordinate else None,
        "alpha": run.alpha,
        "beta": run.beta,
        "status": ending.status,
        "steps": ending.step,
        "stepped": ending.stepped,
        "textbook": run.textbook,
        "forecast": run.forecast,
        "approximate": run.approximate,
        "settles_by": settling[0] if settling else None,
        "columns": bowl.names,
        "w": run.weights(ending.step).tolist(),
        "notes": notes(run),
    }


def _as_table(settings: Settings, runs: list[Run]) -> list[str]:
    scaled = any(run.method.per_coordinate for run in runs)
    rows = [
        [
            "basis",
            "method",
            "κ",
            *["precond. κ"] * scaled,
            "α",
            "β",
            "textbook",
            "forecast",
            "steps",
            "status",
        ]
    ]
    for run in runs:
        rows.append(
            [
                run.basis,
                run.recipe.method,
                run.quadratic.kappa_text,
                *[run.preconditioned_text] * scaled,
                run.alpha_text,
                run.beta_text,
                run.count_text(run.textbook),
                run.count_text(run.forecast),
                run.steps_text,
                run.finish().status,
            ]
        )
    remarked = [f"{label(settings, run)}: {note}" for run in runs for note in notes(run)] + remarks(settings)
    title = f"{PROBLEMS[settings.problem].title(settings)} · {settings.rule_text}"
    return [title, "", *aligned(rows, left=2), *[""] * bool(remarked), *remarked]
