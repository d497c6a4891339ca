"""The verdict stays true where the simple story misleads."""

import numpy as np
import pytest

from condtui.core import Settings, race
from condtui.core.explain import advice
from condtui.core.explain.verdict import sentence, verdict


def last(study):
    return list(study)[-1]


def said(step, **options):
    settings = Settings(**({"basis": "raw"} | options))
    run = race(settings)[-1]
    run.finish()
    return str(verdict(run, step, last(advice.changes(settings, run))))


def test_1_the_stopping_rule_is_named():
    assert "loss ≤ 1e-6 for good at step 1742" in said(9999)
    assert "distance ≤ 1e-6 for good at step 3482" in said(9999, stop="distance")


def test_2_the_tuned_step_both_bounces_and_crawls():
    words = said(500)
    assert "bounces across the steep direction (intercept + t + t^2: 99.3% of the loss)" in words
    assert "crawls along the flat direction (t − t^2: 79% of the squared distance)" in words
    gentle = said(500, alpha="1/L")
    assert "crawls along the flat" in gentle and "bounces" not in gentle


@pytest.mark.parametrize("options", [{"basis": "standardized"}, {"kappa": 5, "method": "gd"}, {"degree": 5}])
def test_2_on_other_problems_too(options):
    assert all(word in said(8, **options) for word in ("bounces", "crawls"))


def test_3_an_even_stride_does_not_hide_the_bounce():
    assert all("bounces" in said(step) for step in (100, 200, 300))
    (run,) = race(Settings(kappa=1e6, method="gd"))
    run.finish()
    steep = run.samples().y[-200:]
    assert steep.min() < 0 < steep.max()


def test_4_the_tuned_step_is_not_always_the_best():
    words = said(500, alpha="1.9895/L")
    assert "This α beats the tuned one (1742)" in words and "Try the tuned" not in words


def test_5_a_stopped_run_is_not_the_exact_fit():
    assert "Its RSS is 0.19384; the exact fit's is 0.19362" in said(1742)


def test_6_a_rise_under_momentum_is_not_divergence():
    words = said(5, kappa=100)
    assert "lifted the loss 13.6×" in words and "not divergence" in words and "diverges" not in words


def test_7_passing_through_is_not_settling():
    words = said(1, kappa=1, beta=0.9, alpha="1/L")
    assert "only passes through the tolerance at step 1, and settles at 263" in words and "rings" in words


def test_8_momentum_can_beat_standardizing():
    settings = Settings(basis="raw")
    counts = {change.name: change.steps for change in last(advice.changes(settings, race(settings)[0]))}
    assert (counts["heavy ball"], counts["the standardized basis"]) == (141, 147)
    assert "Try the standardized basis: 147 steps; or the orthonormal basis: 1." in said(0)
    assert "Try the standardized basis: 34 steps" in said(0, method="heavy-ball")


def test_9_without_an_intercept_only_scaling_is_advised(tmp_path):
    x = np.random.default_rng(0).normal([5, 0], [1, 900], (40, 2))
    path = tmp_path / "rows.csv"
    np.savetxt(path, np.column_stack([x, x @ [1, 0.01]]), delimiter=",", header="a,b,y", comments="")
    words = said(3, data=str(path), no_intercept=True)
    assert "scaling the columns" in words and "center" not in words and "standardiz" not in words


def test_divergence_names_the_limit_and_the_way_back():
    words = said(50, alpha="2.02/L")
    assert "diverges" in words and "α = 1.43196 is past the stability limit 2/L = 1.417" in words
    assert "Try the tuned α: 1742 steps" in words


@pytest.mark.parametrize(
    ("options", "statement"),
    [
        ({"alpha": "2/L"}, "exactly on the stability limit"),
        ({"alpha": 0}, "never move"),
        (
            {"kappa": 100, "method": "adam", "alpha": 1},
            "only passes through the tolerance at step 1, and settles at",
        ),
        ({"kappa": 100, "method": "rmsprop"}, "another α may do better"),
        ({"ridge": 0.1}, "The ridge changes the answer: its RSS is 2.14"),
        ({"problem": "logistic", "points": 6}, "no minimum"),
        (
            {"kappa": 100, "start": "1,0", "alpha": "3/L", "method": "gd"},
            "only because it starts with no steep error",
        ),
        ({"kappa": 100, "method": "cg"}, "has its error along"),
        ({"tol": 0}, "never stops"),
        ({"degree": 15}, "past what double precision resolves"),
        ({"kappa": 9, "start": "0,0"}, "starts at the minimum"),
        ({"basis": "orthonormal"}, "No single change saves a step"),
        ({"method": "rmsprop", "alpha": 1, "max_steps": 50}, "after 50 steps"),
    ],
)
def test_plain_statements(options, statement):
    assert statement in said(100, **options)


def test_a_share_of_several_directions_is_not_put_on_one():
    words = said(200, kappa=100, dim=50, method="gd")
    assert "several directions (together" in words and "led by w1)" in words


def test_the_obvious_change_leads():
    assert "Try α = 1/L: 177 steps" in said(0, degree=6, tol=1e-3)


def test_the_verdict_says_whether_kappa_or_the_noise_holds_a_run_back():
    options = {"basis": "standardized", "batch_size": 8, "alpha": 0.1}
    assert said(50, **options).startswith("κ holds it back")
    assert said(4000, **options).startswith("Noise holds it back") and "larger batch" in said(4000, **options)


@pytest.mark.parametrize(
    ("options", "step", "words"),
    [
        ({}, 0, "raw starts in a valley 22 times as long as it is wide."),
        ({}, 200, "raw bounces across its narrow valley, and only creeps along it."),
        ({"alpha": "1/L"}, 200, "raw creeps along the flat floor of its narrow valley."),
        ({}, 1742, "raw took 1742 steps: its valley is 22 times as long as it is wide."),
        ({"alpha": "2.02/L"}, 9, "raw overshoots the valley by more at every step."),
        ({"kappa": 100}, 999, "gd took 691 steps, and heavy-ball 93."),
    ],
)
def test_the_short_sentence(options, step, words):
    runs = race(Settings(**options))
    for run in runs:
        run.finish()
    assert sentence(runs, runs[0], step) == words


def test_a_run_still_under_way_is_advised_by_its_forecast():
    settings = Settings(problem="logistic", basis="raw", alpha="1/L")
    (run,) = race(settings)
    assert (
        "Try the standardized basis: 18 steps" in verdict(run, 5, last(advice.changes(settings, run))).advice
    )
    assert not run.ending
