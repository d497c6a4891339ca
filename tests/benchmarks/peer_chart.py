"""One chart of the default screen's three curves, in textual-plotext or textual-plot, on fixed axes."""

import json
import sys
import time
from pathlib import Path

from meter import counters
from textual.app import App
from textual.widgets import Static

WIDGET, CURVES = sys.argv[1], json.loads(Path(sys.argv[2]).read_text())
if WIDGET == "textual-plotext":
    from textual_plotext import PlotextPlot as Chart
else:
    from textual_plot import HiResMode
    from textual_plot import PlotWidget as Chart


class Peer(App):
    CSS = "#status { height: 1 } #chart { height: 1fr }"
    BINDINGS = (("space", "pause"),)

    def compose(self):
        self.status, self.chart = Static(id="status"), Chart(id="chart")
        yield from (self.status, self.chart)

    def on_mount(self):
        self.began = time.monotonic()
        self.tick()
        self.timer = self.set_interval(1 / 60, self.tick)

    def action_pause(self):
        self.timer.pause()
        self.status.update("paused")

    def tick(self):
        step = int((time.monotonic() - self.began) * 60) + 1
        self.status.update(f"step {step}  playing")
        shown = [curve[: step + 1] for curve in CURVES]
        if WIDGET == "textual-plotext":
            self.chart.plt.clear_data()
            for curve in shown:
                self.chart.plt.plot(list(range(len(curve))), curve, marker="braille")
            self.chart.plt.xlim(0, 1800)
            self.chart.plt.ylim(-7, 0)
            self.chart.refresh()
        else:
            self.chart.clear()
            for curve, style in zip(shown, ("yellow", "blue", "green"), strict=True):
                self.chart.plot(range(len(curve)), curve, line_style=style, hires_mode=HiResMode.BRAILLE)
            self.chart.set_xlimits(0, 1800)
            self.chart.set_ylimits(-7, 0)

    def _display(self, screen, renderable):
        counters["frames"] += renderable is not None
        super()._display(screen, renderable)


Peer().run()
