"""Textual's lists, with the arrows that all controls share: up and down move on, left and right change."""

from typing import ClassVar

from rich.segment import Segment
from textual.actions import SkipAction
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.strip import Strip
from textual.widgets import Label, Select, SelectionList

from condtui.core.names import shortened
from condtui.tui.state.controls import ChoiceControl, TickControl
from condtui.tui.widgets.slider import OptionsChanged


class TickList(SelectionList[str], inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "select", show=False),
        Binding("left", "tick(False)", show=False),
        Binding("right", "tick(True)", show=False),
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
    ]

    def __init__(self, ticks: TickControl) -> None:
        rows = ((Content(name), name, name in ticks.ticked) for name in ticks.choices)
        super().__init__(*rows, id=ticks.key)
        self.ticks, self.highlighted = ticks, 0
        self.border_title = ticks.label

    def show(self, ticks: TickControl) -> None:
        self.ticks = ticks
        for name in set(self.selected) ^ set(ticks.ticked):
            (self.select if name in ticks.ticked else self.deselect)(name)

    def action_tick(self, on: bool) -> None:
        if (self.ticks.choices[self.highlighted or 0] in self.ticks.ticked) != on:
            self.action_select()

    def action_move(self, way: int) -> None:
        if not 0 <= (self.highlighted or 0) + way < self.option_count:
            raise SkipAction
        self.highlighted = (self.highlighted or 0) + way

    def on_selection_list_selection_toggled(self, event: SelectionList.SelectionToggled[str]) -> None:
        self.post_message(OptionsChanged(self.ticks.changes(event.selection.value)))

    def render_line(self, y: int) -> Strip:
        """Textual tells a tick from none by colour alone, which not every terminal or eye has."""
        line = super().render_line(y)
        if y >= self.option_count:
            return line
        cursor = "▸" if self.has_focus and y == self.highlighted else " "
        box = "[x] " if self.ticks.choices[y] in self.selected else "[ ] "
        name = line.crop(4)
        return Strip([Segment(cursor + box, list(line)[1].style), *name])


class Dropdown(Select[str], inherit_bindings=False):
    BLANK = True
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "show_overlay", show=False),
        Binding("left", "cycle(-1)", show=False),
        Binding("right", "cycle(1)", show=False),
    ]

    def __init__(self, choice: ChoiceControl) -> None:
        rows = ((Content(shortened(name)), name) for name in choice.choices)
        super().__init__(rows, value=choice.text, allow_blank=False, compact=True, type_to_search=False)
        self._choices = choice.choices

    def action_cycle(self, way: int) -> None:
        self.value = self._choices[(self._choices.index(str(self.value)) + way) % len(self._choices)]


class ChoiceRow(HorizontalGroup):
    BLANK = True

    def __init__(self, choice: ChoiceControl) -> None:
        super().__init__(id=choice.key)
        self.choice, self._dropdown = choice, Dropdown(choice)

    def compose(self) -> ComposeResult:
        yield Label(self.choice.label)
        yield self._dropdown

    def show(self, choice: ChoiceControl) -> None:
        self.choice = choice
        if self._dropdown.value != choice.text:
            with self.prevent(Select.Changed):
                self._dropdown.value = choice.text

    def on_select_changed(self, event: Select.Changed) -> None:
        if event.value != self.choice.text:
            self.post_message(OptionsChanged(self.choice.changes(str(event.value))))
