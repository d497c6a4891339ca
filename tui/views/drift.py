"""The curvature along the way: L beside the most that the step size can bear, and κ where it is known."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.objectives.objective import Curvature
from condtui.core.runs import Run
from condtui.core.text import number
from condtui.tui.plots.description import (
    Axis,
    Curve,
    Guide,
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
from condtui.tui.views.frame import Entry, Frame
from condtui.tui.views.parts import around_followed, legend_of, log_axis, title_of
from condtui.tui.views.steps import diverges, extent, step_axis

_MOST_RUNS = 6
_NARROW = 44  # columns
# Values that span less than this factor get a linear axis.
_LINEAR_WITHIN = 30
# A diverging run's curvature may leave the axes once it is this many times its start or its edge.
_RUNAWAY = 4


def draw(frame: Frame, room: Room) -> tuple[Picture, ...]:
    entries, followed = around_followed(frame, _MOST_RUNS), frame.followed
    runs = tuple(entry.run for entry in entries)
    if all(run.objective.constant_curvature for run in runs):
        return (Message(title_of("Curvature"), "This loss is quadratic, so L and κ never change."),)
    known = frame.studies.latest(_readings, runs, tuple(map(extent, runs)), first=0.005)
    steepest, kappa = _curves(entries, followed, known, frame.hide_answers, frame.veiled)
    now = {entry: found for entry in entries if (found := entry.run.at(frame.step_of(entry)).curvature)}
    narrow = room.shared(2 if kappa[1] else 1).width < _NARROW
    plots = [_plot(frame, entries, "Steepest curvature", *steepest, {e: c.L for e, c in now.items()})]
    guide = next((mark for mark in steepest[1] if isinstance(mark, Guide)), None)
    if guide and not (narrow or frame.hide_answers):
        plots[0] = plots[0]._replace(caption=f"Dashed: {guide.label}, the edge of stability.")
    if kappa[1]:
        kappas = {entry: found.kappa for entry, found in now.items() if found.kappa}
        plots.append(_plot(frame, entries, "Condition number", *kappa, kappas))
        if not narrow and any(np.isnan(curve.y).any() for curve in kappa[1] if isinstance(curve, Curve)):
            plots[1] = plots[1]._replace(caption="Gaps: no bowl, so no κ.")
    if frame.hide_answers or followed not in now:
        return tuple(plots)
    if narrow and len(plots) == 1 and len(entries) > 1:  # it is their only legend, so it must stay
        return tuple(plots)
    readings = zip(plots, _in_words(now[followed]), strict=False)
    return tuple(_with_reading(plot, text, followed, narrow) for plot, text in readings)


def _readings(runs: tuple[Run, ...], extents: tuple[int, ...]) -> Iterator[tuple[int, ...] | None]:
    """Take the runs' readings in turn, so that their curves grow together. Yields how many each has."""
    waiting, rounds = list(runs), 0
    while waiting := [run for run in waiting if not run.follow_curvature(deadline=0)]:
        rounds += 1
        yield None if rounds % 64 else tuple(len(run.drift().steps) for run in runs)
    yield tuple(len(run.drift().steps) for run in runs)


def _plot(
    frame: Frame,
    entries: tuple[Entry, ...],
    title: str,
    y: Axis,
    still: tuple[Mark, ...],
    now: dict[Entry, float],
) -> Plot:
    heads = tuple(
        Marker(frame.step_of(entry), value, entry.ink, symbol_of(entry.ink)) for entry, value in now.items()
    )
    if frame.veiled:
        y = y._replace(ticks=())
    x, legend = step_axis(frame), legend_of(entries)
    return Plot(title_of(title), x, y, still, heads, frame.step, legend=legend, live=True)


def _in_words(curvature: Curvature) -> tuple[str, str]:
    L, kappa = f"L = {curvature.L_text}", f"κ = {curvature.kappa_text}" if curvature.kappa else "no κ here"
    return L.replace("= ≈", "≈ "), kappa.replace("= ≈", "≈ ")


def _with_reading(plot: Plot, text: str, entry: Entry, narrow: bool) -> Plot:
    """A narrow plot has no corner to spare, so the reading takes the legend's place."""
    if narrow:
        return plot._replace(legend=(Span(text, entry.ink),))
    return plot._replace(corner=(Span(f"{symbol_of(entry.ink)} {text}", entry.ink),))


@lru_cache(maxsize=2)
def _curves(
    entries: tuple[Entry, ...], followed: Entry, known: tuple[int, ...] | None, hidden: bool, veiled: bool
) -> tuple[tuple[Axis, tuple[Mark, ...]], ...]:
    """The height axis and the marks, for L and for κ."""
    steepest: list[Mark] = []
    kappas: list[Mark] = []
    held_L, held_kappa = [np.empty(0)], [np.empty(0)]
    for entry in sorted(entries, key=lambda entry: entry is followed):
        drift = entry.run.drift()
        if not len(drift.steps):
            continue
        steps, kappa = drift.steps.astype(float), drift.L / drift.m
        steepest.append(Curve(steps, drift.L, entry.ink, steps=steps))
        most = np.inf
        if diverges(entry.run):
            most = _RUNAWAY * max(drift.L[0], _bearable(entry.run, 0) or 0)
        seen = slice(1 if veiled else None)  # room for what is to come would give it away
        held_L.append(np.minimum(drift.L[seen], most))
        if np.isfinite(kappa).any():
            kappas.append(Curve(steps, kappa, entry.ink, steps=steps))
            held_kappa.append(kappa[seen])
    if edge := _bearable(followed.run, 0):
        steepest.insert(0, _edge(followed, edge, entries, hidden))
        held_L.append(np.array([edge]))
    return (_height(held_L, "L"), tuple(steepest)), (
        _height(held_kappa, "κ"),
        tuple(kappas),
    )


def _bearable(run: Run, step: int) -> float | None:
    """The L above which this step's α is unstable. A method that rescales the gradient has no such L."""
    theory, alpha = run.method.theory, run.alpha_at(step)
    return theory.edge(run.beta) / alpha if theory and alpha and not run.method.per_coordinate else None


def _edge(entry: Entry, edge: float, entries: tuple[Entry, ...], hidden: bool) -> Mark:
    run = entry.run
    assert run.method.theory is not None
    name = run.method.theory.edge_formula.replace("L", "α") if run.beta else "2/α"
    shared = all(_bearable(other.run, 0) == edge for other in entries)
    colour = Role.TEXT if shared else entry.ink
    if run.recipe.schedule == "constant":
        return Guide("y", edge, name if hidden else f"{name} = {number(edge, 3)}", colour)
    steps = np.unique(np.geomspace(1, run.reached + 1, 100).astype(int) - 1)
    heights = np.array([_bearable(run, step) or np.nan for step in steps.tolist()])
    return Curve(steps.astype(float), heights, colour, name, dashed=True)


def _height(held: list[Floats], label: str) -> Axis:
    values = np.concatenate(held)
    values = values[(values > 1e-300) & (values < 1e300)]
    if not values.size:
        return Axis(0, 1, label)
    if values.max() < _LINEAR_WITHIN * values.min():
        return Axis(0, 1.1 * float(values.max()), label)
    return log_axis(values, label)
