"""One chart of the first screen's curves, in textual-plotext or textual-plot, on fixed axes.

Given one race it plays that. Given several, the arrows choose among them, as dragging κ does.
"""

import json
import sys
import time
from pathlib import Path

from meter import counters
from textual.app import App
from textual.widgets import Static

WIDGET, RACES = sys.argv[1], json.loads(Path(sys.argv[2]).read_text())
if WIDGET == "textual-plotext":
    from textual_plotext import PlotextPlot as Chart
else:
    from textual_plot import HiResMode
    from textual_plot import PlotWidget as Chart

PLAYING = len(RACES) == 1
X_LIMITS, Y_LIMITS = (0, 1800 if PLAYING else 7), (-7, 0)


class Peer(App):
    AUTO_FOCUS = None  # or textual-plot would pan at the arrows
    CSS = "#status { height: 1 } #chart { height: 1fr }"
    BINDINGS = (("space", "pause"), ("left", "choose(-1)"), ("right", "choose(1)"))

    def compose(self):
        self.status, self.chart = Static(id="status"), Chart(id="chart")
        yield from (self.status, self.chart)

    def on_mount(self):
        self.began, self.chosen, self.shown = time.monotonic(), 0, None
        self.tick()
        self.timer = self.set_interval(1 / 60, self.tick)

    def action_pause(self):
        self.timer.pause()
        self.status.update("paused")

    def action_choose(self, way):
        self.chosen += way

    def tick(self):
        if PLAYING:
            step = int((time.monotonic() - self.began) * 60) + 1
            self.status.update(f"step {step}  playing")
            self.draw([(x[: step + 1], y[: step + 1]) for x, y in RACES[0]])
        elif self.shown != self.chosen:
            self.shown = self.chosen
            self.status.update(f"race {self.chosen}")
            self.draw(RACES[self.chosen])

    def draw(self, curves):
        if WIDGET == "textual-plotext":
            self.chart.plt.clear_data()
            for x, y in curves:
                self.chart.plt.plot(x, y, marker="braille")
            self.chart.plt.xlim(*X_LIMITS)
            self.chart.plt.ylim(*Y_LIMITS)
            self.chart.refresh()
        else:
            self.chart.clear()
            for (x, y), style in zip(curves, ("yellow", "blue", "green", "red"), strict=False):
                self.chart.plot(x, y, line_style=style, hires_mode=HiResMode.BRAILLE)
            self.chart.set_xlimits(*X_LIMITS)
            self.chart.set_ylimits(*Y_LIMITS)

    def _display(self, screen, renderable):
        counters["frames"] += renderable is not None
        super()._display(screen, renderable)


Peer().run()
