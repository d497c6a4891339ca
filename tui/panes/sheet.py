"""A page over the runs: the help, the list of scenes, or the command line."""

from functools import lru_cache

from condtui.tui.drawing import inks
from condtui.tui.drawing.grid import Grid, Press, Span
from condtui.tui.state.frame import Sheet

_WIDEST = 100


def draw(grid: Grid, sheet: Sheet) -> int:
    """Returns the furthest that the sheet can be scrolled."""
    inside = grid.box((sheet.title, inks.STRONG), ink=inks.ACCENT)
    width = min(inside.width - 2, _WIDEST)
    page = inside.part((inside.width - width) // 2, 0, width, inside.height)
    lines = _lines(sheet.rows, width, grid.ascii, sheet.is_list)
    furthest = max(0, len(lines) - page.height)
    top = max(0, min(sheet.cursor - page.height // 2 * sheet.is_list, furthest))
    for y, line in enumerate(lines[top : top + page.height]):
        chosen = sheet.is_list and top + y == sheet.cursor
        page.put_spans(0, y, [(text, inks.SELECTED) for text, _ in line] if chosen else line)
        if sheet.is_list:
            page.on_press(0, y, page.width, 1, _opens(top + y))
    if top < furthest:
        grid.put_right(grid.width - 2, grid.height - 1, " ↓ more ", inks.ACCENT)
    return len(lines) - 1 if sheet.is_list else furthest


def _opens(index: int) -> Press:
    return lambda desk, x, y: desk.open_scene(index)


@lru_cache(maxsize=2)
def _lines(
    rows: tuple[tuple[str, str], ...], width: int, ascii_only: bool, is_list: bool
) -> list[list[Span]]:
    ruler = Grid(width, 0, ascii_only)
    indent = max((ruler.measure(term) + 2 for term, text in rows if term and text), default=0)
    lines: list[list[Span]] = []
    for term, text in rows:
        if not text:
            lines += [[]] * bool(lines) + [[(term, inks.STRONG)]]
        elif not term:
            lines += ruler.wrap([(text, inks.TEXT)])
        else:
            wrapped = (
                [[(text, inks.TEXT)]]
                if is_list
                else ruler.part(0, 0, width - indent, 0).wrap([(text, inks.TEXT)])
            )
            for index, line in enumerate(wrapped):
                lead = "" if index else term
                lines.append([(lead + " " * (indent - ruler.measure(lead)), inks.ACCENT), *line])
    return lines
