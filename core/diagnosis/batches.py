"""What minibatches add: rows that force the rate down, a lower limit, and a floor of noise."""

from dataclasses import dataclass, replace

import numpy as np

from condtui.core.diagnosis.counts import NEAR
from condtui.core.diagnosis.remedies import Remedies, Remedy, safe_L, safe_rate
from condtui.core.runs import start
from condtui.core.tables import Table
from condtui.core.text import rounded_down

_MOST_ROWS = 3
# Rows are named if batches cost this factor of the rate, and the rows are this many times the mean in size.
_FORCED, _OUTLYING = 1.5, 3.0


@dataclass(frozen=True)
class OutlyingRow:
    row: int  # as the table's owner would count
    column: str  # the one in which it lies furthest out
    deviations: float


@dataclass(frozen=True)
class BatchNoise:
    limit: float  # of the rate
    limit_is_exact: bool  # if not, rates up to it are stable, and higher ones may be
    hovers: float | None  # how far above the best loss a constant rate stays, as a share of it
    steady_rate: float  # one that stays within 1% of it


def batch_noise(remedy: Remedy) -> BatchNoise:
    assert remedy.batch_size
    run, objective, bowl = (
        start(replace(remedy.recipe, batch_size=remedy.batch_size)),
        remedy.recipe.objective,
        remedy.bowl,
    )
    limit = run.edge or 2 / safe_L(objective, remedy.batch_size)
    if bowl is None or remedy.near_best is None or remedy.alpha >= limit:
        return BatchNoise(limit, run.edge is not None, None, remedy.alpha)
    floor = run.noise_floor
    if floor is None:  # the rows' gradients then scatter about as a well-specified model's would
        scatter = 1.0 if remedy.fit.classes else 2 * objective.least_loss
        felt = np.maximum(bowl.eigenvalues - bowl.depth * remedy.recipe.ridge, 0)
        floor = (
            remedy.alpha
            / (2 * remedy.batch_size)
            * scatter
            * float(np.sum(felt / (2 - remedy.alpha * bowl.eigenvalues)))
        )
    share = floor / objective.least_loss
    steady = rounded_down(remedy.alpha * NEAR / share, 2) if share > NEAR else remedy.alpha
    return BatchNoise(limit, run.edge is not None, share, steady)


def outlying_rows(table: Table, remedies: Remedies) -> list[OutlyingRow]:
    """Those that hold the recommended rate well below the full batch's, the largest first."""
    best = remedies.recommended
    if not best.batch_size or safe_rate(best.recipe.objective, None) < _FORCED * best.alpha:
        return []
    sizes = best.fit.data.row_sizes(best.fit.factor)
    largest = np.argsort(-sizes, kind="stable")[:_MOST_ROWS]
    largest = largest[sizes[largest] >= max(sizes.max() / 2, _OUTLYING * sizes.mean())]
    scores = remedies.in_basis("standardized").fit.columns(remedies.data.read_values()[largest, :-1])
    # Some row is always the largest. It is to blame only if normal columns would not reach so far.
    by_chance = np.sqrt(2 * np.log(len(sizes) * scores.shape[1])) + 0.5
    numbers = largest + 1 if table.row_numbers is None else table.row_numbers[largest]
    return [
        OutlyingRow(int(row), remedies.design.names[at], float(score[at]))
        for row, score, at in zip(numbers, scores, np.abs(scores).argmax(axis=1), strict=True)
        if abs(score[at]) > by_chance
    ]
