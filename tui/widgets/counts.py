"""How many steps each run takes: one count for each, or a table with the forecasts beside it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil, log1p
from typing import NamedTuple

from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.reactive import var

from condtui.core.runs import Run
from condtui.core.text import count, number
from condtui.tui.plots.description import Role, Span
from condtui.tui.views.frame import Entry, Frame
from condtui.tui.widgets.readout import Line, Readout

_LEAST_BAR = 12
# Beside the step on screen, a bare "steps" would read as those taken so far.
_NEEDED, _NEEDS = "steps needed", "needs"


class CountColumn(NamedTuple):
    heading: str
    cells: Sequence[Span]
    spare: int = 0  # when room is short, the greatest goes first


class Counts(Readout):
    """Where the runs are too many, it shows the page that holds the followed one."""

    detailed = var(False)
    most_rows = var(3)

    @dataclass
    class Chosen(Message):
        entry: Entry

    def __init__(self) -> None:
        super().__init__()
        self._places: list[tuple[Region, Entry]] = []
        self._made_for: object = None
        self._text: list[Line] = []  # all but the bars, which alone change from step to step
        self._bar_room = 0

    def show(self, frame: Frame) -> None:
        endings = [(entry.run.ending, entry.run.over_by(frame.step)) for entry in frame.entries]
        shape = self.width, self.detailed, self.most_rows, frame.hide_answers, frame.logarithmic
        if (made_for := (frame.entries, frame.followed, endings, shape)) != self._made_for:
            self._made_for, self._bar_room = made_for, 0
            self._text = self._table(frame) if self.detailed else self._list(frame)
        lines = list(self._text)
        if self._bar_room:
            for region, entry in self._places:
                lines[region.y] = (*lines[region.y], *_bar(frame, entry, self._bar_room))
        self.set_lines(lines)

    def on_click(self, event: events.Click) -> None:
        for region, entry in self._places:
            if region.contains(*event.get_content_offset_capture(self)):
                self.post_message(self.Chosen(entry))

    async def on_mouse_scroll_down(self) -> None:
        await self.run_action("screen.follow(1)")

    async def on_mouse_scroll_up(self) -> None:
        await self.run_action("screen.follow(-1)")

    def _page(self, frame: Frame, size: int) -> Sequence[Entry]:
        everyone = frame.entries
        first = everyone.index(frame.followed) // size * size
        return everyone[min(first, max(0, len(everyone) - size)) :][:size]

    def _list(self, frame: Frame) -> list[Line]:
        """In as many columns as fit."""
        cells = {entry: [*_name(frame, entry), Span(" "), *_count(frame, entry)] for entry in frame.entries}
        sizes = [self.measure(*(span.text for span in cell)) for cell in cells.values()]
        for across in range(min(len(sizes), 6), 0, -1):
            widths = [max(sizes[column::across]) for column in range(across)]
            if sum(widths) + len(_NEEDS) <= self.width:
                break
        heading = _NEEDED if sum(widths) + len(_NEEDED) + across < self.width else _NEEDS
        gap = int(sum(widths) + len(heading) + across < self.width)
        indent, widths = len(heading) + gap, [width + gap for width in widths]
        entries = self._page(frame, across * self.most_rows)
        hidden = len(cells) - len(entries)
        lines = [[Span(" " * indent)] for _ in range(ceil(len(entries) / across))]
        lines[-1] = [Span((f"+{hidden}" if hidden else "").ljust(indent), Role.MUTED)]
        lines[0] = [Span(heading.ljust(indent), Role.MUTED)]
        self._places = []
        for index, entry in enumerate(entries):
            y, column = divmod(index, across)
            gap = widths[column] - self.measure(*(span.text for span in cells[entry]))
            lines[y] += [*cells[entry], Span(" " * gap)]
            self._places.append((Region(indent + sum(widths[:column]), y, widths[column], 1), entry))
        return list(lines)

    def _table(self, frame: Frame) -> list[Line]:
        everyone, entries = frame.entries, self._page(frame, self.most_rows)
        heading = " run" if len(entries) == len(everyone) else f" {len(entries)} of {len(everyone)} runs (f)"
        lines = [[Span(heading, Role.MUTED)], *(_name(frame, entry) for entry in entries)]
        used = [self.measure(*(span.text for span in line)) for line in lines]
        for line, width in zip(lines, used, strict=True):
            line.append(Span(" " * (max(used) - width)))
        columns, gap = (
            _columns(frame, entries, _NEEDED if self.width > 100 else _NEEDS),
            2 + self.width // 150,
        )
        widths = {
            heading: gap + max(self.measure(heading), *(self.measure(cell.text) for cell in cells))
            for heading, cells, _ in columns
        }
        room = self.width - max(used)
        while len(columns) > 1 and sum(widths[column.heading] for column in columns) > room:
            columns.remove(max(columns, key=lambda column: column.spare))
        for heading, cells, _ in columns:
            room -= widths[heading]
            for line, (text, colour) in zip(lines, (Span(heading, Role.MUTED), *cells), strict=True):
                line.append(Span(" " * (widths[heading] - self.measure(text)) + text, colour))
        if room > _LEAST_BAR and not frame.hide_answers and all(entry.run.ending for entry in everyone):
            lines[0].append(Span("   log scale" if frame.logarithmic else "   to scale", Role.MUTED))
            self._bar_room = room - 3
        self._places = [(Region(0, y, self.width, 1), entry) for y, entry in enumerate(entries, 1)]
        return list(lines)


def _name(frame: Frame, entry: Entry) -> list[Span]:
    return [Span("▸" if entry is frame.followed and len(frame.entries) > 1 else " ", Role.ACCENT), entry.name]


def _steps(frame: Frame, entry: Entry) -> Span:
    """Known from the start, and ticked once the playhead gets there."""
    run = entry.run
    if frame.hide_answers or not run.ending:
        return Span("?  " if frame.hide_answers else "…  ")
    if not run.converged:
        return Span(f"{run.settles_text}  ", Role.MUTED if entry.pinned else Role.BAD)
    arrived = run.settles_by is not None and frame.step_of(entry) >= run.settles_by
    ink = Role.MUTED if entry.pinned else Role.STRONG if arrived else Role.TEXT
    return Span(run.settles_text + (" ✓" if arrived else "  "), ink)


def _count(frame: Frame, entry: Entry) -> Line:
    """With the work beside it, so that four Newton steps do not look free."""
    steps, run = _steps(frame, entry), entry.run
    if frame.hide_answers or not (run.ending and run.work_text):
        return (steps,)
    tick = steps.text.removeprefix(run.settles_text)
    work = Span(f" ({run.work_text})", Role.MUTED)
    return Span(run.settles_text, steps.colour), work, Span(tick, steps.colour)


def _columns(frame: Frame, entries: Sequence[Entry], steps_heading: str) -> list[CountColumn]:
    def add(heading: str, text: Callable[[Run], str], spare: int, answer: bool = False) -> None:
        texts = ["?" if answer and frame.hide_answers else text(entry.run) for entry in entries]
        if any(each not in ("", "–") for each in texts):
            inks = (Role.MUTED if entry.pinned else Role.TEXT for entry in entries)
            columns.append(CountColumn(heading, list(map(Span, texts, inks)), spare))

    columns: list[CountColumn] = []
    # An α that a search found is a result, and outranks the textbook's count.
    searched = any(entry.run.method.has_alpha and not entry.run.method.linear for entry in entries)
    drifts = not all(entry.run.objective.constant_curvature for entry in entries)
    add("κ at min" if drifts else "κ", lambda run: run.kappa_text, 1)
    add("precond. κ", lambda run: run.preconditioned_text, 5)
    add("α", lambda run: run.alpha_text, 2 if searched else 6)
    add("β", lambda run: run.beta_text, 8)
    add("textbook", lambda run: run.count_text(run.textbook), 4, answer=True)
    add("forecast", lambda run: run.forecast_text, 3, answer=True)
    columns.append(CountColumn(f"{steps_heading}  ", [_steps(frame, entry) for entry in entries]))
    if not frame.hide_answers:
        add("work", lambda run: run.work_text if run.ending else "", 1)
        counts = [entry.run.settles_by for entry in frame.entries if entry.run.converged]
        if len(known := list(filter(None, counts))) > 1:
            add("speed-up", lambda run: _gain(max(known), run), 7)
    return columns


def _gain(slowest: int, run: Run) -> str:
    if not (run.converged and run.settles_by):
        return ""
    times = slowest / run.settles_by
    return f"{count(round(times)) if 1000 <= times < 1e6 else number(times, 3)}×"


def _bar(frame: Frame, entry: Entry, room: int) -> Line:
    scale = log1p if frame.logarithmic else float
    longest = scale(max(1, *(each.run.reached for each in frame.entries)))
    done, whole = (ceil(scale(steps) / longest * room) for steps in (frame.step_of(entry), entry.run.reached))
    return Span("   " + "━" * done, entry.ink), Span("─" * (whole - done), Role.FAINT)
