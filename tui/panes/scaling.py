"""Steps against κ for each method, where κ and √κ show as two slopes."""

from functools import lru_cache
from math import ceil, log10

from condtui.core.errors import InputError
from condtui.core.explain.scaling import TRIAL_STEPS, slope, steps_against_kappa
from condtui.core.problems import with_kappa
from condtui.core.settings import Settings
from condtui.core.text import count
from condtui.tui.drawing import axes, inks
from condtui.tui.drawing.grid import Grid, Span
from condtui.tui.panes.lines import Line, Plot, draw_lines
from condtui.tui.panes.parts import footnote, marked, titled
from condtui.tui.state.frame import Frame
from condtui.tui.state.racers import Racer

_GUIDES = (("κ", 1.0), ("√κ", 0.5))


@lru_cache(maxsize=2)
def _tuned(settings: Settings, basis: str) -> Settings | None:
    """The settings less all that the study sets for itself, or None if κ cannot be changed."""
    try:
        with_kappa(settings, basis, 2)
    except InputError:
        return None
    kappa = {} if settings.problem == "network" else {"kappa": None}
    return settings.change(alpha=None, beta=None, max_steps=None, basis=None, method=settings.method, **kappa)


def draw(grid: Grid, frame: Frame) -> None:
    inside = titled(grid, "Steps against κ", note="this problem reshaped, each method tuned")
    run = frame.followed.run
    basis = run.basis if frame.settings.problem == "network" else "raw"
    settings = _tuned(frame.settings, basis)
    if settings is None or not settings.tol:
        why = (
            "With tolerance 0 no run ends." if settings else "This problem has no flat direction to stretch."
        )
        return inside.notice(why)
    decades = min(12, max(6, 3 * ceil(log10(run.quadratic.kappa) / 3)))
    found = frame.studies.latest(steps_against_kappa, settings, basis, decades, first=0.03) or {}
    own = {racer.run.recipe.method: racer for racer in frame.racers if racer.run.basis == run.basis}
    lines = [
        Line(((1, 1), (10.0**decades, 10.0 ** (decades * power))), name, None) for name, power in _GUIDES
    ]
    shown = {} if frame.veiled else found
    lines += [Line(points, "", own[method].slot) for method, points in shown.items()]
    # The lines run close together or coincide, so a name written beside one could be taken for another's.
    roomy = len(found) <= inside.height // 3
    key = _key({own[method]: slope(points) for method, points in shown.items()}, "slope " * roomy)
    if key and not roomy:
        inside, key = _beside(inside, key), ()
    dots = [
        Line(((racer.run.quadratic.kappa, max(racer.run.reached, 1)),), "", racer.slot)
        for racer in frame.racers
        if racer.run.converged and not frame.guessing
    ]
    x, y = axes.decades(0, decades, inside.width // 8), axes.decades(0, decades + 1, inside.height // 2 - 1)
    draw_lines(inside, frame, Plot(x, y, tuple(lines), run.quadratic.kappa, key, tuple(dots)))
    cut = any(len(points) < 13 for points in found.values()) and not frame.studies.pending
    notes = [
        f"κ → · left out: runs over {count(TRIAL_STEPS)} steps",
        "κ → · left out: long runs",
    ] * cut
    notes.append("κ → · markers: your runs" if dots and not frame.plain else "κ → · ┊ now")
    return footnote(grid, frame, [*notes, "κ →"], [("m", "methods")])


def _key(slopes: dict[Racer, float | None], word: str) -> tuple[Span, ...]:
    """Each method and its slope, the steepest first as on the chart."""
    ranked = sorted(slopes.items(), key=lambda item: -round(item[1] or 0, 2))
    names = [racer.run.recipe.method + " " for racer, _ in ranked]
    values = [word + ("–" if power is None else f"{round(power, 2) + 0:.2f}") for _, power in ranked]
    width = max(map(len, names), default=0) + max(map(len, values), default=0)
    return tuple(
        marked(racer.slot, name + value.rjust(width - len(name)))
        for (racer, _), name, value in zip(ranked, names, values, strict=True)
    )


def _beside(grid: Grid, key: tuple[Span, ...]) -> Grid:
    """Write the key down the right side, and return what is left for the chart."""
    left = grid.width - max(grid.measure(text) for text, _ in key)
    grid.put_right(grid.width, 0, "slope", inks.MUTED)
    if len(key) >= grid.height:
        kept = max(0, grid.height - 2)
        key = (*key[:kept], (f"  and {len(key) - kept} more", inks.MUTED))
    for y, entry in enumerate(key, 1):
        grid.put_spans(left, y, [entry])
    return grid.part(0, 0, left - 1, grid.height)
