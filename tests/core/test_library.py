"""Your own loss, and your own method."""

import math
import subprocess
import sys

import numpy as np
import plain
import pytest
from pytest import approx

import condtui
from condtui.core import InputError, Status
from condtui.core.explain.notes import notes

CURVATURES = np.array([1.0, 4.0, 30.0])


def shifted_bowl(w):
    return CURVATURES @ (w - 2) ** 2 / 2 - 5, CURVATURES * (w - 2)


def my_momentum(w, gradient, alpha, memory):
    memory["v"] = 0.6 * memory.get("v", 0) + gradient(w)
    w -= alpha * memory["v"]
    return w


def test_a_function_races_like_the_same_built_in_loss():
    problem = np.diag(CURVATURES), np.full(3, 2.0), np.zeros(3)
    for run in condtui.race(shifted_bowl, np.zeros(3), method="gd,nesterov,adam", alpha=0.02, beta=0.5):
        assert run.ending.step == plain.steps(problem, run.recipe.method, 0.02, run.beta)
        assert run.at(run.reached).loss == approx(-5, abs=1e-4)
        assert (run.at(3).curvature.L, run.at(3).curvature.estimated) == (approx(30), True)


def test_every_default_run_on_a_function_is_tuned_and_arrives():
    runs = condtui.race(shifted_bowl, [0, 0, 0])
    assert [run.ending.status for run in runs] == [Status.CONVERGED] * 4


def test_L_of_a_large_function_comes_by_lanczos():
    curvatures = np.linspace(1, 50, 3000) ** 2
    (run,) = condtui.race(lambda w: (curvatures @ w**2 / 2, curvatures * w), np.ones(3000), method="lbfgs")
    assert run.unit_L == approx(2500, rel=0.01) and run.quadratic is None and run.converged


@pytest.mark.parametrize(
    "options", [{"kappa": 50}, {"problem": "logistic", "basis": "centered", "batch_size": 8}]
)
def test_a_students_rule_is_replayed_whatever_it_does_to_its_arguments(options):
    mine, theirs = condtui.race(
        method=[my_momentum, "heavy-ball"], alpha=0.01, beta=0.6, max_steps=900, **options
    )
    assert mine.recipe.method == "my_momentum" and mine.ending == theirs.ending
    for step in (900, 3, 400, 2):
        assert mine.weights(step) == approx(theirs.weights(step), abs=1e-12)


def test_a_rule_sees_the_real_weights_and_has_its_alpha_searched():
    def decay(w, gradient, alpha, memory):
        return w - alpha * (gradient(w) + 0.1 * w * [0, 1, 1])

    (mine,), (ridge,) = (
        condtui.race(basis="raw", alpha=0.5, tol=0, max_steps=50, **each)
        for each in ({"method": [decay]}, {"ridge": 0.1})
    )
    assert mine.weights(50) == approx(ridge.weights(50))
    assert condtui.race(kappa=50, method=[my_momentum])[0].settles_by < 200


def nan_later(w):
    value, slope = shifted_bowl(w)
    return (np.nan if w[2] > 2.5 else value), slope


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda w: w["a"], "Your function <lambda>, at the start, raised IndexError"),
        (lambda w: w @ w, "must return a pair"),
        (lambda w: (w @ w, w[:2]), r"gradient of shape \(3,\), not shapes \(\) and \(2,\)"),
        (lambda w: (np.nan, w), "returned NaN in its loss at the start"),
        (lambda w: (1.0, w * np.nan), "returned NaN in its gradient"),
        (lambda w: (w.sum(), np.ones(3)), "no minimum"),
        (lambda w: (shifted_bowl(w)[0], -shifted_bowl(w)[1]), "Check that the two agree"),
        (nan_later, r"nan_later returned NaN in its loss at w = \("),
        ("text", "must be a Python function"),
    ],
)
def test_a_faulty_function_is_named_as_the_cause(function, cause):
    with pytest.raises(InputError, match=cause):
        condtui.race(function, [0, 0, 0], method="gd", alpha=0.06)


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (lambda w, gradient, alpha, memory: memory["v"], "Your rule lambda raised KeyError"),
        (lambda w, gradient, alpha, memory: None, "must return weights of shape"),
        (lambda w, gradient, alpha, memory: w * np.nan, "returned NaN"),
        (lambda w: w, "raised TypeError"),
    ],
)
def test_a_faulty_rule_is_named_as_the_cause(rule, cause):
    with pytest.raises(InputError, match=cause):
        condtui.race(method=[rule])


def test_a_step_too_long_for_a_function_is_divergence():
    for method in ("gd", my_momentum):
        assert (
            condtui.race(shifted_bowl, [0, 0, 0], method=[method], alpha=1e20)[0].ending.status
            is Status.DIVERGED
        )


def test_importing_the_package_loads_nothing():
    code = "import sys, condtui; assert not {'numpy', 'textual', 'condtui.core'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_run_that_finds_a_lower_valley_has_not_converged():
    def two_wells(w):
        return (w[0] ** 2 - 1) ** 2 + 0.3 * w[0], [4 * w[0] * (w[0] ** 2 - 1) + 0.3]

    (run,) = condtui.race(two_wells, [1.5], method="heavy-ball", alpha=0.03, beta=0.9)
    assert run.ending.status is Status.STALLED and "found a lower valley" in " ".join(notes(run))
    assert run.weights(run.reached) == approx([-1.0356], abs=1e-4)


def test_newton_goes_downhill_where_the_loss_is_all_but_straight():
    (built_in,) = condtui.race(problem="logistic", basis="raw", method="newton", start="5,5,5")
    (own,) = condtui.race(lambda w: (np.log(np.cosh(w)).sum(), np.tanh(w)), [30, 20], method="newton")
    assert built_in.converged and own.converged


def test_only_the_run_itself_is_blamed_for_leaving_the_domain():
    def barrier(w):
        return w[0] - math.log(w[0]) + 5 * (w[1] - math.log(w[1])), [1 - 1 / w[0], 5 - 5 / w[1]]

    assert all(run.converged for run in condtui.race(barrier, [0.1, 3]))
    with pytest.raises(InputError, match=r"barrier, at w = \(.*\), raised ValueError"):
        condtui.race(barrier, [0.1, 3], method="gd", alpha=1)
