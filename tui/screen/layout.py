"""Where the regions go.

Textual's own layout takes effect some messages after it is asked for, and a frame drawn in between would
have the old shape. Here the shape follows from the frame alone.
"""

from textual.geometry import Region, Size

from condtui.tui.drawing.grid import Grid, Target
from condtui.tui.screen import regions
from condtui.tui.state.frame import Frame

_ROOMY = Size(110, 32)


def is_roomy(size: Size) -> bool:
    return size.width >= _ROOMY.width and size.height >= _ROOMY.height


class Layout:
    def __init__(self) -> None:
        self.cover, self._plea = regions.Cover(), regions.Plea()
        self._header, self._footer = regions.Header(), regions.Footer()
        self._above = regions.Tabs(), regions.Story()
        self._sidebar, self._stage = regions.Sidebar(), regions.Stage()
        self._below = regions.Verdict(), regions.Scoreboard()  # from the bottom up
        self._shown: dict[regions.Area, Region] = {}
        self.grid = Grid(0, 0)  # the whole screen, as last drawn

    def draw(self, frame: Frame, size: Size) -> None:
        self._shown = {area: place for area, place in self._places(frame, size).items() if place.area}
        self.grid = Grid(*size)
        for area, place in self._shown.items():
            area.update(frame, place.size)
            self.grid.part(*place).paste(area.grid)

    def on_sidebar(self, x: int, y: int) -> bool:
        return self._sidebar in self._shown and self._shown[self._sidebar].contains(x, y)

    def target_at(self, x: int, y: int) -> Target | None:
        """The topmost thing that can be clicked there, placed on the whole screen."""
        for area, place in self._shown.items():
            for target in reversed(area.grid.targets) if place.contains(x, y) else ():
                if Region(*target[:4]).contains(x - place.x, y - place.y):
                    return target._replace(x=target.x + place.x, y=target.y + place.y)
        return None

    def _places(self, frame: Frame, size: Size) -> dict[regions.Area, Region]:
        """Strips are cut from the top and the bottom, and the stage gets what is left."""
        places: dict[regions.Area, Region] = {}
        left = size.region

        def cut(area: regions.Area, from_top: bool) -> None:
            nonlocal left
            rows = min(area.rows(frame, size), left.height)
            upper, lower = left.split_horizontal(rows if from_top else left.height - rows)
            places[area], left = (upper, lower) if from_top else (lower, upper)

        cut(self._header, from_top=True)
        if regions.too_small(size):
            return places | {self._plea: left}
        cut(self._footer, from_top=False)
        if frame.sheet:
            return places | {self.cover: left}
        for area in (*self._above, *self._below):
            cut(area, from_top=area in self._above)
        beside = 0 if not frame.sections else 32 if is_roomy(size) else 28
        places[self._sidebar], places[self._stage] = left.split_vertical(beside)
        return places
