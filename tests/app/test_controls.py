"""Each control, by keyboard, by typing and by mouse."""

import re

import pytest
from driving import asynchronous, using
from textual import events


@pytest.mark.parametrize("size", [(72, 20), (80, 22), (80, 24)])
@asynchronous
async def test_the_list_scrolls_under_a_heading_with_the_focus_in_view(size):
    async with using(size) as user:
        assert "Press Space" in user.text
        for _ in range(30):
            await user.press("down")
            bottom = next(y for y, line in enumerate(user.lines) if line.startswith("╰"))
            edges = "".join(line[0] for line in user.lines[2 : bottom + 1])
            assert re.fullmatch("╭│+(├│+)*╰", edges) and re.match("╭ [A-Z]", user.lines[2])
            assert any(line.startswith("│▸") for line in user.lines[3:bottom])


@asynchronous
async def test_kappa_adds_the_custom_basis_and_keeps_the_place():
    async with using() as user:
        await user.press("e", *["left"] * 4)
        assert user.line("▼ custom  ")[2] == "100" and "custom 346" in user.text and "done" in user.lines[0]
        await user.press("g", *"40", "enter", "right")
        assert "step 40  paused" in user.text and user.session.settings.kappa == 200
        await user.click("[x] custom")
        assert "▼ custom" not in user.text
        slider = user.find("κ ━")
        await user.click("[ ] custom")
        assert user.line("▼ custom  ")[2] == "100" and user.find("κ ━") == slider


@asynchronous
async def test_typing_takes_the_transport_keys_and_escape_cancels():
    async with using() as user:
        await user.press("tab")
        await user.enter("1.5e-3")
        assert "step 0  paused" in user.text and user.session.racers[0].run.alpha == 0.0015
        await user.press("enter", "q", "9", "escape")
        assert user.session.racers[0].run.alpha == 0.0015
        await user.press("enter", *"1/Lx", "backspace", "home", "right", *".9895", "enter", "e")
        assert "raw 1123" in user.text


@pytest.mark.parametrize(
    ("keys", "typed", "cause"),
    [
        ([], "0.5", "kappa must be"),
        (["tab"], "-1", "alpha must"),
        (["tab"] * 2, "1", "beta must"),
        (["o", "down"], "2", "Degree 2 has 3"),
    ],
)
@asynchronous
async def test_a_refused_value_is_explained_beside_its_control(keys, typed, cause):
    async with using() as user:
        before = user.session.settings
        await user.press(*keys)
        await user.enter(typed)
        assert user.session.settings == before
        assert user.find(cause)[1] == user.find("│▸")[1] + 1


@asynchronous
async def test_beta_brings_heavy_ball_and_takes_it_away():
    async with using(basis="raw") as user:
        await user.press("tab", "tab", "right")
        assert (user.session.settings.method, user.session.settings.beta) == (("gd", "heavy-ball"), 0.1)
        await user.press("left")
        assert user.session.settings.method == ("gd",) and "off" in user.line("▸β")
        await user.press("t", "e")
        assert "heavy-ball 141" in user.text


@asynchronous
async def test_alpha_crosses_the_edge():
    async with using(basis="raw") as user:
        await user.press("tab", "right")
        assert "exactly on the stability limit" in user.prose
        await user.press("right", "e")
        assert "┃●" in user.text and "raw diverged" in user.text


@asynchronous
async def test_checkboxes_take_enter_while_space_still_plays():
    async with using() as user:
        await user.press("shift+tab", "down", "enter", "space")
        assert "centered" in user.session.settings.basis and "playing" in user.lines[0]
        await user.press("space", "m", "enter")
        assert "method cannot be left" in user.text and user.session.settings.method == ("gd",)
        await user.press("down", "down", "right", "m")
        assert user.session.settings.method == ("gd", "nesterov") and "▸κ" in user.text


@asynchronous
async def test_problems_remember_their_own_options():
    async with using() as user:
        await user.press("o", "right", "o")
        await user.click("bowl")
        await user.press("o", "right", "down", "right", "down", "right", "down")
        await user.enter("1,2,3")
        settings = user.session.settings
        assert (settings.scale, settings.angle, settings.dim, settings.start) == (10, 5, 3, (1, 2, 3))
        await user.press("o", "shift+tab", "left")
        assert "cubic fit" in user.text


@asynchronous
async def test_the_sweep_view_puts_its_own_control_first():
    async with using(view="sweep") as user:
        await user.enter("1e6")
        assert "5.96e13" in user.line("[x] raw") and "60.81" in user.line("[x] standardized")


@asynchronous
async def test_the_mouse_drags_kappa_through_round_values():
    async with using(kappa=3, step=10**9) as user:
        (x, y), seen = user.find("▸κ "), []
        await user.pilot.mouse_down(offset=(x + 3, y))
        for right in range(3, 30):
            user.app.post_message(events.MouseMove(None, x + right, y + 1, 1, 0, 1, False, False, False))
            await user.settle()
            seen.append(user.session.settings.kappa)
        await user.pilot.mouse_up(offset=(x + 30, y))
        assert seen == sorted(seen) and {1, 10, 100, 1000, 1e6} <= set(seen)
        assert "6,907,756" in user.text


@asynchronous
async def test_clicks_on_values_runs_tabs_and_the_footer():
    async with using() as user:
        await user.click("tuned")
        await user.press(*"1/L", "enter")
        await user.click("e end")
        await user.click("▲ orthonormal  ")
        await user.click("2 valley")
        assert "step 2237  done" in user.text and "Valley · ▲ orthonormal" in user.text


@asynchronous
async def test_the_map_moves_alpha_and_beta():
    async with using(basis="raw") as user:
        await user.press("4", "left", "up", "up")
        settings = user.session.settings
        assert (str(settings.alpha), settings.beta, user.session.followed.label) == (
            "1.9/L",
            0.1,
            "heavy-ball",
        )
        await user.click("★")
        assert user.session.followed.run.forecast < 250
        await user.click("diverges")
        assert user.session.followed.run.unstable
        await user.press("t")
        assert "you, at the best" in user.text
