"""Options: their defaults, and that no value gives anything but settings or a clear error."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from condtui.core import InputError, Settings, race
from condtui.core.options.values import StepSize
from condtui.core.runs import labels
from condtui.core.settings import OPTIONS
from condtui.core.text import exact, factor, number
from condtui.tui.commands.root import condtui

NEAR_MISSES = st.text("0123456789.,eE+-/L=^t _naif\0\x1b²−", max_size=12)
ANYTHING = NEAR_MISSES | st.text(max_size=8) | st.floats() | st.integers() | st.booleans()
VALUES = ANYTHING | st.lists(ANYTHING, max_size=3) | st.dictionaries(NEAR_MISSES, ANYTHING, max_size=2)


def test_defaults_follow_from_the_other_options():
    assert Settings().basis == ("raw", "standardized", "orthonormal")
    bowl = Settings(kappa=100)
    assert (bowl.problem, bowl.method, bowl.stop) == ("bowl", ("gd", "heavy-ball"), "distance")
    assert Settings(problem="fit", kappa=100).basis[-1] == "custom"
    assert Settings(beta="tuned").method == ("gd", "heavy-ball")
    assert Settings(data="x.csv", kappa=3).problem == "table"
    assert Settings().change(kappa=3).problem == "fit"


def test_values_as_people_type_them():
    typed = Settings(
        alpha=" 2.02 / l", method="GD, Heavy Ball", max_steps="1e9", points="1,000", units="t=2,t^2=3"
    )
    assert (typed.alpha, typed.method) == ((StepSize(2.02, True),), ("gd", "heavy-ball"))
    assert (typed.max_steps, typed.points, typed.units) == (10**9, 1000, (("t", 2), ("t^2", 3)))


def test_settings_are_frozen():
    with pytest.raises(AttributeError):
        Settings().tol = 1


@pytest.mark.parametrize("key", OPTIONS)
@given(value=VALUES)
def test_any_value_is_taken_and_spelled_back_or_refused_in_a_line(key, value):
    option = OPTIONS[key]
    try:
        parsed = option.parse(value)
    except InputError as error:
        assert str(error).startswith(option.name) and str(error).isprintable() and len(str(error)) < 600
    else:
        words = option.words(parsed)[1::2]
        if words and key != "features":  # a name with a comma in it is mended once the table is read
            assert option.parse(words if option.repeats else words[0]) == parsed


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"problem": "fit", "kappa": 100, "alpha": "1/L", "units": {"t": 1e6, "t^2": -2}},
        {"kappa": 23.841, "beta": "tuned", "method": "gd", "start": [-1, 0.1 + 0.2]},
        {"alpha": [0, 5, "tuned"], "ridge": [0, 1], "batch_size": "all,8", "schedule": "cosine,inverse"},
        {"problem": "network", "depth": 3, "beta": 0.5, "tol": 0},
    ],
)
def test_the_words_give_the_settings_back(options):
    settings = Settings(**options)
    parsed = condtui.make_context("condtui", settings.words()).params
    assert Settings(**{key: parsed[key] for key in OPTIONS}) == settings


def test_an_unchanged_run_is_kept():
    before = race(Settings())
    assert race(Settings().change(kappa=7, beta=0.3, method="gd"), before)[:3] == before


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_numbers_read_back(value):
    assert float(exact(value)) == value


def test_a_factor_that_rounds_to_one_is_told_from_it():
    assert factor(1.0, -1e-22) == "(1−1e-22)"


def test_numbers_are_short_and_never_round_to_the_edge():
    assert [number(x) for x in (504.54, 1e-6, 2.5598e13, 69078.0, 0.0028)] == [
        "504.5",
        "1e-6",
        "2.56e13",
        "69080",
        "0.0028",
    ]
    assert [factor(x) for x in (-0.99604, 0.823, 1 - 2e-9, -1.02)] == ["−0.996", "0.82", "(1−2e-9)", "−1.02"]


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ({}, ["raw", "standardized", "orthonormal"]),
        ({"basis": "raw", "alpha": "0.5/L,1/L,2.02/L"}, ["α 0.5/L", "α 1/L", "α 2.02/L"]),
        ({"kappa": 9, "beta": "0.5,tuned"}, ["gd", "heavy-ball β 0.5", "heavy-ball β tuned"]),
        ({"basis": "raw", "method": "gd,sgd,cg"}, ["gd", "sgd", "cg"]),
        ({"basis": "raw", "batch_size": "1,all"}, ["batch 1", "batch all"]),
        (
            {"basis": "raw,centered", "ridge": "0.0,1"},
            [f"{b} ridge {r}" for b in ("raw", "centered") for r in (0, 1)],
        ),
    ],
)
def test_lists_multiply_the_runs_and_each_is_named_by_what_differs(options, names):
    assert labels(race(Settings(**options))) == names
