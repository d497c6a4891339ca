"""Compressed text, Parquet, numpy's files, and what only a workbook can hold."""

import bz2
import gzip
import io
import lzma
import sys
import tarfile
import zipfile

import numpy as np
import pandas as pd
import pytest
from table_kit import noise, read, refusal, saved, table_at, workbook

VALUES = noise(3, 12).T
FRAME = pd.DataFrame(VALUES, columns=["a", "b", "y"])
TEXT = FRAME.to_csv(index=False).encode()


def written(write, *arguments, **options):
    file = io.BytesIO()
    write(file, *arguments, **options)
    return file.getvalue()


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def tarred(file):
    member = tarfile.TarInfo("table.csv")
    member.size = len(TEXT)
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(TEXT))


FORMATS = {
    "gzip": (gzip.compress(TEXT), "a b"),
    "bzip2": (bz2.compress(TEXT), "a b"),
    "xz": (lzma.compress(TEXT), "a b"),
    "zip": (zipped({"table.csv": TEXT}), "a b"),
    "zip from a Mac": (zipped({"data/": b"", "data/t.csv": TEXT, "__MACOSX/data/._t.csv": b"\0"}), "a b"),
    "Parquet": (FRAME.to_parquet(), "a b"),
    "Parquet with an index": (
        FRAME.set_axis(range(100, 88, -1)).sample(frac=1).sort_index()[::-1].to_parquet(),
        "a b",
    ),
    "npy": (written(np.save, VALUES), "column1 column2"),
    "npy in the other byte order": (written(np.save, VALUES.astype(">f8")), "column1 column2"),
    "npy, compressed": (gzip.compress(written(np.save, VALUES)), "column1 column2"),
    "npy of records": (written(np.save, FRAME.to_records(index=False)), "a b"),
    "npz of one array": (written(np.savez, VALUES), "column1 column2"),
    "npz of X and y": (
        written(np.savez_compressed, y=VALUES[:, 2], X=VALUES[:, :2], names=["a", "b"]),
        "X0 X1",
    ),
    "npz of columns": (written(np.savez, **FRAME), "a b"),
}


class Pipe(io.BytesIO):
    def seekable(self):
        return False


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize("format", FORMATS)
def test_every_format_gives_the_same_table(tmp_path, monkeypatch, format, piped):
    content, features = FORMATS[format]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(Pipe(content)))
    heard = []
    table = table_at("-" if piped else saved(tmp_path, content), lambda *report: heard.append(report))
    assert (table.features, table.values.tolist()) == (tuple(features.split()), VALUES.tolist())
    assert heard[-1][0] > 0 and heard[-1][1] in (heard[-1][0], None if piped else heard[-1][0])


def test_parquet_keeps_its_types(tmp_path):
    frame = FRAME.assign(
        grade=pd.Categorical(list("312") * 4),
        town=["Ely", None, "Ayr"] * 4,
        day=pd.date_range("1970-01-03", periods=12),
        tags=[[1, 2]] * 12,
    )
    table = read(tmp_path, frame.to_parquet())
    assert table.features == ("a", "b", "grade=2", "grade=3", "town=Ely", "town=(missing)")
    assert table.skipped == {"day": "dates", "tags": "lists or records"}
    assert read(tmp_path, frame.to_parquet(), features="day").values[:, 0].tolist() == list(range(2, 14))


def test_the_target_picks_the_arrays_of_its_length(tmp_path):
    X, y = VALUES[:, :2], VALUES[:, 2]
    content = written(np.savez, X_train=X[:8], y_train=y[:8], X_test=X[8:], y_test=y[8:])
    table = read(tmp_path, content, target="y_test")
    assert (table.values.tolist(), list(table.skipped)) == (VALUES[8:].tolist(), ["X_train", "y_train"])


BROKEN = {
    "two files": (zipped({"train.csv": TEXT, "test.csv": TEXT}), "holds train.csv and test.csv"),
    "tar": (written(tarred), "is a tar archive"),
    "half of bzip2": (bz2.compress(TEXT)[:99], "cut short"),
    "spoilt xz": (lzma.compress(TEXT)[:40] + bytes(400), "damaged"),
    "half of Parquet": (FRAME.to_parquet()[:300], "Save it again"),
    "no rows of Parquet": (FRAME[:0].to_parquet(), "is empty"),
    "half of npy": (written(np.save, VALUES)[:-9], "Save it again"),
    "pickles": (written(np.save, np.array([{"a": 1}])), "not safe to load"),
    "images": (written(np.save, np.zeros((4, 3, 3))), "shape (4, 3, 3)"),
    "not a workbook": (zipped({"[Content_Types].xml": b"", "word/document.xml": b""}), "as a workbook"),
}


@pytest.mark.parametrize("case", BROKEN)
def test_a_file_that_cannot_be_used_says_why(tmp_path, case):
    content, cause = BROKEN[case]
    assert cause in refusal(tmp_path, content)


def test_parquet_names_the_extra_that_it_needs(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    assert "condtui[parquet]" in refusal(tmp_path, FORMATS["Parquet"][0])


def test_labels_in_another_code_page_stay_apart_even_far_down(tmp_path):
    text = "town,y\n" + "Ely,1.5\nAyr,2\n" * 6000 + "Омск,3\nОрёл,4\n"
    assert len(read(tmp_path, text.encode("cp1251")).features) == 3


def test_a_merged_cell_counts_for_all_that_it_covers(tmp_path):
    def merge(sheet):
        for cells in ("B1:E1", "B3:B5", "B6:B7", "C4:C5"):
            sheet.merge_cells(cells)

    rows = [["Trial"], ["site", "dose", "x", "y"], ["north", 1, 5, 2], [None, 2, 3, 4], [None, None, 8, 5]]
    rows += [["south", 4, 1, 9], [None, 5, 2, 7]]
    table = read(tmp_path, workbook(merge, data=[[None, *row] for row in rows]))
    assert table.values.tolist() == [[0, 1, 5, 2], [0, 2, 3, 4], [0, 2, 8, 5], [1, 4, 1, 9], [1, 5, 2, 7]]
    assert "merged cell" in table.reading[0]


SHEET = [["a", "b", "y"], [1, 5, 2], [2, 3, 4], [3, 8, 5], [4, 1, 9]]


def test_a_row_of_errors_is_counted_as_dropped(tmp_path):
    table = read(tmp_path, workbook(data=[*SHEET, ["#REF!", "#DIV/0!", "#N/A"], [5, 2, 7]]))
    assert (table.design.rows, table.rows_dropped) == (5, 1)


def test_formulas_with_no_stored_value_are_named_as_the_cause(tmp_path):
    book = workbook(data=[[*SHEET[0], "sum"], *[[*row, "=A2+B2"] for row in SHEET[1:]]])
    assert "formulas with no stored value" in read(tmp_path, book).reading[0]
    assert "formulas with no stored value" in refusal(tmp_path, book, target="sum")
    assert read(tmp_path, workbook(data=SHEET)).reading == ()


@pytest.mark.parametrize(("value", "style"), [(-1e20, "yyyy-mm-dd"), (1e10, "[h]:mm:ss")])
def test_a_cell_that_the_library_fails_on_is_found(tmp_path, value, style):
    def spoil(sheet):
        sheet["B3"], sheet["B3"].number_format = value, style

    assert "Row 3 of table.csv has a cell that cannot be read" in refusal(
        tmp_path, workbook(spoil, data=SHEET)
    )
