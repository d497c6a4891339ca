"""The valleys: each surface in the race as a shaded landscape, with the runs that go down it."""

from collections.abc import Sequence
from functools import lru_cache, partial
from math import floor, log10

import numpy as np

from condtui.core.arrays import Floats, Ints
from condtui.core.objectives.objective import Objective, Plane
from condtui.core.text import number
from condtui.tui.plots.description import (
    Changes,
    Curve,
    Mark,
    Marker,
    Message,
    Picture,
    Plot,
    Role,
    Room,
    Shading,
    Span,
    Trail,
    symbol_of,
)
from condtui.tui.views.frame import Entry, Frame
from condtui.tui.views.steps import extent, hovers_from, samples
from condtui.tui.views.valley_window import Window, framed, window_on

Entries = tuple[Entry, ...]

_SMALLEST = Room(12, 5)
_WORDS_FROM = Room(44, 15)  # a valley this large has axes, and its notes in words
_NAMED_FROM = 24  # columns; the followed valley says what its cross is
_AXES = Room(6, 2)  # about what axes take
# A shorter run would only flicker through its zooms.
_ZOOMS_FROM = 100
_MOST_ZOOM = 1e6
# The window of the last click, by the start that it chose. It is kept, so the ball lands under the pointer.
_clicked: dict[tuple[object, ...], Window] = {}


def draw(frame: Frame, room: Room) -> tuple[Picture, ...]:
    surfaces = _surfaces(frame.entries, frame.followed, room)
    if not surfaces:
        return (
            Message(
                (Span("Valley", Role.STRONG),), "This loss has no known minimum to draw a valley around."
            ),
        )
    longest = max(entry.run.reached for entry in frame.racing)
    pictures = []
    for entries in surfaces:
        last = max(entry.run.reached for entry in entries)
        # Only the valley that the race is waiting for closes in, or one where a run hovers.
        zooms = last >= _ZOOMS_FROM and (last == longest or any(entry.run.level for entry in entries))
        lead = frame.followed if frame.followed in entries else entries[0]
        extents = tuple(extent(entry.run) for entry in entries)
        look = room.shared(len(surfaces)), zooms, frame.hide_answers, frame.settings.start
        pictures.append(_valley(entries, extents, lead, min(frame.step, last), *look, lead is frame.followed))
    return tuple(pictures)


@lru_cache(maxsize=4)
def _surfaces(entries: Entries, followed: Entry, room: Room) -> list[Entries]:
    """The runs on each surface, for as many surfaces as fit. Those with only pinned runs go first."""
    groups: dict[Objective, Entries] = {}
    for entry in sorted(entries, key=lambda entry: entry.pinned):
        if entry.run.objective.plane:
            groups[entry.run.objective] = (*groups.get(entry.run.objective, ()), entry)
    surfaces = list(groups.values())
    while len(surfaces) > 1:
        each, spare = room.shared(len(surfaces)), [group for group in surfaces if followed not in group][-1]
        if each.width >= _SMALLEST.width * (2 if spare[0].pinned else 1) and each.height >= _SMALLEST.height:
            break
        surfaces.remove(spare)
    return surfaces


@lru_cache(maxsize=16)
def _valley(
    entries: Entries,
    extents: tuple[int, ...],
    lead: Entry,
    step: int,
    room: Room,
    zooms: bool,
    hidden: bool,
    start: object,
    followed: bool,
) -> Picture:
    objective, plane = lead.run.objective, _plane(lead)
    now = lead.run.at(lead.run.reached if lead.pinned else step)
    kappa = now.curvature.kappa_text if objective.cheap_curvature and now.curvature else "–"
    kappa = "" if hidden or kappa == "–" else f"κ {kappa}"
    title = _title(entries, room.width)
    # Beside the name if it fits, and otherwise in the picture's corner.
    if kappa and sum(len(span.text) for span in title) + len(kappa) + 2 <= room.width:
        title, kappa = (*title, Span(f"  {kappa}", Role.STRONG)), ""
    if objective.at_minimum and len(objective.at_minimum.eigenvalues) < 2 and not plane.own:
        return Message(title, "With one direction there is no valley.")
    roomy = room.width >= _WORDS_FROM.width and room.height >= _WORDS_FROM.height
    axes = _AXES if roomy and plane.own else Room(0, 0)
    inside = Room(max(room.width - axes.width, 2), max(room.height - 1 - axes.height, 2))
    window, steps, reach = _framing(entries, extents, inside, start)
    zoom = _zoom(entries, float(reach[steps.searchsorted(step, "right") - 1]), step) if zooms else 1
    window = window.zoomed(zoom)
    moving: list[Mark] = []
    for entry in sorted(entries, key=lambda entry: entry is not lead):
        if not entry.pinned:
            x, y = window.mirrored(*entry.run.at(step).trail[-2:].T)
            moving.append(Marker(x[-1], y[-1], entry.colour, symbol_of(entry.colour), ball=True))
            if entry is lead and 0 < step < entry.run.reached:
                moving.append(Curve(x, y, entry.colour))
    still = _landscape(entries, extents, window, zoom, roomy, followed and room.width >= _NAMED_FROM)
    across, up = window.axes(plane.labels)
    moving.append(Marker(across.high, up.high, Role.STRONG, label=kappa))
    pick = partial(_start_at, lead, window)
    return Plot(title, across, up, still, tuple(moving), step, bare=not axes.width, pick=pick)


def _plane(entry: Entry) -> Plane:
    assert entry.run.objective.plane is not None
    return entry.run.objective.plane


@lru_cache(maxsize=16)
def _title(entries: Entries, width: int) -> tuple[Span, ...]:
    """What the runs' names share, and then each one's own part, or only its symbol where that is too long."""
    named = [entry for entry in entries if not entry.pinned] or entries
    if len(named) == 1:
        return (named[0].name,)
    words = [entry.label.split() for entry in named]
    shared = [word for word in words[0] if all(word in others for others in words)]
    parts = [" ".join(word for word in own if word not in shared) for own in words]
    heading = Span(" ".join(shared), Role.STRONG)
    names = [Span(f"  {symbol_of(it.ink)} {part}", it.ink) for it, part in zip(named, parts, strict=True)]
    if not shared:
        names[0] = names[0]._replace(text=names[0].text.lstrip())
    if sum(len(span.text) for span in (heading, *names)) <= width:
        return heading, *names
    return Span(heading.text or "Valley", Role.STRONG), *(
        Span(f" {symbol_of(it.ink)}", it.ink) for it in named
    )


def _surface_key(entry: Entry, room: Room, start: object) -> tuple[object, ...]:
    bowl = entry.run.objective.at_minimum
    return entry.run.basis, bowl and bowl.kappa_text, room, start


def _start_at(lead: Entry, window: Window, x: float, y: float) -> Changes:
    start = _plane(lead).start_at(*map(float, window.mirrored(x, y)))
    _clicked.clear()
    _clicked[_surface_key(lead, window.room, start)] = window
    return {"start": start}


@lru_cache(maxsize=16)
def _framing(
    entries: Entries, extents: tuple[int, ...], room: Room, start: object
) -> tuple[Window, Ints, Floats]:
    """The window on the whole race, and for some steps the share of it that is needed from there on."""
    runs = [entry.run for entry in entries]
    with np.errstate(all="ignore"):
        window = _clicked.get(_surface_key(entries[0], room, start))
        if not window or any(window.reach(*framed(run)).max() > 1.5 for run in runs):
            window = window_on(runs[0].objective, runs, room)
        racing = [samples(entry.run) for entry in entries if not entry.pinned or entries[0].pinned]
        steps = np.concatenate([drawn.steps for drawn in racing])
        order = np.argsort(steps, kind="stable")
        reach = np.concatenate([window.reach(drawn.x, drawn.y) for drawn in racing])[order]
    return window, steps[order], np.maximum.accumulate(reach[::-1])[::-1]


def _zoom(entries: Entries, needed: float, step: int) -> float:
    """Close in tenfold whenever the rest of the race would fit, and at its end show the whole way again."""
    hovering = any(entry.run.level for entry in entries)
    over = all(entry.run.ending and step >= entry.run.reached for entry in entries if not entry.pinned)
    if not 0 < needed < 1 or step < 2 or (over and not hovering) or not _plane(entries[0]).minimum:
        return 1
    zoom = 10.0 ** floor(-log10(needed))
    return min(3 * zoom if hovering and 3 * zoom * needed < 1 else zoom, _MOST_ZOOM)


@lru_cache(maxsize=16)
def _landscape(
    entries: Entries, extents: tuple[int, ...], window: Window, zoom: float, roomy: bool, named: bool
) -> tuple[Mark, ...]:
    plane, objective = _plane(entries[0]), entries[0].run.objective
    x, y = window.axes(plane.labels)
    grid = np.meshgrid(np.linspace(x.low, x.high, 15), np.linspace(y.low, y.high, 15))
    heights = np.sort(plane.heights(*window.mirrored(*grid)), axis=None)
    bottom, top = 0.0 if plane.minimum else heights[0], heights[len(heights) * 9 // 10]
    # Bands crowd towards the bottom, and more so where walls rise faster than a bowl's.
    power = 0.38 if objective.constant_curvature or zoom > 1 else 0.27

    def levels(x: Floats, y: Floats) -> Floats:
        return (np.maximum(plane.heights(*window.mirrored(x, y)) - bottom, 0) / (top - bottom)) ** power

    marks: list[Mark] = [Shading(levels), *(_trail(entry, window) for entry in entries[::-1])]
    if plane.minimum:
        marks.append(
            Marker(*map(float, window.mirrored(*plane.minimum)), Role.STRONG, "+", "minimum" if named else "")
        )
    notes = _notes(window, zoom, plane.labels if plane.own else ("flat", "steep"), roomy)
    if notes:
        marks.append(Marker(x.high, y.low, Role.TEXT, label=" · ".join(notes)))
    return tuple(marks)


def _notes(window: Window, zoom: float, labels: Sequence[str], roomy: bool) -> list[str]:
    notes = [f"zoom ×{number(zoom)}"] if zoom > 1 else []
    if abs(window.stretch - 1) > 1e-6:
        upright = window.stretch > 1
        times = number(window.stretch if upright else 1 / window.stretch)
        notes.append(f"{labels[upright]} axis stretched ×{times}" if roomy else f"{'↔↕'[upright]}×{times}")
    return notes


def _trail(entry: Entry, window: Window) -> Trail:
    drawn, cloud_from = samples(entry.run), hovers_from(entry.run) if entry.run.recipe.batch_size else None
    known = np.isfinite(drawn.x + drawn.y)
    steps, x, y = drawn.steps[known], drawn.x[known], drawn.y[known]
    way = len(steps) if cloud_from is None else int(steps.searchsorted(cloud_from, "right"))
    kept = np.append(window.corners(steps[:way], x[:way], y[:way]), np.arange(way, len(steps))).astype(int)
    if entry.pinned:
        return Trail(
            *window.mirrored(x[kept], y[kept]),
            np.minimum(kept - way + 1.0, 0),
            entry.ink,
            0 if cloud_from else None,
        )
    return Trail(*window.mirrored(x[kept], y[kept]), steps[kept].astype(float), entry.ink, cloud_from)
