"""Inks name what a cell is for; a palette says how each looks in a theme, on a given terminal."""

from functools import cache
from typing import Any, Literal

from rich.color import Color, ColorSystem
from rich.style import Style

Colors = Literal["many", "16", "none"]

TEXT, STRONG, MUTED, FAINT, ACCENT, GOOD, BAD, BAR, BAR_STRONG, SELECTED = range(10)
RUN_INKS = 9  # one for each method
_RUN, _RUN_BOLD, _PLAIN_INKS = 10, 10 + RUN_INKS, 10 + 2 * RUN_INKS
SHADES = 5  # every ink above comes on this many grounds, of which the first is the usual one
_HEAT = SHADES * _PLAIN_INKS
HEAT_LEVELS = 7  # level HEAT_LEVELS itself is the background

# A run's marker tells it apart where colour cannot.
MARKERS = "●■▲◆▼○□△◇▽+x"
ASCII_MARKERS = "o#^*v@%&$=+x"


def run_ink(slot: int, bold: bool = False) -> int:
    return (_RUN_BOLD if bold else _RUN) + slot % RUN_INKS


def shaded(ink: Any, shade: Any) -> Any:
    """An ink, or an array of them, on another ground."""
    return ink + shade * _PLAIN_INKS


def heat_ink(upper: Any, lower: Any) -> Any:
    """For an upper half block, which shows two levels in one cell; or for arrays of them."""
    return _HEAT + upper * (HEAT_LEVELS + 1) + lower


# Indices into the 256 colours, which cost half the bytes of 24-bit ones and pass through any tmux.
# Background, text, strong, muted, faint, accent, good, bad, bar; the runs follow Okabe and Ito's
# colour-blind-safe set; the heat levels fall steadily in lightness.
_THEMES: dict[tuple[str, str], tuple[list[int], list[int], list[int]]] = {
    ("dark", "many"): (
        [233, 252, 231, 247, 241, 117, 79, 209, 236],
        [214, 75, 42, 175, 227, 141, 255, 202, 137],
        [227, 149, 72, 30, 24, 60, 237],
    ),
    ("light", "many"): (
        [231, 235, 16, 241, 247, 25, 29, 160, 254],
        [166, 26, 29, 127, 100, 61, 236, 88, 37],
        [18, 25, 31, 73, 116, 152, 254],
    ),
    ("dark", "16"): ([0, 7, 15, 7, 8, 14, 10, 9, 0], [11, 14, 10, 13, 3, 12, 15, 9, 6], [11] * HEAT_LEVELS),
    ("light", "16"): ([15, 0, 0, 0, 8, 4, 2, 1, 7], [1, 4, 2, 5, 3, 9, 0, 6, 12], [4] * HEAT_LEVELS),
}
_GROUNDS = {"dark": [233, 234, 235, 236, 237], "light": [231, 255, 254, 253, 252]}


class Palette:
    def __init__(self, theme: str, colors: Colors) -> None:
        roles, runs, heat = _THEMES[theme, "16" if colors == "none" else colors]
        ground, text, strong, muted, faint, accent, good, bad, bar = roles

        def ink(front: int, back: int, bold: bool = False, reverse: bool = False) -> Style:
            if colors == "none":
                return Style(bold=bold, reverse=reverse)
            return Style(
                color=Color.from_ansi(front), bgcolor=Color.from_ansi(back), bold=bold, reverse=reverse
            )

        self.styles = []
        for back in _GROUNDS[theme] if colors == "many" else [ground] * SHADES:
            styles = [ink(text, back), ink(strong, back, bold=True), ink(muted, back), ink(faint, back)]
            styles += [ink(accent, back, bold=True), ink(good, back), ink(bad, back, bold=True)]
            styles += [
                ink(text, bar),
                ink(accent, bar, bold=True),
                ink(accent, back, bold=True, reverse=True),
            ]
            self.styles += styles + [ink(color, back, bold) for bold in (False, True) for color in runs]
        self.styles += [ink(upper, lower) for upper in [*heat, ground] for lower in [*heat, ground]]
        self.codes = [_codes(style) for style in self.styles]


def _codes(style: Style) -> tuple[str, str]:
    """The SGR parameters for everything but the foreground, and those for the foreground."""

    def of(color: Color | None, foreground: bool) -> list[str]:
        return list(color.downgrade(ColorSystem.EIGHT_BIT).get_ansi_codes(foreground)) if color else []

    base = ["0", *["1"] * bool(style.bold), *["7"] * bool(style.reverse), *of(style.bgcolor, False)]
    return ";".join(base), ";".join(of(style.color, True))


palette = cache(Palette)
