"""Plain statements for runs whose counts need one: no convergence, no precision, or a false finish."""

from condtui.core.runs import Run, Status
from condtui.core.text import count, counted, number, rounded_down


def edge_name(run: Run) -> str:
    if size := run.recipe.batch_size:
        return f"for batches of {count(size)}"
    formula = run.method.theory.edge_formula if run.beta and run.method.theory else "2/L"
    return formula if run.objective.constant_curvature else f"at the minimum, {formula}"


def crossed_limit(run: Run) -> str:
    """The limit is rounded down, so that it is safe to type."""
    assert run.edge is not None
    limit = number(rounded_down(run.edge * (1 - 1e-9)))
    joint = "," if run.recipe.batch_size else " ="
    return f"α = {run.alpha_text} is past the stability limit {edge_name(run)}{joint} {limit}"


def diverging(run: Run) -> bool:
    """Known to blow up: by its closed form, or since it has."""
    if run.ending and run.ending.status is Status.DIVERGED:
        return True
    return run.closed_form and run.unstable and run.settling_forecast is None


def obstacle(run: Run) -> str | None:
    """Why this run cannot be expected to converge, if it cannot."""
    if run.converged or (run.closed_form and run.settling_forecast is not None):
        return None
    if not run.objective.has_minimum:
        return "The loss has no minimum, so there is nowhere to arrive."
    if run.alpha == 0:
        return "α is 0, so the weights never move."
    if run.unstable:
        return crossed_limit(run) + "."
    if run.on_edge:
        return f"α is exactly on the stability limit {edge_name(run)}, so the bounce never dies down."
    if not run.tol:
        return "The tolerance is 0, so the run never stops by itself."
    if run.closed_form and (felt := run.coordinates.felt) and not felt.resolved:
        return "κ is past what double precision resolves, so no count can be forecast."
    return None


def _reading(run: Run, verb: str, value: float) -> str:
    if run.recipe.stop == "weights":
        return f"the coefficients' error {verb} {number(value, 2)} of their size"
    return f"the {run.measure} {verb} {number(value, 2)} of its start"


def shortfall(run: Run) -> str | None:
    """Where a run that has ended short of the tolerance was left."""
    if not (run.ending and run.tol and run.alpha != 0) or run.on_edge:
        return None
    end = run.at(run.reached)
    if run.quadratic and -end.gap > run.tol * run.criterion.at_start and run.criterion.on_loss:
        return (
            f"It found a lower valley than the one it was racing to: its loss is {number(end.loss)}, against "
            f"{number(run.objective.least_loss)}. Start from its weights to race there."
        )
    if run.level is not None:
        floor = " That is its noise floor." if run.recipe.batch_size and not run.unstable else ""
        return f"It has stopped improving: {_reading(run, 'hovers near', run.level)}.{floor}"
    if run.ending.status is not Status.STEP_LIMIT or run.closed_form:
        return None
    left = f"{_reading(run, 'is', end.reading)} after {counted(run.reached)}"
    way_on = " --max-steps makes it go on." if run.recipe.max_steps is None else ""
    if run.reached < run.limit:
        return f"It crawls: {left}, and at this pace it needs far more than {count(run.limit)}.{way_on}"
    return f"It had not settled when it was stopped: {left}.{way_on}"


def passing_through(run: Run) -> str | None:
    """What follows the first crossing, when the run does not simply stay within the tolerance."""
    if not (run.converged and run.ending and run.criterion.first):
        return None
    if run.unstable and run.closed_form:
        return f"It arrives only because it starts with no steep error: {crossed_limit(run)}."
    if not run.settling_is_exact and not run.approximate:
        return f"It settles by step {count(run.reached)}, and may do so sooner."
    if run.count_text(run.ending.step) != run.settles_text:
        first = run.count_text(run.ending.step)
        return f"It only passes through the tolerance at step {first}, and settles at {run.settles_text}."
    return None


def weak_search(run: Run) -> str | None:
    if not (run.search_arrived or run.converged or run.recipe.batch_size) and run.tol:
        return "The search for α stopped short of the tolerance, so another α may do better."
    return None


def notes(run: Run) -> list[str]:
    ended = " ".join(filter(None, (shortfall(run), weak_search(run))))
    return [note for note in (obstacle(run), passing_through(run), ended) if note]


def afterwards(run: Run) -> str | None:
    """What a settled run would do if it were left running, where that is a surprise."""
    settled = run.converged and run.recipe.schedule == "constant" and run.quadratic
    return run.method.afterwards if settled else None
