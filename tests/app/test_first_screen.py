"""What a newcomer sees, and what more room or a key adds."""

import re

import pytest
from driving import asynchronous, using

from condtui.tui.screens.help import described


def words(text):
    """Numbers and key letters too, but not the ticks in the boxes."""
    return re.findall(r"\w[\w.-]*", text.replace("[x]", ""))


def share_of_screen(user, pane):
    return user.race.stage.panes[pane].size.area / user.app.size.area


@asynchronous
async def test_the_first_screen_is_three_valleys_three_counts_and_few_words():
    async with using() as user:
        for keys in ([], ["g", *"60", "enter"], ["e"]):
            await user.press(*keys)
            assert len(words(user.text)) <= 100
            assert re.search(r"● raw .*■ standardized .*▲ orthonormal", user.lines[1])
            assert re.search(r"steps needed .*raw 1742 .*standardized 147 .*orthonormal 1\b", user.lines[-3])
            assert all(text in user.text for text in ("stop: loss ≤ 1e-6", "basis", "narrowness", "momentum"))
            assert not any(text in user.text for text in ("textbook", "forecast", "α", "nesterov"))
        assert user.lines[-3].count("✓") == 3 and "raw took 1742 steps" in user.lines[-2]
        assert share_of_screen(user, "valley") + share_of_screen(user, "loss") > 0.5
        await user.press("2")
        assert share_of_screen(user, "valley") > 0.5


@asynchronous
async def test_the_pictures_reach_as_far_right_as_the_top_line():
    async with using() as user:
        assert user.race.stage.panes["loss"].region.right == user.race.status.region.right == 79


@pytest.mark.parametrize(("size", "keys"), [((80, 24), "v"), ((120, 40), "")])
@asynchronous
async def test_room_or_a_key_brings_the_table_and_the_verdict(size, keys):
    async with using(size, step=10**9) as user:
        await user.press(*keys)
        alpha = user.session.followed.run.alpha_text
        assert user.line("▸● raw")[2:9] == ["504.5", alpha, "1743", "1742", "1742", "✓", "1×"]
        assert "11.9×" in user.line("■ standardized ")
        assert "Try the standardized basis: 147 steps" in user.prose


@asynchronous
async def test_a_small_screen_shows_the_tabs_once_a_view_is_asked_for():
    async with using() as user:
        assert "2 valley" not in user.text
        await user.click("1-9 views")
        await user.click("2 valley")
        assert "directions" in user.race.stage.panes
        await user.press("1")
        assert "2 valley" in user.lines[0]


@asynchronous
async def test_a_remark_that_is_cut_short_says_where_the_rest_is():
    async with using(problem="logistic", points=4, max_steps=20) as user:
        assert user.lines[-2].rstrip().endswith("… v for more")
        await user.press("v")
        assert user.session.race.remarks[0] in user.prose


@asynchronous
async def test_work_stands_beside_steps():
    async with using(problem="rosenbrock", method="newton,gd") as user:
        newton = user.session.followed.run
        assert "solves" in newton.work_text and f"{newton.settles_text} ({newton.work_text})" in user.text


@asynchronous
async def test_many_runs_are_paged_around_the_followed_one():
    async with using(alpha=",".join(f"{k / 10}/L" for k in range(1, 8)), follow="orthonormal:7") as user:
        assert re.search(r"▸. orthonormal α 0.7/L", user.text) and re.search(r"\+\d+ ", user.text)
        await user.press("f")
        assert re.search(r"▸. raw α 0.1/L", user.text)


@asynchronous
async def test_help_explains_the_words_and_every_key():
    async with using((100, 100)) as user:
        await user.press("?")
        for word in ("raw", "standardized", "orthonormal", "tuned"):
            assert re.search(rf"\n {word}  +\w", user.text)
        assert all(binding.tooltip in user.prose for binding in described(user.race))
        assert "best" not in user.text
        await user.press("?")
        assert "Loss above" in user.text


@asynchronous
async def test_too_small_and_back_while_playing():
    async with using(play=True, speed=1) as user:
        await user.resize(50, 12)
        assert "At 50×12 this terminal is too small" in user.prose
        await user.resize(120, 40)
        assert "forecast" in user.text and "playing" in user.text


@asynchronous
async def test_ascii_has_room_for_the_spelled_letters():
    async with using((120, 40), ascii=True) as user:
        assert all(word in user.text for word in ("kappa, narrowness", "alpha, step size", "loss <= 1e-6"))
        assert not re.search("[καβ≤]", user.text)


@asynchronous
async def test_the_stage_gets_back_the_room_that_words_no_longer_need():
    async with using() as user:
        first = user.text
        await user.press("v")
        await user.press("v", "shift+tab", "shift+tab", "left")
        assert "network" in user.lines[0]
        await user.press("right", "escape")
        await user.until(lambda: user.text == first)
