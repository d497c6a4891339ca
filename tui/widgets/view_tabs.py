"""A tab for each view that applies to the problem."""

from textual.widgets import Tab, Tabs

from condtui.tui.views.views import VIEWS


class ViewTabs(Tabs, can_focus=False):
    BLANK = True

    def __init__(self) -> None:
        super().__init__(*(Tab(f"[$accent]{key}[/] {name}", id=name) for key, name in enumerate(VIEWS, 1)))
        self.views: list[str] = []

    def set_view(self, views: list[str], view: str) -> None:
        if views != self.views:
            self.views = views
            for tab in self.query(Tab):
                tab.display = tab.id in views
        if view != self.active:
            with self.prevent(Tabs.TabActivated):
                self.active = view
