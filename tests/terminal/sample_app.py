"""A small ordinary Textual app on the driver, so that its tests do not depend on condtui's screens."""

import sys

from textual.app import App
from textual.binding import Binding
from textual.widgets import Footer, Input, Static

from condtui.tui.driver import driver_class


class SampleApp(App):
    AUTO_FOCUS = None
    CSS = "#log { height: 3; border: round #e69f00 }"
    BINDINGS = (
        Binding("q,ctrl+c", "quit", "quit"),
        Binding("ctrl+z", "suspend_process"),
        Binding("exclamation_mark", "crash"),
    )

    def compose(self):
        self.seen = []
        yield Static("κ ≈ 5 · 日本語 ⣿⠉ ready")
        yield Static(id="log", markup=False)
        yield Input()
        yield Footer()

    def on_key(self, event):
        self.note(event.key)

    def on_click(self, event):
        self.note(f"click@{event.screen_x},{event.screen_y}")

    def note(self, word):
        self.seen.append(word)
        self.query_one("#log").update(f"<{' '.join(self.seen)}>")

    def action_crash(self):
        raise ZeroDivisionError


if __name__ == "__main__":
    app = SampleApp(driver_class=driver_class(ascii="--ascii" in sys.argv))
    app.run()
    sys.exit(app.return_code)
