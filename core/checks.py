"""The lesson's published numbers, recounted by plain stepping."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from condtui.core.explain.fitted import solved
from condtui.core.lineup import race
from condtui.core.problems import design_of, quadratic_of
from condtui.core.run import Run
from condtui.core.settings import Settings

_GIVE_UP = 100_000


@dataclass(frozen=True)
class Check:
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
    """One step at a time, with nothing taken from the forecast."""
    run = _run(**options)
    optimizer = run.optimizer()
    while run.gauge(run.coordinates.errors(optimizer.state[0])) > run.recipe.tol:
        if optimizer.step == _GIVE_UP:
            return None
        optimizer.advance()
    return optimizer.step


def _kappa(basis: str = "raw", **options: object) -> float:
    return quadratic_of(Settings(**options), basis).kappa


def _one_fit() -> Iterator[Check]:
    for basis, kappa, steps in (("raw", 504.540, 1742), ("standardized", 60.813, 147), ("orthonormal", 1, 1)):
        yield Check(f"fit, {basis}: κ", kappa, _kappa(basis), 5e-4)
        yield Check(f"fit, {basis}: steps", steps, _stepped(basis=basis))
    settings, fitted = Settings(), {}
    design = design_of(settings, "raw")
    assert design is not None
    for basis in ("raw", "centered", "standardized", "orthonormal"):
        bowl = quadratic_of(settings, basis)
        fitted[basis], _ = solved(design, bowl)
        rss = float(np.sum((fitted[basis] - design.sample.target) ** 2))
        yield Check(f"fit, {basis}: residual sum of squares", 0.1936196358, rss, 5e-11)
    apart = float(np.ptp(list(fitted.values()), axis=0).max())
    yield Check("fit: largest difference between bases' fitted values", 0, apart, 1e-12)


def _bowl() -> Iterator[Check]:
    descent, momentum = _stepped(kappa=100, method="gd"), _stepped(kappa=100, method="heavy-ball")
    yield Check("bowl, κ = 100: gradient descent steps", 691, descent)
    yield Check("bowl, κ = 100: its textbook count", 691, _run(kappa=100, method="gd").textbook)
    yield Check("bowl, κ = 100: heavy ball steps", 93, momentum)
    yield Check("bowl, κ = 100: its textbook count, heavy ball", 69, _run(kappa=100).textbook)
    yield Check("bowl, κ = 100: heavy ball steps from (1, 0.4)", 90, _stepped(kappa=100, start="1,0.4"))
    yield Check(
        "bowl, κ = 100: times fewer", 7.43, descent / momentum if descent and momentum else None, 5e-3
    )


def _elsewhere() -> Iterator[Check]:
    for multiplier, growth, within in (("2", 1.04, 5e-3), ("10", 12, 0.5), ("1e6", 1.18e11, 5e8)):
        yield Check(
            f"units, t × {multiplier}: growth of κ",
            growth,
            _kappa(units=f"t={multiplier}") / _kappa(),
            within,
        )
    yield Check("units, t × 1e6: κ once standardized", 60.813, _kappa("standardized", units="t=1e6"), 5e-4)
    for angle, kappa, steps in ((0, 1, 1), (45, 100, 691)):
        felt = _run(kappa=100, angle=angle, method="jacobi").coordinates.felt
        yield Check(f"Jacobi at {angle}°: preconditioned κ", kappa, felt.kappa, 1e-9)
        yield Check(f"Jacobi at {angle}°: steps", steps, _stepped(kappa=100, angle=angle, method="jacobi"))


def recount() -> list[Check]:
    return [*_one_fit(), *_bowl(), *_elsewhere()]
