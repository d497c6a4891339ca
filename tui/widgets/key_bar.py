"""The footer, in a row of its own."""

from typing import Any

from textual.containers import Container
from textual.screen import Screen
from textual.widgets import Footer


class SteadyFooter(Footer):
    """Textual's is built anew at each move of the focus, and holds back all painting meanwhile."""

    _listed: object = None

    def bindings_changed(self, screen: Screen[Any]) -> None:
        listed = [
            (each.binding, each.enabled) for each in screen.active_bindings.values() if each.binding.show
        ]
        if listed != self._listed:
            # Without the terminal's focus Textual puts the building off, and calls again once that is back.
            self._listed = listed if self.app.app_focus else None
            super().bindings_changed(screen)


class KeyBar(Container):
    """Keeps the footer's row free until the first screen has been painted."""

    BLANK = True

    async def fill(self) -> None:
        # Unlike `mount`, this does not raise if the user has quit in the meantime.
        await self.mount_all([SteadyFooter(show_command_palette=False)])
        if self.is_attached:
            self.screen.refresh_bindings()
