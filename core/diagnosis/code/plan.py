"""What the printed code has to do, whichever library it is written for."""

import math
from dataclasses import dataclass

from condtui.core.diagnosis.findings import Findings

# The loop outlasts the forecast by this factor, so that it also serves other rows of the same kind.
_MARGIN = 1.5
# Under a decaying rate, the noise that is left shrinks with the rows drawn for each weight.
_DRAWS_A_WEIGHT, _DECAY_MARGIN = 2000, 4
_ENDLESS = 10**9


@dataclass(frozen=True)
class Plan:
    classes: int  # 0 for least squares
    intercept: bool
    basis: str  # raw, centered, standardized or orthonormal
    ridge: float
    loss: str  # its scale, for least squares
    rate: float
    momentum: float
    steps: int
    batch_size: int | None
    rows: int
    weights: int
    kappa: float  # of the standardized columns, which a direct solver sees

    @property
    def epochs(self) -> int:
        assert self.batch_size
        return -(-self.steps // max(1, self.rows // self.batch_size))


def plan_of(found: Findings) -> Plan:
    remedy = found.options.follow_up or found.recommended
    recipe, weights = remedy.recipe, len(remedy.recipe.objective.names)
    exacting = remedy if recipe.tol <= 1e-6 else remedy.changed(tol=1e-6)
    if found.batch_size and remedy.near_best:
        steps = max(_DECAY_MARGIN * remedy.near_best.size, _DRAWS_A_WEIGHT * weights / found.batch_size)
    else:
        steps = _MARGIN * exacting.right_weights.size * (2 if found.batch_size else 1)
    return Plan(
        classes=len(found.table.classes),
        intercept=found.design.intercept,
        basis=recipe.basis,
        ridge=recipe.ridge,
        loss=found.asked.loss,
        rate=remedy.alpha,
        momentum=remedy.run.beta,
        steps=math.ceil(min(steps, _ENDLESS)),
        batch_size=found.batch_size,
        rows=found.design.rows,
        weights=weights,
        kappa=found.options.columns("standardized").kappa,
    )
