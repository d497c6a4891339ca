"""Steps against κ for each method, where κ and √κ show as two slopes."""

from functools import lru_cache
from math import ceil, log10

import numpy as np

from condtui.core.errors import InputError
from condtui.core.explain.scaling import KAPPAS, TRIAL_STEPS, Pairs, Reshaping, slope, steps_against_kappa
from condtui.core.objectives.objective import Objective
from condtui.core.settings import Settings
from condtui.core.text import count
from condtui.tui.plots.description import (
    Axis,
    Curve,
    Mark,
    Marker,
    Message,
    Picture,
    Plot,
    Role,
    Room,
    Span,
    symbol_of,
)
from condtui.tui.views.frame import Frame
from condtui.tui.views.parts import curve_through, head_start, title_of

_TITLE = title_of("Steps against κ")
_POWERS = (("κ", 1.0), ("√κ", 0.5))


def draw(frame: Frame, room: Room) -> tuple[Picture, ...]:
    followed = frame.followed.run
    bowl, reshaping = followed.objective.at_minimum, _reshaping(frame.settings, followed.objective)
    if bowl is None or not followed.objective.constant_curvature:
        return (Message(_TITLE, "Only a quadratic loss has one κ to count steps against."),)
    if reshaping is None:
        return (Message(_TITLE, "This problem has no flat direction to stretch."),)
    if not frame.settings.tol:
        return (Message(_TITLE, "With tolerance 0 no run ends."),)
    decades = min(12, max(6, 3 * ceil(log10(bowl.kappa) / 3)))
    first = head_start(frame)
    found = (
        None if frame.veiled else frame.studies.latest(steps_against_kappa, reshaping, decades, first=first)
    )
    counts, cut_short = found or ({}, False)
    # Each method's line has the colour of its run in the followed basis.
    inks = {
        entry.run.recipe.method: entry.colour
        for entry in frame.racing[::-1]
        if entry.run.basis == followed.basis
    }
    lines = tuple((method, inks.get(method, 0), points) for method, points in counts.items())
    still, legend = _lines(lines, decades, frame.hide_answers)
    yours = [
        Marker(at.kappa, max(entry.run.settles_by, 1), entry.ink, symbol_of(entry.ink))
        for entry in frame.racing
        if entry.run.settles_by is not None
        and (at := entry.run.objective.at_minimum)
        and not frame.hide_answers
    ]
    caption = "Lines: this problem reshaped, each method tuned." + (" Symbols: your runs." if yours else "")
    if cut_short:
        caption += f" A line ends where its method has not arrived in {count(TRIAL_STEPS)} steps."
    x = Axis(1, 10.0**decades, "κ", "log")
    y = Axis(1, 10.0 ** (decades + 1), "steps", "log", ticks=() if frame.hide_answers else None)
    return (Plot(_TITLE, x, y, still, tuple(yours), legend=legend, caption=caption),)


@lru_cache(maxsize=2)
def _reshaping(settings: Settings, objective: Objective) -> Reshaping | None:
    """None if κ cannot be changed."""
    if not objective.constant_curvature:
        return None
    reshaping = Reshaping.of(settings, objective)
    return reshaping if _stretches(reshaping) else None


@lru_cache(maxsize=2)
def _stretches(reshaping: Reshaping) -> bool:
    try:
        reshaping.at(2)
    except InputError:
        return False
    return True


@lru_cache(maxsize=2)
def _lines(
    lines: tuple[tuple[str, int, Pairs], ...], decades: int, hidden: bool
) -> tuple[tuple[Mark, ...], tuple[Span, ...]]:
    """The curves, and a legend with each one's slope, the steepest first as on the chart.

    The lines run close together or coincide, so a name written beside one could be taken for another's.
    """
    kappas = np.logspace(0, decades, KAPPAS)
    marks = [Curve(kappas, kappas**power, Role.MUTED, name, 0.9, dashed=True) for name, power in _POWERS]
    marks += [curve_through(points, colour) for _, colour, points in lines if points]
    legend = []
    for method, colour, points in sorted(lines, key=lambda line: -round(slope(line[2]) or 0, 2)):
        power = None if hidden else slope(points)
        legend.append(Span(method if power is None else f"{method}, slope {round(power, 2) + 0:.2f}", colour))
    return tuple(marks), tuple(legend)
