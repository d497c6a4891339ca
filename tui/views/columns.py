"""The followed basis's columns, and how nearly they point the same way."""

from functools import lru_cache

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.explain.fitted import Pair, along_feature, closest_pairs, column_names, feature_names
from condtui.core.names import shortened
from condtui.core.objectives.fit import Fit
from condtui.core.text import number
from condtui.tui.plots.description import (
    Axis,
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
_ARROWS_FROM = 10  # rows to spare under the listing
_RIGHT_ANGLE = 89.999


def draw(frame: Frame, room: Room) -> tuple[Picture, ...]:
    entry = frame.followed
    fit = entry.run.objective.fit
    if fit is None:
        return (Message(title_of("Columns"), "This problem has no columns."),)
    if fit.design.sample.features.shape[1] == 1:
        return (_curves(fit, entry, frame.hide_answers),)
    if frame.hide_answers:
        return (Message(title_of("Most alike columns", entry), "Hidden until the answer."),)
    return _alike(fit, entry, room)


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
def _alike(fit: Fit, entry: Entry, room: Room) -> tuple[Picture, ...]:
    title, names = title_of("Most alike columns", entry), column_names(fit)
    pairs = closest_pairs(fit, max(1, min(_MOST_PAIRS, room.height - 3)))
    if not pairs or pairs[0].angle >= _RIGHT_ANGLE:
        return (Message(title, "All are at right angles." if pairs else "There is only one column."),)
    longest = max(6, (room.width - 16) // 2 - 2)
    rows = tuple(
        (
            Span(f"{shortened(names[pair.first], longest)}, {shortened(names[pair.second], longest)}"),
            Meter(1 - pair.angle / 90, entry.ink),
            Span(f"{number(pair.angle, 2)}°", Role.STRONG),
        )
        for pair in pairs
    )
    listing = Listing(title, rows, right=(2,), caption="0° is parallel, and 90° is best.")
    half = room.shared(2)
    if room.columns(2) > 1 or half.height < max(len(rows) + 2, _ARROWS_FROM):
        return (listing,)
    return listing, _arrows(pairs[0], names, entry, half)


def _arrows(pair: Pair, names: tuple[str, ...], entry: Entry, room: Room) -> Plot:
    """Two columns as directions, in the plane that they span."""

    def arrow(degrees: float, colour: Colour, label: str) -> Curve:
        along, turn = np.linspace(0, 1, 11), np.radians(degrees)
        return Curve(along * np.cos(turn), along * np.sin(turn), colour, label, dashed=degrees == 90)

    arrows = (
        arrow(90, Role.MUTED, "at right angles"),
        arrow(0, Role.STRONG, shortened(names[pair.first], 16)),
        arrow(pair.angle, entry.ink, shortened(names[pair.second], 16)),
    )
    # One unit is as long across as it is up, so that the angle is true.
    across = 1.3 * room.width / (2 * (room.height - 1))
    x, y = Axis(-0.1, across - 0.1), Axis(-0.2, 1.1)
    return Plot(title_of("The closest pair, as directions"), x, y, arrows, bare=True)
