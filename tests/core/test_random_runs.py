"""Any mix of options gives a clear error, or a run of which everything can be read."""

import json
import os

import numpy as np
import pytest

from condtui.core import InputError, Settings, race
from condtui.core.explain.verdict import sentence, verdict
from condtui.core.optimizers import METHODS
from condtui.core.runs.trace import trace_text
from condtui.tui.commands.run_report import as_document, as_table

CHOICES = {
    "alpha": ["1/L", "2/L", "3/L", 0, 1e-60, 0.1, 1e30],
    "beta": [0, 0.5, 0.999999],
    "schedule": ["cosine", "inverse"],
    "stop": ["loss", "distance", "weights"],
    "tol": [0, 1e-30, 0.9],
    "kappa": [1, 50, 1e12, 1e30],
    "degree": [0, 1, 9, 25],
    "points": [3, 10, 40],
    "noise": [0, 1e30],
    "seed": [0, 1],
    "ridge": [1e-30, 0.1, 1e30],
    "batch_size": [1, 2, 9],
    "loss": ["mse", "sse"],
    "units": ["t=1e30", "t=1e-30", "hours=1e-20", "sleep=1e20"],
    "start": ["0,0", "1,1", "1e30,-1e30", "1e-30,3", "1,2,3", "1e30,0,-1e30"],
    "scale": [1e-30, 1e30],
    "angle": [45],
    "train": ["all", "all"],
    "depth": [1, 3, 40],
    "width": [1, 3],
    "gain": [0.001, 1000],
}


@pytest.mark.parametrize("seed", range(int(os.environ.get("CONDTUI_RANDOM_RUNS", 60))))
def test_random_options(seed):
    random = np.random.default_rng(seed)
    base = Settings(problem=random.choice(["fit", "bowl", "logistic", "rosenbrock", "network"]))
    options = {"method": random.choice(list(METHODS)), "basis": random.choice(base.bases)}
    options["max_steps"] = random.choice([0, 1, 60, 300])
    for key, values in CHOICES.items():
        if base.takes(key) and random.random() < (0.6 if key in ("train", "alpha") else 0.25):
            options[key] = values[random.integers(len(values))]
    print(base.problem, options)
    try:
        settings = base.change(**options)
        runs = race(settings)
    except InputError as error:
        assert str(error).isprintable()
        return
    for run in runs:
        assert run.finish().step <= run.reached <= options["max_steps"] + 1
        assert run.samples().steps[-1] == run.reached
        for step in (0, run.reached // 2, run.reached):
            snapshot = run.at(step)
            for field in [name for name in dir(snapshot) if not name.startswith("_")]:
                getattr(snapshot, field)
            assert "nan" not in f"{sentence(runs, run, step)} {verdict(run, step, [])}"
    assert "nan" not in " ".join(as_table(settings, runs)) and json.dumps(as_document(settings, runs))
    assert "".join(trace_text(runs)).count("\n") == 1 + sum(run.reached + 1 for run in runs)
