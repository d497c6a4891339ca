"""The controls beside the stage: a few that are always there, and the methods and options folded away."""

from collections.abc import Hashable, Sequence
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup, VerticalScroll
from textual.widget import Widget
from textual.widgets import Collapsible

from condtui.tui.state.controls import ChoiceControl, Control, SliderControl, TickControl
from condtui.tui.widgets.pickers import ChoiceRow, TickList
from condtui.tui.widgets.slider import Slider


class ControlGroup(VerticalGroup):
    """Keeps a widget for each control, so that the focus and a drag outlast any change."""

    BLANK = True

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._widgets: dict[Hashable, Any] = {}

    async def show(self, controls: Sequence[Control]) -> None:
        wanted = {(each.key, getattr(each, "choices", ())): each for each in controls}
        if gone := [self._widgets.pop(key) for key in self._widgets.keys() - wanted.keys()]:
            await self.remove_children(gone)
        mounting = []
        for place, (key, control) in enumerate(wanted.items()):
            if key in self._widgets:
                self._widgets[key].show(control)
            else:
                self._widgets[key] = self._widget_for(control)
                before = place if place < len(self.children) else None
                mounting.append(self.mount_all([self._widgets[key]], before=before))
        for mounted in mounting:
            await mounted

    def _widget_for(self, control: Control) -> Widget:
        if isinstance(control, SliderControl):
            return Slider(control, inline=self.id != "main-controls")
        if isinstance(control, TickControl):
            return TickList(control)
        assert isinstance(control, ChoiceControl)
        return ChoiceRow(control)


class Controls(VerticalScroll, can_focus=False, inherit_bindings=False):
    BLANK = True
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._groups = {name: ControlGroup(f"{name}-controls") for name in ("main", "methods", "options")}
        self.folds = {
            name: Collapsible(
                group, title=f"{name} [$accent]{name[0]}", collapsed_symbol="+", expanded_symbol="-", id=name
            )
            for name, group in self._groups.items()
            if name != "main"
        }

    def compose(self) -> ComposeResult:
        yield self._groups["main"]
        yield from self.folds.values()

    @property
    def unfolded(self) -> bool:
        return not all(fold.collapsed for fold in self.folds.values())

    @property
    def open_sections(self) -> list[str]:
        return ["main", *(name for name, fold in self.folds.items() if not fold.collapsed)]

    async def show(self, sections: dict[str, list[Control]]) -> None:
        for name, group in self._groups.items():
            await group.show(sections.get(name, ()))

    def fold_for(self, height: int) -> None:
        """Leave open only what a screen this tall has room for."""
        self.folds["methods"].collapsed, self.folds["options"].collapsed = height < 44, height < 62

    def first_in(self, section: str) -> Widget | None:
        """Where the focus goes: among the main controls to κ or what stands for it, else α, else β."""
        if section == "main":
            sliders = (each for each in self._groups["main"].children if isinstance(each, Slider))
            return min(sliders, key=lambda slider: slider.id == "beta", default=None)
        return next((widget for widget in self._groups[section].query("*") if widget.can_focus), None)

    def action_move(self, way: int) -> None:
        """Textual's `focus_next` goes by positions, which keys that come in one packet can outrun."""
        screen, focusable = self.screen, set(self.screen.focus_chain)
        chain = [widget for widget in screen.walk_children(Widget) if widget in focusable][::way]
        place = chain.index(screen.focused) + 1 if screen.focused and screen.focused in focusable else 0
        reached = chain[place % len(chain)]
        screen.set_focus(reached)
        if isinstance(reached, TickList):
            reached.highlighted = 0 if way > 0 else reached.option_count - 1

    def on_collapsible_expanded(self, event: Collapsible.Expanded) -> None:
        self.call_after_refresh(self.call_after_refresh, self._reveal, event.collapsible)

    def _reveal(self, fold: Collapsible) -> None:
        if fold.has_focus_within:
            self.scroll_to_widget(fold, animate=False, top=True)

    def on_selection_list_selection_highlighted(self, event: TickList.SelectionHighlighted[str]) -> None:
        ticks = event.selection_list
        if ticks.has_focus:
            top = ticks.region.y - self.region.y + self.scroll_offset.y + event.selection_index
            self.scroll_to_region(self.size.region.translate((0, top)).crop_size((1, 1)), animate=False)
