"""The fit against fractions, certified values and plain numpy."""

import json
from fractions import Fraction

import numpy as np
import pytest
from diagnosis_kit import PUBLIC, diagnosed, needs_public_data, noise

from condtui.core import Settings
from condtui.core.diagnosis import diagnose
from condtui.core.diagnosis.double_double import Wide
from condtui.core.tables import delimited, limits

NIST = ["Norris", "NoInt1", "Filip", "Longley", "Wampler1", "Wampler3", "Wampler5", "Pontius"]


def fractions(values):
    return np.array([Fraction(value) for value in values])


def solved_in_fractions(columns, y):
    """The normal equations by Gauss–Jordan, with no rounding at all."""
    X, y = np.array(columns).T, fractions(y)
    system = np.column_stack([X.T @ X, X.T @ y])
    for pivot in range(len(system)):
        row = system[pivot] / system[pivot, pivot]
        system -= np.outer(system[:, pivot], row)
        system[pivot] = row
    residual = y - X @ system[:, -1]
    return system[:, -1].astype(float), float(residual @ residual)


def weights(found):
    return np.array([each.value for each in found.coefficients])


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(
    ("low", "high", "degree", "features"),
    [(-9, -3, 10, 1), (1.6e9, 1.7e9, 3, 2), (0, 1e-3, 4, 2), (1990, 2020, 1, 4)],
)
def test_coefficients_are_exact_to_the_last_digits(tmp_path, low, high, degree, features, intercept):
    xs = np.random.default_rng(degree).uniform(low, high, (features, 30))
    y = 1e6 * noise(1, 30)[0]
    table = {f"x{index}": x for index, x in enumerate(xs)} | {"y": y}
    found = diagnosed(tmp_path, table, degree=degree, no_intercept=not intercept)
    powers = [fractions(x) ** k for x in xs for k in range(1, degree + 1)]
    expected, rss = solved_in_fractions([fractions([1] * 30)] * intercept + powers, y)
    assert found.design.rank == len(expected)
    np.testing.assert_allclose(weights(found), expected, rtol=1e-15)
    assert found.rss == pytest.approx(rss, rel=1e-14)


def test_a_streamed_table_agrees_with_numpy(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "REFINED_VALUES", 100)
    monkeypatch.setattr(delimited, "_WIDEST_BLOCK", 5000)
    a, b, y = noise(3, 3000)
    a = np.sort(a) * 50 + 2000  # sorted, so that the first block is unlike the rest
    found = diagnosed(tmp_path, {"a": a, "b": b, "y": y})
    X = np.c_[np.ones(3000), a, b]
    expected, (rss,), *_ = np.linalg.lstsq(X, y)
    assert not found.refined and found.table.values is None
    np.testing.assert_allclose(weights(found), expected, rtol=1e-9)
    assert found.rss == pytest.approx(rss, rel=1e-12)
    assert found.descent.kappa == pytest.approx(np.linalg.cond(X) ** 2, rel=1e-8)


@pytest.mark.parametrize("unit", [1e-20, 1, 1e9])
def test_rank_does_not_depend_on_units(tmp_path, unit):
    b, y = noise(2)
    stamps = 1.7e9 + np.arange(60)
    assert diagnosed(tmp_path, {"stamp": stamps * unit, "b": b, "y": y}, degree=2).design.rank == 5
    assert diagnosed(tmp_path, {"a": stamps, "b": b, "c": b * unit, "y": y}).design.rank == 3


def test_high_powers_of_a_column_with_an_offset_keep_their_rank(tmp_path):
    table = {"x": np.linspace(1000, 1010, 200), "y": noise(1, 200)[0]}
    found, domain = diagnosed(tmp_path, table, degree=14), np.linspace(-1, 1, 200)
    _, ((rss,), *_) = np.polynomial.legendre.legfit(domain, table["y"], 14, full=True)
    assert (found.design.rank, found.rss) == (15, pytest.approx(rss, rel=1e-9))


def test_double_double_keeps_thirty_digits():
    a, b = noise(2, 101)
    total = (Wide.sum_of(a, 1e-20) * Wide.of(b)).total()
    expected = (fractions(a) + Fraction(1e-20)) @ fractions(b)
    assert abs(Fraction(float(total.high)) + Fraction(float(total.low)) - expected) < 1e-29


@needs_public_data
@pytest.mark.parametrize("name", NIST)
def test_nist_problems_reach_thirteen_digits(name):
    model = json.loads((PUBLIC / "nist" / "certified.json").read_text())[name]
    path = PUBLIC / "nist" / f"{name}.csv"
    found = diagnose(Settings(data=path, degree=model["degree"], no_intercept=not model["intercept"]))
    digits = max(13, model["digits_wanted"])
    np.testing.assert_allclose(weights(found), np.array(model["coefficients"], float), rtol=10.0**-digits)
    assert found.rss == pytest.approx(float(model["residual_sum_of_squares"]), rel=1e-13, abs=1e-30)


@needs_public_data
@pytest.mark.parametrize("index", range(5))
def test_public_tables_give_their_known_values(index):
    known = json.loads((PUBLIC / "tables" / "expected.json").read_text())[index]
    path = PUBLIC / "tables" / known["file"]
    found = diagnose(Settings(data=path, target=known["target"], features=known.get("features")))
    design = found.design
    assert (design.rows, len(design.names), design.rank) == (known["rows"], known["columns"], known["rank"])
    assert found.descent.kappa == pytest.approx(known["kappa"], rel=1e-7)
    assert found.rss == pytest.approx(known["rss"], rel=1e-9)
