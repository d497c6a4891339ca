"""Forecasts and jumps against plain stepping, over random problems and settings."""

from decimal import Decimal, localcontext

import numpy as np
import plain
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from condtui.core import Settings, Status, race
from condtui.core.closed_form.modes import Modes
from condtui.core.optimizers import METHODS


def random_run(seed):
    random = np.random.default_rng(seed)
    method = random.choice(["gd", "heavy-ball", "heavy-ball", "nesterov", "jacobi"])
    if random.random() < 0.7:
        dim = int(random.integers(2, 6))
        options = {"kappa": 10 ** random.uniform(0, 2.5), "angle": random.uniform(0, 90), "dim": dim}
        options["start"] = (random.normal(size=dim) * 10 ** random.uniform(-2, 0, dim)).tolist()
        problem = plain.bowl(**options)
    else:
        options = {"basis": random.choice(["centered", "standardized"]), "seed": seed % 1000, "noise": 0.5}
        problem = plain.fit(**options)
    beta = random.choice([None, random.uniform(0, 0.95), 1 - 10 ** random.uniform(-2.5, -1)])
    options |= {"method": method, "beta": beta, "stop": random.choice(["loss", "distance"])}
    options["tol"] = 10 ** random.uniform(-8, -0.5)
    (run,) = race(Settings(**options))
    if random.random() < 0.7:
        (run,) = race(Settings(**options, alpha=run.edge * random.uniform(0.15, 1.05)))
    return run, (problem, method, run.alpha, run.beta, run.recipe.stop)


@settings(max_examples=250)
@given(st.integers(0, 2**32))
def test_the_forecast_is_the_measured_count(seed):
    run, loop = random_run(seed)
    ending = run.finish()
    measured = plain.steps(*loop, run.recipe.tol)
    assert ending.status is (Status.DIVERGED if run.unstable else Status.CONVERGED)
    assert run.unstable or run.forecast == ending.step == measured


@given(st.integers(0, 2**32))
def test_a_run_settles_after_its_last_step_outside_the_tolerance(seed):
    run, loop = random_run(seed)
    run.finish()
    if run.unstable:
        assert run.settles_by is None
        return
    settled = plain.settling(plain.readings(*loop), run.recipe.tol, 2 * run.settles_by + 50)
    assert run.settles_by == run.settling_forecast == settled


@given(st.integers(0, 2**32), st.integers(0, 300), st.integers(1, 40))
def test_bounds_hold_every_step_between_their_edges(seed, first, half_stride):
    run, _ = random_run(seed)
    edges = first + 2 * half_stride * np.arange(4)
    for index, (low, high) in enumerate(zip(*run.curve.bounds(edges), strict=True)):
        readings = run.curve.at(np.arange(edges[index], edges[index + 1] + 1))
        assert low * (1 - 1e-9) - 1e-280 <= readings.min() and readings.max() <= high * (1 + 1e-9) + 1e-280


@pytest.mark.parametrize("kappa", [1e4, 1e10, 1e14])
def test_jumps_stay_accurate_at_the_double_root(kappa):
    (run,) = race(Settings(kappa=kappa, method="heavy-ball"))
    step = int(3 * kappa**0.5) | 1
    with localcontext(prec=120):
        alpha, beta = Decimal(run.alpha), Decimal(run.beta)
        matrices = [
            np.array([[1 - alpha * x, -alpha * beta], [x, beta]]) for x in (Decimal(1), Decimal(kappa))
        ]
        exact = [float(np.linalg.matrix_power(matrix, step)[0, 0]) for matrix in matrices]
    assert run.errors(step) == approx(exact, rel=1e-12)


def test_the_forecast_is_exact_at_kappa_1e8():
    (run,) = race(Settings(kappa=1e8, method="heavy-ball"))
    assert not run.approximate
    assert run.forecast == plain.steps(plain.bowl(1e8), "heavy-ball", run.alpha, run.beta, "distance")


def test_a_rule_whose_roots_are_both_zero():
    modes = Modes(METHODS["nesterov"], np.array([1.0]), 1.0, 0.5)
    assert modes.at(np.arange(4))[:, 0] == approx([1, -0.5, 0, 0], rel=1e-12, abs=0)


def test_the_smallest_tolerance_is_reached():
    (run,) = race(Settings(basis="standardized", tol=1e-30, stop="distance"))
    assert run.finish().step == plain.steps(
        plain.fit(basis="standardized"), "gd", run.alpha, 0, "distance", 1e-30
    )


def test_the_forecast_ignores_the_step_limit():
    (run,) = race(Settings(basis="raw", max_steps=10))
    assert (run.finish().status, run.ending.step, run.forecast) == (Status.STEP_LIMIT, 10, 1742)


@pytest.mark.parametrize("kappa", [3, 49, 100, 777.7])
def test_exactly_on_the_edge_neither_converges_nor_diverges(kappa):
    (run,) = race(Settings(kappa=kappa, method="gd", alpha="2/L"))
    assert (run.finish().status, run.forecast, run.textbook) == (Status.STALLED, None, None)
    assert run.level == approx(0.5**0.5) and run.reading(run.reached) == approx(run.level, rel=0.05)
