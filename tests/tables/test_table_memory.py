"""Arrays and DataFrames give the table that their file would."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from table_kit import noise, read, saved

from condtui.core.errors import InputError
from condtui.core.tables import TableRequest, table_from, table_of

VALUES = noise(3, 12).T
X, Y = VALUES[:, :2], VALUES[:, 2]
FRAME = pd.DataFrame(VALUES, columns=["a", "b", "price"], index=list("abcdefghijkl"))


@pytest.mark.parametrize(
    ("data", "options", "names"),
    [
        ((X, Y), {}, "x0 x1 y"),
        ((X.tolist(), Y[:, None].tolist()), {}, "x0 x1 y"),
        ((X.astype(object), FRAME.price), {}, "x0 x1 price"),
        ((VALUES,), {"target": "x2"}, "x0 x1 x2"),
        ((np.c_[Y, X], Y), {"exclude": ["x0"]}, "x1 x2 y"),
        ((FRAME,), {"target": "Price"}, "a b price"),
        ((FRAME[["a", "b"]], FRAME[["price"]]), {}, "a b price"),
        ((FRAME, Y), {"features": "a,b"}, "a b y"),
        ((pd.DataFrame(VALUES),), {"target": 2}, "0 1 2"),
        ((FRAME.convert_dtypes(),), {"target": "price"}, "a b price"),
        ((FRAME.astype(str),), {"target": "price"}, "a b price"),
        ((FRAME.to_dict("list"),), {"target": "price"}, "a b price"),
        ((FRAME.to_records(index=False),), {"target": "price"}, "a b price"),
    ],
)
def test_every_holder_gives_the_same_numbers(data, options, names):
    table = table_from(*data, **options)
    assert [*table.features, table.design.target] == names.split()
    assert table.values.tolist() == VALUES.tolist()


def test_a_frame_is_coded_as_its_file_is_and_is_left_as_it_was(tmp_path):
    frame = FRAME.assign(id=range(12), town=["Ely", None, "Ayr"] * 4, lift=[True, False] * 6)
    frame.iloc[3, 0] = np.nan
    before = frame.copy()
    in_file = read(tmp_path, frame.to_csv(index=False), target="price")
    table = table_from(frame, frame.price.to_numpy(), exclude="price")
    assert table.features == in_file.features == ("a", "b", "town=Ely", "town=(missing)", "lift")
    assert table.values.tolist() == in_file.values.tolist()
    assert table.row_numbers.tolist() == [0, 1, 2, *range(4, 12)]
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize("features", [X, FRAME[["a", "b"]]])
@pytest.mark.parametrize(
    ("y", "classes"),
    [
        (np.array([True, False, True] * 4), ("0", "1")),
        (["owl", "cat", None] * 4, ("cat", "owl")),
        (np.array(["3", "1", "2"] * 4), ("1", "2", "3")),
        (pd.Series([3, 1, 2] * 4, dtype="category"), ("1", "2", "3")),
        (pd.Series([1, 0, None] * 4, dtype="Int64"), ("0", "1")),
        (pd.Series(["y", "n", None] * 4, dtype="string"), ("n", "y")),
        ([3, 1, 2] * 4, ()),
    ],
)
def test_labels_beside_the_features_are_classes(features, y, classes):
    table = table_from(features, y)
    assert table.classes == classes
    assert table.values[:2, -1].tolist() == ([len(classes) - 1, 0] if classes else [3, 1])


def test_without_a_target_every_column_is_a_feature(tmp_path):
    named_y = FRAME.rename(columns={"price": "y"})
    for data in (VALUES, named_y, saved(tmp_path, FRAME.to_csv(index=False))):
        table = table_from(data)
        assert (table.target, table.model, table.design.rank) == (None, "linear", 4)
        assert table.values[:, :-1].tolist() == VALUES.tolist()


def test_masked_values_are_gaps():
    assert table_from(np.ma.masked_equal([[1, 2], [-99, 3], [4, 1]], -99), [1, 2, 5]).rows_dropped == 1


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        ((X, Y[:-1]), {}, r"y has the shape \(11,\).* 12 rows"),
        ((FRAME, X), {}, r"y has the shape \(12, 2\)"),
        ((np.zeros((2, 2, 2)),), {}, r"shape \(2, 2, 2\)"),
        ((np.zeros((0, 2)),), {}, r"shape \(0, 2\)"),
        ((None,), {}, r"shape \(\)"),
        ((FRAME[:0],), {}, "is empty"),
        (([[1, 2], [3]],), {}, "cannot be made an array"),
        ((X * 1j,), {}, "complex"),
        ((np.array([[1, 2], [3, np.inf]]),), {}, "Row 1 of column x1 is infinite"),
        ((FRAME.assign(b=[*Y[1:], "two"]),), {}, "Row 11 of column b holds 'two'"),
        ((FRAME, Y), {"target": "price"}, "Give the target once"),
        ((X,), {"model": "logistic"}, "needs classes"),
    ],
)
def test_what_cannot_be_used_says_why(data, options, cause):
    with pytest.raises(InputError, match=cause):
        table_from(*data, **options)


def test_a_ready_table_is_read_again_only_for_what_differs():
    table = table_from(FRAME, target="price", exclude="b")
    assert table_of(TableRequest(table)) is table_of(TableRequest(table, keep_rows=True)) is table
    assert table_of(TableRequest(table, degree=2)).design.names == ("intercept", "a", "a^2")


def test_arrays_need_no_pandas():
    code = "import sys; from condtui.core.tables import table_from; table_from([[1], [2]], ['a', 'b']);"
    subprocess.run([sys.executable, "-c", code + "assert 'pandas' not in sys.modules"], check=True)
