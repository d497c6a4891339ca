"""Shading a canvas in bands. A cell has two colours, and a block character parts them to an eighth of it."""

from collections.abc import Callable

import numpy as np

from condtui.core.arrays import Floats
from condtui.tui.plots.canvas import BLANK, Canvas, Codes, encode
from condtui.tui.plots.description import CLASSES, HEAT_LEVELS, Role, Shading
from condtui.tui.plots.palette import GROUND, HEAT, LAND, TINT, band_count, ink

_DOWN, _ACROSS = 8, 4  # samples in a cell
_BLOCKS = encode("▁▂▃▄▅▆▇▎▌▊", False)
_rows, _columns = np.divmod(np.arange(_DOWN * _ACROSS), _ACROSS)
# The samples that each block covers.
_COVERS = np.array(
    [_rows >= _DOWN - k for k in range(1, _DOWN)] + [_columns < k for k in range(1, _ACROSS)], np.float32
).T
_COVERED = _COVERS.sum(axis=0)

# Where there are no colours to shade with, by whether there is only ASCII.
_LAND_LETTERS = {False: " ░▒ ", True: " .: "}
HEAT_LETTERS = {False: "█▓▒░+:.", True: "#%*=+:."}


def shade(
    canvas: Canvas, shading: Shading, values: Callable[[Floats, Floats], tuple[Floats, Floats]]
) -> Codes:
    """Fill the canvas, whose places `values` turns into x and y.

    Returns the one back ink for each cell that suits a character drawn over it.
    """
    look, height, width = canvas.look, canvas.height, canvas.width
    across, up = values(
        (np.arange(width * _ACROSS) + 0.5) / _ACROSS, height - (np.arange(height * _DOWN) + 0.5) / _DOWN
    )
    with np.errstate(all="ignore"):
        sampled = np.asarray(shading.levels(*np.broadcast_arrays(across, up[:, None])), np.float32)
    levels = sampled.reshape(height, _DOWN, width, _ACROSS).swapaxes(1, 2).reshape(height, width, -1)
    if shading.kind == "landscape":
        count = {"none": 3, "16": 4}.get(look.depth) or min(band_count(look), 5 + height // 4)
        bands = np.floor(np.fmin(levels, 0.999) * count)
        inks = LAND + np.linspace(0, band_count(look) - 1, count).round().astype(np.uint32)
        letters, fronts = _LAND_LETTERS[look.ascii_only], np.full(count, LAND)
    elif shading.kind == "heat":
        bands = np.where(np.isfinite(levels), np.clip(levels, 0, HEAT_LEVELS - 1), HEAT_LEVELS)
        inks = np.append(HEAT + np.arange(HEAT_LEVELS), GROUND)
        letters, fronts = HEAT_LETTERS[look.ascii_only] + " ", np.full(len(inks), HEAT)
    else:
        bands = np.where(np.isfinite(levels), levels, len(CLASSES))
        inks = np.append(TINT + np.arange(len(CLASSES)), GROUND)
        letters, fronts = ". -' ", np.full(len(inks), ink(Role.FAINT))
    middle = bands[:, :, (_DOWN + 1) * _ACROSS // 2].astype(np.intp)
    if shading.kind == "landscape":
        middle = bands.mean(axis=2).round().astype(np.intp)
    if look.plain:
        canvas.codes[:], canvas.front[:] = encode(letters, False)[middle], fronts[middle]
        if shading.kind == "landscape":  # a fourth band is solid
            canvas.back[middle == 3] = LAND
        return canvas.back.copy()
    canvas.back[:] = inks[middle]
    if not look.ascii_only:
        _split_cells(canvas, bands, inks, blend=shading.kind == "landscape")
    # No one ink can be read on every heat level.
    return np.where(shading.kind == "heat", GROUND, inks[middle]).astype(np.uint32)


def _split_cells(canvas: Canvas, bands: Floats, inks: Codes, blend: bool) -> None:
    """Give each cell that a contour crosses the block, and the two bands, that are truest to its samples."""
    crossed = np.nonzero((bands != bands[:, :, :1]).any(axis=2))
    samples = bands[crossed]
    inside = samples @ _COVERS
    outside = samples.sum(axis=1, keepdims=True) - inside
    uncovered = len(_COVERS) - _COVERED
    best = (inside**2 / _COVERED + outside**2 / uncovered).argmax(axis=1)
    cells = np.arange(len(best))
    front, back = inside[cells, best] / _COVERED[best], outside[cells, best] / uncovered[best]
    if not blend:  # between two classes there is no third
        front, back = (
            samples[cells, np.abs(samples - mean[:, None]).argmin(axis=1)] for mean in (front, back)
        )
    front, back = inks[front.round().astype(np.intp)], inks[back.round().astype(np.intp)]
    canvas.codes[crossed] = np.where(front == back, BLANK, _BLOCKS[best])
    canvas.front[crossed], canvas.back[crossed] = front, back
