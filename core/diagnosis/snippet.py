"""The lines of numpy that apply a remedy, descend, and map the weights back to the table's units."""

import math
from collections.abc import Callable
from itertools import groupby

from condtui.core.diagnosis.remedies import Remedy
from condtui.core.settings import Settings
from condtui.core.tables import Table
from condtui.core.text import exact, number

_WIDTH, _MOST_NAME_LINES = 79, 6
# The loop shrinks the error along every direction by this many digits. The forecast would not do: it
# counts to a share of the whole gap, which one direction, often the intercept's, can all but fill.
_DIGITS = 9
_ONES = "np.ones(len(y))"
_SLOPE_FACTORS = {"half-mse": " / len(y)", "mse": " * 2 / len(y)", "sse": " * 2"}

# For each basis, with an intercept and without: the lines that make Z from X and start the weights v,
# and those that make w from v.
_ZEROS = "v = np.zeros(Z.shape[1])"
_FROM_MEAN = "v = np.r_[y.mean(), np.zeros(X.shape[1])]"
_FROM_Q = ["Z = Q * np.sqrt(len(y))", _ZEROS]
_THROUGH_R = "w = np.linalg.solve(R, v) * np.sqrt(len(y))"
_STANDARDIZED = {
    True: (
        ["mean, sd = X.mean(0), X.std(0)", f"Z = np.c_[{_ONES}, (X - mean) / sd]", _FROM_MEAN],
        ["w = np.r_[v[0] - mean / sd @ v[1:], v[1:] / sd]"],
    ),
    False: (["size = np.sqrt((X**2).mean(0))", "Z = X / size", _ZEROS], ["w = v / size"]),
}
_CHANGES: dict[str, dict[bool, tuple[list[str], list[str]]]] = {
    "raw": {True: ([f"Z = np.c_[{_ONES}, X]", _FROM_MEAN], ["w = v"]), False: (["Z = X", _ZEROS], ["w = v"])},
    "centered": {
        True: (
            [f"Z = np.c_[{_ONES}, X - X.mean(0)]", _FROM_MEAN],
            ["w = np.r_[v[0] - X.mean(0) @ v[1:], v[1:]]"],
        )
    },
    "standardized": _STANDARDIZED,
    "reduced": _STANDARDIZED,
    "orthonormal": {
        # Centered first, or the QR would lose as many digits as an offset takes up.
        True: (
            [f"Q, R = np.linalg.qr(np.c_[{_ONES}, X - X.mean(0)])", *_FROM_Q],
            [_THROUGH_R, "w[0] -= X.mean(0) @ w[1:]"],
        ),
        False: (["Q, R = np.linalg.qr(X)", *_FROM_Q], [_THROUGH_R]),
    },
}


def snippet(settings: Settings, table: Table, remedy: Remedy, literal: Callable[[str], str]) -> str:
    """`literal` quotes a column's name. No name appears in any other way, so none can become code."""
    intercept, run = table.design.intercept, remedy.run
    change, back = _CHANGES[remedy.basis][intercept]
    # Many more digits than it takes to keep α inside the edge, which lies a share 1/κ above it.
    alpha = number(run.alpha, 7 + len(str(int(remedy.kappa))))
    steps = max(1, math.ceil(_DIGITS * math.log(10) / -run.log_rate))
    return "\n".join(
        [
            "import numpy as np",
            *_columns(settings, table, remedy, literal),
            *change,
            f"for _ in range({steps}):  # until every weight settles; or your own loop, on Z",
            f"    v -= {alpha} * Z.T @ (Z @ v - y){_SLOPE_FACTORS[settings.loss]}",
            *back[:-1],
            f"{back[-1]}  # {'the intercept, then X' if intercept else 'for X'}",
        ]
    )


def _columns(settings: Settings, table: Table, remedy: Remedy, literal: Callable[[str], str]) -> list[str]:
    """The lines that make X and y from `data`."""
    design = table.design
    names = _wrapped("names = [", [literal(name) for name in (*table.features, design.target)], "]")
    if len(names) > _MOST_NAME_LINES and not settings.features:
        names = [
            *_wrapped("others = [", [literal(name) for name in (*table.skipped, design.target)], "]"),
            "names = [name for name in data if name not in others] + others[-1:]",
            f"assert len(names) == {len(table.features) + 1}",
        ]
    lines = [*names, "A = np.array([data[name] for name in names], float).T"]
    if table.rows_dropped > table.rows_incomplete:
        lines.insert(0, "# First take out of data the totals and other rows listed as dropped above.")
    if table.rows_dropped:
        lines.append("A = A[~np.isnan(A).any(1)]")
    lines.append("X, y = A[:, :-1], A[:, -1]")
    if settings.degree > 1:
        lines.append(f"X = (X[:, :, None] ** np.arange(1, {settings.degree + 1})).reshape(len(y), -1)")
    for name, multiplier in design.multipliers(settings.units).items():
        lines.append(f"X[:, {design.column(name) - design.intercept}] *= {exact(multiplier)}")
    if remedy.dropped:
        spans = _spans(sorted(design.features.index(name) for name in remedy.dropped))
        lines += _wrapped(f"X = np.delete(X, {'np.r_' * (len(spans) < len(remedy.dropped))}[", spans, "], 1)")
    return lines


def _spans(places: list[int]) -> list[str]:
    """Ascending indices with each unbroken run as a slice: 1, 4:9."""
    runs = [[place for _, place in run] for _, run in groupby(enumerate(places), lambda at: at[1] - at[0])]
    return [f"{run[0]}:{run[-1] + 1}" if len(run) > 1 else str(run[0]) for run in runs]


def _wrapped(opening: str, items: list[str], closing: str) -> list[str]:
    """A list that breaks only between its items."""
    lines = [opening + items[0]]
    for item in items[1:]:
        if len(lines[-1]) + len(item) + len(closing) + 2 <= _WIDTH:
            lines[-1] += ", " + item
        else:
            lines[-1:] = [lines[-1] + ",", " " * len(opening) + item]
    return [*lines[:-1], lines[-1] + closing]
