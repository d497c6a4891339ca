"""The whole program: imports, loading, the columns to fit, and the fit."""

import re
from collections.abc import Sequence
from itertools import groupby

from condtui.core.diagnosis.code.descent import change_of_basis, numpy_descent, torch_descent
from condtui.core.diagnosis.code.loading import Quote, given_as_arrays, loading, wrapped
from condtui.core.diagnosis.code.pipeline import pipeline, pipeline_fit, pipeline_imports
from condtui.core.diagnosis.code.plan import plan_of
from condtui.core.diagnosis.findings import Findings
from condtui.core.tables import Table
from condtui.core.text import exact

LIBRARIES = ("numpy", "sklearn", "torch")
_RENAMED = {"X": "features", "y": "target"}


def program(found: Findings, library: str, literal: Quote) -> str:
    """It leaves the coefficients in `w`. With no target, it stops short of the fit."""
    table, plan = found.table, plan_of(found)
    imports, lines = loading(table, literal)
    work = [*_columns(table, found.units, found.recommended.dropped), ""]
    if library == "sklearn":
        imports += pipeline_imports(plan)
        work += [*pipeline(plan), *(pipeline_fit(plan) if table.target else [])]
    elif not table.target:
        ones = ", with an intercept" if plan.intercept else ""
        work += [*change_of_basis(plan), f"rate = {exact(plan.rate)}  # for the {plan.loss} loss on Z{ones}"]
    elif library == "torch":
        imports += ["import torch", "import torch.nn.functional as F"]
        work += torch_descent(plan)
    else:
        work += numpy_descent(plan)
    if given_as_arrays(table):  # these lines hold none of the user's text, so words can be replaced
        work = [re.sub(r"\b[Xy]\b", lambda name: _RENAMED[name[0]], line) for line in work]
    return "\n".join(["import numpy as np", *imports, "", *lines, *work])


def _columns(table: Table, units: dict[str, float], dropped: Sequence[str]) -> list[str]:
    """The lines that make X and y from A."""
    degrees, names = table.reducer.degrees, table.design.features
    lines = ["X, y = A[:, :-1].copy(), A[:, -1]" if table.target else "X = A.copy()"]
    if table.classes:
        lines.append("y = np.unique(y, return_inverse=True)[1]  # the classes, numbered in order")
    if min(degrees) > 1:
        lines.append(f"X = (X[:, :, None] ** np.arange(1, {degrees[0] + 1})).reshape(len(X), -1)")
    elif max(degrees) > 1:
        lines += wrapped("degrees = [", list(map(str, degrees)), "]")
        lines.append("X = np.hstack([X[:, [at]] ** np.arange(1, top + 1) for at, top in enumerate(degrees)])")
    lines += [f"X[:, {names.index(name)}] *= {exact(factor)}" for name, factor in units.items()]
    if dropped:
        spans = _spans(sorted(map(names.index, dropped)))
        opening = "np.r_[" if len(spans) < len(dropped) else "["
        lines += wrapped(f"X = np.delete(X, {opening}", spans, "], 1)  # the columns to drop")
    return lines


def _spans(places: list[int]) -> list[str]:
    """Ascending indices with each unbroken run as a slice: 1, 4:9."""
    runs = [[place for _, place in run] for _, run in groupby(enumerate(places), lambda at: at[1] - at[0])]
    return [f"{run[0]}:{run[-1] + 1}" if len(run) > 1 else str(run[0]) for run in runs]
