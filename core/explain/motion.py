"""What each direction of a run is doing."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from condtui.core.arrays import Bools, Floats
from condtui.core.names import shortened
from condtui.core.objectives.quadratic import Quadratic
from condtui.core.runs import Run

_SHORT_RUN = 20  # steps


class Motion(StrEnum):
    DIVERGES = "diverges"
    RINGS = "rings"
    BOUNCES = "bounces"
    CRAWLS = "crawls"
    FALLS = "falls"
    CLIMBS = "climbs"  # for a while, under a method with no fixed factors


class Directions(NamedTuple):
    """A run's error at one step, along the directions that its method feels."""

    bowl: Quadratic
    errors: Floats
    motions: Sequence[Motion | None]
    pacing: Bools  # those that are known to set the pace


def directions_at(run: Run, step: int) -> Directions | None:
    """None where the directions are not known."""
    snapshot, felt = run.at(step), run.coordinates.felt
    if run.modes and felt:
        return Directions(felt, snapshot.positions[-1], motions(run), slowest(run))
    bowl, errors, factors = snapshot.bowl, snapshot.errors, snapshot.factors
    if bowl is None or errors is None or factors is None:
        return None
    # With no fixed factors, say what the latest step did. A short run has no habits to name.
    cases = [np.isnan(factors) | run.over_by(_SHORT_RUN), factors < 0, factors > 1, factors >= 0.9]
    order = [None, Motion.BOUNCES, Motion.CLIMBS, Motion.CRAWLS, Motion.FALLS]
    kinds = [order[index] for index in np.select(cases, range(4), 4)]
    return Directions(bowl, errors, kinds, np.zeros(len(errors), bool))


def slowest(run: Run) -> Bools:
    """The directions that set the pace of a closed form. The tuned α ties the steepest with the flattest."""
    assert run.modes is not None
    rates = run.modes.log_rates
    return rates >= rates.max() - 1e-3 * abs(rates.max())


def motions(run: Run) -> list[Motion]:
    """One for each direction of a closed form."""
    modes = run.modes
    assert modes is not None
    cases = [
        run.unstable & (modes.log_rates > 0),
        # It rings only if it swings through a good part of a turn before it has died away.
        (modes.angles > -modes.log_rates / 2) & (modes.log_rates > np.log(0.3)),
        modes.factors <= -0.1,
        (modes.factors >= 0.9) | (slowest(run) & (modes.factors >= 0.1) & (run.beta == 0)),
    ]
    order = list(Motion)
    return [order[index] for index in np.select(cases, range(4), 4)]


def steepness(bowl: Quadratic, index: int) -> str:
    """'flat', 'steep', or 'middle'; nothing when all directions are alike."""
    if bowl.kappa < 1 + 1e-9:
        return ""
    return {0: "flat", len(bowl.eigenvalues) - 1: "steep"}.get(index, "middle")


def in_columns(bowl: Quadratic, index: int, most: int = 3) -> str:
    """A direction by the columns that carry it, such as 't − t^2'."""
    parts = bowl.directions[:, index]
    largest = np.argsort(-np.abs(parts), kind="stable")
    carrying = [column for column in largest if abs(parts[column]) >= 0.35 * abs(parts[largest[0]])]
    first, *rest = sorted(carrying[:most])
    text = shortened(bowl.names[first], 18)
    for column in rest:
        text += f" {'+' if parts[column] * parts[first] > 0 else '−'} {shortened(bowl.names[column], 18)}"
    return text + " …" if len(carrying) > most else text
