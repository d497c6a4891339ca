"""A saved sheet or text file as rows of cells."""

from collections.abc import Collection, Iterator
from typing import NamedTuple, Protocol

import pandas as pd

from condtui.core.tables.cells import Cell
from condtui.core.tables.table import Origin

# The rows from which the header, and what each column holds, are worked out.
HEAD_ROWS = 1000


class Parsing(NamedTuple):
    """What the head has shown, by which numbers can come already parsed."""

    first: int  # the first row of data
    width: int
    mark: str  # the decimal mark
    as_text: Collection[int]  # the columns whose cells must come as they are written
    gaps: Collection[str]  # what stands for a gap in the others, such as ***


class Grid(Protocol):
    origin: Origin
    head: list[list[Cell]]
    whole: bool  # whether the head is all there is
    remarks: list[str]

    def line(self, row: int) -> str:
        """A row of the head as it was typed, if it was."""
        ...

    def frames(self, parsing: Parsing) -> Iterator[tuple[pd.DataFrame, float | None]]:
        """The rows of data in blocks, each with the share of the file that it ends at, where that is known.

        Empty rows are left out, and the others are indexed by their number in the file, from 1.
        """
        ...
