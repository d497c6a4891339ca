"""Totals and averages are dropped where the numbers bear their label out, and only there."""

import numpy as np
import pytest
from table_kit import as_text, noise, read

from condtui.core.tables import delimited

VALUES = (50 + 10 * noise(2, 24).T).round(2)
GROUPS = np.split(VALUES, [8, 9, 16])


def rows_of(values, label="shop"):
    return [[label, *row] for row in np.atleast_2d(values).round(2).tolist()]


def grouped(label, summary):
    return [row for group in GROUPS for row in rows_of(group) + rows_of(summary(group, axis=0), label)]


def shops(folder, rows):
    return read(folder, as_text([["name", "a", "y"], *rows]), features="a")


TOTAL, MEAN = rows_of(VALUES.sum(0), "Grand Total"), rows_of(VALUES.mean(0), "Mean")
SUMMARIZED = {
    "subtotals": grouped("Subtotal", np.sum),
    "subtotals and a total": grouped("North total", np.sum) + TOTAL,
    "the average of each group": grouped("Avg", np.mean),
    "a total and a mean": rows_of(VALUES) + TOTAL + MEAN,
    "a mean and a total": rows_of(VALUES) + MEAN + TOTAL,
    "an average in whole numbers": rows_of(VALUES) + rows_of(VALUES.mean(0).round(), "AVERAGE:"),
    "a total that averages a price": [*rows_of(VALUES), ["Total", MEAN[0][1], TOTAL[0][2]]],
    "a total of unrounded values": rows_of(VALUES) + rows_of(VALUES.sum(0) + 0.02, "Total"),
}


@pytest.mark.parametrize("block", [40, 10**6])
@pytest.mark.parametrize("case", SUMMARIZED)
def test_summaries_are_dropped_and_reported(tmp_path, monkeypatch, case, block):
    monkeypatch.setattr(delimited, "HEAD_ROWS", 6)
    monkeypatch.setattr(delimited, "_WIDEST_BLOCK", block)
    found = shops(tmp_path, SUMMARIZED[case])
    assert found.values.tolist() == VALUES.tolist()
    assert found.rows_dropped == len(SUMMARIZED[case]) - len(VALUES)
    assert "a total, an average" in " ".join(found.remarks())


@pytest.mark.parametrize("at", [0, 1, 10, 23])
@pytest.mark.parametrize("label", ["Total", "Average"])
def test_a_label_alone_drops_nothing(tmp_path, label, at):
    rows = rows_of(VALUES)
    rows[at][0] = label
    table = shops(tmp_path, rows + TOTAL)
    assert table.values.tolist() == VALUES.tolist()
    assert f"Kept row {at + 2}, labelled '{label}'" in " ".join(table.remarks())


def test_a_grade_is_kept_even_where_it_lies_at_the_mean(tmp_path):
    scores = np.random.default_rng(0).integers(1, 6, (200, 2)).tolist()
    rows = [["Average" if 5 <= a + y <= 7 else "Other", a, y] for a, y in scores]
    assert shops(tmp_path, rows).values.tolist() == scores
