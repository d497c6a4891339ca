"""Lecture files: their placeholders, their keys, and the mistakes that they can hold."""

import math

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lecture_kit import filled, write

from condtui.core import InputError, Settings, race
from condtui.tui.lecture import script
from condtui.tui.lecture.quantities import QUANTITIES
from condtui.tui.lecture.rehearsal import rehearse
from condtui.tui.lecture.slide import text_of


def test_a_placeholder_names_a_run_by_basis_and_method():
    assert filled("{steps} {centered.heavy-ball.steps} {raw.steps/standardized.steps}") == "1742 116 11.9"
    assert filled("{{{kappa}}} {heavy-ball.textbook} {stop}\n{tol}", kappa=100) == "{100} 69 distance 1e-6"
    assert filled("{steps} {forecast} {steps/steps}", alpha="3/L") == "∞ – –"


def test_square_brackets_name_one_run_of_a_list():
    assert (
        filled("{steps} {steps[alpha=1/L]} {steps[alpha=1/L]/steps}", alpha="tuned,1/L") == "1742 2237 1.28"
    )
    assert filled("{steps[ridge=0.01]} {kappa[ ridge = 0.1 ]} {rss[ridge=0.1]:.5f}") == "387 14.37 2.14473"
    assert filled("{steps[beta=0.4444]} {steps[start=1,0.4, beta=tuned]}", kappa=100) == "264 90"
    noisy = {"basis": "standardized", "alpha": 0.1, "batch_size": "1,8", "schedule": "constant,inverse"}
    assert (
        filled("{batch_size} {batch-size[batch-size=8]} {schedule[schedule=inverse]}", **noisy)
        == "1 8 inverse"
    )
    assert float(filled("{floor[batch_size=8]:.4e}", **noisy)) == pytest.approx(1.809e-5 / 1.1219, rel=1e-3)


def test_a_value_can_be_read_at_a_step():
    overfit = {"degree": 9, "points": 10, "noise": 0.3, "alpha": "1/L", "max_steps": 1e6}
    assert filled("{true_error[step=10]:.4f} {true_error:.4f} {step}", **overfit) == "0.0386 0.0681 1,000,000"
    assert filled("{kappa[step=0]:.1f} {kappa:.1f}", problem="logistic") == "4356.2 6485.9"


def test_number_formats():
    text = "{kappa:.1f} {kappa:.2e} {m/L:.2%} {steps:,} {steep_factor:.2f} {m:.1g} {stop:.1f}"
    assert filled(text) == "504.5 5.05e2 0.20% 1,742 −1.00 0.003 loss"
    assert filled("{steps:.1e}", kappa=1e9) == "≈6.9e9" and filled("{steps:,}", alpha="3/L") == "∞"


@given(st.floats(1.5, 15_000))
def test_a_factor_has_the_digits_to_work_out_the_count(kappa):
    factor, steps = filled("{flat_factor} {textbook:.0f}", kappa=kappa).split()
    assert math.log(1e-6) / math.log(float(factor)) == pytest.approx(int(steps), rel=0.005, abs=1)


@pytest.mark.parametrize("degree", range(1, 7))
def test_a_quoted_alpha_and_limit_behave_as_shown_when_typed(degree):
    def ending(alpha):
        return race(Settings(degree=degree, basis="raw", alpha=alpha))[0].finish()

    alpha, edge = filled("{alpha} {edge}", degree=degree).split()
    assert ending(alpha).step == pytest.approx(ending(None).step, rel=0.1)
    assert ending(edge).status == "converged"


@pytest.mark.parametrize("problem", ["fit", "bowl", "logistic", "rosenbrock", "network"])
def test_every_value_is_filled_or_refused_on_every_problem(problem):
    options = {"problem": problem, "alpha": 0.001, "max_steps": 3} | (
        {"train": "all", "depth": 2} if problem == "network" else {}
    )
    for name in QUANTITIES:
        try:
            text = filled(f"{{{name}}} {{lbfgs.{name}[step=1]}}", **options)
        except InputError as error:
            assert f"has no {name}" in str(error)
        else:
            assert "nan" not in text and "None" not in text and "…" not in text


def test_several_pinned_runs_and_labels(tmp_path):
    scene = """text = "{pinned.steps} {pinned2.steps} {pinned1.heavy-ball.steps}"
        kappa = 50
        method = "gd"
        labels = ["ours"]
        digits = "kappa"
        pinned = [{ kappa = 100, label = "narrow" }, { kappa = 23.841 }]"""
    shown = rehearse(script.load(write(tmp_path, scene)), 0)
    assert text_of(shown.slide.text) == "691 165 93"
    assert [(entry.label, entry.pinned) for entry in shown.frame.entries][:2] == [
        ("ours", False),
        ("narrow", True),
    ]
    assert len(shown.frame.entries) == 3
    assert [(number.caption, number.text) for number in shown.slide.numbers] == [("ours", "50")]


@pytest.mark.parametrize(
    ("scene", "beats"),
    [
        ("", "show play reveal"),
        ('question = "?"', "show ask play reveal"),
        ("panes = []", "show"),
        ('panes = []\nquestion = "?"\nanswer = "!"', "show ask reveal"),
        ('panes = []\nanswer-panes = ["map"]', "show reveal"),
    ],
)
def test_beats(tmp_path, scene, beats):
    assert " ".join(script.load(write(tmp_path, scene)).scenes[0].beats) == beats


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_notepad(tmp_path, encoding):
    text = (
        'text = """\r\nCafé, 45°\r\n“so”"""\r\nMax-Steps = 5\r\nformula = """\r\na  = 1\r\n b = 2\r\n"""\r\n'
    )
    (scene,) = script.load(write(tmp_path, text, encoding=encoding)).scenes
    assert scene.text == ("Café, 45° “so”",) and scene.formula == ("a  = 1\n b = 2",)
    assert scene.settings.max_steps == 5


def test_data_is_found_beside_the_file(tmp_path):
    (tmp_path / "rows.csv").write_text("x,y\n1,2\n2,5\n4,6\n")
    assert script.load(write(tmp_path, 'data = "rows.csv"')).scenes[0].settings.data == str(
        tmp_path / "rows.csv"
    )


MACROS = ["beta", "frac12", "nabla", "nu", "neq", "rho", "right)", "tau", "theta_t", "times", "to"]
PLACES = ['text = "a {}"', 'answer = """\n{}"""', 'formula = ["{}"]', 'digits = {{ "{}" = "steps" }}']


@pytest.mark.parametrize("macro", MACROS)
@pytest.mark.parametrize("version", [1, 2])
def test_latex_never_passes_the_check(command, tmp_path, macro, version):
    for place in PLACES:
        result = command("lecture", write(tmp_path, place.format("\\" + macro), version), "--check")
        assert result.status == 2 and f"has \\{macro[:2]}" in result.err and "not LaTeX" in result.err
        assert result.err.strip().isprintable() and "scene 1 (First)" in result.err


@pytest.mark.parametrize("macro", MACROS)
def test_latex_in_format_1_still_opens_and_shows_as_typed(tmp_path, macro):
    (scene,) = script.load(write(tmp_path, f'text = "a \\{macro} b"', version=1)).scenes
    assert scene.text == (f"a \\{macro} b",)


def test_backslashes_that_are_meant(tmp_path):
    scene = r"""text = '\beta' # \nabla
        question = "\\theta\n\nthen\nMore" """
    (loaded,) = script.load(write(tmp_path, scene), checking=True).scenes
    assert loaded.text == (r"\beta",) and loaded.question == ("\\theta\nthen More",)


@pytest.mark.parametrize(
    ("scene", "cause"),
    [
        ("kapa = 3", "no key 'kapa'. Did you mean kappa?"),
        ("kappa = 0", "kappa must be"),
        ("kappa = true", "kappa must be a number"),
        ("angle = 5", "does not apply"),
        (
            'text = "{raw.step_s}"',
            "text {raw.step_s} asks for 'step_s', which is not a value. Did you mean steps?",
        ),
        ('answer = "{rwa.steps}"', "Did you mean raw?"),
        ('text = "{raw.__class__}"', "not a value"),
        ('text = "{pinned.steps}"', "no pinned table"),
        ('pinned = { tol = 0.1 }\nnotes = "{pinned2.steps}"', "no pinned2 table"),
        ('text = "{depth}"', "no depth"),
        ('text = "{steps/steps/steps}"', "is not a placeholder"),
        ('text = "{steps:>999999999}"', "no number format"),
        ('text = "{steps[alpha]}"', "needs OPTION=VALUE"),
        ('text = "{steps[alhpa=1]}"', "Did you mean alpha?"),
        ('text = "{steps[alpha=fast]}"', "alpha must be"),
        ('text = "{steps[alpha=0.1,0.2]}"', "one value"),
        ('text = "{steps[batch-size=101]}"', "larger than the 100 rows"),
        ('text = "{loss[step=-1]}"', "step must be"),
        (r'text = "\total"', r"has \total"),
        ('question = "a { b"', "question has a { with no partner"),
        ("text = 3", "text must be text"),
        ("formula = [1]", "formula must be text"),
        ('panes = ["valey"]', "Did you mean valley?"),
        ('kappa = 3\nanswer-panes = ["fit"]', "answer-panes has fit, which the bowl cannot show"),
        ('follow = "adam"', "names no run"),
        ('data = "absent.csv"', "absent.csv"),
        ("pinned = { tol = 2 }", "pinned: tol must be"),
        ("pinned = [{}, {}, {}, {}, {}]", "there are 5 tables"),
        ('labels = ["a"]', "labels needs one for each run: 3"),
        ('digits = ["steps"]', "digits must pair"),
        ('digits = "raw.steps"', "a value alone"),
    ],
)
def test_a_mistake_names_its_scene_and_key(command, tmp_path, scene, cause):
    result = command("lecture", write(tmp_path, scene), "--check")
    assert result.status == 2 and "scene 1 (First)" in result.err and cause in result.err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "must begin with format = 2"),
        ("format = 3", "reads up to format = 2"),
        ("format = 2", "no scene"),
        ("format = 2\n[[scenes]]", "Did you mean scene?"),
        ("format = 2\ntitle = oops", "line 2"),
        ('format = 2\n[[scene]]\ndata = "C:\\Users\\x.csv"', "single quotes"),
        ('format = 2\n[[scene]]\ntext = "\\alpha"', "not LaTeX"),
        ('format = 2\ntitle = "\\beta"\n[[scene]]', "title has \\beta"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("format = 2\n[[scene]]\n" + "a." * 1500 + "a = 1", "nested"),
        ("\0\x01\xff" * 9, "not valid TOML"),
        ("#" * 2_000_001, "over the limit"),
        (
            'format = 2\n[[scene]]\n[[scene]]\ntitle = "b"\nx = 1',
            "scene 1: title is missing.\ntalk.toml, scene 2",
        ),
    ],
    ids=range(13),
)
def test_a_bad_file(command, tmp_path, text, cause):
    (tmp_path / "talk.toml").write_text(text, encoding="utf-8")
    result = command("lecture", tmp_path / "talk.toml", "--check")
    assert result.status == 2 and cause in result.err


WORDS = [*"{}./ \n[]:=,é", "raw", "gd", "cg", "pinned", "steps", "rss", "tol", "step", "alpha", "1", ".1f"]
TOML_VALUES = ["0", "-1", "3", "1e400", "nan", "true", "false", "[]", "[[1]]", "{}", "[{}]", "{a=1}", '""']
TOML_VALUES += ['"t=2"', '"loss"', '["loss"]', "1979-05-27"]


@given(st.lists(st.sampled_from(WORDS), max_size=9), st.booleans())
def test_any_text_is_filled_or_refused(words, braced):
    try:
        text = filled("{steps" + "".join(words) + "}" if braced else "".join(words))
    except InputError as error:
        assert str(error).isprintable()
    else:
        assert "nan" not in text


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.dictionaries(st.sampled_from([*script.SCENE_KEYS]), st.sampled_from(TOML_VALUES), max_size=2),
    st.sampled_from([1, 2]),
)
def test_any_scene_loads_or_is_refused(tmp_path, table, version):
    try:
        lecture = script.load(
            write(tmp_path, "\n".join(f"{key} = {value}" for key, value in table.items()), version)
        )
    except InputError as error:
        assert str(error).startswith("talk.toml")
    else:
        assert len(lecture.scenes) == 1


@pytest.mark.parametrize(
    ("scene", "cause"),
    [
        ('target = "age"\npanes = ["drift"]', "panes has drift"),
        ('target = "age"\nview = "drift"', "view has drift"),
        ('target = "cured"\nanswer-panes = ["scaling"]', "answer-panes has scaling"),
        ('target = "age"\nbatch-size = "all,4"\ntext = "{floor}"', "has no floor"),
        ('target = "age"\ntext = "{true_error}"', "has no true_error"),
    ],
)
def test_what_would_be_blank_on_the_projector_is_a_mistake(tmp_path, scene, cause):
    (tmp_path / "rows.csv").write_text("age,cured\n1,0\n2,1\n3,0\n4,1\n5,1\n6,0\n")
    with pytest.raises(InputError, match=cause):
        script.load(write(tmp_path, f'data = "rows.csv"\n{scene}'))
