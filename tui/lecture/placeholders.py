"""Placeholders: `{raw.steps}` in a lecture's text, filled from the runs as they are now.

A placeholder is looked up in the tables below, and is never evaluated.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from condtui.core.errors import InputError, suggestion
from condtui.core.explain.fitted import residual_sum, solved
from condtui.core.linear_run import LinearRun
from condtui.core.lineup import recipe_for, start
from condtui.core.methods import METHODS
from condtui.core.options import OPTIONS, spell
from condtui.core.problems import PROBLEMS, design_of, units_of
from condtui.core.run import Run
from condtui.core.settings import Settings
from condtui.core.stopping import Status
from condtui.core.text import count, factor, fraction, number

UNKNOWN = "–"


class Value(NamedTuple):
    amount: float | None
    text: str


def _number(amount: float | None, digits: int = 4) -> Value:
    return Value(amount, UNKNOWN if amount is None else number(amount, digits))


def _steps(run: Run, settings: Settings) -> Value:
    if run.converged:
        return Value(run.reached, run.steps_text)
    return Value(None, "∞" if run.finish().status is Status.DIVERGED else f">{count(run.reached)}")


def _factor(run: Run, index: int) -> Value:
    if not isinstance(run, LinearRun):
        return _number(None)
    return Value(float(run.modes.factors[index]), factor(run.modes.factors[index]))


def _rss(run: Run, settings: Settings, exact: bool) -> Value:
    design = design_of(settings, run.basis)
    if design is None:
        return _number(None)
    return (
        _number(solved(design, run.quadratic)[1], 10)
        if exact
        else _number(residual_sum(design, run, run.reached), 5)
    )


RUN_FIELDS: dict[str, Callable[[Run, Settings], Value]] = {
    "steps": _steps,
    "forecast": lambda run, _: Value(run.forecast, run.count_text(run.forecast)),
    "textbook": lambda run, _: Value(run.textbook, run.count_text(run.textbook)),
    "kappa": lambda run, _: Value(run.quadratic.known_kappa, run.quadratic.kappa_text),
    "preconditioned_kappa": lambda run, _: Value(
        run.quadratic.preconditioned.known_kappa, run.quadratic.preconditioned.kappa_text
    ),
    "L": lambda run, _: _number(run.quadratic.L, 3),
    "m": lambda run, _: _number(run.quadratic.m, 3),
    "alpha": lambda run, _: _number(run.alpha),
    "beta": lambda run, _: Value(run.beta, fraction(run.beta)),
    "edge": lambda run, _: _number(run.edge if isinstance(run, LinearRun) else None),
    "flat_factor": lambda run, _: _factor(run, 0),
    "steep_factor": lambda run, _: _factor(run, -1),
    "peak": lambda run, _: _number(float(run.samples().readings.max()), 3),
    "rss": lambda run, settings: _rss(run, settings, exact=True),
    "final_rss": lambda run, settings: _rss(run, settings, exact=False),
}
SETTING_FIELDS = (
    "stop",
    "tol",
    "degree",
    "points",
    "noise",
    "seed",
    "scale",
    "angle",
    "dim",
    "depth",
    "width",
    "units",
)


def _setting(settings: Settings, name: str) -> Value:
    if settings.problem not in (OPTIONS[name].problems or PROBLEMS):
        return _number(None)
    if name == "units":
        return _number(next(iter(units_of(settings).values()), 1))
    value = getattr(settings, name)
    return Value(None if isinstance(value, str) else value, spell(value))


@dataclass(frozen=True)
class Reference:
    field: str
    basis: str | None = None  # None is the first in the race
    method: str | None = None
    pinned: bool = False


# One reference, or the quotient of two.
Placeholder = tuple[Reference, ...]
Template = tuple[str | Placeholder, ...]


def parse_placeholder(source: str, settings: Settings, has_pin: bool) -> Placeholder:
    parts = source.split("/")
    if len(parts) > 2:
        raise InputError(f"{{{source}}} divides more than once.")
    return tuple(_reference(part.strip(), settings, has_pin) for part in parts)


def _reference(source: str, settings: Settings, has_pin: bool) -> Reference:
    *selectors, field = source.split(".")
    fields = [*RUN_FIELDS, *SETTING_FIELDS]
    if field not in fields:
        hint = suggestion(field, fields) or " Write {{ and }} for plain braces."
        raise InputError(f"{{{source[:60]}}} asks for {field[:40]!r}, which is not a value.{hint}")
    if field in SETTING_FIELDS and _setting(settings, field).text == UNKNOWN:
        raise InputError(f"{{{source}}}: the {settings.problem} has no {field}.")
    reference, bases = Reference(field), PROBLEMS[settings.problem].bases
    for selector in selectors:
        if selector in bases and reference.basis is None:
            reference = replace(reference, basis=selector)
        elif selector in METHODS and reference.method is None:
            reference = replace(reference, method=selector)
        elif selector == "pinned" and has_pin:
            reference = replace(reference, pinned=True)
        else:
            hint = (
                " The scene has no pinned table."
                if selector == "pinned"
                else suggestion(selector, [*bases, *METHODS])
            )
            raise InputError(
                f"{{{source[:60]}}} names no run of the {settings.problem} by {selector[:40]!r}.{hint}"
            )
    return reference


def parse_template(text: str, settings: Settings, has_pin: bool) -> Template:
    """A single line break is only the file's own wrapping; a blank line starts a new line on screen."""
    text = "\n".join(" ".join(block.split()) for block in re.split(r"\n\s*\n", text.strip()))
    pieces: list[str | Placeholder] = []
    for piece in re.findall(r"\{\{|\}\}|\{[^{}]*\}|[{}]|[^{}]+", text):
        if piece in ("{", "}"):
            raise InputError(f"has a {piece} with no partner. Write {piece * 2} for a plain brace.")
        if piece in ("{{", "}}"):
            pieces.append(piece[0])
        else:
            pieces.append(parse_placeholder(piece[1:-1], settings, has_pin) if piece[0] == "{" else piece)
    return tuple(pieces)


def fill(
    placeholders: tuple[Placeholder, ...], settings: Settings, pin: Settings | None
) -> Iterator[dict[Placeholder, str] | None]:
    """Each placeholder's text, in the manner of a study. A run need not be on screen to be quoted."""
    runs: dict[object, Run] = {}
    values: dict[Reference, Value] = {}
    for reference in {reference for placeholder in placeholders for reference in placeholder}:
        source = pin if reference.pinned else settings
        if source is None:
            values[reference] = _number(None)
            continue
        basis, method = reference.basis or source.basis[0], reference.method or source.method[0]
        if reference.field in SETTING_FIELDS:
            values[reference] = _setting(source, reference.field)
        elif basis not in PROBLEMS[source.problem].bases:  # the lecturer has changed the problem
            values[reference] = _number(None)
        else:
            recipe = recipe_for(source, basis, method)
            run = runs[recipe] = runs.get(recipe) or start(recipe)
            yield from run.finishing()
            values[reference] = RUN_FIELDS[reference.field](run, source)
    yield {
        placeholder: _text([values[reference] for reference in placeholder]) for placeholder in placeholders
    }


def _text(values: list[Value]) -> str:
    if len(values) == 1:
        return values[0].text
    (above, _), (below, _) = values
    return number(above / below, 3) if above is not None and below else UNKNOWN
