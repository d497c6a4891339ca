"""κ against what causes it: a column's units, the bowl's angle, or a network's depth."""

from functools import lru_cache
from itertools import count

import numpy as np

from condtui.core.explain.scaling import Pairs
from condtui.core.explain.sweep import Sweep, kappas, sweep_for
from condtui.tui.plots.description import Axis, Guide, Message, Picture, Plot, Room, Span
from condtui.tui.views.frame import Frame
from condtui.tui.views.parts import curve_through, decades_axis, head_start, title_of

# The lines that stand for a method and not for a basis.
_METHODS = {"gd": "κ, which gd feels", "jacobi": "preconditioned κ"}
_sweep_for = lru_cache(maxsize=2)(sweep_for)


def draw(frame: Frame, room: Room) -> tuple[Picture, ...]:
    sweep = _sweep_for(frame.settings, frame.column)
    if sweep is None:
        return (Message(title_of("κ against units"), "There is no column to rescale. Raise the degree."),)
    found = (
        frame.studies.latest(
            kappas, sweep.bowls, sweep.rest, sweep.column, sweep.values, first=head_start(frame)
        )
        or {}
    )
    lines = tuple(zip(found, _colours(frame, list(found)), found.values(), strict=True))
    return (_plot(sweep, lines, _caption(frame, sweep), frame.veiled, frame.hide_answers),)


def _caption(frame: Frame, sweep: Sweep) -> str:
    if frame.hide_answers:
        return ""
    if any(frame.settings.ridge):
        return f"{sweep.moral} This leaves out the ridge."
    return sweep.moral + ("" if frame.followed.run.objective.constant_curvature else " This κ is at step 0.")


def _colours(frame: Frame, names: list[str]) -> list[int]:
    """Those of the runs that the lines are about, whether or not they are in the race."""
    entries = frame.racing[::-1]
    racing = {name: entry.colour for entry in entries for name in (entry.run.basis, entry.run.recipe.method)}
    spare = (colour for colour in count() if all(colour != entry.colour for entry in entries))
    return [racing[name] if name in racing else next(spare) for name in names]


@lru_cache(maxsize=2)
def _plot(
    sweep: Sweep, lines: tuple[tuple[str, int, Pairs], ...], caption: str, veiled: bool, hidden: bool
) -> Plot:
    curves = [curve_through(points, colour) for _, colour, points in lines]
    y = decades_axis(np.concatenate([[1, 5], *(curve.y for curve in curves)]), "κ")
    low, high = sweep.values[0], sweep.values[-1]
    if sweep.logarithmic:
        x = Axis(low, high, sweep.across, "log", sweep.unit)
    elif sweep.unit == "°":
        x = Axis(low, high, sweep.across, ticks=tuple((angle, f"{angle}°") for angle in range(0, 91, 15)))
    else:
        x = Axis(0, high, sweep.across, whole=True)
    ranked = sorted(lines, key=lambda line: -max(kappa for _, kappa in line[2]))
    return Plot(
        title_of(sweep.title),
        x,
        Axis(1, y.high, "κ", "log", ticks=() if hidden else None),
        (Guide("x", sweep.current, "now"), *(() if veiled else curves)),
        legend=tuple(
            Span(_METHODS.get(name, name), colour) for name, colour, _ in (lines if veiled else ranked)
        ),
        caption=caption,
    )
