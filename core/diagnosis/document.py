"""A diagnosis as plain data, which is what `diagnose --json` prints."""

import math
from dataclasses import asdict
from typing import Any

from condtui.core.diagnosis.causes import Cause, Collinearity
from condtui.core.diagnosis.findings import Findings
from condtui.core.diagnosis.remedies import Remedy


def as_document(found: Findings, code: str) -> dict[str, Any]:
    table, design, descent, leak = found.table, found.design, found.descent, found.target_equation
    counts = _counts(descent)
    return {
        "model": table.model,
        "classes": list(table.classes),
        "rows": design.rows,
        "rows_dropped": table.rows_dropped,
        "target": design.target or None,
        "features": list(table.features),
        "skipped": list(table.skipped),
        "skip_reasons": table.skipped,
        "notes": table.remarks(),
        "kappa": (descent.bowl or found.options.columns("raw")).known_kappa,
        "rank": design.rank,
        "dependent": found.dependent,
        "dependencies": [asdict(each) for each in found.dependencies],
        "target_equation": leak and asdict(leak),
        "separable": found.options.separable,
        "loss": "log-loss" if table.classes else found.asked.loss,
        "ridge": found.ridge,
        "batch_size": found.batch_size,
        "stop": found.asked.stop,
        "tolerance": found.asked.tol,
        "max_stable_alpha": found.max_stable_alpha,
        "alpha": descent.alpha,
        "verdict": found.verdict,
        **(dict.fromkeys(counts) if found.verdict == "diverges" else counts),
        "hovers": found.noise and found.noise.hovers,
        "outlying_rows": [asdict(each) for each in found.outlying_rows],
        "causes": [_cause(each) for each in found.causes],
        "remedies": [_remedy(each, each is found.recommended) for each in found.remedies],
        "code": code,
        "coefficients": [
            asdict(each) | {"value": each.value if math.isfinite(each.value) else None}
            for each in found.coefficients
        ],
        "rss": found.rss,
        "log_loss": found.log_loss,
        "refined": found.refined,
    }


def _counts(remedy: Remedy) -> dict[str, int | None]:
    return {
        "forecast": remedy.steps.steps,
        "steps_to_near_best": remedy.near_best.steps if remedy.near_best else None,
        "steps_to_right_weights": remedy.right_weights.steps,
    }


def _cause(cause: Cause) -> dict[str, object]:
    groups = {"groups": [asdict(each) for each in cause.groups]} if isinstance(cause, Collinearity) else {}
    return {"kind": cause.kind, "factor": cause.factor, "columns": cause.columns, **groups}


def _remedy(remedy: Remedy, recommended: bool) -> dict[str, object]:
    return {
        "basis": remedy.basis,
        "method": remedy.method,
        "ridge": remedy.recipe.ridge,
        "kappa": remedy.bowl and remedy.bowl.known_kappa,
        "alpha": remedy.alpha,
        "beta": remedy.run.beta,
        **_counts(remedy),
        "approximate": remedy.steps.approximate,
        "dropped": list(remedy.dropped),
        "rss_increase": remedy.rss_increase,
        "log_loss_increase": remedy.cost if remedy.fit.classes else None,
        "recommended": recommended,
    }
