"""Causes planted in a table are found, and named."""

from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from diagnosis_kit import HOUSES, PLANTED, A, B, C, Y, diagnosed, noise

from condtui.core import Settings
from condtui.core.diagnosis import diagnose
from condtui.core.diagnosis.cause_sentences import equation, explanation


@pytest.mark.parametrize("case", PLANTED)
def test_the_planted_cause_is_named_and_removed(tmp_path, case):
    columns, cause, basis = PLANTED[case]
    found = diagnosed(tmp_path, columns | {"y": Y})
    assert next(((each.kind, set(each.columns)) for each in found.causes), None) == cause
    assert found.recommended.basis == basis
    assert found.recommended.kappa < 30


def test_the_causes_multiply_to_kappa():
    found = diagnose(Settings(data=HOUSES, target="price"))
    X = pd.read_csv(HOUSES).drop(columns="price").assign(one=1.0)
    assert {cause.kind for cause in found.causes} == {"offset", "scale", "collinearity"}
    assert np.prod([cause.factor for cause in found.causes]) == pytest.approx(
        np.linalg.cond(X) ** 2, rel=1e-6
    )


def test_separate_pairs_are_separate_groups_with_their_variance_inflation(tmp_path):
    twins = noise(2, seed=1)
    columns = {"a": A, "b": B, "c": C, "a2": A + twins[0] / 500, "b2": B + twins[1] / 100}
    first, second = diagnosed(tmp_path, columns | {"y": Y}).causes[0].groups
    assert (set(first.proportions), set(second.proportions)) == ({"a", "a2"}, {"b", "b2"})
    inflation = np.diag(np.linalg.inv(np.corrcoef(list(columns.values()))))
    assert 1 / first.unexplained == pytest.approx(inflation.max(), rel=1e-6)


DUMMIES = np.eye(3)[np.arange(60) % 3].T
START = 1.7e9 + np.round(1e6 * A)


@pytest.mark.parametrize(
    ("columns", "expected", "dependent"),
    [
        ({"a": A, "c": C, "b": B, "d": A - 2 * B}, "d = a − 2*b", ["a", "b", "d"]),
        ({"c": A, "b": B, "f": 1.8 * A + 32}, "f = 32 + 1.8*c", ["c", "f"]),
        ({"a": A, **dict(zip("pqr", DUMMIES, strict=True))}, "r = 1 − p − q", ["p", "q", "r"]),
        ({"from": START, "b": B, "to": START + DUMMIES[0], "gap": DUMMIES[0]}, "to = from + gap", None),
        ({"a": A, "k": np.full(60, 0.1)}, "k = 0.1", ["k"]),
        ({"a": A, "k": np.zeros(60)}, "k = 0", ["k"]),
    ],
)
def test_an_exact_dependency_is_an_equation_and_still_gets_a_fit(tmp_path, columns, expected, dependent):
    found = diagnosed(tmp_path, columns | {"y": Y})
    assert [equation(each) for each in found.dependencies] == [expected]
    assert found.dependent == (dependent or ["from", "to", "gap"])
    X = np.column_stack(list(columns.values()))
    ones = np.ones(60)
    spanned = np.c_[ones, X - X[0]]
    fitted = spanned @ np.linalg.lstsq(spanned, Y, rcond=1e-12)[0]
    np.testing.assert_allclose(
        np.c_[ones, X] @ [each.value for each in found.coefficients], fitted, atol=1e-5
    )


def test_a_perfect_fit_has_exact_zeros_and_loses_nothing_with_its_idle_column(tmp_path):
    found = diagnosed(tmp_path, {"a": A, "b": A + B / 100, "y": 2 * A})
    assert ([each.value for each in found.coefficients], found.rss) == ([0, 2, 0], 0)
    assert (found.recommended.dropped, found.recommended.rss_increase) == (("b",), 0)


def test_an_average_of_many_columns_is_not_paired_with_one_of_them(tmp_path):
    parts = noise(40, 400)
    columns = {f"x{index}": part for index, part in enumerate(parts[2:])}
    found = diagnosed(tmp_path, columns | {"mean": parts[2:].mean(0) + parts[0] / 1e3, "y": parts[1]})
    assert found.causes[0].columns[0] == "mean" and len(found.causes[0].columns) == 39


@pytest.mark.parametrize(
    ("value", "size", "expected"),
    [
        (70, 0.5, "k is 70 on every row, and a has a standard deviation of 0.5."),
        (-0.01, 20, "a has a standard deviation of 20, and k is -0.01 on every row."),
    ],
)
def test_a_constant_is_given_no_standard_deviation(tmp_path, value, size, expected):
    found = diagnosed(tmp_path, {"k": np.full(60, value), "a": size * (A - A.mean()) / A.std(), "y": Y})
    assert explanation(found.causes[0], True).replace("−", "-") == expected


@pytest.mark.parametrize("order", list(permutations(["start", "end", "length"])), ids="-".join)
def test_a_duration_is_kept_and_one_of_its_timestamps_dropped(tmp_path, order):
    length = np.round(20 + 5 * B)
    columns = {"start": START, "end": START + length, "length": length}
    found = diagnosed(tmp_path, {name: columns[name] for name in order} | {"y": Y})
    later = [name for name in order if name != "length"][-1]
    assert (found.recommended.basis, found.recommended.dropped) == ("reduced", (later,))
    assert [each.name for each in found.coefficients if not each.value] == [later]


def test_several_dependencies_leave_the_best_conditioned_columns(tmp_path):
    columns = {"p": A + B / 50, "q": A - B / 50, "r": A + B / 50 + C / 90, "a": A, "b": B, "c": C}
    best = min(np.linalg.cond(np.corrcoef(three)) for three in combinations(columns.values(), 3))
    assert diagnosed(tmp_path, columns | {"y": Y}).recommended.kappa == pytest.approx(best, rel=0.05)


@pytest.mark.parametrize("seed", range(30))
def test_equally_tight_groups_are_told_apart(tmp_path, seed):
    random = np.random.default_rng(seed)
    columns, planted = {}, []
    for letter in "abc"[: random.integers(2, 4)]:
        size = random.integers(2, 6)
        if random.random() < 0.5:  # near-copies
            group = random.normal(size=200) + random.normal(size=(size, 200)) / 100
        else:  # parts and their total
            group = random.normal(size=(size, 200))
            group[-1] = group[:-1].sum(0) + random.normal(size=200) / 70
        planted.append({f"{letter}{index}" for index in range(size)})
        columns |= dict(zip(sorted(planted[-1]), group, strict=True))
    cause = diagnosed(tmp_path, columns | {"y": random.normal(size=200)}).causes[0]
    assert all(any(set(group.proportions) <= each for each in planted) for group in cause.groups)
    assert all(any(set(group.proportions) == each for group in cause.groups) for each in planted)
