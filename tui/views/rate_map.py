"""The map: the textbook count for every α and β, with the edge of stability and the tuned pair."""

from functools import lru_cache, partial
from math import log

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.explain.rates import RatePlane
from condtui.core.objectives.quadratic import RESOLVED_KAPPA, spell_kappa
from condtui.core.runs import Run
from condtui.core.settings import Settings
from condtui.core.text import count, number
from condtui.tui.plots.description import (
    Axis,
    Changes,
    Curve,
    Mark,
    Marker,
    Message,
    Picture,
    Plot,
    Role,
    Room,
    Shading,
    Span,
    symbol_of,
)
from condtui.tui.views.frame import Frame
from condtui.tui.views.parts import title_of

# Each level takes up to about this many times the fewest steps that the map has room to show.
_LEVELS = np.array([1.5, 3, 6, 12, 30, 100])
_MOST_BETA = 0.99


def draw(frame: Frame, room: Room) -> tuple[Picture, ...]:
    followed, run = frame.followed, frame.followed.run
    plane = RatePlane.of(run)
    if plane is None:
        return (Message(title_of("Map"), "This loss has no known minimum, so there is no rate to map."),)
    title = title_of(f"Steps by α and β, {plane.method.title}")
    if plane.kappa > RESOLVED_KAPPA:
        return (Message(title, "κ is past what double precision resolves, so there is no rate to map."),)
    log_goal = log(min(frame.settings.tol or 1e-6, 0.9)) / (2 if frame.settings.stop == "loss" else 1)
    markers = [
        Marker(*place, entry.ink, symbol_of(entry.ink), entry.label)
        for entry in sorted(frame.racing, key=lambda entry: entry is not followed)
        if entry.run.objective is run.objective and (place := plane.place_of(entry.run))
    ]
    plot = Plot(
        title,
        Axis(0, _widest(plane), "α·L"),
        Axis(0, 1, "momentum β"),
        () if frame.veiled else _landscape(plane, log_goal, frame.hide_answers),
        () if frame.veiled else tuple(markers),
        corner=() if frame.hide_answers else (Span(f"κ = {spell_kappa(plane.kappa)}", followed.ink),),
        caption=_caveat(run) or ("" if frame.fine else "Click to move there."),
        pick=partial(_move_to, frame.settings, run, plane),
        nudge=partial(_nudge, frame.settings, run, plane),
    )
    return (plot,)


def _widest(plane: RatePlane) -> float:
    """A little past the largest α·L that is stable for any β."""
    return max(plane.edge(0), plane.edge(1)) + 0.2


def _caveat(run: Run) -> str:
    if run.recipe.batch_size or run.recipe.schedule != "constant":
        return "Textbook counts for a full batch and a constant α."
    if not run.objective.constant_curvature:
        return "Estimates, from L and κ at the minimum."
    return ""


@lru_cache(maxsize=2)
def _landscape(plane: RatePlane, log_goal: float, hidden: bool) -> tuple[Mark, ...]:
    tuned = plane.tuned
    # With a large κ the tuned pair is in a sliver along the top, and levels counted from it would not show.
    best = tuned if tuned[1] <= _MOST_BETA else (0.99 * plane.edge(_MOST_BETA), _MOST_BETA)
    fewest = float(plane.steps(np.array(best[0]), np.array(best[1]), log_goal))
    limits = [int(float(f"{steps:.2g}")) for steps in np.ceil(fewest * _LEVELS)]

    def levels(alpha_L: Floats, beta: Floats) -> Floats:
        steps = plane.steps(alpha_L, np.minimum(beta, 1 - 1e-9), log_goal)
        return np.where(np.isfinite(steps) | (alpha_L <= 0), np.searchsorted(limits, steps), np.nan)

    key = (*(f"≤{count(steps) if steps < 1e5 else number(steps, 2)}" for steps in limits), "more")
    betas = np.linspace(0, 1, 41)
    edge = np.array([plane.edge(beta) for beta in betas.tolist()])
    if hidden:
        return (Shading(levels, "heat"),)
    row = 0.25 if edge[-1] > edge[0] else 0.75
    return (
        Shading(levels, "heat", key),
        Curve(edge, betas, Role.BAD),
        Marker(*tuned, Role.STRONG, "★", "tuned"),
        Marker(0.4 * _widest(plane) + 0.6 * plane.edge(row), row, Role.BAD, label="diverges"),
    )


def _move_to(settings: Settings, run: Run, plane: RatePlane, alpha_L: float, beta: float) -> Changes:
    """The options that put the followed run, or its twin with momentum, at this place."""
    alpha_L, beta = min(max(alpha_L, 0.01), _widest(plane)), round(min(max(beta, 0), _MOST_BETA), 2)
    # The L of "1/L" is the one at the start, which on a curved loss is not the map's.
    changes: Changes = {"alpha": number(round(alpha_L, 2) * plane.unit_L / plane.L, 3) + "/L"}
    if beta == 0 and plane.place_of(run) and not run.method.has_beta:
        return changes
    name = plane.method.name
    methods = [*settings.method] if name in settings.method else [*settings.method, name]
    return changes | {"beta": beta, "method": methods, "follow": f"{run.basis}:{name}"}


def _nudge(settings: Settings, run: Run, plane: RatePlane, across: int, up: int) -> Changes:
    alpha_L, beta = plane.place_of(run) or (1.0, 0.0)
    stride = 0.01 if beta + 0.001 * up > 0.9 else 0.05
    if across:
        alpha_L = round(alpha_L * 10 + across) / 10
    if up:
        beta = round(beta / stride + up) * stride
    return _move_to(settings, run, plane, alpha_L, beta)
