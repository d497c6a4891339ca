"""Each control, by keyboard, by typing and by mouse."""

import pytest
from driving import asynchronous, using
from textual import events

from condtui.core import Settings
from condtui.core.problems import PROBLEMS
from condtui.tui.state.controls import ChoiceControl, SliderControl
from condtui.tui.state.display import Display
from condtui.tui.state.sections import RunFacts, controls_in
from condtui.tui.state.session import Session


def controls_of(**options):
    session = Session(Settings(**options), Display())
    session.settle()
    shown = (
        controls_in(name, session, RunFacts.of(session), False) for name in ("main", "methods", "options")
    )
    return session, {control.key: control for section in shown for control in section}


@pytest.mark.parametrize("problem", [name for name in PROBLEMS if name not in ("table", "function")])
def test_each_declared_option_has_a_control_whose_every_stop_can_be_read(problem):
    session, controls = controls_of(problem=problem, max_steps=5, alpha=0.001)
    settings = session.settings
    assert {option.key for option in settings.controls} <= controls.keys()
    assert all(settings.takes(key) for key in controls.keys() - {"column"})
    for option in settings.controls:
        control = controls[option.key]
        if isinstance(control, ChoiceControl):
            asked = [control.changes(choice) for choice in control.choices]
        else:
            asked = [control.drag(cell, 40) for cell in range(40) if control.stops]
        assert len({option.parse(each[option.key]) for each in asked if each}) > 1 or option.key == "start"


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"kappa": 12.3456789, "problem": "fit", "units": "t=1.2345678", "alpha": "0.5/L,0.01", "beta": 0.5},
        {"kappa": 7, "start": "1,-2.5"},
        {"problem": "logistic", "batch_size": "4,all", "ridge": 0.1, "alpha": 0.01, "max_steps": 5},
    ],
)
def test_what_a_slider_shows_can_be_typed_back(options):
    session, controls = controls_of(**options)
    before = [run.at(3).loss for run in session.race.runs]
    for control in controls.values():
        if isinstance(control, SliderControl):
            session.change(**control.typed(control.text))
            assert [entry.run.at(3).loss for entry in session.settle().entries] == before, control.key


@asynchronous
async def test_moving_the_focus_does_not_rebuild_the_footer():
    async with using() as user:
        keys = list(user.race.query("FooterKey"))
        await user.press("tab", "tab")
        assert keys == list(user.race.query("FooterKey"))


@asynchronous
async def test_a_long_label_leaves_room_for_the_value_beside_its_track():
    async with using(view="sweep") as user:
        await user.press("o")
        assert user.line("▸κ")[2] == "off"


def test_the_batch_slider_ends_at_all_the_rows():
    assert controls_of(batch_size=8, max_steps=5)[1]["batch_size"].drag(99, 10) == {"batch_size": "all"}
    assert controls_of()[1]["batch_size"].nudge(-1) == {"batch_size": "256"}


def test_the_edge_on_alpha_is_that_of_the_batch_size():
    _, whole = controls_of(basis="standardized")
    session, noisy = controls_of(basis="standardized", batch_size=1, max_steps=5)
    run = session.followed.run
    assert whole["alpha"].edge == pytest.approx(2)
    assert noisy["alpha"].edge == pytest.approx(run.edge * run.unit_L) and noisy["alpha"].edge < 1.5


@asynchronous
async def test_the_arrows_walk_the_controls_with_the_focus_in_view():
    async with using((72, 20)) as user:
        await user.press("m")
        seen = set()
        for _ in range(23):
            await user.press("down")
            seen.add(user.app.focused.id)
            if user.app.focused.id:
                await user.until(lambda: any(line.startswith("▸") for line in user.lines))
        assert {"method", "basis", "kappa", "beta", "alpha"} <= seen


@asynchronous
async def test_kappa_adds_a_valley_and_keeps_the_place():
    async with using() as user:
        assert "add a valley" in user.text
        await user.press("e", *["left"] * 4)
        assert "▼ custom" in "".join(user.lines[:12]) and "▸▼ custom 346" in user.text and "done" in user.text
        await user.press("g", *"40", "enter", "right")
        assert "step 40  paused" in user.text and user.session.settings.kappa == 200
        await user.click("[x] custom")
        assert "▼ custom" not in user.text and "off" in user.line("κ, narrowness")
        await user.click("[ ] custom")
        assert "100" in user.line("κ, narrowness")
        for word in ("off", "default"):
            await user.press("escape", "right")
            await user.enter(word)
            assert user.session.settings.basis == Settings().basis


@asynchronous
async def test_typing_takes_the_transport_keys_and_escape_cancels():
    async with using(basis="raw", alpha=1) as user:
        await user.press("tab", "tab")
        await user.enter("1.5e-3")
        assert "step 0  paused" in user.text and user.session.followed.run.alpha == 0.0015
        await user.press("enter", "q", "9", "escape")
        assert user.session.followed.run.alpha == 0.0015
        await user.press("enter", *"1/Lx", "backspace", "home", "right", *".9895", "enter", "e")
        assert "raw 1123" in user.text


@asynchronous
async def test_alpha_and_beta_take_lists():
    async with using(basis="raw", alpha=1) as user:
        await user.press("tab", "tab", "enter", *"0.5/L,1/L,2.02/L", "enter")
        assert "α 1/L 2237" in user.text and "α 2.02/L diverges" in user.text
        await user.press("t", "shift+tab", "enter", *"0.5,0.9", "enter")
        assert [entry.run.beta for entry in user.session.frame.entries] == [0, 0.5, 0.9]


@pytest.mark.parametrize(
    ("keys", "typed", "cause"),
    [([], "0.5", "kappa must be"), (["tab"], "[b]", "not '[b]'"), (["o", "down"], "2", "Degree 2 has 3")],
)
@asynchronous
async def test_a_refused_value_is_explained_and_can_be_typed_again(keys, typed, cause):
    async with using() as user:
        before = user.session.settings
        await user.press(*keys, "enter", *typed, "enter")
        assert user.session.settings == before and cause in user.prose
        await user.press(*"default", "enter")
        assert user.session.settings == before and user.app.screen is user.race


@asynchronous
async def test_settings_that_cannot_be_built_are_taken_back(tmp_path):
    (tmp_path / "t.csv").write_text("a,y\n1,2\n2,5\n4,6\n")
    async with using(data=str(tmp_path / "t.csv")) as user:
        await user.press("o", *["down"] * 4)
        await user.enter("64")
        assert user.session.settings.batch_size == (None,) and "3 rows" in user.toasts
        assert "all" in user.line("▸batch")


@pytest.mark.parametrize(("seed", "shown"), [(10**8, "1e8"), (25 * 10**6, "2.5e7"), (1234567, "1234567")])
@asynchronous
async def test_a_large_whole_number_shows_in_full_and_can_be_typed_back(seed, shown):
    async with using((120, 55), seed=seed) as user:
        await user.press("o")
        slider = user.race.query_one("#seed")
        assert slider.render_line(0).text.split()[-1] == shown
        assert user.session.settings.change(**slider.scale.typed(shown)).seed == seed


@asynchronous
async def test_beta_brings_heavy_ball_and_takes_it_away():
    async with using(basis="raw") as user:
        await user.press("tab", "right")
        assert (user.session.settings.method, user.session.settings.beta) == (("gd", "heavy-ball"), (0.1,))
        await user.press("left")
        assert user.session.settings.method == ("gd",) and "off" in user.line("▸β")
        await user.press("t", "e")
        assert "heavy-ball 141" in user.text


@asynchronous
async def test_alpha_crosses_the_edge():
    async with using(basis="raw", alpha="1.99/L") as user:
        await user.press("tab", "tab")
        assert "●┃" in user.text
        await user.press("right", "right", "e")
        assert "┃●" in user.text and "raw diverges" in user.text


@asynchronous
async def test_boxes_take_enter_while_space_still_plays():
    async with using() as user:
        await user.press("up", "up", "up", "up", "enter", "space")
        assert "centered" in user.session.settings.basis and "playing" in user.text
        await user.press("space", "m", "enter")
        assert "method cannot be left" in user.toasts and "[x] gd" in user.text
        await user.press("down", "down", "right", "m")
        assert user.session.settings.method == ("gd", "nesterov") and "▸κ" in user.text


@asynchronous
async def test_problems_remember_their_own_options():
    async with using() as user:
        await user.press("o", "right", "o", "shift+tab", "shift+tab", "enter", "down", "enter")
        assert "[x] raw" not in user.text and "fit" not in user.session.views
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
        assert [run.kappa_text for run in user.session.race.runs] == ["5.96e13", "60.81", "1"]


@asynchronous
async def test_a_wide_view_tucks_the_controls_away_until_they_are_called():
    async with using(view="valley") as user:
        assert "momentum" not in user.text
        await user.press("right")
        assert "▸κ" in user.text and user.session.settings.kappa is None
        await user.press("escape")
        assert "momentum" not in user.text


@asynchronous
async def test_the_controls_do_not_scroll_while_the_focus_moves_among_those_in_sight():
    async with using() as user:
        await user.press("o")
        place = user.find("noise")
        for label in ("points", "noise", "seed"):
            await user.press("down")
            assert f"▸{label}" in user.text and user.find("noise") == place


@asynchronous
async def test_the_mouse_drags_kappa_through_round_values():
    async with using(kappa=3, step=10**9) as user:
        (x, y), seen = user.find("▸κ,"), []
        await user.pilot.mouse_down(offset=(x + 1, y + 1))
        for right in range(1, 25):
            user.app.post_message(events.MouseMove(None, x + right, y + 3, 1, 0, 1, False, False, False))
            await user.settle()
            seen.append(user.session.settings.kappa)
        await user.pilot.mouse_up(offset=(x + 30, y))
        assert seen == sorted(seen) and {1, 10, 100, 1000, 1e6} <= set(seen)
        assert "6,907,756" in user.text and user.app.mouse_captured is None


@asynchronous
async def test_clicks_on_values_runs_folds_and_the_footer():
    async with using((120, 40)) as user:
        await user.click("tuned")
        await user.press(*"1/L", "enter")
        await user.click("e end")
        await user.click("▲ orthonormal    ")
        assert "step 2237  done" in user.text and "▸▲ orthonormal" in user.text
        await user.click("+ methods")
        await user.click("[ ] nesterov")
        assert user.session.settings.method == ("gd", "nesterov")


@asynchronous
async def test_the_map_takes_the_arrows():
    async with using(basis="raw") as user:
        for key in ("4", "left", "up", "up"):
            await user.press(key)
        settings = user.session.settings
        assert (str(*settings.alpha), settings.beta) == ("1.9/L", (0.1,))
        assert user.session.followed.label == "heavy-ball"
