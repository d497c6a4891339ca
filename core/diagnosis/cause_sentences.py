"""Causes and exact dependencies in words. Names are made safe for a terminal."""

import math

from condtui.core.diagnosis.causes import Cause, Collinearity, Group, Offset, Spread, UnevenScale
from condtui.core.diagnosis.dependencies import Dependency
from condtui.core.names import joined, listed, shortened
from condtui.core.text import counted, number, plain

_MOST_TERMS = 5


def explanation(cause: Cause, intercept: bool) -> str:
    match cause:
        case Offset(spreads=spreads):
            far = [f"{shortened(s.column)} ({number(s.mean)} ± {number(s.deviation, 3)})" for s in spreads]
            text = f"{joined(far)} {'lies' if len(far) == 1 else 'lie'} far from 0."
        case UnevenScale(largest=largest, smallest=smallest):
            measure = "standard deviation" if intercept else "root mean square"
            first, second = (largest, smallest) if largest else (smallest, largest)
            assert first is not None
            text = f"{_size(first, measure)}, {_beside(second, first, measure)}."
        case Collinearity(groups=groups):
            text = _moving_together(groups)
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


def _moving_together(groups: list[Group]) -> str:
    first, *others = groups
    unexplained = max(first.unexplained, 1e-14)
    explained = number(1 - unexplained, 1 + math.ceil(-math.log10(unexplained)))
    text = f"{_members(first)} move together (R²={explained})."
    if others:
        text += f" Separately, so do {_members(others[0])}"
        text += f", and {counted(len(others) - 1, 'more group')}." if others[1:] else "."
    return text


def _members(group: Group) -> str:
    names = list(group.proportions)
    return (
        listed(names, 3 if len(names) > 4 else 4)
        if names[1:]
        else f"{shortened(names[0])} and a blend of many others"
    )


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
    return plain(f"{shortened(dependency.column)} = {'−' if parts[0][0] < 0 else ''}{right[3:]}")


def _exactly(dependency: Dependency) -> str:
    """A copy is not written as an equation, since indicators have = in their names."""
    (name, multiplier), *others = dependency.terms.items()
    if others or dependency.constant or number(multiplier, 6) != "1":
        return f"Exactly, {equation(dependency)}."
    return plain(f"{shortened(dependency.column)} is a copy of {shortened(name)}.")


def redundancies(dependencies: list[Dependency], most: int) -> list[str]:
    """A sentence for each of the first few equations, and one for the constant columns."""
    equations = [each for each in dependencies if each.terms]
    constants = [each for each in dependencies if not each.terms]
    found = [_exactly(each) for each in equations[:most]]
    if rest := len(equations[most:]):
        found[-1] += f" There {'is' if rest == 1 else 'are'} {rest} more like it."
    if len(constants) == 1:
        found.append(f"{equation(constants[0])} on every row.")
    elif constants:
        found.append(f"{listed([each.column for each in constants], 3)} never change.")
    return found
