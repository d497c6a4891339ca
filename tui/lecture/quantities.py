"""The quantities that a lecture can quote, worked out from the runs as they are now."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from condtui.core.errors import InputError
from condtui.core.objectives.objective import Curvature
from condtui.core.optimizers import METHODS
from condtui.core.options import spell
from condtui.core.problems import units_of
from condtui.core.runs import END, Recipe, Run, Status, recipe_for, recipes_for, start
from condtui.core.settings import Settings
from condtui.core.text import count, exact, factor, fraction, number, rounded_down

UNKNOWN = "–"


@dataclass(frozen=True)
class Reference:
    """One quantity of one run, which need not be on screen."""

    quantity: str
    choices: tuple[tuple[str, str], ...] = ()  # options as typed; of what they leave open, the first is meant
    pin: int | None = None  # which of the scene's pinned tables it starts from
    step: int | None = None
    place: int | None = None  # in the race, for a run that is not named by choices

    def narrowed(self, settings: Settings) -> Settings:
        """The settings whose first run is the one meant."""
        chosen: dict[str, object] = dict(self.choices)
        if "beta" in chosen and "method" not in chosen:
            chosen["method"] = next(
                (name for name in settings.method if METHODS[name].has_beta), "heavy-ball"
            )
        return settings.change(**chosen) if chosen else settings

    def recipe(self, narrowed: Settings) -> Recipe:
        if self.place is not None:
            return recipes_for(narrowed)[self.place]
        return recipe_for(narrowed, narrowed.basis[0], narrowed.method[0])


@dataclass(frozen=True)
class Placeholder:
    reference: Reference
    divisor: Reference | None = None
    number_format: str = ""


class Filled(NamedTuple):
    text: str
    amount: float | None = None
    recipe: Recipe | None = None  # of the run that it is about


class Subject(NamedTuple):
    """What a quantity is asked of."""

    run: Run
    settings: Settings
    step: int | None  # None is the quantity's usual place: the end of the run, or the minimum

    @property
    def end(self) -> int:
        return END if self.step is None else self.step


class Quantity(NamedTuple):
    read: Callable[[Subject], Filled]
    needs_end: bool = False
    applies: Callable[[Settings], bool] = lambda settings: True


def _number(amount: float | None, digits: int = 4) -> Filled:
    if amount is None or not math.isfinite(amount):
        return Filled(UNKNOWN)
    return Filled(number(amount, digits), float(amount))


def _count(run: Run, steps: int | None) -> Filled:
    if steps is not None:
        return Filled(run.count_text(steps), steps)
    status = run.finish().status
    return Filled(
        "∞"
        if status is Status.DIVERGED
        else f">{count(run.limit if status is Status.STALLED else run.reached)}"
    )


def _predicted(run: Run, steps: int | None) -> Filled:
    return Filled(run.predicted_text(steps), steps)


def _curvature(subject: Subject) -> Curvature | None:
    run, lowest = subject.run, subject.run.objective.at_minimum
    if lowest and (subject.step is None or run.objective.constant_curvature):
        return Curvature(lowest.L, lowest.m)
    return run.objective.curvature(run.at(subject.end).weights)


def _kappa(subject: Subject) -> Filled:
    run, lowest = subject.run, subject.run.objective.at_minimum
    if lowest and (subject.step is None or run.objective.constant_curvature):
        return Filled(lowest.kappa_text, lowest.known_kappa)
    curvature = _curvature(subject)
    return Filled(curvature.kappa_text, curvature.kappa) if curvature else Filled(UNKNOWN)


def _preconditioned_kappa(subject: Subject) -> Filled:
    lowest = subject.run.objective.at_minimum
    if lowest is None:
        return Filled(UNKNOWN)
    return Filled(lowest.preconditioned.kappa_text, lowest.preconditioned.known_kappa)


def _alpha(subject: Subject) -> Filled:
    """With the digits that it needs to behave the same when it is typed back."""
    run = subject.run
    run.prepare(0)
    alpha = run.alpha if subject.step is None else run.at(subject.step).alpha
    if alpha is None:
        return Filled(UNKNOWN)
    if run.edge is None:  # a searched α may be that sensitive anywhere
        return _number(alpha) if run.recipe.alpha else Filled(exact(alpha), alpha)
    slack = abs(run.edge - alpha) / 20
    spellings = (number(alpha, digits) for digits in range(4, 18))
    return Filled(next(text for text in spellings if abs(float(text) - alpha) <= slack), alpha)


def _edge(subject: Subject) -> Filled:
    subject.run.prepare(0)
    edge = subject.run.edge
    # Rounding up would call an α safe that is not.
    return Filled(UNKNOWN) if edge is None else Filled(number(rounded_down(edge * (1 + 1e-14))), edge)


def _stable_L(subject: Subject) -> Filled:
    run = subject.run
    alpha, theory = _alpha(subject).amount, run.method.theory
    return _number(theory.edge(run.beta) / alpha if theory and alpha else None, 3)


def _factor(run: Run, index: int) -> Filled:
    """A class raises it to a power, so it is the distance from 1 that needs three digits."""
    if run.factors is None:
        return Filled(UNKNOWN)
    value = float(run.factors[index])
    gap = abs(abs(value) - 1)
    if not (0.005 <= abs(value) < 100 and gap >= 1e-4):
        return Filled(factor(value), value)
    decimals = max(2, 2 - math.floor(math.log10(gap)))
    return Filled(f"{value:.{decimals}f}".rstrip("0").rstrip(".").replace("-", "−"), value)


def _rss(subject: Subject, step: int | None) -> Filled:
    fit = subject.run.objective.fit
    if fit is None or fit.classes:
        return Filled(UNKNOWN)
    if step is None:
        return _number(fit.rss(fit.exact), 10)
    fitted = subject.run.at(step).fitted
    return _number(None if fitted is None else fit.rss(fitted), 5)


def _rss_first_within(subject: Subject) -> Filled:
    first = subject.run.first_within
    return _rss(subject, END if first is None else first)


def _signal(subject: Subject) -> Filled:
    layers = subject.run.at(subject.end).layers
    return _number(None if layers is None else float(layers.activations[-1]), 2)


def _whole(amount: int | None, otherwise: str) -> Filled:
    return Filled(otherwise) if amount is None else Filled(count(amount), amount)


def _option(key: str) -> Quantity:
    def read(subject: Subject) -> Filled:
        value = getattr(subject.settings, key)
        return Filled(spell(value), None if isinstance(value, str) else value)

    return Quantity(read, applies=lambda settings: settings.takes(key))


_OPTIONS = (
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
    "gain",
)

QUANTITIES: dict[str, Quantity] = {
    "steps": Quantity(lambda of: _count(of.run, of.run.settles_by), needs_end=True),
    "first_within": Quantity(lambda of: _count(of.run, of.run.first_within), needs_end=True),
    "forecast": Quantity(lambda of: _predicted(of.run, of.run.forecast)),
    "textbook": Quantity(lambda of: _predicted(of.run, of.run.textbook)),
    "work": Quantity(lambda of: _whole(of.run.at(of.end).work, UNKNOWN), needs_end=True),
    "step": Quantity(lambda of: _whole(of.run.at(of.end).step, UNKNOWN), needs_end=True),
    "kappa": Quantity(_kappa),
    "preconditioned_kappa": Quantity(_preconditioned_kappa),
    "L": Quantity(lambda of: _number(here.L if (here := _curvature(of)) else None, 3)),
    "m": Quantity(lambda of: _number(here.m if (here := _curvature(of)) else None, 3)),
    "alpha": Quantity(_alpha),
    "beta": Quantity(lambda of: Filled(fraction(of.run.beta), of.run.beta)),
    "edge": Quantity(_edge),
    "stable_L": Quantity(_stable_L),
    "flat_factor": Quantity(lambda of: _factor(of.run, 0)),
    "steep_factor": Quantity(lambda of: _factor(of.run, -1)),
    "peak": Quantity(lambda of: _number(float(of.run.samples().readings.max()), 3), needs_end=True),
    "reading": Quantity(lambda of: _number(of.run.at(of.end).reading, 2), needs_end=True),
    "loss": Quantity(lambda of: _number(of.run.at(of.end).loss), needs_end=True),
    "floor": Quantity(
        lambda of: _number(of.run.floor_reading, 2), applies=lambda settings: bool(settings.batch_size[0])
    ),
    "true_error": Quantity(
        lambda of: _number(of.run.at(of.end).true_error, 2),
        needs_end=True,
        applies=lambda settings: "error" in settings.panes,
    ),
    "signal": Quantity(_signal, needs_end=True, applies=lambda settings: "layers" in settings.panes),
    "rss": Quantity(lambda of: _rss(of, of.step)),
    "final_rss": Quantity(lambda of: _rss(of, END), needs_end=True),
    "rss_first_within": Quantity(_rss_first_within, needs_end=True),
    "ridge": Quantity(lambda of: _number(of.run.recipe.ridge)),
    "batch_size": Quantity(lambda of: _whole(of.run.recipe.batch_size, "all")),
    "schedule": Quantity(lambda of: Filled(of.run.recipe.schedule)),
    "max_steps": Quantity(lambda of: _whole(of.settings.max_steps, "∞")),
    "units": Quantity(
        lambda of: _number(next(iter(units_of(of.settings).values()), 1)),
        applies=lambda settings: settings.takes("units"),
    ),
} | {key: _option(key) for key in _OPTIONS}


def fill(
    placeholders: tuple[Placeholder, ...],
    settings: Settings,
    pins: tuple[Settings | None, ...] = (),
    reuse: tuple[Run, ...] = (),
) -> Iterator[dict[Placeholder, Filled] | None]:
    """A study that fills the placeholders in their order. A pin is None where it no longer applies."""
    runs = {run.recipe: run for run in reuse}
    filled: dict[Placeholder, Filled] = {}
    for placeholder in dict.fromkeys(placeholders):
        found = []
        for reference in filter(None, (placeholder.reference, placeholder.divisor)):
            subject = _subject(reference, settings if reference.pin is None else pins[reference.pin], runs)
            if subject is None:
                found.append(Filled(UNKNOWN))
                continue
            quantity, run = QUANTITIES[reference.quantity], subject.run
            while not run.seek(reference.step or 0, deadline=0):
                yield None
            # With no known minimum, the curvature is read where the run ends.
            if quantity.needs_end or (reference.quantity == "L" and run.objective.at_minimum is None):
                yield from run.finishing()
            found.append(quantity.read(subject)._replace(recipe=run.recipe))
        filled[placeholder] = _formatted(_quotient(*found) if len(found) > 1 else found[0], placeholder)
        yield dict(filled)


def _subject(reference: Reference, settings: Settings | None, runs: dict[Recipe, Run]) -> Subject | None:
    """None where the lecturer has moved the controls so that there is no such run."""
    try:
        if settings is None or not QUANTITIES[reference.quantity].applies(
            chosen := reference.narrowed(settings)
        ):
            return None
        recipe = reference.recipe(chosen)
    except InputError:
        return None
    if recipe not in runs:
        runs[recipe] = start(recipe)
    return Subject(runs[recipe], chosen, reference.step)


def _quotient(above: Filled, below: Filled) -> Filled:
    ratio = _number(above.amount / below.amount if above.amount is not None and below.amount else None, 3)
    return ratio._replace(recipe=above.recipe) if above.recipe == below.recipe else ratio


def _formatted(value: Filled, placeholder: Placeholder) -> Filled:
    if not placeholder.number_format or value.amount is None:
        return value
    wanted = ",.0f" if placeholder.number_format == "," else placeholder.number_format
    digits, _, exponent = format(value.amount, wanted).partition("e")
    text = digits.replace("-", "−") + (f"e{int(exponent)}" if exponent else "")
    return value._replace(text="≈" + text if value.text.startswith("≈") else text)
