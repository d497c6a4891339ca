"""A rectangle of cells to draw on."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from condtui.tui.drawing import inks
from condtui.tui.drawing.glyphs import BLANK, SECOND_HALF, Cells, encode

Span = tuple[str, int]  # text and its ink
# What a click does, given how far across and down its area it fell, each from 0 to 1.
Press = Callable[[Any, float, float], object]


class Target(NamedTuple):
    x: int
    y: int
    width: int
    height: int
    press: Press
    drags: bool


class Grid:
    """Anything drawn outside it is clipped. A part shares the cells of the grid it was cut from."""

    __slots__ = ("_origin", "ascii", "cells", "height", "inks", "targets", "width")

    def __init__(self, width: int, height: int, ascii_only: bool = False) -> None:
        self.width, self.height, self.ascii = max(width, 0), max(height, 0), ascii_only
        self.cells: Cells = np.full((self.height, self.width), BLANK, np.uint32)
        self.inks = np.zeros((self.height, self.width), np.uint8)
        self.targets: list[Target] = []
        self._origin = 0, 0

    def part(self, x: int, y: int, width: int, height: int) -> "Grid":
        part = Grid.__new__(Grid)
        area = slice(y, y + max(height, 0)), slice(x, x + max(width, 0))
        part.cells, part.inks, part.ascii, part.targets = (
            self.cells[area],
            self.inks[area],
            self.ascii,
            self.targets,
        )
        part.height, part.width = part.cells.shape
        part._origin = self._origin[0] + x, self._origin[1] + y
        return part

    def paste(self, other: "Grid") -> None:
        """Copy a grid of the same size."""
        self.cells[:], self.inks[:] = other.cells, other.inks

    def fill(self, char: str, ink: int) -> None:
        self.cells[:], self.inks[:] = ord(char), ink

    def measure(self, text: str) -> int:
        return len(encode(text, self.ascii))

    def put(self, x: int, y: int, text: str, ink: int = inks.TEXT, room: int | None = None) -> int:
        """Write from x on, ending in an ellipsis if `room` or the edge cuts it short. Returns the next x."""
        codes = encode(text, self.ascii)
        room = self.width - x if room is None else min(room, self.width - x)
        if x < 0 or room <= 0 or not 0 <= y < self.height:
            return x + len(codes)
        if len(codes) > room:
            dots = encode("…", self.ascii)[:room]
            split = codes[room - len(dots)] == SECOND_HALF
            codes = np.concatenate([codes[: room - len(dots) - split], dots])
        end, row = x + len(codes), self.cells[y]
        # Half of a wide character cannot be left standing.
        if row[x] == SECOND_HALF and x:
            row[x - 1] = BLANK
        if end < self.width and row[end] == SECOND_HALF:
            row[end] = BLANK
        row[x:end], self.inks[y, x:end] = codes, ink
        return end

    def put_right(self, end: int, y: int, text: str, ink: int = inks.TEXT) -> int:
        """Write so as to end before `end`. Returns where it starts."""
        start = max(0, end - self.measure(text))
        self.put(start, y, text, ink, end - start)
        return start

    def put_centered(self, y: int, text: str, ink: int = inks.TEXT) -> None:
        self.put(max(0, (self.width - self.measure(text)) // 2), y, text, ink)

    def put_spans(self, x: int, y: int, spans: Iterable[Span]) -> int:
        for text, ink in spans:
            x = self.put(x, y, text, ink)
        return x

    def wrap(self, spans: Sequence[Span]) -> list[list[Span]]:
        """Lines that fit this grid's width, broken at spaces, or anywhere in a word too long for one."""
        lines: list[list[Span]] = [[]]
        used = 0
        for text, ink in spans:
            for word in re.findall(r"\n|[^ \n]+ *| +", text):
                pieces = (
                    [word] if self.measure(word.rstrip(" ")) <= self.width or word == "\n" else list(word)
                )
                for piece in pieces:
                    # Punctuation that follows a differently inked word stays with it.
                    if piece == "\n" or (used and used + self.measure(piece.rstrip(" ")) > self.width):
                        clings = piece[0] in ".,:;?!)" and len(lines[-1]) > 1 and lines[-1][-1][0][-1] != " "
                        lines.append([lines[-1].pop()] if clings else [])
                        used = sum(self.measure(kept) for kept, _ in lines[-1])
                    if piece != "\n":
                        lines[-1].append((piece, ink))
                        used += self.measure(piece)
        return [_merged(line) for line in lines]

    def paragraph(self, y: int, spans: Sequence[Span]) -> None:
        for offset, line in enumerate(self.wrap(spans)):
            self.put_spans(0, y + offset, line)

    def notice(self, text: str, ink: int = inks.MUTED) -> None:
        """A few centered lines, in place of a picture that cannot be drawn."""
        lines = self.part(0, 0, min(self.width - 2, 64), 1).wrap([(text, ink)])
        for offset, line in enumerate(lines, max(0, (self.height - len(lines)) // 2)):
            self.put_centered(offset, "".join(words for words, _ in line), ink)

    def rule(self, y: int, ends: str, title: Sequence[Span] = (), ink: int = inks.FAINT) -> None:
        """A line across with these two end characters and a title."""
        if not 0 <= y < self.height or self.width < 2:
            return
        self.cells[y], self.inks[y] = ord("─"), ink
        self.cells[y, 0], self.cells[y, -1] = ord(ends[0]), ord(ends[1])
        inside = self.part(1, y, self.width - 2, 1)
        inside.put_spans(0, 0, [(" ", ink), *title, (" ", ink)] if title else [])

    def box(self, *title: Span, ink: int = inks.FAINT) -> "Grid":
        """Draw a border with a title, and return the inside."""
        if self.width >= 2:
            self.cells[:, :: self.width - 1], self.inks[:, :: self.width - 1] = ord("│"), ink
        self.rule(self.height - 1, "╰╯", ink=ink)
        self.rule(0, "╭╮", title, ink)
        return self.part(1, 1, self.width - 2, self.height - 2)

    def on_press(self, x: int, y: int, width: int, height: int, press: Press, drags: bool = False) -> None:
        if 0 <= y < self.height:
            self.targets.append(Target(self._origin[0] + x, self._origin[1] + y, width, height, press, drags))


def _merged(line: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for text, ink in line:
        if merged and merged[-1][1] == ink:
            text = merged.pop()[0] + text
        merged.append((text, ink))
    return [*merged[:-1], (merged[-1][0].rstrip(" "), merged[-1][1])] if merged else []
