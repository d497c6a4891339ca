"""A slider, which Textual lacks."""

from dataclasses import dataclass
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message

from condtui.tui.plots.description import Changes, Role, Span
from condtui.tui.state.controls import SliderControl
from condtui.tui.widgets.readout import Line, Readout, spelled

_LABEL, _VALUE = 10, 8  # widths beside a track that shares their line


@dataclass
class OptionsChanged(Message):
    """A control asks for these values."""

    changes: Changes


class Slider(Readout, can_focus=True):
    """Its label and value stand above the track, or beside it if `inline`."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "nudge(-1)", show=False, priority=True),
        Binding("right", "nudge(1)", show=False, priority=True),
        Binding("enter", "type", show=False),
    ]

    @dataclass
    class Typing(Message):
        """The user wants to type an exact value."""

        scale: SliderControl

    def __init__(self, scale: SliderControl, inline: bool) -> None:
        super().__init__(id=scale.key)
        self.scale, self._inline = scale, inline

    def show(self, scale: SliderControl) -> None:
        changed, self.scale = scale != self.scale, scale
        if changed:
            self._draw()

    def on_mount(self) -> None:
        self._draw()

    def on_readout_resized(self, message: Readout.Resized) -> None:
        message.stop()
        self._draw()

    def watch_has_focus(self, _has_focus: bool) -> None:
        self._draw()

    def action_nudge(self, way: int) -> None:
        self._ask(self.scale.nudge(way))

    def action_type(self) -> None:
        self.post_message(self.Typing(self.scale))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        first, cells = self._track
        if self.scale.stops and event.y == (0 if self._inline else 1) and first <= event.x < first + cells:
            self.capture_mouse()
            self.suppress_click()
            self.on_mouse_move(event)

    def on_mouse_move(self, event: events.MouseEvent) -> None:
        if self.app.mouse_captured is self:
            event.stop()
            first, cells = self._track
            self._ask(self.scale.drag(event.x - first, cells))

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def on_click(self, event: events.Click) -> None:
        if event.y == 0 and event.x >= self.width - max(self.measure(self.scale.text), _VALUE - 1):
            self.action_type()

    def _ask(self, changes: Changes) -> None:
        if changes and self.is_attached:
            self.screen.post_message(OptionsChanged(changes))

    @property
    def _track(self) -> tuple[int, int]:
        """Its first cell, and how many it has."""
        first, after = (1 + _LABEL, _VALUE) if self._inline else (1, 0)
        return first, max(3, self.width - first - after)

    def _draw(self) -> None:
        scale = self.scale
        label = ("▸" if self.has_focus else " ") + scale.label
        beside = self._inline and bool(scale.stops)
        if beside or self.measure(label, " ", scale.text) > self.width:
            label = label.partition(",")[0]  # "κ, narrowness" becomes "κ"
        label = spelled(self, label)
        left = [
            Span(label.ljust(1 + _LABEL) if beside else label, Role.ACCENT if self.has_focus else Role.TEXT)
        ]
        if beside:
            left += self._groove()
        room = self.width - self.measure(*(span.text for span in left)) - 1
        lines = [
            self.spread(
                left, [Span(self.clipped(scale.text, room), Role.MUTED if scale.idle else Role.STRONG)]
            )
        ]
        if not self._inline:
            lines.append([Span(" "), *self._groove()] if scale.stops else [])
            if scale.caption:
                lines.append([Span(" " + scale.caption, Role.MUTED)])
        self.set_lines(lines)

    def _groove(self) -> Line:
        scale, cells = self.scale, self._track[1]
        ink = Role.ACCENT if self.has_focus else Role.TEXT
        knob = round(scale.place(scale.value) * (cells - 1))
        past = scale.edge is not None and scale.value > scale.edge * (1 + 1e-12)
        marks = {}
        if scale.edge is not None and scale.edge <= scale.ends[1]:  # the knob stays on its own side
            edge = min(max(round(scale.place(scale.edge) * (cells - 1)), 1), cells - 2)
            knob = max(knob, edge + 1) if past else min(knob, edge - 1)
            marks[edge] = Span("┃", Role.BAD)
        marks[knob] = Span("○" if scale.idle else "●", Role.BAD if past else ink)
        spans, x = [], 0
        for place, mark in (*sorted(marks.items()), (cells, Span(""))):
            filled = place <= knob and not scale.idle
            spans += [Span("━" * (place - x), ink) if filled else Span("─" * (place - x), Role.FAINT), mark]
            x = place + 1
        return spans
