"""Error by direction: a bar for each, with its curvature and what a step multiplies it by."""

from functools import lru_cache
from math import isfinite, log10

import numpy as np

from condtui.core.explain.motion import Directions, Motion, directions_at, in_columns, steepness
from condtui.core.objectives.quadratic import Quadratic
from condtui.core.runs import Run
from condtui.core.text import factor, number
from condtui.tui.plots.description import Listing, Message, Meter, Picture, Role, Room, Span
from condtui.tui.views.frame import Frame

_HEADER = "", "curvature", "columns", "error, log scale", "", "", "each step"
_LAMBDA, _COLUMNS, _ERROR, _MOTION, _FACTOR = 1, 2, 4, 5, 6


def draw(frame: Frame, room: Room) -> tuple[Picture]:
    entry, run = frame.followed, frame.followed.run
    title = Span("Error by direction  ", Role.STRONG), entry.name
    step = frame.step_of(entry)
    found = directions_at(run, step)
    if found is None:
        return (Message(title, "The loss does not curve upwards in every direction here."),)
    bowl, total = found.bowl, len(found.errors)
    names = _names(bowl, max(room.height - (1 if room.height < 6 else 2), 1))
    start = float(np.linalg.norm(bowl.start_errors)) or 1.0
    decades = max(2, -log10(run.recipe.tol or 1e-16) / (2 if run.recipe.stop == "loss" else 1) + 1)
    rows: list[tuple[Span | Meter, ...]] = []
    for index, (place, curvature, columns) in names.items():
        error = abs(float(found.errors[index])) / start
        share = 1 + log10(error) / decades if error > 0 else 0
        gone = share <= 0 and abs(found.errors[index]) <= 1e-4 * abs(bowl.start_errors[index])
        # These keep one width, so that the bars hold still.
        amount = (number(error, 2) if error > 1e-30 else "≈0").rjust(7)
        motion = ("gone" if gone else found.motions[index] or "").ljust(8)
        cells: list[Span | Meter] = [
            Span(place),
            Span(curvature, Role.MUTED),
            Span(columns, Role.MUTED),
            Meter(share, entry.ink),
        ]
        cells += [Span(amount, Role.MUTED), Span(motion, Role.STRONG), Span(_factor(run, step, found, index))]
        rows.append(tuple(cells))
    corner = (Span(f"{len(names)} of {total}", Role.MUTED),) if len(names) < total else ()
    if frame.hide_answers:
        return (Listing(title, tuple((row[0], row[3]) for row in rows), ("", _HEADER[3]), corner=corner),)
    header = _HEADER if run.modes else (*_HEADER[:-1], "last step")
    optional = _COLUMNS, _ERROR, _LAMBDA, _FACTOR
    return (Listing(title, tuple(rows), header, (_ERROR, _FACTOR), optional, corner),)


@lru_cache(maxsize=2)
def _names(bowl: Quadratic, most: int) -> dict[int, tuple[str, str, str]]:
    """From the steepest to the flattest, evenly picked if there are too many."""
    names = {}
    for index in map(
        int, np.linspace(len(bowl.eigenvalues) - 1, 0, min(most, len(bowl.eigenvalues))).round()
    ):
        known = bowl.known_kappa or bowl.eigenvalues[index] > bowl.L * 1e-26
        curvature = f"λ {number(bowl.eigenvalues[index], 3) if known else '≈0'}"
        names[index] = steepness(bowl, index).replace("middle", ""), curvature, in_columns(bowl, index)
    return names


def _factor(run: Run, step: int, found: Directions, index: int) -> str:
    if run.modes:
        fixed, rate = run.modes.factors[index], run.modes.log_rates[index]
        # Where it rings, its sign turns as it goes.
        return (
            f"× ±{factor(abs(fixed), rate)}"
            if found.motions[index] is Motion.RINGS
            else f"× {factor(fixed, rate)}"
        )
    observed = run.at(step).factors
    return (
        f"× {factor(observed[index])}" if observed is not None and isfinite(observed[index]) else ""
    ).rjust(12)
