"""What the target's values say about the model: least squares, or logistic with these classes."""

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.errors import InputError
from condtui.core.names import shortened
from condtui.core.tables import limits
from condtui.core.tables.coding import in_order
from condtui.core.tables.table import UsedColumn

# A target of more whole numbers than this is hardly one of classes.
_FEW = 20


class TargetValues:
    """Follows the target's different values, for as long as they are few enough to be classes."""

    def __init__(self, column: UsedColumn | None, model: str | None) -> None:
        self._column, self._model = column, model
        self._text = column is not None and column.kind == "text"
        self._name = shortened(column.name) if column else ""
        self._seen = np.zeros(0)
        if column is None and model == "logistic":
            raise InputError("A logistic model needs classes to predict. Give y, or name a target.")

    def add(self, values: Floats) -> None:
        if len(self._seen) > limits.LABELS:
            return
        self._seen = np.union1d(self._seen, values)
        if self._text and self._model == "linear" and len(self._seen) > 2:
            raise InputError(
                f"Column {self._name} holds over two labels, which least squares cannot predict. "
                "Leave out --model."
            )
        if len(self._seen) > limits.LABELS and (self._text or self._model == "logistic"):
            way_out = "Choose another --target" if self._text else "Use --model linear"
            raise InputError(
                f"Column {self._name} has more values than the limit of {limits.LABELS} classes. {way_out}."
            )

    @property
    def logistic(self) -> bool:
        """Whether the model is logistic, going by the rows so far."""
        if self._model is not None:
            return self._model == "logistic"
        return self._text or len(self._seen) == 2

    @property
    def undecided(self) -> bool:
        return self._column is not None and self._model is None and len(self._seen) < 2

    @property
    def whole_values(self) -> int:
        few = not self._text and 1 < len(self._seen) <= _FEW
        return len(self._seen) if few and (self._seen == np.round(self._seen)).all() else 0

    def classes(self) -> tuple[str, ...]:
        """The different values, as text and in order."""
        if len(self._seen) < 2:
            raise InputError(f"Column {self._name} has one class in every row used, and a fit needs two.")
        if self._column and self._text:
            return tuple(self._column.labels[code] for code in self._codes())
        return tuple(repr(value + 0.0).removesuffix(".0") for value in self._seen.tolist())

    def indices(self, values: Floats) -> Floats:
        """The place in `classes` of each value."""
        places = np.searchsorted(self._seen, values)
        return (np.argsort(self._codes())[places] if self._text else places).astype(float)

    def _codes(self) -> list[int]:
        assert self._column
        return in_order(self._column.labels, self._seen.astype(int).tolist())
