"""The regions of the screen: how tall each is, and which pane draws it."""

from collections.abc import Hashable

from textual.geometry import Size

from condtui.tui.drawing import inks
from condtui.tui.drawing.glyphs import to_ascii
from condtui.tui.drawing.grid import Grid
from condtui.tui.panes import STAGE, bars, counts, proof, sheet, sidebar, slide, verdict
from condtui.tui.state.frame import Frame

_SMALLEST = Size(72, 20)


def too_small(size: Size) -> bool:
    return size.width < _SMALLEST.width or size.height < _SMALLEST.height


class Area:
    needs_runs = False  # it cannot be drawn until the runs are ready

    def __init__(self) -> None:
        self.grid = Grid(0, 0)
        self._drawn: Hashable = None

    def rows(self, frame: Frame, screen: Size) -> int:
        """The height that it needs as a strip across the screen; 0 hides it."""
        return 1

    def content(self, frame: Frame) -> Hashable:
        """All that the drawing depends on, if that is worth comparing; otherwise None."""
        return None

    def draw(self, grid: Grid, frame: Frame) -> None:
        raise NotImplementedError

    def draw_waiting(self, grid: Grid, frame: Frame) -> None:
        pass

    def update(self, frame: Frame, size: Size) -> None:
        """Draw the frame, unless that would change nothing."""
        content = self.content(frame)
        unchanged = (frame.stale and self.needs_runs) or (content is not None and content == self._drawn)
        if not unchanged or (self.grid.width, self.grid.height) != size:
            self.grid = grid = Grid(*size, frame.display.ascii)
            self._drawn = content
            (self.draw if frame.ready or not self.needs_runs else self.draw_waiting)(grid, frame)
            if grid.ascii:
                grid.cells = to_ascii(grid.cells)


class Header(Area):
    def draw(self, grid: Grid, frame: Frame) -> None:
        bars.header(grid, frame)


class Tabs(Area):
    def rows(self, frame: Frame, screen: Size) -> int:
        return int(frame.tabs)

    def content(self, frame: Frame) -> Hashable:
        return frame.display, frame.speed, frame.settings.problem

    def draw(self, grid: Grid, frame: Frame) -> None:
        bars.tabs(grid, frame)


class Story(Area):
    def rows(self, frame: Frame, screen: Size) -> int:
        if not frame.slide:
            return 0
        return min(slide.story_height(frame.slide, screen.width, frame.display.ascii), screen.height - 12)

    def content(self, frame: Frame) -> Hashable:
        return frame.slide, frame.display.ascii

    def draw(self, grid: Grid, frame: Frame) -> None:
        slide.story(grid, frame)


class Sidebar(Area):
    def content(self, frame: Frame) -> Hashable:
        return (
            None
            if frame.editor
            else (frame.sections, frame.racers, frame.focus, frame.complaint, frame.display)
        )

    def draw(self, grid: Grid, frame: Frame) -> None:
        sidebar.draw(grid, frame)


class Stage(Area):
    """Divides itself among the view's panes."""

    needs_runs = True

    def draw(self, grid: Grid, frame: Frame) -> None:
        total, above = sum(share for share, _ in frame.arrangement), 0
        for share, panes in frame.arrangement:
            top, bottom = (grid.height * shares // total for shares in (above, above + share))
            above += share
            for index, pane in enumerate(panes):
                left, right = (grid.width * place // len(panes) for place in (index, index + 1))
                if panes == ("valley", "directions"):  # bars need only so much width
                    split = max(grid.width // 2, grid.width - 56, min(grid.width * 3 // 5, grid.width - 38))
                    left, right = (0, split, grid.width)[index : index + 2]
                STAGE[pane](grid.part(left, top, right - left, bottom - top), frame)

    def draw_waiting(self, grid: Grid, frame: Frame) -> None:
        ready = sum(racer.run.reached >= 0 for racer in frame.racers)
        grid.box().notice(f"Working out the runs: {ready} of {len(frame.racers)}. The keys still work.")


class Scoreboard(Area):
    needs_runs = True

    def rows(self, frame: Frame, screen: Size) -> int:
        if frame.table == "figures":
            return slide.figures_height(frame.display.ascii, screen.height)
        room = max(4, (screen.height - 9) * 2 // 5 - 3 * bool(frame.slide))
        return (proof if frame.table == "proof" else counts).height(frame, room)

    def draw(self, grid: Grid, frame: Frame) -> None:
        {"figures": slide.figures, "proof": proof.draw, "counts": counts.draw}[frame.table](grid, frame)


class Verdict(Area):
    needs_runs = True

    def rows(self, frame: Frame, screen: Size) -> int:
        return 0 if frame.slide else verdict.height(frame, screen.width)

    def draw(self, grid: Grid, frame: Frame) -> None:
        verdict.draw(grid, frame)


class Cover(Area):
    """A sheet, in place of all between the header and the footer."""

    furthest = 0  # that it can be scrolled

    def draw(self, grid: Grid, frame: Frame) -> None:
        assert frame.sheet is not None
        self.furthest = sheet.draw(grid, frame.sheet)


class Plea(Area):
    """For more room, in place of all but the header."""

    def draw(self, grid: Grid, frame: Frame) -> None:
        size, needed = f"{grid.width}×{grid.height + 1}", f"{_SMALLEST.width}×{_SMALLEST.height}"
        needs = f"At {size} this terminal is too small: condtui needs {needed}."
        grid.notice(f"{needs} Please enlarge it, or press q to quit.", inks.TEXT)


class Footer(Area):
    def rows(self, frame: Frame, screen: Size) -> int:
        return bars.footer_height(frame, screen.width)

    def content(self, frame: Frame) -> Hashable:
        return None if frame.editor else (frame.hints, frame.notice, frame.display.ascii)

    def draw(self, grid: Grid, frame: Frame) -> None:
        bars.footer(grid, frame)
