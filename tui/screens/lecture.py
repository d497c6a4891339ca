"""A lecture: the race screen with a scene's words above it, moved on by a clicker."""

from collections.abc import Callable
from functools import lru_cache
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from condtui.tui.lecture.notes import NotesTerminal
from condtui.tui.lecture.presenter import Presenter
from condtui.tui.screens.lecture_scenes import SceneList
from condtui.tui.screens.lecture_widgets import LargeNumbers, Story
from condtui.tui.screens.race import RaceScreen
from condtui.tui.views.frame import Frame
from condtui.tui.views.views import Arrangement, panes_in
from condtui.tui.widgets.key_bar import KeyBar
from condtui.tui.widgets.stage import Row

# What the footer calls the next press.
_NEXT = {"ask": "ask", "play": "play", "reveal": "reveal", "scene": "next scene"}
_LISTED = {"tab(1)": "controls", "help": "help", "app.quit": "quit"}


class LectureScreen(RaceScreen, inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        # One for each kind of next beat, of which check_action leaves the one that is due.
        *(
            Binding("pagedown", f"forward('{beat}')", words, key_display="PgDn", priority=True)
            for beat, words in _NEXT.items()
        ),
        Binding("pageup", "back", "back", key_display="PgUp", priority=True),
        Binding("right,down", "arrow(1)", show=False, key_display="PgDn → ↓", tooltip="the next beat"),
        Binding("left,up", "arrow(-1)", show=False, key_display="PgUp ← ↑", tooltip="back to where you were"),
        Binding("i,I", "scenes", "scenes", tooltip="list the scenes"),
        Binding("0", "restore", show=False, tooltip="restore the scene as it is written"),
        # The race's other keys all work, but the footer has room for few of them.
        *(
            Binding(binding.key, binding.action, _LISTED.get(binding.action, ""), binding.action in _LISTED)
            for binding in Binding.make_bindings(RaceScreen.BINDINGS)
            if binding.key not in ("left", "right", "up", "down")
        ),
    ]

    def __init__(self, presenter: Presenter, notes: NotesTerminal | None = None) -> None:
        super().__init__(presenter.session)
        self.presenter, self._notes = presenter, notes
        self.story, self.numbers = Story(), LargeNumbers()
        self._offered = presenter.upcoming
        self._labelled = lru_cache(maxsize=1)(presenter.labelled)  # the frame prepared must be the one drawn

    def compose(self) -> ComposeResult:
        self.set_class(self.roomy, "-roomy")  # now, while there is nothing to restyle
        yield self.tabs
        yield self.status
        yield self.story
        yield Row(self.controls, self.stage, id="main")
        yield self.counts
        yield self.commentary
        yield self.numbers
        yield KeyBar()

    def pane_rows(self) -> Arrangement:
        rows = self.presenter.rows
        return super().pane_rows() if rows is None else rows

    def tucks_controls(self) -> bool:
        return True

    async def update_layout(self) -> None:
        presenter, rows = self.presenter, self.pane_rows()
        self.set_class(not rows and not self.controls_called, "-words-alone")
        self.tabs.display = self.controls_called
        self.commentary.display = self.session.display.details
        wants_counts = presenter.scene.digits is None and "proof" not in panes_in(rows)
        self.counts.display = wants_counts or self.session.display.details
        if self._offered != presenter.upcoming:  # this rebuilds the footer
            self._offered = presenter.upcoming
            self.refresh_bindings()
        await super().update_layout()
        if not self.controls.display:
            self.set_focus(None)  # the map would take the clicker's arrows

    def preparations(self, frame: Frame) -> list[Callable[[], object]]:
        return super().preparations(self._labelled(frame))

    def draw(self, frame: Frame) -> None:
        presenter, session = self.presenter, self.session
        # Until the runs of a new scene are ready, the frame is still that of the last.
        current = not session.behind and frame.hide_answers == session.hide_answers
        self.stage.visible = current or presenter.strayed
        frame = self._labelled(frame)
        if self.stage.visible:
            super().draw(frame)
        self._show_words(frame if current else None)

    def show_wait(self, seconds: float) -> None:
        """A scene whose runs are slow to start shows its words without them."""
        super().show_wait(seconds)
        if self.session.behind and not self.presenter.strayed:
            self.stage.visible = False
            self._show_words(None)

    def _show_words(self, frame: Frame | None) -> None:
        presenter = self.presenter
        slide = presenter.slide(frame, with_notes=self._notes is not None)
        self.story.show(presenter, slide)
        self.numbers.show(slide.numbers)
        if self._notes:
            self._notes.show(presenter.lecture, presenter.index, slide)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "forward" or parameters[0] == self.presenter.upcoming

    def action_forward(self, beat: str) -> None:
        self.presenter.forward()
        if beat == "scene":
            self.action_put_away()

    def action_back(self) -> None:
        index = self.presenter.index
        self.presenter.back()
        if self.presenter.index != index:
            self.action_put_away()

    def action_arrow(self, way: int) -> None:
        """Many clickers send arrows. Once the controls are out, the arrows are theirs."""
        if self.controls.display:
            return
        if way < 0:
            self.presenter.back()
        else:
            self.presenter.forward()

    def action_restore(self) -> None:
        self.presenter.restore()
        self.action_put_away()

    def action_view(self, name: str) -> None:
        super().action_view(name)
        self.presenter.own_view = True

    async def action_scenes(self) -> None:
        def chosen(index: int | None) -> None:
            if index is not None:
                self.presenter.open(index)
                self.action_put_away()

        await self.app.push_screen(SceneList(self.presenter.lecture, self.presenter.index), chosen)
