"""The proof that all bases reach one fit, or that they do not: each run's own exact solution."""

from functools import lru_cache

import numpy as np

from condtui.core.explain.fitted import fitted_at, solved
from condtui.core.objectives.objective import Objective
from condtui.core.text import number
from condtui.tui.plots.description import Listing, Picture, Role, Room, Span
from condtui.tui.views.frame import Entry, Frame
from condtui.tui.views.parts import around_followed, title_of


def draw(frame: Frame, room: Room) -> tuple[Picture, ...]:
    fit = frame.followed.run.objective.fit
    measure = "RSS" if fit and not fit.classes else "loss"
    entries = around_followed(frame, room.height - 2)
    rows = [_row(frame, entry) for entry in entries]
    if frame.hide_answers:
        rows = [(row[0], *(Span("?", Role.MUTED) for _ in row[1:])) for row in rows]
    header = ("run", f"{measure} now", "solved exactly") if fit else ("run", "loss now")
    caption = "" if frame.hide_answers else _agreement(frame.racing)
    # Where the header has no room, the title says what the columns are.
    title = "Each run's own solution" if fit else "Each run's loss"
    if len(rows) + 3 > room.height:
        title = ", and ".join(header[1:])
    return (Listing(title_of(title), tuple(rows), header, right=(1, 2), caption=caption),)


def _row(frame: Frame, entry: Entry) -> tuple[Span, ...]:
    objective, now = entry.run.objective, entry.run.at(frame.step_of(entry))
    fit = objective.fit
    if fit is None:
        return entry.name, Span(_digits(now.loss))
    present = now.loss if fit.classes else fit.rss(fitted_at(entry.run, now.step))
    return entry.name, Span(_digits(present)), Span(_least(objective), Role.STRONG)


def _digits(value: float) -> str:
    if not np.isfinite(value):
        return "overflow"
    return f"{value:#.10g}" if 1e-3 < value < 1e9 else number(value, 9 if value > 1e-14 else 1)


@lru_cache(maxsize=16)
def _least(objective: Objective) -> str:
    assert objective.fit is not None
    if not objective.has_minimum:
        return "no minimum"
    return _digits(objective.least_loss if objective.fit.classes else objective.fit.rss(solved(objective)))


@lru_cache(maxsize=2)
def _agreement(entries: tuple[Entry, ...]) -> str:
    objectives = list(dict.fromkeys(entry.run.objective for entry in entries))
    fits = [objective.fit for objective in objectives if objective.fit]
    if not fits or not all(objective.has_minimum for objective in objectives):
        return ""
    design = fits[0].design
    if any(fit.design is not design for fit in fits):
        return "These runs fit different features, so their minima differ."
    if any(entry.run.recipe.ridge for entry in entries):
        if fits[0].classes:
            return "A ridge changes the answer, and differently in each basis. The loss includes it."
        return f"A ridge changes the answer: with none, the RSS is {_digits(design.rss)}."
    if len(fits) == 1:
        return "" if fits[0].classes else "RSS is the residual sum of squares."
    apart = float(np.ptp([design.sample.orthonormal @ solved(each) for each in objectives], axis=0).max())
    values = "logits" if fits[0].classes else "fitted values"
    return f"One fit: solved exactly, their {values} differ by at most {number(apart, 1)}."
