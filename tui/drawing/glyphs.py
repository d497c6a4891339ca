"""Text as one number a cell, and back."""

import re
import unicodedata
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from rich.cells import cell_len

from condtui.core.text import plain
from condtui.tui.alphabet import in_ascii
from condtui.tui.drawing.inks import ASCII_MARKERS, MARKERS

Cells = NDArray[np.uint32]

BLANK, BRAILLE = 0x20, 0x2800
SECOND_HALF = 0  # the cell that a wide character spills into
# Numbers past Unicode's last stand for a letter with its combining marks.
FIRST_CLUSTER = 0x110000
_clusters: list[str] = []
# Terminals disagree on the width of joined and restyled emoji, and agree on their parts.
_JOINERS = re.compile(
    "[\u200b\u200d-\u200f\u2060\ufe00-\ufe0f\ufeff\U0001f3fb-\U0001f3ff\U000e0000-\U000e01ef]"
)


@lru_cache(maxsize=2048)
def encode(text: str, ascii_only: bool) -> Cells:
    text = plain(in_ascii(text) if ascii_only else text)
    if not text.isascii():
        text = unicodedata.normalize("NFC", _JOINERS.sub("", text))
        if any(cell_len(char) != 1 for char in set(text)):
            return _encode_mixed(text)
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def _encode_mixed(text: str) -> Cells:
    letters: list[str] = []
    for char in text:
        if cell_len(char):
            letters.append(char)
        elif letters and len(letters[-1]) < 5:
            letters[-1] += char
    codes = []
    for letter in letters:
        if len(letter) > 1 and letter not in _clusters:
            _clusters.append(letter)
        codes.append(ord(letter) if len(letter) == 1 else FIRST_CLUSTER + _clusters.index(letter))
        codes += [SECOND_HALF] * (cell_len(letter[0]) - 1)
    return np.array(codes, np.uint32)


def decode(codes: list[int]) -> str:
    return "".join(
        [chr(code) if code < FIRST_CLUSTER else _clusters[code - FIRST_CLUSTER] for code in codes if code]
    )


def _ascii_table() -> Cells:
    table = np.full(BRAILLE + 0x101, ord("?"), np.uint32)
    table[1:0x7F] = np.arange(1, 0x7F)
    pairs = [("─━╌│┊┃", "-=-|:|"), ("╭╮╰╯└├┤┬┼", "+" * 9), (MARKERS, ASCII_MARKERS)]
    pairs += [("█▉▊▋▌▍▎▏▀▄▓▒░", "#####   ##%*="), ("‹›▸✓★↑↓•", "<>>*X^v*")]
    for symbols, letters in pairs:
        table[[ord(symbol) for symbol in symbols]] = [ord(letter) for letter in letters]
    for dots in range(256):
        upper, lower = dots & 0x1B, dots & 0xE4
        rows = sum(bool(dots & row) for row in (0x09, 0x12, 0x24, 0xC0))
        look = (
            "|"
            if rows == 4
            else "-"
            if not dots & 0xC9
            else ":"
            if upper and lower
            else "'"
            if upper
            else "."
        )
        table[BRAILLE + dots] = ord(look if dots else " ")
    return table


_ASCII = _ascii_table()


def to_ascii(cells: Cells) -> Cells:
    return _ASCII[np.minimum(cells, len(_ASCII) - 1)]
