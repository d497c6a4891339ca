"""The counts: κ, and the textbook, forecast and measured steps, for each run."""

from collections.abc import Callable
from functools import lru_cache
from math import ceil

from condtui.core.notes import only_passes
from condtui.core.run import Run
from condtui.core.stopping import Status
from condtui.core.text import count, number
from condtui.tui.drawing import inks
from condtui.tui.drawing.grid import Grid, Span
from condtui.tui.panes.parts import ink_of
from condtui.tui.panes.table import Column, draw_table, in_view
from condtui.tui.state.frame import Frame
from condtui.tui.state.racers import Racer

_ENDINGS = {
    Status.CONVERGED: (" ✓", inks.STRONG),
    Status.DIVERGED: (" diverged", inks.BAD),
    Status.STEP_LIMIT: (" limit", inks.BAD),
}


def height(frame: Frame, room: int) -> int:
    return min(1 + len(frame.racers) + len(frame.ghosts), room)


def draw(grid: Grid, frame: Frame) -> None:
    everyone = (*frame.racers, *frame.ghosts)
    racers = tuple(in_view(frame, everyone, grid.height - 1))
    arriving = [racer for racer in everyone if racer.run.converged]
    arrived = len(arriving) > 1 and all(racer.ghost or racer.run.over_by(frame.step) for racer in arriving)
    slowest = max(racer.run.reached for racer in arriving) if arrived else 0
    columns = list(_fixed_columns(racers, frame.guessing))
    widest = max(len(count(min(racer.run.reached, 10**9))) for racer in racers)
    columns.append(Column("steps  ", [_measured(racer, frame) for racer in racers], 0, widest + 2))
    if len(everyone) > 1 and not frame.guessing:
        columns.append(Column("speed-up", [_gain(racer, slowest) for racer in racers], 1))
    end = draw_table(grid, frame, racers, len(everyone), columns)
    room = min(grid.width - end - 5, 100)
    longest = max(racer.run.reached for racer in everyone) or 1
    if room >= 15 and not frame.guessing and all(racer.run.ending for racer in everyone):
        grid.put(end + 3, 0, "steps, to scale", inks.MUTED)
        for y, racer in enumerate(racers, 1):
            grid.put(end + 3, y, "─" * ceil(racer.run.reached / longest * room), inks.FAINT)
            done = frame.step_of(racer)
            grid.put(end + 3, y, "━" * ceil(done / longest * room), ink_of(racer))


@lru_cache(maxsize=2)
def _fixed_columns(racers: tuple[Racer, ...], guessing: bool) -> tuple[Column, ...]:
    def column(heading: str, text: Callable[[Run], str], need: int) -> Column:
        return Column(heading, [(text(r.run), inks.MUTED if r.ghost else inks.TEXT) for r in racers], need)

    runs = [racer.run for racer in racers]
    columns = [column("κ", lambda run: run.quadratic.kappa_text, 0)]
    if any(run.method.per_coordinate for run in runs):
        columns.append(column("precond. κ", lambda run: run.preconditioned_text, 1))
    # An α that a search found is a result, and outranks the textbook's count.
    searched = any(run.method.has_alpha and not run.method.tuning for run in runs)
    columns.append(column("α", lambda run: run.alpha_text, 1 if searched else 5))
    if any(run.method.tuned_beta for run in runs):
        columns.append(column("β", lambda run: run.beta_text, 6))
    columns.append(column("textbook", lambda run: "?" if guessing else run.count_text(run.textbook), 2))
    columns.append(column("forecast", lambda run: "?" if guessing else run.count_text(run.forecast), 3))
    return tuple(columns)


def _measured(racer: Racer, frame: Frame) -> Span:
    run = racer.run
    if frame.guessing:
        return "?  ", inks.TEXT
    if run.ending and (racer.ghost or run.over_by(frame.step)):
        word, ink = (
            (" passing", inks.BAD) if run.converged and only_passes(run) else _ENDINGS[run.ending.status]
        )
        return run.steps_text + word, inks.MUTED if racer.ghost else ink
    step = run.reached if racer.ghost else frame.step
    return f"{count(step, step >= 10**9)}{' …' if step else '  '}", inks.MUTED


def _gain(racer: Racer, slowest: int) -> Span:
    if not (slowest and racer.run.converged and racer.run.reached):
        return "", inks.TEXT
    times = slowest / racer.run.reached
    text = count(round(times)) if 1000 <= times < 1e6 else number(times, 3)
    return f"{text}×", inks.GOOD if times > 1 else inks.MUTED
