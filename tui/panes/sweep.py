"""κ against what causes it: a column's units, the bowl's angle, or a network's depth."""

from functools import lru_cache
from math import ceil, log10

from condtui.core.explain.sweep import kappas, sweep_for
from condtui.tui.drawing import axes, inks
from condtui.tui.drawing.grid import Grid, Span
from condtui.tui.panes.lines import Line, Plot, draw_lines
from condtui.tui.panes.parts import footnote, marked, titled
from condtui.tui.state.frame import Frame
from condtui.tui.state.racers import slots

_NAMES = {"gd": "κ, which gd feels", "jacobi": "preconditioned κ"}
_sweep_for = lru_cache(maxsize=2)(sweep_for)


def draw(grid: Grid, frame: Frame) -> None:
    problem = frame.settings.problem
    if problem != "bowl" and not frame.column:
        return titled(grid, "κ against units").notice("There is no column to rescale. Raise the degree.")
    sweep = _sweep_for(frame.settings, frame.column)
    inside = titled(grid, sweep.title)
    moral = "" if frame.slide else sweep.moral  # a lecture draws its own
    caption = inside.part(1, 0, inside.width - 2, inside.height)
    rows = len(caption.wrap([(moral, inks.MUTED)])) if moral else 0
    caption.paragraph(inside.height - rows, [(moral, inks.MUTED)])
    found = (
        frame.studies.latest(kappas, sweep.bowls, sweep.rest, sweep.column, sweep.values, first=0.03) or {}
    )
    lines = []
    for index, (name, points) in enumerate(() if frame.veiled else found.items()):
        place = (0.5, 0.25)[index % 2] if problem == "bowl" else 0.85
        lines.append(Line(points, _NAMES.get(name, name), _slot(frame, name, list(found)), place))
    key: tuple[Span, ...] = ()
    if len(lines) > 2:  # a name between two lines could be either's
        lines.sort(key=lambda line: -line.points[-1][1])
        key = tuple(marked(line.slot or 0, line.name) for line in lines)
        lines = [line._replace(name="") for line in lines]
    low, high = sweep.values[0], sweep.values[-1]
    if sweep.logarithmic:
        x = axes.decades(round(log10(low)), round(log10(high)), inside.width // 9, sweep.unit)
    else:
        x = axes.linear(0, high, inside.width // 9, sweep.unit, 15 if problem == "bowl" else None)
    top = max((kappa for points in found.values() for _, kappa in points), default=10)
    y = axes.decades(0, ceil(log10(top) + 0.2), (inside.height - rows) // 2 - 1)
    above_caption = inside.part(0, 0, inside.width, inside.height - rows)
    draw_lines(above_caption, frame, Plot(x, y, tuple(lines), sweep.current, key))
    across = {"bowl": "angle", "network": "depth"}.get(problem, "factor on the column")
    return footnote(grid, frame, [f"{across} → · ┊ now"], [("m", "methods")] * (problem == "bowl"))


def _slot(frame: Frame, name: str, names: list[str]) -> int:
    """The colour of the run that a line is about, whether or not it is in the race."""
    for racer in frame.racers:
        if name in (racer.run.basis, racer.run.recipe.method):
            return racer.slot
    pairs = [("raw", each) if each in _NAMES else (each, "gd") for each in names]
    return slots(pairs)[pairs[names.index(name)]]
