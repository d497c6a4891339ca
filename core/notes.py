"""Plain statements for runs whose counts need one: no convergence, no precision, or a false finish."""

from typing import TypeGuard

from condtui.core.linear_run import LinearRun
from condtui.core.run import Run
from condtui.core.stepped_run import SteppedRun
from condtui.core.text import count, number


def edge_formula(run: LinearRun) -> str:
    if not run.beta:
        return "2/L"
    return "2(1+β)/((1+2β)L)" if run.recipe.method == "nesterov" else "2(1+β)/L"


def crossed_limit(run: LinearRun) -> str:
    digits = next((d for d in range(4, 17) if number(run.alpha, d) != number(run.edge, d)), 17)
    return (
        f"α = {number(run.alpha, digits)} is past the stability limit "
        f"{edge_formula(run)} = {number(run.edge, digits)}"
    )


def diverging(run: Run) -> TypeGuard[LinearRun]:
    """Past the stability limit, and not saved by meeting the tolerance first."""
    return isinstance(run, LinearRun) and run.unstable and not run.converged


def obstacle(run: Run) -> str | None:
    """Why this run cannot be expected to converge, if it cannot."""
    if run.forecast is not None or run.converged:
        return None
    if run.alpha == 0:
        return "α is 0, so the weights never move."
    if isinstance(run, LinearRun) and run.unstable:
        return crossed_limit(run) + "."
    if isinstance(run, LinearRun) and run.on_edge:
        return f"α is exactly on the stability limit {edge_formula(run)}, so the bounce never dies down."
    if not run.recipe.tol:
        return "The tolerance is 0, so the run never stops by itself."
    if not run.coordinates.felt.resolved:
        return "κ is past what double precision resolves, so no count can be forecast."
    return None


def only_passes(run: Run) -> bool:
    """Whether a run that has met the tolerance is known to leave it again."""
    if not isinstance(run, LinearRun):
        return isinstance(run, SteppedRun) and run.leaves_at is not None
    if run.forecast is None or not (run.beta or run.unstable) or run.approximate:
        return False
    return run.settling is None or (run.settling[1] and run.settling[0] > run.forecast)


def passing_through(run: Run) -> str | None:
    """What follows the first crossing, when the run does not simply stay within the tolerance."""
    if only_passes(run):
        if isinstance(run, SteppedRun) and run.leaves_at:
            return (
                f"It only passes through the tolerance: at step {count(run.leaves_at)} it is outside again."
            )
        if isinstance(run, LinearRun) and run.settling:
            first, last = run.count_text(run.forecast), count(run.settling[0])
            return f"It only passes through the tolerance at step {first}, and settles at {last}."
        return "It only passes through the tolerance, and never settles."
    if not isinstance(run, LinearRun) or not (run.beta or run.unstable) or not run.gauge.at_start:
        return None
    if run.unstable and run.settling:
        return f"It arrives only because it starts with no steep error: {crossed_limit(run)}."
    if run.settling and (run.forecast is None or not (run.settling[1] or run.approximate)):
        return f"It settles by step {count(run.settling[0])}."
    return None


def weak_search(run: Run) -> str | None:
    if isinstance(run, SteppedRun) and not run.search_arrived and run.recipe.tol:
        return "The search for α stopped short of the tolerance, so another α may do better."
    return None


def notes(run: Run) -> list[str]:
    return [note for note in (obstacle(run), passing_through(run), weak_search(run)) if note]
