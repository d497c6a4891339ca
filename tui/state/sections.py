"""Which controls there are for the present settings, section by section."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import ceil

from condtui.core.bases import LOSSES
from condtui.core.linear_run import LinearRun
from condtui.core.methods import METHODS
from condtui.core.options import OPTIONS, spell
from condtui.core.problems import PROBLEMS, design_of, quadratic_of, units_of
from condtui.core.run import Run
from condtui.core.settings import Settings
from condtui.core.stopping import RULES
from condtui.core.text import fraction, number
from condtui.tui.state.controls import Changes, Check, Choice, Control, Slider, log, round_values

_FIRST_CUSTOM_KAPPA = 100
_ALPHAS = (0.01, 0.02, 0.05, *(k / 10 for k in range(1, 45)), 1.95, 1.99, 2.02, 2.05)
_BETAS = (*(k / 10 for k in range(10)), 0.85, 0.95, 0.98, 0.99, 0.995, 0.999)
# The stops of each problem option, and how they are spaced on its track.
_STOPS: dict[str, tuple[Sequence[float], Callable[[float], float]]] = {
    "degree": (range(16), float),
    "points": (round_values(1, 5), log),
    "noise": ((0, *round_values(-2, 0)), lambda noise: log(noise + 0.005)),
    "seed": (range(21), float),
    "scale": (round_values(-6, 6, (1,)), log),
    "angle": (range(0, 91, 5), float),
    "dim": ((2, 3, 4, 5, 10, 20, 50, 100, 200, 500), log),
    "depth": ((1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64), log),
    "width": ((1, 2, 4, 8, 16, 32, 64), log),
    "tol": (round_values(-16, -1, (1,)), log),
    "start": ((), float),
}
_OWN_OPTIONS = {
    "fit": ("degree", "points", "noise", "seed"),
    "bowl": ("scale", "angle", "dim", "start"),
    "network": ("depth", "width", "seed"),
    "table": (),
}


@dataclass(frozen=True, eq=False)
class Section:
    title: str
    controls: tuple[Control, ...]
    note: str = ""


@lru_cache(maxsize=1)
def sections(
    settings: Settings, run: Run, alpha: float | None, problems: tuple[str, ...], column: str, sweeping: bool
) -> tuple[Section, ...]:
    """`run` is the followed one; its α is passed too, since a search may find it later."""
    own: list[Control] = [_option(settings, key) for key in _OWN_OPTIONS[settings.problem]]
    own += _units(settings, column) if settings.problem in OPTIONS["units"].problems and column else []
    # What the sweep view plots moves up beside α and β, as does a network's depth, which has no κ control.
    swept = [c for c in own if c.key == "depth" or (sweeping and c.key in ("units", "angle"))]
    first = swept or ([_kappa(settings)] if settings.problem != "network" else [])
    rest = [control for control in own if control not in swept]
    rest += [Choice("stop", "stop", settings.stop, RULES), _option(settings, "tol")]
    if settings.problem in OPTIONS["loss"].problems:
        rest.append(Choice("loss", "loss", settings.loss, tuple(LOSSES)))
    rest += [_kappa(settings)] if swept and settings.problem != "network" else []
    listed = [
        Section("Problem", (Choice("problem", "", settings.problem, problems),)),
        Section("Basis", _bases(settings), "κ"),
        Section("Controls", (*first, _alpha(settings, run, alpha), _beta(settings, run))),
        Section("Methods", _methods(settings)),
        Section("Options", tuple(rest)),
    ]
    return tuple(section for section in listed if section.controls)


def _toggled(chosen: Sequence[str], name: str, order: Sequence[str]) -> list[str]:
    return [each for each in order if (each in chosen) != (each == name)]


def _bases(settings: Settings) -> tuple[Control, ...]:
    order, checks = PROBLEMS[settings.problem].bases, []
    for basis in order:
        on = basis in settings.basis
        changes: Changes = {"basis": _toggled(settings.basis, basis, order)}
        # Listed even when off, or the first click on κ would move the sliders from under the pointer.
        if basis == "custom":
            changes |= {"kappa": None} if on else {"kappa": _FIRST_CUSTOM_KAPPA, "follow": "custom"}
        kappa = quadratic_of(settings, basis).kappa_text if on or basis != "custom" else "any"
        checks.append(Check(f"basis:{basis}", basis, kappa, on, changes))
    return tuple(checks) if len(checks) > 1 else ()


def _methods(settings: Settings) -> tuple[Control, ...]:
    return tuple(
        Check(
            f"method:{name}",
            name,
            "",
            name in settings.method,
            {"method": _toggled(settings.method, name, list(METHODS))},
        )
        for name in METHODS
    )


def _kappa(settings: Settings) -> Slider:
    bowl = quadratic_of(settings, "custom" if "custom" in settings.basis else "raw")
    follow: Changes = {} if settings.problem == "bowl" else {"follow": "custom"}
    natural = 1 if settings.problem == "bowl" else quadratic_of(settings, "raw").kappa
    # The track's ends must not move with the value, or a drag would chase them.
    span = (1, 10.0 ** min(15, max(6, ceil(log(natural)))))
    stops = round_values(0, 15, (1, 2, 3, 5))
    return Slider(
        "kappa",
        "κ",
        bowl.kappa_text,
        bowl.kappa,
        stops,
        lambda text: {"kappa": text, **follow},
        "1 or more",
        "",
        span,
        log,
    )


def _alpha(settings: Settings, run: Run, alpha: float | None) -> Slider:
    def typed(text: str) -> Changes:
        return {"alpha": text}

    hint, given = "0.5, 1/L or tuned", settings.alpha
    text = "tuned" if given is None else number(given.value) + "/L" * given.over_L
    if run.method.has_alpha and not isinstance(run, LinearRun):
        stops = round_values(-6, 2)
        return Slider("alpha", "α", text, alpha or stops[0], stops, typed, hint, warp=log)
    L = run.coordinates.felt.L
    value = run.alpha * L if isinstance(run, LinearRun) else given.resolve(L) * L if given else 1.0
    edge = run.edge * L if isinstance(run, LinearRun) else None
    span = (0, 4.4 if run.recipe.method == "heavy-ball" else 2.4)
    return Slider("alpha", "α", text, value, sorted(_ALPHAS), typed, hint, "/L", span, edge=edge)


def with_momentum(settings: Settings, beta: str) -> Changes:
    """Setting β adds heavy ball where no method would use it; 0 or off takes it away again."""
    others = [method for method in settings.method if method != "heavy-ball"]
    if beta.strip().lower() in ("off", "0") and not any(METHODS[method].tuned_beta for method in others):
        return {"beta": None, "method": others or ["gd"]}
    if any(METHODS[method].tuned_beta for method in settings.method):
        return {"beta": "0" if beta.strip().lower() == "off" else beta, "method": settings.method}
    return {"beta": beta, "method": _toggled(settings.method, "heavy-ball", list(METHODS))}


def _beta(settings: Settings, run: Run) -> Slider:
    users = [METHODS[name].tuned_beta for name in (run.recipe.method, *settings.method)]
    tuned = next(filter(None, users), None)
    if tuned is None:
        text, value = "off", 0.0
    elif settings.beta is None:
        text, value = "tuned", tuned(run.quadratic.kappa)
    else:
        text, value = fraction(settings.beta), settings.beta
    hint = "0.9, tuned or off"
    return Slider(
        "beta", "β", text, value, sorted(_BETAS), lambda typed: with_momentum(settings, typed), hint
    )


def _option(settings: Settings, key: str) -> Slider:
    value, (stops, warp) = getattr(settings, key), _STOPS[key]

    def typed(text: str) -> Changes:
        changes: Changes = {key: text}
        if key == "dim":  # the old start would have the wrong length
            changes["start"] = None
        if key == "degree":  # columns that it removes take their units with them
            degree = OPTIONS[key].parse(text)
            units = units_of(settings).items()
            kept = {name: size for name, size in units if int(name.partition("^")[2] or 1) <= degree}
            changes["units"] = kept or None
        return changes

    if key == "start":
        return Slider(key, key, spell(value) or "default", 0, stops, typed, "such as 1,0.4")
    text = (number(value) if isinstance(value, float) else str(value)) + "°" * (key == "angle")
    return Slider(key, key, text, value, stops, typed, warp=warp)


def _units(settings: Settings, column: str) -> list[Control]:
    def typed(text: str) -> Changes:
        return {"units": units_of(settings) | {column: text.lstrip("×x*")}}

    design, size = design_of(settings, "raw"), units_of(settings).get(column, 1.0)
    assert design is not None
    slider = Slider(
        "units", "units", "×" + number(size), abs(size), round_values(-6, 6), typed, "a factor", warp=log
    )
    return [Choice("column", "column", column, design.features), slider]
