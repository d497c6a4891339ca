"""A lecture's words above the runs, and its numbers in large digits below."""

from functools import lru_cache

from condtui.tui.drawing import digits, inks
from condtui.tui.drawing.grid import Grid, Span
from condtui.tui.panes.parts import marked
from condtui.tui.state.frame import Frame, Prose, Slide


def _spans(prose: Prose, ink: int) -> list[Span]:
    return [(text, inks.ACCENT if computed else ink) for text, computed in prose]


@lru_cache(maxsize=2)
def _pages(slide: Slide, width: int, ascii_only: bool) -> dict[str, list[list[Span]]]:
    ruler = Grid(min(width - 2, 110), 0, ascii_only)
    text, question, answer = (
        ruler.wrap(_spans(prose, ink)) if prose else []
        for prose, ink in ((slide.text, inks.TEXT), (slide.question, inks.STRONG), (slide.answer, inks.TEXT))
    )
    return {"show": text, "ask": text + question, "play": text + question, "reveal": answer or text}


def story_height(slide: Slide, width: int, ascii_only: bool) -> int:
    """Enough for every beat, so that the chart does not move between them."""
    return 1 + max(map(len, _pages(slide, width, ascii_only).values()))


def story(grid: Grid, frame: Frame) -> None:
    slide = frame.slide
    assert slide is not None
    end = grid.put_right(grid.width - 1, 0, "changed: press 0 to restore" if slide.strayed else "", inks.BAD)
    x = grid.put(1, 0, f" {slide.position} ", inks.SELECTED)
    grid.put(x + 1, 0, slide.title, inks.STRONG, end - x - 2)
    for y, line in enumerate(_pages(slide, grid.width, grid.ascii)[slide.beat], 1):
        grid.put_spans(1, y, line)


def figures_height(ascii_only: bool, screen_height: int) -> int:
    return 1 + (5 if ascii_only or screen_height >= 30 else 3)


def figures(grid: Grid, frame: Frame) -> None:
    assert frame.slide is not None
    shown = frame.slide.figures
    # Each gets what its number needs, and an equal share of what is left.
    needs = [max(digits.width_of(figure.value), grid.measure(figure.caption) + 2) + 2 for figure in shown]
    if sum(needs) > grid.width or max(needs) * len(shown) <= grid.width:
        needs = [0] * len(shown)
    spare = (min(grid.width, 50 * len(shown)) - sum(needs)) // len(shown)
    left = (grid.width - sum(needs) - spare * len(shown)) // 2
    for figure, need in zip(shown, needs, strict=True):
        width = need + spare
        area, left = grid.part(left, 0, width, grid.height), left + width
        caption, ink = (
            (figure.caption, inks.STRONG) if figure.slot is None else marked(figure.slot, figure.caption)
        )
        digits.put_large(
            area.part(1, 0, width - 2, area.height - 1), "?" if figure.hidden else figure.value, ink
        )
        area.put_centered(area.height - 1, caption, ink)
