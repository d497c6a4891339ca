"""The ways to ask for a diagnosis, and the ways to look at one."""

from collections.abc import Callable
from typing import Any

from condtui.core.diagnosis import layout
from condtui.core.diagnosis.code.program import LIBRARIES, program
from condtui.core.diagnosis.document import as_document
from condtui.core.diagnosis.findings import Findings
from condtui.core.diagnosis.report import sections
from condtui.core.errors import InputError, suggestion
from condtui.core.problems import read_table
from condtui.core.progress import Progress
from condtui.core.settings import Settings
from condtui.core.tables import table_from

_OF_THE_TABLE = ("target", "features", "exclude", "sheet")
_OF_BOTH = ("model", "degree", "no_intercept")
OPTION_KEYS = (*_OF_THE_TABLE, *_OF_BOTH, "units", "alpha", "ridge", "batch_size", "loss", "stop", "tol")


class Diagnosis(Findings):
    """It prints as the report, in a terminal or a notebook."""

    def text(
        self, remedies: bool = False, coefficients: bool = False, spell: Callable[[str], str] = str
    ) -> str:
        """The report, with every remedy or every coefficient if those are asked for."""
        return layout.as_text(sections(self, remedies, coefficients), spell)

    def __str__(self) -> str:
        return self.text()

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return layout.as_html(sections(self, False, False))

    def code(self, library: str = "numpy", ascii_only: bool = False) -> str:
        """A program for numpy, sklearn or torch that applies the fix, and leaves the coefficients in `w`."""
        if library not in LIBRARIES:
            raise InputError(f"The code is for {', '.join(LIBRARIES)}, and not {library!r}.")
        return program(self, library, ascii if ascii_only else repr)

    def to_dict(self, library: str = "numpy") -> dict[str, Any]:
        """What `diagnose --json` prints."""
        return as_document(self, self.code(library))

    @property
    def settings(self) -> Settings:
        """The race of the table as it is against the remedies that are bases, for the app or `race`."""
        if not self.table.target:
            raise InputError("A race needs something to fit. Give diagnose a y, or name a target.")
        best = self.recommended.recipe
        bases = ["raw", "standardized", best.basis]
        if not (best.ridge or self.table.classes):
            bases.append("orthonormal")
        # On batches the tuned α is the safe one already.
        alpha = self.asked.alpha[0] or (None if self.batch_size else "1/L")
        return self.asked.change(basis=list(dict.fromkeys(bases)), alpha=alpha, ridge=best.ridge or None)


def diagnose(settings: Settings, progress: Progress | None = None) -> Diagnosis:
    """Read the table that the settings name, as it is now, and explain its κ."""
    _check(settings)
    return Diagnosis(settings, read_table(settings, progress, reread=True))


def diagnose_data(X: Any, y: Any = None, **options: Any) -> Diagnosis:
    """For arrays, a DataFrame or a path. The options are the command's, with _ for each hyphen."""
    for key in options.keys() - OPTION_KEYS:
        raise InputError(f"diagnose has no option {key!r}.{suggestion(key, OPTION_KEYS)}")
    chosen = {key: options.pop(key, None) for key in _OF_THE_TABLE}
    _check(settings := Settings(data="-", **options))  # before the table, which may take long
    shared = {key: getattr(settings, key) for key in _OF_BOTH}
    table = table_from(X, y, keep_rows=any(settings.batch_size), **chosen, **shared)
    return Diagnosis(settings.change(data=table), table)


def _check(settings: Settings) -> None:
    if settings.problem != "table":
        raise InputError("Only a table can be diagnosed. Name its file with data.")
    if not settings.tol:
        raise InputError("tol 0 never stops, which leaves no steps to forecast. Give a tol above 0.")
    for name in ("alpha", "ridge", "batch-size"):
        if len(getattr(settings, name.replace("-", "_"))) > 1:
            raise InputError(f"diagnose takes one {name}. To race several, use condtui run --data.")
    if settings.loss == "sse" and any(settings.batch_size):
        raise InputError(
            "A sum of squares over each batch is the mse times the batch size. "
            "Use --loss mse, and divide its rate by the batch size."
        )
