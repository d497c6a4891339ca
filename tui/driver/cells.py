"""Reading the escapes that Textual writes for a stretch of one row, as cells."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from rich.cells import cell_len, split_graphemes

from condtui.tui.driver.glyphs import stand_in


class Pen(NamedTuple):
    """A style, as the parameters of the escapes that select it."""

    attributes: str = ""
    foreground: str | None = "39"  # None on a blank, which looks the same in any colour
    background: str = "49"


# Its text, its pen, and how far it moves the cursor: 2 for a wide character, and 0 for the cell that it
# spills into.
Cell = tuple[str, Pen, int]

_RESET = "\x1b[0m"
_STYLE = re.compile(r"\x1b\[([\d;]*)m")
_PARAMETER = re.compile(r"[34]8;5;\d+|[34]8;2;\d+;\d+;\d+|\d+")
_HYPERLINK = re.compile(r"\x1b\]8;[^\x1b]*\x1b\\")
_SHOWN_ON_BLANKS = {"4", "7", "9", "21", "53"}  # reverse video, and lines under, through and over
_BLANKS = " \u2800"
_MOSTLY_INK = "█▉▊▋▇▆▅"  # a blank in their colour is the best stand-in


def blank(pen: Pen) -> Cell:
    if _SHOWN_ON_BLANKS.isdisjoint(pen.attributes.split(";")):
        pen = Pen("", None, pen.background)
    return " ", pen, 1


@lru_cache(maxsize=8192)
def _pen(parameters: str) -> Pen:
    attributes, foreground, background = [], "39", "49"
    for parameter in _PARAMETER.findall(parameters):
        code = int(parameter.partition(";")[0])
        if 30 <= code <= 39 or 90 <= code <= 97:
            foreground = parameter
        elif 40 <= code <= 49 or 100 <= code <= 107:
            background = parameter
        else:
            attributes.append(parameter)
    return Pen(";".join(attributes), foreground, background)


class CellReader:
    """Frames repeat most of their stretches and nearly all of their segments, so both are cached."""

    def __init__(self, can_show: Callable[[str], bool]) -> None:
        self._can_show = can_show
        self.read = lru_cache(maxsize=512)(self._read)
        self._segment = lru_cache(maxsize=8192)(self._read_segment)
        self.cell = lru_cache(maxsize=8192)(self._cell)

    def _read(self, escapes: str) -> list[Cell]:
        return list(chain.from_iterable(map(self._segment, escapes.split(_RESET))))

    def _read_segment(self, escapes: str) -> list[Cell]:
        """Text with no style, then perhaps a style and its text."""
        parts = ["", *_STYLE.split(_HYPERLINK.sub("", escapes))]
        cells: list[Cell] = []
        for parameters, text in zip(parts[::2], parts[1::2], strict=True):
            pen = _pen(parameters)
            if text.isprintable() and cell_len(text) == len(text) and _all_narrow(text):
                made = {character: self.cell(character, pen) for character in set(text)}
                cells += map(made.__getitem__, text)
            else:
                for start, end, width in split_graphemes(text)[0]:
                    cells += self._cluster(text[start:end], width, pen)
        return cells

    def _cell(self, text: str, pen: Pen) -> Cell:
        if not self._can_show(text[0]):
            if text in _MOSTLY_INK and pen.foreground not in (None, "39") and not pen.attributes:
                return blank(Pen(background=_as_background(str(pen.foreground))))
            text = stand_in(text[0])
        return blank(pen) if text in _BLANKS else (text, pen, 1)

    def _cluster(self, text: str, width: int, pen: Pen) -> list[Cell]:
        """A letter with its marks, in exactly the cells that Textual has counted for it."""
        # Terminals disagree on the width of joined and restyled emoji, and agree on their first part.
        base = next((character for character in text if cell_len(character)), " ")
        marks = "".join(filter(self._is_accent, text))
        if cell_len(base) == 2 and width >= 2 and self._can_show(base):
            cells = [(base + marks, pen, 2), ("", pen, 0)]
        else:
            cells = [self.cell(base + marks if cell_len(base) == 1 else "?", pen)]
        return (cells + [blank(pen)] * width)[:width]

    def _is_accent(self, character: str) -> bool:
        is_mark = unicodedata.category(character) == "Mn" and not "\ufe00" <= character <= "\ufe0f"
        return is_mark and self._can_show(character)


def _as_background(foreground: str) -> str:
    code, separator, rest = foreground.partition(";")
    return f"{int(code) + 10}{separator}{rest}"


def _all_narrow(text: str) -> bool:
    return text.isascii() or all(cell_len(character) == 1 for character in set(text))
