"""The screen as Textual wants it and as the terminal has it, and the escapes that turn one into the other."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import compress, repeat
from operator import ne

from condtui.tui.driver.cells import Cell, CellReader, Pen, blank

MOVE = re.compile(r"\x1b\[(\d+);(\d+)H")

_PIECE, _CELL_BYTES = 32, 40  # cells of a row that are sent together, and about the most that one takes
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
        self._cursor, differences, sent = (-1, -1), self._differences(), []
        while True:
            # As many as are sure to fit are painted together, which lets them share their colours.
            batch: list[tuple[int, int]] = []
            for y, columns in differences:
                batch += zip(repeat(y), columns)
                if (len(batch) + _PIECE) * _CELL_BYTES > room:
                    break
            sent.append(self._paint(batch))
            room -= len(sent[-1].encode())
            if room <= 0 or not batch:
                return "".join(sent)

    def _differences(self) -> Iterator[tuple[int, list[int]]]:
        """Rows with some of their differing columns. All that are asked for must be painted."""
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

    def _paint(self, places: list[tuple[int, int]]) -> str:
        """Colour by colour, since a change of colour costs several times what a move does."""
        wanted, shown, pen, (row, column) = self._wanted, self._shown, self._pen, self._cursor
        by_pen: dict[Pen, list[tuple[int, int]]] = {}
        last = Pen(background="")
        for y, x in sorted(places):
            own = wanted[y][x][1]
            if own.foreground or last.attributes or own.background != last.background:
                last = own  # and otherwise it is a blank, which the pen before it can draw
            by_pen.setdefault(last, []).append((y, x))
        out: list[str] = []
        for next_pen in sorted(by_pen, key=_order):
            escape, pen = _switch(pen, next_pen)
            for y, x in by_pen[next_pen]:
                text, _, width = shown[y][x] = wanted[y][x]
                if not width:
                    continue
                if y != row or x < column:
                    out.append(f"\x1b[{y + 1};{x + 1}H")
                elif x > column:
                    out.append(_forward(x - column))
                row, column = y, x + 1
                if width == 2:
                    row = -1  # terminals' tables of widths differ, so the next cell is addressed afresh
                    if column < len(shown[y]):
                        shown[y][column] = wanted[y][column]
                    else:
                        text = " "
                out.append(escape + text)
                escape = ""
            out.append(escape)
        self._cursor, self._pen = (row, column), pen
        return "".join(out)


def _order(pen: Pen) -> tuple[str, str, str]:
    return pen.attributes, pen.background, pen.foreground or ""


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
