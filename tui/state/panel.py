"""Working the controls: which has the focus, what is being typed, and what was refused."""

from collections.abc import Callable

from condtui.core.errors import InputError
from condtui.tui.state.controls import Changes, Check, Control, Slider
from condtui.tui.state.editor import Editor
from condtui.tui.state.plane import Plane
from condtui.tui.state.sections import Section, sections, with_momentum
from condtui.tui.state.session import Session

MAP = "map"  # the one pane that takes the arrows


class Panel:
    def __init__(self, session: Session, panes: Callable[[], list[str]]) -> None:
        self._session, self._panes = session, panes  # those on screen
        self._focus = MAP if session.display.view == MAP else ""
        self.called = False  # Tab has asked for controls that the screen would otherwise leave out
        self.editor: Editor | None = None
        self.complaint = ""  # about the focused control, whose old value stands

    @property
    def sections(self) -> tuple[Section, ...]:
        session, run = self._session, self._session.followed.run
        sweeping = "sweep" in self._panes()
        return sections(session.settings, run, run.alpha, session.problems, session.column, sweeping)

    @property
    def _controls(self) -> dict[str, Control]:
        return {control.key: control for section in self.sections for control in section.controls}

    @property
    def focus(self) -> str:
        if self._focus in self._controls or (self._focus == MAP and MAP in self._panes()):
            return self._focus
        return self._section("Controls").controls[0].key

    def _section(self, title: str) -> Section:
        return next(section for section in self.sections if section.title == title)

    def focus_on(self, key: str) -> None:
        self._focus, self.editor, self.complaint = key, None, ""

    def visit(self, title: str) -> None:
        """Go to a section, or back to the main controls if already there."""
        keys = [control.key for control in self._section(title).controls]
        self.focus_on("" if self.focus in keys and self.called else keys[0])
        self.called = True

    def tab(self, way: int) -> None:
        """To the next control. A list of checkboxes counts as one."""
        groups: dict[str, str] = {}
        for key in self._controls:
            groups.setdefault(key.partition(":")[0], key)
        order = list(groups)
        if MAP in self._panes():
            order.insert(order.index(self._section("Controls").controls[0].key), MAP)
        group = order[(order.index(self.focus.partition(":")[0]) + way) % len(order)]
        self.focus_on(groups.get(group, MAP))

    def arrow(self, across: int, up: int) -> None:
        if self.focus == MAP:
            run = self._session.followed.run
            self.apply(lambda: Plane.of(run).nudge(self._session.settings, run, across, up))
        elif across:
            self.apply(lambda: self._controls[self.focus].nudge(across))
        else:
            keys = list(self._controls)
            self.focus_on(keys[(keys.index(self.focus) - up) % len(keys)])

    def enter(self) -> None:
        control = self._controls.get(self.focus)
        if isinstance(control, Slider):

            def submit(text: str) -> None:
                self.apply(lambda: control.typed(text) if text.strip() else {})

            self.editor = Editor(control.hint, submit, control.key)
        elif isinstance(control, Check):
            self.apply(lambda: control.toggled)
        elif control:
            self.arrow(1, 0)

    def drag(self, key: str, cell: int, cells: int) -> None:
        self.focus_on(key)
        if isinstance(control := self._controls.get(key), Slider):
            self.apply(lambda: control.drag(cell, cells))

    def move_on_map(self, alpha_L: float, beta: float) -> None:
        self.focus_on(MAP)
        run = self._session.followed.run
        self.apply(lambda: Plane.of(run).move_to(self._session.settings, run, alpha_L, beta))

    def tune(self) -> None:
        """Tune α or β if it has the focus, otherwise both."""
        settings = self._session.settings
        both: Changes = {"alpha": None, "beta": None, "method": settings.method}
        own: dict[str, Changes] = {"alpha": {"alpha": None}, "beta": with_momentum(settings, "tuned")}
        self.apply(lambda: own.get(self.focus, both))

    def apply(self, changes: Callable[[], Changes]) -> None:
        try:
            self._session.change(**changes())
        except InputError as error:
            self.complaint = str(error)
