"""The lines that read a table as condtui did, and leave its features and target in two arrays.

Users' names, labels and paths appear only through `literal`, so that none can become code.
"""

import os
from collections.abc import Callable, Sequence
from dataclasses import fields

from condtui.core.tables import Table, TableRequest, UsedColumn
from condtui.core.tables.arrays import numeric_array
from condtui.core.tables.request import InMemory
from condtui.core.tables.table import GAP_LABEL

Quote = Callable[[object], str]
_WIDTH = 88


def given_as_arrays(table: Table) -> bool:
    """Whether the caller has an X of their own, which the code must read and leave alone."""
    data = table.request.data
    return isinstance(data, InMemory) and (data.y is not None or table.origin.format == "array")


def loading(table: Table, literal: Quote) -> tuple[list[str], list[str]]:
    """The imports, and the lines that make A: the coded features and then any target."""
    if not _pandas_reads_alike(table):
        return ["from condtui.core.tables import table_from"], _through_condtui(table, literal)
    used, data = [*table.columns, *filter(None, [table.target])], table.request.data
    if isinstance(data, InMemory) and _used_as_given(table, used, data):
        given = "X" if data.y is None else "X, y"
        return [], [f"A = np.column_stack([{given}]).astype(float)  # what was diagnosed"]
    lines = _frame(table, used, literal)
    if all(column.kind == "number" and column.mark == "." for column in used):
        coded = "table.apply(pd.to_numeric, errors='coerce')" if table.rows_incomplete else "table"
    else:
        lines += _coder(table, used, literal)
        coded = "pd.concat([coded(name) for name in table], axis=1)"
    return ["import pandas as pd"], [*lines, f"A = {coded}.dropna().to_numpy(float)"]


def _used_as_given(table: Table, used: Sequence[UsedColumn], data: InMemory) -> bool:
    """Whole arrays of numbers need no pandas."""
    if table.rows_incomplete or table.skipped or any(column.kind != "number" for column in used):
        return False
    in_order = [column.place for column in used] == list(range(len(used)))
    return in_order and numeric_array(data.X) is not None


def wrapped(opening: str, items: Sequence[str], closing: str) -> list[str]:
    """A list that breaks only between its items."""
    lines, indent = [opening + items[0]], " " * min(len(opening), 24)
    for item in items[1:]:
        if len(lines[-1]) + len(item) + len(closing) + 2 <= _WIDTH:
            lines[-1] += ", " + item
        else:
            lines[-1:] = [lines[-1] + ",", indent + item]
    return [*lines[:-1], lines[-1] + closing]


def _path(table: Table) -> str | None:
    """None for a pipe, which cannot be read again."""
    path = table.origin.path
    return path if path and os.path.isfile(os.path.expanduser(path)) else None


def _pandas_reads_alike(table: Table) -> bool:
    origin = table.origin
    if _path(table) is None and not isinstance(table.request.data, InMemory):
        return True  # the rows have to be supplied anyway
    packed = origin.member or (origin.compression and origin.format != "text")
    return table.plainly_written and not (packed or origin.format == "npz")


def _through_condtui(table: Table, literal: Quote) -> list[str]:
    request, blank = table.request, TableRequest("")
    data = request.data
    if isinstance(data, InMemory):
        arguments = ["X", "y"] if data.y is not None else ["X" if given_as_arrays(table) else "data"]
    else:
        arguments = [literal(data)]
    asked = {each.name: getattr(request, each.name) for each in fields(request)}
    if table.target and not (isinstance(data, InMemory) and data.y is not None):
        asked["target"] = table.target.name
    keys = ("target", "features", "exclude", "sheet", "model")
    arguments += [f"{key}={literal(asked[key])}" for key in keys if asked[key] != getattr(blank, key)]
    return [
        "# No one call of pandas would read this table the same way, so condtui reads it.",
        *wrapped(
            "A = table_from(",
            [*arguments, "keep_rows=True"],
            ").values" + ("" if table.target else "[:, :-1]"),
        ),
    ]


def _frame(table: Table, used: Sequence[UsedColumn], literal: Quote) -> list[str]:
    """The lines that make `table`: the used columns under their names, as yet uncoded."""
    origin, data, path = table.origin, table.request.data, _path(table)
    if path is None and not isinstance(data, InMemory):
        return [
            "# Put the table in data, as a DataFrame or a dict of columns.",
            *wrapped("names = [", [literal(column.name) for column in used], "]"),
            "table = pd.DataFrame({name: data[name] for name in names})",
        ]
    if isinstance(data, InMemory):
        source = _from_memory(table, data)
    elif origin.format == "parquet":
        source = [f"table = pd.read_parquet({literal(path)})"]
    elif origin.format == "npy":
        source = [f"table = pd.DataFrame(np.load({literal(path)}))"]
    else:
        reader = "read_excel" if origin.format == "workbook" else "read_csv"
        source = wrapped(f"table = pd.{reader}(", [literal(path), *_options(table, used, literal)], ")")
    return [
        *source,
        *wrapped("places = {", [f"{literal(column.name)}: {column.place}" for column in used], "}"),
        "table = table.iloc[:, list(places.values())].set_axis(list(places), axis=1)",
    ]


def _from_memory(table: Table, data: InMemory) -> list[str]:
    if data.y is not None:
        return [
            "# X and y are what was diagnosed.",
            "table = pd.DataFrame(X).reset_index(drop=True)",
            "table = pd.concat([table, pd.Series(np.ravel(y))], axis=1)",
        ]
    name = "X" if given_as_arrays(table) else "data"
    return [f"table = pd.DataFrame({name}).reset_index(drop=True)  # {name} is what was diagnosed"]


def _options(table: Table, used: Sequence[UsedColumn], literal: Quote) -> list[str]:
    """The columns are taken by place, since a header may be padded, repeated, misaligned or absent."""
    origin = table.origin
    options: dict[str, object] = {"header": None, "skiprows": origin.rows_above}
    if any(column.kind == "text" or column.mark != "." for column in used):
        options["na_filter"] = False  # pandas would take a label such as None for a gap
    if origin.format == "workbook":
        options |= {"sheet_name": origin.sheet, "engine": "calamine"}
    else:
        wanted = {
            "sep": (r"\s+" if origin.delimiter == " " else origin.delimiter, ","),
            "quotechar": (origin.quote, '"'),
            "encoding": (origin.encoding.replace("_", "-").removesuffix("-sig"), "utf-8"),
            "compression": (origin.compression, None),
        }
        options |= {key: value for key, (value, default) in wanted.items() if value != default}
        options["skipinitialspace"] = True
    written = [f"{key}={literal(value)}" for key, value in options.items()]
    if origin.format == "text":
        written += [f"names=range({origin.width})", f"usecols=range({origin.width})"]
    return [*written, "dtype=str"] if "na_filter" in options else written


def _coder(table: Table, used: Sequence[UsedColumn], literal: Quote) -> list[str]:
    """A function that turns one column into numbers."""
    lines, body = [], ["cells = table[name].astype(str).str.strip()"]
    if text := [column for column in used if column.kind == "text"]:
        lines.append("labels = {")
        for column in text:
            lines += wrapped(f"    {literal(column.name)}: [", list(map(literal, column.labels)), "],")
        lines.append("}")
    if table.target in text:
        body += [
            f"if name == {literal(used[-1].name)}:",
            "    return cells.map({label: at for at, label in enumerate(labels[name])})",
        ]
    if features := [column for column in text if column is not table.target]:
        body.append("if name in labels:  # an indicator for each but the first")
        if any(GAP_LABEL in column.labels for column in features):
            body.append(f"    cells = cells.where(cells.isin(labels[name]), {literal(GAP_LABEL)})")
        body.append("    return pd.DataFrame({label: cells == label for label in labels[name][1:]})")
    for column in used:
        if column.kind == "date":
            order = ", dayfirst=True" if column.day_first else ""
            body += [
                f"if name == {literal(column.name)}:",
                f"    dates = pd.to_datetime(cells, errors='coerce', format='mixed', utc=True{order})",
                "    return (dates - pd.Timestamp(0, tz='UTC')) / pd.Timedelta(days=1)",
            ]
    commas = any(column.mark == "," for column in used) and _path(table)
    cells = "cells.str.replace(',', '.')" if commas else "table[name]"
    body.append(f"return pd.to_numeric({cells}, errors='coerce')")
    return [*lines, "", "def coded(name):", *("    " + line for line in body), ""]
