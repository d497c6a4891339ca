"""Everything that `diagnose` finds out about a table."""

from dataclasses import dataclass, replace

from condtui.core.diagnosis.causes import Cause, causes
from condtui.core.diagnosis.dependencies import Dependency, best_conditioned, dependencies
from condtui.core.diagnosis.exact_fit import exact_fit
from condtui.core.diagnosis.remedies import Remedy, recommend, remedies
from condtui.core.diagnosis.snippet import snippet
from condtui.core.errors import InputError
from condtui.core.fitting.design import Design
from condtui.core.linear_run import LinearRun
from condtui.core.problems import design_of, quadratic_of, read_table
from condtui.core.progress import Progress
from condtui.core.settings import Settings
from condtui.core.tables import Table

# A run that needs more steps than this crawls.
CRAWL = 1000


@dataclass(frozen=True)
class Coefficient:
    name: str
    value: float
    unique: bool


@dataclass(frozen=True, eq=False)
class Diagnosis:
    settings: Settings
    table: Table
    design: Design  # the table's, in the units asked for and with the best choice of independent columns
    descent: LinearRun  # on the raw columns, at the learning rate asked about or else the tuned one
    causes: list[Cause]  # the largest first
    dependencies: list[Dependency]
    remedies: list[Remedy]  # the first is to do nothing
    recommended: Remedy
    coefficients: list[Coefficient]
    rss: float
    refined: bool

    @property
    def dependent(self) -> list[str]:
        """The features that take part in an exact dependency."""
        return [each.name for each in self.coefficients[self.design.intercept :] if not each.unique]

    @property
    def verdict(self) -> str:
        """What `descent` does: converges, crawls, stalls or diverges."""
        run = self.descent
        if run.unstable:
            return "diverges"
        if run.forecast is None:
            return "stalls" if run.on_edge or not run.alpha else "crawls"
        return "crawls" if run.forecast > CRAWL else "converges"

    def code(self, ascii_only: bool = False) -> str:
        """numpy that applies the recommended remedy to `data`, and leaves the coefficients in `w`."""
        return snippet(self.settings, self.table, self.recommended, ascii if ascii_only else repr)


def diagnose(settings: Settings, progress: Progress | None = None) -> Diagnosis:
    """Read the table that the settings name, as it is now, and explain its κ."""
    if settings.problem != "table":
        raise InputError("Only a table can be diagnosed. Name its file with data.")
    if not settings.tol:
        raise InputError("tol 0 never stops, which leaves no steps to forecast. Give a tol above 0.")
    table = read_table(settings, progress, reread=True)
    design = design_of(settings, "raw")
    assert design is not None
    if settings.degree == 1:  # among powers it is the highest that go, so that the rest have no gaps
        design = best_conditioned(design)
    kappas = (quadratic_of(settings, basis).kappa for basis in ("raw", "centered", "standardized"))
    found = causes(design, *kappas)
    options = remedies(settings, design, found)
    descent = options[0].run
    if settings.alpha is not None:
        descent = LinearRun(replace(descent.recipe, alpha=settings.alpha))
    exact, fit = dependencies(design), exact_fit(table, design.independent)
    entangled = {name for each in exact for name in (each.column, *each.terms)}
    entangled |= {design.names[0] for each in exact if each.constant}
    units = design.multipliers(settings.units)
    coefficients = [
        Coefficient(name, float(value) / units.get(name, 1), name not in entangled)
        for name, value in zip(design.names, fit.coefficients, strict=True)
    ]
    best = recommend(options, found, design.rows)
    return Diagnosis(
        settings, table, design, descent, found, exact, options, best, coefficients, fit.rss, fit.refined
    )
