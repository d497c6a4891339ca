"""Small modal screens: a line to type, a question, and a page to read."""

from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup, VerticalScroll
from textual.notifications import SeverityLevel
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Footer, Input, Label

from condtui.core.errors import InputError
from condtui.tui.widgets.readout import spelled


def tell(widget: Widget, text: str, failed: bool = False) -> None:
    """A message over the footer, in place of any earlier one."""
    widget.app.clear_notifications()
    severity: SeverityLevel = "error" if failed else "information"
    widget.notify(spelled(widget, text), severity=severity, timeout=3 + len(text) / 25, markup=False)


class Prompt(ModalScreen[bool]):
    """Hands what is typed to `submit`, and stays open with the reason if that refuses it."""

    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss(False)", "cancel")]

    def __init__(self, title: str, hint: str, submit: Callable[[str], object], value: str = "") -> None:
        super().__init__()
        self._title, self._hint, self._submit, self._value = title, hint, submit, value

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog") as dialog:
            dialog.border_title = spelled(self, self._title)
            dialog.border_subtitle = "Enter accepts, Esc cancels"
            field = Input(self._value, compact=True, max_length=20_000)
            field.cursor_blink = False  # or an open prompt would keep the link busy
            yield field
            yield Label(spelled(self, self._hint), markup=False)

    def on_mount(self) -> None:
        self.app.clear_notifications()  # they lie where the prompt does

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            if event.value.strip():
                self._submit(event.value)
        except InputError as error:
            self.query_one(Label).add_class("-error").update(spelled(self, str(error)))
            event.input.select_all()
        else:
            self.dismiss(True)


class Confirm(ModalScreen[bool]):
    """Only y agrees."""

    def __init__(self, question: str) -> None:
        super().__init__()
        self._question = question

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog"):
            yield Label(f"{self._question} (y/n)", markup=False, classes="question")

    def on_key(self, event: events.Key) -> None:
        event.stop()
        if event.is_printable or event.key in ("enter", "escape"):
            self.dismiss(event.key.lower() == "y")


class Page(ModalScreen[None]):
    """`key`, which opened it, closes it too."""

    AUTO_FOCUS = "VerticalScroll"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,enter", "dismiss", "close"),
        Binding("q", "app.quit", "quit"),
    ]

    def __init__(self, title: str, *contents: Widget, key: str = "") -> None:
        super().__init__()
        self._title, self._contents, self._key = title, contents, key

    def compose(self) -> ComposeResult:
        with VerticalScroll(*self._contents, classes="dialog") as page:
            page.border_title = self._title
        yield Footer(show_command_palette=False)

    def on_key(self, event: events.Key) -> None:
        if event.key.lower() == self._key:
            event.stop()
            self.dismiss()
