"""`condtui.diagnose` on arrays, frames and paths."""

import json
import re
import weakref
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from diagnosis_kit import HOUSES, A, B, Y, random_table, with_ones, words

import condtui
from condtui.core import InputError


def test_it_prints_what_the_command_prints(command):
    found = condtui.diagnose(HOUSES, target="price", batch_size=8)
    asked = ["diagnose", HOUSES, "--target", "price", "--batch-size", 8]
    assert command(*asked).out == f"{found}\n" == f"{found!r}\n"
    assert command(*asked, "--json").json == found.to_dict()


def test_a_frame_arrays_and_a_file_agree():
    frame = pd.read_csv(HOUSES)
    X, y = frame.drop(columns="price"), frame.price
    expected = condtui.diagnose(HOUSES, target="price").to_dict()
    for found in (
        condtui.diagnose(frame, target="price"),
        condtui.diagnose(X, y),
        condtui.diagnose(X.values, y.values),
    ):
        report = found.to_dict()
        assert (report["kappa"], report["rss"]) == pytest.approx((expected["kappa"], expected["rss"]))
        assert [each["alpha"] for each in report["remedies"]] == [
            each["alpha"] for each in expected["remedies"]
        ]


@pytest.mark.parametrize("options", [{}, {"batch_size": 8}, {"ridge": 0.1}, {"alpha": 5}], ids=str)
def test_with_no_target_it_tells_what_the_columns_decide(options):
    X, y = random_table(2)
    found = condtui.diagnose(X, **options)
    report, full = (
        json.loads(json.dumps(found.to_dict(), allow_nan=False)),
        condtui.diagnose(X, y, **options).to_dict(),
    )
    assert (report["target"], report["coefficients"], report["rss"]) == (None, [], None)
    assert (report["kappa"], report["alpha"]) == pytest.approx((full["kappa"], full["alpha"]))
    assert [each["columns"] for each in report["causes"]] == [each["columns"] for each in full["causes"]]
    assert "at worst" in words(found, remedies=True, coefficients=True)
    with pytest.raises(InputError, match="needs something to fit"):
        condtui.race(found)


def test_the_count_with_no_target_is_the_flattest_directions():
    X = np.c_[A, 3 * B]
    report = condtui.diagnose(X).to_dict()
    factor = 1 - report["alpha"] * np.linalg.eigvalsh(with_ones(X).T @ with_ones(X) / 60)[0]
    assert factor ** report["forecast"] <= 1e-6 < factor ** (report["forecast"] - 1)


def test_the_notebook_view_is_sound_and_names_stay_text():
    name = "<script>$a$&"
    html = condtui.diagnose(pd.DataFrame({name: 100 + A, "y": Y}), target="y")._repr_html_()
    page = ElementTree.fromstring(html.replace("<br>", "<br/>"))
    assert page.find(".//script") is None and name in "".join(page.itertext())
    assert [row[0].text for row in page.iter("tr") if row.get("style")] == ["center"]


@pytest.mark.parametrize("classes", [0, 2])
def test_a_diagnosis_can_be_raced(classes):
    X, y = random_table(2)
    found = condtui.diagnose(X, X[:, 0] > X[:, 0].mean() if classes else y)
    runs = {run.basis: run for run in condtui.race(found, max_steps=20_000)}
    assert "raw" in runs and runs[found.recommended.recipe.basis].converged


def test_an_unknown_option_is_refused_by_name():
    with pytest.raises(InputError, match=r"no option 'batchsize'\. Did you mean batch_size"):
        condtui.diagnose(np.c_[A, B], Y, batchsize=4)


def test_a_crowded_table_of_counts_keeps_each_remedy_on_its_line():
    found = condtui.diagnose(HOUSES, target="price", stop="distance", batch_size=4)
    assert re.search(r"^> drop, standardize( +[0-9.]+){5}$", found.text(remedies=True), re.MULTILINE)


def test_a_loop_over_large_tables_does_not_keep_the_earlier_ones(monkeypatch):
    monkeypatch.setattr("condtui.core.tables.assembly._WORTH_COLLECTING", 0)
    random, kept = np.random.default_rng(0), []
    for _ in range(3):
        X = random.normal(size=(300, 3))
        found = condtui.diagnose(X, X[:, 0] > random.logistic(size=300))
        found.to_dict()
        kept.append(weakref.ref(found.table.values))
        del found
    assert [rows() for rows in kept[:-1]] == [None, None]
