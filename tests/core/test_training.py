"""Ridge, noise, curved losses and trained networks, against plain numpy and closed forms."""

import numpy as np
import plain
import pytest
from pytest import approx

from condtui.core import InputError, Settings, Status, race
from condtui.core.explain.verdict import sentence, verdict
from condtui.core.optimizers import METHODS
from condtui.core.optimizers.optimizer import Batches


def one(**options):
    (run,) = race(Settings(**options))
    return run


@pytest.mark.parametrize("basis", ["raw", "standardized", "orthonormal"])
def test_a_ridge_run_is_jumped_to_the_penalized_minimum(basis):
    (X, y), run = plain.fit_columns(basis), one(basis=basis, ridge=0.02, method="nesterov")
    H = X.T @ X / 100 + 0.02 * np.diag([0, 1, 1])
    best = np.linalg.solve(H, X.T @ y / 100)
    assert (
        run.finish().step == run.forecast == plain.steps((H, best, 0 * best), "nesterov", run.alpha, run.beta)
    )
    w = run.weights(7)
    assert run.at(7).loss == approx(np.mean((X @ w - y) ** 2) / 2 + 0.01 * w[1:] @ w[1:])
    assert run.objective.fit.rss(run.at(7).fitted) == approx(np.sum((X @ w - y) ** 2))


def test_a_start_is_the_same_curve_in_every_basis():
    t = np.linspace(0, 1, 7)[:, None]
    for run in race(Settings(start="1,-2,3")):
        assert run.objective.fit.scores(run.at(0).fitted, t) == approx((1 - 2 * t + 3 * t**2).ravel())
        place = run.at(0).trail[-1] / 2
        clicked = one(basis=run.basis, start=run.objective.plane.start_at(*place))
        assert clicked.at(0).trail[-1] == approx(place, abs=1e-4)


def test_the_curve_between_the_points_is_the_polynomial():
    options = {"degree": 9, "points": 10, "noise": 0.3}
    run, t = one(basis="orthonormal", **options), np.linspace(0, 1, 1001)
    curve = run.objective.fit.scores(run.at(1).fitted, t[:, None])
    exact = np.polynomial.Polynomial.fit(np.linspace(0, 1, 10), plain.fit_columns(**options)[1], 9)
    assert curve == approx(exact(t), abs=1e-8) and (curve.min(), curve.max()) == approx(
        (-0.14, 2.78), abs=0.01
    )


@pytest.mark.parametrize("degree", [2, 17])
@pytest.mark.parametrize("method", ["gd", "heavy-ball", "jacobi", "adagrad"])
def test_a_minibatch_step_is_the_mean_over_its_rows(method, degree):
    run = one(
        basis="raw", degree=degree, method=method, alpha=0.02, beta=0.5, ridge=0.1, batch_size=5, loss="mse"
    )
    (X, y), penalty = plain.fit_columns(degree=degree), 0.1 * (np.arange(degree + 1) > 0)
    w = v = s = np.zeros(degree + 1)
    for rows in np.concatenate(list(Batches(5, 100, 5).between(0, 900))):
        g = 2 * (X[rows].T @ (X[rows] @ w - y[rows]) / 5 + penalty * w)
        v, s = run.beta * v + g, s + g * g
        scales = {"jacobi": 2 * ((X**2).mean(0) + penalty), "adagrad": np.sqrt(s) + 1e-10}
        w = w - 0.02 * v / scales.get(method, 1)
    assert run.weights(900) == approx(w, abs=1e-9)


def test_the_rows_of_a_step_depend_on_the_seed_and_the_step_alone():
    def drawn(seed, first, end):
        return np.concatenate(list(Batches(8, 100, seed).between(first, end)))

    assert np.array_equal(drawn(5, 0, 1500)[500:1100], drawn(5, 500, 1100))
    assert not np.array_equal(drawn(5, 0, 9), drawn(6, 0, 9))
    run = one(basis="raw", method="adam", batch_size=8, alpha=0.01, tol=0, max_steps=3000)
    walked = run.optimizer().walk(3000).positions
    for step in (3000, 17, 1025, 1024, 513):
        assert np.array_equal(run.trail(run.clamp(step))[-1], walked[step - 1])


def second_moment_map(X, y, ridge, alpha, size):
    """The exact recursion for the error's second moments, as a matrix and a constant."""
    n, P = len(y), ridge * np.diag(np.arange(X.shape[1]) > 0)
    H = X.T @ X / n + P
    best, eye = np.linalg.solve(H, X.T @ y / n), np.eye(len(H))
    own = [np.outer(x, x) + P for x in X]
    slopes = X * (X @ best - y)[:, None] + P @ best
    scatter = sum(np.kron(each - H, each - H) for each in own) / n
    return (
        H,
        np.kron(eye - alpha * H, eye - alpha * H) + alpha**2 / size * scatter,
        alpha**2 / size * slopes.T @ slopes / n,
    )


@pytest.mark.parametrize(
    ("basis", "ridge", "size"), [("raw", 0, 1), ("standardized", 0.3, 4), ("centered", 0.01, 64)]
)
def test_the_noise_floor_and_the_edge_are_those_of_the_second_moments(basis, ridge, size):
    run, columns = one(basis=basis, ridge=ridge, batch_size=size), plain.fit_columns(basis)
    H, step, constant = second_moment_map(*columns, ridge, run.alpha, size)
    assert run.noise_floor == approx(H.ravel() @ np.linalg.solve(np.eye(9) - step, constant.ravel()) / 2)
    assert np.abs(np.linalg.eigvals(second_moment_map(*columns, ridge, run.edge, size)[1])).max() == approx(1)
    assert run.alpha < run.edge


def test_a_noisy_run_stalls_on_its_floor_and_a_schedule_gets_under_it():
    options = {"basis": "standardized", "batch_size": 8, "alpha": 0.1}
    constant = one(**options)
    assert constant.finish().status is Status.STALLED
    assert constant.level == approx(constant.floor_reading, rel=0.3)
    for schedule in ("cosine", "inverse"):
        run = one(**options, schedule=schedule, max_steps=20_000, tol=0)
        assert run.noise_floor is None and run.forecast is None
        assert run.at(20_000).gap < constant.noise_floor / 5


def test_too_large_a_step_for_the_batch_has_no_floor():
    run = one(basis="standardized", batch_size=1, alpha=0.5)
    assert run.unstable and run.noise_floor is None and run.edge < 0.5 < 2 / run.unit_L


def test_logistic_curvature_is_read_at_the_step():
    (X, y), run = plain.students(), one(problem="logistic", basis="raw", method="newton")
    run.finish()
    for step in range(5):
        snapshot = run.at(step)
        p = 1 / (1 + np.exp(-X @ snapshot.weights))
        values = np.linalg.eigvalsh(X.T * (p * (1 - p)) @ X / 200)
        assert (snapshot.curvature.m, snapshot.curvature.L) == approx((values[0], values[-1]))
        assert snapshot.loss == approx(-np.mean(y * np.log(p) + (1 - y) * np.log(1 - p)))
    assert run.quadratic.minimizer == approx([-9.69681141, 0.86765087, 0.78846370], abs=1e-8)
    assert run.follow_curvature() and list(run.drift().steps) == [0, 1, 2, 3, 4]
    assert run.drift().L[0] / run.drift().m[0] == approx(4356.2, abs=0.05)


def test_a_forecast_on_a_curved_loss_is_marked_as_an_estimate():
    run = one(problem="logistic", basis="centered", alpha="1/L")
    assert run.forecast_text.startswith("≈") and run.forecast == approx(run.finish().step, rel=0.5)


def test_separable_classes_never_converge_until_there_is_a_ridge():
    assert (
        one(problem="logistic", points=6, basis="raw", method="newton").finish().status is Status.STEP_LIMIT
    )
    assert one(problem="logistic", points=6, basis="raw", method="newton", ridge=0.01).finish().step < 12


@pytest.mark.parametrize("start", ["0,1", "-3,20", "0.5,0.5"])
def test_newton_goes_downhill_where_the_hessian_is_not_positive(start):
    run = one(problem="rosenbrock", method="newton", start=start, tol=1e-20)
    assert run.at(0).curvature.kappa is None
    assert run.finish().status is Status.CONVERGED and (np.diff(run.samples().readings) < 0).all()
    assert run.work_text == f"{run.reached} solves"


def test_lbfgs_counts_every_gradient_and_keeps_up_with_scipy():
    run = one(problem="rosenbrock", method="lbfgs")
    run.finish()
    calls, gradient = [], run.coordinates.gradient
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(run.coordinates, "gradient", lambda at: calls.append(at) or gradient(at))
        run.optimizer().advance(run.reached)
    assert run.at(run.reached).work == len(calls) > run.reached == approx(33, abs=4)


@pytest.mark.parametrize("kind", ["plain", "normalized", "residual"])
def test_the_networks_gradient_and_L_match_differences(kind):
    run = one(train="all", basis=kind, depth=3, width=3, seed=2, alpha=0.1, tol=0, max_steps=20)
    w, loss = run.weights(20), run.objective
    assert run.at(20).loss == approx(plain.network_loss(w, kind, 3, 3, 2))
    assert loss.gradient(w) == approx(
        plain.slope_of(lambda at: plain.network_loss(at, kind, 3, 3, 2), w), abs=1e-8
    )
    assert run.at(20).curvature is None and run.follow_curvature()
    found = run.at(20).curvature
    assert (found.L, found.kappa) == (
        approx(np.linalg.eigvalsh(plain.slope_of(loss.gradient, w))[-1], rel=3e-3),
        None,
    )
    assert run.at(20).layers.gradients[1] == approx(np.sqrt(np.mean(loss.gradient(w)[9:18] ** 2)))


def test_the_plain_network_climbs_to_the_edge_of_stability():
    run = one(train="all", basis="plain", alpha=0.3, tol=0, max_steps=300)
    run.finish()
    run.follow_curvature()
    drift = run.drift()
    assert 1 <= round(drift.L[0], 3) <= 1.2 and np.median(drift.L[drift.steps > 150]) == approx(
        2 / 0.3, rel=0.08
    )
    assert "edge of stability" in str(verdict(run, 300, []))


@pytest.mark.parametrize("seed", [5, 6])
def test_what_the_manual_claims_of_normalization_and_residual_connections(seed):
    plain_net, *others = race(Settings(train="all", gain=0.5, seed=seed, max_steps=300))
    assert plain_net.reading(300) > 0.9 and all(run.finish().status is Status.CONVERGED for run in others)
    assert one(train="all", basis="residual", depth=48, seed=seed).finish().step < 200


def test_overflow_is_divergence():
    for options in (
        {"problem": "rosenbrock"},
        {"train": "all", "basis": "residual"},
        {"batch_size": 1, "basis": "raw"},
    ):
        assert one(**options, method="gd", alpha=1e30).finish().status is Status.DIVERGED


def test_memory_stays_bounded_on_a_long_noisy_run():
    run, sizes = one(problem="logistic", basis="raw", batch_size=4, tol=0, points=20), []
    for step in (100_000, 300_000):
        run.prepare(step)
        sizes.append(len(run.samples().steps) + len(run._checkpoints))
    assert sizes[1] < 1.5 * sizes[0] < 15_000


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "options",
    [
        {"basis": "centered", "ridge": 0.01},
        {"basis": "standardized", "batch_size": 16, "schedule": "cosine"},
        {"kappa": 10},
        {"problem": "logistic", "basis": "centered"},
        {"problem": "logistic", "basis": "centered", "batch_size": 16, "ridge": 0.1},
        {"problem": "rosenbrock"},
        {"train": "all", "basis": "normalized", "depth": 2, "width": 3, "batch_size": 32},
    ],
    ids=str,
)
def test_every_method_descends_every_problem_or_is_refused(method, options):
    try:
        run = one(**options, method=method, max_steps=150)
    except InputError as error:
        assert method in str(error)
        return
    run.finish()
    assert run.reading(run.reached) < (
        0.9 if run.method.adaptive else 0.3
    )  # those are tuned for a longer run
    for step in (0, 3, run.reached):
        assert len(sentence([run], run, step)) < 80 and str(verdict(run, step, []))
