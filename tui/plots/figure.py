"""Pictures as the bytes of an SVG, PDF or PNG file. matplotlib is imported only when one is drawn."""

import re
import zlib
from collections.abc import Sequence
from hashlib import blake2s
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from condtui.core.errors import InputError
from condtui.tui.plots.description import Picture, Room, Span

KINDS = ("svg", "pdf", "png")
# A figure gives each pane a room in cells, as a terminal does. These are a cell's sides in points.
CELL_WIDTH, CELL_HEIGHT = 6, 12

# The name of the program that made a file holds a digest of the rest of it. So a figure that may be
# replaced can be told from a drawing, from a paper that includes it, and from itself once edited.
_BLANK_SEAL = "condtui figure " + "0" * 16
_SEAL = re.compile(rb"condtui figure [0-9a-f]{16}")
_METADATA: dict[str, dict[str, str | None]] = {
    "svg": {"Creator": _BLANK_SEAL, "Date": None},
    "pdf": {"Creator": _BLANK_SEAL, "CreationDate": None},
    "png": {"Software": _BLANK_SEAL},
}
_LARGEST_FIGURE = 100_000_000  # bytes


class Pane(NamedTuple):
    pictures: tuple[Picture, ...]
    room: Room  # that they were described for


def require_matplotlib() -> None:
    try:
        import_module("matplotlib")
    except ImportError:
        raise InputError(
            "Figures need matplotlib, which is the extra condtui[figures]. Run: pip install matplotlib"
        ) from None


def kind_of(path: Path) -> str:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in KINDS:
        raise InputError(f"Cannot write a figure to {path}: its name must end in .svg, .pdf or .png.")
    return kind


def draw_figure(rows: Sequence[Sequence[Pane]], heading: str, kind: str, runs: Sequence[Span] = ()) -> bytes:
    """`runs` are named in a legend at the foot, unless a plot has one of its own."""
    require_matplotlib()
    from condtui.tui.plots.figure_page import render

    return _sealed(render(rows, heading, runs, kind, _METADATA[kind]), kind)


def is_figure(path: Path) -> bool:
    """Whether this file is a figure exactly as `draw_figure` made it, of the kind that its name says."""
    if path.stat().st_size > _LARGEST_FIGURE:
        return False
    content = path.read_bytes()
    return bool(_SEAL.search(content)) and _sealed(content, kind_of(path)) == content


def _sealed(content: bytes, kind: str) -> bytes:
    blank = _with_seal(content, _BLANK_SEAL, kind)
    return _with_seal(
        blank, "condtui figure " + blake2s(kind.encode() + blank, digest_size=8).hexdigest(), kind
    )


def _with_seal(content: bytes, seal: str, kind: str) -> bytes:
    found = _SEAL.search(content)
    assert found
    before, after = content[: found.start()], content[found.end() :]
    if kind == "png":  # the chunk's checksum follows it
        after = zlib.crc32(b"tEXtSoftware\0" + seal.encode()).to_bytes(4) + after[4:]
    return before + seal.encode() + after
