"""A file as rows of cells, whichever format it came in."""

from collections.abc import Collection, Iterator
from typing import Protocol

import pandas as pd

from condtui.core.tables.cells import Cell

# The rows from which the header, and what each column holds, are worked out.
HEAD_ROWS = 1000


class Grid(Protocol):
    head: list[list[Cell]]
    whole: bool  # whether the head is all there is
    delimiter: str  # empty for a workbook, and a space for runs of blanks
    remarks: list[str]

    def frames(self, first: int, width: int, mark: str, as_text: Collection[int]) -> Iterator[pd.DataFrame]:
        """The rows from `head[first]` to the end, in blocks, with no empty ones.

        Each is indexed by its number in the file, from 1. Numbers with this decimal mark may come
        already parsed, except in the columns `as_text`.
        """
        ...
