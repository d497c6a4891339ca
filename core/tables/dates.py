"""Dates as days since 1970-01-01."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from condtui.core.arrays import Floats
from condtui.core.errors import InputError
from condtui.core.names import shortened
from condtui.core.tables.cells import Cell, quoted, text_of

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = re.compile(
    rf"\d{{1,4}}([-/.])\w{{1,3}}\1\d{{1,4}}(?!\d)|\d{{4}}[-/](?:0\d|1[0-2])$|"
    rf"(?:[a-z]{{3,9}},? )?(?:\d\d?\.? {_MONTH},?|{_MONTH}(?: \d\d?,?)?) \d{{4}}\b",
    re.IGNORECASE,
)
_TIME = re.compile(r"\d\d?:\d\d")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2\d")
_EPOCH = pd.Timestamp(0, unit="s", tz="UTC")


def looks_like_date(text: str) -> bool:
    return bool(_DAY.match(text) or _TIME.match(text))


def day_comes_first(name: str, cells: Sequence[Cell]) -> bool:
    """Whether 01/02/2024 is in February, as the column's other dates show."""
    found = [match for cell in cells if (match := _YEAR_LAST.match(text_of(cell)))]
    days, months = (any(int(match[part]) > 12 for match in found) for part in (1, 3))
    if not found or days != months:
        return days
    if found[0][2] == "." and not months:  # points are only written where the day comes first
        return True
    raise InputError(
        f"In column {shortened(name)}, {quoted(found[0].string)} could have the day or the month first. "
        "Save the dates as year-month-day."
    )


def days_of(cells: pd.Series, day_first: bool) -> Floats:
    """NaN where a cell holds no date."""
    if cells.dtype.kind == "M":
        dates = pd.to_datetime(cells, utc=True)
    else:
        texts = cells.astype(str).str.strip()
        # A time alone would be taken to be today's.
        texts = texts.where(texts.str.match(_DAY.pattern, case=False))
        dates = pd.to_datetime(texts, format="ISO8601", utc=True, errors="coerce")
        if (rest := dates.isna() & texts.notna()).any():
            dates[rest] = pd.to_datetime(
                texts[rest], format="mixed", dayfirst=day_first, utc=True, errors="coerce"
            )
    return ((dates - _EPOCH) / pd.Timedelta(days=1)).to_numpy(float, na_value=np.nan)
