"""The proof that all bases reach one fit, or that they do not: each run's own exact solution."""

from functools import lru_cache

import numpy as np

from condtui.core.explain.fitted import fitted_at, solved
from condtui.core.objectives.objective import Objective
from condtui.core.text import number
from condtui.tui.plots.description import Listing, Picture, Role, Room, Span
from condtui.tui.views.frame import Entry, Frame
from condtui.tui.views.parts import around_followed, title_of

_EXACT_FROM, _WORDY_FROM = 46, 56  # columns


def draw(frame: Frame, room: Room) -> tuple[Picture, ...]:
    fit = frame.followed.run.objective.fit
    measure = "RSS" if fit and not fit.classes else "loss"
    entries = around_followed(frame, room.height - 2)
    rows = [_row(frame, entry, 10 if room.width >= _EXACT_FROM else 7) for entry in entries]
    if frame.hide_answers:
        rows = [(row[0], *(Span("?", Role.MUTED) for _ in row[1:])) for row in rows]
    exact = "solved exactly" if room.width >= _EXACT_FROM else "exact"
    header: tuple[str, ...] = ("run", f"{measure} now", exact) if fit else ("run", "loss now")
    caption = "" if frame.hide_answers else _agreement(frame.racing, brief=room.width < _WORDY_FROM)
    # Where the header has no room, the title says what the columns are.
    title = "Each run's own solution" if fit else "Each run's loss"
    if len(rows) + 3 > room.height:
        title = f"{measure} now, and solved exactly" if fit else title
        header = ()
    return (Listing(title_of(title), tuple(rows), header, right=(1, 2), caption=caption),)


def _row(frame: Frame, entry: Entry, digits: int) -> tuple[Span, ...]:
    objective, now = entry.run.objective, entry.run.at(frame.step_of(entry))
    fit = objective.fit
    if fit is None:
        return entry.name, Span(_digits(now.loss, digits))
    present = now.loss if fit.classes else fit.rss(fitted_at(entry.run, now.step))
    return entry.name, Span(_digits(present, digits)), Span(_least(objective, digits), Role.STRONG)


def _digits(value: float, digits: int = 10) -> str:
    if not np.isfinite(value):
        return "overflow"
    return f"{value:#.{digits}g}" if 1e-3 < value < 1e9 else number(value, digits - 1 if value > 1e-14 else 1)


@lru_cache(maxsize=16)
def _least(objective: Objective, digits: int) -> str:
    assert objective.fit is not None
    if not objective.has_minimum:
        return "no minimum"
    least = objective.least_loss if objective.fit.classes else objective.fit.rss(solved(objective))
    return _digits(least, digits)


@lru_cache(maxsize=2)
def _agreement(entries: tuple[Entry, ...], brief: bool) -> str:
    objectives = list(dict.fromkeys(entry.run.objective for entry in entries))
    fits = [objective.fit for objective in objectives if objective.fit]
    if not fits or not all(objective.has_minimum for objective in objectives):
        return ""
    design = fits[0].design
    if any(fit.design is not design for fit in fits):
        return "Different features, so different minima."
    if any(entry.run.recipe.ridge for entry in entries):
        if brief:
            return "A ridge changes the answer."
        if fits[0].classes:
            return "A ridge changes the answer, and differently in each basis. The loss includes it."
        return f"A ridge changes the answer: with none, the RSS is {_digits(design.rss)}."
    if len(fits) == 1:
        return "" if fits[0].classes else "RSS is the residual sum of squares."
    apart = float(np.ptp([design.sample.orthonormal @ solved(each) for each in objectives], axis=0).max())
    if brief:
        return f"One fit in every basis, to {number(apart, 1)}."
    values = "logits" if fits[0].classes else "fitted values"
    return f"One fit: solved exactly, their {values} differ by at most {number(apart, 1)}."
