"""What `condtui run` prints: a table, or JSON."""

from collections.abc import Callable, Sequence
from typing import Any

from condtui.core.explain.notes import afterwards, notes
from condtui.core.objectives.objective import Curvature
from condtui.core.problems import remarks
from condtui.core.runs import Run, labels
from condtui.core.settings import Settings
from condtui.core.text import count, exact, number, plain
from condtui.tui.commands.output import aligned


def as_document(settings: Settings, runs: Sequence[Run]) -> dict[str, object]:
    summary = {"problem": settings.problem, "stop": settings.stop, "tolerance": settings.tol}
    listed = [_run_document(run, label) for run, label in zip(runs, labels(runs), strict=True)]
    return {**summary, "runs": listed, "notes": _remarks(settings, runs)}


def _remarks(settings: Settings, runs: Sequence[Run]) -> list[str]:
    return [*dict.fromkeys(filter(None, map(afterwards, runs))), *remarks(settings)]


def _curvature(run: Run) -> Curvature | None:
    """At the minimum or, where there is none to measure at, L where the run ended."""
    if run.quadratic:
        return Curvature.of(run.quadratic)
    found = run.objective.curvature(run.weights(run.finish().step))
    return found and Curvature(found.L, estimated=found.estimated)


def _run_document(run: Run, label: str) -> dict[str, Any]:
    bowl, ending, recipe, curvature = run.quadratic, run.finish(), run.recipe, _curvature(run)
    end = run.at(ending.step)
    return {
        "basis": run.basis,
        "method": recipe.method,
        "label": label,
        "kappa": curvature and curvature.kappa,
        "L": curvature and curvature.L,
        "m": curvature and curvature.m,
        "preconditioned_kappa": bowl.preconditioned.known_kappa
        if bowl and run.method.per_coordinate
        else None,
        "alpha": run.alpha,
        "beta": run.beta,
        "ridge": recipe.ridge,
        "batch_size": recipe.batch_size,
        "schedule": recipe.schedule,
        "max_stable_alpha": run.edge,
        "status": ending.status,
        "steps": ending.step,
        "stepped": ending.stepped,
        "settles_by": run.settles_by if run.converged or not run.closed_form else run.settling_forecast,
        "first_within": run.first_within,
        "work": end.work,
        "work_unit": run.method.work_unit or "gradient",
        "textbook": run.textbook,
        "forecast": run.forecast,
        "approximate": run.approximate,
        "loss": end.loss,
        "noise_floor": run.noise_floor,
        "level": run.level,
        "true_error": end.true_error,
        "columns": run.objective.names,
        "w": end.weights.tolist(),
        "notes": notes(run),
    }


def _columns(runs: Sequence[Run]) -> dict[str, Callable[[Run], str]]:
    """A column is there only if it says something of these runs."""

    def first_hit(run: Run) -> str:
        return run.count_text(run.finish().step) if run.converged else "–"

    def steps(run: Run) -> str:
        return run.count_text(run.reached) if run.converged else count(run.reached)

    def last_L(run: Run) -> str:
        return found.L_text if (found := _curvature(run)) else "–"

    curved = any(not run.objective.constant_curvature for run in runs)
    dips = any(run.converged and first_hit(run) != steps(run) for run in runs)
    offered: list[tuple[bool, str, Callable[[Run], str]]] = [
        (True, "basis", lambda run: run.basis),
        (True, "method", lambda run: plain(run.recipe.method)),
        (any(run.quadratic for run in runs), "κ at min" if curved else "κ", lambda run: run.kappa_text),
        (not any(run.quadratic for run in runs), "last L", last_L),
        (
            any(run.preconditioned_text != "–" for run in runs),
            "precond. κ",
            lambda run: run.preconditioned_text,
        ),
        (True, "α", lambda run: run.alpha_text),
        (True, "β", lambda run: run.beta_text),
        (any(run.recipe.ridge for run in runs), "ridge", lambda run: exact(run.recipe.ridge)),
        (
            any(run.recipe.batch_size for run in runs),
            "batch",
            lambda run: str(run.recipe.batch_size or "all"),
        ),
        (any(run.recipe.schedule != "constant" for run in runs), "schedule", lambda run: run.recipe.schedule),
        (any(run.closed_form for run in runs), "textbook", lambda run: run.count_text(run.textbook)),
        (any(run.closed_form or run.approximate for run in runs), "forecast", lambda run: run.forecast_text),
        (
            any(run.noise_floor for run in runs),
            "noise floor",
            lambda run: "–" if run.noise_floor is None else number(run.noise_floor),
        ),
        (dips, "first hit", first_hit),
        (True, "settles" if dips else "steps", steps),
        (any(run.work_text for run in runs), "work", lambda run: run.work_text or "–"),
        (
            curved or any(run.recipe.ridge for run in runs),
            "loss",
            lambda run: number(run.at(run.reached).loss, 6),
        ),
        (True, "status", lambda run: run.finish().status),
    ]
    return {heading: cell for shown, heading, cell in offered if shown}


def as_table(settings: Settings, runs: Sequence[Run]) -> list[str]:
    columns = _columns(runs)
    rows = [list(columns), *([cell(run) for cell in columns.values()] for run in runs)]
    noted = [f"{label}: {note}" for run, label in zip(runs, labels(runs), strict=True) for note in notes(run)]
    below = noted + _remarks(settings, runs)
    return [
        f"{settings.title} · {settings.rule_text}",
        "",
        *aligned(rows, left=2),
        *([""] if below else []),
        *below,
    ]
