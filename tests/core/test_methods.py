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
from condtui.core.methods import METHODS

TORCH = Path(__file__).parents[3] / "shared" / "reference" / "torch_iterates.json"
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


@pytest.mark.skipif(
    not TORCH.exists(), reason="the iterates recorded from torch.optim are not beside the checkout"
)
def test_the_iterates_are_pytorchs(command):
    for case in json.loads(TORCH.read_text())["cases"]:
        for step, weights in case["w_after"].items():
            (run,) = command("run", *case["options"].split(), "--tol", 0, "--max-steps", step, "--json").json[
                "runs"
            ]
            assert run["w"] == approx(weights, abs=1e-9)


@pytest.mark.parametrize("method", ["line-search", "cg", "adagrad", "adam"])
def test_a_method_with_no_forecast_stops_where_a_plain_loop_does(method):
    (run,) = race(Settings(basis="raw", method=method))
    assert run.finish().step == plain.steps(plain.fit(), method, run.alpha, run.beta)
    assert (run.forecast, run.textbook) == (None, None)


@pytest.mark.parametrize("method", ["adagrad", "adam"])
def test_the_searched_step_beats_its_neighbours(method):
    (run,) = race(Settings(basis="standardized", method=method))
    found, problem = run.finish().step, plain.fit(basis="standardized")
    for other in (run.alpha / 30, run.alpha / 4):
        assert found < (plain.steps(problem, method, other, run.beta, limit=5000) or 5000)


@pytest.mark.parametrize("options", [{"kappa": 100}, {"kappa": 1}, {"kappa": 1e4, "dim": 5}])
def test_the_search_passes_over_a_lucky_hit(options):
    (lucky,) = race(Settings(method="adam", alpha=1, **options))
    assert lucky.finish().step == 1 and lucky.leaves_at == 2
    (run,) = race(Settings(method="adam", **options))
    optimizer = run.optimizer()
    optimizer.advance(run.finish().step + 1)
    assert run.converged and np.linalg.norm(optimizer.weights) < 1e-3 * np.linalg.norm(run.weights(0))


def test_adam_keeps_part_of_its_edge_on_a_turned_bowl():
    aligned, turned = (race(Settings(kappa=100, angle=angle, method="adam"))[0] for angle in (0, 45))
    assert 1 < aligned.finish().step < turned.finish().step < 691


def test_a_stepped_run_replays_any_step_in_any_order():
    (run,) = race(Settings(basis="raw", method="adam", alpha=1e-4, tol=0, max_steps=5000))
    run.finish()
    walked = np.vstack([run.coordinates.start, run.optimizer().walk(5000)])
    for step in [*np.random.default_rng(0).integers(0, 5001, 40), *range(9), 5000, 255, 256, 257, 258, 256]:
        assert np.array_equal(run.trail(step), walked[max(0, step - 3) : step + 1])


def test_memory_does_not_grow_with_the_run():
    (run,) = race(Settings(dim=1000, kappa=1e9, method="line-search", tol=0))
    tracemalloc.start()
    sizes = []
    for step in (15_000, 45_000):
        run.prepare(step)
        run.samples()
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[1] < 1.5 * sizes[0] < 12e6


def test_thinned_history_keeps_both_sides_of_the_bounce():
    (run,) = race(Settings(kappa=1e6, start="1000,0.001", method="line-search", max_steps=40_000))
    run.finish()
    samples = run.samples()
    late = samples.steep[samples.steps > 39_000]
    assert len(samples.steps) < 6000 and late.min() < 0 < late.max()


@pytest.mark.parametrize("method", METHODS)
def test_a_start_at_the_minimum_takes_no_steps(method):
    (run,) = race(Settings(kappa=100, start="0,0", method=method))
    assert (run.finish().status, run.ending.step, run.reading(0)) == (Status.CONVERGED, 0, 0)


@pytest.mark.parametrize("method", ["line-search", "cg"])
def test_landing_exactly_on_the_minimum_is_not_divergence(method):
    (run,) = race(Settings(kappa=1, method=method, tol=0, max_steps=2000))
    assert run.finish().status is Status.STEP_LIMIT
    assert list(run.weights(2000)) == [0, 0]
