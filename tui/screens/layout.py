"""The race on screen: the controls beside the stage, with the counts and the words underneath."""

import asyncio
from collections.abc import Callable
from functools import partial
from time import perf_counter

from textual import events, on
from textual.app import ComposeResult
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Collapsible, Static, Tabs

from condtui.core.errors import InputError
from condtui.tui.screens.clock import FrameClock
from condtui.tui.screens.dialogs import Prompt, tell
from condtui.tui.state.sections import RunFacts, controls_in
from condtui.tui.state.session import Session
from condtui.tui.views.frame import Frame
from condtui.tui.views.views import VIEWS, Arrangement
from condtui.tui.widgets.commentary import Commentary
from condtui.tui.widgets.controls import Controls
from condtui.tui.widgets.counts import Counts
from condtui.tui.widgets.key_bar import KeyBar
from condtui.tui.widgets.pane import PaneView
from condtui.tui.widgets.readout import Readout
from condtui.tui.widgets.slider import OptionsChanged, Slider
from condtui.tui.widgets.stage import Row, Stage
from condtui.tui.widgets.status_bar import StatusBar
from condtui.tui.widgets.view_tabs import ViewTabs

_ROOMY, _SMALLEST = (110, 32), (72, 20)
_FIGURES_GAP = 0.1  # seconds for which a table stays while things move; any faster, its digits are a blur
_WIDE_VIEWS = ("valley", "fit", "error")  # with little room, they take that of the controls


class RaceLayout(Screen[None], inherit_bindings=False):
    """Keeps the widgets in step with the session, and hands the session what they ask for."""

    AUTO_FOCUS = ""
    BLANK = True

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.tabs, self.status, self.controls, self.stage = ViewTabs(), StatusBar(), Controls(), Stage()
        self.counts, self.commentary = Counts(), Commentary()
        self.controls_called = False  # by a key, where they would be tucked away
        self.clock = FrameClock(session, self)
        self._facts = RunFacts()
        self._entries: object = None
        self._home: Widget | None = None
        self._alpha_called = self._tabs_called = False
        self._arranging = asyncio.Lock()
        self._painted, self._figures_due = False, 0.0
        self._without_figures: Frame | None = None  # the last frame, if its tables were left out
        self.takes_keys = asyncio.Event()

    def compose(self) -> ComposeResult:
        self.set_class(self.roomy, "-roomy")  # now, while there is nothing to restyle
        yield self.tabs.set_class(self._tucks_tabs, "-tucked")
        yield self.status
        yield Row(self.controls, self.stage, id="main")
        yield self.counts
        yield self.commentary
        yield KeyBar()

    async def on_mount(self) -> None:
        await self.mount_all([Static(id="too-small")])
        if self._leaving:
            return
        self.controls.fold_for(self.app.size.height)
        await self.update_layout()
        self.run_worker(self.clock.run(self.app))
        self.call_after_refresh(self._add_controls)

    async def _add_controls(self) -> None:
        """The pictures do not wait for them, nor for the footer."""
        self._painted = True
        await self.update_layout()
        if not self._leaving:
            await self.query_one(KeyBar).fill()
        self.takes_keys.set()

    @property
    def _leaving(self) -> bool:
        """Once told to exit, Textual mounts nothing more, so any widget may be missing."""
        return self.app.return_code is not None or not self.app.is_running

    # What a subclass may change

    @property
    def roomy(self) -> bool:
        return self.app.size.width >= _ROOMY[0] and self.app.size.height >= _ROOMY[1]

    def pane_rows(self) -> Arrangement:
        return VIEWS[self.session.display.view].rows(self.session.settings, self.roomy, self.session.runs)

    def tucks_controls(self) -> bool:
        return self.session.display.view in _WIDE_VIEWS and not self.roomy

    async def update_layout(self) -> None:
        """Bring all but the frame up to date with the session, and ask for a frame."""
        if self._leaving:
            return
        session, controls = self.session, self.controls
        async with self._arranging:
            self.app.theme = f"condtui-{session.display.theme}"
            self.set_class(self.roomy, "-roomy")
            self.set_class(session.display.details, "-details")
            self.commentary.complete = session.display.details
            self.counts.detailed = self.commentary.detailed = self.roomy or session.display.details
            self.counts.most_rows = max(4, self.app.size.height // 4) if self.counts.detailed else 4
            self.tabs.set_class(self._tucks_tabs, "-tucked")
            self.tabs.set_view(session.views, session.display.view)
            await self.stage.set_rows(self.pane_rows())
            controls.display = self.controls_called or not self.tucks_controls()
            controls.set_class(controls.unfolded, "-unfolded")
            await self._show_controls()
            if self.focused is None or not self.focused.is_attached or not controls.display:
                self._focus_home()
        if session.behind:
            self.status.show(session)
        self.clock.wake()

    def draw(self, frame: Frame) -> None:
        session = self.session
        self.status.show(session)
        playing, busy, now = session.playhead.playing, session.busy, perf_counter()
        self.stage.show_pictures(frame)
        self._without_figures = frame
        if not (frame.blurred or busy) or now > self._figures_due:
            self._figures_due = now + _FIGURES_GAP
            self.complete_frame()
        if self.commentary.display and session.race:
            self.commentary.show(frame, session.race.remarks, playing, busy)

    def complete_frame(self) -> None:
        frame, self._without_figures = self._without_figures, None
        if frame:
            self.stage.show_tables(frame)
            if self.counts.display:
                self.counts.show(frame)

    async def show_one_moment(self) -> None:
        """Wait for a frame in which the tables are of the same step as the pictures."""
        self.clock.wake()
        await self.clock.caught_up(0.5)
        if not self.session.work.under_way:
            self.complete_frame()

    # What is tucked away

    @property
    def _tucks_tabs(self) -> bool:
        """A small first screen does without them."""
        return not (self.roomy or self._tabs_called or self.session.display.view != "loss")

    def open_view(self, name: str) -> None:
        self._tabs_called = True
        if name not in self.session.views:
            raise InputError(f"The {name} view does not apply here.")
        self.session.show(view=name)
        self.put_controls_away()

    def put_controls_away(self) -> None:
        self.controls_called = self._alpha_called = False
        self.controls.fold_for(self.app.size.height)
        self.set_focus(None)

    # Frames

    def preparations(self, frame: Frame) -> list[Callable[[], object]]:
        session = self.session
        words = partial(self.commentary.prepare, frame, session.playhead.playing, session.busy)
        pictures = (partial(pane.prepare, frame) for pane in self.stage.panes.values())
        return [*pictures, words, partial(RunFacts.of, session)]

    async def show_frame(self, frame: Frame) -> None:
        while notices := self.session.work.notices:
            tell(self, *notices.pop(0))
            await self.update_layout()
        if frame.entries is not self._entries:  # which panes apply is known only from the runs
            self._entries = frame.entries
            if (self.session.views, self.pane_rows()) != (self.tabs.views, self.stage.rows):
                await self.update_layout()
        self.draw(frame)
        if (facts := RunFacts.of(self.session)) != self._facts:
            self._facts = facts
            async with self._arranging:
                await self._show_controls()
            if self.focused is self._home:  # a control that needs the runs may have come before it
                self._focus_home()

    def freeze(self) -> None:
        self.stage.freeze()

    def show_wait(self, seconds: float) -> None:
        self.status.show(self.session, seconds)
        if self.session.behind:
            self.commentary.show_wait()

    async def _show_controls(self) -> None:
        session, controls = self.session, self.controls
        if controls.display and self._painted:
            sweeping = "sweep" in self.stage.panes
            shown = {
                name: controls_in(name, session, self._facts, sweeping) for name in controls.open_sections
            }
            self._alpha_called |= session.settings.alpha != (None,)
            room = self.roomy or len(session.settings.bases) == 1
            if not (room or self._alpha_called or controls.unfolded or "map" in self.stage.panes):
                shown["main"] = [control for control in shown["main"] if control.key != "alpha"]
            await controls.show(shown)

    def _focus_home(self) -> None:
        """To the map, which takes the arrows; or else to κ or what stands in its place."""
        if self.session.display.view == "map" and "map" in self.stage.panes:
            self._home = self.stage.panes["map"]
            self._home.can_focus = True  # which it would find out only once drawn
        else:
            self._home = self.controls.first_in("main") if self.controls.display else None
        self.set_focus(self._home)

    # Messages

    @on(OptionsChanged)
    @on(PaneView.Picked)
    async def _change(self, message: OptionsChanged | PaneView.Picked) -> None:
        try:
            self.session.change(**message.changes)
        except InputError as error:
            tell(self, str(error), failed=True)
        message.stop()
        self.clock.wake()  # ahead of the control, so that a quick frame is painted together with it
        await self.update_layout()
        if isinstance(message, PaneView.Picked):  # its next arrow starts from what it shows
            await self.clock.caught_up(0.03)

    async def on_slider_typing(self, message: Slider.Typing) -> None:
        scale = message.scale

        def submit(text: str) -> None:
            self.session.change(**scale.typed(text))

        await self.app.push_screen(Prompt(scale.label, scale.hint, submit, scale.text))

    async def on_counts_chosen(self, message: Counts.Chosen) -> None:
        self.session.follow(message.entry)
        await self.update_layout()

    async def on_tabs_tab_activated(self, message: Tabs.TabActivated) -> None:
        if message.tab.id == self.tabs.active != self.session.display.view:
            await self.run_action(f"view('{message.tab.id}')")

    @on(Collapsible.Expanded)
    @on(Collapsible.Collapsed)
    async def _fold_toggled(self) -> None:
        await self.update_layout()

    async def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False  # no dialog changes them, and it would take longer than a frame
        await self.update_layout()

    async def on_resize(self) -> None:
        if self._leaving:
            return
        (width, height), notice = self.app.size, self.query_one("#too-small", Static)
        notice.display = width < _SMALLEST[0] or height < _SMALLEST[1]
        if notice.display:
            needs = f"condtui needs {_SMALLEST[0]}×{_SMALLEST[1]}. Please enlarge it, or press q to quit."
            notice.update(f"At {width}×{height} this terminal is too small: {needs}")
        await self.update_layout()

    @on(Readout.Resized)
    @on(PaneView.Unprepared)
    def _ask_for_a_frame(self) -> None:
        self.clock.wake()
