"""Classes, penalties, wide tables and leaks, against statsmodels, scikit-learn and known values."""

import json
import shlex

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from diagnosis_kit import (
    PUBLIC,
    A,
    B,
    C,
    Y,
    diagnosed,
    needs_public_data,
    noise,
    random_table,
    values,
    with_ones,
    words,
)
from sklearn.linear_model import LogisticRegression, Ridge

import condtui
from condtui.core.objectives import logistic_fit


@pytest.mark.parametrize("seed", range(8))
def test_two_classes_match_statsmodels(seed):
    X, y = random_table(seed, 2)
    found, known = condtui.diagnose(X, y), sm.Logit(y, with_ones(X)).fit(disp=0, tol=1e-10)
    np.testing.assert_allclose(values(found), known.params, rtol=1e-6)
    assert found.log_loss == pytest.approx(-known.llf / len(y), rel=1e-10)
    weights = np.sqrt(known.predict() * (1 - known.predict()))
    assert found.to_dict()["kappa"] == pytest.approx(
        np.linalg.cond(with_ones(X) * weights[:, None]) ** 2, rel=1e-5
    )
    assert found.recommended.basis != "orthonormal"


def test_softmax_matches_statsmodels():
    X, y = random_table(1, 4)
    found = condtui.diagnose(X, np.array(list("abcd"))[y])
    by_class = values(found).reshape(4, -1)
    np.testing.assert_allclose(
        (by_class[1:] - by_class[0]).T, sm.MNLogit(y, with_ones(X)).fit(disp=0).params, rtol=1e-6
    )
    assert found.coefficients[1].name == "a: x0" and str(found).startswith(
        "Logistic regression for y (4 classes).\n"
    )


@pytest.mark.parametrize("rare", [False, True])
def test_a_long_table_matches_too_though_it_starts_from_a_sample(monkeypatch, rare):
    monkeypatch.setattr(logistic_fit, "_SAMPLE_ROWS", 300)
    monkeypatch.setattr(logistic_fit, "_COPIED_VALUES", 0)
    X, y = random_table(1, 2, rows=8000)
    if rare:  # an indicator that the sample misses
        X, y[1:7] = np.c_[X, np.isin(np.arange(8000), range(1, 7))], [0, 1] * 3
    np.testing.assert_allclose(
        values(condtui.diagnose(X, y)), sm.Logit(y, with_ones(X)).fit(disp=0).params, rtol=1e-6
    )


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_a_ridge_is_scikit_learns(classes):
    X, y = random_table(4, classes)
    found = condtui.diagnose(X, y, ridge=0.05, model="logistic" if classes else None)
    model = LogisticRegression(C=1 / 15, solver="newton-cholesky", tol=1e-12) if classes else Ridge(alpha=15)
    model.fit(X, y)
    np.testing.assert_allclose(
        values(found), np.c_[np.atleast_1d(model.intercept_), np.atleast_2d(model.coef_)].ravel(), rtol=1e-6
    )


@pytest.mark.parametrize("seed", range(8))
def test_under_a_penalty_no_basis_is_said_to_keep_the_fit(seed):
    found = condtui.diagnose(*random_table(seed, seed % 2 * 2), ridge=1e-4)
    assert "same" not in words(found, remedies=True) and found.recommended.basis != "orthonormal"


def test_a_ridge_is_offered_for_collinearity_with_what_it_costs():
    X = np.c_[A, A + B / 100, C]
    found = condtui.diagnose(X, Y)
    (remedy,) = [each for each in found.remedies if each.basis == "ridge"]
    Z = (X - X.mean(0)) / X.std(0)
    rss = np.sum((Ridge(alpha=60 * remedy.recipe.ridge).fit(Z, Y).predict(Z) - Y) ** 2)
    assert remedy.rss_increase == pytest.approx(rss / found.rss - 1) and not remedy.crawls
    assert f"adding a ridge of {remedy.recipe.ridge} raises the RSS by" in words(found, remedies=True)


def test_no_ridge_is_advised_for_classes_that_a_flat_direction_tells_apart():
    X, y = random_table(3, 2)
    found = condtui.diagnose(X, y)
    assert (found.recommended.basis, found.recommended.cost) == ("standardized", 0)
    assert "use L-BFGS or Newton" in words(found) and found.options.penalized.cost > 0.5
    assert "Rescaling would not help. Use L-BFGS" in words(condtui.diagnose((X - X.mean(0)) / X.std(0), y))


@pytest.mark.parametrize("classes", [False, True])
def test_more_columns_than_rows_get_a_diagnosis(classes):
    X = noise(80, 30).T * np.geomspace(1, 100, 80)
    y = X[:, 0] + X[:, 1]
    found = condtui.diagnose(X, y > 0 if classes else y)
    assert (found.design.rank, found.recommended.basis, found.target_equation) == (30, "ridge", None)
    assert "81 coefficients for 30 rows" in words(found) and len(str(found).splitlines()) <= 23
    json.dumps(found.to_dict(), allow_nan=False)


@pytest.mark.parametrize("partly", [False, True])
def test_separable_classes_have_no_minimum_until_there_is_a_ridge(partly):
    X, y = (np.c_[A, (Y > 5) & (B < 0)], Y > 3) if partly else (np.c_[A, B], A > 0)
    found = condtui.diagnose(X, y)
    report = found.to_dict()
    assert (report["verdict"], report["separable"], report["forecast"]) == ("diverges", True, None)
    assert [each["value"] for each in report["coefficients"]] == [None] * 3
    assert found.separating_features == ([] if partly else ["x0"])
    assert condtui.diagnose(X, y, ridge=found.recommended.recipe.ridge).verdict == "converges"


@pytest.mark.parametrize("rare", ["aa", "zz"])  # the first label has no indicator of its own
def test_a_rare_label_that_leaves_no_minimum_is_named(rare):
    frame = pd.DataFrame({"a": A, "g": [rare] * 3 + ["m", "n", "n"] * 19, "y": (B > 0) | (np.arange(60) < 3)})
    text = words(condtui.diagnose(frame, target="y", alpha=50))
    assert f"g={rare} never occurs with y=0, in 3 rows." in text
    assert "your rate of 50 is past the safe limit" in text
    assert "as it is – never" in text  # the loss does come near its best; only the weights never settle
    assert not condtui.diagnose(frame[3:], target="y").options.separable


@pytest.mark.parametrize(
    ("y", "equation"),
    [(A + 1e-5 * B, "y = a + 1e-5*b."), (3 - 2 * C, "y = 3 − 2*c."), (A + Y / 1e3, None), (0 * A + 7, None)],
)
def test_a_target_that_the_features_give_exactly_is_called_a_leak(tmp_path, y, equation):
    text = words(diagnosed(tmp_path, {"a": A, "b": B, "c": C, "y": y}))
    assert f"{equation} That is usually a leak" in text if equation else "leak" not in text


@pytest.mark.parametrize(
    ("y", "line"),
    [
        (Y, "Least squares for y."),
        (np.arange(60) % 4, "Least squares for y. If its 4 values are classes: --model logistic."),
        (np.arange(60) % 2, "Logistic regression for y. For least squares: --model linear."),
    ],
)
def test_the_first_line_names_the_model_and_the_other(tmp_path, y, line):
    assert str(diagnosed(tmp_path, {"a": A, "y": y})).splitlines()[0] == line


@needs_public_data
@pytest.mark.parametrize("index", range(6))
def test_more_public_tables_give_their_known_values(command, index):
    known = json.loads((PUBLIC / "more_tables" / "expected.json").read_text())[index]
    path, options = PUBLIC / "more_tables" / known.pop("file"), shlex.split(known.pop("options"))
    report = command("diagnose", path, *options, "--json").json
    report["coefficients"] = [each["value"] for each in report["coefficients"]]
    report["slope"] = report["coefficients"][1]
    assert {key: report[key] for key in known} == {
        key: pytest.approx(value, rel=2e-6) for key, value in known.items()
    }


@needs_public_data
def test_the_small_public_cases(command):
    def report(name, *options):
        return command("diagnose", PUBLIC / name, *options, "--json").json

    slow = ["cases/unlearnt_intercept.csv", "--loss", "mse", "--alpha", "1e-6"]
    assert report(*slow)["verdict"] == "crawls" and report(*slow, "--stop", "loss")["forecast"] == 7
    groups = report("cases/two_pairs.csv")["causes"][0]["groups"]
    assert sorted(sorted(each["proportions"]) for each in groups) == [["a1", "a2"], ["b1", "b2"]]
    leak = report("more_tables/bike_day.csv", "--target", "cnt")["target_equation"]
    assert leak["terms"] == {"casual": pytest.approx(1), "registered": pytest.approx(1)}
