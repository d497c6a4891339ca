"""A rectangle of terminal cells to draw on."""

from collections.abc import Iterable
from functools import lru_cache, partial
from itertools import repeat

import numpy as np
from numpy.typing import NDArray
from rich.cells import split_graphemes
from rich.segment import Segment

from condtui.core.text import plain
from condtui.tui.alphabet import in_ascii
from condtui.tui.plots.description import SYMBOLS, Span
from condtui.tui.plots.palette import Look, Palette, ink

Codes = NDArray[np.uint32]

BLANK = ord(" ")
_ASCII_SYMBOLS = str.maketrans(
    dict(zip(SYMBOLS + "★•█▆▓▒░╌¯┊↑↕↔", [*"o#^*v@%&$=+xX*##%*=--:^", "^v", "<>"], strict=True))
)
# A private plane has the codes for letters that are wide or have combining marks, and for a second cell.
_SPILL = 0x100000
_clusters: dict[int, str] = {_SPILL: ""}
# Terminals disagree on the width of joined and restyled emoji, and agree on their parts.
_JOINERS = dict.fromkeys([0x200D, 0xFE0E, 0xFE0F, *range(0x1F3FB, 0x1F400)])
# A named tuple's own constructors run in Python, and a frame may need a thousand of these.
_segment = partial(tuple.__new__, Segment)


@lru_cache(maxsize=2048)
def encode(text: str, ascii_only: bool) -> Codes:
    """One code for each cell that the text takes."""
    text = plain(in_ascii(text).translate(_ASCII_SYMBOLS) if ascii_only else text).translate(_JOINERS)
    codes = []
    for start, end, width in split_graphemes(text)[0]:
        letter = text[start:end]
        if width == len(letter) == 1 and ord(letter) < _SPILL:
            codes.append(ord(letter))
        elif width:
            code = next(
                (code for code, known in _clusters.items() if known == letter), _SPILL + len(_clusters)
            )
            _clusters[code] = letter
            codes += [code, _SPILL][:width]
    return np.array(codes, np.uint32)


def _decode(codes: Codes) -> str:
    return codes.tobytes().decode("utf-32-le")


class Canvas:
    """Each cell has a character, two inks, and a flag for whether a label would hide something there.

    Text is clipped to the canvas. A part shares the cells of the canvas that it was cut from.
    """

    def __init__(self, planes: Codes, look: Look) -> None:
        self.planes, self.look = planes, look
        self.codes, self.front, self.back, self.taken = planes
        self.height, self.width = self.codes.shape

    @classmethod
    def blank(cls, width: int, height: int, look: Look) -> "Canvas":
        canvas = cls(np.empty((4, max(height, 0), max(width, 0)), np.uint32), look)
        canvas.clear()
        return canvas

    def clear(self) -> None:
        self.codes[:], self.planes[1:] = BLANK, 0

    def part(self, x: int, y: int, width: int, height: int) -> "Canvas":
        return Canvas(self.planes[:, y : y + max(height, 0), x : x + max(width, 0)], self.look)

    def measure(self, *texts: str) -> int:
        return sum(len(encode(text, self.look.ascii_only)) for text in texts)

    def put(self, x: int, y: int, text: str, front: int, room: int | None = None) -> int:
        """Write text, cut short with … if it is longer than the room. Returns the column after it."""
        room = self.width - x if room is None else min(room, self.width - x)
        if not (0 <= y < self.height and x >= 0 and room > 0):
            return x
        codes = encode(text, self.look.ascii_only)
        if len(codes) > room:
            whole = room - 1 - (codes[room - 1] == _SPILL)
            codes = np.append(codes[:whole], np.uint32(ord("." if self.look.ascii_only else "…")))
        cells = y, slice(x, x + len(codes))
        self.codes[cells], self.front[cells], self.taken[cells] = codes, front, 1
        return x + len(codes)

    def put_spans(self, x: int, y: int, spans: Iterable[Span], bold: bool = False) -> int:
        for text, colour in spans:
            x = self.put(x, y, text, ink(colour, bold))
        return x

    def text(self) -> str:
        return "\n".join(_decode(row).translate(_clusters) for row in self.codes)

    def segments(self, rows: list[int], palette: Palette) -> list[list[Segment]]:
        """These rows, each in as few pieces as its inks allow."""
        codes, front, back, _ = self.planes[:, rows].reshape(4, -1)
        # A blank has no use for a front ink, so it keeps that of the last letter.
        inked = np.maximum.accumulate(np.where(codes == BLANK, 0, np.arange(len(codes))))
        inks = front[inked] * 256 + back
        starts = np.ones(len(inks), bool)
        starts[1:] = inks[1:] != inks[:-1]
        starts[:: self.width] = True
        text, cuts = _decode(codes), np.flatnonzero(starts).tolist()
        pieces = [text[start:end] for start, end in zip(cuts, [*cuts[1:], None], strict=True)]
        if codes.max() >= _SPILL:
            pieces = [piece.translate(_clusters) for piece in pieces]
        styles = map(palette.__getitem__, inks[starts].tolist())
        segments = list(map(_segment, zip(pieces, styles, repeat(None))))
        ends = starts.reshape(len(rows), -1).sum(axis=1).cumsum().tolist()
        return [segments[start:end] for start, end in zip([0, *ends], ends, strict=False)]
