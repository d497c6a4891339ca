"""The app in a pseudo-terminal, against the two Textual plot widgets. Needs Linux's /proc."""

import json
import signal
import statistics
import sys
import tempfile
import time
from contextlib import contextmanager
from operator import itemgetter
from pathlib import Path

import numpy as np
from terminals import CONDTUI, Terminal

from condtui.core import Settings, race
from condtui.core.methods import METHODS
from condtui.tui.state.views import VIEWS

HERE = Path(__file__).parent
OURS = [sys.executable, HERE / "metered_condtui.py"]
SIZES = (80, 24), (120, 40), (200, 55)
AXIS_MARKS = {"condtui": "1500", "textual-plotext": "┤", "textual-plot": "┫"}  # show that the chart is up
EVERYTHING = f"--basis raw,centered,standardized,orthonormal,custom --method {','.join(METHODS)}"


class Metered(Terminal):
    def __init__(self, words, size=(120, 40), **link):
        self._folder = tempfile.TemporaryDirectory()
        self._file = Path(self._folder.name) / "meter.json"
        super().__init__(words, size, env={"METER": str(self._file), "COLORTERM": "truecolor"}, **link)

    def __exit__(self, *error):
        super().__exit__(*error)
        self._folder.cleanup()

    def await_bytes(self, text, timeout=20):
        self.wait_until(lambda: text.encode() in self.output, timeout)

    def read(self):
        self._file.unlink(missing_ok=True)
        self.process.send_signal(signal.SIGUSR1)
        while not self._file.exists():
            self.run_for(0.005)
        return json.loads(self._file.read_text()) | {"bytes": len(self.output)}

    def cost(self, during):
        """CPU in ms and bytes for each frame, and frames a second, while `during` runs."""
        before = self.read()
        during()
        after = self.read()
        cpu, size, elapsed, frames = (after[key] - before[key] for key in ("cpu", "bytes", "time", "frames"))
        return {
            "ms": cpu * 1e3 / max(frames, 1),
            "bytes": size / max(frames, 1),
            "fps": frames / elapsed,
            "core": cpu / elapsed,
            "memory": after["memory"],
            "responses": after["responses"][len(before["responses"]) :],
        }


@contextmanager
def started(words, size=(120, 40)):
    with Metered(words, size, emulate=False) as app:
        app.await_bytes("step ")
        app.run_for(0.7)
        yield app


def playing(words, size=(120, 40), seconds=3):
    with started(words, size) as app:
        return app.cost(lambda: app.run_for(seconds))


def cells(cost):
    return [f"{cost['ms']:.2f} ms", f"{cost['bytes']:,.0f}", f"{cost['fps']:.0f}"]


def first_chart(words, mark):
    def once():
        with Metered(words, emulate=False) as app:
            app.await_bytes(mark)
            return time.perf_counter() - app.started

    return statistics.median(once() for _ in range(9))


def key_to_effect(words, size, presses, wait):
    """The longest of several pauses on a 32 kB/s link, each after playing for a while."""
    with Metered(words, size, rate=32_000) as app:
        times = []
        for _ in range(presses):
            app.wait_for("playing")
            app.run_for(wait)
            began = time.perf_counter()
            app.send(" ")
            app.wait_until(lambda: "paused" in app.text, 120)
            times.append(time.perf_counter() - began)
            app.send(" ")
        return max(times)


def against_peers(pythons, folder):
    curves = Path(folder) / "curves.json"
    runs = [run for run in race(Settings()) if run.finish()]
    curves.write_text(
        json.dumps([np.log10(np.maximum(run.samples().readings, 1e-7)).tolist() for run in runs])
    )
    apps = {"condtui": [*OURS, "--play"]}
    apps |= {name: [python, HERE / "peer_chart.py", name, curves] for name, python in pythons.items()}
    measured = {}
    for name, words in apps.items():
        ours = name == "condtui"
        measured[name] = playing(words, seconds=10) | {
            "start": first_chart(CONDTUI if ours else words, AXIS_MARKS[name]),
            "key": key_to_effect(words, (120, 40), *((8, 1.1) if ours else (1, 2))),
        }
    rows = [[name, *cells(m), f"{m['start']:.2f} s", f"{m['key']:.2f} s"] for name, m in measured.items()]
    ours = measured.pop("condtui")
    ratio = {
        key: ours[key] / min(m[key] for m in measured.values()) for key in ("ms", "bytes", "start", "key")
    }
    shares = [f"1/{1 / ratio[key]:.0f}" for key in ("ms", "bytes", "key")]
    rows.append(["condtui over the better peer", *shares[:2], "", f"{ratio['start']:.2f}×", shares[2]])
    return [
        "At 120×40",
        "CPU a frame",
        "Bytes a frame",
        "Frames a second",
        "First chart",
        "Key at 32 kB/s",
    ], rows


def drag(app, size, seconds=2.5):
    """Sweep κ to and fro with the arrow keys, 60 times a second, over finished runs."""
    began = time.perf_counter()
    for index in range(int(seconds * 60)):
        app.send("right" if index // 12 % 2 else "left")
        app.run_for(began + (index + 1) / 60 - time.perf_counter())


def each_view():
    rows = []
    for view in (*VIEWS, "dragging κ"):
        row = [view]
        for size in SIZES:
            if view in VIEWS:
                cost = playing([*OURS, "--play", "--view", view], size, seconds=2)
            else:
                with started([*OURS, "--step", "1e18"], size) as app:
                    cost = app.cost(lambda: drag(app, size))  # noqa: B023
            row.append("{} / {} B / {} fps".format(*cells(cost)))
        rows.append(row)
    return ["View", *(f"{width}×{height}" for width, height in SIZES)], rows


def slow_link():
    cases = {
        "loss, κ = 1e9 at 1e8 steps a second": "--kappa 1e9 --speed 1e8",
        "valley, κ = 1e9 at 1e8 steps a second": "--kappa 1e9 --speed 1e8 --view valley",
        "fit, at 60 steps a second": "--view fit",
        "RMSProp as fast as it steps": "--method rmsprop --alpha 0.01 --max-steps 1e9 --speed 1e9",
    }
    rows = [
        [name, *(f"{key_to_effect([*OURS, '--play', *words.split()], size, 5, 0.9):.2f} s" for size in SIZES)]
        for name, words in cases.items()
    ]
    return ["Longest wait for a key at 32 kB/s", *(f"{width}×{height}" for width, height in SIZES)], rows


def long_runs():
    rows = []
    cases = {
        "gradient descent": "--kappa 1e7 --method gd",
        "RMSProp": "--basis raw --method rmsprop --alpha 0.01",
    }
    for name, words in cases.items():
        costs = []
        for step in (1000, 10_000_000):
            with Metered([*OURS, *words.split(), "--max-steps", "1e8", "--step", str(step)]) as app:
                app.wait_until(lambda: f"step {step}  paused" in app.text, 300)  # noqa: B023
                app.emulate = False
                app.send(" ")
                app.run_for(1)
                costs.append(min((app.cost(lambda: app.run_for(2)) for _ in range(5)), key=itemgetter("ms")))
        rows.append([name, *(f"{costs[1][key] / costs[0][key]:.2f}×" for key in ("ms", "memory"))])
    return ["After ten million steps, over a thousand", "CPU a frame", "Memory"], rows


def paused():
    with started(OURS) as app:
        cost = app.cost(lambda: app.run_for(5))
    return ["Paused for 5 s", "Bytes", "Share of a core"], [
        ["", f"{cost['bytes']:.0f}", f"{cost['core']:.2%}"]
    ]


def responses():
    cases = [
        "",
        "--degree 15",
        "--kappa 1e12",
        "--kappa 1e6 --dim 500",
        "--problem network --width 80",
        EVERYTHING,
    ]
    rows = []
    for words in cases:
        with started([*OURS, *words.split()]) as app:
            while app.cost(lambda: app.run_for(0.3))["core"] > 0.05:
                pass
            row = [
                "45 runs: every method in every basis"
                if words == EVERYTHING
                else f"`{words}`"
                if words
                else "default"
            ]
            for keys in (
                ["g777\r", "g5\r", "g9000\r", ","],
                ["right", "left", "left", "right"],
                ["\t", "left", "left"],
            ):

                def press(keys=keys):
                    for key in keys:
                        app.send(key)
                        while app.cost(lambda: app.run_for(0.2))["core"] > 0.05:
                            pass

                row.append(f"{max(app.cost(press)['responses']) * 1e3:.0f} ms")
        rows.append(row)
    return ["Slowest response", "Jump", "Move κ (or depth)", "Move α"], rows
