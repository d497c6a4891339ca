"""The desk: the session, its controls, and whatever lies on top of them. It needs no terminal."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from time import perf_counter
from typing import Protocol

from condtui.core.errors import InputError
from condtui.tui.desk import keys
from condtui.tui.lecture.presenter import Presenter
from condtui.tui.state.editor import Editor
from condtui.tui.state.frame import Frame, Sheet
from condtui.tui.state.panel import MAP, Panel
from condtui.tui.state.session import Session
from condtui.tui.state.views import VIEWS, Arrangement, panes_in

# How long the last picture stays up while new runs are worked out.
_PATIENCE = 0.3


class Host(Protocol):
    """What only the app can do."""

    def exit(self) -> None: ...
    def action_suspend_process(self) -> None: ...
    def copy_to_clipboard(self, text: str) -> None: ...
    def picture(self) -> str: ...


class Desk:
    def __init__(self, host: Host, session: Session, presenter: Presenter | None = None) -> None:
        self.host: Host = host
        self.session: Session = session
        self.presenter: Presenter | None = presenter
        self.panel: Panel = Panel(session, lambda: panes_in(self.arrangement))
        self.sheet: Sheet | None = None
        self.notice: tuple[str, bool] | None = None
        self.job: Iterator[object] | None = None  # a save under way
        self.roomy = self.plain = False
        self._welcome = presenter is None

    # Input

    def press(self, key: str) -> None:
        """A printable key is given as its character, and the space bar as 'space'."""
        self.act(lambda: self._route(key))

    def act(self, action: Callable[[], object]) -> None:
        """Do something for the user. Whatever is refused becomes a message."""
        self.notice, self.panel.complaint = None, ""
        try:
            action()
        except InputError as error:
            self.notice = str(error), True
        if self.panel.complaint and not self._controls_shown:
            self.notice = self.panel.complaint, True

    def _route(self, key: str) -> None:
        if self.panel.editor and key not in ("ctrl+c", "ctrl+z"):
            self._type(self.panel.editor, key)
        elif not (self.sheet and self._browse(self.sheet, key)) and (action := keys.find(key, self)):
            self.sheet = None
            action(self, key)

    def _type(self, editor: Editor, key: str) -> None:
        if key in ("enter", "escape") or editor.single_key:
            self.panel.editor = None
            if key != "escape":
                editor.submit(key if editor.single_key else editor.text or editor.default)
        elif len(key) == 1 or key == "space":
            editor.insert(" " if key == "space" else key)
        else:
            editor.edit(key)

    def _browse(self, sheet: Sheet, key: str) -> bool:
        """True if the key was the sheet's own."""
        moves = {"up": -1, "down": 1, "pageup": -12, "pagedown": 12, "home": -(10**6), "end": 10**6}
        if key in moves:
            self.sheet = replace(sheet, cursor=max(0, sheet.cursor + moves[key]))
        elif key == "enter" and sheet.is_list:
            self.open_scene(min(sheet.cursor, len(sheet.rows) - 1))
        elif key in ("escape", "enter", sheet.key):
            self.sheet = None
        else:
            return key in ("left", "right", "tab", "shift+tab")
        return True

    def ask(
        self, prompt: str, submit: Callable[[str], object], default: str = "", single_key: bool = False
    ) -> None:
        self.panel.editor = Editor(prompt, submit, default=default, single_key=single_key)

    def tell(self, text: str) -> None:
        self.notice = text, False

    def open_scene(self, index: int) -> None:
        self.sheet = None
        self.present(lambda presenter: presenter.open(index))

    def present(self, move: Callable[[Presenter], None]) -> None:
        assert self.presenter is not None
        move(self.presenter)
        self.panel.called = False
        self.panel.focus_on("")

    def pick_view(self, name: str) -> None:
        self.session.show(view=name)
        self.panel.focus_on(MAP if name == MAP else "")
        self.panel.called = False
        if self.presenter:
            self.presenter.own_view = True

    def on_controls(self, action: Callable[[], object]) -> None:
        """Controls that are out of sight are first only called up."""
        if self._controls_shown or self.panel.focus == MAP:
            action()
        self.panel.called = self.panel.called or self.panel.focus != MAP

    # Output

    @property
    def _controls_shown(self) -> bool:
        tucked_away = self.presenter or (VIEWS[self.session.display.view].wide and not self.roomy)
        return self.panel.called or not tucked_away

    @property
    def arrangement(self) -> Arrangement:
        view = VIEWS[self.session.display.view]
        if self.presenter:
            return self.presenter.arrangement or view.compact
        return view.roomy if self.roomy and view.roomy else view.compact

    def work(self, deadline: float) -> bool:
        """Use the time until the deadline. True if work is left over."""
        every_run = "fit" in panes_in(self.arrangement)
        busy = self.session.work(deadline, every_run)
        if self.job:
            try:
                if all(perf_counter() < deadline for _ in self.job):
                    self.job = None
            except InputError as error:
                self.job, self.notice = None, (str(error), True)
        return busy or self.job is not None

    def frame(self) -> Frame:
        session, head = self.session, self.session.playhead
        session.studies.begin_frame()
        self._welcome &= head.goal == 0 and not head.playing
        slide = self.presenter.slide() if self.presenter else None
        scripted = slide and self.presenter and not self.presenter.own_view
        return Frame(
            settings=session.settings,
            display=session.display,
            racers=session.racers,
            ghosts=session.ghosts,
            followed=session.followed,
            studies=session.studies,
            column=session.column,
            step=head.step,
            word=head.word,
            speed=head.speed,
            progress=session.progress,
            ready=session.ready,
            stale=not session.ready and perf_counter() - session.ready_at < _PATIENCE,
            arrangement=self.arrangement,
            tabs=not scripted,
            table="figures" if scripted and slide and slide.figures else VIEWS[session.display.view].table,
            sections=self.panel.sections if self._controls_shown else (),
            focus=self.panel.focus,
            editor=self.panel.editor,
            complaint=self.panel.complaint,
            notice=self.notice,
            hints=keys.hints(self, slide),
            welcome=self._welcome,
            plain=self.plain,
            sheet=self.sheet,
            slide=slide,
        )
