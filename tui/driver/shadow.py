"""The screen as Textual wants it and as the terminal has it, and the escapes that turn one into the other."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import compress
from operator import ne

from condtui.tui.driver.cells import Cell, CellReader, Pen, blank

MOVE = re.compile(r"\x1b\[(\d+);(\d+)H")

_PIECE = 32  # cells, which take at most 1.3 kB
_HEAD_START = 20  # turns that a row must wait for its claim to double
_EMPTY = blank(Pen())
_UNKNOWN: Cell = ("unknown", Pen(), 1)


class ShadowScreen:
    def __init__(self, can_show: Callable[[str], bool]) -> None:
        self._reader = CellReader(can_show)
        self._wanted: dict[int, list[Cell]] = {}
        self._shown: list[list[Cell]] = []
        self._waiting: dict[int, int] = {}  # the rows that may differ, and how often each was passed over
        self._cursor = (-1, -1)
        self._pen: Pen | None = None
        self.caret = ""  # the move with which Textual ends a frame, to where an input method should open

    @property
    def up_to_date(self) -> bool:
        return not self._waiting

    def forget(self, width: int, height: int) -> None:
        """The terminal has this size, and might show anything."""
        self._shown = [[_UNKNOWN] * width for _ in range(height)]
        self._waiting = dict.fromkeys(self._wanted, 0)
        self._pen = None

    def restrict(self, can_show: Callable[[str], bool]) -> None:
        """Show fewer characters from now on, also in what has been drawn."""
        self._reader = CellReader(can_show)
        for row in self._wanted.values():
            row[:] = [self._reader.cell(*cell[:2]) if cell[2] == 1 else cell for cell in row]

    def draw(self, escapes: str) -> None:
        """Take in one of Textual's updates: stretches of rows, each after a move of the cursor."""
        parts = MOVE.split(escapes)
        read, wanted, waiting = self._reader.read, self._wanted, self._waiting
        for line, column, stretch in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            cells = read(stretch.rstrip("\n"))
            y, start = int(line) - 1, int(column) - 1
            end = start + len(cells)
            row = wanted.setdefault(y, [])
            if row[start:end] == cells or not cells:
                continue
            row += [_EMPTY] * (end - len(row))
            # Covering one half of a wide character wipes the other.
            if not row[start][2]:
                row[start - 1] = blank(row[start][1])
            if end < len(row) and not row[end][2]:
                row[end] = blank(row[end][1])
            row[start:end] = cells
            waiting.setdefault(y, 0)
        at_home = parts[-3:-1] == ["1", "1"]
        self.caret = "" if at_home or parts[-1] else f"\x1b[{parts[-3]};{parts[-2]}H"

    def changes(self, room: float) -> str:
        """Escapes for the cells that differ: all of them, or as many as fill `room` bytes."""
        self._cursor = (-1, -1)
        pieces = []
        for y, columns in self._differences():
            pieces.append(piece := self._paint(y, columns))
            room -= len(piece.encode())
            if room <= 0:
                break
        return "".join(pieces)

    def _differences(self) -> Iterator[tuple[int, list[int]]]:
        """Rows with some of their differing columns. Each must be painted before the next is asked for."""
        rows = {}
        for y in sorted(self._waiting):
            shown = self._shown[y] if y < len(self._shown) else []
            if columns := list(compress(range(len(shown)), map(ne, self._wanted[y], shown))):
                rows[y] = columns
        waiting = self._waiting = {y: self._waiting[y] + 1 for y in rows}
        # What a key does to a label must not wait behind a whole picture, so small changes go first. A
        # row's claim grows as it waits, so that none waits for ever.
        for y in sorted(rows, key=lambda y: len(rows[y]) / (_HEAD_START + waiting[y])):
            for first in range(0, len(rows[y]), _PIECE):
                if first + _PIECE >= len(rows[y]):
                    del waiting[y]
                yield y, rows[y][first : first + _PIECE]

    def _paint(self, y: int, columns: list[int]) -> str:
        wanted, shown, pen = self._wanted[y], self._shown[y], self._pen
        cursor = self._cursor[1] if self._cursor[0] == y else -1
        last = len(shown) - 1
        out: list[str] = []
        for x in columns:
            text, cell_pen, width = shown[x] = wanted[x]
            if not width:
                continue
            if x != cursor:
                out.append(f"\x1b[{y + 1};{x + 1}H" if cursor < 0 else _forward(x - cursor))
            if cell_pen != pen:
                escape, pen = _switch(pen, cell_pen)
                out.append(escape)
            cursor = x + 1
            if width == 2:
                cursor = -1  # terminals' tables of widths differ, so the next cell is addressed afresh
                if x < last:
                    shown[x + 1] = wanted[x + 1]
                else:
                    text = " "
            out.append(text)
        self._cursor, self._pen = (y, cursor), pen
        return "".join(out)


def _forward(columns: int) -> str:
    return "\x1b[C" if columns == 1 else f"\x1b[{columns}C"


@lru_cache(maxsize=16384)
def _switch(held: Pen | None, wanted: Pen) -> tuple[str, Pen]:
    """The shortest escape after which `held` draws like `wanted`, and the pen that it leaves."""
    parameters = []
    if held is None or (held.attributes and held.attributes != wanted.attributes):
        parameters.append("0")
        held = Pen()
    wanted = Pen(wanted.attributes, wanted.foreground or held.foreground, wanted.background)
    parameters += [new for old, new in zip(held, wanted, strict=True) if new and new != old]
    return f"\x1b[{';'.join(parameters)}m" if parameters else "", wanted
