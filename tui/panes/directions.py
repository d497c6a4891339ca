"""Error by direction: a bar for each, with its eigenvalue and what a step multiplies it by."""

from functools import lru_cache
from math import isfinite, log10
from typing import NamedTuple

import numpy as np

from condtui.core.explain.motion import in_columns, last_factors, motions, steepness
from condtui.core.linear_run import LinearRun
from condtui.core.run import Run
from condtui.core.text import factor, number
from condtui.tui.drawing import inks
from condtui.tui.drawing.grid import Grid
from condtui.tui.drawing.raster import bar
from condtui.tui.panes.parts import footnote, ink_of, titled
from condtui.tui.state.frame import Frame


class Row(NamedTuple):
    direction: int
    name: str
    columns: str
    factor: str  # empty, like the motion, where it changes from step to step
    motion: str


def draw(grid: Grid, frame: Frame) -> None:
    racer, run = frame.followed, frame.followed.run
    inside = titled(grid, "Error by direction", racer)
    bowl, step = run.quadratic, frame.step_of(racer)
    total = len(bowl.eigenvalues)
    if inside.height < 1:
        return
    # Each direction gets a line, and with more room one for its bar, one for its columns and one of air.
    lines = 4 if inside.height >= 4 * total - 1 else max(1, inside.height // total)
    rows = _rows(run, inside.height)
    errors, start = np.abs(run.errors(step)), float(np.linalg.norm(bowl.start_errors)) or 1.0
    decades = max(2, -log10(run.recipe.tol or 1e-16) / (2 if run.gauge.on_loss else 1) + 1)
    observed = last_factors(run, step) if not rows[0].factor else None
    top = (inside.height - lines * len(rows) + (lines == 4)) // 2
    after_names = max(inside.measure(row.name) for row in rows) + 2
    for place, row in enumerate(rows):
        y, error = top + place * lines, float(errors[row.direction]) / start
        last = float(observed[row.direction]) if observed is not None else 0.0
        times = row.factor or (f"× {factor(last)}" if isfinite(last) else "")
        share = 1 + log10(error) / decades if error > 0 else 0
        inside.put(1, y, row.name, inks.TEXT)
        if lines == 1:
            inside.put_right(inside.width - 1, y, times, inks.STRONG)
            room = inside.width - max(10, inside.measure(times) + 2) - after_names
            inside.put(after_names, y, bar(share, room), ink_of(racer))
            continue
        gone = (
            row.motion and share <= 0 and errors[row.direction] < 1e-4 * abs(bowl.start_errors[row.direction])
        )
        worded = f"{'gone' if gone else row.motion} {times}"
        fits = after_names + inside.measure(worded) < inside.width
        inside.put_right(inside.width - 1, y, worded if fits else times, inks.STRONG)
        inside.put(1, y + 1, "·" * (inside.width - 10), inks.FAINT)
        inside.put(1, y + 1, bar(share, inside.width - 10), ink_of(racer))
        inside.put_right(inside.width - 1, y + 1, number(error, 2) if error > 1e-30 else "≈0", inks.MUTED)
        if lines > 2:
            inside.put(1, y + 2, row.columns, inks.MUTED, inside.width - 2)
    some = f"{len(rows)} of {total} · " * (len(rows) < total)
    times = "× each step" if rows[0].factor else "× last step"
    footnote(grid, frame, [f"{some}bars: distance, log scale · {times}", f"{some}log bars · {times}", some])


@lru_cache(maxsize=2)
def _rows(run: Run, most: int) -> list[Row]:
    """From the steepest to the flattest, evenly picked if there are too many."""
    bowl = run.quadratic
    indices = np.unique(np.linspace(0, len(bowl.eigenvalues) - 1, min(most, len(bowl.eigenvalues))).round())
    # A preconditioned run has fixed factors too, but along other directions than these.
    linear = run if isinstance(run, LinearRun) and not run.method.per_coordinate else None
    kinds = motions(linear) if linear else []
    rows = []
    for index in map(int, indices[::-1]):
        place = steepness(bowl, index).replace("middle", "")
        known = bowl.known_kappa or bowl.eigenvalues[index] > bowl.L * 1e-26
        name = f"{place:<5} λ {number(bowl.eigenvalues[index], 3) if known else '≈0'}"
        fixed = f"× {factor(linear.modes.factors[index], linear.modes.log_rates[index])}" if linear else ""
        if linear and kinds[index] == "rings":  # its sign turns as it goes
            fixed = f"× ±{factor(abs(linear.modes.factors[index]), linear.modes.log_rates[index])}"
        rows.append(Row(index, name, in_columns(bowl, index), fixed, kinds[index].value if linear else ""))
    return rows
