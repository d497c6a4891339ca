"""A table gives the same numbers however it was saved, and says what it left out."""

import csv
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from table_kit import as_text, noise, read, refusal, saved, workbook

from condtui.core.tables import TableRequest, delimited, table_of
from condtui.core.tables.cells import value_of

NAMES = ["größe", "income", "y"]
VALUES = [
    [1.5, 1200, -3.25],
    [2.25, 950, 4.5],
    [0.75, 1234567, 1.0],
    [4.0, 15000, -2000.5],
    [3.5, 72, 8.125],
    [6.5, 40100, 0.5],
    [5.25, 3300, 7.0],
]
ROWS = [NAMES, *VALUES]
CLEAN = as_text(ROWS)
HEADER, _, BODY = CLEAN.partition("\n")


def spelled(spell, **dialect):
    return as_text([NAMES, *[list(map(spell, row)) for row in VALUES]], **dialect)


def with_marks(decimal, group):
    return lambda value: f"{value:,}".translate(str.maketrans({".": decimal, ",": group}))


FORMS = {
    "semicolons": as_text(ROWS, delimiter=";"),
    "tabs": as_text(ROWS, delimiter="\t"),
    "bars": as_text(ROWS, delimiter="|"),
    "runs of spaces": "".join("".join(f"{cell:>12}" for cell in row) + "\n" for row in ROWS),
    "spaces, then a tab and text": "größe  income  y  car\n"
    + "".join(f'{a}  {b}   {c}\t"ford {b}"\n' for a, b, c in VALUES),
    "spaces and decimal commas": spelled(with_marks(",", ""), delimiter=" "),
    "a space after each comma": CLEAN.replace(",", ", "),
    "all quoted": as_text(ROWS, quoting=csv.QUOTE_ALL),
    "single quotes": as_text(ROWS, delimiter=" ", quotechar="'", quoting=csv.QUOTE_NONNUMERIC),
    "apostrophes": as_text(
        [
            ["who", *NAMES],
            *[[f"'t Hooft {i}" if i % 2 else f"O'Neil {i}", *row] for i, row in enumerate(VALUES)],
        ]
    ),
    "another delimiter in each row's text": as_text(
        [[*NAMES, "tags"], *[[*row, f"a|{row[1]}x;b"] for row in VALUES]]
    ),
    "house numbers": as_text([["street", *NAMES], *[[f"{row[1]} Elm St", *row] for row in VALUES]]),
    "a header commented out": "# " + CLEAN,
    "a header with no space after its #": "#" + as_text(ROWS, delimiter=" "),
    "an aligned header in a comment": "#  größe income        y\n"
    + "".join(f"{a:8} {b:7} {c:8}\n" for a, b, c in VALUES),
    "a first column named #": as_text([["#", *NAMES], *[[i, *row] for i, row in enumerate(VALUES)]]),
    "decimal commas": spelled(with_marks(",", ""), delimiter=";"),
    "quoted decimal commas": spelled(with_marks(",", "")),
    "thousands with commas": spelled(with_marks(".", ",")),
    "thousands with points": spelled(with_marks(",", "."), delimiter=";"),
    "thousands with spaces": spelled(with_marks(",", "\u202f"), delimiter="\t"),
    "accountant's negatives": spelled(lambda value: f"({-value})" if value < 0 else value),
    "typographic minus": CLEAN.replace("-", "−"),
    "currency": spelled(lambda value: f"{'-' * (value < 0)}${abs(value):,}"),
    "a unit in each cell": as_text([NAMES, *[[f"{a} m²", b, c] for a, b, c in VALUES]]),
    "no-break spaces": as_text(ROWS, delimiter="\xa0").replace("\xa0", "\xa0 "),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "cp1252": CLEAN.encode("cp1252"),
    "title": "Survey of 2021, final\n\n" + CLEAN,
    "padded details": "Exported,2021-03-04,\nRows,7,\n,,\n" + CLEAN,
    "settings": "rate,100,1\ngain,2,3\n\n" + CLEAN,
    "settings with no gap": "rate,100,1\ny,2,3\n" + CLEAN,
    "settings under their own names": "rate,gain,channel\n100,2,3\n\n" + CLEAN,
    "settings in a workbook": workbook(data=[["rate", 100, 1], [], *ROWS]),
    "comments": f"# made by a script, today\n{HEADER}\n# first, small, old, cheap, ones\n{BODY}# end\n",
    "numpy's header": "# " + as_text(ROWS, delimiter=" "),
    "units": f"{HEADER}\n(m),(EUR),(kg)\n{BODY}",
    "groups above the names": ",Money,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "delimiter after each row": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "pandas's index": as_text([["", *NAMES], *[[index, *row] for index, row in enumerate(VALUES)]]),
    "an index saved twice": as_text([["Unnamed: 0", *NAMES], *[[i, *row] for i, row in enumerate(VALUES)]]),
    "R's row names": as_text([NAMES, *[[i + 1, *row] for i, row in enumerate(VALUES)]], delimiter=" "),
    "totals": as_text([*ROWS, np.sum(VALUES, axis=0).tolist()]),
    "labelled totals": as_text([*ROWS, ["Total", 1295189, ""]]),
    "footnote": CLEAN + "\nSource: a survey\n",
    "the header again": as_text([*ROWS[:4], NAMES, *ROWS[4:]]),
    "text over several lines": as_text(
        [[*NAMES, "to"], *[[*row, '4, "Elm", Rd, Ely\nUK, 7'] for row in VALUES]]
    ),
    "NUL padding": as_text([["id", *NAMES], *[["a\0", *row] for row in VALUES]]),
    "workbook": workbook(data=ROWS),
    "workbook with margins": workbook(data=[[], [None, "Title"], [], *[[None, *row] for row in ROWS]]),
    "workbook after notes": workbook(notes=[["Read me", 2021]], data=ROWS),
    "workbook of text": workbook(data=[NAMES, *[list(map(with_marks(",", "."), row)) for row in VALUES]]),
    "workbook with dates": workbook(data=[[*NAMES, "day"], *[[*row, date(2021, 3, 4)] for row in VALUES]]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_table(tmp_path, form):
    found = read(tmp_path, FORMS[form])
    assert [*found.features, found.design.target] == NAMES
    assert found.values.tolist() == VALUES


@pytest.mark.parametrize(
    ("form", "remark"),
    [
        ("title", "Passed over 1 row of titles"),
        ("settings", "Passed over 2 rows"),
        ("comments", "Passed over 1 comment"),
        ("decimal commas", "Read commas as decimal marks."),
        ("thousands with commas", "1,200 is 1200"),
        ("currency", "without their $"),
        ("a unit in each cell", "without their m² in größe"),
        ("pandas's index", "Skipped column1 (a row index)."),
        ("totals", "Dropped row 9"),
        ("workbook after notes", "Read sheet data, one of 2"),
        ("workbook with dates", "Skipped day (dates)."),
    ],
)
def test_nothing_is_dropped_or_retyped_silently(tmp_path, form, remark):
    assert remark in " ".join(read(tmp_path, FORMS[form]).remarks())


def test_the_header_under_settings_is_found_before_a_target_is_named(tmp_path):
    text = FORMS["settings"].replace(",y", ",out")
    assert "Choose from größe, income and out." in refusal(tmp_path, text)


def test_a_clean_table_needs_no_remark(tmp_path):
    assert read(tmp_path, CLEAN).remarks() == []


def test_with_no_header_the_last_column_is_the_target(tmp_path):
    found = read(tmp_path, BODY)
    assert (found.features, found.design.target) == (("column1", "column2"), "column3")
    assert found.values.tolist() == VALUES


@pytest.mark.parametrize(
    "comment",
    [
        "# made by hand",
        "#made by hand",
        "# measured today",
        "#        mean\n#    of   days",
        "#           mean y   of\n#",
    ],
)
def test_the_words_of_a_comment_are_no_header(tmp_path, comment):
    text = comment + "\n" + "".join(f"{a:6} {b:9} {c:9}\n" for a, b, c in VALUES)
    found = read(tmp_path, text)
    assert (found.features, found.design.target) == (("column1", "column2"), "column3")
    assert found.values.tolist() == VALUES


def test_the_sign_of_a_comment_names_no_column(tmp_path):
    text = "# mean days\n" + as_text(VALUES, delimiter=" ")
    assert "The columns are column1, column2 and column3" in refusal(tmp_path, text, target="days")


def test_a_mark_for_a_gap_may_first_show_far_down(tmp_path):
    table = read(tmp_path, CLEAN + BODY * 200 + "1,****,2\n")
    assert (table.design.rows, table.rows_dropped, table.plainly_written) == (1407, 1, True)


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
@pytest.mark.parametrize("form", FORMS)
def test_a_table_called_plain_is_what_pandas_reads_from_its_origin(tmp_path, form):
    table = read(tmp_path, FORMS[form])
    origin, columns = table.origin, [*table.columns, table.target]
    assert table.plainly_written or form not in ("semicolons", "decimal commas", "title", "workbook")
    if not table.plainly_written:
        return
    where = {"header": None, "skiprows": origin.rows_above, "dtype": str}
    if origin.format == "workbook":
        frame = pd.read_excel(origin.path, origin.sheet, engine="calamine", **where)
    else:
        delimiter = r"\s+" if origin.delimiter == " " else origin.delimiter
        frame = pd.read_csv(
            origin.path, sep=delimiter, quotechar=origin.quote, encoding=origin.encoding, **where
        )
    cells = [frame[each.place].str.replace(each.mark, ".") for each in columns]
    assert (
        pd.concat([pd.to_numeric(each, errors="coerce") for each in cells], axis=1)
        .dropna()
        .to_numpy()
        .tolist()
        == VALUES
    )


@pytest.mark.parametrize("header", ["2019,2020,y", "0,1,2"])
def test_names_may_be_numbers(tmp_path, header):
    found = read(tmp_path, f"{header}\n{BODY}", target=header[-1])
    assert found.values.tolist() == VALUES


@pytest.mark.parametrize("gap", ["", "NA", "?", "n/a", "NaN", "#DIV/0!", " NA ", "***", "…", "-", "None"])
@pytest.mark.parametrize("row", ["{0},5,6", "{0},5,{0}", "1,{0},{0}"])
def test_rows_with_gaps_are_dropped_and_counted(tmp_path, gap, row):
    table = read(tmp_path, f"{HEADER}\n{row.format(gap)}\n{BODY}NA,NA,NA\n")
    assert (table.values.tolist(), table.rows_dropped) == (VALUES, 2)
    assert "Dropped 2 rows with a value missing" in table.remarks()[0]


def test_a_gap_in_an_unused_column_costs_no_row(tmp_path):
    assert read(tmp_path, CLEAN + "NA,5,6\n", features="income").design.rows == len(VALUES) + 1


def test_a_short_row_among_aligned_columns_is_dropped_since_its_gap_could_be_anywhere(tmp_path):
    text = "x  y  z\n1  2  3\n   5  6\n2  7  NA\n\n4  1  1\n"
    table = read(tmp_path, text, features="x")
    assert (table.values.tolist(), table.rows_dropped) == ([[1, 2], [2, 7], [4, 1]], 1)


def test_true_and_false_become_one_and_zero(tmp_path):
    table = read(tmp_path, "lift,y\nTrue,1\nFalse,2\nTRUE,4\n")
    assert table.values[:, 0].tolist() == [1, 0, 1]
    assert table.remarks() == ["Read true and false as 1 and 0 in lift."]


def test_a_number_in_a_workbook_never_takes_the_convention_of_the_text_around_it(tmp_path):
    rows = [["x", "y"], ["1,5", 1], [1.234, 2], ["2,5", 4]]
    assert read(tmp_path, workbook(data=rows)).values[:, 0].tolist() == [1.5, 1.234, 2.5]


def test_a_sheet_is_chosen_by_name(tmp_path):
    book = workbook(Old=[["x", "y"], [1, 2], [2, 5]], Latest=ROWS)
    assert read(tmp_path, book, sheet="latest").values.tolist() == VALUES
    assert "Did you mean Latest?" in refusal(tmp_path, book, sheet="lates")


def test_names_match_loosely_and_may_hold_commas(tmp_path):
    a, b, c, y = noise(4)
    columns = {"Weight, kg": a, "Bill length": b, "größe": c, "Price": y}
    found = read(tmp_path, columns, target="PRICE", features="weight, kg,bill_length,gro\u0308ße")
    assert found.features == ("Weight, kg", "Bill length", "größe")


def test_every_column_of_the_design_has_its_own_name(tmp_path):
    text = as_text([["x", "x", "x^2", "intercept", "y"], *noise(5).T.tolist()])
    names = read(tmp_path, text, degree=2).design.names
    assert len(set(names)) == len(names) == 9


@pytest.mark.parametrize("block", [50, 333])
def test_blocks_may_end_anywhere(tmp_path, monkeypatch, block):
    monkeypatch.setattr(delimited, "HEAD_ROWS", 12)
    monkeypatch.setattr(delimited, "_WIDEST_BLOCK", block)
    values = noise(2).T.tolist()
    rows = [["note", "x", "y"], *[["two\nlines, or\nthree", *row] for row in values]]
    assert read(tmp_path, as_text(rows)).values.tolist() == values
    strays = as_text(rows) + '"a,1,2\n"b,3,4\n'
    assert "Line 182 opens a quote" in refusal(tmp_path, strays)
    rows[50][1] = "oops"
    assert "Row 51 of column x" in refusal(tmp_path, as_text(rows))
    rows[50][1:2] = [1, 2, 3]
    assert "Row 51 has more cells" in refusal(tmp_path, as_text(rows))


@pytest.mark.parametrize("spelling", ["{:,.2f}", "${:,.2f}", "{:.2f}%", "{:,.2f} m2"])
def test_later_blocks_read_as_the_first_does(tmp_path, monkeypatch, spelling):
    monkeypatch.setattr(delimited, "HEAD_ROWS", 12)
    monkeypatch.setattr(delimited, "_WIDEST_BLOCK", 200)
    values = (np.abs(noise(2).T) * 1e5).round(2).tolist()
    rows = [["x", "y"], *[[spelling.format(x), y] for x, y in values], ["", 1]]
    assert read(tmp_path, as_text(rows)).values.tolist() == values
    rows[50][0] = spelling.format(1.25).replace("1.25", "1,25")
    assert "Row 51 of column x" in refusal(tmp_path, as_text(rows))


@pytest.mark.parametrize("unit", ["k", "%"])
def test_a_unit_may_not_stop_between_blocks(tmp_path, monkeypatch, unit):
    monkeypatch.setattr(delimited, "HEAD_ROWS", 12)
    monkeypatch.setattr(delimited, "_WIDEST_BLOCK", 1)
    text = "x,y\n0,1\n" + f"5{unit},1\n" * 11 + "0,2\n" + "700,2\n" * 5
    assert f"row 3 holds '5{unit}' and row 15 holds '700'" in refusal(tmp_path, text)


def test_the_decimal_mark_may_first_show_far_down(tmp_path):
    text = "x;y\n" + "".join(f"{i};{i % 7}\n" for i in range(1500)) + "0,5;1,25\n"
    assert read(tmp_path, text).values[-1].tolist() == [0.5, 1.25]


def test_every_digit_of_a_float_is_read(tmp_path):
    x, y = noise(2, 500) * 10.0 ** np.linspace(-20, 20, 500)
    assert (read(tmp_path, {"x": x, "y": y}).values == np.c_[x, y]).all()


def test_a_table_is_read_once_whatever_else_changes(tmp_path):
    first, heard = TableRequest(str(saved(tmp_path, CLEAN))), []
    table = table_of(first, lambda done, total: heard.append((done, total)))
    assert heard[-1] == (len(CLEAN.encode()),) * 2
    assert table_of(replace(first, model="linear", keep_rows=True)) is table
    assert table_of(replace(first, no_intercept=True)) is not table


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.floats(-1e12, 1e12), st.integers(0, 6), st.sampled_from([".,", ",.", ", ", ".'"]))
def test_a_grouped_number_reads_back(value, decimals, marks):
    text = f"{value:,.{decimals}f}".translate(str.maketrans(".,", marks))
    assert value_of(text, marks[0]) == (float(f"{value:.{decimals}f}"), "")


@pytest.mark.parametrize(
    "text", ["1,5", "12,34.5", "1_000", "0x1F", "10²", "1.2.3", "5-3", "(5", "3 4", "1d5"]
)
def test_what_only_looks_like_a_number_is_a_word(text):
    assert value_of(text, ".") is None
