"""The verdict stays true where the simple story misleads, and the studies give the right numbers."""

import numpy as np
import plain
import pytest
from pytest import approx

from condtui.core import Settings, race
from condtui.core.explain import advice, rates, scaling, sweep
from condtui.core.explain.fitted import closest_pairs, fit_at
from condtui.core.explain.verdict import verdict
from condtui.core.methods import METHODS
from condtui.core.problems import design_of


def last(study):
    return list(study)[-1]


def said(step, **options):
    settings = Settings(**({"basis": "raw"} | options))
    run = race(settings)[-1]
    run.finish()
    return str(verdict(run, step, last(advice.changes(settings, run.recipe)), design_of(settings, run.basis)))


def test_1_the_stopping_rule_is_named():
    assert "loss ≤ 1e-6 at step 1742" in said(9999)
    assert "distance ≤ 1e-6 at step 3482" in said(9999, stop="distance")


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
    steep = run.samples().steep[-200:]
    assert steep.min() < 0 < steep.max()


def test_4_the_tuned_step_is_not_always_the_best():
    words = said(500, alpha="1.9895/L")
    assert "This α beats the tuned one (1742)" in words and "Best change: the tuned" not in words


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
    counts = {
        change.name: change.steps for change in last(advice.changes(settings, race(settings)[0].recipe))
    }
    assert (counts["heavy ball"], counts["the standardized basis"]) == (141, 147)
    assert "Best change: the orthonormal basis, 1 step (Nesterov: 140)." in said(0)
    assert "(the standardized basis: 34)" in said(0, method="heavy-ball")


def test_9_without_an_intercept_only_scaling_is_advised(tmp_path):
    x = np.random.default_rng(0).normal([5, 0], [1, 900], (40, 2))
    path = tmp_path / "rows.csv"
    np.savetxt(path, np.column_stack([x, x @ [1, 0.01]]), delimiter=",", header="a,b,y", comments="")
    words = said(3, data=str(path), no_intercept=True)
    assert "scaling the columns" in words and "center" not in words and "standardiz" not in words


def test_divergence_names_the_limit_and_the_way_back():
    words = said(50, alpha="2.02/L")
    assert "diverges" in words and "α = 1.432 is past the stability limit 2/L = 1.418" in words
    assert "the tuned α: 1742" in words


@pytest.mark.parametrize(
    ("options", "statement"),
    [
        ({"alpha": "2/L"}, "exactly on the stability limit"),
        ({"alpha": 0}, "never move"),
        (
            {"kappa": 100, "method": "adam", "alpha": 1},
            "only passes through the tolerance: at step 2 it is outside again",
        ),
        ({"degree": 4, "method": "rmsprop"}, "another α may do better"),
        (
            {"kappa": 100, "start": "1,0", "alpha": "3/L", "method": "gd"},
            "only because it starts with no steep error",
        ),
        ({"kappa": 100, "method": "cg"}, "has its error along"),
        ({"tol": 0}, "never stops"),
        ({"degree": 15}, "past what double precision resolves"),
        ({"kappa": 9, "start": "0,0"}, "starts at the minimum"),
        ({"basis": "orthonormal"}, "No single change saves a step"),
        ({"method": "rmsprop", "alpha": 1, "max_steps": 50}, "did not meet the tolerance in 50 steps"),
    ],
)
def test_plain_statements(options, statement):
    assert statement in said(100, **options)


def test_a_share_of_several_directions_is_not_put_on_one():
    words = said(200, kappa=100, dim=50, method="gd")
    assert "several directions (together" in words and "led by w1)" in words


def test_on_an_aligned_bowl_adam_does_not_feel_kappa():
    found = last(scaling.steps_against_kappa(Settings(problem="bowl", method="adam"), "raw", 3))["adam"]
    assert len(found) == 13 and min(steps for _, steps in found) > 1
    assert scaling.slope(found) == approx(0, abs=0.02)


def test_the_scaling_study_finds_kappa_and_its_root():
    found = last(scaling.steps_against_kappa(Settings(problem="bowl"), "raw", 6))
    assert dict(found["gd"])[100] == 691 and dict(found["heavy-ball"])[100] == 93
    assert (scaling.slope(found["gd"]), scaling.slope(found["heavy-ball"])) == approx((1, 0.5), abs=0.04)


def swept(column="", **options):
    plan = sweep.sweep_for(Settings(**options), column)
    found = last(sweep.kappas(plan.bowls, plan.rest, plan.column, plan.values))
    return {name: dict(points) for name, points in found.items()}


def test_the_sweeps():
    units = swept("t", units="t=3,T=50")
    assert units["raw"][1e6] / units["raw"][1] == approx(1.18e11, rel=1e-3)
    assert list(units["standardized"].values()) == approx([60.813088] * 25)
    jacobi = swept(kappa=100, angle=10)["jacobi"]
    assert (jacobi[0], jacobi[45], jacobi[90]) == approx((1, 100, 1))
    depths = swept(problem="network")
    assert depths["plain"][16] > 1e4 * depths["normalized"][16] > 1e5 * depths["residual"][16]


@pytest.mark.parametrize("name", ["heavy-ball", "nesterov"])
def test_the_map_agrees_with_the_eigenvalues_of_the_iteration(name):
    random = np.random.default_rng(1)
    alphas, betas = random.uniform(0, 4, 300), random.uniform(0, 1, 300)
    mapped = rates.textbook_steps(METHODS[name], 50, alphas, betas, np.log(1e-6))
    for alpha, beta, steps in zip(alphas, betas, mapped, strict=True):
        ahead = name == "nesterov"
        matrices = [
            [[1 - alpha * x * (1 + ahead * beta), -alpha * beta ** (1 + ahead)], [x, beta]]
            for x in np.geomspace(1 / 50, 1, 9)
        ]
        rate = np.abs(np.linalg.eigvals(matrices)).max()
        assert steps == (approx(np.log(1e-6) / np.log(rate)) if rate < 1 else np.inf)


def test_the_drawn_fit_is_the_columns_times_the_weights():
    settings = Settings(basis="standardized", loss="sse")
    (run,), (X, _) = race(settings), plain.fit_columns("standardized")
    assert fit_at(design_of(settings, "raw"), run, 7) == approx(X @ run.weights(7))
    a, b = (X / np.linalg.norm(X, axis=0)).T[1:]
    assert closest_pairs(run.quadratic, 1) == [(1, 2, approx(np.degrees(np.arccos(a @ b))))]
