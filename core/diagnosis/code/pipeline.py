"""A scikit-learn Pipeline for the same fit. Its solvers need no learning rate."""

from condtui.core.diagnosis.code.loading import wrapped
from condtui.core.diagnosis.code.plan import Plan
from condtui.core.text import number

# Up to this many weights Newton's method is the quicker and the surer.
_NEWTON_WEIGHTS = 1000
# LinearRegression drops singular values below 1e-6 of the largest, which is a κ of 1e12.
_TRUNCATED_KAPPA = 1e10


def pipeline_imports(plan: Plan, dropped: list[str]) -> list[str]:
    lines = [
        f"from sklearn.linear_model import {_solver(plan).partition('(')[0]}",
        "from sklearn.pipeline import make_pipeline",
    ]
    steps = {_scaler(plan).partition("(")[0], "FunctionTransformer" if dropped else ""} - {""}
    if steps:
        lines.append(f"from sklearn.preprocessing import {', '.join(sorted(steps))}")
    return lines


def pipeline(plan: Plan, dropped: list[str]) -> list[str]:
    """The lines that make `model`."""
    scaler = _scaler(plan)
    lines = []
    if dropped:
        lines += wrapped("drop = FunctionTransformer(np.delete, kw_args={'obj': ", dropped, ", 'axis': 1})")
    if scaler and not plan.intercept:
        lines += [f"sd = np.sqrt(({'drop.transform(X)' if dropped else 'X'}**2).mean(0))", "sd[sd == 0] = 1"]
    steps = filter(None, ["drop" if dropped else "", scaler, "solver"])
    what = "This solver follows the curvature" if plan.classes else "This is a direct solver"
    return [
        *lines,
        f"# {what}, so it needs no learning rate{' or batch' if plan.batch_size else ''}.",
        f"solver = {_solver(plan)}",
        f"model = make_pipeline({', '.join(steps)})",
    ]


def pipeline_fit(plan: Plan) -> list[str]:
    """The lines that fit `model`, and make w from it."""
    pick = "[0]" if plan.classes == 2 else ""
    slopes, intercept = f"solver.coef_{pick}", f"solver.intercept_{pick}"
    scaler, across = _scaler(plan), ".T" if plan.classes > 2 else ""
    if scaler and (not plan.ridge or plan.basis != "centered"):
        slopes += " / model[-2].scale_" if plan.intercept else " / sd"
    lines = ["model.fit(X, y)", f"w = ({slopes}){across}" if across else f"w = {slopes}"]
    if not plan.intercept:
        return lines
    shift = " - model[-2].mean_ @ w" if scaler else ""
    return [*lines, f"w = np.r_[[{intercept}{shift}], w]  # the intercept, then the columns that it fits"]


def _scaler(plan: Plan) -> str:
    """Without a penalty the basis cannot change the fit, and standardizing suits every solver."""
    if plan.ridge and plan.basis == "raw":
        return ""
    if plan.ridge and plan.basis == "centered":
        return "StandardScaler(with_std=False)"
    # StandardScaler would divide by the deviation about the mean, even when told not to center.
    return "StandardScaler()" if plan.intercept else "FunctionTransformer(lambda X: X / sd)"


def _solver(plan: Plan) -> str:
    penalty = plan.rows * plan.ridge
    if plan.classes:
        name, options = "LogisticRegression", [f"C={number(1 / penalty, 8) if penalty else 'np.inf'}"]
        newton = plan.weights <= _NEWTON_WEIGHTS
        options += ["solver='newton-cholesky'" if newton else "max_iter=10_000", "tol=1e-8"]
    elif penalty:
        name, options = "Ridge", [f"alpha={number(penalty, 8)}", "solver='svd'"]
    else:
        name, options = "LinearRegression", ["tol=1e-15"] if plan.kappa > _TRUNCATED_KAPPA else []
    return f"{name}({', '.join(options if plan.intercept else [*options, 'fit_intercept=False'])})"
