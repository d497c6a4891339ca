"""The controls, as a list that scrolls to keep the focused one in view."""

from collections.abc import Callable
from functools import partial

from condtui.tui.desk.desk import Desk
from condtui.tui.drawing import inks
from condtui.tui.drawing.grid import Grid, Press, Span
from condtui.tui.panes.parts import presses, put_editor
from condtui.tui.state.controls import Check, Choice, Control, Slider
from condtui.tui.state.frame import Frame
from condtui.tui.state.sections import Section

Row = Callable[[Grid], object]  # draws one line, borders included
_SECTION_KEYS = {"Methods": "m", "Options": "o"}
_VALUE_WIDTH = 7


def draw(grid: Grid, frame: Frame) -> None:
    grid.box()
    rows: list[Row] = []
    starts, focused, needed = {}, 0, 0
    for section in frame.sections:
        starts[section.title] = len(rows)
        rows.append(partial(_heading, section=section))
        labels = max(grid.measure(control.label) for control in section.controls)
        for control in section.controls:
            rows.append(partial(_control, frame=frame, control=control, labels=labels))
            if control.key == frame.focus:
                focused = len(rows) - 1
                rows += [partial(_remark, line=line) for line in _remarks(grid, frame, control)]
                needed = len(rows)
    room = grid.height - 1
    # Scroll by whole sections where that is enough.
    own = max(start for start in starts.values() if start <= focused)
    top = 0 if needed <= room else own if own in map(starts.get, _SECTION_KEYS) else needed - room
    top = min(max(top, needed - room), max(0, focused - 1))
    # The top border always holds a heading, and no heading shows without a control under it.
    top += top + 1 in starts.values()
    end = top + room - (top + room - 1 in starts.values())
    heading = max(start for start in starts.values() if start <= top)
    for y, row in enumerate([rows[heading], *rows[top + 1 : end]]):
        row(grid.part(0, y, grid.width, 1))
    grid.cells[0, :: grid.width - 1] = ord("╭"), ord("╮")
    x = 1
    for title, key in _SECTION_KEYS.items():
        if len(rows) > room:
            here = top and own == starts[title]
            end = grid.put_spans(
                x, room, [(f" {key}", inks.ACCENT), (f" {'back' if here else title.lower()} ", inks.MUTED)]
            )
            grid.on_press(x, room, end - x, 1, presses(key))
            x = end


def _heading(row: Grid, section: Section) -> None:
    row.rule(0, "├┤", [(section.title, inks.STRONG)])
    if section.note:
        row.put_right(row.width - 1, 0, f" {section.note} ", inks.MUTED)


def _remarks(grid: Grid, frame: Frame, control: Control) -> list[list[Span]]:
    inside = grid.part(0, 0, grid.width - 4, 1)
    if frame.editor and frame.editor.control == control.key:
        return inside.wrap([(frame.editor.prompt, inks.MUTED)])
    return inside.wrap([(frame.complaint, inks.BAD)]) if frame.complaint else []


def _remark(row: Grid, line: list[Span]) -> None:
    row.part(2, 0, row.width - 3, 1).put_spans(0, 0, line)


def _then(key: str, action: Callable[..., object]) -> Press:
    """Focus a control, then act on the panel."""

    def press(desk: Desk, x: float, y: float) -> None:
        desk.panel.focus_on(key)
        action(desk.panel)

    return press


def _control(row: Grid, frame: Frame, control: Control, labels: int) -> None:
    row = row.part(1, 0, row.width - 3, 1)
    focused = control.key == frame.focus
    ink = inks.ACCENT if focused else inks.TEXT
    row.put(0, 0, "▸" * focused, inks.ACCENT)
    row.on_press(
        0, 0, row.width, 1, _then(control.key, lambda panel: isinstance(control, Check) and panel.enter())
    )
    if isinstance(control, Check):
        racers = (r for r in frame.racers if control.label in (r.run.basis, r.run.recipe.method))
        slots = {racer.slot for racer in racers}
        tick = (
            inks.run_ink(slots.pop(), bold=True)
            if len(slots) == 1
            else inks.TEXT
            if control.on
            else inks.MUTED
        )
        x = row.put(1, 0, "[x] " if control.on else "[ ] ", tick)
        end = row.put_right(row.width, 0, control.text, inks.TEXT if control.on else inks.MUTED)
        row.put(
            x, 0, control.label, ink if control.on or focused else inks.MUTED, end - x - bool(control.text)
        )
        return
    row.put(1, 0, control.label, ink)
    rest = row.part(1 + labels + bool(labels), 0, row.width, 1)
    if isinstance(control, Choice):
        _choice(rest, control)
    elif frame.editor and frame.editor.control == control.key:
        put_editor(rest, frame.editor)
    else:
        _slider(rest, control, ink)


def _choice(row: Grid, control: Choice) -> None:
    if sum(row.measure(choice) + 1 for choice in control.choices) - 1 <= row.width:
        x = 0
        for choice in control.choices:
            chosen, changes = choice == control.text, {control.key: choice}
            end = row.put(
                x,
                0,
                choice,
                inks.SELECTED if chosen and not control.label else inks.STRONG if chosen else inks.MUTED,
            )
            row.on_press(
                x,
                0,
                end - x,
                1,
                _then(control.key, lambda panel, changes=changes: panel.apply(lambda: changes)),
            )
            x = end + 1
        return
    row.put(0, 0, "‹", inks.MUTED)
    row.put(2, 0, control.text, inks.STRONG, row.width - 4)
    row.put(row.width - 1, 0, "›", inks.MUTED)
    row.on_press(0, 0, 2, 1, _then(control.key, lambda panel: panel.arrow(-1, 0)))
    row.on_press(2, 0, row.width - 2, 1, _then(control.key, lambda panel: panel.arrow(1, 0)))


def _slider(row: Grid, control: Slider, ink: int) -> None:
    cells = row.width - _VALUE_WIDTH - 1 if control.stops else 0
    if cells > 1:

        def cell(value: float) -> int:
            return round(control.place(value) * (cells - 1))

        knob = cell(control.value)
        past = control.edge is not None and control.value > control.edge * (1 + 1e-12)
        row.put(0, 0, "━" * knob, ink if ink == inks.ACCENT else inks.MUTED)
        row.put(knob, 0, "─" * (cells - knob), inks.FAINT)
        if control.edge is not None:  # the knob stays on its own side of the mark
            edge = min(cell(control.edge), cells - 2)
            row.put(edge, 0, "┃", inks.BAD)
            knob = max(knob, edge + 1) if past else min(knob, edge - 1)
        row.put(knob, 0, "●", inks.BAD if past else ink)

        def drag(desk: Desk, x: float, y: float) -> None:
            desk.panel.drag(control.key, int(x * cells), cells)

        row.on_press(0, 0, cells, 1, drag, drags=True)
    start = row.put_right(row.width, 0, control.text, inks.STRONG)
    row.on_press(
        min(start, cells + 1),
        0,
        row.width - min(start, cells + 1),
        1,
        _then(control.key, lambda panel: panel.enter()),
    )
