"""What several panes have in common: a run's look, titled boxes, and keys that can be clicked."""

from collections.abc import Iterable, Sequence
from math import log
from weakref import WeakKeyDictionary

from condtui.core.history import Samples
from condtui.core.run import Run
from condtui.tui.drawing import inks
from condtui.tui.drawing.grid import Grid, Press, Span
from condtui.tui.state.editor import Editor
from condtui.tui.state.frame import Frame
from condtui.tui.state.racers import Racer


def ink_of(racer: Racer, bold: bool = False) -> int:
    return (
        inks.FAINT
        if racer.ghost and not bold
        else inks.MUTED
        if racer.ghost
        else inks.run_ink(racer.slot, bold)
    )


def marker_of(slot: int) -> str:
    return inks.MARKERS[slot % len(inks.MARKERS)]


def line_marker(slot: int, ascii_only: bool) -> str:
    """What plotext draws a curve with."""
    return inks.ASCII_MARKERS[slot % len(inks.MARKERS)] if ascii_only else "braille"


def marked(slot: int, text: str) -> Span:
    """The text after a run's marker, and in its colour."""
    return f"{marker_of(slot)} {text}", inks.run_ink(slot, bold=True)


def name_of(racer: Racer) -> Span:
    return (f"· {racer.label}", ink_of(racer, bold=True)) if racer.ghost else marked(racer.slot, racer.label)


def extent(run: Run) -> int:
    """Changes whenever enough more of a run is known to be worth drawing again."""
    return -1 if run.ending else int(64 * log(run.reached + 2))


_drawn: WeakKeyDictionary[Run, tuple[int, Samples]] = WeakKeyDictionary()


def samples(run: Run) -> Samples:
    """The run's samples, kept until its extent changes or it is dropped."""
    if run not in _drawn or _drawn[run][0] != extent(run):
        _drawn[run] = extent(run), run.samples()
    return _drawn[run][1]


def presses(key: str) -> Press:
    return lambda desk, x, y: desk.press(key)


def titled(grid: Grid, title: str, racer: Racer | None = None, note: str = "") -> Grid:
    """A box, named after the run that it follows if it follows one. The note goes if there is no room."""
    spans = [(title, inks.STRONG), *([(" · ", inks.FAINT), name_of(racer)] if racer else [])]
    if note and sum(grid.measure(text) for text, _ in spans) + grid.measure(note) + 7 <= grid.width:
        spans += [(" · ", inks.FAINT), (note, inks.MUTED)]
    return grid.box(*spans)


def footnote(
    grid: Grid, frame: Frame, notes: Sequence[str] = (), keys: Iterable[tuple[str, str]] = ()
) -> None:
    """In a box's bottom border: the first of the notes that fits, and as many keys as fit after it."""
    y, end = grid.height - 1, grid.width - 2
    note = next((note for note in notes if grid.measure(note) + 5 <= grid.width), "")
    used = grid.put(1, y, f" {note} ", inks.MUTED) if note else 1
    for key, does in () if frame.slide else keys:
        start = end - len(key) - grid.measure(does) - 3
        if start <= used:
            break
        grid.put_spans(start, y, [(f" {key}", inks.ACCENT), (f" {does} ", inks.MUTED)])
        grid.on_press(start, y, end - start, 1, presses(key))
        end = start


def put_editor(grid: Grid, editor: Editor) -> None:
    """The line being typed, scrolled so that its cursor shows."""
    before = editor.before[-grid.width :]
    while before and grid.measure(before) > grid.width - 2:
        before = before[1:]
    grid.fill(" ", inks.BAR)
    x = grid.put(0, 0, before, inks.BAR_STRONG)
    x = grid.put(x, 0, editor.after[:1] or " ", inks.SELECTED)
    grid.put(x, 0, editor.after[1 : grid.width] if editor.text else editor.default, inks.BAR)
