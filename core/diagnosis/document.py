"""A diagnosis as plain data, which is what `diagnose --json` prints."""

from dataclasses import asdict

from condtui.core.diagnosis.causes import Cause, Collinearity
from condtui.core.diagnosis.findings import Diagnosis
from condtui.core.diagnosis.remedies import Remedy


def as_document(diagnosis: Diagnosis) -> dict[str, object]:
    table, design, settings, descent = (
        diagnosis.table,
        diagnosis.design,
        diagnosis.settings,
        diagnosis.descent,
    )
    return {
        "rows": design.rows,
        "rows_dropped": table.rows_dropped,
        "target": design.target,
        "features": list(table.features),
        "skipped": list(table.skipped),
        "skip_reasons": table.skipped,
        "notes": table.remarks(),
        "kappa": descent.quadratic.known_kappa,
        "rank": design.rank,
        "dependent": diagnosis.dependent,
        "dependencies": [asdict(each) for each in diagnosis.dependencies],
        "loss": settings.loss,
        "stop": settings.stop,
        "tolerance": settings.tol,
        "max_stable_alpha": descent.edge,
        "alpha": descent.alpha,
        "verdict": diagnosis.verdict,
        "forecast": None if descent.unstable else descent.forecast,
        "causes": [_cause(each) for each in diagnosis.causes],
        "remedies": [_remedy(each, each is diagnosis.recommended) for each in diagnosis.remedies],
        "code": diagnosis.code(),
        "coefficients": [asdict(each) for each in diagnosis.coefficients],
        "rss": diagnosis.rss,
        "refined": diagnosis.refined,
    }


def _cause(cause: Cause) -> dict[str, object]:
    groups = {"groups": [asdict(each) for each in cause.groups]} if isinstance(cause, Collinearity) else {}
    return {"kind": cause.kind, "factor": cause.factor, "columns": cause.columns, **groups}


def _remedy(remedy: Remedy, recommended: bool) -> dict[str, object]:
    run = remedy.run
    return {
        "basis": remedy.basis,
        "method": remedy.method,
        "kappa": run.quadratic.known_kappa,
        "alpha": run.alpha,
        "beta": run.beta,
        "forecast": run.forecast,
        "approximate": run.approximate,
        "dropped": list(remedy.dropped),
        "rss_increase": remedy.rss_increase,
        "recommended": recommended,
    }
