"""What to read from a table."""

from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from condtui.core.tables.table import Table

MODELS = ("linear", "logistic")


@dataclass(frozen=True, eq=False)
class InMemory:
    """A caller's array or DataFrame, with the target if that came apart from it."""

    X: Any
    y: Any = None


@dataclass(frozen=True)
class TableRequest:
    # A path, or - for standard input. A ready table keeps its own columns and model, unless others are given.
    data: "str | InMemory | Table"
    target: str | None = None
    features: tuple[str, ...] = ()
    degree: int = 1
    no_intercept: bool = False
    sheet: str | None = None
    _: KW_ONLY
    exclude: tuple[str, ...] = ()
    model: str | None = None  # one of MODELS, or None to go by the target
    keep_rows: bool = False  # the job needs every row, as minibatches do
    # With no `features`, take every column of numbers, identifiers too, and no text.
    numbers_only: bool = False
    needs_target: bool = True  # otherwise a table with no evident target has none
