"""The problems, and the quadratic that each basis makes of them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from condtui.core import network
from condtui.core.bases import BASES, LOSSES, custom
from condtui.core.fitting.design import Design, rescaled
from condtui.core.fitting.reduction import Reducer
from condtui.core.progress import Progress
from condtui.core.quadratic import Quadratic
from condtui.core.text import counted, number, plain

if TYPE_CHECKING:
    from condtui.core.settings import Settings
    from condtui.core.tables import Table

_POLYNOMIALS = ("constant", "linear", "quadratic", "cubic")


@dataclass(frozen=True)
class Problem:
    bases: tuple[str, ...]
    defaults: dict[str, object]  # where they differ from the options' own
    title: Callable[["Settings"], str]
    # A problem is either a least-squares fit, with a design in each basis, or a bare quadratic.
    design: Callable[["Settings", str], Design] | None = None
    quadratic: Callable[["Settings"], Quadratic] | None = None
    remarks: Callable[["Settings"], list[str]] = lambda settings: []  # what to know beside any count


@lru_cache(maxsize=8)
def _polynomial(degree: int, points: int, noise: float, seed: int) -> Design:
    random, reducer = np.random.default_rng(seed), Reducer(["t"], "y", degree)
    t = np.linspace(0, 1, points)
    y = 1 + 2 * t - 1.5 * t**2 + random.normal(0, noise, points)
    reducer.add(t[:, None], y)
    return reducer.design(full_rank=True)


def _fit(settings: "Settings", basis: str) -> Design:
    return rescaled(
        _polynomial(settings.degree, settings.points, settings.noise, settings.seed), settings.units
    )


def _fit_title(settings: "Settings") -> str:
    degree = settings.degree
    shape = _POLYNOMIALS[degree] if degree < len(_POLYNOMIALS) else f"degree-{degree}"
    return f"{shape} fit, {counted(settings.points, 'point')}"


@lru_cache(maxsize=4)
def _turned_bowl(kappa: float, scale: float, angle: float, dim: int, start: tuple[float, ...]) -> Quadratic:
    eigenvalues = scale * np.geomspace(1, kappa, dim)
    # Rounding makes right angles exact, so that they leave the Hessian diagonal.
    cos, sin = (0.0 if abs(x) < 1e-15 else x for x in (np.cos(np.radians(angle)), np.sin(np.radians(angle))))
    directions = np.eye(dim)
    directions[np.ix_([0, -1], [0, -1])] = [[cos, -sin], [sin, cos]]
    weights = np.array(start) if start else directions.sum(axis=1)
    errors = directions.T @ weights if start else np.ones(dim)
    factor = np.sqrt(eigenvalues)[:, None] * directions.T
    names = tuple(f"w{index + 1}" for index in range(dim))
    return Quadratic(names, factor, eigenvalues, directions, np.eye(dim), weights, np.zeros(dim), errors)


def _bowl(settings: "Settings") -> Quadratic:
    assert settings.kappa is not None
    return _turned_bowl(settings.kappa, settings.scale, settings.angle, settings.dim, settings.start)


def _bowl_title(settings: "Settings") -> str:
    turned = f" at {number(settings.angle)}°" if settings.angle else ""
    return f"bowl{turned}" + (f", {settings.dim} dimensions" if settings.dim > 2 else "")


def _network(settings: "Settings", basis: str) -> Design:
    return network.readout(basis, settings.depth, settings.width, settings.seed)


def read_table(settings: "Settings", progress: Progress | None = None, reread: bool = False) -> "Table":
    # pandas takes longer to import than the app to start.
    from condtui.core.tables import TableRequest, table_of

    request = TableRequest(
        settings.data,
        settings.target,
        settings.features,
        settings.degree,
        settings.no_intercept,
        settings.sheet,
    )
    return table_of(request, progress, reread)


def _table(settings: "Settings", basis: str) -> Design:
    return rescaled(read_table(settings).design, settings.units)


_THREE_BASES = ("raw", "standardized", "orthonormal")

PROBLEMS: dict[str, Problem] = {
    "fit": Problem(tuple(BASES), {"basis": _THREE_BASES, "degree": 2}, _fit_title, design=_fit),
    "bowl": Problem(
        ("raw",),
        {"basis": ("raw",), "method": ("gd", "heavy-ball"), "stop": "distance", "kappa": 23.841},
        _bowl_title,
        quadratic=_bowl,
    ),
    "network": Problem(
        tuple(network.LAYERS),
        {"basis": tuple(network.LAYERS)},
        lambda settings: f"network, depth {settings.depth}, width {settings.width}",
        design=_network,
        remarks=lambda settings: [network.CAVEAT],
    ),
    "table": Problem(
        tuple(BASES),
        {"basis": _THREE_BASES, "degree": 1},
        lambda settings: plain(Path(settings.data).name),
        design=_table,
        remarks=lambda settings: read_table(settings).remarks(),
    ),
}


def remarks(settings: "Settings") -> list[str]:
    return PROBLEMS[settings.problem].remarks(settings)


def design_of(settings: "Settings", basis: str) -> Design | None:
    """The least-squares fit behind a basis; the bowl has none."""
    build = PROBLEMS[settings.problem].design
    return build(settings, basis) if build else None


def units_of(settings: "Settings") -> dict[str, float]:
    """The factor on each rescaled column, under the column's own name."""
    design = design_of(settings, "raw") if settings.units else None
    return design.multipliers(settings.units) if design else {}


def quadratic_of(settings: "Settings", basis: str) -> Quadratic:
    """What a run in this basis descends."""
    build = PROBLEMS[settings.problem].quadratic
    if build:
        return build(settings)
    design = design_of(settings, basis)
    assert design is not None
    # A network's bases are different designs, each taken as it is.
    coordinates = basis if basis in BASES else "raw"
    return _in_basis(design, coordinates, settings.loss, settings.kappa if basis == "custom" else None)


def with_kappa(settings: "Settings", basis: str, kappa: float) -> Quadratic:
    """The same problem, reshaped to this κ."""
    design = design_of(settings, basis)
    if design is None:
        return quadratic_of(settings.change(kappa=kappa), basis)
    return custom(design, kappa).deepened(LOSSES[settings.loss](design.rows))


@lru_cache(maxsize=16)
def _in_basis(design: Design, basis: str, loss: str, kappa: float | None) -> Quadratic:
    return BASES[basis](design, kappa).deepened(LOSSES[loss](design.rows))
