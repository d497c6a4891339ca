"""The app in a pseudo-terminal, against the two Textual plot widgets. Needs Linux's /proc."""

import json
import re
import statistics
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from metered_terminal import Metered, playing, started
from terminals import CONDTUI

from condtui.core import Settings, race
from condtui.core.settings import OPTIONS

HERE = Path(__file__).parent
OURS = [sys.executable, HERE / "metered_condtui.py"]
KAPPAS = [stop for stop in OPTIONS["kappa"].stops if stop <= 1e6]
DRAGGED = [*OURS, "--problem", "fit", "--kappa", "1", "--follow", "custom", "--step", "1e18"]
SIZES = (80, 24), (120, 40), (200, 55)
SIZE_NAMES = [f"{width}×{height}" for width, height in SIZES]
AXIS_MARKS = {"condtui": "┤", "textual-plotext": "┤", "textual-plot": "┫"}  # show that the chart is up
MANY = "--basis raw,centered,standardized,orthonormal,custom --method "
MANY += "gd,heavy-ball,nesterov,adagrad,rmsprop,adam,cg,jacobi,line-search"
MINIBATCH = "--batch-size 4"
LOGISTIC = "--problem logistic --linear-steps"
NETWORK = "--problem network --train all"
VIEW_CASES = {
    **{view: f"--view {view}" for view in ("loss", "valley", "fit", "map", "scaling", "sweep")},
    **{f"minibatches: {view}": f"{MINIBATCH} --view {view}" for view in ("loss", "valley")},
    **{f"logistic: {view}": f"{LOGISTIC} --view {view}" for view in ("loss", "fit", "drift")},
    **{f"trained network: {view}": f"{NETWORK} --view {view}" for view in ("loss", "fit", "layers")},
}
BUSIEST = "fit", "logistic: fit", "trained network: fit"


def cells(cost):
    return [f"{cost['ms']:.2f} ms", f"{cost['bytes']:,.0f}", f"{cost['fps']:.0f}"]


def summary(cost):
    return "{} / {} B / {} fps".format(*cells(cost))


def in_turns(measure, apps, rounds):
    """The median of each figure for each app. They take turns, so that a busy spell slows all."""
    taken = [{name: measure(name, words) for name, words in apps.items()} for _ in range(rounds)]
    return {
        name: {key: statistics.median(each[name][key] for each in taken) for key in taken[0][name]}
        for name in apps
    }


def first_chart(name, words):
    with Metered(words, emulate=False) as app:
        app.await_bytes(AXIS_MARKS[name])
        return {"start": time.perf_counter() - app.started}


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


def curves_of(settings, dragged):
    """A dragged chart has a logarithmic step axis, and no more points than it has dots across."""
    for run in race(settings):
        run.finish()
        steps, readings = run.samples()[:2]
        x = np.log10(1 + steps) if dragged else steps
        kept = np.unique((x * 240 / 7).astype(int), return_index=True)[1] if dragged else slice(None)
        yield x[kept].tolist(), np.log10(np.maximum(readings[kept], 1e-7)).tolist()


def peers_showing(races, pythons, file):
    file.write_text(json.dumps([list(curves_of(settings, len(races) > 1)) for settings in races]))
    return {name: [python, HERE / "peer_chart.py", name, file] for name, python in pythons.items()}


def shares(cost, peers):
    ms, size = (min(peer[key] for peer in peers) / cost[key] for key in ("ms", "bytes"))
    return [f"1/{ms:.1f}", f"1/{size:.0f}", f"{cost['fps']:.0f}"]


def dragged_against_peers(pythons, folder):
    races = [Settings(problem="fit", kappa=kappa) for kappa in KAPPAS]
    apps = {"condtui": DRAGGED} | peers_showing(races, pythons, Path(folder) / "dragged.json")
    measured = in_turns(lambda _, words: dragged(SIZES[1], words), apps, 5)
    rows = [[name, *cells(cost)] for name, cost in measured.items()]
    rows.append(["condtui over the better peer", *shares(measured.pop("condtui"), measured.values())])
    return ["Dragging κ", "CPU a frame", "Bytes a frame", "Frames a second"], rows


def against_peers(pythons, folder):
    def cost(name, words):
        if name not in VIEW_CASES:
            return playing(words, seconds=6)
        with started(words) as app:
            return replayed(app, SIZES[1])

    charts = peers_showing([Settings()], pythons, Path(folder) / "played.json")
    apps = {"condtui": [*OURS, "--play"]} | charts
    views = {name: [*OURS, *VIEW_CASES[name].split()] for name in BUSIEST}
    measured = in_turns(cost, apps | views, 5)
    starts = in_turns(first_chart, apps | {"condtui": CONDTUI}, 25)
    rows = []
    for name, words in apps.items():
        key = key_to_effect(words, SIZES[1], presses=1 if name in charts else 6, wait=1)
        measured[name] |= starts[name] | {"key": key}
        rows.append([name, *cells(measured[name]), f"{measured[name]['start']:.2f} s", f"{key:.2f} s"])
    ours, peers = measured["condtui"], [measured[name] for name in charts]
    start, key = (ours[figure] / min(peer[figure] for peer in peers) for figure in ("start", "key"))
    rows.append(["condtui over the better peer", *shares(ours, peers), f"{start:.2f}×", f"1/{1 / key:.0f}"])
    rows += [[f"the same, in the view {name}", *shares(measured[name], peers), "", ""] for name in views]
    header = ["At 120×40", "CPU a frame", "Bytes a frame", "Frames a second", "First chart", "Key at 32 kB/s"]
    return header, rows


def drag(app, rounds=3):
    """Sweep κ along its whole track and back with the arrow keys, 60 times a second."""
    began, way = time.perf_counter(), len(KAPPAS) - 1
    for index, key in enumerate((["right"] * way + ["left"] * way) * rounds, 1):
        app.send(key)
        app.run_for(began + index / 60 - time.perf_counter())


def dragged(size, words=DRAGGED):
    with started(words, size) as app:
        return app.cost(partial(drag, app))


def replayed(app, size):
    """The cost of playing from the start, once the runs and the advice have been worked out."""
    app.resize(*size)
    app.send("r")
    app.settle()
    app.send(" ")
    cost = app.cost(lambda: app.run_for(1.2))
    app.send(" ")
    return cost


def each_view():
    rows = []
    for name, words in VIEW_CASES.items():
        with started([*OURS, *words.split()]) as app:
            rows.append([name, *(summary(replayed(app, size)) for size in SIZES)])
    return ["View", *SIZE_NAMES], [*rows, ["dragging κ", *(summary(dragged(size)) for size in SIZES)]]


def slow_link():
    cases = {
        "loss, κ = 1e9 at 1e8 steps a second": "--kappa 1e9 --speed 1e8 --linear-steps",
        "fit, at 60 steps a second": "--view fit",
        "minibatches in the valley": f"{MINIBATCH} --view valley",
        "a network, as fast as it trains": f"{NETWORK} --tol 0 --max-steps 1e6 --speed 1e9 --linear-steps",
    }
    rows = [
        [name, *(f"{key_to_effect([*OURS, '--play', *words.split()], size, 3, 0.6):.2f} s" for size in SIZES)]
        for name, words in cases.items()
    ]
    return ["Longest wait for a key at 32 kB/s", *SIZE_NAMES], rows


@contextmanager
def paused_at(step, words):
    with Metered([*OURS, *words.split(), "--linear-steps", "--max-steps", "1e8", "--step", str(step)]) as app:
        app.wait_until(lambda: f"step {step}  paused" in app.text.replace(",", ""), 300)
        app.emulate = False
        app.settle()
        yield app


def played_on(_, app):
    app.send(" ")
    cost = app.cost(lambda: app.run_for(1))
    app.send(" ")
    app.settle()
    return cost


def long_runs():
    rows = []
    cases = {
        "gradient descent, at step 1e7": ("--kappa 1e7 --method gd", 10_000_000),
        "RMSProp, at step 3e6": ("--basis raw --method rmsprop --alpha 0.01 --tol 0", 3_000_000),
    }
    for name, (words, far) in cases.items():
        with paused_at(1000, words) as early, paused_at(far, words) as late:
            costs = in_turns(played_on, {"early": early, "late": late}, 9)
        rows.append([name, *(f"{costs['late'][key] / costs['early'][key]:.2f}×" for key in ("ms", "memory"))])
    return ["Against the same run at step 1000", "CPU a frame", "Memory"], rows


def paused():
    with started(OURS) as app:
        app.settle()
        cost = app.cost(lambda: app.run_for(3))
    return ["Paused for 3 s", "Bytes", "Share of a core"], [
        ["", f"{cost['bytes']:.0f}", f"{cost['core']:.2%}"]
    ]


def typical_and_slowest(waits):
    first, whole = (np.array(each) * 1e3 for each in zip(*waits, strict=True))
    late = "" if (first == whole).all() else f" (every run: {whole.max():.0f})"
    return f"{np.median(first):.0f} / {first.max():.0f} ms{late}"


def responses():
    cases = ["--degree 15", "--kappa 1e12", "--kappa 1e6 --dim 500", "--problem network --width 80"]
    named = {"default": "", **{f"`{words}`": words for words in cases}, "45 runs: 9 methods in 5 bases": MANY}
    rows = []
    for name, words in named.items():
        with started([*OURS, *words.split()]) as app:
            app.settle()
            groups = ["g777\r", "g5\r", "g60\r"] * 2, [["left"], ["left"], ["right"]] * 2, "aaaaaa"
            rows.append([name, *(typical_and_slowest(map(app.response, keys)) for keys in groups)])
    return ["Median / slowest of six", "Jump", "Move κ (or depth)", "Change α"], rows


def never_frozen():
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "wide.csv"
        names = ",".join([*(f"x{index}" for index in range(999)), "y"])
        values = np.random.default_rng(0).normal(size=(2000, 1000))
        np.savetxt(table, values, "%.3f", ",", header=names, comments="")
        cases = {
            "`--points 1e7 --degree 30`": ["--points", "1e7", "--degree", "30"],
            "a 2000 × 1000 table": ["--data", table],
        }
        for name, words in cases.items():
            with started([*OURS, *words]) as app:
                for _ in range(60):
                    app.send("right")
                    app.run_for(1 / 30)
                status = Path(f"/proc/{app.process.pid}/status").read_text()
                peak = int(re.search(r"VmHWM:\s*(\d+)", status)[1])
                began = time.perf_counter()
                app.send("q")
                app.wait_until(lambda: app.process.poll() is not None)
                rows.append([name, f"{time.perf_counter() - began:.2f} s", f"{peak / 1000:.0f} MB"])
    return ["After holding an arrow for 2 s", "From q to exit", "Peak memory"], rows
