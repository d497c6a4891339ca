"""condtui with its frames counted, and the time from each key until its result has been painted."""

import os
import time

# As the command does, before numpy and Textual load.
os.environ.update(OPENBLAS_NUM_THREADS="1", TEXTUAL_FPS="240")

from meter import counters
from textual import events
from textual.app import App

from condtui.tui import cli
from condtui.tui.driver.terminal import DiffingDriver
from condtui.tui.screens.race import RaceScreen
from condtui.tui.state.playhead import Playhead
from condtui.tui.state.session import Session

marks = {"pressed": None, "asked": None, "drawn": False, "begun": False, "answered": False, "first": None}


def after(owner, name):
    """Have the decorated function called with the arguments of each call of a method."""

    def attach(hook):
        method = getattr(owner, name)
        setattr(owner, name, lambda *given: (method(*given), hook(*given))[0])
        return hook

    return attach


@after(DiffingDriver, "process_message")
def pressed(driver, message):
    if isinstance(message, events.Key):
        marks["pressed"] = time.perf_counter()


@after(Session, "adopt")
@after(Playhead, "go_to")
def asked(*_):
    marks.update(asked=marks["pressed"], begun=False, answered=False, first=None)


@after(RaceScreen, "draw")
def drawn(screen, frame):
    session = screen.session
    begun = frame.settings is session.settings and not session.playhead.jumping
    marks.update(drawn=True, begun=begun, answered=begun and not session.behind)


@after(App, "_display")
def painted(app, screen, renderable):
    """Only a new frame of the runs counts, and not a control that moves ahead of them."""
    if renderable is not None and marks["drawn"]:
        counters["frames"] += 1
        if marks["asked"] and marks["begun"]:
            waited = time.perf_counter() - marks["asked"]
            marks["first"] = marks["first"] or waited
            if marks["answered"]:
                counters["responses"].append((marks["first"], waited))
                marks["asked"] = None
        marks["drawn"] = False


cli.main()
