"""What could be done about κ, what each would cost in steps and in fit, and which to choose."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from condtui.core.diagnosis.causes import Cause, Collinearity, causes
from condtui.core.diagnosis.counts import StepCount, steps_at_worst, steps_of, steps_to_near_best
from condtui.core.diagnosis.dependencies import best_conditioned
from condtui.core.diagnosis.dropping import least_missed, without
from condtui.core.diagnosis.ridge import RidgePath
from condtui.core.fitting.reduction import ROUNDING
from condtui.core.objectives.bases import BASES
from condtui.core.objectives.fit import Dataset, Fit
from condtui.core.objectives.logistic import LogLoss
from condtui.core.objectives.objective import Objective
from condtui.core.objectives.quadratic import Quadratic
from condtui.core.optimizers import METHODS
from condtui.core.options.values import StepSize
from condtui.core.problems.linear_model import linear_model
from condtui.core.problems.table import dataset_of
from condtui.core.runs import MUCH, Recipe, Run, start
from condtui.core.settings import Settings
from condtui.core.text import number, rounded_down

# A run crawls if it needs more steps than this. Six digits of every weight take longer than the other rules.
CRAWL = {"weights": 10_000, "loss": 1000, "distance": 1000}
_CRAWL_EPOCHS = 100  # and, since a batch's steps are cheap, more passes over the rows than this
# A ridge changes the model, so it is advised only if it cuts the expected error on new rows to this share.
_PREDICTS_BETTER = 0.98
_RESCALINGS = ("raw", "centered", "standardized")
# So few steps that no further change is worth its trouble.
_QUICK = 100
# A rise in the misfit that is too small to matter, however many rows there are.
_NEGLIGIBLE = 0.001


def safe_L(objective: Objective, batch_size: int | None) -> float:
    """L, or L_B for batches; for the log loss, a bound that holds at any weights."""
    L = objective.coordinates("any").safe_L(batch_size)
    assert L is not None
    return L


def safe_rate(objective: Objective, batch_size: int | None) -> float:
    """Half the limit at most. It is rounded here, so that it runs just as it is printed."""
    return rounded_down((1 + 1e-12) / safe_L(objective, batch_size), 3)


def safe_momentum(rate: float, flattest: float) -> float:
    """The β at which the flattest direction is about to ring. No β makes the safe rate unstable."""
    root = math.sqrt(min(1, rate * flattest))
    brake = max(float(number(root * (2 - root), 2)), 1e-14)
    return round(1 - brake, 2 - math.floor(math.log10(brake)))


@dataclass(frozen=True, eq=False)
class Remedy:
    """With batches, `run` and the counts are of the mean path, which is the full batch's at the same rate."""

    basis: str  # also reduced and ridge, which are standardized with fewer columns or with a penalty
    recipe: Recipe
    batch_size: int | None
    baseline: float | None  # the misfit of the model as it was asked for
    dropped: tuple[str, ...] = ()

    @cached_property
    def run(self) -> Run:
        return start(self.recipe)

    @property
    def method(self) -> str:
        return self.recipe.method

    @property
    def alpha(self) -> float:
        assert self.run.alpha is not None
        return self.run.alpha

    @property
    def fit(self) -> Fit:
        assert self.recipe.objective.fit is not None
        return self.recipe.objective.fit

    @property
    def bowl(self) -> Quadratic | None:
        """At the minimum, if there is one."""
        return self.recipe.objective.at_minimum

    @property
    def kappa(self) -> float:
        return self.bowl.kappa if self.bowl else math.inf

    @cached_property
    def steps(self) -> StepCount:
        """To the rule and the tolerance that were asked for."""
        if not self.fit.design.target:
            return steps_at_worst(self.run, self.recipe.tol ** (0.5 if self.recipe.stop == "loss" else 1))
        return steps_of(self.run) if self.bowl else StepCount(None)

    @cached_property
    def near_best(self) -> StepCount | None:
        return steps_to_near_best(self.recipe)

    @cached_property
    def right_weights(self) -> StepCount:
        return self.steps if self.recipe.stop == "weights" else self.changed(stop="weights").steps

    @property
    def crawls(self) -> bool:
        epoch = self.fit.design.rows / self.batch_size if self.batch_size else 1
        return self.steps.size > max(CRAWL[self.recipe.stop], _CRAWL_EPOCHS * epoch)

    @property
    def misfit(self) -> float | None:
        return misfit_of(self.recipe.objective)

    @cached_property
    def cost(self) -> float | None:
        """How much the misfit rises, as a share. None where there is none to compare with."""
        design, misfit = self.fit.design, self.misfit
        if misfit is None or self.baseline is None:
            return None
        size = 1.0 if self.fit.classes else design.rows * float(design.projection @ design.projection)
        rise, rounding = misfit - self.baseline, ROUNDING**2 * size  # a perfect fit's squares
        if abs(rise) <= rounding + 1e-10 * self.baseline:
            return 0.0
        return rise / self.baseline if self.baseline > rounding else None

    @property
    def rss_increase(self) -> float | None:
        return None if self.fit.classes else self.cost

    def changed(self, **changes: object) -> "Remedy":
        return replace(self, recipe=replace(self.recipe, **changes))  # type: ignore[arg-type]

    def with_momentum(self) -> "Remedy":
        assert self.bowl is not None
        return self.changed(solver=METHODS["heavy-ball"], beta=safe_momentum(self.alpha, self.bowl.m))


def misfit_of(objective: Objective) -> float | None:
    """At the minimum and without the penalty: the residual sum of squares, or the mean log loss."""
    assert objective.fit is not None
    if isinstance(objective, LogLoss):
        return objective.lowest.log_loss if objective.has_minimum else None
    return objective.fit.rss(objective.fit.exact)


class Remedies:
    """Each is worked out when it is first asked for, since a logistic one may need a fit of its own."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self.ridge, self.data = settings, settings.ridge[0], dataset_of(settings)
        design, size = self.data.design, settings.batch_size[0]
        self.batch_size = size if size and size < design.rows else None
        asked = self._objective(self.data, "raw", self.ridge)
        self._baseline, self.separable = misfit_of(asked), not asked.has_minimum
        self.wide = len(design.names) > design.rank >= design.rows
        # Among powers it is the highest that go, so that the rest have no gaps.
        self.design = best_conditioned(design) if settings.degree == 1 and not self.wide else design
        self._by_basis: dict[str, Remedy] = {}

    def _objective(self, data: Dataset, basis: str, ridge: float) -> Objective:
        # With the arguments that a race gives, so that the two share one cached objective.
        return linear_model(data, basis, ridge, self._settings.loss, None, ())

    def columns(self, basis: str) -> Quadratic:
        """The bowl that the columns alone make, whatever the loss."""
        bowl = self._objective(self._columns_alone, basis, 0.0).at_minimum
        assert bowl is not None
        return bowl

    @cached_property
    def _columns_alone(self) -> Dataset:
        return replace(self.data, classes=()) if self.data.classes else self.data

    @cached_property
    def causes(self) -> list[Cause]:
        raw, centered, standardized = (self.columns(basis).kappa for basis in _RESCALINGS)
        return causes(self.design, raw, centered, standardized, with_groups=not self.wide)

    def in_basis(self, basis: str) -> Remedy:
        if basis not in self._by_basis:
            dropped = self.design.redundant if basis == "orthonormal" and not self.wide else ()
            self._by_basis[basis] = self._remedy(basis, self.data, self.ridge, dropped)
        return self._by_basis[basis]

    def _remedy(self, name: str, data: Dataset, ridge: float, dropped: tuple[str, ...] = ()) -> Remedy:
        basis, settings = name if name in BASES else "standardized", self._settings
        objective = self._objective(data, basis, ridge)
        rate = StepSize(safe_rate(objective, self.batch_size))
        recipe = Recipe(basis, objective, METHODS["gd"], rate, None, settings.stop, settings.tol, ridge=ridge)
        return Remedy(name, recipe, self.batch_size, self._baseline, dropped)

    @cached_property
    def rescalings(self) -> list[Remedy]:
        """From the simplest. Without an intercept, centering would change the model."""
        return [self.in_basis(basis) for basis in _RESCALINGS if self.design.intercept or basis != "centered"]

    @cached_property
    def reduced(self) -> Remedy | None:
        if self.wide or self.separable:
            return None
        dropped = self.design.redundant
        # Dropping one power from among the others would leave a model that nobody asked for.
        if not dropped and self._settings.degree == 1 and self.design.target:
            dropped = least_missed(self.design, self.causes)
        return self._remedy("reduced", without(self.data, dropped), self.ridge, dropped) if dropped else None

    @cached_property
    def _path(self) -> RidgePath:
        return RidgePath(self.design, self.columns("standardized"))

    @cached_property
    def penalized(self) -> Remedy | None:
        collinear = any(isinstance(cause, Collinearity) for cause in self.causes)
        if self.ridge or not self.design.target:
            return None
        if not (collinear or self.wide or self.design.redundant or self.in_basis("standardized").crawls):
            return None
        return self._remedy("ridge", self.data, self._advisable_ridge)

    @cached_property
    def _advisable_ridge(self) -> float:
        """For classes it is scikit-learn's own default, C = 1."""
        return float(number(1 / self.design.rows, 3)) if self.data.classes else self._path.advisable()

    @cached_property
    def recommended(self) -> Remedy:
        """The simplest that does not crawl, and does not spoil the fit.

        Momentum is never it, since it removes no cause. Nor is whitening under a penalty, or for classes,
        which libraries penalize by default: it would spread the penalty over directions that are only noise.
        """
        if (self.separable or self.wide) and self.penalized:
            return self.penalized
        # Every exact dependency goes, since that costs nothing.
        best = self.reduced if self.design.redundant and not self.ridge and self.reduced else self._simplest()
        if self.ridge or not best.crawls:
            return best
        if self.reduced and not self.reduced.crawls and self._spares_the_fit(self.reduced):
            return self.reduced
        if self.design.target and self._ridge_pays(best) and self.penalized:
            return self.penalized
        return best if self.data.classes else self.in_basis("orthonormal")

    def _ridge_pays(self, unpenalized: Remedy) -> bool:
        """Whether the flat directions that it gives up hold little but noise."""
        if not self.data.classes:
            return self._path.error(self._advisable_ridge) < _PREDICTS_BETTER * self._path.error(0)
        if unpenalized.bowl and self._advisable_ridge < unpenalized.bowl.m / 10:
            return False  # it is too slight to speed anything up
        assert self.penalized and self.penalized.misfit is not None and self._baseline is not None
        # By Akaike's criterion, the unpenalized loss flatters itself by 1/n for each free weight.
        flattery = self.design.rank * (len(self.data.classes) - 1) / self.design.rows
        return self.penalized.misfit - self._baseline <= flattery

    def _simplest(self) -> Remedy:
        """The first rescaling on which standardizing would not improve much."""
        *simpler, standardized = self.rescalings
        for each in simpler:
            near_enough = each.steps.steps is not None and each.steps.steps <= max(
                _QUICK, MUCH * standardized.steps.size
            )
            if near_enough and (standardized.crawls or not each.crawls):
                return each
        return standardized

    def _spares_the_fit(self, reduced: Remedy) -> bool:
        """By Akaike's criterion, a column that gains less than this only fits noise."""
        noise = len(reduced.dropped) / self.design.rows
        noise *= 1 / self._baseline if self.data.classes and self._baseline else 2
        return reduced.cost is not None and reduced.cost <= max(_NEGLIGIBLE, noise)

    @cached_property
    def follow_up(self) -> Remedy | None:
        """Momentum on top of the recommended remedy, where that still crawls."""
        best = self.recommended
        return best.with_momentum() if best.crawls and best.bowl and not self.batch_size else None

    def __iter__(self) -> Iterator[Remedy]:
        """The table as it is, and then each remedy from the simplest to the bound."""
        for remedy in filter(None, [*self.rescalings, self.reduced, self.penalized]):
            yield remedy
            if self.follow_up and remedy is self.recommended:
                yield self.follow_up
            # No safe rate is known for momentum on batches.
            elif remedy.basis in ("raw", "standardized") and remedy.bowl and not self.batch_size:
                yield remedy.with_momentum()
        yield self.in_basis("orthonormal")
