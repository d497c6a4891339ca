"""What could be done about κ, what each would cost in steps, and which to choose."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from condtui.core import bases
from condtui.core.diagnosis.causes import HARMLESS, Cause, Collinearity
from condtui.core.fitting.design import Design
from condtui.core.fitting.reduction import ROUNDING, triangle_of
from condtui.core.linear_run import LinearRun
from condtui.core.problems import quadratic_of
from condtui.core.run import Recipe
from condtui.core.settings import Settings

# Belsley's mark of a serious near-dependency is a condition index of 30, and κ is its square.
SERIOUS = 900.0
# A rise in the residual sum of squares that is too small to matter, however many rows there are.
_NEGLIGIBLE = 0.01


@dataclass(frozen=True, eq=False)
class Remedy:
    run: LinearRun  # tuned
    dropped: tuple[str, ...] = ()
    rss_increase: float = 0.0  # as a share of the full fit's

    @property
    def basis(self) -> str:
        return self.run.basis

    @property
    def method(self) -> str:
        return self.run.recipe.method

    @property
    def kappa(self) -> float:
        return self.run.quadratic.kappa


def remedies(settings: Settings, design: Design, causes: Sequence[Cause]) -> list[Remedy]:
    """The table as it is, and then each remedy from the simplest to the bound."""

    def remedy(basis: str, method: str = "gd") -> Remedy:
        bowl = quadratic_of(settings, basis)
        return Remedy(LinearRun(Recipe(basis, bowl, method, stop=settings.stop, tol=settings.tol)))

    found = [remedy("raw"), *[remedy("centered") for _ in range(design.intercept)], remedy("standardized")]
    # Dropping one power from among the others would leave a model that nobody asked for.
    if dropped := design.redundant or (_least_missed(design, causes) if settings.degree == 1 else ()):
        smaller = _without(design, dropped)
        bowl = bases.standardized(smaller).deepened(found[0].run.quadratic.depth)
        run = LinearRun(replace(found[0].run.recipe, basis="reduced", quadratic=bowl))
        found.append(Remedy(run, dropped, _rss_increase(design, smaller)))
    found += [remedy("raw", "heavy-ball"), remedy("standardized", "heavy-ball")]
    return [*found, replace(remedy("orthonormal"), dropped=design.redundant)]


def recommend(options: Sequence[Remedy], causes: Sequence[Cause], rows: int) -> Remedy:
    """The simplest that removes the largest cause and every exact dependency, and leaves nothing serious.

    Momentum is never it: it removes no cause, and its β has to be tuned to a κ that one rarely knows.
    """
    by_basis = {remedy.basis: remedy for remedy in options if remedy.method == "gd"}
    bound, reduced = by_basis["orthonormal"], by_basis.get("reduced")
    collinear = bool(causes) and isinstance(causes[0], Collinearity)
    tolerable = HARMLESS if collinear else SERIOUS
    kinds = {cause.kind for cause in causes}
    fits = []
    if not bound.dropped:
        fits += [by_basis["raw"]] * (not causes)
        if causes and causes[0].kind == "offset" and "scale" not in kinds:
            fits.append(by_basis["centered"])
        fits += [by_basis["standardized"]] * (not collinear)
    # By Akaike's criterion, a column that lowers the squares by less than 2/n of them only fits noise.
    if reduced and reduced.rss_increase <= max(_NEGLIGIBLE, 2 * len(reduced.dropped) / rows):
        fits.append(reduced)
    return next((remedy for remedy in fits if remedy.kappa < tolerable), bound)


def _rss_increase(full: Design, smaller: Design) -> float:
    rounding = ROUNDING**2 * full.rows * float(full.projection @ full.projection)  # a perfect fit's squares
    lost = smaller.rss - full.rss
    return lost / max(full.rss, rounding) if lost > rounding else 0.0


def _least_missed(design: Design, causes: Sequence[Cause]) -> tuple[str, ...]:
    """From each nearly collinear group, the column whose loss would hurt the fit least."""
    groups = [group for cause in causes if isinstance(cause, Collinearity) for group in cause.groups]
    if not groups:
        return ()
    inverse = np.linalg.inv(design.factor / np.linalg.norm(design.factor, axis=0))
    harm = np.abs(inverse @ design.projection) / np.linalg.norm(inverse, axis=1)
    harm_of, dropped = dict(zip(design.names, harm.tolist(), strict=True)), list[str]()
    for group in groups:
        if not any(name in dropped for name in group.proportions):
            dropped.append(min(group.proportions, key=harm_of.__getitem__))
    return tuple(dropped)


def _without(design: Design, dropped: Collection[str]) -> Design:
    """The fit to the other columns, which must be independent. Its sample is not for drawing."""
    kept = [index for index, name in enumerate(design.names) if name not in dropped]
    triangle = triangle_of(np.column_stack([design.factor[:, kept], design.projection]))
    size = len(kept)
    return replace(
        design,
        names=tuple(design.names[index] for index in kept),
        factor=triangle[:size, :size],
        independent=tuple(range(size)),
        projection=triangle[:size, -1],
        rss=design.rss + design.rows * float(np.sum(triangle[size:, -1] ** 2)),
    )
