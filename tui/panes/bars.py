"""The lines at the top and the bottom: where we are, the views, and the keys."""

from condtui.core.problems import PROBLEMS
from condtui.core.text import count, number
from condtui.tui.drawing import inks
from condtui.tui.drawing.grid import Grid
from condtui.tui.panes.parts import presses, put_editor
from condtui.tui.state.frame import Frame
from condtui.tui.state.views import VIEWS


def header(grid: Grid, frame: Frame) -> None:
    grid.fill(" ", inks.BAR)
    settings = frame.settings
    grid.put(grid.width - 8, 0, frame.word, inks.BAR_STRONG)
    end = grid.put_right(grid.width - 10, 0, f"step {frame.step}", inks.BAR_STRONG)
    grid.on_press(end, 0, grid.width - end, 1, presses("space"))
    if frame.progress is not None:
        end = grid.put_right(end - 2, 0, f"jumping {frame.progress:4.0%}", inks.BAR)
    title, rule = PROBLEMS[settings.problem].title(settings), f" · {settings.rule_text}"
    # The stopping rule always shows; the name goes first, and then the end of the title.
    room = min(end, grid.width - 21) - 2 - grid.measure(rule)
    x = 1
    if grid.measure(title) + 10 <= room:
        x = grid.put_spans(x, 0, [("condtui", inks.BAR_STRONG), (" · ", inks.BAR)])
    x = grid.put(x, 0, title, inks.BAR, max(room, 2))
    grid.put(x, 0, rule, inks.BAR, end - x - 1)


def tabs(grid: Grid, frame: Frame) -> None:
    x = 1
    for key, (name, view) in enumerate(VIEWS.items(), 1):
        if view.needs_data and frame.settings.problem == "bowl":
            continue
        chosen = name == frame.display.view
        spans = [
            (f" {key}", inks.SELECTED if chosen else inks.ACCENT),
            (f" {name} ", inks.SELECTED if chosen else inks.TEXT),
        ]
        end = grid.put_spans(x, 0, spans)
        grid.on_press(x, 0, end - x, 1, presses(str(key)))
        x = end
    speed = count(int(frame.speed)) if frame.speed == int(frame.speed) < 1e6 else number(frame.speed)
    grid.put_right(grid.width - 1, 0, f"{speed} step{'s' * (frame.speed != 1)}/s", inks.MUTED)


def footer(grid: Grid, frame: Frame) -> None:
    grid.fill(" ", inks.BAR)
    if frame.editor and not frame.editor.control:
        x = grid.put(1, 0, frame.editor.prompt + " ", inks.BAR_STRONG)
        put_editor(grid.part(x, 0, grid.width, 1), frame.editor)
    elif frame.notice:
        text, failed = frame.notice
        if failed:
            grid.fill(" ", inks.BAD)
        grid.part(1, 0, grid.width - 2, grid.height).paragraph(0, [(text, inks.BAD if failed else inks.BAR)])
    else:
        hints = list(frame.hints)
        # The last two, help and quit, always show.
        while len(hints) > 3 and sum(grid.measure(key + does) + 3 for key, does, _ in hints) > grid.width:
            del hints[-3]
        x = 1
        for key, does, name in hints:
            end = grid.put_spans(x, 0, [(key, inks.BAR_STRONG), (f" {does}", inks.BAR)])
            if name:
                grid.on_press(x, 0, end - x, 1, presses(name))
            x = end + 2


def footer_height(frame: Frame, width: int) -> int:
    if frame.notice and not frame.editor:
        return min(3, len(Grid(width - 2, 0, frame.display.ascii).wrap([(frame.notice[0], inks.BAR)])))
    return 1
