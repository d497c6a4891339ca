"""A scene's words above the stage, and its numbers in large digits below. Neither is read as markup."""

from textual.app import ComposeResult
from textual.containers import Center, HorizontalGroup, VerticalGroup
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Digits, Label, Static

from condtui.tui.lecture.presenter import Presenter
from condtui.tui.lecture.script import MOST_NUMBERS
from condtui.tui.lecture.slide import LargeNumber, Prose, Slide
from condtui.tui.plots.description import Role, symbol_of
from condtui.tui.widgets.readout import colour_in, spelled

_DIGIT_WIDTH = 3


def _content(widget: Widget, prose: Prose, line_break: str) -> Content:
    return Content.assemble(
        *(
            (spelled(widget, text).replace("\n", line_break), "bold $accent" if computed else "")
            for text, computed in prose
        )
    )


class Story(VerticalGroup):
    """Above a picture, the answer takes the place of the other words. With no picture it follows them."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: object = None

    def compose(self) -> ComposeResult:
        with HorizontalGroup(id="heading"):
            yield Label(id="position")
            yield Label(id="title")
            yield Label("changed: press 0 to restore", id="strayed")
        with VerticalGroup(id="pages"):
            with VerticalGroup(id="before"):
                yield Static(id="text")
                with Center():
                    yield Static(id="formula")
                yield Static(id="question")
            yield Static(id="answer")

    def show(self, presenter: Presenter, slide: Slide) -> None:
        position, beat = f"{presenter.index + 1}/{len(presenter.lecture.scenes)}", presenter.beat
        alone = self.screen.has_class("-words-alone")
        parts = {name: getattr(slide, name) for name in ("text", "formula", "question", "answer")}
        if (state := (position, beat, alone, presenter.strayed, parts)) == self._shown:
            return
        self._shown = state
        self.query_one("#position", Label).update(position)
        self.query_one("#title", Label).update(Content(spelled(self, slide.title)))
        self.query_one("#strayed").display = presenter.strayed
        answered = beat == "reveal" and bool(slide.answer)
        before = alone or not answered
        said = {"text": before, "formula": before, "question": before and beat != "show", "answer": answered}
        # A picture that comes only with the answer moves everything anyway.
        self.query_one("#before").display = before or presenter.scene.panes != ()
        for name, prose in parts.items():
            part = self.query_one(f"#{name}", Static)
            part.update(_content(self, prose, "\n\n" if alone and name != "formula" else "\n"))
            # What is not yet said keeps its room, so that nothing moves between the beats.
            part.display, part.visible = bool(prose), said[name]
        # A clicker cannot scroll, so words too long for the screen follow the beat.
        latest = "answer" if answered else "question" if said["question"] and slide.question else "text"
        self.call_after_refresh(self.query_one(f"#{latest}").scroll_visible, animate=False, top=True)


class NumberCard(VerticalGroup):
    def compose(self) -> ComposeResult:
        yield Digits()
        yield Static(classes="plain")
        yield Static(classes="caption")

    def show(self, number: LargeNumber, room: int) -> None:
        text = "?" if number.hidden else number.text
        colour = number.entry.ink if number.entry and not number.entry.pinned else Role.STRONG
        for part in self.children:
            part.styles.color = colour_in(self, colour)
        # Digits has a large E and a large hyphen, and nothing for a word.
        large = any(map(str.isdigit, text)) and _DIGIT_WIDTH * len(text) <= room
        large &= not getattr(self.app, "ascii", False)
        digits, plain = self.query_one(Digits), self.query_one(".plain", Static)
        digits.update(text.replace("e", "E").replace("−", "-"))
        plain.update(Content(spelled(self, text)))
        digits.display, plain.display = large, not large
        symbol = f"{symbol_of(number.entry.ink)} " if number.entry else ""
        self.query_one(".caption", Static).update(Content(spelled(self, symbol + number.caption)))


class LargeNumbers(HorizontalGroup):
    """Even a caption can give an answer away, so they wait for the reveal unless the text quotes one."""

    def __init__(self) -> None:
        super().__init__(*(NumberCard() for _ in range(MOST_NUMBERS)))
        self._shown: object = None

    def show(self, numbers: tuple[LargeNumber, ...]) -> None:
        if (state := (numbers, self.app.size.width, self.app.theme)) == self._shown:
            return
        self._shown = state
        self.display = not all(number.hidden for number in numbers)
        for place, card in enumerate(self.query_children(NumberCard)):
            card.display = place < len(numbers)
            if place < len(numbers):
                card.show(numbers[place], self.app.size.width // len(numbers))
