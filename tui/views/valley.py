"""The valleys: each surface in the race as a shaded landscape, with the runs that go down it."""

from functools import lru_cache, partial
from math import floor, isclose, log10, sqrt

import numpy as np

from condtui.core.objectives.objective import Curvature, Objective
from condtui.core.runs import Run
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
    Span,
    Trail,
    symbol_of,
)
from condtui.tui.views.frame import Entry, Frame
from condtui.tui.views.steps import extent, hovers_from, samples
from condtui.tui.views.valley_landscape import shading_of, skips_bounces, trail_of
from condtui.tui.views.valley_window import (
    Leeway,
    Viewport,
    framed,
    kappa_of,
    leeway_among,
    leeway_for,
    window_on,
)

Entries = tuple[Entry, ...]

_SMALLEST = Room(12, 5)
_ROOMY = Room(44, 15)  # a valley this large has axes, or says in words what they are
_NAMED_FROM = 24  # columns; a narrower valley has a short name for its cross
_AXES = Room(6, 2)  # about what axes take
# Steps. A shorter run would only flicker through its zooms, and at speed so would a longer one.
_ZOOMS_FROM, _ZOOMS_AT_SPEED_FROM = 100, 600
_NOTES_FROM = 620  # cells; a smaller valley is a sketch, with no notes on how it is drawn
_MOST_ZOOM = 1e6
_HEADROOM = 2.5  # after a zoom, there is this much more in sight than the rest of the race needs
# Those of the last frame. A longer memory would keep runs alive that are no longer shown.
_valleys: dict[object, "Valley"] = {}
_windows: dict[object, tuple[object, Viewport]] = {}  # each after the extents that it was fitted to
# The window of the last click, by the start that it chose. It is kept, so the ball lands under the pointer.
_clicked: dict[tuple[object, ...], Viewport] = {}


def draw(frame: Frame, room: Room) -> tuple[Picture, ...]:
    surfaces = _surfaces(frame.entries, frame.followed, room)
    if not surfaces:
        return (
            Message((Span("Valley", Role.STRONG),), "There is no known minimum to draw a valley around."),
        )
    each, longest = room.shared(len(surfaces)), max(entry.run.reached for entry in frame.racing)
    start = frame.settings.start if frame.settings.takes("start") else None
    known, framed_before = dict(_valleys), dict(_windows)
    _valleys.clear()
    _windows.clear()
    pictures, shapes = {}, [(1.0, 1.0)]
    by_kappa = sorted(surfaces, key=lambda entries: kappa_of(entries[0].run.objective))
    fixed = [entries for entries in by_kappa if entries[0].run.basis != "custom"] or by_kappa
    greatest = kappa_of(fixed[-1][0].run.objective)
    for entries in sorted(by_kappa, key=lambda entries: entries not in fixed):
        objective, extents = entries[0].run.objective, tuple(extent(entry.run) for entry in entries)
        kappa, followed = kappa_of(objective), frame.followed if frame.followed in entries else None
        if entries in fixed:
            leeway = leeway_for(kappa, shapes[-1], thinnest=isclose(kappa, greatest, rel_tol=1e-6))
        else:
            leeway = leeway_among(kappa, shapes)
        # A valley that bends is part of a lecture's question, and its start alone would not show it.
        neutral = frame.veiled and objective.constant_curvature
        framing = entries, each, leeway, start, neutral
        fitted_to, window = framed_before.get(framing, (None, None))
        # Each new window on a user's function takes hundreds of calls, so one that still serves is kept.
        if not (window and (fitted_to == extents or (objective.seconds and _holds(window, entries, 1.1)))):
            window = _window(*framing)
        _windows[framing] = extents, window
        made_of = entries, followed, each, window, start is not None, frame.fine, frame.hide_answers
        valley = _valleys[made_of, extents] = known.get((made_of, extents)) or Valley(*made_of)
        pictures[id(entries)] = valley.at(frame.step, longest, frame.blurred)
        if entries in fixed:
            shapes.append((kappa, sqrt(kappa) / window.stretch))
    return tuple(pictures[id(entries)] for entries in surfaces)


@lru_cache(maxsize=2)
def _surfaces(entries: Entries, followed: Entry, room: Room) -> list[Entries]:
    """The runs on each surface, for as many surfaces as fit. Those with only pinned runs give way first."""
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


def _is_roomy(room: Room) -> bool:
    return room.width >= _ROOMY.width and room.height >= _ROOMY.height


@np.errstate(all="ignore")
def _window(entries: Entries, room: Room, leeway: Leeway, start: object, neutral: bool) -> Viewport:
    runs = [entry.run for entry in entries]
    objective = runs[0].objective
    axes = _AXES if _is_roomy(room) and objective.plane and objective.plane.own else Room(0, 0)
    inside = Room(max(room.width - axes.width, 2), max(room.height - 1 - axes.height, 2))
    kept = _clicked.get((runs[0].basis, runs[0].kappa_text, inside, start))
    if kept and _holds(kept, entries, 1.5):
        return kept
    return window_on(objective, runs, inside, neutral, leeway)


def _holds(window: Viewport, entries: Entries, reach: float) -> bool:
    return all(window.reach(*framed(entry.run)).max() <= reach for entry in entries)


class Valley:
    """One surface and the runs on it."""

    def __init__(
        self,
        entries: Entries,
        followed: Entry | None,
        room: Room,
        window: Viewport,
        clickable: bool,
        fine: bool,
        hidden: bool,
    ) -> None:
        self._entries, self._lead, self._room = entries, followed or entries[0], room
        self._followed, self._clickable = followed is not None, clickable
        self._fine, self._hidden = fine, hidden
        self._objective, plane = self._lead.run.objective, self._lead.run.objective.plane
        assert plane is not None
        self._plane = plane
        self._racing = sorted((it for it in entries if not it.pinned), key=lambda it: it is not self._lead)
        self._title = _title([it for it in entries if not it.pinned] or list(entries), room.width)
        self._roomy = _is_roomy(room)
        self._noted = fine or room.width * room.height >= _NOTES_FROM
        self._bare = not (self._roomy and plane.own)
        with np.errstate(all="ignore"):
            # For some steps, the share of the window that the race needs from there on.
            drawn = [samples(entry.run) for entry in self._racing or entries]
            steps = np.concatenate([each.steps for each in drawn])
            order = np.argsort(steps, kind="stable")
            reach = np.concatenate([window.reach(each.x, each.y) for each in drawn])[order]
        self._window, self._steps = window, steps[order]
        self._needs = np.maximum.accumulate(reach[::-1])[::-1]
        self._hovering = max(filter(None, (hovers_from(entry.run) for entry in self._racing)), default=None)
        bowl = self._objective.at_minimum
        self._curvature = Curvature.of(bowl) if bowl and self._objective.constant_curvature else None
        self._backdrops: dict[float, tuple[Viewport, dict[Entry, Trail], Plot]] = {}
        self._latest: tuple[object, Picture] | None = None

    def at(self, step: int, longest: int, blurred: bool) -> Picture:
        last = max((entry.run.reached for entry in self._racing), default=0)
        step = min(step, last)
        key = step, self._zoom(step, last, longest, blurred), blurred and step < last
        if not self._latest or self._latest[0] != key:
            self._latest = key, self._picture(*key)
        return self._latest[1]

    def _zoom(self, step: int, last: int, longest: int, blurred: bool) -> float:
        """Close in tenfold whenever the rest of the race would fit, and at its end show the whole way again.

        Only the valley that the race is waiting for does so, or one where a run hovers in a cloud.
        """
        hovering = self._hovering is not None
        if self._hovering is not None:  # the zoom suits the whole cloud, and not its last few steps
            step = min(step, max(self._hovering, last // 3))
        if (
            last < (_ZOOMS_AT_SPEED_FROM if blurred else _ZOOMS_FROM)
            or step < 2
            or not self._plane.minimum
            or not (hovering or step < last == longest)
        ):
            return 1
        needed = float(self._needs[self._steps.searchsorted(step, "right") - 1])
        if not 0 < needed < 1:
            return 1
        zoom = 10.0 ** max(floor(-log10(needed if hovering else _HEADROOM * needed)), 0)
        return min(3 * zoom if hovering and 3 * zoom * needed < 1 else zoom, _MOST_ZOOM)

    def _picture(self, step: int, zoom: float, blurred: bool) -> Picture:
        bowl, run = self._objective.at_minimum, self._lead.run
        if bowl and len(bowl.eigenvalues) < 2 and not self._plane.own:
            return Message(self._title, "With one direction there is no valley.")
        if zoom not in self._backdrops:
            self._backdrops[zoom] = self._backdrop(zoom)
        window, trails, plot = self._backdrops[zoom]
        moving: list[Mark] = []
        for entry in self._racing:
            trail = trails[entry]
            if blurred:  # the ball would flicker from wall to wall, so it rides the tip of its zigzag
                x, y = (np.interp([step], trail.steps, values) for values in (trail.x, trail.y))
            else:
                latest = entry.run.at(step).trail
                assert latest is not None
                x, y = window.mirrored(*latest[-2:].T)
                if entry is self._lead and 0 < step < run.reached:
                    moving.append(Curve(x, y, entry.colour))
            moving.append(Marker(x[-1], y[-1], entry.colour, symbol_of(entry.colour), ball=True))
        if (
            self._followed
            and self._room.width < _NAMED_FROM
            and self._plane.minimum
            and not run.over_by(step)
        ):
            moving.append(Marker(*window.mirrored(*self._plane.minimum), Role.STRONG, label="min"))
        if (
            self._noted
            and self._followed
            and zoom == 1
            and not run.recipe.batch_size
            and skips_bounces(trails[self._lead], step)
        ):
            moving.append(Marker(plot.x.high, plot.y.high, Role.TEXT, label="zigzag simplified"))
        curvature = self._curvature or run.at(step if self._racing else run.reached).curvature
        known = curvature and curvature.kappa and not self._hidden
        here = "" if self._curvature or self._room.width < _NAMED_FROM else " here"
        corner = (Span(f"κ {curvature.kappa_text}{here}", Role.STRONG),) if curvature and known else ()
        return plot._replace(corner=corner, moving=tuple(moving), step=step)

    def _backdrop(self, zoom: float) -> tuple[Viewport, dict[Entry, Trail], Plot]:
        window, plane = self._window.zoomed(zoom), self._plane
        x, y = window.axes(plane.labels)
        trails = {entry: trail_of(entry, window, zoom > 1, self._fine) for entry in self._entries[::-1]}
        marks: list[Mark] = [shading_of(self._objective, window), *trails.values()]
        marks.append(Marker(x.high, y.low, Role.TEXT, label=self._note(zoom)))
        if plane.minimum:
            name = "minimum" if self._followed and self._room.width >= _NAMED_FROM else ""
            marks.append(Marker(*window.mirrored(*plane.minimum), Role.STRONG, "+", name))
        if self._roomy and self._followed and zoom == 1:
            marks.append(Marker(trails[self._lead].x[0], trails[self._lead].y[0], Role.TEXT, label="start"))
        pick = partial(_start_at, self._entries[0].run, window) if self._clickable else None
        return window, trails, Plot(self._title, x, y, tuple(marks), bare=self._bare, pick=pick)

    def _note(self, zoom: float) -> str:
        """What is not true to scale, and with room to say it, which way is which."""
        bowl, stretch = self._objective.at_minimum, self._window.stretch
        notes = [f"zoom ×{number(zoom)}"] if zoom > 1 else []
        if self._noted and (self._roomy or self._fine or zoom == 1) and abs(stretch - 1) > 1e-6:
            notes.append(
                f"{'height' if stretch > 1 else 'width'} stretched ×{number(max(stretch, 1 / stretch), 3)}"
            )
        unlabelled = self._roomy and self._bare and not self._fine
        if unlabelled and bowl and bowl.kappa > 1 + 1e-9 and zoom == 1:
            notes.append("↔ flat  ↕ steep")
        return ", ".join(notes)


def _start_at(run: Run, window: Viewport, x: float, y: float) -> Changes:
    """No method of the valley, which a cycle would then keep alive until the collector's next visit."""
    assert run.objective.plane is not None
    start = run.objective.plane.start_at(*window.mirrored(x, y))
    _clicked.clear()
    _clicked[run.basis, run.kappa_text, window.room, start] = window
    return {"start": start}


def _title(entries: list[Entry], width: int) -> tuple[Span, ...]:
    """What the runs' names share, and then each one's own part, or only its symbol where that is too long."""
    if len(entries) == 1:
        name = entries[0].name
        return (name if len(name.text) <= width else Span(entries[0].label, name.colour),)
    words = [entry.label.split() for entry in entries]
    shared = [word for word in words[0] if all(word in others for others in words)]
    parts = [" ".join(word for word in own if word not in shared) for own in words]
    heading = Span(" ".join(shared), Role.STRONG)
    names = [Span(f"  {symbol_of(it.ink)} {part}", it.ink) for it, part in zip(entries, parts, strict=True)]
    if not shared:
        names[0] = names[0]._replace(text=names[0].text.lstrip())
    if sum(len(span.text) for span in (heading, *names)) <= width:
        return heading, *names
    symbols = (Span(f" {symbol_of(entry.ink)}", entry.ink) for entry in entries)
    return Span(heading.text or "Valley", Role.STRONG), *symbols
