"""Writing labels where they hide nothing. One that finds no such place nearby is left out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from condtui.tui.plots.canvas import BLANK, Canvas, Codes
from condtui.tui.plots.description import SYMBOLS


class Label(NamedTuple):
    x: int  # the cell that it is about
    y: int
    text: str
    ink: int
    rows: tuple[int, ...] = (0, -1, 1, -2, 2)  # where it may go, counted from that cell
    reach: int = 8  # and how far to the side
    still: bool = True  # it keeps off the reserved cells too
    hugs: bool = False  # it leaves its own row only if that has no place at all


def place(canvas: Canvas, labels: Sequence[Label], reserved: Codes, ground: Codes | None) -> None:
    """Earlier labels get the better places. `ground` has the back inks for text on a shaded canvas."""
    if not (labels := [label for label in labels if label.text]):
        return
    taken, reserved_too = (
        bytearray(cells.astype(np.uint8)) for cells in (canvas.taken, canvas.taken | reserved)
    )
    for label in labels:
        width = canvas.measure(label.text)
        options: list[tuple[float, int, int]] = []
        tries = [(offset, reserved_too if label.still else taken) for offset in label.rows]
        if label.hugs:
            tries = [(0, reserved_too), *((offset, taken) for offset in label.rows)]
        for rank, (offset, avoid) in enumerate(tries):
            if options and label.hugs:
                break
            y = label.y + offset
            if not 0 <= y < canvas.height:
                continue
            # A free cell either side keeps words apart. The canvas's edges count as free.
            row, gap = b"\0" + avoid[y * canvas.width : (y + 1) * canvas.width] + b"\0", bytes(width + 2)
            wanted = label.x + 1 if offset else label.x + 2
            for x in (row.find(gap, wanted), row.rfind(gap, 0, wanted + len(gap))):
                away = max(x - label.x - 2, label.x - x - width - 1, 0)
                if x >= 0 and away <= label.reach:
                    # Beside another's symbol, it would seem to be that one's name.
                    sides = (max(x - 2, 0), min(x + width + 1, canvas.width - 1))
                    if any(
                        (side, y) != label[:2] and chr(canvas.codes[y, side]) in SYMBOLS for side in sides
                    ):
                        if label.hugs:
                            continue
                        away += label.reach
                    options.append(
                        (8 * away / label.reach + 2 * abs(offset) + 0.1 * rank + 1.5 * (x < label.x), x, y)
                    )
        if options:
            _, x, y = min(options)
            if ground is None:  # a guide's dashes stand back from the words
                canvas.codes[y, max(x - 1, 0) : x + width + 1] = BLANK
            else:
                canvas.back[y, x : x + width] = ground[y, x : x + width]
            canvas.put(x, y, label.text, label.ink)
            start, end = max(x - 1, 0), min(x + width + 1, canvas.width)  # two labels must not read as one
            for cells in (taken, reserved_too):
                cells[y * canvas.width + start : y * canvas.width + end] = b"\1" * (end - start)
