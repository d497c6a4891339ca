"""Do what a user would with what is printed, and see that it ends as promised."""

import numpy as np
import plain
import pytest
from pytest import approx

from condtui.core import Settings, Status, race
from condtui.core.explain import advice
from condtui.core.runs import options_of


def finished(**options):
    (run,) = race(Settings(**options))
    run.finish()
    return run


def random_options(random):
    options = {"method": random.choice(["gd", "gd", "heavy-ball", "nesterov", "jacobi"])}
    options |= {"stop": random.choice(["loss", "distance"]), "tol": 10.0 ** -random.integers(2, 10)}
    options["alpha"] = random.choice([None, None, None, "1/L", "1.999/L", "2/L", "2.001/L", "2.000001/L"])
    if random.random() < 0.3:
        return options | {"kappa": 10 ** random.uniform(0, 12), "angle": random.uniform(0, 90), "dim": 3}
    basis = random.choice(["raw", "centered", "standardized"])
    return options | {"basis": basis, "degree": random.integers(1, 10), "seed": random.integers(1000)}


def assert_types_back(options):
    def shown(run):
        return run.ending.status, run.settles_text, run.count_text(run.ending.step)

    run = finished(**options)
    typed = {"alpha": run.alpha_text}
    for changes in (typed, typed | {"beta": run.beta_text}) if run.method.has_beta else (typed,):
        assert shown(finished(**options | changes)) == shown(run), options


@pytest.mark.parametrize("seed", range(6))
def test_a_printed_alpha_and_beta_give_the_printed_run(seed):
    random = np.random.default_rng(seed)
    for _ in range(50):
        assert_types_back(random_options(random))


def test_so_they_do_where_rounding_would_diverge_sooner_or_dip_earlier():
    assert_types_back({"basis": "raw", "alpha": "2.000001/L"})
    dips = {"degree": 1, "basis": "raw", "seed": 37, "method": "heavy-ball", "beta": 0.5}
    assert_types_back(dips | {"tol": 1.4844986254863723e-10, "alpha": "2.8857274709680216/L"})


@pytest.mark.parametrize(
    "options",
    [
        {"problem": "network", "basis": "normalized", "method": "rmsprop"},
        {"basis": "raw", "method": "adam"},
        {"basis": "raw", "method": "heavy-ball", "schedule": "inverse"},
        {"basis": "standardized", "method": "sgd"},
        {"problem": "rosenbrock", "method": "nesterov"},
        {"problem": "logistic", "basis": "centered", "alpha": "1/L"},
        {"train": "all", "basis": "residual", "depth": 4},
    ],
)
def test_a_searched_alpha_gives_the_same_run_when_typed(options):
    run = finished(**options)
    beta = run.beta_text if run.method.has_beta else None
    again = finished(**options | {"alpha": run.alpha_text, "beta": beta, "method": run.recipe.method})
    assert (again.ending, again.reached) == (run.ending, run.reached)
    assert np.array_equal(again.weights(run.reached), run.weights(run.reached))


@pytest.mark.parametrize("seed", range(12))
def test_every_advised_change_ends_as_promised(seed):
    options = random_options(np.random.default_rng(100 + seed))
    special = [{"problem": "logistic", "basis": "centered"}, {"basis": "standardized", "method": "adam"}]
    settings = Settings(**(special[seed] if seed < len(special) else options))
    (run,) = race(settings)
    *_, found = advice.changes(settings, run)
    assert found
    for change in found:
        (changed,) = race(settings.change(**change.options))
        changed.finish()
        assert (changed.settles_by, changed.settles_text) == (change.steps, change.steps_text)


def test_each_run_of_a_race_can_be_raced_alone():
    settings = Settings(method="sgd,nesterov", alpha="0.1,1/L", ridge="0.0,1", schedule="cosine", basis="raw")
    for run in race(settings):
        assert [each.recipe for each in race(settings.change(**options_of(run.recipe)))] == [run.recipe]


@pytest.mark.parametrize("seed", range(10))
def test_on_a_table_converged_means_that_the_coefficients_are_right(seed, tmp_path):
    random = np.random.default_rng(seed)
    X = random.normal(size=(60, 3)) * 10 ** random.uniform(-1.5, 1.5, 3) + random.normal(0, 3, 3)
    y = X @ (random.normal(size=3) * 10 ** random.uniform(-3, 5, 3)) + 10 ** random.uniform(0, 9)
    y += random.normal(0, 1e-3, 60)
    np.savetxt(path := tmp_path / "rows.csv", np.c_[X, y], delimiter=",", header="a,b,c,y", comments="")
    slopes = np.linalg.lstsq(X - X.mean(0), y - y.mean())[0]
    exact = [y.mean() - X.mean(0) @ slopes, *slopes]
    for run in race(Settings(data=str(path), method="gd,heavy-ball,jacobi,cg", alpha="1/L,tuned")):
        assert run.finish().status is Status.CONVERGED
        assert run.objective.fit.raw_coefficients(run.weights(run.reached)) == approx(exact, rel=1e-3)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("method", ["adam", "adagrad"])
def test_a_tuned_run_is_counted_from_where_it_stays(method, seed):
    run = finished(basis="standardized", method=method, seed=seed)
    loop = plain.fit(basis="standardized", seed=seed), method, run.alpha, run.beta
    assert run.ending.step == plain.steps(*loop)
    assert run.settles_by == plain.settling(plain.readings(*loop), 1e-6, 2 * run.settles_by + 200)


def test_a_dip_is_not_an_arrival():
    adam, rmsprop = (
        finished(kappa=100, method="adam", alpha=1),
        finished(kappa=100, method="rmsprop", alpha=0.05),
    )
    assert adam.ending.step == 1 and adam.settles_by > 200
    assert rmsprop.first_within < 50 and (rmsprop.ending.status, rmsprop.settles_by) == (Status.STALLED, None)
    assert rmsprop.level == approx(0.05 / 2, rel=0.1)  # each weight bounces by α across the minimum


@pytest.mark.parametrize("kappa", [1, 100, 1e4])
@pytest.mark.parametrize("method", ["adagrad", "rmsprop", "adam"])
def test_a_start_of_ones_wins_no_search(method, kappa):
    run = finished(kappa=kappa, method=method)
    elsewhere = finished(kappa=kappa, method=method, alpha=run.alpha, start="0.8,1.3")
    assert run.reached > 2 and elsewhere.reached < 2 * run.reached


def test_runs_that_go_nowhere_end_early():
    runs = race(Settings(problem="network", method="adam,rmsprop,adagrad")) + race(
        Settings(kappa=100, method="rmsprop")
    )
    assert max(run.finish().step for run in runs) < 100_000
    for run in runs:
        if run.ending.status is Status.STALLED:
            later = run.criterion.read(run.coordinates, run.optimizer().walk(4 * run.reached).positions)
            assert later[-run.reached :].mean() == approx(run.level, rel=0.3)
    assert any(run.ending.status is Status.STALLED for run in runs)


@pytest.mark.parametrize(
    "options",
    [
        {"basis": "raw", "method": "adam", "alpha": 1e-8},
        {"basis": "raw", "method": "adagrad", "alpha": 1e-3},
        {"kappa": 1e12, "dim": 5, "method": "line-search"},
        {"kappa": 1e9, "angle": 30, "method": "rmsprop"},
        {"degree": 6, "basis": "raw", "batch_size": 32, "stop": "distance"},
        {"problem": "rosenbrock", "method": "gd", "alpha": 1e-9},
    ],
)
def test_a_slow_crawl_is_never_called_stalled(options):
    run = finished(**options, max_steps=40_000)
    assert (run.ending.status, run.reached) == (Status.STEP_LIMIT, 40_000)


def test_a_crawl_that_can_arrive_within_the_limit_is_not_given_up():
    assert finished(kappa=1e4, start="1,1e-4", method="line-search").settles_by == approx(69_078, abs=2)


def test_a_crawl_whose_pace_picks_up_is_not_given_up():
    run = race(Settings(degree=3, basis="raw", method="adagrad", alpha=0.05))[0]
    run.prepare(140_000)
    assert run.ending is None


@pytest.mark.parametrize(
    "options", [{"degree": 3, "basis": "raw"}, {"problem": "network", "basis": "normalized"}]
)
def test_a_search_that_ends_just_above_the_tolerance_tries_smaller_steps(options):
    assert finished(**options, method="rmsprop").converged


def test_a_step_past_the_edge_of_a_curved_loss_is_no_crawl():
    run = finished(problem="logistic", basis="raw", alpha=1)
    assert run.unstable and run.ending.status is Status.STALLED
