"""The regions of the screen: how tall each is, and which pane draws it."""

from collections.abc import Hashable

from condtui.tui.drawing import inks
from condtui.tui.drawing.grid import Grid
from condtui.tui.panes import STAGE, bars, counts, proof, sheet, sidebar, slide, verdict
from condtui.tui.screen.surface import Surface
from condtui.tui.state.frame import Frame

SMALLEST = 72, 20
_SMALLEST_TEXT = "×".join(map(str, SMALLEST))
ROOMY = 110, 32


class Header(Surface):
    def draw(self, grid: Grid, frame: Frame) -> None:
        bars.header(grid, frame)


class Tabs(Surface):
    def rows(self, frame: Frame) -> int:
        return int(frame.tabs)

    def content(self, frame: Frame) -> Hashable:
        return frame.display, frame.speed, frame.settings.problem

    def draw(self, grid: Grid, frame: Frame) -> None:
        bars.tabs(grid, frame)


class Story(Surface):
    def rows(self, frame: Frame) -> int:
        width, height = self.app.size
        return (
            min(slide.story_height(frame.slide, width, frame.display.ascii), height - 12)
            if frame.slide
            else 0
        )

    def content(self, frame: Frame) -> Hashable:
        return frame.slide, frame.display.ascii

    def draw(self, grid: Grid, frame: Frame) -> None:
        slide.story(grid, frame)


class Sidebar(Surface):
    def rows(self, frame: Frame) -> int | None:
        return None if frame.sections else 0

    def content(self, frame: Frame) -> Hashable:
        return (
            None
            if frame.editor
            else (frame.sections, frame.racers, frame.focus, frame.complaint, frame.display)
        )

    def draw(self, grid: Grid, frame: Frame) -> None:
        sidebar.draw(grid, frame)


class Stage(Surface):
    """Divides itself among the view's panes, so that changing the view mounts nothing."""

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


class Scoreboard(Surface):
    needs_runs = True

    def rows(self, frame: Frame) -> int:
        height = self.app.size.height
        if frame.table == "figures":
            return slide.figures_height(frame.display.ascii, height)
        room = max(4, (height - 9) * 2 // 5 - 3 * bool(frame.slide))
        return (proof if frame.table == "proof" else counts).height(frame, room)

    def draw(self, grid: Grid, frame: Frame) -> None:
        {"figures": slide.figures, "proof": proof.draw, "counts": counts.draw}[frame.table](grid, frame)


class Verdict(Surface):
    needs_runs = True

    def rows(self, frame: Frame) -> int:
        return 0 if frame.slide else verdict.height(frame, self.app.size.width)

    def draw(self, grid: Grid, frame: Frame) -> None:
        verdict.draw(grid, frame)


class Cover(Surface):
    """Takes the place of all between the header and the footer: a sheet, or a plea for more room."""

    furthest = 0

    def draw(self, grid: Grid, frame: Frame) -> None:
        width, height = self.app.size
        if width < SMALLEST[0] or height < SMALLEST[1]:
            needs = f"At {width}×{height} this terminal is too small: condtui needs {_SMALLEST_TEXT}."
            grid.notice(f"{needs} Please enlarge it, or press q to quit.", inks.TEXT)
        elif frame.sheet:
            self.furthest = sheet.draw(grid, frame.sheet)


class Footer(Surface):
    def rows(self, frame: Frame) -> int:
        return bars.footer_height(frame, self.app.size.width)

    def content(self, frame: Frame) -> Hashable:
        return None if frame.editor else (frame.hints, frame.notice, frame.display.ascii)

    def draw(self, grid: Grid, frame: Frame) -> None:
        bars.footer(grid, frame)
