"""The report: the answer first, then the counts behind it, and last what was read."""

from condtui.core.diagnosis import sentences
from condtui.core.diagnosis.cause_sentences import explanation, redundancies
from condtui.core.diagnosis.findings import Findings
from condtui.core.diagnosis.layout import Passage, Section, Tabulation, as_text
from condtui.core.diagnosis.remedies import Remedy
from condtui.core.diagnosis.remedy_words import action, cost, instruction
from condtui.core.names import shortened
from condtui.core.text import capitalized, number

_SCREEN_LINES = 23  # which leaves one for the prompt
_MORE_OF_THE_COMMAND = "--code sklearn, torch or numpy; --remedies; --coefficients; --json"
_MORE_OF_THE_RESULT = "print .code('sklearn') or .text(remedies=True, coefficients=True)"


def sections(found: Findings, remedies: bool, coefficients: bool) -> list[Section]:
    """With neither list asked for, it does without its lesser causes rather than outgrow one screen."""
    counts = _all_remedies(found) if remedies else [_counts(found, _main_remedies(found))]
    ending, reasons = [Passage("Data", [sentences.data(found)])], _reasons(found, remedies)
    if remedies or coefficients:
        return [_answer(found, reasons), counts, *([_coefficients(found)] if coefficients else []), ending]
    more = _MORE_OF_THE_RESULT if sentences.from_python(found) else _MORE_OF_THE_COMMAND
    rest = [counts, [*ending, Passage("More", [more])]]
    for shown in range(len(found.causes), 1, -1):
        if as_text([_answer(found, reasons), *rest]).count("\n") < _SCREEN_LINES:
            break
        del reasons[shown - 1]
    return [_answer(found, reasons), *rest]


def _reasons(found: Findings, in_full: bool) -> list[str]:
    """First one for each cause."""
    reasons = [
        f"{cause.kind.capitalize()} ×{number(cause.factor, 2)}: {explanation(cause, found.design.intercept)}"
        for cause in found.causes
    ]
    reasons += redundancies(found.dependencies, 20 if in_full else 1)
    last = sentences.too_wide(found) if found.options.wide else sentences.absent_class(found)
    return [*reasons, last] if last else reasons


def _answer(found: Findings, reasons: list[str]) -> Section:
    leak = sentences.leak(found)
    return [
        Passage("", [sentences.model(found)]),
        *([Passage("Leak?", [leak])] if leak else []),
        Passage("Verdict", [sentences.outlook(found), sentences.conditioning(found)]),
        *([Passage("Why", reasons)] if reasons else []),
        Passage("Fix", [sentences.fix(found)]),
        Passage("Rate", [" ".join(filter(None, [sentences.rate(found), sentences.forced_down(found)]))]),
    ]


def _main_remedies(found: Findings) -> list[Remedy]:
    """Standardizing is what everyone tries first, so it is shown wherever more than that is advised."""
    best, options = found.recommended, found.options
    further = best.basis in ("reduced", "ridge", "orthonormal") and not options.separable
    shown = [found.as_it_is, options.in_basis("standardized") if further else None, best, options.follow_up]
    return list(dict.fromkeys(filter(None, shown)))


def _counts(found: Findings, remedies: list[Remedy]) -> Tabulation:
    rows = [_row(found, remedy, action(remedy)) for remedy in remedies]
    counts = (
        ["loss within 1% of best", "weights right"] if found.table.target else ["weights right, at worst"]
    )
    if found.table.target and found.asked.stop != "weights":
        counts = ["loss within 1%", "weights right", f"{found.asked.stop} ≤ {number(found.asked.tol, 3)}"]
    header = ["Noise aside, until" if found.batch_size else "Steps until", *counts, "rate", "κ"]
    if found.descent is not found.as_it_is:
        rows.insert(0, _row(found, found.descent, "at your rate" if found.own_rate else "at a steady rate"))
    marked = remedies.index(found.recommended) + len(rows) - len(remedies)
    return Tabulation(header, rows, marked)


def _row(found: Findings, remedy: Remedy, name: str) -> list[str]:
    counts = [remedy.near_best, remedy.right_weights] if found.table.target else [remedy.right_weights]
    if found.table.target and found.asked.stop != "weights":
        counts.append(remedy.steps)
    yours = remedy is found.descent and remedy is not found.as_it_is
    diverges = yours and found.verdict == "diverges" and remedy.bowl is not None
    stuck = remedy.bowl is None or (yours and found.verdict == "stalls")
    cells = [
        "never" if diverges or (stuck and each and each.steps is None) else str(each or "–")
        for each in counts
    ]
    return [name, *cells, str(remedy.recipe.alpha), remedy.bowl.kappa_text if remedy.bowl else "–"]


def _all_remedies(found: Findings) -> Section:
    notes = [
        f"{capitalized(instruction(each, ongoing=True))} {cost(each)}."
        for each in found.remedies
        if each.method == "gd" and (each.cost or each.basis in ("reduced", "ridge"))
    ]
    if found.table.classes:
        notes.append("Do not whiten under a penalty, which scikit-learn's LogisticRegression has by default.")
    return [_counts(found, found.remedies), *([Passage("Costs", notes)] if notes else [])]


def _coefficients(found: Findings) -> Section:
    if not found.coefficients or found.options.separable:
        why = "there is no minimum without a ridge" if found.coefficients else "there is no target"
        return [Passage("", [f"There are no coefficients, since {why}."])]
    rows = [
        [shortened(each.name, 50) + ("" if each.unique else "*"), f"{each.value:.10g}"]
        for each in found.coefficients
    ]
    if found.rss is None:
        notes = [f"The mean log loss is {found.log_loss:.10g}."]
    else:
        notes = [f"The residual sum of squares is {found.rss:.10g}."]
    if not all(each.unique for each in found.coefficients):
        notes.append("* Not unique: other values give the same fit.")
    return [Tabulation(["Coefficients, as it is", "value"], rows), Passage("", notes)]
