"""Causes planted in a table are found, and the recommended code does what it says."""

from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from diagnosis_kit import HOUSES, diagnosed, noise

from condtui.core import Settings
from condtui.core.diagnosis import diagnose
from condtui.core.diagnosis.cause_sentences import equation, explanation
from condtui.core.diagnosis.sentences import fix

A, B, C, E = noise(4)
Y = 3 + A - 2 * B + C + E
T = np.linspace(0, 1, 60)

# The columns, the largest cause with its columns, and the recommended basis.
PLANTED = {
    "nothing": ({"a": A, "b": B}, None, "raw"),
    "offset": ({"a": A, "year": 2000 + B}, ("offset", {"year"}), "centered"),
    "scale": ({"mm": 1e4 * A, "b": B, "km": C / 1e3}, ("scale", {"mm", "km"}), "standardized"),
    "timestamp": ({"a": A, "stamp": 1.7e9 + 60 * B}, ("offset", {"stamp"}), "standardized"),
    "a twin": (
        {"a": A, "b": B, "twin": A + np.sin(40 * T) / 1e3},
        ("collinearity", {"a", "twin"}),
        "reduced",
    ),
    "a telling difference": ({"a": A, "b": A + B / 1e3, "c": C}, ("collinearity", {"a", "b"}), "orthonormal"),
    "a sum": (
        {"a": A, "b": B, "c": C, "sum": A + B + E / 100},
        ("collinearity", {"a", "b", "sum"}),
        "orthonormal",
    ),
    "an exact sum": ({"a": A, "b": B, "sum": A + B}, None, "reduced"),
    "a constant": ({"a": A, "one": np.ones(60), "zero": np.zeros(60)}, None, "reduced"),
}


def descend(X, y, alpha, most=50_000):
    """Steps of plain gradient descent until the loss gap is a millionth of the first."""
    best, w = np.linalg.lstsq(X, y)[0], np.zeros(X.shape[1])
    for step in range(most):
        if np.sum((X @ (w - best)) ** 2) <= 1e-6 * np.sum((X @ best) ** 2):
            return step
        w -= alpha * X.T @ (X @ w - y) / len(y)
    return None


def pasted(found, data):
    scope = {"data": data}
    exec(found.code(), scope)
    return scope


@pytest.mark.parametrize("case", PLANTED)
def test_the_planted_cause_is_named_and_removed(tmp_path, case):
    columns, cause, basis = PLANTED[case]
    found = diagnosed(tmp_path, columns | {"y": Y})
    assert next(((each.kind, set(each.columns)) for each in found.causes), None) == cause
    assert found.recommended.basis == basis
    assert found.recommended.kappa < 30


@pytest.mark.parametrize(
    "options",
    [{}, {"no_intercept": True}, {"loss": "mse"}, {"loss": "sse", "degree": 2}, {"units": "a=7,A=1000"}],
    ids=str,
)
@pytest.mark.parametrize("case", PLANTED)
def test_the_code_reaches_the_fit(tmp_path, case, options):
    data = {"a": A} | PLANTED[case][0] | {"y": Y}
    found = diagnosed(tmp_path, data, **options)
    lost = case == "timestamp" and "degree" in options  # 1.7e9² is stored to the nearest 512
    assert ("first subtract each feature's mean" in fix(found)) == lost
    scope, remedy = pasted(found, data), found.recommended
    X = scope["X"] if options.get("no_intercept") else np.c_[np.ones(60), scope["X"]]
    rss = found.rss * (1 + remedy.rss_increase)
    assert np.sum((X @ scope["w"] - Y) ** 2) == pytest.approx(rss, rel=0.1 if lost else 1e-6)
    assert np.linalg.cond(scope["Z"]) ** 2 == pytest.approx(remedy.kappa, rel=1e-6)
    if not remedy.dropped and "degree" not in options:
        np.testing.assert_allclose(scope["w"], [each.value for each in found.coefficients], rtol=1e-5)


@pytest.mark.parametrize("seed", range(120))
def test_the_code_gives_the_printed_coefficients_whatever_the_offsets_and_scales(tmp_path, seed):
    random = np.random.default_rng(seed)
    width, intercept = random.integers(1, 6), seed % 6 > 0

    def sometimes(low, high, size=width):
        return 10 ** random.uniform(low, high, size) * (random.random() < 0.5)

    U = random.normal(size=(60, width)) + random.normal(size=(60, 1)) * sometimes(-1, 3)
    X = (U + sometimes(0, 8 if intercept else 3)) * (sometimes(-4, 4) + (seed % 2 or 1e-4))
    y = U @ random.normal(size=width) + random.normal(size=60) / 10 + 10 ** random.uniform(0, 9)
    data = {f"x{index}": column for index, column in enumerate(X.T)}
    data |= {"sum": X[:, 0] + X[:, -1]} if seed % 5 == 0 else {}
    found = diagnosed(tmp_path, data | {"y": y}, no_intercept=not intercept)
    w, dropped = pasted(found, data | {"y": y})["w"], found.recommended.dropped
    kept = {name: column for name, column in data.items() if name not in dropped}
    if dropped and not found.dependencies:  # the advice says that the coefficients change
        found = diagnosed(tmp_path, kept | {"y": y}, no_intercept=not intercept)
    exact = np.array([each.value for each in found.coefficients if each.name not in dropped])
    sizes = np.array([column.std() if intercept else np.linalg.norm(column) for column in kept.values()])
    slopes = exact[-len(kept) :] * sizes
    np.testing.assert_allclose(w[-len(kept) :] * sizes, slopes, rtol=0, atol=1e-5 * np.abs(slopes).max())
    assert w[0] == pytest.approx(exact[0], rel=1e-4)


def test_the_code_drops_the_same_rows_and_stays_short_for_a_wide_table(tmp_path):
    data = pd.DataFrame(noise(81, 300).T).add_prefix("feature_").assign(kind="text")
    data.iloc[7, 3] = np.nan
    found = diagnosed(tmp_path, data.to_csv(index=False), target="feature_40")
    assert len(found.code().splitlines()) < 15
    np.testing.assert_allclose(
        pasted(found, data)["w"], [each.value for each in found.coefficients], atol=1e-8
    )


@pytest.mark.parametrize("ascii_only", [False, True])
def test_names_stay_text_in_the_code(tmp_path, ascii_only):
    names = ["'); raise SystemExit #", 'a"b\\', "two\nlines", "\x1b[31m", "مساحة", "价格\u202e"]
    data = dict(zip(names, noise(6), strict=True))
    code, scope = diagnosed(tmp_path, data, target=names[-1]).code(ascii_only), {"data": data}
    exec(code, scope)
    assert scope["names"] == names
    assert code.replace("\n", "").isprintable() and code.isascii() == ascii_only


def test_forecasts_are_the_counts_of_a_plain_loop(tmp_path):
    X = np.c_[T, T**2]
    found = diagnosed(tmp_path, {"t": T, "y": Y}, degree=2)
    columns = {"raw": X, "centered": X - X.mean(0), "standardized": (X - X.mean(0)) / X.std(0)}
    counted = {
        remedy.basis: (
            remedy.run.forecast,
            descend(np.c_[np.ones(60), columns[remedy.basis]], Y, remedy.run.alpha),
        )
        for remedy in found.remedies
        if remedy.method == "gd" and remedy.basis in columns
    }
    assert len(counted) == 3
    assert all(forecast == steps for forecast, steps in counted.values())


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


@pytest.mark.parametrize(("loss", "depth"), [("half-mse", 1), ("mse", 2), ("sse", 120)])
def test_the_verdict_on_a_learning_rate(tmp_path, loss, depth):
    X = np.c_[np.ones(60), A, 3 * B]
    edge = 2 / (depth * np.linalg.eigvalsh(X.T @ X / 60)[-1])
    verdicts = [
        diagnosed(tmp_path, {"a": A, "b": 3 * B, "y": Y}, loss=loss, alpha=share * edge).verdict
        for share in (1.001, 0.5, 1e-4, 0)
    ]
    assert verdicts == ["diverges", "converges", "crawls", "stalls"]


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
