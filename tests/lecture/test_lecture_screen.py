"""The lecture screen: straying from a scene and coming back, the scene list, and authors' text."""

from driving import asynchronous
from lecture_kit import presenting, write
from rich.cells import cell_len
from textual.widgets import Digits


def large(user):
    return [digits.value for digits in user.race.query(Digits) if digits.region.area]


@asynchronous
async def test_no_view_shows_the_count_until_the_reveal():
    async with presenting("conditioning", scene=8) as user:
        await user.press("pagedown", "e")
        for keys in ("1", "2", "4", "5", "v", "tab"):
            await user.press(keys)
            assert "691" not in user.text and "700" not in user.text and "step ?" in user.text
        await user.press("0", "pagedown", "pagedown")
        assert "the run took 691 steps" in user.prose and large(user) == ["691", "691"]


@asynchronous
async def test_arrows_belong_to_the_controls_only_while_those_are_out():
    async with presenting("conditioning", scene=8) as user:
        await user.press("right", "right", "right")
        revealed = user.lines[1:]
        await user.press("tab", "right")
        assert "the run took 1382 steps" in user.prose and "press 0 to restore" in user.text
        await user.press("0")
        assert user.lines[1:] == revealed
        await user.press("tab", "escape", "right")
        assert "9/16" in user.text and "press 0" not in user.text
    async with presenting("conditioning", scene=11) as user:  # whose map would take the arrows
        await user.press(*["right"] * 3)
        await user.click("tuned")
        await user.press("0", "right")
        assert "12/16" in user.text


@asynchronous
async def test_a_grey_run_follows_the_controls():
    async with presenting("conditioning", scene=7) as user:
        await user.press(*["pagedown"] * 3)
        user.session.change(kappa=100)
        await user.press("tab")
        assert large(user) == ["691", "691"]
        user.session.change(problem="network")
        await user.press("escape")
        assert "This scene is about the bowl" in user.text and not large(user)


@asynchronous
async def test_going_back_returns_to_where_the_lecturer_had_strayed():
    async with presenting("conditioning") as user:
        await user.press(*["pagedown"] * 3, "s", "g", *"50", "enter")
        strayed = user.text
        await user.press("pagedown", "pagedown", "pageup", "pageup")
        assert user.text == strayed and "step 50" in strayed


@asynchronous
async def test_the_scene_list_and_going_back_from_a_later_scene():
    async with presenting("conditioning") as user:
        await user.press("i", "down", "down", "enter")
        assert "3/16" in user.text and "error ← (1 − αλ) × error" in user.text
        await user.press("pageup")
        assert "2/16" in user.text and "0.1936196358" in user.text
        await user.press("i")
        await user.click("Predict the count")
        assert "8/16" in user.text


@asynchronous
async def test_an_empty_table_of_digits_shows_the_counts(tmp_path):
    async with presenting(write(tmp_path, 'digits = {}\nquestion = "?"', version=1)) as user:
        assert user.race.counts.display and "1742" not in user.text
        await user.press(*["pagedown"] * 3)
        assert "1742" in user.line("raw") and not large(user)


@asynchronous
async def test_lecture_text_is_only_text(tmp_path):
    markup = r"[bold red]x[/] [@click=app.quit]y[/] \u001b[2J"
    scene = f'''text = "{markup} مَرْحَبًا 梯度下降 {"很长" * 30}"
        formula = "[b]f[/b]"
        labels = ["[i]l"]
        basis = "raw"
        digits = {{ "[u]c" = "steps" }}
        [[scene]]
        title = "{markup}"'''
    shown = r"[bold red]x[/] [@click=app.quit]y[/] \x1b[2J"
    async with presenting(write(tmp_path, scene)) as user:
        await user.press("pagedown", "pagedown")
        assert all(text in user.text for text in (shown, "梯度下降", "[b]f[/b]", "[i]l", "[u]c"))
        assert user.text.count("很") == 30 and {cell_len(line) for line in user.lines} == {80}
        for key in ("pagedown", "i"):
            await user.press(key)
            assert shown in user.text and "\x1b" not in user.text


@asynchronous
async def test_a_clicker_reaches_the_question_and_answer_of_a_scene_too_long_for_the_screen(tmp_path):
    text = r"\n\n".join(f"Line {number}." for number in range(30))
    for panes in ("[]", '["loss"]'):
        scene = f'text = "{text}"\nquestion = "Why so?"\nanswer = "Because."\npanes = {panes}'
        async with presenting(write(tmp_path, scene)) as user:
            assert "Line 0." in user.text
            await user.press("pagedown")
            assert "Why so?" in user.text
            await user.press("pagedown", "pagedown")
            assert "Because." in user.text
            await user.press("pageup", "pageup", "pageup")
            assert "Line 0." in user.text


@asynchronous
async def test_a_scene_too_large_to_draw_at_once_comes_to_rest_with_its_own_labels(tmp_path):
    scene = (
        'text = "Wide."\nkappa = 10\ndim = 1000\npanes = ["loss"]\nlabels = ["plain", "rolling"]\nstep = 5'
    )
    async with presenting(write(tmp_path, scene)) as user:
        assert user.session.frame.slow and "rolling" in "\n".join(user.lines[:-4])


@asynchronous
async def test_a_labelled_crowd_is_shown_while_some_of_it_is_still_to_join(tmp_path):
    crowd = 'basis = "raw,standardized"\nmethod = "gd,heavy-ball,adam,nesterov,cg"\npanes = ["loss"]\n'
    scene = f'text = "Few."\n[[scene]]\ntitle = "Second"\ntext = "Ten."\n{crowd}labels = {[*"abcdefghij"]}'
    async with presenting(write(tmp_path, scene)) as user:
        while "Ten." not in user.text:
            await user.press("pagedown")
        await user.press("e")
        assert " a: 1742" in user.text
