"""What each direction of a run is doing."""

from enum import StrEnum

import numpy as np

from condtui.core.arrays import Bools, Floats
from condtui.core.linear_run import LinearRun
from condtui.core.names import shortened
from condtui.core.quadratic import Quadratic
from condtui.core.run import Run


class Motion(StrEnum):
    DIVERGES = "diverges"
    RINGS = "rings"
    BOUNCES = "bounces"
    CRAWLS = "crawls"
    FALLS = "falls"
    CLIMBS = "climbs"  # for a while, under a method with no fixed factors


def slowest(run: LinearRun) -> Bools:
    """The directions that set the pace. The tuned α makes the steepest tie with the flattest."""
    return run.modes.log_rates >= run.log_rate - 1e-3 * abs(run.log_rate)


def motions(run: LinearRun) -> list[Motion]:
    """One for each direction that the method feels."""
    modes = run.modes
    cases = [
        run.unstable & (modes.log_rates > 0),
        # It rings only if it swings through a good part of a turn before it has died away.
        (modes.angles > -modes.log_rates / 2) & (modes.log_rates > np.log(0.3)),
        modes.factors <= -0.1,
        (modes.factors >= 0.9) | (slowest(run) & (modes.factors >= 0.1) & (run.beta == 0)),
    ]
    order = list(Motion)
    return [order[index] for index in np.select(cases, range(4), 4)]


def last_factors(run: Run, step: int) -> Floats:
    """What the latest step multiplied each direction's error by; NaN where there is none."""
    with np.errstate(all="ignore"):
        errors = run.coordinates.errors(run.trail(run.clamp(step))[-2:])
        return errors[1] / errors[0] if len(errors) == 2 else errors[0] * np.nan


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
    shown = sorted(carrying[:most])
    text = ""
    for column in shown:
        name = shortened(bowl.names[column], 18)
        joint = " + " if parts[column] * parts[shown[0]] > 0 else " − "
        text += joint * bool(text) + name
    return text + " …" * (len(carrying) > most)
