"""Where κ comes from: how it answers to a column's units, the bowl's angle, or a network's depth."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from condtui.core import limits
from condtui.core.explain.scaling import Points
from condtui.core.fitting.design import rescaled
from condtui.core.names import shortened
from condtui.core.objectives.bases import BASES
from condtui.core.objectives.quadratic import Quadratic
from condtui.core.problems import objective_of, units_of
from condtui.core.settings import Settings


@dataclass(frozen=True)
class Sweep:
    title: str
    moral: str
    values: tuple[float, ...]
    logarithmic: bool
    unit: str
    current: float
    rest: Settings  # with the swept option taken out, so that moving it leaves the sweep the same
    column: str
    bowls: Callable[[Settings, str, float], dict[str, Quadratic]]


def _by_units(settings: Settings, column: str, factor: float) -> dict[str, Quadratic]:
    fit = objective_of(settings, "raw").fit
    assert fit is not None
    design = fit.design
    scaled = rescaled.__wrapped__(design, ((column, factor),))
    return {"raw": BASES["raw"](scaled, None), "standardized": BASES["standardized"](scaled, None)}


def quadratic_of(settings: Settings, basis: str) -> Quadratic:
    bowl = objective_of(settings, basis).at_minimum
    assert bowl is not None
    return bowl


def _by_angle(settings: Settings, column: str, angle: float) -> dict[str, Quadratic]:
    bowl = quadratic_of(settings.change(angle=angle), "raw")
    return {"gd": bowl, "jacobi": bowl.preconditioned}


def _by_depth(settings: Settings, column: str, depth: float) -> dict[str, Quadratic]:
    return {kind: quadratic_of(settings.change(depth=depth), kind) for kind in settings.bases}


def sweep_for(settings: Settings, column: str) -> Sweep:
    """The sweep that suits the problem. `column` is the one whose units change."""
    rest = settings.change(alpha=None, beta=None, method=None, stop=None, tol=None)
    if settings.problem == "bowl":
        moral = "A step size for each coordinate mends scale, and cannot mend correlation."
        angles = (0, 1, 2, 3, 5, 7, 10, 15, 20, 30, 45)
        values = tuple(sorted({*angles, *(90 - angle for angle in angles)}))
        title = "κ against the bowl's angle"
        turned = settings.angle if settings.angle == 90 else settings.angle % 90
        return Sweep(title, moral, values, False, "°", turned, rest.change(angle=None), "", _by_angle)
    if settings.problem == "network":
        depths = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, limits.DEPTH)
        top = next(depth for depth in depths if depth >= max(32, settings.depth))
        values = tuple(sorted({settings.depth, *(depth for depth in depths if depth <= top)}))
        title = f"κ against depth, seed {settings.seed}"
        return Sweep(title, "", values, False, "", settings.depth, rest.change(depth=None), "", _by_depth)
    others = units_of(settings)
    current = abs(others.pop(column, 1.0))
    decades = max(6, int(np.ceil(abs(np.log10(current)))))
    rest = rest.change(units=others or None, kappa=None, basis=None)
    moral = "κ comes to grow as the square of the factor; standardizing undoes it."
    values = tuple(np.logspace(-decades, decades, 25).tolist())
    return Sweep(
        f"κ against the units of {shortened(column, 24)}",
        moral,
        values,
        True,
        "×",
        current,
        rest,
        column,
        _by_units,
    )


def kappas(
    bowls: Callable[[Settings, str, float], dict[str, Quadratic]],
    settings: Settings,
    column: str,
    values: tuple[float, ...],
) -> Iterator[dict[str, Points]]:
    """κ at each value, leaving out any that double precision cannot tell."""
    found: dict[str, Points] = {}
    for value in values:
        for name, bowl in bowls(settings, column, value).items():
            if bowl.known_kappa is not None:
                found = found | {name: (*found.get(name, ()), (value, bowl.known_kappa))}
        yield found
