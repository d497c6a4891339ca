"""A small ordinary Textual app on the driver, so that its tests do not depend on condtui's screens."""

import random
import sys

from rich.segment import Segment
from rich.style import Style
from textual.app import App
from textual.binding import Binding
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Footer, Input, Static

from condtui.tui.driver import driver_class, link_has_room


class Noise(Widget):
    """Every cell changes on every frame: far more than a slow link can carry."""

    STYLES = tuple(Style(color=f"color({shade})") for shade in range(100, 110))

    def on_mount(self):
        self.set_interval(1 / 30, lambda: link_has_room(self.app) and self.refresh())

    def render_line(self, y):
        texts = ("".join(random.choices("xo-", k=4)) for _ in range(self.size.width // 4))
        return Strip([Segment(text, random.choice(self.STYLES)) for text in texts])


class SampleApp(App):
    AUTO_FOCUS = None
    CSS = "#log { height: 3; border: round #e69f00 } Noise { height: 1fr }"
    BINDINGS = (
        Binding("q,ctrl+c", "quit", "quit"),
        Binding("ctrl+z", "suspend_process"),
        Binding("exclamation_mark", "crash"),
    )

    def compose(self):
        self.seen = []
        yield Static("κ ≈ 5 · 日本語 ⣿⠉ ready")
        yield Static(id="log", markup=False)
        yield Noise() if "--noise" in sys.argv else Input()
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
