"""One ASCII character to stand in a cell for each that a terminal cannot show."""

import unicodedata
from functools import lru_cache

from condtui.tui.alphabet import in_ascii

_LOOKALIKES = {
    symbol: letter
    for symbols, letters in [
        ("─━╌╍┄┈═╴╶╸╺", "-=----=--=="),
        ("│┃┊┆╎║╵╷╹╻▏▕╱╲╳", "||:::|||||||/\\X"),
        # Textual pads its controls with partial blocks, and a half block's background is shade enough.
        ("█▉▓▒░▊▋▌▍▎▐▀▄▂▃▅▆▇▔▁", "##%*=" + " " * 15),
        ("●■▲◆▼○□△◇✚✖◉•★✓✔✗✘", "o#^%vO=A&+x@*X**xx"),
        ("‹›«»▸▶►◂◀◄▾▴↑↓←→↔↕⏎", "<><>>>><<<v^^v<>-|<"),
        ("√≤≥±°∞❚⏸⭘", "v<>+o8||O"),
    ]
    for symbol, letter in zip(symbols, letters, strict=True)
}
_BRAILLE = 0x2800


@lru_cache(maxsize=4096)
def stand_in(character: str) -> str:
    code = ord(character)
    if character in _LOOKALIKES:
        return _LOOKALIKES[character]
    if _BRAILLE <= code < _BRAILLE + 256:
        return _for_dots(code - _BRAILLE)
    if 0x2500 <= code < 0x2580:  # the corners and joints of boxes
        return "+"
    # A symbol's spelling, or a letter without its accent.
    first = in_ascii(unicodedata.normalize("NFKD", character))[0]
    return first if first.isascii() else "?"


def _for_dots(dots: int) -> str:
    """The character nearest in shape to a braille pattern."""
    rows = [bool(dots & row) for row in (0x09, 0x12, 0x24, 0xC0)]
    if not dots:
        return " "
    if all(rows):
        return "|"
    if not (rows[0] or rows[3]):
        return "-"
    if any(rows[:2]):
        return ":" if any(rows[2:]) else "'"
    return "."


def is_ambiguous(character: str) -> bool:
    """Whether East Asian terminals may give the character two cells, where Textual gives it one."""
    return unicodedata.east_asian_width(character) == "A"
