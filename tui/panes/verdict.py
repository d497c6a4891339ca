"""The verdict on the followed run, in words."""

from functools import lru_cache
from math import log2

from condtui.core.explain.advice import Change, changes
from condtui.core.explain.verdict import verdict
from condtui.core.notes import notes
from condtui.core.problems import design_of, remarks
from condtui.core.settings import Settings
from condtui.tui.drawing import inks
from condtui.tui.drawing.grid import Grid, Span
from condtui.tui.panes.parts import name_of
from condtui.tui.state.frame import Frame
from condtui.tui.state.racers import Racer


def _remark(frame: Frame, width: int) -> list[list[Span]]:
    """What must be known about the problem itself. All of it is also in the help."""
    text = " ".join(remarks(frame.settings))
    lines = Grid(width - 2, 0, frame.display.ascii).wrap([(text, inks.MUTED)]) if text else []
    most = 3 if frame.settings.problem == "network" else 1
    return lines if len(lines) <= most else [[("? ", inks.ACCENT), (text, inks.MUTED)]]


def height(frame: Frame, width: int) -> int:
    return (3 if width < 160 else 2) + len(_remark(frame, width))


def reading_step(frame: Frame) -> int:
    """While playing, the words follow a step that moves a few times a second, so that they can be read."""
    run = frame.followed.run
    if frame.word != "playing" or run.over_by(frame.step) or not run.method.tuning:
        return frame.step_of(frame.followed)
    stride = 2 ** max(0, round(log2(frame.speed / 3)))
    return frame.step // stride * stride


def draw(grid: Grid, frame: Frame) -> None:
    remark = _remark(frame, grid.width)
    for y, line in enumerate(remark, grid.height - len(remark)):
        grid.put_spans(1, y, line)
    found = frame.studies.latest(changes, frame.settings, frame.followed.run.recipe)
    room = grid.width - 2, grid.height - len(remark), grid.ascii
    known = None if found is None else tuple(found), tuple(notes(frame.followed.run))
    for y, line in enumerate(_lines(frame.settings, frame.followed, reading_step(frame), *known, *room)):
        grid.put_spans(1, y, line)


@lru_cache(maxsize=2)
def _lines(
    settings: Settings,
    racer: Racer,
    step: int,
    found: tuple[Change, ...] | None,
    notes: tuple[str, ...],  # these can arrive late, and must then not find the old words cached
    width: int,
    height: int,
    ascii_only: bool,
) -> list[list[Span]]:
    """As much of the verdict as fits, giving up detail before any of its parts."""
    words = verdict(racer.run, step, found, design_of(settings, racer.run.basis))
    name, ink = name_of(racer)
    caveat, advice = (words.caveat, inks.STRONG), (words.advice, inks.GOOD)
    state, brief = (words.state, inks.TEXT), (words.brief, inks.TEXT)
    finish, detail = (words.finish, inks.MUTED), (words.detail, inks.TEXT)
    versions = (
        [state, caveat, advice, finish, detail],
        [state, caveat, advice, detail],
        [brief, caveat, advice, detail],
        [state, caveat, advice],
        [brief, caveat, advice],
        [brief, caveat],
    )
    for parts in versions:
        spans = [(name + ": ", ink), *((text + " ", ink) for text, ink in parts if text)]
        if len(lines := Grid(width, 0, ascii_only).wrap(spans)) <= height:
            break
    return lines[:height]
