"""Where κ comes from: how it answers to a column's units, the bowl's angle, or a network's depth."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from math import ceil, log10

import numpy as np

from condtui.core import limits
from condtui.core.errors import InputError
from condtui.core.explain.scaling import Pairs
from condtui.core.fitting.design import Design, rescaled
from condtui.core.names import shortened
from condtui.core.objectives.bases import BASES
from condtui.core.objectives.quadratic import Quadratic
from condtui.core.problems import objective_of, units_of
from condtui.core.settings import Settings

Bowls = Callable[[Settings, str, float], dict[str, Quadratic | None]]
# None of these changes a sweep, so they are taken out of the settings that it is kept under. The batch
# size and the methods stay, since a table would be read again without them.
_IGNORED = ("alpha", "beta", "stop", "tol", "max_steps", "schedule", "ridge")
_ANGLES = (0, 1, 2, 3, 5, 7, 10, 15, 20, 30, 45)
_DEPTHS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, limits.DEPTH)


@dataclass(frozen=True)
class Sweep:
    title: str
    across: str  # what the values are
    moral: str
    values: tuple[float, ...]
    current: float
    bowls: Bowls  # by the name of a basis or of a method, at one value
    rest: Settings  # with the swept option taken out, so that moving it leaves the sweep the same
    column: str = ""
    unit: str = ""
    logarithmic: bool = False


def sweep_for(settings: Settings, column: str = "") -> Sweep | None:
    """The sweep that the problem declares, if any. `column` is the one whose units change."""
    build = {"angle": _of_angle, "depth": _of_depth, "units": _of_units}.get(settings.definition.swept)
    return build(settings, settings.change(**dict.fromkeys(_IGNORED)), column) if build else None


def kappas(
    bowls: Bowls, rest: Settings, column: str, values: tuple[float, ...]
) -> Iterator[dict[str, Pairs]]:
    """κ at each value, leaving out any that double precision cannot tell."""
    found: dict[str, Pairs] = {}
    for value in values:
        for name, bowl in bowls(rest, column, value).items():
            if bowl and bowl.known_kappa is not None:
                found = found | {name: (*found.get(name, ()), (value, bowl.known_kappa))}
        yield found


def _of_angle(settings: Settings, rest: Settings, column: str) -> Sweep:
    return Sweep(
        "κ against the bowl's angle",
        "angle",
        "A step size for each coordinate mends scale, and cannot mend correlation.",
        tuple(sorted({*_ANGLES, *(90 - angle for angle in _ANGLES)})),
        settings.angle if settings.angle == 90 else settings.angle % 90,
        _by_angle,
        rest.change(angle=None),
        unit="°",
    )


def _by_angle(settings: Settings, column: str, angle: float) -> dict[str, Quadratic | None]:
    bowl = objective_of(settings.change(angle=angle), "raw").at_minimum
    return {"gd": bowl, "jacobi": bowl and bowl.preconditioned}


def _of_depth(settings: Settings, rest: Settings, column: str) -> Sweep:
    top = next(depth for depth in _DEPTHS if depth >= max(32, settings.depth))
    return Sweep(
        f"κ against depth, seed {settings.seed}",
        "depth",
        "This is the last layer's κ before training, and not that of a whole training run.",
        tuple(sorted({settings.depth, *(depth for depth in _DEPTHS if depth <= top)})),
        settings.depth,
        _by_depth,
        rest.change(depth=None),
    )


def _by_depth(settings: Settings, column: str, depth: float) -> dict[str, Quadratic | None]:
    bowls = {}
    for kind in settings.bases:
        with suppress(InputError):  # at a small gain, nothing reaches the top of a deep stack
            bowls[kind] = objective_of(settings.change(depth=depth), kind).at_minimum
    return bowls


def _design(settings: Settings) -> Design:
    fit = objective_of(settings, "raw").fit
    assert fit is not None
    return fit.design


def _of_units(settings: Settings, rest: Settings, column: str) -> Sweep | None:
    others, features = units_of(settings), _design(settings).features
    if not features:
        return None
    column = column or next(iter(others), features[0])
    current = abs(others.pop(column, 1.0))
    decades = max(6, ceil(abs(log10(current))))
    return Sweep(
        f"κ against the units of {shortened(column, 24)}",
        "factor on the column",
        "κ comes to grow as the square of the factor; standardizing undoes it.",
        tuple(np.logspace(-decades, decades, 25).tolist()),
        current,
        _by_units,
        rest.change(units=others or None, kappa=None, basis=None),
        column,
        "×",
        logarithmic=True,
    )


def _by_units(settings: Settings, column: str, factor: float) -> dict[str, Quadratic | None]:
    scaled = rescaled.__wrapped__(_design(settings), ((column, factor),))
    return {basis: BASES[basis](scaled, None) for basis in ("raw", "standardized")}
