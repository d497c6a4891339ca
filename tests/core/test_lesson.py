"""The lesson's tables."""

import numpy as np
import plain
import pytest
from pytest import approx

from condtui.core import Settings, Status, race
from condtui.core.problems import objective_of


def quadratic_of(settings, basis):
    return objective_of(settings, basis).at_minimum


def finished(**options):
    run = race(Settings(**options))[-1]
    run.finish()
    return run


def steps(**options):
    run = finished(**options)
    assert run.ending.status is Status.CONVERGED
    assert run.forecast == run.ending.step
    return run.ending.step


@pytest.mark.parametrize(
    ("basis", "kappa", "counts"),
    [
        ("raw", 504.540, (1742, 1743, 3482, 2237, 141)),
        ("centered", 351.969, (1216, 1216, 2431, 1583, 116)),
        ("standardized", 60.813, (147, 211, 396, 272, 34)),
        ("orthonormal", 1, (1, 1, 1, 1, 1)),
    ],
)
def test_one_fit_in_each_basis(basis, kappa, counts):
    run = finished(basis=basis)
    assert run.quadratic.kappa == approx(kappa, abs=5e-4)
    variations = [{"stop": "distance"}, {"alpha": "1/L"}, {"method": "heavy-ball"}]
    assert (run.ending.step, run.textbook, *(steps(basis=basis, **each) for each in variations)) == counts
    assert run.ending.stepped
    assert run.quadratic.minimizer == approx(plain.fit(basis=basis)[1], rel=1e-11)


@pytest.mark.parametrize(
    ("kappa", "count"), [(1, 1), (23.841, 83), (100, 346), (504.54, 1742), (1e4, 34_509)]
)
def test_the_custom_basis_takes_any_kappa(kappa, count):
    run = finished(problem="fit", kappa=kappa)
    assert (run.basis, run.quadratic.kappa, run.ending.step) == ("custom", approx(kappa), count)
    raw = quadratic_of(Settings(), "raw")
    assert run.quadratic.factor @ run.quadratic.minimizer == approx(raw.factor @ raw.minimizer)


@pytest.mark.parametrize(
    ("options", "count"),
    [
        ({"problem": "bowl", "method": "gd"}, 165),
        ({"problem": "bowl"}, 43),
        ({"kappa": 100, "method": "gd"}, 691),
        ({"kappa": 100, "method": "gd", "scale": 1e6, "angle": 30}, 691),
        ({"kappa": 100, "method": "gd", "stop": "loss"}, 346),
        ({"kappa": 100}, 93),
        ({"kappa": 100, "stop": "loss"}, 58),
        ({"kappa": 100, "start": "1,0.4"}, 90),
        ({"kappa": 100, "method": "nesterov"}, 132),
        ({"kappa": 100, "beta": (4 / 6) ** 2}, 264),
        ({"kappa": 100, "beta": (99 / 101) ** 2}, 696),
        ({"kappa": 1e4, "method": "gd"}, 69_078),
        ({"kappa": 1e4}, 1056),
        ({"kappa": 1e6, "method": "gd"}, 6_907_756),
        ({"basis": "raw", "method": "nesterov"}, 140),
        ({"basis": "raw", "alpha": "1.9895/L"}, 1123),
    ],
)
def test_counts(options, count):
    assert steps(**options) == count


@pytest.mark.parametrize(("kappa", "textbook"), [(23.841, 34), (100, 69), (1e4, 691)])
def test_the_textbook_count_for_momentum(kappa, textbook):
    assert finished(kappa=kappa).textbook == textbook


def test_past_1e8_a_count_is_approximate():
    run = finished(kappa=1e9, method="gd")
    assert run.forecast == approx(6_907_755_279, abs=1000)
    assert run.settles_text == "≈6.91e9"


def test_past_1e15_no_count_is_invented():
    for run in race(
        Settings(degree=15, basis="raw", method="gd,heavy-ball,nesterov,jacobi", stop="distance")
    ):
        assert (run.finish().status, run.textbook, run.forecast) == (Status.STEP_LIMIT, None, None)
        assert run.alpha < run.edge


@pytest.mark.parametrize(
    ("options", "peak"),
    [({"kappa": 100}, 13.6), ({"basis": "raw"}, 67), ({"kappa": 1e4}, 1353), ({"kappa": 1e8}, 1.35e7)],
)
def test_momentum_lifts_the_loss_and_is_not_called_diverged(options, peak):
    run = finished(**options, method="heavy-ball", stop="loss")
    assert run.converged
    assert run.samples().readings.max() == approx(peak, rel=0.01)


def test_kappa_survives_any_units():
    # From 150-digit arithmetic on the same columns.
    assert quadratic_of(Settings(units="t=1e15"), "raw").kappa == approx(5.956910463843445e31, rel=1e-10)
    assert quadratic_of(Settings(degree=15), "raw").kappa == approx(1.7128181938710154e22, rel=1e-6)
    assert steps(units="t=1e15,T^2=1e-9", basis="standardized") == 147


@pytest.mark.parametrize(("loss", "times"), [("mse", 2), ("sse", 200)])
def test_the_loss_scale_changes_what_a_learning_rate_means(loss, times):
    assert steps(basis="raw", loss=loss, alpha=0.5 / times) == plain.steps(plain.fit(), "gd", 0.5)


def test_the_networks_match_a_plain_forward_pass():
    for kind in ("plain", "normalized", "residual"):
        random = np.random.default_rng(3)
        h = x = random.standard_normal((256, 5))
        for _ in range(4):
            z = h @ random.normal(0, 5**-0.5, (5, 5))
            z = (z - z.mean(0)) / z.std(0) if kind == "normalized" else z
            h = h + np.tanh(z) / 2 if kind == "residual" else np.tanh(z)
        X, y = np.column_stack([np.ones(256), h]), np.tanh(x @ random.standard_normal(5) / 5**0.5)
        bowl = quadratic_of(Settings(problem="network", depth=4, width=5, seed=3), kind)
        assert bowl.kappa == approx(np.linalg.cond(X) ** 2)
        assert bowl.minimizer == approx(np.linalg.lstsq(X, y)[0])


@pytest.mark.parametrize(("kind", "median"), [("plain", 3e8), ("normalized", 600), ("residual", 15)])
def test_the_networks_median_kappa(kind, median):
    kappas = [quadratic_of(Settings(problem="network", seed=seed), kind).kappa for seed in range(20)]
    assert np.median(kappas) == approx(median, rel=0.4)
