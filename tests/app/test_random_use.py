"""Seeded random keys, clicks and resizes. CONDTUI_RANDOM_EVENTS sets how many for each start."""

import os
import random

import numpy as np
import pytest
from driving import asynchronous, using
from textual import events

from condtui.tui.screens.dialogs import Prompt

EVENTS = int(os.environ.get("CONDTUI_RANDOM_EVENTS", 25))
KEYS = [*"..,,eergg+-123456789flpdstamocv?", "space", "escape", "pagedown", "backspace", "shift+tab"]
KEYS += ["tab", "up", "down", "down", "left", "right", "enter"] * 5 + ["o"] * 3
VALUES = ["0", "1", "2", "15", "1e12", "1e30", "1e-30", "0.999", "2/L", "9/L", "0.5/L,1/L", "0.5,0.9", "1,4"]
VALUES += ["nan", "-1", "tuned", "all", "default", "0,0", "[b]中"]


def own_loss(w):
    return w @ w + w[0] ** 2, 2 * w + np.array([2 * w[0], 0])


STARTS = [
    {},
    {"kappa": 100, "method": "gd,nesterov,adam", "ascii": True},
    {"batch_size": "4,all", "ridge": "0,0.1", "schedule": "cosine", "basis": "raw", "max_steps": 500},
    {"problem": "logistic", "method": "gd,newton,lbfgs", "max_steps": 500},
    {"problem": "rosenbrock", "max_steps": 500},
    {"problem": "network", "depth": 40},
    {"problem": "network", "train": "all", "depth": 2, "width": 2, "max_steps": 100},
    {"data": "table.csv", "beta": 0.9},
    {"function": own_loss, "start": [1.0, 0.5], "max_steps": 500},
]


@pytest.mark.parametrize("seed", range(len(STARTS)))
@asynchronous
async def test_random_use_never_crashes(seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.csv").write_text("[b]列,b,y\n1,2,3\n2,1,5\n4,7,6\n5,3,1\n7,2,2\n", encoding="utf-8")
    dice = random.Random(seed + EVENTS)
    async with using(**STARTS[seed]) as user:
        app = user.app
        monkeypatch.setattr(app, "action_quit", lambda: None)  # a click may land on it
        for _ in range(EVENTS):
            roll, (width, height) = dice.random(), app.size
            if roll < 0.03:
                any_size = dice.randint(60, 220), dice.randint(15, 60)
                await user.pilot.resize_terminal(
                    *dice.choice([(1, 1), (40, 10), (72, 20), (80, 24), any_size])
                )
            elif roll < 0.25:
                for kind in (events.MouseDown, events.MouseMove, events.MouseUp):
                    if kind is events.MouseDown or dice.random() < 0.3:
                        x, y = dice.randrange(dice.choice([width, min(width, 24)])), dice.randrange(height)
                    app.post_message(kind(None, x, y, 0, 0, 1, False, False, False))
            elif isinstance(app.screen, Prompt):
                await user.send(*dice.choice(VALUES), "enter", *dice.choice([[], ["escape"]]))
            else:
                await user.send(dice.choice(KEYS))
            await user.keys_delivered()
            if dice.random() < 0.5:  # otherwise the next event comes while this one is being worked on
                await user.until(lambda: user.race.clock.current)
        await user.pilot.resize_terminal(80, 24)
        await user.send("escape", "escape", "escape", "r", "1")
        await user.until(lambda: "step 0" in user.text and not user.session.behind)
        assert app.return_code is None
