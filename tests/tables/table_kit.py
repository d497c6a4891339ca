"""What the table tests share."""

import csv
import io
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from condtui.core.errors import InputError
from condtui.core.tables import TableRequest, table_of

ROOT = Path(__file__).resolve().parents[2]
PUBLIC = ROOT.parent / "shared" / "data"
needs_public_data = pytest.mark.skipif(
    not PUBLIC.is_dir(), reason="the public data sets are not in ../shared"
)


def as_text(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n", **dialect).writerows(rows)
    return text.getvalue()


def workbook(change=lambda sheet: None, **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        change(sheet)
    book.save(file)
    return file.getvalue()


def saved(folder, content):
    """A file that holds these bytes, this text, or these columns by name."""
    if isinstance(content, dict):
        content = as_text([list(content), *np.column_stack(list(content.values())).tolist()])
    path = folder / "table.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def table_at(path, progress=None, **options):
    lists = {key: tuple(options.pop(key).split(",")) for key in ("features", "exclude") if key in options}
    return table_of(TableRequest(str(path), **lists, **options), progress, reread=True)


def read(folder, content, **options):
    return table_at(saved(folder, content), **options)


def refusal(folder, content, units=(), **options):
    with pytest.raises(InputError) as caught:
        read(folder, content, **options).column_units(units)
    return str(caught.value)


def noise(columns, rows=60, seed=0):
    return np.random.default_rng(seed).normal(size=(columns, rows))
