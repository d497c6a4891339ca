"""Each key, through Pilot. `press` sends its keys at once, as one packet over ssh does."""

import re

import pytest
from driving import asynchronous, using

from condtui.core.problems import PROBLEMS
from condtui.tui.views.views import VIEWS


@asynchronous
async def test_transport():
    async with using() as user:
        for keys, shown in [
            ("...", "step 3  paused"),
            (",", "step 2  paused"),
            (",,,,", "step 0  paused"),
            (["g", *"777", "enter"], "step 777  paused"),
            (["g", *"1.5e3", "enter", "."], "step 1501  paused"),
            (["g", "7", "escape"], "step 1501  paused"),
            (["g", *"1e9", "enter"], "step 1742  done"),
            (",", "step 1741  paused"),
            ("..", "step 1742  done"),
            ("R", "step 0  paused"),
            (["g", "q", "enter"], "step must be a number"),
            (["5", "enter"], "step 5  paused"),
            ("++", "300 steps/s"),
            ("-" * 9, "1 step/s"),
            ("e,,", "step 1740  paused"),
        ]:
            await user.press(*keys)
            assert shown in user.text + user.toasts, keys


@asynchronous
async def test_a_prompt_is_not_covered_by_a_message_and_a_long_step_reads_as_a_count_does():
    async with using(kappa=1e6) as user:
        await user.press("8", "g")
        assert not user.toasts
        await user.press(*"1,234,567", "enter")
        assert "step 1,234,567  paused" in user.text


@asynchronous
async def test_space_plays_to_the_end_and_then_from_the_start():
    async with using(speed=1e4) as user:
        await user.press("space")
        await user.until(lambda: "step 1742  done" in user.text)
        await user.press(*"-" * 9, "space")
        assert "playing" in user.text and user.session.playhead.step < 1000
        await user.press("space")
        assert "paused" in user.text and user.race.clock.idle


@asynchronous
async def test_the_keys_that_change_the_race():
    async with using() as user:
        await user.press("e", "s")
        assert "stop: distance" in user.text and "step 3482  done" in user.text
        await user.press("s", "a")
        assert "step 2237  done" in user.text and user.line("α, step size")[3] == "1/L"
        await user.press("t")
        assert "step 1742  done" in user.text


@asynchronous
async def test_t_tunes_alpha_and_adds_no_momentum_where_there_is_no_kappa_to_hold_the_focus():
    async with using(problem="logistic", basis="standardized", alpha=1) as user:
        await user.press("t")
        assert (user.session.settings.alpha, user.session.settings.method) == ((None,), ("gd",))


@asynchronous
async def test_the_keys_that_change_the_picture():
    async with using() as user:
        await user.press("e", "f")
        assert "▸■ standardized" in user.text
        await user.press("l")
        assert re.search(" 0 +1 +10 ", user.text) and user.session.playhead.geometric
        await user.press("l", "d", "1")
        assert " 500 " in user.text and not user.app.current_theme.dark
        await user.click("3 fit")
        assert "fit" in user.race.stage.panes
        await user.press("8")
        assert "layers view does not apply" in user.toasts and user.session.display.view == "fit"


@asynchronous
async def test_pinned_curves_stay_to_compare_with():
    async with using(kappa=100, method="gd") as user:
        await user.press("e", "p", "right")
        assert "pinned gd 691" in user.text and "gd 1382" in user.text
        await user.press("p", "p")
        assert "pinned gd" not in user.text


@asynchronous
async def test_the_command_palette_runs_a_key():
    async with using() as user:
        await user.press("ctrl+p", *"to the end")
        await user.until(lambda: "key: e" in user.text and "key: l" not in user.text)
        await user.press("enter")
        await user.until(lambda: "step 1742  done" in user.text)


@pytest.mark.parametrize("keys", [["Q"], ["enter", "ctrl+c"], ["?", "q"]])
@asynchronous
async def test_quit(keys):
    async with using() as user:
        await user.send(*keys)
        await user.until(lambda: user.app.return_code == 0)


SMALL = {"network": {"train": "all", "depth": 2, "width": 4, "max_steps": 200}, "logistic": {"ridge": 0.1}}


@pytest.mark.parametrize("problem", [name for name in PROBLEMS if name not in ("table", "function")])
@asynchronous
async def test_jumping_stepping_back_pinning_and_every_view_on_each_problem(problem):
    async with using(problem=problem, **SMALL.get(problem, {})) as user:
        await user.press("g", *"12", "enter")
        twelve = user.lines
        await user.press("e")
        await user.press(",", "g", *"13", "enter", ",")
        assert user.lines == twelve
        await user.press("p", "a", "1")
        assert any(entry.pinned for entry in user.session.frame.entries)
        for key, view in enumerate(VIEWS, 1):
            assert (f"{key} {view}" in user.lines[0]) == (view in user.session.views)
            if view in user.session.views:
                await user.press(str(key))
                assert view in user.race.stage.panes and not re.search(r"\b(nan|inf)\b", user.text)


@asynchronous
async def test_a_tables_views_follow_from_its_loss(tmp_path):
    (tmp_path / "t.csv").write_text("a,y\n1,2\n2,5\n4,6\n")
    async with using(data=str(tmp_path / "t.csv"), view="drift") as user:
        assert "drift view does not apply" in user.toasts
        await user.press("1")
        assert "drift" not in user.lines[0] and "5 scaling" in user.lines[0]
        assert "loss" in user.race.stage.panes
