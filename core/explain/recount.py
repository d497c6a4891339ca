"""The manual's published numbers, recounted by plain stepping."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.runs import Run, race
from condtui.core.settings import Settings
from condtui.core.text import count

_GIVE_UP = 100_000


@dataclass(frozen=True)
class Claim:
    name: str
    expected: float
    computed: float | None
    within: float = 0.0  # half a unit in the last published digit

    @property
    def ok(self) -> bool:
        return self.computed is not None and abs(self.computed - self.expected) <= self.within


def _run(**options: object) -> Run:
    return race(Settings(**options))[-1]


def _stepped(**options: object) -> int | None:
    """The first step within the tolerance, by plain stepping, with nothing taken from the forecast."""
    run = _run(**options)
    optimizer = run.optimizer()
    while optimizer.step < _GIVE_UP:
        positions = optimizer.walk(run.block_size(optimizer.step)).positions
        if (within := run.criterion.read(run.coordinates, positions) <= run.tol).any():
            return optimizer.step - len(within) + 1 + int(within.argmax())
    return None


def _kappa(basis: str = "raw", **options: object) -> float | None:
    bowl = _run(basis=basis, **options).quadratic
    return bowl.kappa if bowl else None


def _solved(**options: object) -> tuple[Floats, float]:
    """The fitted values of a basis's own exact weights, and their residual sum of squares."""
    objective = _run(**options).objective
    assert objective.fit and objective.at_minimum
    sample = objective.fit.design.sample
    fitted = objective.fit.columns(sample.features) @ objective.at_minimum.minimizer
    return fitted, float(np.sum((fitted - sample.target) ** 2))


def _one_fit() -> Iterator[Claim]:
    for basis, kappa, steps in (("raw", 504.540, 1742), ("standardized", 60.813, 147), ("orthonormal", 1, 1)):
        yield Claim(f"fit, {basis}: κ", kappa, _kappa(basis), 5e-4)
        yield Claim(f"fit, {basis}: steps", steps, _stepped(basis=basis))
    fitted = {}
    for basis in ("raw", "centered", "standardized", "orthonormal"):
        fitted[basis], rss = _solved(basis=basis)
        yield Claim(f"fit, {basis}: residual sum of squares", 0.1936196358, rss, 5e-11)
    apart = float(np.ptp(list(fitted.values()), axis=0).max())
    yield Claim("fit: largest difference between bases' fitted values", 0, apart, 1e-12)


def _bowl() -> Iterator[Claim]:
    descent, momentum = _stepped(kappa=100, method="gd"), _stepped(kappa=100, method="heavy-ball")
    yield Claim("bowl, κ = 100: gradient descent steps", 691, descent)
    yield Claim("bowl, κ = 100: its textbook count", 691, _run(kappa=100, method="gd").textbook)
    yield Claim("bowl, κ = 100: heavy ball steps", 93, momentum)
    yield Claim("bowl, κ = 100: its textbook count, heavy ball", 69, _run(kappa=100).textbook)
    yield Claim("bowl, κ = 100: heavy ball steps from (1, 0.4)", 90, _stepped(kappa=100, start="1,0.4"))
    yield Claim(
        "bowl, κ = 100: times fewer", 7.43, descent / momentum if descent and momentum else None, 5e-3
    )


def _elsewhere() -> Iterator[Claim]:
    for multiplier, growth, within in (("2", 1.04, 5e-3), ("10", 12, 0.5), ("1e6", 1.18e11, 5e8)):
        yield Claim(
            f"units, t × {multiplier}: growth of κ",
            growth,
            (_kappa(units=f"t={multiplier}") or 0) / (_kappa() or 1),
            within,
        )
    yield Claim("units, t × 1e6: κ once standardized", 60.813, _kappa("standardized", units="t=1e6"), 5e-4)
    for angle, kappa, steps in ((0, 1, 1), (45, 100, 691)):
        felt = _run(kappa=100, angle=angle, method="jacobi").coordinates.felt
        yield Claim(f"Jacobi at {angle}°: preconditioned κ", kappa, felt.kappa if felt else None, 1e-9)
        yield Claim(f"Jacobi at {angle}°: steps", steps, _stepped(kappa=100, angle=angle, method="jacobi"))


def _ridge() -> Iterator[Claim]:
    published = (
        (0.001, 373.3, 0.05, 1289, 0.31775),
        (0.01, 111.9, 0.05, 387, 1.30875),
        (0.1, 14.37, 5e-3, 50, 2.14473),
    )
    for ridge, kappa, within, steps, rss in published:
        yield Claim(f"ridge {ridge}: κ", kappa, _kappa(ridge=ridge), within)
        yield Claim(f"ridge {ridge}: steps", steps, _stepped(basis="raw", ridge=ridge))
        yield Claim(
            f"ridge {ridge}: residual sum of squares", rss, _solved(basis="raw", ridge=ridge)[1], 5e-6
        )
    wiggly = {"degree": 9, "points": 10, "noise": 0.3}
    crawl = _run(basis="raw", alpha="1/L", tol=0, **wiggly)
    for step, error in ((10, 0.0386), (1000, 0.0160), (10**6, 0.0681)):
        yield Claim(f"degree 9: true error at step {count(step)}", error, crawl.at(step).true_error, 5e-5)
    yield Claim("degree 9: true error of the exact fit", 0.2148, _run(**wiggly).at(1).true_error, 5e-5)


def _floors() -> Iterator[Claim]:
    published = (0.1, 1, 1.648e-4), (0.1, 8, 1.809e-5), (0.05, 8, 8.591e-6), (0.1, 32, 4.466e-6)
    for alpha, size, floor in published:
        run = _run(basis="standardized", alpha=alpha, batch_size=size)
        within = 5e-4 * 10 ** math.floor(math.log10(floor))
        yield Claim(f"noise floor, α = {alpha}, batch {size}", floor, run.noise_floor, within)
    run = _run(basis="standardized", alpha=0.1, batch_size=8)
    gaps = run.coordinates.gaps(run.optimizer().walk(42_000).positions[2000:])
    yield Claim("noise floor, α = 0.1, batch 8: mean of 40,000 steps", 1.809e-5, float(gaps.mean()), 1e-6)


def _curved() -> Iterator[Claim]:
    logistic, valley = {"problem": "logistic"}, {"problem": "rosenbrock"}
    yield Claim("logistic: least loss", 0.4858784387, _run(**logistic).objective.least_loss, 5e-11)
    published = (
        ("raw", 6485.9, 0.05, 62_969),
        ("centered", 2.6822, 5e-5, 40),
        ("standardized", 2.4137, 5e-5, 18),
    )
    for basis, kappa, within, steps in published:
        yield Claim(f"logistic, {basis}: κ at the minimum", kappa, _kappa(basis, **logistic), within)
        yield Claim(f"logistic, {basis}: steps at 1/L", steps, _stepped(basis=basis, alpha="1/L", **logistic))
        yield Claim(f"logistic, {basis}: Newton steps", 4, _stepped(basis=basis, method="newton", **logistic))
    start = _run(method="newton", **valley).at(0).curvature
    yield Claim("Rosenbrock: κ at the start", 63.7, start.kappa if start else None, 0.05)
    yield Claim("Rosenbrock: κ at the minimum", 2508.01, _kappa(**valley), 5e-3)
    for method, steps in (("gd", 11_095), ("heavy-ball", 1005), ("newton", 19)):
        yield Claim(
            f"Rosenbrock, {method}: steps", steps, _stepped(method=method, alpha=0.001, beta=0.9, **valley)
        )


def recount() -> list[Claim]:
    return [*_one_fit(), *_bowl(), *_elsewhere(), *_ridge(), *_floors(), *_curved()]
