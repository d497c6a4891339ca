"""The widget, in an app of its own."""

import asyncio
from dataclasses import replace

from painting import frame_of, pane_text
from textual.app import App

from condtui.tui.widgets.pane import PaneView


class Host(App):
    def __init__(self, pane):
        super().__init__()
        self.pane, self.picked = PaneView(pane), []

    def compose(self):
        yield self.pane

    def on_pane_view_picked(self, message):
        self.picked.append(message.changes)


def drive(pane, use):
    async def main():
        app = Host(pane)
        async with app.run_test(size=(80, 16)) as pilot:
            await pilot.pause()
            await use(app, pilot)

    asyncio.run(main())


def lines(pane):
    return [pane.render_line(y) for y in range(pane.size.height)]


def test_only_the_rows_that_change_are_refreshed():
    async def use(app, pilot):
        frame, regions = frame_of(400), []
        app.pane.show(frame)
        before = lines(app.pane)
        app.pane.refresh = lambda *spans, **_: regions.extend(spans)
        app.pane.show(frame)
        assert not regions
        app.pane.show(replace(frame, step=401))
        changed = {y for y, (old, new) in enumerate(zip(before, lines(app.pane), strict=True)) if old != new}
        assert {y for region in regions for y in region.line_range} == changed
        assert 0 < len(changed) < len(before) / 2 and all(region.width == 80 for region in regions)

    drive("valley", use)


def test_it_follows_the_size_and_the_theme():
    async def use(app, pilot):
        app.pane.show(frame := frame_of())
        await pilot.resize_terminal(100, 20)
        await pilot.pause()
        assert "\n".join(line.text for line in lines(app.pane)) == pane_text("loss", frame, (100, 20))
        app.theme = "textual-light"
        while min(next(iter(lines(app.pane)[0])).style.bgcolor.get_truecolor()) < 200:
            await pilot.pause()

    drive("loss", use)


def test_a_click_in_a_valley_asks_for_that_start():
    async def use(app, pilot):
        app.pane.show(frame_of(0, problem="bowl"))
        await pilot.click(app.pane, offset=(10, 0))
        await pilot.click(app.pane, offset=(12, 11))
        (changes,) = app.picked
        assert changes["start"][0] < 0 and changes["start"][1] < 0

    drive("valley", use)
