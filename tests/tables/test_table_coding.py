"""Text, identifiers and dates as features, and the model that the target chooses."""

import io
from datetime import date

import numpy as np
import pandas as pd
import pytest
from table_kit import as_text, noise, read, refusal, saved, table_at

from condtui.core.errors import InputError
from condtui.core.fitting.design import rescaled
from condtui.core.tables import TableRequest, delimited, limits, numeric_columns


def with_column(cells, name="c", target=None):
    x, y = noise(2, len(cells)).round(3)
    return as_text([[name, "x", "y"], *zip(cells, x, y if target is None else target, strict=True)])


def with_target(cells):
    return with_column(noise(1, len(cells), seed=1)[0].round(3), target=cells)


@pytest.fixture
def streaming(monkeypatch):
    monkeypatch.setattr(delimited, "HEAD_ROWS", 20)
    monkeypatch.setattr(delimited, "_WIDEST_BLOCK", 900)
    monkeypatch.setattr(limits, "REFINED_VALUES", 100)


@pytest.mark.parametrize(
    "labels",
    [
        ["blue", "green", "red"],
        ["1.5Fin", "1Story", "2Story"],
        ["1Story", "2Story"],
        ["1st", "2nd", "3rd"],
        ["0", "1", "2", "3+"],
        ["+", "-"],
        ["-", "Mild", "None"],
        ["AA", "Aa", "aa"],
    ],
)
def test_labels_become_indicators_less_the_first(tmp_path, labels):
    cells = labels[::-1] * 4
    table = read(tmp_path, with_column(cells))
    assert table.features == (*(f"c={label}" for label in labels[1:]), "x")
    assert table.values[:, :-2].tolist() == [[cell == label for label in labels[1:]] for cell in cells]
    assert table.columns[0].labels == labels


def test_a_gap_among_labels_is_a_label(tmp_path):
    table = read(tmp_path, with_column(["NA", "paved", "", "gravel"] * 3))
    assert (table.features, table.rows_dropped) == (("c=paved", "c=(missing)", "x"), 0)
    assert table.values[:4, 1].tolist() == [1, 0, 1, 0]


def test_a_dash_is_a_gap_among_numbers_and_a_label_beside_them(tmp_path):
    table = read(tmp_path, with_column(["-", "b", "", "b"] * 3) + "b,-,1\n")
    assert (table.columns[0].labels, table.rows_dropped) == (["-", "b", "(missing)"], 1)


def test_a_word_is_one_label_in_any_case_or_padding(tmp_path):
    table = read(tmp_path, with_column(["male", "female", "Male", " female ", "MALE", "female\0"]))
    assert table.values[:, 0].tolist() == [1, 0, 1, 0, 1, 0]
    assert "as one label" in table.reading[0] and not table.plainly_written


def test_a_label_that_only_dropped_rows_have_gets_no_column(tmp_path):
    assert read(tmp_path, with_column(["b", "c"] * 3) + "a,,1\n").features == ("c=c", "x")


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        (["Ann", "Bo", "Cy", "Di", "Ann"], "text that seldom repeats"),
        (["", "", "", "", "checked twice", "", ""], "text that seldom repeats"),
        (["same"] * 5, "text with one label"),
        ([f"town {i % 51}x" for i in range(200)], "text with over 50 labels"),
        (["2021-03-04", "2021-03-05"] * 3, "dates"),
        (["March 4, 2021", "5 Mar 2021"] * 3, "dates"),
    ],
)
def test_other_text_is_skipped_with_its_reason(tmp_path, cells, reason):
    table = read(tmp_path, with_column(cells))
    assert (table.features, table.skipped) == (("x",), {"c": reason})


def test_fifty_labels_are_coded_and_more_are_refused_if_asked_for(tmp_path):
    assert len(read(tmp_path, with_column([f"t{i % 50}" for i in range(100)])).features) == 50
    assert "over 50 labels" in refusal(tmp_path, with_column([f"t{i}" for i in range(51)]), features="c")


def test_indicators_get_no_powers(tmp_path):
    design = read(tmp_path, with_column(["a", "b"] * 5), degree=2).design
    assert (design.names, design.rank) == (("intercept", "c=b", "x", "x^2"), 4)


@pytest.mark.parametrize("header", [["colour", "size", "y"], []])
def test_a_table_may_be_all_text(tmp_path, header):
    rows = [["red", "big", "yes"], ["blue", "big", "no"], ["red", "small", "no"]] * 2
    table = read(tmp_path, "Survey answers\n" + as_text([header, *rows]))
    assert table.values.tolist() == [[1, 0, 1], [0, 0, 0], [1, 1, 0]] * 2
    assert table.design.target == ("y" if header else "column3")


@pytest.mark.parametrize("options", [{}, {"no_intercept": True}, {"degree": 2}])
def test_labels_first_seen_late_in_a_stream_are_coded_as_if_known(tmp_path, streaming, options):
    x, y = noise(2, 600)
    frame = pd.DataFrame({"c": ["m"] * 300 + ["z", "m"] * 140 + ["a"] * 20, "x": x + 9, "y": y})
    frame.insert(2, "late names", ["p", "q"] * 200 + [f"n{i}" for i in range(200)])
    table = read(tmp_path, frame.to_csv(index=False), **options)
    assert table.values is None and table.skipped == {"late names": "text with over 50 labels"}
    assert table.features == ("c=m", "c=z", "x")
    X = np.c_[np.ones(600), frame.c == "m", frame.c == "z", frame.x, frame.x**2]
    X = X[:, int("no_intercept" in options) : 3 + options.get("degree", 1)]
    design, (weights, (rss,), *_) = table.design, np.linalg.lstsq(X, y)
    np.testing.assert_allclose(design.factor.T @ design.factor, X.T @ X / 600, rtol=1e-11, atol=1e-13)
    np.testing.assert_allclose(np.linalg.solve(design.factor, design.projection), weights, rtol=1e-9)
    assert design.rss == pytest.approx(rss, rel=1e-12)
    sampled = X[np.isin(y, design.sample.target)]
    np.testing.assert_allclose(design.sample.orthonormal @ design.factor, sampled, atol=1e-11)


@pytest.mark.parametrize(
    ("late", "features"),
    [(["pool", "spa"], ("c=spa", "c=(missing)", "x")), ([1.5, 2], ("x",)), (["", ""], ("x",))],
)
def test_a_column_that_starts_empty_is_coded_if_labels_follow(tmp_path, streaming, late, features):
    table = read(tmp_path, with_column([""] * 100 + late * 5))
    assert (table.features, table.design.rows) == (features, 110)
    assert table.skipped == ({} if "pool" in late else {"c": "empty in its first rows"})


@pytest.mark.parametrize("name", ["id", "ID", "user_id", "PassengerId", "Customer ID", "id_number", "#"])
def test_an_identifier_is_skipped_unless_it_is_named(tmp_path, name):
    text = with_column([7, 3, 12.0, 5, 8], name)
    assert read(tmp_path, text).skipped == {name: "an identifier"}
    assert read(tmp_path, text, features=f"{name},x").features == (name, "x")


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("acid", [1, 2, 3, 4]),
        ("GRID", [1, 2, 3, 4]),
        ("idle", [1, 2, 3, 4]),
        ("id", [1, 2, 2, 4]),
        ("id", [1.5, 2, 3, 4]),
    ],
)
def test_what_only_resembles_an_identifier_is_a_feature(tmp_path, name, cells):
    assert read(tmp_path, with_column(cells, name)).features == (name, "x")


def test_the_plain_numeric_columns_include_identifiers_and_no_text(tmp_path):
    text = as_text([["", "id", "kind", "x", "y"], *[[i, i + 5, "ab"[i % 2], i * i, i % 3] for i in range(6)]])
    assert numeric_columns(TableRequest(str(saved(tmp_path, text)))) == ("id", "x")


def test_excluded_columns_cost_no_rows(tmp_path):
    table = read(tmp_path, with_column([1, "", 2, "oops", 5], "Weight, kg"), exclude="weight, kg")
    assert (table.features, table.skipped, table.design.rows) == (("x",), {"Weight, kg": "in --exclude"}, 5)


DAYS = [date(1969, 12, 31), date(2020, 2, 3), date(2024, 11, 25)]


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d.%m.%Y",
        "%d-%b-%Y",
        "%B %d, %Y",
        "%Y-%m-%dT01:00+01:00",
    ],
)
def test_named_dates_are_days_since_1970(tmp_path, spelling):
    table = read(tmp_path, with_column([*(day.strftime(spelling) for day in DAYS), "-"]), features="c")
    assert table.values[:, 0].tolist() == [(day - date(1970, 1, 1)).days for day in DAYS]
    assert table.rows_dropped == 1


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["01/02/2024", "03/04/2024"], "'01/02/2024' could have the day or the month first"),
        (["2024-01-02", "2024-01-03", "soon"], "Row 4 of column c holds 'soon', not a date"),
        (["2024-01-02", "2024-02-30"], "Row 3 of column c holds '2024-02-30'"),
        (["10:30", "11:45"], "Row 2 of column c holds '10:30', not a date"),
    ],
)
def test_doubtful_dates_are_refused(tmp_path, cells, cause):
    assert cause in refusal(tmp_path, with_column(cells), features="c")


def test_the_limit_on_powers_applies_after_the_units(tmp_path):
    seconds = 1.6e9 + 1e7 * np.arange(9.0)
    table = read(tmp_path, {"t": seconds * 1e9, "y": noise(1, 9)[0]}, degree=3)
    with pytest.raises(InputError, match="--units t=1e-18"):
        table.column_units(())
    factor = rescaled(table.design, table.column_units((("t", 1e-9),))).factor
    np.testing.assert_allclose(factor[0], [np.mean(seconds**k) for k in range(4)], rtol=1e-13)
    assert dict(table.column_units((("T", 1e-9), ("t^2", 1)))) == pytest.approx(
        {"t": 1e-9, "t^2": 1, "t^3": 1e-27}, rel=1e-12, abs=0
    )


@pytest.mark.parametrize(
    ("cells", "asked", "classes", "target", "whole_values"),
    [
        ([1, 0, 0, 1], None, ("0", "1"), [1, 0, 0, 1], 2),
        ([10, -2.5, 10, 10], None, ("-2.5", "10"), [1, 0, 1, 1], 0),
        (["TRUE", "false", "True"], None, ("0", "1"), [1, 0, 1], 2),
        (["yes", "no", "NA", "yes"], None, ("no", "yes"), [1, 0, 1], 0),
        (["owl", "cat", "None", "owl"], None, ("None", "cat", "owl"), [2, 1, 0, 2], 0),
        ([10, 9, 2, 9], None, (), [10, 9, 2, 9], 3),
        ([10, 9, 2, 9], "logistic", ("2", "9", "10"), [2, 1, 0, 1], 3),
        ([5, 0, 0, 5], "linear", (), [5, 0, 0, 5], 2),
        (["yes", "no", "yes"], "linear", (), [1, 0, 1], 0),
    ],
)
def test_the_target_chooses_the_model(tmp_path, cells, asked, classes, target, whole_values):
    table = read(tmp_path, with_target(cells), model=asked)
    assert (table.model, table.classes) == ("logistic" if classes else "linear", classes)
    assert (table.values[:, -1].tolist(), table.whole_values) == (target, whole_values)
    assert table.design.projection[0] == pytest.approx(np.mean(target))


@pytest.mark.parametrize(
    ("cells", "model", "cause"),
    [
        (list("abca"), "linear", "least squares cannot predict"),
        (list(range(60)), "logistic", "Use --model linear"),
        ([f"n{i}" for i in range(60)], None, "Choose another --target"),
        ([1, 1, 1], "logistic", "has one class"),
    ],
)
def test_a_target_that_does_not_suit_the_model(tmp_path, cells, model, cause):
    assert cause in refusal(tmp_path, with_target(cells), model=model)


def test_the_whole_of_a_sorted_file_chooses_the_model(tmp_path, streaming):
    table = read(tmp_path, with_target([1] * 300 + [0] * 5))
    assert (table.model, table.values[:, -1].sum(), len(table.values)) == ("logistic", 300, 305)
    table = read(tmp_path, with_target([1] * 150 + [0] * 150 + [7]))
    assert (table.model, table.values, table.design.rows) == ("linear", None, 301)
    table = read(tmp_path, with_target(["m", "z"] * 150 + ["a"]))
    assert (table.classes, table.values[-3:, -1].tolist()) == (("a", "m", "z"), [1, 2, 0])


def test_kept_rows_know_their_place_in_the_file(tmp_path, streaming):
    cells = list(range(200))
    cells[150] = "NA"
    table = read(tmp_path, "Title\n" + with_column(cells), keep_rows=True)
    assert (table.row_numbers - 3).tolist() == table.values[:, 0].tolist()
    assert len(table.values) == 199


@pytest.mark.parametrize(
    ("target", "options", "way_out"),
    [([0, 1], {}, "--model linear"), ([1, 2, 4], {"keep_rows": True}, "--batch-size")],
)
def test_too_many_rows_to_keep_are_refused_long_before_the_end(
    tmp_path, monkeypatch, target, options, way_out
):
    monkeypatch.setattr(limits, "KEPT_VALUES", 500_000)
    monkeypatch.setattr(delimited, "_WIDEST_BLOCK", 20_000)
    header, _, body = with_target(target * 10).partition("\n")
    path, heard = saved(tmp_path, f"{header}\n{body * 15_000}"), []
    with pytest.raises(InputError, match=way_out):
        table_at(path, lambda done, total: heard.append(done / total), **options)
    assert max(heard) < 0.1


def test_a_pipe_is_refused_where_it_passes_the_limit(monkeypatch):
    class Pipe(io.BytesIO):
        def seekable(self):
            return False

    monkeypatch.setattr(limits, "KEPT_VALUES", 100)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(Pipe(with_target([0, 1] * 50).encode())))
    with pytest.raises(InputError, match="limit of 100 rows"):
        table_at("-")


def test_too_many_weights_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LOGISTIC_WEIGHTS", 8)
    assert "3 columns for each of 3 classes" in refusal(tmp_path, with_target(list("abc") * 3))


def test_more_columns_than_rows_have_the_rank_of_the_rows(tmp_path):
    columns = noise(9, 4)
    design = read(tmp_path, dict(zip("abcdefghy", columns, strict=True))).design
    X = np.c_[np.ones(4), columns[:-1].T]
    assert (design.rank, design.rss) == (4, pytest.approx(0, abs=1e-25))
    np.testing.assert_allclose(design.factor.T @ design.factor, X.T @ X / 4, atol=1e-14)
