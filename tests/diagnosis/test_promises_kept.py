"""Do what the report says, with plain loops and other libraries, and see that it ends as promised."""

import re

import numpy as np
import pytest
from diagnosis_kit import HOUSES, executed, noise, random_table, saved, with_ones, words
from sklearn import datasets
from sklearn.linear_model import LinearRegression, LogisticRegression, SGDRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import condtui
from condtui.core import Settings, race
from condtui.core.explain import advice


def columns_for(remedy, X):
    """As a reader of the JSON would make them, from these rows alone."""
    X = np.delete(X, [int(name[1:]) for name in remedy["dropped"]], 1)
    if remedy["basis"] != "raw":
        X = X - X.mean(0)
    if remedy["basis"] not in ("raw", "centered"):
        X = X / np.where(X.std(0) > 0, X.std(0), 1)
    if remedy["basis"] == "orthonormal":
        X = np.linalg.qr(X)[0] * np.sqrt(len(X))
    return with_ones(X)


def recommended(found):
    (remedy,) = [each for each in found.to_dict()["remedies"] if each["recommended"]]
    return remedy


class LeastSquares:
    def __init__(self, Z, y, ridge=0.0):
        self.Z, self.y, self.ridge = Z, y, np.r_[0, np.full(Z.shape[1] - 1, ridge)]
        self.best = np.linalg.lstsq(
            np.r_[Z, np.diag(np.sqrt(len(y) * self.ridge))], np.r_[y, 0 * self.ridge]
        )[0]

    def excess(self, w):
        losses = [np.mean((self.Z @ v - self.y) ** 2) + self.ridge @ v**2 for v in (w, self.best)]
        return losses[0] / losses[1] - 1

    def descend(self, alpha, batches):
        w = np.zeros(self.Z.shape[1])
        for rows in batches:
            Z = self.Z[rows]
            w = w - alpha * (Z.T @ (Z @ w - self.y[rows]) / len(Z) + self.ridge * w)
        return w

    def after(self, alpha, steps):
        return self.descend(alpha, [slice(None)] * steps)


@pytest.mark.parametrize("seed", range(16))
def test_both_counts_are_those_of_a_plain_loop(seed):
    X, y = random_table(seed)
    for remedy in condtui.diagnose(X, y).to_dict()["remedies"]:
        if remedy["method"] == "gd" and remedy["steps_to_right_weights"] < 3000:
            fit, near = LeastSquares(columns_for(remedy, X), y, remedy["ridge"]), remedy["steps_to_near_best"]
            assert (
                fit.excess(fit.after(remedy["alpha"], near))
                <= 0.01
                < fit.excess(fit.after(remedy["alpha"], near - 1))
            )
            right = fit.after(remedy["alpha"], remedy["steps_to_right_weights"])
            errors = np.sqrt(np.diag(np.linalg.inv(fit.Z.T @ fit.Z))) * np.std(fit.Z @ fit.best - y)
            if remedy["basis"] == "raw":
                assert (np.abs(right - fit.best) <= 2e-6 * np.maximum(np.abs(fit.best), errors)).all()
            assert fit.excess(right) < 1e-6


def tables_for_splits(seed):
    return datasets.load_diabetes(return_X_y=True, scaled=seed == 0) if seed < 2 else random_table(seed)


@pytest.mark.parametrize("seed", range(14))
def test_the_recommendation_holds_on_a_random_80_percent_of_the_rows(seed):
    X, y = tables_for_splits(seed)
    remedy, random = recommended(condtui.diagnose(X, y)), np.random.default_rng(seed)
    for _ in range(10):
        rows = random.permutation(len(y))[: len(y) * 4 // 5]
        fit = LeastSquares(columns_for(remedy, X[rows]), y[rows], remedy["ridge"])
        assert remedy["alpha"] * np.linalg.norm(fit.Z, 2) ** 2 / len(rows) < 1.5
        assert fit.excess(fit.after(remedy["alpha"], 3 * remedy["steps_to_near_best"] + 100)) <= 0.01


@pytest.mark.parametrize("size", [1, 8, 32])
@pytest.mark.parametrize("seed", [0, 2, 3, 5])
def test_the_rate_for_a_batch_is_safe_however_the_rows_are_drawn(seed, size):
    X, y = tables_for_splits(seed)
    remedy, random = recommended(condtui.diagnose(X, y, batch_size=size)), np.random.default_rng(seed)
    rows = random.permutation(len(y))[: len(y) * 4 // 5 // 32 * 32]
    fit, count = LeastSquares(columns_for(remedy, X[rows]), y[rows], remedy["ridge"]), len(rows)
    epochs = 2 + 3 * remedy["steps_to_near_best"] * size // count
    for draw in (
        lambda: random.integers(count, size=count),
        lambda: random.permutation(count),
        lambda: np.arange(count),
    ):
        batches = np.concatenate([draw() for _ in range(epochs)]).reshape(-1, size)
        assert fit.excess(fit.descend(remedy["alpha"], batches)) < 0.5


def test_the_hovering_is_as_told_and_the_steadier_rate_cures_it():
    X = noise(4, 400).T
    y = X.sum(1) + noise(1, 400, seed=1)[0]
    found = condtui.diagnose(X, y, batch_size=8)
    typed = condtui.diagnose(X, y, batch_size=8, alpha=found.recommended.alpha)
    assert (typed.verdict, found.recommended.basis) == ("stalls", "raw")
    fit, random = LeastSquares(with_ones(X), y), np.random.default_rng(0)
    ends = [
        fit.excess(fit.descend(found.recommended.alpha, random.integers(400, size=(40, 8))))
        for _ in range(300)
    ]
    assert typed.noise.hovers == pytest.approx(np.mean(ends), rel=0.15)
    steady = re.search(r"or use (\S+) to stay within 1%", words(found))[1]
    assert condtui.diagnose(X, y, batch_size=8, alpha=steady).verdict == "converges"
    # So a sound table passes the gate, at that rate, and no row of it is blamed.
    assert (found.verdict, found.to_dict()["alpha"], found.outlying_rows) == ("converges", float(steady), [])
    assert f"converges at a rate of {steady}" in words(found)


@pytest.mark.parametrize(("alpha", "change"), [(5, "Lower"), (1e-6, "Raise"), (0, "Raise")])
def test_where_only_the_rate_is_wrong_the_fix_says_which_way(alpha, change):
    *X, y = noise(3)
    assert f"The columns are fine. {change} the rate." in words(
        condtui.diagnose(np.transpose(X), y, alpha=alpha)
    )


def test_the_row_that_forces_a_batch_rate_down_is_named(tmp_path):
    a, b, y = noise(3, 200)
    b[41] = 60
    found = condtui.diagnose(saved(tmp_path, {"a": a, "b": b, "y": y}), target="y", batch_size=4)
    Z = columns_for(recommended(found), np.c_[a, b])
    safe = 1 / (0.75 * np.linalg.norm(Z, 2) ** 2 / 200 + (Z**2).sum(1).max() / 4)
    assert 0.99 * safe <= found.recommended.alpha <= safe
    assert "Row 43 forces it down: in it, b is 14 deviations" in words(found)
    assert "loss on batches of 4." in words(found)


@pytest.mark.parametrize("seed", range(18))
def test_every_printed_rate_behaves_as_shown_when_typed(seed):
    classes = 2 * (seed % 6 == 5)
    X, y = random_table(seed, classes)
    options = {} if classes else {"loss": ("half-mse", "mse", "sse")[seed % 3]}
    found = condtui.diagnose(X, y, alpha="1e4/L", **options)
    assert found.verdict == "diverges"
    limit = re.search(r"Rates up to (\S+) are stable", words(found))[1]
    assert condtui.diagnose(X, y, alpha=limit, **options).verdict in ("crawls", "converges")
    counts, rate = re.search(r"as it is (\S+ \S+) (\S+)", words(found).replace("too many", "many")).groups()
    again = words(condtui.diagnose(X, y, alpha=rate, **options)).replace("too many", "many")
    assert f"at your rate {counts} {rate}" in again
    assert float(re.search(r"Rate Use ([^ ,]+)", words(found))[1]) == found.recommended.alpha


@pytest.mark.parametrize("seed", range(12))
def test_a_table_that_took_the_advice_passes_the_check(seed):
    X, y = random_table(seed)
    remedy = recommended(condtui.diagnose(X, y))
    again = condtui.diagnose(columns_for(remedy, X)[:, 1:], y, alpha=remedy["alpha"], ridge=remedy["ridge"])
    assert again.verdict == "converges"


@pytest.mark.parametrize("seed", range(10))
def test_the_app_gives_the_same_advice_and_each_change_ends_as_promised(tmp_path, seed):
    X, y = random_table(seed, 2 * (seed % 5 == 4), rows=100)
    path = saved(tmp_path, {f"x{at}": column for at, column in enumerate(X.T)} | {"y": y}) if seed else HOUSES
    settings = Settings(
        data=path, target="y" if seed else "price", basis="raw", alpha="3/L" if seed % 2 else None
    )
    best = condtui.core.diagnosis.diagnose(settings).recommended
    *_, found = advice.changes(settings, race(settings)[0])
    (same,) = [change for change in found if change.upheaval is advice.Upheaval.BASIS]
    assert (same.options["basis"], same.options["alpha"]) == ([best.recipe.basis], best.alpha)
    assert tuple(same.options.get("exclude", ())) == (best.dropped if best.basis == "reduced" else ())
    for change in found:
        (run,) = race(settings.change(**change.options))
        run.finish()
        assert run.settles_by == pytest.approx(change.steps, rel=0.3 if "≈" in change.steps_text else 0)


def test_the_app_offers_a_safe_rate_for_batches_that_diverge():
    settings = Settings(basis="standardized", batch_size=1, alpha=0.9)
    *_, found = advice.changes(settings, race(settings)[0])
    first = advice.worth_making(found, None)[0]
    (run,) = race(settings.change(**first.options))
    run.finish()
    assert "safe α" in first.name and run.at(run.reached).loss <= 1.01 * run.objective.least_loss


@pytest.mark.parametrize("name", ["diabetes", "breast_cancer", "wine"])
def test_the_advice_does_not_lose_to_a_standard_scaler(name):
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    linear, scores = name == "diabetes", []
    for seed in range(3):
        test, train = np.split(np.random.default_rng(seed).permutation(len(y)), [len(y) // 4])
        found = condtui.diagnose(X[train], y[train], model="linear" if linear else "logistic")
        model = executed(found.code("sklearn"), X=X[train], y=y[train])["model"]
        kept = [at for at in range(X.shape[1]) if f"x{at}" not in found.recommended.dropped]
        rivals = [LinearRegression(), SGDRegressor(random_state=0)] if linear else [LogisticRegression()]
        fitted = [make_pipeline(StandardScaler(), rival).fit(X[train], y[train]) for rival in rivals]
        scores.append(
            [model.score(X[test][:, kept], y[test]), *(each.score(X[test], y[test]) for each in fitted)]
        )
    ours, *theirs = np.mean(scores, axis=0)
    assert ours >= max(theirs) - 0.01
