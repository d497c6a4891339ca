"""The core against torch.optim and against the loop that anyone would write."""

import json
import subprocess
import time
from pathlib import Path

import numpy as np
import plain

from condtui.core import Settings, race
from condtui.core.optimizers import METHODS

ALPHA, BETA, STEPS = 1e-5, 0.9, 30_000


def plain_loop(method, H, e, steps, alpha=ALPHA):
    """With the stopping check that the product's runs also make."""
    v = s = np.zeros_like(e)
    goal = 1e-30 * (e @ H @ e)
    for t in range(1, steps + 1):
        g = H @ e
        if e @ g <= goal:
            break
        if method == "gd":
            e = e - alpha * g
        elif method == "heavy-ball":
            v = BETA * v + g
            e = e - alpha * v
        elif method == "nesterov":
            v = BETA * v + g
            e = e - alpha * (g + BETA * v)
        elif method == "adagrad":
            s = s + g * g
            e = e - alpha * g / (np.sqrt(s) + 1e-10)
        elif method == "rmsprop":
            s = 0.99 * s + 0.01 * g * g
            e = e - alpha * g / (np.sqrt(s) + 1e-8)
        else:
            v, s = BETA * v + 0.1 * g, 0.999 * s + 0.001 * g * g
            e = e - alpha / (1 - BETA**t) * v / (np.sqrt(s / (1 - 0.999**t)) + 1e-8)
    assert t == steps


def seconds(job, repeats=5):
    def once():
        began = time.process_time()
        job()
        return time.process_time() - began

    return min(once() for _ in range(repeats))


def stepped(options, method):
    """A linear run would jump, so it is made to walk, and its stopping rule is read as a stepped run's is."""
    (run,) = race(
        Settings(
            **options,
            method=method,
            alpha=ALPHA,
            beta=BETA,
            tol=1e-30 if METHODS[method].linear else 0,
            max_steps=STEPS,
        )
    )
    if not run.closed_form:
        assert run.finish().step == STEPS
        return
    optimizer = run.optimizer()
    for _ in range(STEPS // 250):
        assert run.criterion.read(run.coordinates, optimizer.walk(250).positions).min() > 1e-30


TRAINING = {
    "logistic": ({"problem": "logistic", "basis": "raw"}, 20_000),
    "logistic, batch 8": ({"problem": "logistic", "basis": "raw", "batch_size": 8}, 20_000),
    "least squares, batch 8": ({"basis": "raw", "batch_size": 8}, 20_000),
    **{
        f"{kind} network": ({"train": "all", "basis": kind}, 600)
        for kind in ("plain", "normalized", "residual")
    },
}


def training(torch_python):
    """Whole runs, which also take the full loss at every step. PyTorch takes only that of its batch."""
    rows, peer = [], [torch_python, Path(__file__).with_name("peer_torch_training.py")]
    for name, (options, steps) in TRAINING.items():
        row = [name]
        for method in ("gd", "adam"):
            settings = Settings(**options, method=method, alpha=1e-3, tol=0, max_steps=steps)
            ours = steps / seconds(lambda: race(settings)[0].finish(), 3)  # noqa: B023
            torch = float(subprocess.check_output([*peer, name, method], text=True))
            row += [f"{ours:,.0f}", f"{ours / torch:.1f}×"]
        rows.append(row)
    return ["Problem", "gd, steps a second", "Against autograd", "Adam", "Against autograd"], rows


def tuning():
    rows = []
    for options in ({}, {"kappa": 100}, {"problem": "logistic"}, {"problem": "rosenbrock"}, {"train": "all"}):
        settings = Settings(**options, method="gd,heavy-ball,nesterov,adagrad,rmsprop,adam")
        slowest = max(seconds(lambda: run.prepare(0), 1) for run in race(settings))  # noqa: B023
        rows.append([settings.title, f"{slowest:.2f} s"])
    return ["Problem", "Slowest search for α, of six methods in each basis"], rows


def tables(torch_python):
    problems = {"3 weights": ({"basis": "raw"}, plain.fit())}
    problems["100 weights"] = {"kappa": 1e3, "dim": 100, "angle": 30}, plain.bowl(1e3, 30, 100)
    rows = []
    for name, (options, (H, best, start)) in problems.items():
        job = json.dumps({"hessian": H.tolist(), "error": (start - best).tolist(), "alpha": ALPHA})
        peer = [torch_python, Path(__file__).with_name("peer_torch.py")]
        for method, torch in json.loads(subprocess.check_output(peer, input=job, text=True)).items():
            ours = STEPS / seconds(lambda: stepped(options, method))  # noqa: B023
            loop = STEPS / seconds(lambda: plain_loop(method, H, start - best, STEPS))  # noqa: B023
            rows.append([method, name, f"{ours:,.0f}", f"{ours / torch:.1f}×", f"{ours / loop:.2f}×"])
    yield ["Method", "Problem", "Steps a second", "Against torch.optim", "Against a numpy loop"], rows
    yield training(torch_python)
    yield tuning()
    settings, (H, _, start) = Settings(kappa=3e5, method="gd"), plain.bowl(3e5)
    (run,) = race(settings)
    steps = run.finish().step
    ours = seconds(lambda: race(settings)[0].finish())
    loop = seconds(lambda: plain_loop("gd", H, start, steps, run.alpha), repeats=1)
    row = [
        f"{steps:,} steps of gradient descent",
        f"{ours * 1e3:.1f} ms",
        f"{loop:.1f} s",
        f"{loop / ours:,.0f}×",
    ]
    yield ["A long linear run", "condtui", "A numpy loop", "Ratio"], [row]
