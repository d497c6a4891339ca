"""The panes of the present view."""

from textual.containers import Horizontal, Vertical

from condtui.tui.views.frame import Frame
from condtui.tui.views.views import TABLES, Arrangement
from condtui.tui.widgets.pane import PaneView


class Row(Horizontal):
    BLANK = True  # it only holds others, so Textual need not draw it anew behind each frame


class Stage(Vertical):
    BLANK = True

    def __init__(self) -> None:
        super().__init__()
        self.rows: Arrangement = ()
        self.panes: dict[str, PaneView] = {}

    async def set_rows(self, rows: Arrangement) -> None:
        if rows == self.rows:
            return
        ascii_only = getattr(self.app, "ascii", False)
        self.rows, self.panes = rows, {name: PaneView(name, ascii_only) for _, row in rows for name in row}
        strips = [Row(*(self.panes[name] for name in row)) for _, row in rows]
        for strip, (share, _) in zip(strips, rows, strict=True):
            strip.styles.height = f"{share}fr"
        async with self.batch():
            await self.remove_children()
            await self.mount_all(strips)

    def show_pictures(self, frame: Frame) -> None:
        for pane in self.panes.values():
            if not _shows_a_table(pane):
                pane.show(frame)

    def show_tables(self, frame: Frame) -> None:
        for pane in filter(_shows_a_table, self.panes.values()):
            pane.show(frame)

    def freeze(self) -> None:
        """Leave the pictures as they are, and keep a resize from reading the runs."""
        for pane in self.panes.values():
            pane.show(None)


def _shows_a_table(pane: PaneView) -> bool:
    """One that is still empty is filled along with the pictures, and never from an earlier frame."""
    return pane.pane in TABLES and bool(pane.pictures)
