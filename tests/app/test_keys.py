"""Each key, through Pilot."""

import asyncio
import re

import numpy as np
import pytest
from driving import asynchronous, using
from rich.cells import cell_len

from condtui.core.methods import METHODS
from condtui.tui.desk.keys import KEYS
from condtui.tui.drawing import inks


@asynchronous
async def test_the_first_screen_and_the_headline_counts():
    async with using() as user:
        assert (
            "Press Space" in user.text and "step 0  paused" in user.text and "stop: loss ≤ 1e-6" in user.text
        )
        await user.pilot.press("e")
        await user.settle()
        assert "step 1742  done" in user.text and "Press Space" not in user.text
        assert user.line("▸● raw")[2:] == ["504.5", "1.415", "1743", "1742", "1742", "✓", "1×"]
        assert user.line("■ standardized ")[-3:] == ["147", "✓", "11.9×"]
        assert user.line("▲ orthonormal ")[-3:] == ["1", "✓", "1742×"]


@asynchronous
async def test_the_bowl():
    async with using(kappa=100) as user:
        await user.press("e")
        assert user.line("■ heavy-ball")[-5:] == ["69", "93", "93", "✓", "7.43×"]
        assert "gd 691" in user.text and "Distance to the minimum" in user.text
        await user.press("f")
        assert "textbook's 69 assumes the full rate" in user.prose


@asynchronous
async def test_transport():
    async with using() as user:
        for keys, shown in [
            ("...", "step 3  paused"),
            (",", "step 2  paused"),
            (",,,,", "step 0  paused"),
            (["g", *"1.5e3", "enter"], "step 1500  paused"),
            (["g", "7", "escape"], "step 1500  paused"),
            (["g", *"1e9", "enter"], "step 1742  done"),
            (",", "step 1741  paused"),
            ("..", "step 1742  done"),
            ("R", "step 0  paused"),
            (["g", *"x", "enter"], "step must be a number"),
            ("++", "300 steps/s"),
            ("-" * 9, "1 step/s"),
        ]:
            await user.press(*keys)
            assert shown in user.text
        await user.press("e", ",", ",")
        assert "step 1740  paused" in user.text


@asynchronous
async def test_playing_runs_to_the_end_on_axes_that_hold_still():
    async with using(speed=5000) as user:
        axis = next(y for y, line in enumerate(user.lines) if " 1500 " in line)
        ticks = user.lines[axis]
        await user.press("space")
        while "done" not in user.lines[0]:
            assert user.lines[axis] == ticks
            await asyncio.sleep(0.02)
        await user.press("-", "-", "-", "-", "-", "space")
        assert "playing" in user.lines[0] and user.session.playhead.step < 1000
        await user.press("space")
        assert "paused" in user.lines[0]


@asynchronous
async def test_the_keys_that_change_the_race():
    async with using() as user:
        await user.press("e", "s")
        assert "stop: distance" in user.text and "step 3482  done" in user.text
        await user.press("s", "a")
        assert "step 2237  done" in user.text
        await user.press("t")
        assert "step 1742  done" in user.text


@asynchronous
async def test_the_keys_that_change_the_picture():
    async with using((120, 40)) as user:
        await user.press("e", "f")
        assert "Valley · ■ standardized" in user.text and "direction · ■ standardized" in user.text
        await user.press("l")
        assert re.search(r" 0 +1 +10 +100 +1000 ", user.text)
        dark = user.app.export_screenshot()
        await user.press("d")
        assert "#121212" in dark and "#121212" not in user.app.export_screenshot()
        titles = (
            "Loss above",
            "Valley",
            "One fit: solved exactly",
            "Map of heavy ball",
            "■ gd slope 1.00",
            "units of t",
        )
        for key, title in zip("123456", titles, strict=True):
            await user.press(key)
            assert title in user.text


@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
@asynchronous
async def test_the_first_frame_after_a_key_has_its_final_shape(size):
    async with using(size, step=10**9) as user:
        for key in ("3", "4", "1", "?", "escape", "g", "escape"):
            user.desk.press(key)
            user.app.paint()
            first = user.lines
            user.app.redraw()
            await user.settle()
            assert first == user.lines


@asynchronous
async def test_pinned_curves_stay_to_compare_with():
    async with using(kappa=100, method="gd") as user:
        await user.press("e", "p", "right")
        assert "pinned gd 691" in user.text and "gd 1382" in user.text
        await user.press("p", "p")
        assert "pinned gd" not in user.text


@asynchronous
async def test_the_scaling_view_names_every_method_in_a_colour_of_its_own():
    async with using(problem="bowl", method=",".join(METHODS), view="scaling") as user:
        for method, slope in zip(METHODS, ["1.00", "0.52", "0.50", *[r"-?0.0\d"] * 6], strict=True):
            assert re.search(rf"{method} +{slope}│", user.text)
        styles = inks.palette("dark", "many").styles
        assert len({styles[inks.run_ink(racer.slot)].color for racer in user.session.racers}) == len(METHODS)


@pytest.mark.parametrize("tol", ["1e-6", "3e-5", "0.5", "1e-30"])
@asynchronous
async def test_the_tolerance_line_starts_at_its_own_tick(tol):
    async with using(kappa=100, tol=tol, step=1) as user:
        for height in range(20, 27):
            await user.resize(80, height)
            assert f"{tol}┤" in next(line for line in user.lines if "╌" in line)


@asynchronous
async def test_a_wide_table_with_long_names_keeps_every_view_and_the_advice(tmp_path):
    names = [f"[b]a_rather_long_列_name_{index}" for index in range(200)]
    rows = np.random.default_rng(0).normal(3, 1, (300, 201))
    np.savetxt(
        tmp_path / "wide.csv",
        rows,
        delimiter=",",
        header=",".join([*names, "y"]),
        comments="",
        encoding="utf-8",
    )
    async with using(data=str(tmp_path / "wide.csv"), step=10**9) as user:
        for key, title in zip(
            "123456", ["Loss", "of 201", "Predicted", "Map", "slope", "units of [b]"], strict=True
        ):
            await user.press(key)
            assert title in user.text and "Best change: the orthonormal basis" in user.prose
            assert {cell_len(line) for line in user.lines} == {80}


@asynchronous
async def test_help_lists_every_key():
    async with using() as user:
        await user.press("?")
        seen = user.prose
        for _ in range(5):
            await user.press("pagedown")
            seen += user.prose
        assert all(key.help in seen for title, keys in KEYS.items() if title != "Lecture" for key in keys)
        await user.press("up", "?")
        assert "Loss above" in user.text


@pytest.mark.parametrize("keys", [["q"], ["ctrl+c"], ["enter", "ctrl+c"], ["?", "q"]])
@asynchronous
async def test_quit(keys):
    async with using() as user:
        user.send(*keys)
        async with asyncio.timeout(20):
            while user.app.return_code is None:
                await asyncio.sleep(0.01)
        assert user.app.return_code == 0


@asynchronous
async def test_a_long_jump_shows_progress_and_can_be_called_off():
    async with using(method="rmsprop", basis="raw", alpha=1, max_steps=1e9) as user:
        user.send("e")
        while "jumping" not in user.lines[0]:
            await asyncio.sleep(0.02)
        await user.press("space", ",")
        assert "paused" in user.lines[0] and 0 < user.session.playhead.step < 1e8


@asynchronous
async def test_too_small_and_back_while_playing():
    async with using(play=True, speed=5) as user:
        await user.resize(50, 12)
        assert "At 50×12 this terminal is too small" in user.prose and "playing" in user.text
        await user.resize(120, 40)
        assert "Valley" in user.text


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"alpha": "2.02/L"}, "past the stability limit 2/L = 1.418"),
        ({"kappa": 1}, "equally steep"),
        ({"kappa": 100, "method": "adam", "alpha": 1}, "1 passing"),
        ({"kappa": 1e12}, "≈6.91e12"),
        ({"noise": 0}, "done"),
        ({"degree": 15}, "past what double precision resolves"),
        ({"kappa": 9, "start": "0,0"}, "starts at the minimum"),
        ({"problem": "network"}, "not a whole training run"),
        ({"kappa": 100, "angle": 45, "method": "gd,jacobi"}, "precond. κ"),
    ],
)
@asynchronous
async def test_hard_cases_in_every_view(options, words):
    async with using(**options) as user:
        await user.press("e")
        assert words in user.prose
        for key in "23456":
            await user.press(key)
            assert not re.search(r"\b(nan|inf)\b", user.text)
