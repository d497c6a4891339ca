"""Driving the app with Textual's Pilot, and reading its screen."""

import asyncio
import functools
from contextlib import asynccontextmanager

from rich.cells import cell_len
from textual import events

from condtui.core import Settings
from condtui.tui.lecture import script
from condtui.tui.lecture.presenter import Presenter
from condtui.tui.screen.app import CondApp
from condtui.tui.screen.canvas import Canvas
from condtui.tui.state.display import DISPLAY_OPTIONS, Display
from condtui.tui.state.session import Session


def asynchronous(test):
    @functools.wraps(test)
    def run(*args, **kwargs):
        asyncio.run(test(*args, **kwargs))

    return run


def make_app(lecture=None, scene=1, **options):
    shown = {key: options.pop(key, None) for key in DISPLAY_OPTIONS}
    settings = Settings(**options)
    session = Session(settings, Display().with_options(settings, **({"fps": 240} | shown)))
    return CondApp(session, lecture and Presenter(script.load(lecture), session, scene - 1))


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app
        self.desk, self.session = self.app.desk, self.app.desk.session

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def prose(self):
        """The screen with its line breaks and runs of spaces as single spaces."""
        return " ".join(self.text.split())

    def line(self, containing):
        """The last line with this in it, as words."""
        return [line for line in self.lines if containing in line][-1].split()

    async def settle(self):
        """Until all is drawn and worked out, or while playing, until the keys so far are."""
        for _ in range(4000):
            await self.pilot.pause(0.004)
            app = self.app
            drawn = not app.frame_due and app.query_one(Canvas).size == app.size
            if drawn and (app.idle or (self.session.playhead.playing and self.session.ready)):
                return
        raise AssertionError(f"never idle:\n{self.text}")

    def send(self, *keys):
        """All at once, as over ssh. Pilot.press would wait for an idle CPU after each."""
        for key in keys:
            self.app.post_message(events.Key(key, key if len(key) == 1 else " " if key == "space" else None))

    async def press(self, *keys):
        self.send(*keys)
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
async def using(size=(80, 24), **options):
    async with make_app(**options).run_test(size=size) as pilot:
        user = User(pilot)
        await user.settle()
        yield user
