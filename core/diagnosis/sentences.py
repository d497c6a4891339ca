"""A diagnosis in words. Names are made safe for a terminal; wrapping is left to whoever prints them."""

from decimal import ROUND_DOWN, Context

from condtui.core.diagnosis.causes import Cause, Collinearity, Group, Offset, Scale, Spread
from condtui.core.diagnosis.dependencies import Dependency
from condtui.core.diagnosis.findings import Diagnosis
from condtui.core.diagnosis.remedies import Remedy
from condtui.core.fitting.reduction import ROUNDING
from condtui.core.names import joined, listed, shortened
from condtui.core.notes import crossed_limit, obstacle
from condtui.core.text import number, plain

_MOST_TERMS, _MOST_EQUATIONS = 8, 4
# Past this κ of the raw powers scaled to one size, rounding them leaves under five digits of the fit.
_POWERS_LOST = 1e22
# A forecast needs a caveat if the slopes hold less than this share of the gap, and may be this far off.
_SLIGHT = 0.01
_ACTIONS = {
    "raw": "as it is",
    "centered": "center",
    "standardized": "standardize",
    "orthonormal": "orthonormalize",
}


def safe_rate(alpha: float, digits: int = 4) -> str:
    """Rounded down, since a tuned rate lies so close to the edge that rounding up could cross it."""
    return number(float(Context(digits, ROUND_DOWN).create_decimal(f"{alpha:.12g}")), digits)


def outlook(diagnosis: Diagnosis) -> str:
    """κ, the edge of stability, and what gradient descent does on the table as it is."""
    run, verdict = diagnosis.descent, diagnosis.verdict
    kappa = run.quadratic.kappa_text
    facts = (
        f"κ {'= ' * kappa[0].isdigit()}{kappa}. On the {diagnosis.settings.loss} loss, "
        f"the largest stable learning rate is {safe_rate(run.edge)}."
    )
    if run.unstable:
        return f"{facts} Gradient descent diverges: {crossed_limit(run)}."
    rate = f"α = {number(run.alpha)}" if run.recipe.alpha else "the tuned rate"
    at = f"At {rate}, gradient descent {verdict}"
    if run.forecast is None:
        return f"{facts} {at}: {obstacle(run) or 'it needs more steps than can be counted.'}"
    steps = f"{run.count_text(run.forecast)} step{'s' * (run.forecast != 1)}"
    return f"{facts} {at}{':' if verdict == 'crawls' else ' in'} {steps}."


def explanation(cause: Cause, intercept: bool) -> str:
    match cause:
        case Offset(spreads=spreads):
            far = [f"{shortened(s.column)} ({number(s.mean)} ± {number(s.deviation, 3)})" for s in spreads]
            text = f"{joined(far)} {'lies' if len(far) == 1 else 'lie'} far from 0."
        case Scale(largest=largest, smallest=smallest):
            measure = "standard deviation" if intercept else "root mean square"
            first, second = (largest, smallest) if largest else (smallest, largest)
            assert first is not None
            text = f"{_size(first, measure)}, {_beside(second, first, measure)}."
        case Collinearity(groups=groups):
            others = [each for each in groups[1:] if each.proportions.keys() - groups[0].proportions.keys()]
            text = " ".join(
                [_moving_together(groups[0]), *(f"So do {_members(each)}." for each in others[:2])]
            )
    return plain(text)


def _size(spread: Spread, measure: str) -> str:
    if spread.constant is not None:
        return f"{shortened(spread.column)} is {number(spread.constant)} on every row"
    return f"{shortened(spread.column)} has a {measure} of {number(spread.deviation, 3)}"


def _beside(spread: Spread | None, first: Spread, measure: str) -> str:
    if spread is None:
        return "beside the intercept's column of ones"
    if spread.constant or first.constant:
        return f"and {_size(spread, measure)}"
    return f"and {shortened(spread.column)} of {number(spread.deviation, 3)}"


def _moving_together(group: Group) -> str:
    return (
        f"{_members(group)} move together: the other columns explain all but "
        f"{number(100 * group.unexplained, 2)}% of {shortened(next(iter(group.proportions)))}."
    )


def _members(group: Group) -> str:
    names = list(group.proportions)
    return listed(names, 5) + " and a blend of many others" * (len(names) == 1)


def equation(dependency: Dependency) -> str:
    """X4 = 0.5*X2 − 0.5*X3"""
    terms = [(value, shortened(name)) for name, value in dependency.terms.items()]
    parts = []
    for value, name in terms[:_MOST_TERMS]:
        size = number(abs(value), 6)
        parts.append((value, name if size == "1" else f"{size}*{name}"))
    if len(terms) > _MOST_TERMS:
        parts.append((1, f"{len(terms) - _MOST_TERMS} more terms"))
    if dependency.constant or not terms:
        parts.insert(0, (dependency.constant, number(abs(dependency.constant), 10)))
    right = "".join(f" {'−' if value < 0 else '+'} {text}" for value, text in parts)
    return plain(f"{shortened(dependency.column)} = {'−' * (parts[0][0] < 0)}{right[3:]}")


def redundancies(dependencies: list[Dependency]) -> list[tuple[str, str]]:
    """A heading and a sentence for the constant columns, and for each equation."""
    constants, equations = (
        [each for each in dependencies if bool(each.terms) is has] for has in (False, True)
    )
    found = [("exact", equation(each)) for each in equations[:_MOST_EQUATIONS]]
    if rest := [each.column for each in equations[_MOST_EQUATIONS:]]:
        found.append(("exact", plain(f"There are such equations for {listed(rest, 3)} too.")))
    if len(constants) == 1:
        found.append(("constant", f"{equation(constants[0])} on every row."))
    elif constants:
        found.append(("constant", plain(f"{listed([each.column for each in constants])} never change.")))
    return found


def action(remedy: Remedy, intercept: bool) -> str:
    """A remedy's name in a table."""
    verbs = _ACTIONS | ({} if intercept else {"standardized": "scale"})
    if remedy.basis == "reduced":
        what = (
            shortened(remedy.dropped[0], 20) if len(remedy.dropped) == 1 else f"{len(remedy.dropped)} columns"
        )
        return plain(f"drop {what}, {verbs['standardized']}")
    if remedy.method == "heavy-ball":
        return "momentum" if remedy.basis == "raw" else f"{verbs[remedy.basis]}, momentum"
    return verbs[remedy.basis]


def early_stop(diagnosis: Diagnosis) -> str | None:
    """A caveat for forecasts that do little more than find the target's mean."""
    design, squares = diagnosis.design, diagnosis.design.projection**2
    slopes, gap = float(squares[1:].sum()), float(squares.sum())
    if not design.intercept or not ROUNDING**2 * gap < slopes < _SLIGHT * gap:
        return None
    left = diagnosis.settings.tol ** (1 if diagnosis.descent.gauge.on_loss else 2) * gap
    if left < _SLIGHT**2 * slopes:
        return None
    return plain(
        f"From zero weights, the mean of {shortened(design.target)} is all but "
        f"{number(100 * slopes / gap, 2)}% of the loss to be shed, so these counts can end before the "
        "slopes are learnt. The code below runs until they are."
    )


def advice(diagnosis: Diagnosis) -> str:
    best, intercept = diagnosis.recommended, diagnosis.design.intercept
    if best.basis == "raw":
        rate = f", but use a learning rate of {safe_rate(best.run.alpha)}"
        poor = diagnosis.settings.alpha is not None and diagnosis.verdict != "converges"
        return f"Leave the columns as they are{rate * poor}."
    verb = ("standardize" if intercept else "scale") if best.basis == "reduced" else action(best, intercept)
    text = (
        f"Drop {listed(best.dropped, 4)} and {verb}" if best.dropped else f"{verb.capitalize()} the columns"
    )
    text += f", then use a learning rate of {safe_rate(best.run.alpha)}."
    if best.rss_increase:
        text += f" The coefficients change, and the residual sum of squares by {cost(best)}."
    else:
        text += " The fit stays the same."
    raw = diagnosis.descent.quadratic
    if diagnosis.settings.degree > 1 and intercept and raw.preconditioned.kappa > _POWERS_LOST:
        text += " But first subtract each feature's mean: floats cannot tell these raw powers apart."
    return plain(text)


def cost(remedy: Remedy) -> str:
    """How much worse the fit is for the columns dropped."""
    rise = remedy.rss_increase
    return f"+{number(100 * rise, 2)}%" if rise < 10 else f"×{number(1 + rise, 2)}"
