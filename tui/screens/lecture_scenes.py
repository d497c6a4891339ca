"""The list of a lecture's scenes, to jump to one."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Footer, OptionList

from condtui.core.text import plain
from condtui.tui.lecture.script import Lecture
from condtui.tui.widgets.readout import spelled


class SceneList(ModalScreen[int | None]):
    """Gives the index of the chosen scene."""

    AUTO_FOCUS = "OptionList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,i,I", "dismiss", "close"),
        Binding("q", "app.quit", "quit"),
    ]

    def __init__(self, lecture: Lecture, present: int) -> None:
        super().__init__()
        self._lecture, self._present = lecture, present

    def compose(self) -> ComposeResult:
        titles = (
            f"{number:>3}  {plain(scene.title)}" for number, scene in enumerate(self._lecture.scenes, 1)
        )
        scenes = OptionList(*(Content(spelled(self, title)) for title in titles))
        scenes.border_title = Content(spelled(self, plain(self._lecture.title)))
        scenes.highlighted = self._present
        yield scenes
        yield Footer(show_command_palette=False)

    def on_option_list_option_selected(self, message: OptionList.OptionSelected) -> None:
        self.dismiss(message.option_index)
