"""The printed code runs as it stands, and reaches the fit that the report promises."""

import gzip
import json
import shlex

import numpy as np
import pandas as pd
import pytest
from diagnosis_kit import (
    PLANTED,
    PUBLIC,
    A,
    Y,
    diagnosed,
    executed,
    needs_public_data,
    noise,
    random_table,
    saved,
    values,
    with_ones,
    words,
)

import condtui


def misfit(found, X, y, w):
    scores = (with_ones(X) if found.design.intercept else X) @ w
    if not found.table.classes:
        return np.sum((scores - y) ** 2)
    logits = np.c_[0 * scores, scores] if scores.ndim == 1 else scores
    return np.mean(np.logaddexp.reduce(logits, axis=1) - logits[np.arange(len(y)), y])


def check_promise(found, library, within=1e-6, **given):
    scope = executed(found.code(library), **given)
    X, y = (scope["features"], scope["target"]) if "features" in scope else (scope["X"], scope["y"])
    assert len(y) == found.design.rows
    if library == "sklearn":
        X = scope["drop"].transform(X) if "drop" in scope else X
        y = np.unique(y, return_inverse=True)[1] if found.table.classes else y
    assert misfit(found, X, y, scope["w"]) == pytest.approx(found.recommended.misfit, rel=within, abs=1e-12)
    return scope


@pytest.mark.parametrize("library", ["numpy", "sklearn"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"no_intercept": True},
        {"loss": "mse", "ridge": 0.1},
        {"loss": "sse", "degree": 2},
        {"units": "a=7,A=1000"},
    ],
    ids=str,
)
@pytest.mark.parametrize("case", PLANTED)
def test_the_code_reaches_the_fit(tmp_path, case, options, library):
    found = diagnosed(tmp_path, {"a": A} | PLANTED[case][0] | {"y": Y}, **options)
    lost = case == "timestamp" and "degree" in options  # 1.7e9² is stored to the nearest 512
    assert ("first subtract each feature's mean" in words(found)) == lost
    if not lost:
        scope = check_promise(found, library)
        if not (found.recommended.dropped or found.recommended.recipe.ridge or "degree" in options):
            np.testing.assert_allclose(scope["w"], values(found), rtol=1e-5)


@pytest.mark.parametrize("seed", range(60))
def test_the_code_gives_the_printed_coefficients_whatever_the_offsets_and_scales(seed):
    random = np.random.default_rng(seed)
    width, intercept = random.integers(1, 6), seed % 6 > 0

    def sometimes(low, high):
        return 10 ** random.uniform(low, high, width) * (random.random() < 0.5)

    U = random.normal(size=(60, width)) + random.normal(size=(60, 1)) * sometimes(-1, 3)
    X = (U + sometimes(0, 8 if intercept else 3)) * (sometimes(-4, 4) + (seed % 2 or 1e-4))
    y = U @ random.normal(size=width) + random.normal(size=60) / 10 + 10 ** random.uniform(0, 9)
    found = condtui.diagnose(X, y, no_intercept=not intercept)
    scope = executed(found.code(), X=X, y=y)
    assert scope["X"] is X and scope["y"] is y
    if found.recommended.basis == "ridge":
        check_promise(found, "numpy", 1e-4, X=X, y=y)
        return
    kept = scope["features"]
    exact = values(condtui.diagnose(kept, y, no_intercept=not intercept))
    sizes = kept.std(0) if intercept else np.linalg.norm(kept, axis=0)
    slopes = exact[-len(sizes) :] * sizes
    np.testing.assert_allclose(
        scope["w"][-len(sizes) :] * sizes, slopes, rtol=0, atol=1e-5 * np.abs(slopes).max()
    )
    assert scope["w"][0] == pytest.approx(exact[0], rel=1e-4)


@pytest.mark.parametrize("library", ["numpy", "sklearn", "torch"])
@pytest.mark.parametrize(
    "options", [{}, {"ridge": 0.01}, {"batch_size": 16}, {"no_intercept": True, "ridge": 0.1}], ids=str
)
@pytest.mark.parametrize("classes", [0, 2, 3])
def test_every_model_in_every_library(classes, options, library):
    if library == "torch":
        pytest.importorskip("torch")
    X, y = random_table(1, classes)
    found = condtui.diagnose(X, y, model="logistic" if classes else "linear", **options)
    check_promise(found, library, 0.01 if "batch_size" in options else 1e-5, X=X, y=y)


@pytest.mark.parametrize("labels", [(-1, 1), (1, 2), ("no", "yes"), (False, True), None])
def test_the_pipeline_scores_new_rows_as_their_owner_holds_them(labels):
    a, b, error = noise(3, 400)
    X, y = np.c_[a, 2 * a, b], a + b + error / 2
    y = np.where(y > 0, labels[1], labels[0]) if labels else y
    found = condtui.diagnose(X[:300], y[:300])
    assert found.recommended.dropped
    assert executed(found.code("sklearn"), X=X[:300], y=y[:300])["model"].score(X[300:], y[300:]) > 0.8


def test_the_code_for_whole_arrays_needs_no_pandas():
    found = condtui.diagnose(A.tolist(), Y[:, None])
    assert "pd" not in check_promise(found, "numpy", X=A.tolist(), y=Y[:, None])


@pytest.mark.parametrize("as_y", [False, True])
def test_durations_are_days(as_y):
    days = np.resize([1, 2, 4.5, np.nan], 60)
    frame = pd.DataFrame({"wait": pd.to_timedelta(days, "D"), "y": Y})
    given = {"X": Y, "y": frame.wait} if as_y else {"X": frame[["wait"]], "y": Y}
    found, pair = condtui.diagnose(*given.values()), np.c_[days, Y][~np.isnan(days)]
    expected = np.polyfit(*(pair.T[::-1] if as_y else pair.T), 1)[::-1]
    np.testing.assert_allclose(values(found), expected)
    np.testing.assert_allclose(executed(found.code(), **given)["w"], expected, rtol=1e-5)
    assert frame.wait.dtype.kind == "m"


FRAME = pd.DataFrame(
    {
        "when": pd.date_range("2020-01-13", periods=60, freq="9D").strftime("%d/%m/%Y"),
        "kind": np.resize(["None", "b", "c", None, "b"], 60),
        "a": np.where(np.arange(60) == 7, np.nan, A.round(2)),
        "y": Y.round(2),
    }
)
SAVERS = {
    "csv": lambda path: FRAME.to_csv(path, index=False, na_rep="?"),
    "padded.csv": lambda path: path.write_text("A title\n\n" + FRAME.to_csv(index=False).replace(",", " , ")),
    "commas.csv": lambda path: FRAME.to_csv(path, sep=";", decimal=",", encoding="utf-16"),
    "units.csv": lambda path: FRAME.assign(y=FRAME.y.map("${}".format)).to_csv(path, index=False),
    "txt": lambda path: FRAME.to_csv(path, sep=" ", index=False, na_rep="NA"),
    "gz": lambda path: path.write_bytes(gzip.compress(FRAME.to_csv(index=False).encode())),
    "zip": lambda path: FRAME.to_csv(path, index=False),
    "xlsx": lambda path: FRAME.to_excel(path, sheet_name="it's", index=False, startrow=2, startcol=1),
    "parquet": lambda path: FRAME.to_parquet(path),
}


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
@pytest.mark.parametrize("form", SAVERS)
def test_the_code_reads_the_file_as_it_was_saved(tmp_path, form):
    SAVERS[form](path := tmp_path / f"it's a table.{form}")
    found = condtui.diagnose(path, target="y", features="kind,when,a", degree=2)
    assert found.design.names[1:5] == ("kind=b", "kind=c", "kind=(missing)", "when")
    assert ("table_from" in found.code()) == (form in ("units.csv", "zip"))
    np.testing.assert_allclose(check_promise(found, "numpy")["A"], found.table.values)


@pytest.mark.parametrize("form", ["npy", "npz", "frame", "frame and y", "labels"])
def test_the_code_reads_arrays_and_frames(tmp_path, form):
    X, frame, path = noise(3).T, FRAME.set_axis(range(200, 80, -2)), tmp_path / f"rows.{form}"
    if form == "npy":
        np.save(path, np.c_[X, Y])
    elif form == "npz":
        np.savez(path, X=X, y=Y)
    given = {
        "frame": {"data": frame},
        "frame and y": {"X": frame[["kind", "a"]], "y": frame.y},
        "labels": {"X": X[:, :1], "y": np.where(Y > 3, "high", "low").tolist()},
    }.get(form, {})
    target = {"frame": "y", "npy": "column4"}.get(form)
    found = condtui.diagnose(*given.values() or [path], target=target)
    np.testing.assert_allclose(check_promise(found, "numpy", **given)["A"], found.table.values)


@pytest.mark.parametrize("ascii_only", [False, True])
def test_names_and_labels_stay_text_in_the_code(tmp_path, ascii_only):
    names = ["'); raise SystemExit #", 'a"b\\', "two\nlines", "\x1b[31m", "مساحة", "价格\u202e"]
    frame = pd.DataFrame(dict(zip(names, noise(6), strict=True))).assign(X=np.resize(names[:3], 60))
    found = condtui.diagnose(saved(tmp_path, frame), target=names[-1])
    code = found.code(ascii_only=ascii_only)
    assert set(executed(code)["places"]) == {*names, "X"}
    assert code.replace("\n", "").isprintable() and code.isascii() == ascii_only


def test_with_no_target_the_code_stops_at_the_new_columns():
    X, _ = random_table(3)
    found = condtui.diagnose(X)
    scope = executed(found.code(), X=X)
    assert np.linalg.cond(with_ones(scope["Z"])) ** 2 == pytest.approx(found.recommended.kappa)
    assert scope["rate"] == found.recommended.alpha


def public_cases():
    if not PUBLIC.is_dir():
        return []
    plain = json.loads((PUBLIC / "tables" / "expected.json").read_text())
    more = json.loads((PUBLIC / "more_tables" / "expected.json").read_text())
    return [
        *([f"tables/{each['file']}", "--target", each["target"]] for each in plain),
        *([f"more_tables/{each['file']}", *shlex.split(each["options"])] for each in more),
        ["tables/penguins.csv", "--target", "species"],
        ["cases/padded_names.csv"],
        ["cases/single_quotes.txt", "--target", "grade"],
        ["cases/separable.csv", "--target", "passed"],
        ["cases/dates.csv", "--features", "date", "--degree", "3"],
        ["cases/nanoseconds.csv", "--degree", "3", "--units", "t=1e-9"],
    ]


@needs_public_data
@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
@pytest.mark.parametrize("case", public_cases(), ids=lambda case: case[0])
def test_the_code_runs_on_the_public_tables(command, case):
    name, *options = case
    keys = [key.removeprefix("--") for key in options[::2]]
    found = condtui.core.diagnosis.diagnose(
        condtui.core.Settings(data=PUBLIC / name, **dict(zip(keys, options[1::2], strict=True)))
    )
    for library in ("numpy", "sklearn"):
        check_promise(found, library)
    assert (
        command("diagnose", PUBLIC / name, *options, "--code", "sklearn").out == found.code("sklearn") + "\n"
    )
    assert len(str(found).splitlines()) <= 24
