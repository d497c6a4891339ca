"""Input that cannot be used gets a message that names the cause."""

import gzip

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from table_kit import as_text, noise, read, refusal, table_at

from condtui.core.errors import InputError
from condtui.core.tables import limits

GOOD = "a,b,y\n1,5,2\n2,3,4\n3,8,5\n4,1,9\n5,2,7\n"
THOUSANDS = "".join(f"1.{digit}k,{digit}\n" for digit in range(5, 10))
PIPES = "kind,a,y\nrod,1,2\n{}pipe,2,5\n{}rod,3,4\n{}pipe,4,9\nrod,5,7\nrod,6,8\n"
WIDE = as_text([[*(f"x{i}" for i in range(limits.TERMS + 1)), "y"], [1] * (limits.TERMS + 2)])

CASES = {
    "empty": ("", {}, "is empty"),
    "blank": ("\n \n,,\n", {}, "is empty"),
    "header alone": ("a,b,y\n", {}, "a header and no rows"),
    "binary": (bytes(range(256)) * 9, {}, "is not text in UTF-8"),
    "zeros": (bytes(500), {}, "is not text in UTF-8"),
    "half a download": (gzip.compress(GOOD.encode(), mtime=0)[:-12], {}, "damaged or cut short"),
    "broken workbook": (b"PK\x03\x04" + bytes(99), {}, "damaged or cut short"),
    "one column": ("y\n1\n2\n", {}, "only one column"),
    "only a target": ("a,y\nred,1\nblue,2\n", {}, "Skipped a (text that seldom repeats)"),
    "one class": ("a,y\n1,cat\n2,cat\n", {}, "Column y has one class"),
    "no target": (GOOD.replace("y", "c"), {}, "--target. Choose from a, b and c."),
    "unknown target": (GOOD, {"target": "weight"}, "The columns are a, b and y."),
    "near miss": (GOOD.replace("y", "price"), {"target": "prise"}, "Did you mean price?"),
    "two cases": (GOOD.replace("a,b", "ab,AB"), {"target": "Ab"}, "fits the columns ab and AB"),
    "target as feature": (GOOD, {"features": "a,y"}, "y is the target"),
    "no row left": ("a,b,y\n1,2,\n4,,7\n5,?,7\n", {}, "value missing from b and y"),
    "infinity": (GOOD + "1,-inf,3\n", {}, "Row 7 of column b is infinite"),
    "overflow": (GOOD + "1,1e999,3\n", {}, "Row 7 of column b is infinite"),
    "huge": (GOOD + "1,1e200,3\n", {}, "Row 7 of column b holds 1e200, above the limit"),
    "huge power": (GOOD + "1,1e30,3\n", {"degree": 2}, "power 2 is above the limit"),
    "tiny": ("a,y\n1e-200,1\n3e-200,2\n", {}, "Column a reaches only 3e-200"),
    "stray word": (GOOD + "\n6,twelve,3\n", {}, "Row 8 of column b holds 'twelve'"),
    "stray word first": (GOOD.replace("1,5", "1,five"), {}, "Row 2 of column b holds 'five'"),
    "stray word, two columns": ("a,y\nfive,1\n2,3\n3,5\n4,4\n", {}, "Row 2 of column a holds 'five'"),
    "stray word far down": (GOOD + "1,2,3\n" * 2000 + "1,2,x\n", {}, "Row 2007 of column y"),
    "both marks": ("a;y\n1,5;2\n2.5;3\n3,5;5\n", {}, "Row 3 of column a holds '2.5'"),
    "points or thousands": ("a;y\n1.234;2\n2.345;3\n950;5\n", {}, "'1.234' could have decimals or thousands"),
    "commas or thousands": ("a\ty\n1,234\t2\n2,345\t3\n", {}, "'1,234' could have decimals or thousands"),
    "two units": ("a,y\n5%,1\n0.07,2\n9%,4\n", {}, "mixes plain numbers and %"),
    "most in thousands": ("a,y\n959,1\n2.8k,2\n3k,4\n", {}, "row 2 holds '959' and row 3 holds '2.8k'"),
    "some in thousands": ("a,y\n" + "959,1\n" * 9 + THOUSANDS, {}, "Row 11 of column a holds '1.5k'"),
    "dollars in thousands": ("a,y\n$959,1\n" + THOUSANDS.replace("1.", "$1."), {}, "Row 3 of column a"),
    "thousands and millions": ("a,y\n" + THOUSANDS * 2 + THOUSANDS.replace("k", "M"), {}, "Row 12 of"),
    "some with a currency": ("a,y\n5,1\n$7,2\n9,4\n", {}, "row 2 holds '5' and row 3 holds '$7'"),
    "another unit": ("a,y\n5 kg,1\n7 lb,2\n9 kg,4\n", {}, "Row 3 of column a holds '7 lb'"),
    "one cell too many": (GOOD.replace("1,5,2", "1,5,2,7"), {}, "Row 2 has more cells"),
    "two cells too many": (GOOD + "1,2,3,4,5\n", {}, "Row 7 has more cells"),
    "open quote": (GOOD + '1,"2,3\n4,5,6\n', {}, "Row 7 opens a quote"),
    "two open quotes": (
        PIPES.format('"', "", '"'),
        {},
        "Line 3 opens a quote that swallows the rows up to line 5",
    ),
    "open quotes on adjacent lines": (PIPES.format("", '"', '"'), {}, "Line 4 opens a quote"),
    "open quotes among spaces": (PIPES.format('"', "", '"').replace(",", " "), {}, "Line 3 opens a quote"),
    "spaces in names": ("room size y\n1 2\n2 5\n3 4\n", {}, "Put quotes around names"),
    "a name short": (GOOD.replace("a,b", "b").replace("\n1,", "\n9,"), {}, "has 2 names for 3 columns"),
    "a name short among spaces": ("b y\n2001 5 2\n2002 3 4\n2003 8 5\n", {}, "has 2 names for 3 columns"),
    "Cyrillic": (GOOD.replace("y", "цена").encode("cp1251"), {"target": "цена"}, "as CSV UTF-8"),
    "Japanese": (GOOD.replace("y", "価格、円").encode("shift_jis"), {"target": "価格"}, "as CSV UTF-8"),
    "excluded target": (GOOD, {"exclude": "y"}, "leave it out of --exclude"),
    "unknown exclusion": (GOOD, {"exclude": "c"}, "no column 'c'"),
    "all excluded": (GOOD, {"exclude": "a,b"}, "Skipped a and b (in --exclude)"),
    "empty column": ("a,b,y\n1,,2\n2,,4\n", {"features": "b"}, "Column b has no values"),
    "no such model": (GOOD, {"model": "probit"}, "linear or logistic"),
    "beyond any units": (GOOD + "1,1e30,3\n", {"degree": 6}, "Row 7 of column b holds 1e30, whose power 6"),
    "too large in its units": (GOOD + "1,1e30,3\n", {"units": (("b", 1e20),)}, "in the units asked for"),
    "sheet of text": (GOOD, {"sheet": "one"}, "not a workbook"),
    "all zeros": ("a,y\n0,1\n0,2\n", {"no_intercept": True}, "all zeros"),
    "too wide": (WIDE, {}, f"the limit is {limits.TERMS}"),
    "far too wide": ("1," * limits.COLUMNS + "1\n", {}, "Save only the columns"),
    "endless line": ("1," * limits.LINE_CHARACTERS, {}, "A line is past the limit"),
}


@pytest.mark.parametrize("case", CASES)
def test_the_message_names_the_cause(tmp_path, case):
    content, options, cause = CASES[case]
    message = refusal(tmp_path, content, **options)
    assert cause in message
    assert len(message.replace(str(tmp_path), "")) < 200


@pytest.mark.parametrize(("name", "cause"), [("absent.csv", "No such file"), ("", "directory")])
def test_a_path_that_is_no_file(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        table_at(tmp_path / name)


def test_a_column_of_codes_is_skipped_with_its_reason(tmp_path):
    rows = [[f"A/{i}" if i % 3 else i, *row] for i, row in enumerate(noise(2).T.tolist())]
    table = read(tmp_path, as_text([["ticket", "x", "y"], *rows]))
    assert table.skipped == {"ticket": "a mix of numbers and text such as 'A/1'"}


PIECES = [
    "1",
    "2.5",
    "0",
    "-7",
    "1,234",
    "1e20",
    "y",
    "x",
    "NA",
    '"',
    "#",
    "# ",
    "\x1b",
    " ",
    "\t",
    ";",
    "\n",
]


@settings(derandomize=True, max_examples=150, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.lists(st.sampled_from(PIECES + PIECES[:4] * 6), min_size=1, max_size=4), max_size=9))
def test_any_text_gives_a_fit_or_a_printable_message(tmp_path, rows):
    try:
        design = read(tmp_path, "\n".join(map(",".join, rows))).design
    except InputError as error:
        assert str(error).isprintable()
    else:
        assert design.rows >= design.rank > 0
