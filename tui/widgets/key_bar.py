"""The footer, in a row of its own."""

from textual.containers import Container
from textual.widgets import Footer


class KeyBar(Container):
    """The footer holds back all painting while it builds itself, so it comes after the first screen."""

    BLANK = True

    def on_mount(self) -> None:
        self.call_after_refresh(self._fill)

    async def _fill(self) -> None:
        await self.mount(Footer(show_command_palette=False))
        self.screen.refresh_bindings()
