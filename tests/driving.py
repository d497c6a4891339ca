"""Driving the app with Textual's Pilot, and reading its screen."""

import asyncio
import functools
import gc
import re
from contextlib import asynccontextmanager

from rich.cells import cell_len
from textual import events
from textual.keys import _character_to_key

from condtui.core import Settings
from condtui.tui.app import CondtuiApp
from condtui.tui.screens.race import RaceScreen
from condtui.tui.state.display import DISPLAY_OPTIONS, Display
from condtui.tui.state.session import Session
from condtui.tui.widgets.key_bar import KeyBar


def asynchronous(test):
    @functools.wraps(test)
    def run(*args, **kwargs):
        # Otherwise the collector takes a fifth of the time, searching every module that the suite has loaded.
        gc.freeze()
        thresholds = gc.get_threshold()
        gc.set_threshold(50_000)
        try:
            asyncio.run(test(*args, **kwargs))
        finally:
            gc.collect()
            gc.set_threshold(*thresholds)
            gc.unfreeze()

    return run


def raw_rss(text):
    """The present RSS of the run named raw, from the fit view's table."""
    return float(re.search(r"● raw +(\d+\.\d{4,})", text)[1])


def make_app(**options):
    shown = {key: options.pop(key, None) for key in DISPLAY_OPTIONS}
    settings = Settings(**options)
    return CondtuiApp(Session(settings, Display().with_options(settings, **({"fps": 240} | shown))))


class User:
    def __init__(self, pilot):
        self.pilot, self.app, self.session = pilot, pilot.app, pilot.app.session

    @property
    def race(self):
        return next(screen for screen in self.app.screen_stack if isinstance(screen, RaceScreen))

    @property
    def lines(self):
        """Of the top screen alone."""
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def prose(self):
        """The screen without its borders, with line breaks and runs of spaces as single spaces."""
        return " ".join(re.sub("[│▌▁-▇]", " ", self.text).split())

    @property
    def toasts(self):
        return " ".join(notification.message for notification in self.app._notifications)

    def line(self, containing):
        """The last line with this in it, as words."""
        return [line for line in self.lines if containing in line][-1].split()

    async def until(self, condition):
        try:
            async with asyncio.timeout(40):
                while not condition():
                    if self.app._exception:
                        raise self.app._exception
                    await asyncio.sleep(0.003)
        except TimeoutError:
            raise AssertionError(f"still waiting, with this on screen:\n{self.text}") from None

    async def keys_delivered(self):
        delivered = asyncio.ensure_future(self.app.keys_waiting.join())
        await self.until(delivered.done)

    async def settle(self):
        """Until all is drawn and worked out, or while playing, until the keys so far are."""

        def at_rest():
            clock, screen = self.race.clock, self.app.screen
            drawn = clock.idle or (
                self.session.playhead.playing and clock.current and not self.session.behind
            )
            if not drawn or screen._callbacks or not self.race.query_one(KeyBar).query("FooterKey"):
                return False
            return not (screen._layout_required or any(child.message_queue_size for child in screen.children))

        await self.keys_delivered()
        for _ in range(2):  # a frame may change the layout, and so ask for another
            await self.until(at_rest)
            await self.pilot.pause(0)
        await self.until(at_rest)

    async def send(self, *keys):
        """All at once, as over ssh. Pilot.press would wait for an idle CPU after each."""
        for key in keys:
            character = " " if key == "space" else key if len(key) == 1 else None
            await self.app.on_event(events.Key(_character_to_key(key) if len(key) == 1 else key, character))

    async def press(self, *keys):
        await self.send(*keys)
        await self.settle()

    async def resize(self, *size):
        await self.pilot.resize_terminal(*size)
        await self.settle()

    async def enter(self, value):
        await self.press("enter", *value, "enter")

    def find(self, text):
        y = next(y for y, line in enumerate(self.lines) if text in line)
        return cell_len(self.lines[y].partition(text)[0]), y

    async def click(self, text, right=0):
        x, y = self.find(text)
        await self.pilot.click(offset=(x + right, y))
        await self.settle()


@asynccontextmanager
async def using_app(app, size=(80, 24)):
    async with app.run_test(size=size) as pilot:
        user = User(pilot)
        await user.settle()
        yield user


def using(size=(80, 24), **options):
    return using_app(make_app(**options), size)
