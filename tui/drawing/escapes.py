"""A grid for the terminal: as Textual strips, as SVG, or as the escapes that turn one grid into the next."""

import io
from itertools import pairwise

import numpy as np
from rich.console import Console
from rich.segment import Segment, SegmentLines
from textual.strip import Strip

from condtui.core.arrays import Bools
from condtui.tui.drawing.glyphs import SECOND_HALF, decode
from condtui.tui.drawing.grid import Grid
from condtui.tui.drawing.inks import Palette


def strip(grid: Grid, y: int, palette: Palette) -> Strip:
    codes, row = grid.cells[y].tolist(), grid.inks[y]
    starts = [0, *(np.flatnonzero(row[1:] != row[:-1]) + 1).tolist(), grid.width]
    spans = pairwise(starts)
    return Strip([Segment(decode(codes[a:b]), palette.styles[row[a]]) for a, b in spans], grid.width)


def svg(grid: Grid, palette: Palette, title: str) -> str:
    """From the grid itself, since Textual's own screenshot has the old size for a moment after a resize."""
    console = Console(width=grid.width, file=io.StringIO(), record=True, legacy_windows=False)
    console.print(SegmentLines([list(strip(grid, y, palette)) for y in range(grid.height)], new_lines=True))
    return console.export_svg(title=title)


def _changed(old: Grid, new: Grid) -> Bools:
    changed = (old.cells != new.cells) | (old.inks != new.inks)
    if not (old.cells.all() and new.cells.all()):  # writing half of a wide character wipes the other half
        wide = ((old.cells == SECOND_HALF) | (new.cells == SECOND_HALF)).any(axis=1)
        changed[wide & changed.any(axis=1)] = True
    return changed


def changes(old: Grid | None, new: Grid, palette: Palette) -> str:
    """Escapes that rewrite the cells that differ, or all of them if what is on screen is not known."""
    changed = _changed(old, new) if old else np.ones(new.cells.shape, bool)
    if not changed.any():
        return ""
    rows, columns = np.nonzero(changed)
    inks, codes = new.inks[changed], new.cells[changed].tolist()
    breaks = (rows[1:] != rows[:-1]) | (columns[1:] != columns[:-1] + 1) | (inks[1:] != inks[:-1])
    starts = np.flatnonzero(np.append(True, breaks))
    pieces: list[str] = []
    cursor_x = cursor_y = -1
    base = front = ""
    runs = (
        starts.tolist(),
        [*starts[1:].tolist(), len(codes)],
        columns[starts].tolist(),
        rows[starts].tolist(),
    )
    for start, end, x, y, ink in zip(*runs, inks[starts].tolist(), strict=True):
        if y != cursor_y:
            pieces.append(f"\x1b[{y + 1};{x + 1}H")
        elif x != cursor_x:
            pieces.append(f"\x1b[{x - cursor_x}C")
        text = decode(codes[start:end])
        wanted_base, wanted_front = palette.codes[ink]
        if wanted_base != base:
            pieces.append(f"\x1b[{wanted_base}{';' * bool(wanted_front)}{wanted_front}m")
            base, front = wanted_base, wanted_front
        elif wanted_front != front and (text.strip(" ") or ";7" in base):  # blanks show no foreground
            pieces.append(f"\x1b[{wanted_front}m")
            front = wanted_front
        pieces.append(text)
        cursor_x, cursor_y = x + end - start, y
    return "".join(pieces) + "\x1b[0m"
