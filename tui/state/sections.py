"""Which controls there are for the present settings. All but κ, α and β follow from their declarations."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil, inf, log10
from typing import NamedTuple

from condtui.core.options import Option, round_values
from condtui.core.settings import OPTIONS, Settings
from condtui.core.text import exact
from condtui.tui.plots.description import Changes
from condtui.tui.state.controls import ChoiceControl, Control, SliderControl, TickControl
from condtui.tui.state.session import Session

_FIRST_CUSTOM_KAPPA = 100
_ALPHAS = sorted((0.01, 0.02, 0.05, *(k / 10 for k in range(1, 45)), 1.95, 1.99, 2.02, 2.05))
_PLAIN_ALPHAS = round_values(-6, 2)
_BETAS = sorted((*(k / 10 for k in range(10)), 0.85, 0.95, 0.98, 0.99, 0.995, 0.999))
_FACTORS = round_values(-6, 6)


class RunFacts(NamedTuple):
    """What the controls need to know of the runs, copied so that they can move while those are at work."""

    kappa: float = 1.0  # the largest, leaving out a custom basis
    alpha: float | None = None  # the followed run's, as are the next three
    unit_L: float = 1.0
    edge: float | None = None
    over_L: bool = True  # whether its α is best given as a multiple of 1/L
    beta: float = 0.0  # that of the first run with momentum, if the followed one has none
    columns: tuple[str, ...] = ()  # those whose units can be changed

    @classmethod
    def of(cls, session: Session) -> "RunFacts":
        frame, race = session.frame, session.race
        assert frame and race
        run, runs = frame.followed.run, [entry.run for entry in frame.racing]
        bowls = (each.objective.at_minimum for each in runs if each.basis != "custom")
        return cls(
            max((bowl.kappa for bowl in bowls if bowl and bowl.kappa < inf), default=1.0),
            run.alpha,
            run.unit_L,
            run.edge,
            run.objective.constant_curvature and (run.method.linear or not run.method.has_alpha),
            next((each.beta for each in (run, *runs) if each.method.has_beta), 0.0),
            race.columns,
        )


def controls_in(section: str, session: Session, facts: RunFacts, sweeping: bool) -> list[Control]:
    """Those of one section: main, methods or options."""
    settings = session.settings
    if section == "methods":
        return [_methods(settings)]
    # What the sweep plots takes κ's place, as does the depth of a network, which has no κ to set.
    first = "kappa" if settings.takes("kappa") and not sweeping else settings.definition.swept
    if section == "options":
        every = (control for option in settings.controls for control in _controls_of(option, session, facts))
        return [control for control in every if control.key != first]
    main: list[Control] = [
        ChoiceControl(
            "problem", "problem", settings.problem, lambda name: {"problem": name}, session.problems
        )
    ]
    if len(settings.bases) > 1:
        main.append(_bases(settings))
    for option in settings.controls:
        if option.key == first:
            main += [control for control in _controls_of(option, session, facts) if control.key == first]
    return [*main, _beta(settings, facts), _alpha(settings, facts)]


def _controls_of(option: Option, session: Session, facts: RunFacts) -> list[Control]:
    if option.key == "kappa":
        return [_kappa(session.settings, facts)]
    return _units(session) if option.key == "units" else [_declared(session.settings, option)]


def _toggled(chosen: Sequence[str], name: str, order: Sequence[str]) -> list[str]:
    return [each for each in order if (each in chosen) != (each == name)]


def _bases(settings: Settings) -> TickControl:
    def toggle(basis: str) -> Changes:
        changes: Changes = {"basis": _toggled(settings.basis, basis, settings.bases)}
        if basis != "custom":
            return changes
        if basis in settings.basis:
            return changes | {"kappa": None}
        return changes | {"kappa": _FIRST_CUSTOM_KAPPA, "follow": "custom"}

    return TickControl(
        "basis", settings.definition.basis_noun, "", toggle, tuple(settings.bases), settings.basis
    )


def _methods(settings: Settings) -> TickControl:
    def toggle(name: str) -> Changes:
        return {"method": _toggled(settings.method, name, names)}

    names = settings.method_names
    return TickControl("method", "", "", toggle, names, settings.method)


def _kappa(settings: Settings, facts: RunFacts) -> SliderControl:
    """On a fit, κ is that of one more basis, which moving it adds to the race."""
    custom = "custom" in settings.bases

    def changes(text: str) -> Changes:
        if not custom:
            return {"kappa": text}
        if text.strip().lower() == "off":
            return {"kappa": None, "basis": [each for each in settings.basis if each != "custom"] or None}
        return {"kappa": text, "follow": "custom"}

    # The track's ends must not move with the value, or a drag would chase them.
    decades = min(15, max(6, ceil(log10(facts.kappa)))) if custom else 6
    idle = settings.kappa is None
    caption = "slide to add a valley" if idle else "custom: the same fit"
    return SliderControl(
        "kappa",
        "κ, narrowness",
        "off" if idle else OPTIONS["kappa"].spell(settings.kappa),
        changes,
        "The steepest curvature over the flattest: 1 or more" + (", or off." if custom else "."),
        facts.kappa if idle else settings.kappa,
        OPTIONS["kappa"].stops,
        logarithmic=True,
        span=(1, 10.0**decades),
        optional=custom,
        idle=idle,
        caption=caption if custom else "",
    )


def _alpha(settings: Settings, facts: RunFacts) -> SliderControl:
    """A value that was given places the knob at once; a tuned one must wait for its run."""
    given = settings.alpha[0] if len(settings.alpha) == 1 else None
    alpha = given.resolve(facts.unit_L) if given else facts.alpha
    scale = SliderControl(
        "alpha",
        "α, step size",
        OPTIONS["alpha"].spell(settings.alpha),
        lambda text: {"alpha": text},
        "A number, a multiple such as 1/L, or tuned. A comma list races several.",
    )
    if not facts.over_L:
        return replace(scale, value=alpha or 0, stops=_PLAIN_ALPHAS, logarithmic=True, edge=facts.edge)
    edge = None if facts.edge is None else facts.edge * facts.unit_L
    # From the methods, and not the edge, which moves with β and the batch size.
    span = (0, 4.4 if "heavy-ball" in settings.method else 2.4)
    value = 1.0 if alpha is None else alpha * facts.unit_L
    return replace(scale, value=value, stops=_ALPHAS, span=span, suffix="/L", edge=edge)


def _with_beta(settings: Settings) -> list[str]:
    return [name for name in settings.method if settings.methods[name].has_beta]


def with_momentum(settings: Settings, beta: str) -> Changes:
    """Setting β adds heavy ball where no method would use it; 0 or off takes it away again."""
    beta = "0" if beta.strip().lower() == "off" else beta
    others = [name for name in settings.method if name != "heavy-ball"]
    if beta.strip() == "0" and set(_with_beta(settings)) <= {"heavy-ball"}:
        return {"beta": None, "method": others or ["gd"]}
    methods = settings.method if _with_beta(settings) else [*settings.method, "heavy-ball"]
    return {"beta": beta, "method": methods}


def _beta(settings: Settings, facts: RunFacts) -> SliderControl:
    idle = not _with_beta(settings)
    given = settings.beta[0] if len(settings.beta) == 1 else None
    return SliderControl(
        "beta",
        "β, momentum",
        "off" if idle else OPTIONS["beta"].spell(settings.beta),
        lambda text: with_momentum(settings, text),
        "From 0 to below 1, tuned, or off. A comma list races several.",
        0.0 if idle else facts.beta if given is None else given,
        _BETAS,
        idle=idle,
    )


def _declared(settings: Settings, option: Option) -> Control:
    value = getattr(settings, option.key)

    def changes(text: str) -> Changes:
        changed: Changes = {option.key: text}
        if option.key in ("dim", "degree") and option.parse(text) != value:
            changed["start"] = None  # the old one would have the wrong length
        if option.key == "degree":
            changed["units"] = _units_up_to(settings, option.parse(text)) or None
        return changed

    text = option.spell(value) or "default"
    if isinstance(value, int) and 10**6 <= value < 2**53:  # 10000000 would be cut short beside its track
        text = min(text, exact(value), key=len)
    choices = settings.rules if option.key == "stop" else option.choices
    if choices:
        return ChoiceControl(option.key, option.name, text, changes, tuple(dict.fromkeys((*choices, text))))
    label = option.name.partition("-size")[0]
    scale = SliderControl(option.key, label, text, changes, option.help)
    if not option.stops:
        return scale
    first = value[0] if isinstance(value, tuple) else value
    scale = replace(scale, value=first, stops=option.stops, logarithmic=option.logarithmic)
    if None not in (option.default if isinstance(option.default, tuple) else ()):
        return scale
    # It can be unset, as a batch can be all the rows. That takes one more stop.
    beyond = 2 * option.stops[-1]
    return replace(scale, value=first or beyond, stops=(*option.stops, beyond), last=option.unset)


def _units_up_to(settings: Settings, degree: int) -> dict[str, float]:
    """Powers that a lower degree removes take their units with them."""
    powers = ((name, size, name.rpartition("^")[2]) for name, size in settings.units)
    return {name: size for name, size, power in powers if (int(power) if power.isdecimal() else 1) <= degree}


def _units(session: Session) -> list[Control]:
    race, column = session.race, session.column
    if race is None or column not in race.columns:
        return []
    # Those that were typed may be spelled otherwise, and those of the race may be out of date.
    units = race.units | {name: size for name, size in session.settings.units if name in race.columns}
    size = units.get(column, 1.0)
    return [
        ChoiceControl("column", "column", column, lambda name: {"column": name}, race.columns),
        SliderControl(
            "units",
            "units",
            "×" + exact(size),
            lambda text: {"units": units | {column: text.lstrip("×x*")}, "column": column},
            "A factor on the column, such as 1000.",
            abs(size),
            _FACTORS,
            logarithmic=True,
        ),
    ]
