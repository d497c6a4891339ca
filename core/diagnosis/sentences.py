"""The answer in words: the model, what is wrong, the fix and the rate."""

from condtui.core.diagnosis.cause_sentences import equation
from condtui.core.diagnosis.counts import NEAR
from condtui.core.diagnosis.findings import Findings
from condtui.core.diagnosis.remedy_words import cost, instruction, percentage
from condtui.core.names import joined, listed, shortened
from condtui.core.tables.request import InMemory
from condtui.core.text import capitalized, count, counted, exact, number, plain, rounded_down

# Past this κ of the raw powers scaled to one size, rounding them leaves under five digits of the fit.
_POWERS_LOST = 1e22


def from_python(found: Findings) -> bool:
    return isinstance(found.table.request.data, InMemory)


def _option(found: Findings, name: str, value: str) -> str:
    return f"{name}={value!r}" if from_python(found) else f"--{name} {value}"


def model(found: Findings) -> str:
    table, target = found.table, shortened(found.design.target, 24)
    ridge = f", ridge {number(found.ridge)}" if found.ridge else ""
    if not table.target:
        return f"No target, so this is what the columns alone decide for least squares{ridge}."
    if not table.classes:
        repeated = 0 < 3 * table.whole_values <= found.design.rows
        other = f" If its {table.whole_values} values are classes: {_option(found, 'model', 'logistic')}."
        return f"Least squares for {target}{ridge}.{other if repeated else ''}"
    kind = "" if len(table.classes) == 2 else f" ({len(table.classes)} classes)"
    numeric = table.target.kind == "number"
    other = f" For least squares: {_option(found, 'model', 'linear')}." if numeric else ""
    return f"Logistic regression for {target}{kind}{ridge}.{other}"


def leak(found: Findings) -> str | None:
    exclude = "exclude=" if from_python(found) else "--exclude"
    if found.target_equation:
        return (
            f"The features give the target exactly: {equation(found.target_equation)}. "
            f"That is usually a leak; {exclude} leaves columns out."
        )
    if names := found.separating_features:
        alone = "alone separates" if len(names) == 1 else "each separate"
        return f"{listed(names, 3)} {alone} the classes. If that is a leak, {exclude} leaves columns out."
    return None


def absent_class(found: Findings) -> str | None:
    """A rare label is what most often makes classes separable, in tables that are otherwise far from it."""
    if found.separating_features or not (absences := found.absences):
        return None
    first, target = absences[0], shortened(found.design.target, 24)
    label, outcome = shortened(first.label), f"{target}={shortened(first.missing_class, 24)}"
    more = f" Likewise for {counted(len(absences) - 1, 'other label')}." if absences[1:] else ""
    return plain(f"{label} never occurs with {outcome}, in {counted(first.rows, 'row')}.{more}")


def outlook(found: Findings) -> str:
    """What gradient descent does on the table as it is."""
    verdict, noise, descent = found.verdict, found.noise, found.descent
    limit = exact(rounded_down(found.max_stable_alpha * (1 - 1e-9), 3))
    stable = f"Rates up to {limit} are stable."
    if found.options.separable:
        text = "Some classes are separable: with no minimum, weights grow for ever."
        if descent.alpha < found.max_stable_alpha:
            return text
        return f"{text} And your rate of {descent.recipe.alpha} is past the safe limit of {limit}."
    at = f" at {'your' if found.own_rate else 'a'} rate of {descent.recipe.alpha}"
    text = f"Gradient descent {verdict}{'' if descent is found.as_it_is else at}"
    if verdict == "diverges":
        return f"{text}{', swinging for ever' if found.table.classes else ''}. {stable}"
    if verdict == "stalls" and not descent.alpha:
        return f"{text}: it never moves."
    if verdict == "stalls" and noise and noise.hovers:
        return f"{text}: noise holds the loss {percentage(noise.hovers)} above the best."
    if verdict == "stalls":
        return f"{text}, {'or diverges' if noise else 'on the very edge'}. {stable}"
    if verdict == "converges" and noise and noise.hovers:
        return f"{text}, to within 1% of the best loss."
    return f"{text}."


def conditioning(found: Findings) -> str:
    """The causes are factors of the columns' own κ, which a penalty or classes turn into another."""
    columns, bowl = found.options.columns("raw"), found.as_it_is.bowl
    source = "the square of numpy.linalg.cond(X)"
    if found.design.redundant:
        source += " without its null space"
    elif found.design.intercept:
        source += " with a column of ones"
    if bowl is None or not (found.ridge or found.table.classes):
        return f"κ {_is(columns.kappa_text)}, {source}."
    where = "at the minimum" if found.table.classes else "with the ridge"
    return f"κ {_is(bowl.kappa_text)} {where}; X's own is {columns.kappa_text}, {source}."


def _is(kappa: str) -> str:
    return f"= {kappa}" if kappa[0].isdigit() else f"{kappa[0]} {kappa[1:]}"


def too_wide(found: Findings) -> str:
    design = found.design
    coefficients, rows = counted(len(design.names), "coefficient"), counted(design.rows, "row")
    return f"With {coefficients} for {rows}, any target is fitted exactly, noise and all."


def fix(found: Findings) -> str:
    best, fine = found.recommended, found.verdict == "converges" and not found.options.wide
    if best.basis != "raw":
        lead = "None is needed, but it is better to " if fine else ""
        parts = [f"{capitalized(lead + instruction(best))}.", _effect(found)]
    elif fine:
        parts = ["None is needed."]
    elif best.crawls:
        parts = ["Rescaling would not help."]
    else:
        parts = [f"The columns are fine. {_change_of_rate(found)} the rate."]
    powers = found.asked.degree > 1 and found.design.intercept
    if powers and found.options.columns("raw").preconditioned.kappa > _POWERS_LOST:
        parts.append("But first subtract each feature's mean: floats cannot tell these raw powers apart.")
    return " ".join(filter(None, [*parts, _solver(found)]))


def _change_of_rate(found: Findings) -> str:
    own, advised = found.descent.alpha, found.recommended.alpha
    if own > advised:
        return "Lower"
    return "Decay" if found.verdict == "stalls" and own else "Raise"


def _solver(found: Findings) -> str:
    """Where gradient descent is not the honest fix."""
    best = found.recommended
    if best.basis == "orthonormal":
        return "Better still, use a direct solver such as lstsq, which is no more work."
    if not best.crawls:
        return ""
    solver = "L-BFGS or Newton" if best.fit.classes else "a direct solver"
    lead = "Use" if best.basis == "raw" else "Descent still crawls, so use"
    return f"{lead} {solver}{', or momentum' if found.options.follow_up else ''}."


def _effect(found: Findings) -> str:
    """On the fit. A penalty weighs each basis's own weights, so under one no basis is promised the same."""
    best = found.recommended
    if found.ridge and best.basis == "centered":
        return ""
    if found.ridge:
        return f"Under a ridge, that is another model{f': it {cost(best)}' if best.cost else ''}."
    if best.basis == "ridge" and best.cost and not best.fit.classes:
        return f"That {cost(best)}, but should predict new rows better."
    return (
        f"That {cost(best)}."
        if best.cost or best.basis == "ridge"
        else "With no penalty, the fit stays the same."
    )


def rate(found: Findings) -> str:
    best = found.recommended
    loss = "mean log" if found.table.classes else found.asked.loss
    batch = f"batches of {count(found.batch_size)}" if found.batch_size else "the full batch"
    after = "" if best.basis == "raw" else " after the fix"
    parts = [f"Use {exact(best.alpha)}{after}, for the {loss} loss on {batch}."]
    if (noise := found.noise_after) and noise.hovers and noise.hovers > NEAR:
        parts.append(
            f"The loss then hovers {percentage(noise.hovers)} above the best: decay the rate, "
            f"or use {exact(noise.steady_rate)} to stay within 1%."
        )
    return " ".join(parts)


def forced_down(found: Findings) -> str | None:
    """Which rows make the rate for batches so much lower than the full batch's."""
    if not (rows := found.outlying_rows):
        return None
    first, one = rows[0], len(rows) == 1
    which = f"{'Row' if one else 'Rows such as'} {joined([str(each.row) for each in rows])}"
    size = "deviations from its mean" if found.design.intercept else "times its usual size"
    return (
        f"{which} {'forces' if one else 'force'} it down: in {'it' if one else 'the first'}, "
        f"{shortened(first.column)} is {number(abs(first.deviations), 2)} {size}."
    )


def data(found: Findings) -> str:
    table, degree = found.table, found.asked.degree
    shape = [counted(found.design.rows, "row"), counted(len(table.features), "feature")]
    if degree > 1:
        shape.append(f"powers up to {degree}")
    if not found.design.intercept:
        shape.append("no intercept")
    given = found.design.multipliers(found.asked.units)
    shape += [f"{shortened(name)} × {number(factor)}" for name, factor in given.items()]
    return " ".join([f"{shortened(table.name)}: {', '.join(shape)}.", *table.reading])
