"""Inks name what a cell is for. A palette says how each looks, in a theme and on a terminal."""

from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from rich.color import Color
from rich.style import Style

from condtui.tui.plots.description import Colour, Role

Depth = Literal["truecolor", "256", "16", "none"]

RUN_COLOURS, BANDS = 9, 24
# Ink 0 is the background, and the roles follow it. Each of these starts a range of inks.
GROUND, RUN, TINT, HEAT, LAND = 0, 12, 24, 30, 40
BOLD = 64  # added to a foreground ink


class Theme(NamedTuple):
    """Numbers are among the 256 colours, which cost half the bytes of 24-bit ones."""

    roles: tuple[int, ...]  # in the order of Role
    runs: tuple[int, ...]  # after Okabe and Ito's colour-blind-safe set
    heat: tuple[int, ...]  # steady in lightness
    tints: tuple[int, ...]  # behind each of the CLASSES
    landscape: tuple[int, ...]  # from the bottom up, which is the lightest in every theme


_DARK = Theme(
    (252, 231, 247, 241, 117, 79, 209, 217, 189, 229, 158),
    (214, 117, 84, 213, 227, 183, 255, 217, 180),
    (227, 149, 72, 30, 24, 60, 237),
    (52, 17, 58, 23),
    (26, 25, 24, 23, 237, 235, 234),  # the only dark colours are harsh, so the walls are slate
)
_LIGHT = Theme(
    (235, 16, 241, 247, 25, 29, 160, 124, 18, 94, 23),
    (166, 26, 28, 127, 94, 55, 236, 124, 30),
    (18, 25, 31, 73, 116, 152, 254),
    (224, 189, 230, 194),
    (231, 195, 153, 117, 111),
)
_DARK_16 = Theme((7, 15, 7, 8, 14, 10, 9, 9, 15, 3, 6), (11, 14, 10, 13, 3, 12, 15, 9, 6), (11,), (), (4,))
_LIGHT_16 = Theme((0, 0, 0, 8, 4, 2, 1, 5, 0, 3, 6), (1, 4, 2, 5, 3, 9, 0, 6, 12), (4,), (), (7,))
# In true colour, by whether the theme is dark.
_LANDSCAPES = {
    True: ("#12658a", "#17507b", "#1a3c66", "#192a4d", "#14182c"),
    False: ("#ffffff", "#e2f1f4", "#bfdde9", "#9fc3e0", "#8aa5d2"),
}
_TINTS = {
    True: ("#43202a", "#1b2850", "#3b381a", "#173a37"),
    False: ("#fbe0dd", "#dde4fa", "#faf3cf", "#d9f2e2"),
}


class Look(NamedTuple):
    """What the terminal can show."""

    dark: bool = True
    depth: Depth = "truecolor"
    ascii_only: bool = False

    @property
    def plain(self) -> bool:
        """Too few colours to shade with, or to be sure of telling runs apart by."""
        return self.depth in ("16", "none")


def ink(colour: Colour, bold: bool = False) -> int:
    base = colour.value if isinstance(colour, Role) else RUN + colour % RUN_COLOURS
    return base + BOLD if bold or colour in (Role.STRONG, Role.ACCENT) else base


def run_colour(colour: Colour, dark: bool) -> str:
    """A run's colour or a role's, as #rrggbb."""
    theme = _DARK if dark else _LIGHT
    number = theme.roles[colour.value - 1] if isinstance(colour, Role) else theme.runs[colour % RUN_COLOURS]
    return Color.from_ansi(number).get_truecolor().hex


def _landscape_colours(dark: bool) -> list[str]:
    """From the bottom up."""
    stops = np.array([Color.parse(stop).get_truecolor() for stop in _LANDSCAPES[dark]])
    places = np.linspace(0, len(stops) - 1, BANDS)
    channels = [np.interp(places, range(len(stops)), channel) for channel in stops.T]
    return [Color.from_rgb(*rgb).name for rgb in zip(*channels, strict=True)]


class Palette(dict[int, Style]):
    """The style for each pair of inks, keyed by 256 × the front one + the back one."""

    def __init__(self, look: Look, ground: Color) -> None:
        themes = (_DARK_16, _LIGHT_16) if look.plain else (_DARK, _LIGHT)
        theme = themes[0] if look.dark else themes[1]
        self._colours = {GROUND: ground}
        for first, numbers in (
            (1, theme.roles),
            (RUN, theme.runs),
            (TINT, theme.tints),
            (HEAT, theme.heat),
            (LAND, theme.landscape),
        ):
            self._colours.update(enumerate(map(Color.from_ansi, numbers), first))
        if look.depth == "truecolor":
            self._colours.update(enumerate(map(Color.parse, _landscape_colours(look.dark)), LAND))
            self._colours.update(enumerate(map(Color.parse, _TINTS[look.dark]), TINT))
        if look.depth == "none":
            text, faint = self._colours[ink(Role.TEXT)], self._colours[ink(Role.FAINT)]
            self._colours = dict.fromkeys(self._colours, text) | {GROUND: ground, LAND: faint}

    def __missing__(self, inks: int) -> Style:
        front, back = divmod(inks, 256)
        style = Style(color=self._colours[front % BOLD], bgcolor=self._colours[back], bold=front >= BOLD)
        return self.setdefault(inks, style)


def band_count(look: Look) -> int:
    """How many inks follow LAND."""
    return BANDS if look.depth == "truecolor" else len((_DARK if look.dark else _LIGHT).landscape)


palette_for = cache(Palette)
