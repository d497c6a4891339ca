"""condtui with its frames counted, and the time from each input until a frame shows its result."""

import os
import time

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the command does, before numpy loads

from meter import counters

from condtui.tui import cli
from condtui.tui.desk.desk import Desk
from condtui.tui.screen.app import CondApp

waiting = []
act, paint = Desk.act, CondApp.paint


def timed_act(desk, action):
    waiting.append(time.perf_counter())
    act(desk, action)


def counted_paint(app):
    paint(app)
    counters["frames"] += 1
    if waiting and app.desk.session.ready:
        counters["responses"].append(time.perf_counter() - waiting[0])
        waiting.clear()


Desk.act, CondApp.paint = timed_act, counted_paint
cli.main()
