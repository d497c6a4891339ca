"""Numbers large enough for the back row."""

import numpy as np

from condtui.tui.drawing.grid import Grid

# Five rows of pixels for each character.
_FONT = {
    "0": "### #.# #.# #.# ###", "1": ".#. ##. .#. .#. ###", "2": "### ..# ### #.. ###",
    "3": "### ..# ### ..# ###", "4": "#.# #.# ### ..# ..#", "5": "### #.. ### ..# ###",
    "6": "### #.. ### #.# ###", "7": "### ..# ..# ..# ..#", "8": "### #.# ### #.# ###",
    "9": "### #.# ### ..# ###", ".": ". . . . #", ",": ".. .. .. .# #.", "e": "### #.. ##. #.. ###",
    "×": "... #.# .#. #.# ...", "-": ".. .. ## .. ..", "?": "###. ...# .##. .... .#..",
    "≈": ".... .#.# #.#. .... ....",
    "∞": "....... .##.##. #..#..# .##.##. .......", "%": "#.# ..# .#. #.. #.#",
}  # fmt: skip
_HALVES = np.array([ord(char) for char in " ▀▄█"], np.uint32)


def width_of(text: str) -> int:
    """At the smaller of the two sizes."""
    return sum(_FONT.get(char, "### ").index(" ") + 1 for char in text) - 1


def put_large(grid: Grid, text: str, ink: int) -> None:
    """Center `text` in the grid, as large as it fits; in ordinary letters if it does not."""
    if text and all(char in _FONT for char in text):
        letters = [_FONT[char].split() for char in text]
        pixels = np.array(
            [[dot == "#" for dot in ".".join(row)] for row in zip(*letters, strict=True)], np.uint8
        )
        # A cell is twice as tall as it is wide, and ASCII has no half blocks.
        for across, down in ((2, 2), (1, 2)) if grid.ascii else ((2, 2), (1, 1)):
            large = pixels.repeat(across, axis=1).repeat(down, axis=0)
            large = np.pad(large, ((len(large) % 2, 0), (0, 0)))
            cells = _HALVES[large[::2] + 2 * large[1::2]]
            height, width = cells.shape
            if width <= grid.width and height <= grid.height:
                area = grid.part((grid.width - width) // 2, grid.height - height, width, height)
                area.cells[:], area.inks[:] = cells, ink
                return
    grid.put_centered(grid.height // 2, text, ink)
