"""Lectures: their beats, their placeholders and their files."""

import re

import pytest
from driving import asynchronous, using
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from condtui.core import InputError, Settings
from condtui.tui.lecture import placeholders, script
from condtui.tui.lecture.script import BUILT_IN


@pytest.fixture
def written(tmp_path):
    def write(scene, head='format = 1\n[[scene]]\ntitle = "First"\n', encoding="utf-8"):
        path = tmp_path / "talk.toml"
        path.write_bytes((head + scene).encode(encoding))
        return path

    return write


def filled(text, **options):
    template = placeholders.parse_template(text, Settings(**options), False)
    wanted = tuple(piece for piece in template if not isinstance(piece, str))
    values = list(placeholders.fill(wanted, Settings(**options), None))[-1]
    return "".join(values.get(piece, piece) for piece in template)


def test_placeholders():
    assert filled("{steps} {centered.heavy-ball.steps} {raw.steps/standardized.steps}") == "1742 116 11.9"
    assert filled("{{{kappa}}} {heavy-ball.textbook} {stop}\n{tol}", kappa=100) == "{100} 69 distance 1e-6"
    assert filled("{steps} {forecast} {steps/steps}", alpha="3/L") == "∞ – –"


def test_the_built_in_text_has_no_number_of_its_own():
    for scene in script.load(BUILT_IN).scenes:
        words = "".join(
            piece for piece in scene.text + scene.question + scene.answer if isinstance(piece, str)
        )
        assert not re.search(r"\d", words.replace("2/L", "").replace("(κ−1)/(κ+1)", ""))


@asynchronous
async def test_counts_are_hidden_until_the_reveal_and_follow_the_controls():
    async with using(lecture=BUILT_IN, scene=6) as user:
        await user.press("pagedown")
        for view in "1245":
            await user.press(view)
            assert "691" not in user.text and "700" not in user.text
        await user.press("0", "pagedown", "pagedown")
        assert "the run took 691 steps" in user.prose and "█" in user.text
        revealed = user.text
        await user.press("tab", "right")
        assert "the run took 1382 steps" in user.prose and "press 0 to restore" in user.text
        await user.press("0")
        assert user.text == revealed


@asynchronous
async def test_a_scenes_grey_run_and_controls_keep_to_its_point():
    async with using(lecture=BUILT_IN, scene=5) as user:
        await user.press(*["pagedown"] * 3, "tab", "right", "right", "right")
        assert "It takes 691, against 691" in user.prose
        await user.click("network")
        assert "This scene is about the bowl" in user.text
    async with using(lecture=BUILT_IN, scene=11) as user:
        await user.press(*["pagedown"] * 3, "tab", *["left"] * 9)
        assert "It takes 1, and plain descent 691" in user.prose


@asynchronous
async def test_page_up_returns_to_where_the_lecturer_had_strayed():
    async with using(lecture=BUILT_IN) as user:
        await user.press(*["pagedown"] * 3, "s", "g", *"50", "enter")
        strayed = user.text
        await user.press("pagedown", "pagedown", "pageup", "pageup")
        assert user.text == strayed


@asynchronous
async def test_the_scene_list_and_going_back_from_a_later_scene():
    async with using(lecture=BUILT_IN) as user:
        await user.press("i", "down", "down", "enter")
        assert "3/13" in user.text
        await user.press("pageup")
        assert "2/13" in user.text and "0.1936196358" in user.text
        await user.press("i")
        await user.click("Your own data")
        assert "13/13" in user.text


@asynchronous
async def test_lecture_text_is_only_text(written):
    text = "[bold red]x[/] [@click=app.quit]y[/] \\u001b[2J مَرْحَبًا 梯度下降 👩‍🔬 ❤️ " + "很长" * 60
    async with using(lecture=written(f'text = "{text}"')) as user:
        assert "[bold red]x[/] [@click=app.quit]y[/] \\x1b[2J" in user.text and "梯度下降" in user.text
        assert user.text.count("很") == 60 and "\x1b" not in user.text
        assert {cell_len(line) for line in user.lines} == {80}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_notepad(written, encoding):
    path = written('text = """\r\nCafé, 45°\r\n“so”"""\r\nMax-Steps = 5\r\n', encoding=encoding)
    (scene,) = script.load(path).scenes
    assert scene.text == ("Café, 45° “so”",) and scene.settings.max_steps == 5


def test_data_is_found_beside_the_file(written, tmp_path):
    (tmp_path / "rows.csv").write_text("x,y\n1,2\n2,5\n4,6\n")
    assert script.load(written('data = "rows.csv"')).scenes[0].settings.data == str(tmp_path / "rows.csv")


@pytest.mark.parametrize(
    ("scene", "cause"),
    [
        ("kapa = 3", "no key 'kapa'. Did you mean kappa?"),
        ("kappa = 0", "kappa must be"),
        ("kappa = true", "kappa must be a number"),
        ("angle = 5", "does not apply"),
        ('text = "{raw.step}"', "text {raw.step} asks for 'step', which is not a value. Did you mean steps?"),
        ('answer = "{rwa.steps}"', "Did you mean raw?"),
        ('text = "{raw.__class__}"', "not a value"),
        ('text = "{pinned.steps}"', "no pinned table"),
        ('text = "{depth}"', "no depth"),
        ('question = "a { b"', "question has a { with no partner"),
        ("text = 3", "text must be text"),
        ('panes = ["valey"]', "Did you mean valley?"),
        ('kappa = 3\npanes = ["fit"]', "no data"),
        ('follow = "adam"', "names no run"),
        ('data = "absent.csv"', "absent.csv"),
        ("pinned = { tol = 2 }", "pinned: tol must be"),
        ('digits = ["steps"]', "digits must pair"),
    ],
)
def test_a_mistake_names_its_scene_and_key(command, written, scene, cause):
    result = command("lecture", written(scene), "--check")
    assert result.status == 2 and "scene 1 (First)" in result.err and cause in result.err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "must begin with format = 1"),
        ("format = 2", "reads format = 1"),
        ("format = 1", "no scene"),
        ("format = 1\n[[scenes]]", "Did you mean scene?"),
        ("format = 1\ntitle = oops", "line 2"),
        ('format = 1\n[[scene]]\ndata = "C:\\Users\\x.csv"', "single quotes"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("\0\x01\xff" * 9, "not valid TOML"),
        ("#" * 2_000_001, "over the limit"),
        (
            'format = 1\n[[scene]]\n[[scene]]\ntitle = "b"\nx = 1',
            "scene 1: title is missing.\ntalk.toml, scene 2",
        ),
    ],
    ids=range(10),
)
def test_a_bad_file(command, written, text, cause):
    result = command("lecture", written(text, head=""), "--check")
    assert result.status == 2 and cause in result.err


def test_the_starter_checks_and_is_never_written_over_a_file(command, tmp_path):
    path = tmp_path / "mine.toml"
    assert command("lecture", path, "--new").status == 0
    assert "2 scenes, no mistakes" in command("lecture", path, "--check").out
    path.write_text("mine")
    assert command("lecture", path, "--new").status == 2 and path.read_text() == "mine"
    assert "from 1 to 13" in command("lecture", "--scene", 14, "--check").err


WORDS = [
    "{",
    "}",
    ".",
    "/",
    " ",
    "\n",
    "raw",
    "gd",
    "cg",
    "pinned",
    "steps",
    "peak",
    "rss",
    "tol",
    "stop",
    "edge",
    "é",
]
TOML_VALUES = [
    "0",
    "-1",
    "3",
    "1e400",
    "nan",
    "true",
    "[]",
    "[[1]]",
    "{}",
    "{a=1}",
    '""',
    '"t=2"',
    '"loss"',
    "1979-05-27",
]


@given(st.lists(st.sampled_from(WORDS), max_size=9), st.booleans())
def test_any_text_is_filled_or_refused(words, braced):
    try:
        text = filled("{" * braced + "".join(words) + "}" * braced)
    except InputError as error:
        assert str(error).isprintable()
    else:
        assert "nan" not in text


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(st.sampled_from([*script.SCENE_KEYS]), st.sampled_from(TOML_VALUES), max_size=2))
def test_any_scene_loads_or_is_refused(written, table):
    try:
        lecture = script.load(written("\n".join(f"{key} = {value}" for key, value in table.items())))
    except InputError as error:
        assert str(error).startswith("talk.toml")
    else:
        assert len(lecture.scenes) == 1
