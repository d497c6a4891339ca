"""How figures look: their type, their colours on white paper, and how wide a piece of text is."""

from functools import lru_cache
from typing import Any

from matplotlib import rcParams
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.textpath import text_to_path

from condtui.tui.plots.description import SYMBOLS, Colour, Role, symbol_of

# Sizes of type, in points.
TITLE, BODY, SMALL = 12.5, 11.0, 10.0

_ROLES = {
    Role.TEXT: "#2b2b2b",
    Role.STRONG: "#000000",
    Role.MUTED: "#666666",
    Role.FAINT: "#a8a8a8",
    Role.ACCENT: "#005fa3",
    Role.GOOD: "#00754f",
    Role.BAD: "#c4161c",
    Role.CLASS_A: "#b3263a",
    Role.CLASS_B: "#27348b",
    Role.CLASS_C: "#8a7000",
    Role.CLASS_D: "#00695f",
}
# Mostly Okabe and Ito's colour-blind-safe set, darkened where it is too pale for text.
_RUNS = ("#d55e00", "#0072b2", "#008a63", "#b4508c", "#9a7d00", "#6a4fc4", "#3a3a3a", "#8c2d19")
# From the bottom of a valley upwards. It is pale throughout, so that every run's colour stands out on it.
LANDSCAPE = ("#fffdf0", "#eef5df", "#d3e9dd", "#b5d6de", "#9dbbd6")
HEAT = ("#fde74c", "#bfe05a", "#84d190", "#66bdb5", "#72a5c9", "#9a9fcb", "#d5d3e4")

_SHAPES = dict(zip(SYMBOLS, "os^Dvos^DvPX", strict=True)) | {"★": "*", "•": "o", "×": "X"}
_HOLLOW = "○□△◇▽"
# For names in scripts that matplotlib's own font lacks.
_WIDE_FONTS = ("Noto Sans CJK SC", "Noto Sans CJK JP", "PingFang SC", "Microsoft YaHei", "Arial Unicode MS")


def parameters() -> dict[str, Any]:
    """matplotlib's settings, on top of its defaults."""
    installed = set(fontManager.get_font_names())
    return {
        "font.family": ["DejaVu Sans", *(font for font in _WIDE_FONTS if font in installed), "sans-serif"],
        "font.size": BODY,
        "text.parse_math": False,  # a column may be called "$ per m^2 ($)"
        "text.hinting": "none",  # so that text is as wide in a PNG as `width_of` says
        "text.color": _ROLES[Role.TEXT],
        "axes.labelcolor": _ROLES[Role.TEXT],
        "axes.edgecolor": _ROLES[Role.MUTED],
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "grid.color": "#ececec",
        "xtick.color": _ROLES[Role.MUTED],
        "ytick.color": _ROLES[Role.MUTED],
        "xtick.labelsize": SMALL,
        "ytick.labelsize": SMALL,
        "legend.fontsize": SMALL,
        "legend.frameon": False,
        "lines.solid_capstyle": "round",
        "svg.fonttype": "none",  # text that can be searched and edited
        "svg.hashsalt": "condtui",  # the same figure gives the same bytes
        "pdf.fonttype": 42,  # many publishers refuse Type 3
    }


def colour_of(colour: Colour) -> str:
    return _RUNS[colour % len(_RUNS)] if isinstance(colour, int) else _ROLES[colour]


def symbol_style(symbol: str, colour: Colour, size: float) -> dict[str, Any]:
    """The keywords of a matplotlib line that draw this symbol, or else the colour's own."""
    symbol, ink = symbol or symbol_of(colour), colour_of(colour)
    hollow = symbol in _HOLLOW
    return {
        "marker": _SHAPES.get(symbol, "o"),
        "markersize": size * {"★": 1.9, "◆": 0.85, "◇": 0.85, "■": 0.9, "□": 0.9}.get(symbol, 1),
        "markerfacecolor": "white" if hollow else ink,
        "markeredgecolor": ink if hollow else "white",
        "markeredgewidth": 1.1 if hollow else size / 10,
    }


@lru_cache(maxsize=1024)
def width_of(text: str, size: float, bold: bool = False) -> float:
    """In points."""
    font = FontProperties(family=rcParams["font.family"], size=size, weight="bold" if bold else "normal")
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]


def wrapped(text: str, size: float, width: float) -> str:
    lines = [""]
    for word in text.split():
        if lines[-1] and width_of(f"{lines[-1]} {word}", size) > width:
            lines.append(word)
        else:
            lines[-1] = f"{lines[-1]} {word}".lstrip()
    return "\n".join(lines)
