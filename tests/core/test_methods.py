"""Every method against a plain loop, and against PyTorch."""

import json
import tracemalloc
from itertools import islice
from pathlib import Path

import numpy as np
import plain
import pytest
from pytest import approx

from condtui.core import Settings, Status, race

REFERENCE = Path(__file__).parents[3] / "shared" / "reference"
needs_reference = pytest.mark.skipif(
    not REFERENCE.parent.is_dir(), reason="PyTorch's iterates are not in ../shared"
)
METHODS = ["gd", "heavy-ball", "nesterov", "line-search", "cg", "jacobi", "adagrad", "rmsprop", "adam"]
PROBLEMS = [
    ({"basis": "raw"}, plain.fit()),
    ({"basis": "standardized", "degree": 4}, plain.fit(basis="standardized", degree=4)),
    ({"kappa": 30, "angle": 25, "dim": 4, "scale": 0.03}, plain.bowl(30, 25, 4, scale=0.03)),
    ({"kappa": 30, "angle": 70, "dim": 120}, plain.bowl(30, 70, 120)),
]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("options", "problem"), PROBLEMS)
def test_stepping_and_jumping_agree_with_a_plain_loop(method, options, problem):
    (run,) = race(Settings(**options, method=method, alpha=0.02, beta=0.7, tol=0))
    expected = list(islice(plain.errors(problem, method, 0.02, run.beta), 3 if method == "cg" else 30))
    optimizer = run.optimizer()
    for error in expected:
        assert optimizer.weights == approx(problem[1] + error, abs=1e-8)
        optimizer.advance()
    for step in reversed(range(len(expected))):
        assert run.weights(step) == approx(problem[1] + expected[step], abs=1e-8)


@needs_reference
def test_the_iterates_are_pytorchs(command):
    for case in json.loads((REFERENCE / "torch_iterates.json").read_text())["cases"]:
        for step, weights in case["w_after"].items():
            words = *case["options"].split(), "--tol", 0, "--max-steps", step, "--json"
            assert command("run", *words).json["runs"][0]["w"] == approx(weights, abs=1e-9)


@needs_reference
def test_training_reaches_what_pytorch_does(command):
    for case in json.loads((REFERENCE / "torch_training.json").read_text())["cases"]:
        (run,) = command("run", *case["options"].split(), "--json").json["runs"]
        assert run["loss"] == approx(case["loss"], abs=1e-10)
        assert "w" not in case or run["w"] == approx(case["w"], abs=1e-10)


@pytest.mark.parametrize("method", ["line-search", "cg", "adagrad", "adam"])
def test_a_method_with_no_forecast_stops_where_a_plain_loop_does(method):
    (run,) = race(Settings(basis="raw", method=method))
    assert run.finish().step == plain.steps(plain.fit(), method, run.alpha, run.beta)
    assert (run.forecast, run.textbook) == (None, None)


@pytest.mark.parametrize("method", ["adagrad", "adam"])
def test_the_searched_step_beats_its_neighbours(method):
    (run,) = race(Settings(basis="standardized", method=method))
    run.finish()
    problem = plain.fit(basis="standardized")
    for other in (run.alpha / 30, run.alpha / 6):
        assert run.settles_by < plain.settling(plain.readings(problem, method, other, run.beta), 1e-6, 1000)


def test_a_stepped_run_replays_any_step_in_any_order():
    (run,) = race(Settings(basis="raw", method="adam", alpha=1e-4, tol=0, max_steps=5000))
    run.finish()
    walked = np.vstack([run.coordinates.start, run.optimizer().walk(5000).positions])
    for step in [*np.random.default_rng(0).integers(0, 5001, 40), *range(9), 5000, 255, 256, 257, 258, 256]:
        assert np.array_equal(run.trail(step), walked[max(0, step - 3) : step + 1])


def test_memory_does_not_grow_with_the_run():
    (run,) = race(Settings(dim=1000, kappa=1e9, method="line-search", tol=0))
    tracemalloc.start()
    sizes = []
    for step in (8000, 24_000):
        run.prepare(step)
        run.samples()
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[1] < 1.5 * sizes[0] < 12e6


def test_thinned_history_keeps_both_sides_of_the_bounce():
    (run,) = race(Settings(kappa=1e6, start="1000,0.001", method="line-search", max_steps=40_000))
    run.finish()
    samples = run.samples()
    late = samples.y[samples.steps > 39_000]
    assert len(samples.steps) < 6000 and late.min() < 0 < late.max()


@pytest.mark.parametrize("method", [*METHODS, "newton", "lbfgs"])
def test_a_start_at_the_minimum_takes_no_steps(method):
    (run,) = race(Settings(kappa=100, start="0,0", method=method))
    assert (run.finish().status, run.ending.step, run.reading(0)) == (Status.CONVERGED, 0, 0)


@pytest.mark.parametrize("method", ["line-search", "cg", "newton", "lbfgs"])
def test_landing_exactly_on_the_minimum_is_not_divergence(method):
    (run,) = race(Settings(kappa=1, method=method, tol=0, max_steps=2000))
    assert run.finish().status is Status.STEP_LIMIT
    assert list(run.weights(2000)) == [0, 0]
