"""Everything that `diagnose` finds out about a table."""

from functools import cached_property

from condtui.core.diagnosis import coefficients, leaks
from condtui.core.diagnosis.batches import BatchNoise, OutlyingRow, batch_noise, outlying_rows
from condtui.core.diagnosis.coefficients import Coefficient
from condtui.core.diagnosis.counts import NEAR
from condtui.core.diagnosis.dependencies import Dependency, dependencies
from condtui.core.diagnosis.exact_fit import ExactFit, exact_fit
from condtui.core.diagnosis.remedies import Remedies, Remedy, safe_L
from condtui.core.options.values import StepSize
from condtui.core.settings import Settings
from condtui.core.tables import Table


class Findings:
    """What few reports need is worked out only when it is asked for."""

    def __init__(self, asked: Settings, table: Table) -> None:
        self.asked, self.table = asked, table
        self.options = options = Remedies(asked)
        self.ridge, self.batch_size = options.ridge, options.batch_size
        # The table's, in the units asked for and with the best choice of independent columns.
        self.design = options.design
        self.units = dict(table.column_units(asked.units))
        self.causes = options.causes  # the largest first
        self.dependencies = [] if options.wide else dependencies(self.design)
        self.as_it_is, self.recommended = options.in_basis("raw"), options.recommended

    @cached_property
    def descent(self) -> Remedy:
        """Gradient descent on the raw columns, at the learning rate asked about or else the safe one.

        Batches hover at the safe rate on the best of tables, so a lower one is judged if that cures it.
        """
        safe = self.as_it_is
        if self.asked.alpha[0]:
            return safe.changed(alpha=self.asked.alpha[0])
        if self.batch_size and not safe.crawls and (rate := batch_noise(safe).steady_rate) < safe.alpha:
            steady = safe.changed(alpha=StepSize(rate))
            return safe if steady.crawls else steady
        return safe

    @property
    def own_rate(self) -> bool:
        return bool(self.asked.alpha[0])

    @cached_property
    def remedies(self) -> list[Remedy]:
        """The first is to do nothing."""
        return list(self.options)

    @cached_property
    def verdict(self) -> str:
        """What `descent` does: converges, crawls, stalls or diverges."""
        run, noise = self.descent.run, self.noise
        if not run.alpha or (run.on_edge and self.descent.kappa < 1e15):
            return "stalls"
        if self.options.separable or run.unstable:
            return "diverges"
        if noise and run.alpha >= noise.limit:
            return "diverges" if noise.limit_is_exact else "stalls"
        if self.descent.crawls:
            return "crawls"
        return "stalls" if noise and (noise.hovers or 0) > NEAR else "converges"

    @cached_property
    def noise(self) -> BatchNoise | None:
        """That of `descent`."""
        return batch_noise(self.descent) if self.batch_size else None

    @cached_property
    def noise_after(self) -> BatchNoise | None:
        """That of the recommended remedy."""
        return batch_noise(self.recommended) if self.batch_size else None

    @cached_property
    def outlying_rows(self) -> list[OutlyingRow]:
        return outlying_rows(self.table, self.options)

    @property
    def max_stable_alpha(self) -> float:
        """On the raw columns. For classes, every rate below it is stable, and some above it may be."""
        return self.noise.limit if self.noise else 2 / safe_L(self.as_it_is.recipe.objective, None)

    @cached_property
    def _least_squares(self) -> ExactFit:
        fit = exact_fit(self.table, self.design.independent)
        factors = [self.units.get(name, 1.0) for name in self.design.names]
        return ExactFit(fit.coefficients / factors, fit.rss, fit.refined)

    @property
    def _plain_least_squares(self) -> bool:
        return bool(self.table.target) and not (self.ridge or self.table.classes)

    @cached_property
    def coefficients(self) -> list[Coefficient]:
        if not self.table.target:
            return []
        exact = self._plain_least_squares
        values = self._least_squares.coefficients if exact else coefficients.at_minimum(self.options)
        return coefficients.named(
            self.options, values, coefficients.entangled(self.options, self.dependencies)
        )

    @property
    def dependent(self) -> list[str]:
        """The features that take part in an exact dependency."""
        entangled = coefficients.entangled(self.options, self.dependencies)
        return [name for name in self.design.features if name in entangled]

    @property
    def rss(self) -> float | None:
        if self._plain_least_squares:
            return self._least_squares.rss
        return self.as_it_is.misfit if self.table.target and not self.table.classes else None

    @property
    def log_loss(self) -> float | None:
        return self.as_it_is.misfit if self.table.classes else None

    @property
    def refined(self) -> bool:
        return self._plain_least_squares and self._least_squares.refined

    @cached_property
    def target_equation(self) -> Dependency | None:
        """The target as a combination of the features, where it is exactly that."""
        if not leaks.explains_exactly(self.design):
            return None
        return leaks.target_equation(self.design, self._least_squares.coefficients)

    @cached_property
    def absences(self) -> list[leaks.Absence]:
        return leaks.absences(self.table) if self.options.separable else []

    @cached_property
    def separating_features(self) -> list[str]:
        return (
            leaks.separating_features(self.table) if self.options.separable and not self.options.wide else []
        )
