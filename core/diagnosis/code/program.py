"""The whole program: imports, loading, the columns to fit, and the fit."""

import re
from collections.abc import Sequence
from typing import Any

from condtui.core.arrays import unbroken_runs
from condtui.core.diagnosis.code.descent import change_of_basis, numpy_descent, torch_descent
from condtui.core.diagnosis.code.loading import Quote, given_as_arrays, loading, wrapped
from condtui.core.diagnosis.code.pipeline import pipeline, pipeline_fit, pipeline_imports
from condtui.core.diagnosis.code.plan import Plan, plan_of
from condtui.core.diagnosis.findings import Findings
from condtui.core.tables import Table
from condtui.core.text import exact

LIBRARIES = ("numpy", "sklearn", "torch")
_RENAMED = {"X": "features", "y": "target"}
_NAMES = re.compile(r"\b[Xy]\b")
_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,17}")
_TORCH = ["import torch", "import torch.nn.functional as F"]


def program(found: Findings, library: str, literal: Quote) -> str:
    """It leaves the coefficients in `w`. With no target, it stops short of the fit."""
    table, plan = found.table, plan_of(found)
    imports, lines = loading(table, literal)
    columns, dropped = _columns(table, found.units), _places(table, found.recommended.dropped)
    labels, work = [], [""]
    if library == "sklearn":
        # The pipeline takes every column and the classes as they are, so that it can score new rows.
        labels = _own_classes(table, literal)
        imports += pipeline_imports(plan, dropped)
        work += [*pipeline(plan, dropped), *(pipeline_fit(plan) if table.target else [])]
    else:
        if table.classes:
            columns.append("y = np.unique(y, return_inverse=True)[1]  # the classes, numbered in order")
        if dropped:
            columns += wrapped("X = np.delete(X, ", dropped, ", 1)  # the columns to drop")
        imports += _TORCH if library == "torch" and table.target else []
        work += _descent(plan, library, bool(table.target))
    if given_as_arrays(table):  # these lines hold none of the user's text, so words can be replaced
        columns, work = (
            [_NAMES.sub(lambda name: _RENAMED[name[0]], line) for line in part] for part in (columns, work)
        )
    return "\n".join(["import numpy as np", *imports, "", *lines, *columns, *labels, *work])


def _descent(plan: Plan, library: str, has_target: bool) -> list[str]:
    if has_target:
        return torch_descent(plan) if library == "torch" else numpy_descent(plan)
    ones = ", with an intercept" if plan.intercept else ""
    return [*change_of_basis(plan), f"rate = {exact(plan.rate)}  # for the {plan.loss} loss on Z{ones}"]


def _own_classes(table: Table, literal: Quote) -> list[str]:
    """The line that gives back the classes their labels, which A may hold as indices."""
    whole = all(map(_WHOLE.fullmatch, table.classes))
    classes: list[Any] = [int(label) if whole else label for label in table.classes]
    if classes == list(range(len(classes))):
        return []
    y = _RENAMED["y"] if given_as_arrays(table) else "y"
    indices = f"np.unique({y}, return_inverse=True)[1]"
    if classes != sorted(classes):  # scikit-learn would put the coefficients in another order
        return [f"{y} = {indices}  # the classes, numbered in order"]
    return wrapped(f"{y} = np.array([", list(map(literal, classes)), f"])[{indices}]")


def _columns(table: Table, units: dict[str, float]) -> list[str]:
    """The lines that make X and y from A."""
    degrees, names = table.reducer.degrees, table.design.features
    lines = ["X, y = A[:, :-1].copy(), A[:, -1]" if table.target else "X = A.copy()"]
    if min(degrees) > 1:
        lines.append(f"X = (X[:, :, None] ** np.arange(1, {degrees[0] + 1})).reshape(len(X), -1)")
    elif max(degrees) > 1:
        lines += wrapped("degrees = [", list(map(str, degrees)), "]")
        lines.append("X = np.hstack([X[:, [at]] ** np.arange(1, top + 1) for at, top in enumerate(degrees)])")
    lines += [f"X[:, {names.index(name)}] *= {exact(factor)}" for name, factor in units.items()]
    return lines


def _places(table: Table, names: Sequence[str]) -> list[str]:
    """The items of a list of their indices, with each unbroken run as a slice: np.r_[1, 4:9]."""
    places = sorted(map(table.design.features.index, names))
    runs = unbroken_runs(places)
    items = [f"{run.start}:{run.stop}" if len(run) > 1 else str(run.start) for run in runs]
    if items:
        items[0] = ("np.r_[" if len(runs) < len(places) else "[") + items[0]
        items[-1] += "]"
    return items
