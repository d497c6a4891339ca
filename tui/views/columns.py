"""The followed basis's columns, and how nearly they point the same way."""

from functools import lru_cache

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.explain.fitted import Pair, along_feature, closest_pairs, column_names, feature_names
from condtui.core.names import shortened
from condtui.core.objectives.fit import Fit
from condtui.core.text import number
from condtui.tui.plots.description import (
    Colour,
    Curve,
    Listing,
    Message,
    Meter,
    Picture,
    Plot,
    Role,
    Room,
    Span,
)
from condtui.tui.views.frame import Entry, Frame
from condtui.tui.views.parts import linear_axis, title_of

_MOST_CURVES = 4
_MOST_PAIRS = 6
_CURVES_FROM = 9  # rows
_RIGHT_ANGLE = 89.999


def draw(frame: Frame, room: Room) -> tuple[Picture, ...]:
    entry = frame.followed
    fit = entry.run.objective.fit
    if fit is None:
        return (Message(title_of("Columns"), "This problem has no columns."),)
    if fit.design.sample.features.shape[1] == 1 and room.height >= _CURVES_FROM:
        return (_curves(fit, entry, frame.hide_answers),)
    if frame.hide_answers:
        return (Message(title_of("Most alike columns", entry), "Hidden until the answer."),)
    return (_alike(fit, entry, room),)


@lru_cache(maxsize=2)
def _curves(fit: Fit, entry: Entry, hidden: bool) -> Plot:
    (x, rows), names = along_feature(fit.design), [shortened(name, 16) for name in column_names(fit)]
    pair = next((pair for pair in closest_pairs(fit, 1) if pair.angle < _RIGHT_ANGLE), None)
    chosen = _chosen(len(names), pair)
    values = rows @ fit.factor[:, chosen]
    colours: dict[int, Colour] = {pair.first: Role.STRONG, pair.second: entry.ink} if pair else {}
    # With no pair to point out, each still needs a look of its own where they cross.
    others: tuple[Colour, ...] = (Role.MUTED,) if pair else (Role.FAINT, Role.MUTED, Role.STRONG, entry.ink)
    curves = tuple(
        Curve(
            x,
            values[:, place],
            colours.get(column, others[(place - len(chosen)) % len(others)]),
            names[column],
            _clearest(values, place),
        )
        for place, column in enumerate(chosen)
    )
    caption = "All are at right angles." if len(names) > 1 else ""
    if pair:
        caption = f"{names[pair.first]} and {names[pair.second]} are {number(pair.angle, 2)}° apart."
    return Plot(
        title_of("Columns", entry),
        linear_axis(x, shortened(feature_names(fit.design)[0], 24), 0.02),
        linear_axis(np.append(values, 0), "", 0.1),
        curves,
        corner=(Span(f"{len(chosen)} of {len(names)}", Role.MUTED),) if len(chosen) < len(names) else (),
        caption="" if hidden else caption,
    )


def _chosen(columns: int, pair: Pair | None) -> list[int]:
    """The most alike pair, with low powers to set it against: all of them would be a tangle."""
    if columns <= _MOST_CURVES or pair is None:
        return list(range(min(columns, _MOST_CURVES)))
    wanted = dict.fromkeys([pair.first, pair.second, 1, columns // 3, 2, 0, 3])
    return sorted(list(wanted)[:_MOST_CURVES])


def _clearest(values: Floats, place: int) -> float:
    """How far along a curve it is furthest from all the others, away from the ends."""
    if values.shape[1] == 1:
        return 0.5
    room = np.abs(np.delete(values, place, axis=1) - values[:, [place]]).min(axis=1)
    margin = len(room) // 8
    return float(margin + room[margin:-margin].argmax()) / len(room)


@lru_cache(maxsize=2)
def _alike(fit: Fit, entry: Entry, room: Room) -> Picture:
    title, names = title_of("Most alike columns", entry), column_names(fit)
    pairs = closest_pairs(fit, max(1, min(_MOST_PAIRS, room.height - 2)))
    if not pairs or pairs[0].angle >= _RIGHT_ANGLE:
        return Message(title, "All are at right angles." if pairs else "There is only one column.")
    both = max(12, room.width - 10)

    def name(column: int, beside: int) -> str:
        return shortened(names[column], max(both // 2, both - len(names[beside])))

    rows = tuple(
        (
            Span(f"{name(pair.first, pair.second)}, {name(pair.second, pair.first)}"),
            Meter(1 - pair.angle / 90, entry.ink),
            Span(f"{number(pair.angle, 2)}°", Role.STRONG),
        )
        for pair in pairs
    )
    return Listing(title, rows, right=(2,), optional=(1,), caption="0° is parallel, and 90° is best.")
