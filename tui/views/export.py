"""A frame's panes as a figure, for `run --figure`, the app's key and handouts."""

import re
from dataclasses import replace
from math import inf
from pathlib import Path

from condtui.core.errors import InputError
from condtui.core.text import count
from condtui.tui.files import check_destination, whole_file
from condtui.tui.plots.description import Room
from condtui.tui.plots.figure import Pane, draw_figure, is_figure, kind_of, require_matplotlib
from condtui.tui.views.frame import Frame
from condtui.tui.views.parts import legend_of
from condtui.tui.views.studies import Studies
from condtui.tui.views.views import Arrangement, describe

# In cells. One row of panes has the proportions of a slide, and each further row makes the figure taller.
_SLIDE, _FURTHER_ROW = Room(124, 33), 13
# Of one row among several. In a taller one, three valleys would not stand side by side.
_LEAST_ROW, _MOST_ROW = 16, 28


def check_figure(path: Path, data: object = None) -> None:
    """Refuse, before any long work, a figure that could not be saved. `data` is the job's table.

    Only an earlier figure may be replaced: a slip of the hand must not cost someone their slides.
    """
    kind_of(path)
    require_matplotlib()
    check_destination(path, [data])
    try:
        foreign = path.is_file() and path.stat().st_size > 0 and not is_figure(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    if foreign:
        raise InputError(
            f"{path} exists and is not a figure as condtui wrote it. Choose another name, or delete it first."
        )


def save_figure(frame: Frame, rows: Arrangement, path: Path, overwrite: bool = False) -> None:
    """Write these rows of panes to an .svg, .pdf or .png file. `overwrite` lets it replace a figure."""
    check_figure(path, frame.settings.data)
    with whole_file(path, overwrite, binary=True) as file:
        file.write(_drawn(frame, rows, kind_of(path)))


def figure_svg(frame: Frame, rows: Arrangement, size: Room = _SLIDE) -> str:
    """The <svg> element alone, ready to stand in a page. `size` is that of one row of panes, in cells."""
    text = _drawn(frame, rows, "svg", size).decode()
    return re.sub(r"\s*<metadata>.*?</metadata>", "", text[text.index("<svg") :], count=1, flags=re.DOTALL)


def figure_panes(frame: Frame, rows: Arrangement, size: Room = _SLIDE) -> list[list[Pane]]:
    """What each pane shows in its part of a figure, with all its slow work done."""
    frame = replace(frame, studies=Studies(at_once=True), blurred=False, fine=True)
    for entry in frame.entries:
        entry.run.seek(frame.step_of(entry), inf)
    height, shares = size.height + _FURTHER_ROW * (len(rows) - 1), sum(share for share, _ in rows)
    described = []
    for share, names in rows:
        own = min(max(_LEAST_ROW, height * share // shares), _MOST_ROW) if len(rows) > 1 else height
        room = Room(size.width // len(names), own)
        described.append([Pane(describe(name, frame, room), room) for name in names])
    return described


def _drawn(frame: Frame, rows: Arrangement, kind: str, size: Room = _SLIDE) -> bytes:
    heading = frame.settings.title
    if not frame.hide_answers:
        heading += f" · {frame.settings.rule_text} · step {count(frame.step)}"
    return draw_figure(figure_panes(frame, rows, size), heading, kind, legend_of(frame.entries))
