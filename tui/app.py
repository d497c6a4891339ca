"""The app: its themes, the order of its keys, and the screen that it opens on."""

import asyncio
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, ClassVar

from textual import events
from textual.actions import ActionParseResult
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.dom import DOMNode
from textual.screen import Screen
from textual.theme import Theme
from textual.widget import Widget

from condtui.core.errors import InputError
from condtui.core.text import capitalized
from condtui.tui.driver import driver_class
from condtui.tui.files import discard_drafts
from condtui.tui.screens.dialogs import tell
from condtui.tui.screens.help import described
from condtui.tui.screens.race import RaceScreen
from condtui.tui.state.session import Session
from condtui.tui.views.views import VIEWS
from condtui.tui.widgets.readout import spelled
from condtui.tui.widgets.slider import Slider


def _theme(name: str, colours: str) -> Theme:
    """Its colours are chosen to stay readable when rounded to 256 or to 16."""
    ground, surface, panel, faint, muted, text, strong, accent, good, bad = colours.split()
    variables = {"text": text, "text-strong": strong, "text-muted": muted, "text-disabled": faint}
    variables |= {"footer-background": panel, "block-cursor-foreground": ground}
    variables |= {"input-selection-background": faint, "scrollbar": faint, "scrollbar-background": ground}
    return Theme(
        f"condtui-{name}",
        primary=accent,
        accent=accent,
        success=good,
        error=bad,
        foreground=text,
        background=ground,
        surface=surface,
        panel=panel,
        dark=name == "dark",
        variables=variables,
    )


_THEMES = (
    _theme("dark", "#121212 #1c1c1c #262626 #585858 #9e9e9e #d0d0d0 #ffffff #87d7ff #5fd7af #ff875f"),
    _theme("light", "#ffffff #eeeeee #e4e4e4 #a8a8a8 #626262 #262626 #000000 #0050af #00875f #d70000"),
)


class CondtuiApp(App[Any]):
    """Its return value is the InputError that ended it, if one did."""

    TITLE = "condtui"
    CSS_PATH: ClassVar = ["app.tcss", "screens/lecture.tcss"]
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+p", "command_palette", show=False, priority=True, tooltip="search the commands"),
        Binding("ctrl+z", "suspend_process", show=False, priority=True, tooltip="suspend, until fg"),
        Binding("ctrl+c", "quit", show=False, priority=True),
    ]

    def __init__(self, session: Session, make_screen: Callable[[Session], RaceScreen] = RaceScreen) -> None:
        self.session, self.ascii = session, session.display.ascii
        super().__init__(driver_class=driver_class(ascii=self.ascii))
        self.animation_level = "none"  # each frame of a slide or a fade would cross the link
        for theme in _THEMES:
            self.register_theme(theme)
        # Assigning the theme would have every style parsed twice.
        self.set_reactive(App.theme, f"condtui-{session.display.theme}")
        self.stylesheet.set_variables(self.get_css_variables())
        self._make_screen = make_screen
        self.keys_waiting: asyncio.Queue[events.Key | events.Paste] = asyncio.Queue()

    def get_default_screen(self) -> Screen[None]:
        return self._make_screen(self.session)

    def on_mount(self) -> None:
        self.run_worker(self._deliver_keys())

    def on_unmount(self) -> None:
        self.session.work.saves = []
        discard_drafts()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self.keys_waiting.put_nowait(event)
        else:
            await super().on_event(event)

    async def _deliver_keys(self) -> None:
        """Each key waits until the one before has had its effect.

        Over ssh `g777⏎` comes in one packet, and Textual would send the digits on before the prompt is open.
        """
        if isinstance(self.screen, RaceScreen):
            await self.screen.takes_keys.wait()
        while True:
            event = await self.keys_waiting.get()
            await super().on_event(event)
            if isinstance(self.focused, Slider) and getattr(event, "key", "") in ("left", "right"):
                await _caught_up(self.screen)  # a slider posts straight to the screen, to keep a drag cheap
            else:
                for _ in range(2):  # up to the app for the key, and again for what its action sends
                    for node in (*(self.focused or self.screen).ancestors_with_self, *self.screen_stack):
                        await _caught_up(node)
            self.keys_waiting.task_done()

    async def run_action(
        self,
        action: "str | ActionParseResult",
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        """Whatever an action refuses becomes a message, and whatever it changes is shown."""
        if isinstance(default_namespace, Widget) and not default_namespace.is_attached:
            return True  # the key was on its way to a control that a change has since taken away
        screen = self.screen
        try:
            handled = await super().run_action(action, default_namespace, namespaces)
        except InputError as error:
            tell(screen, str(error), failed=True)
            handled = True
        by_screen = default_namespace is screen or str(action).startswith("screen.")
        if by_screen and isinstance(screen, RaceScreen):
            await screen.update_layout()
        return handled

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        absent = {f"view('{name}')" for name in VIEWS.keys() - self.session.views}
        for binding in described(screen):
            if binding.action not in {*absent, "command_palette", "call_controls", "put_away", "tab(1)"}:
                title, key = capitalized(binding.tooltip), binding.key.split(",")[0]
                shown = self.get_key_display(binding.with_key(key))
                yield SystemCommand(spelled(screen, title), f"key: {shown}", partial(self.simulate_key, key))


async def _caught_up(node: DOMNode) -> None:
    """Wait for the messages that a node has now. One that is closing may never get to them."""
    done = asyncio.Event()
    if node.call_later(done.set):
        with suppress(TimeoutError):
            async with asyncio.timeout(2):
                await done.wait()
