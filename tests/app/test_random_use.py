"""Seeded random keys, clicks and resizes. CONDTUI_RANDOM_EVENTS sets how many for each start."""

import os
import random
from unittest.mock import Mock

import pytest
from driving import asynchronous, using
from textual import events

from condtui.tui.lecture.script import BUILT_IN

EVENTS = int(os.environ.get("CONDTUI_RANDOM_EVENTS", 250))
KEYS = [*"..,,eergg+-123456flpdstamoci0?", "space", "escape", "pagedown", "pageup", "backspace", "shift+tab"]
KEYS += ["tab", "up", "down", "left", "right", "enter"] * 5
VALUES = [
    "0",
    "1",
    "2",
    "15",
    "1e12",
    "1e30",
    "1e-30",
    "0.999",
    "2/L",
    "9/L",
    "nan",
    "-1",
    "tuned",
    "0,0",
    "[b]中",
    "",
]
STARTS = [
    {},
    {"kappa": 100, "method": "gd,nesterov,adam", "ascii": True},
    {"problem": "network", "depth": 40},
    {"data": str(BUILT_IN.with_name("houses.csv")), "target": "price", "beta": 0.9},
    {"lecture": BUILT_IN, "scene": 6},
]


@pytest.mark.parametrize("seed", range(len(STARTS)))
@asynchronous
async def test_random_use_never_crashes(seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    dice = random.Random(seed + EVENTS)
    async with using(**STARTS[seed]) as user:
        user.desk.host = Mock(wraps=user.app, exit=Mock())  # a click may land on quit
        for _ in range(EVENTS):
            roll, (width, height) = dice.random(), user.app.size
            if roll < 0.03:
                size = dice.choice(
                    [(1, 1), (40, 10), (72, 20), (80, 24), (dice.randint(60, 220), dice.randint(15, 60))]
                )
                await user.pilot.resize_terminal(*size)
            elif roll < 0.25:
                for kind in (events.MouseDown, events.MouseMove, events.MouseUp):
                    x, y = dice.randrange(dice.choice([width, min(width, 28)])), dice.randrange(height)
                    user.app.post_message(kind(None, x, y, 0, 0, 1, False, False, False))
            elif user.desk.panel.editor:
                user.send(*dice.choice(VALUES), "enter")
            else:
                user.send(dice.choice(KEYS))
            await user.pilot.pause(0)
            user.desk.work(0)
            user.app.paint()
            assert len(user.lines) == user.app.size.height
        await user.pilot.resize_terminal(80, 24)
        await user.press("escape", "escape", "r", "1")
        assert "step" in user.lines[0] and user.app.return_code is None
