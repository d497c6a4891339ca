"""The race screen: what each key does."""

from functools import partial
from typing import ClassVar

from textual.binding import BindingType
from textual.widgets import Static

from condtui.core.errors import InputError
from condtui.core.options.values import StepSize
from condtui.core.runs import END
from condtui.tui.plots.description import Changes
from condtui.tui.screens.dialogs import Page, Prompt, tell
from condtui.tui.screens.help import help_page
from condtui.tui.screens.keys import RACE_KEYS
from condtui.tui.screens.layout import RaceLayout
from condtui.tui.screens.saving import ask_to_save
from condtui.tui.state import exports
from condtui.tui.state.display import DISPLAY_OPTIONS
from condtui.tui.state.sections import with_momentum
from condtui.tui.views.views import panes_in


class RaceScreen(RaceLayout, inherit_bindings=False):
    """An action only changes the session. The app calls `update_layout` after each."""

    BINDINGS: ClassVar[list[BindingType]] = RACE_KEYS

    # Playing

    def action_play(self) -> None:
        self.session.playhead.toggle()

    def action_step(self, steps: int) -> None:
        self.session.playhead.move(steps)

    def action_go_to(self, step: int | None) -> None:
        self.session.playhead.go_to(END if step is None else step)

    async def action_ask_step(self) -> None:
        def submit(text: str) -> None:
            self.session.playhead.go_to(DISPLAY_OPTIONS["step"].parse(text))

        await self.app.push_screen(Prompt("Go to step", "Such as 100 or 1e6.", submit))

    def action_speed(self, way: int) -> None:
        head = self.session.playhead
        head.change_speed(way)
        if not head.playing and not self.session.hide_answers:
            tell(self, f"Speed: {head.speed_text}.")

    # The controls

    def action_call_controls(self) -> None:
        self.controls_called = True

    def action_tab(self, way: int) -> None:
        if self.controls.display:
            self.controls.action_move(way)
        self.controls_called = True

    def action_put_away(self) -> None:
        self.put_controls_away()

    async def action_visit(self, section: str) -> None:
        fold = self.controls.folds[section]
        leaving = self.controls.display and not fold.collapsed and fold.has_focus_within
        self.put_controls_away()
        self.controls_called = True
        if not leaving:
            fold.collapsed = False
            await self.update_layout()
            self.set_focus(self.controls.first_in(section))

    def action_tune(self) -> None:
        settings = self.session.settings
        own: dict[str | None, Changes] = {"alpha": {"alpha": None}, "beta": with_momentum(settings, "tuned")}
        both: Changes = {"alpha": None, "beta": None, "method": settings.method}
        self.session.change(**own.get(self.focused.id if self.focused else None, both))

    def action_gentle_alpha(self) -> None:
        gentle = (StepSize(1, over_L=True),)
        self.session.change(alpha=None if self.session.settings.alpha == gentle else gentle)

    def action_next_rule(self) -> None:
        """Loss and distance, and the problem's own rule if that is another."""
        settings = self.session.settings
        usual = ("loss", "distance", settings.stop, settings.change(stop=None).stop)
        rules = [rule for rule in settings.rules if rule in usual]
        self.session.change(stop=rules[(rules.index(settings.stop) + 1) % len(rules)])

    # The picture

    def action_view(self, name: str) -> None:
        self.open_view(name)

    def action_details(self) -> None:
        self.session.show(details=not self.session.display.details)

    def action_follow(self, way: int) -> None:
        if self.session.race and len(self.session.race.racing) == 1:
            raise InputError("There is only one run. Tick another basis or method.")
        self.session.follow_next(way)

    def action_log_steps(self) -> None:
        chosen = self.session.display.logarithmic
        was = self.session.playhead.geometric if chosen is None else chosen
        self.session.show(log_steps=not was, linear_steps=was)
        if "loss" not in panes_in(self.stage.rows):
            tell(self, f"The step axis is now {'linear' if was else 'logarithmic'}.")

    def action_pin(self) -> None:
        pinned = self.session.toggle_pin()
        tell(
            self,
            "Pinned. Change something to compare; p twice clears the pins." if pinned else "Pins cleared.",
        )

    def action_dark(self) -> None:
        self.session.show(theme="light" if self.session.display.theme == "dark" else "dark")

    async def action_help(self) -> None:
        await self.app.push_screen(help_page(self, self.session.race.remarks if self.session.race else ()))

    # Taking it with you

    async def action_copy_command(self) -> None:
        command = exports.command_line(self.session, self.stage.rows)
        self.app.copy_to_clipboard(command)
        note = (
            "It was sent to your clipboard, if your terminal allows that (OSC 52; in tmux, set-clipboard on)."
        )
        if self.session.pins or self.session.varied:
            note += " Pinned curves are not part of it."
        parts = Static(command, markup=False, classes="command"), Static(note, classes="note")
        await self.app.push_screen(Page("The command line for this screen", *parts, key="c"))

    async def action_save_screen(self) -> None:
        await self.show_one_moment()
        job = partial(exports.save_text, self.app.export_screenshot())  # before the prompt is in it
        await ask_to_save(self.app, self.session, "Save the screen as SVG", ".svg", job)

    async def action_save_trace(self) -> None:
        job = partial(exports.save_trace, self.session)
        await ask_to_save(self.app, self.session, "Save every step as CSV", ".csv", job)

    async def action_save_figure(self) -> None:
        from condtui.tui.plots.figure import require_matplotlib
        from condtui.tui.views.export import check_figure

        require_matplotlib()
        job = partial(exports.save_view, self.session, self.stage.rows)
        if self.session.playhead.playing:
            self.action_play()
        await ask_to_save(
            self.app, self.session, "Save a figure: .pdf, .svg or .png", ".pdf", job, check_figure
        )
