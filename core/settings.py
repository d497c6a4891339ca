"""Settings: one frozen value, validated here whether it came from a command, a control or a file."""

import math
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NoReturn

from condtui.core import limits
from condtui.core.errors import InputError, suggestion
from condtui.core.names import joined
from condtui.core.objectives.criterion import RULES
from condtui.core.optimizers import METHODS, Method
from condtui.core.optimizers.own_rule import own_method
from condtui.core.optimizers.schedules import SCHEDULES
from condtui.core.options import Option, OptionValues, by_key, round_values
from condtui.core.options.values import StepSize, list_of, numbers_of, one_of, or_none, real, step_size, whole
from condtui.core.problems import PROBLEMS, Problem
from condtui.core.problems.problem import Traits
from condtui.core.text import number

_BASES = list(dict.fromkeys(basis for problem in PROBLEMS.values() for basis in problem.bases))
# A user's own function cannot be typed, so neither it nor its problem is listed.
_LISTED = tuple(name for name in PROBLEMS if name != "function")


def _method(value: object) -> object:
    return value if callable(value) else one_of(METHODS)(value)


def _problem(value: object) -> str:
    return "function" if value == "function" else one_of(_LISTED)(value)


# fmt: off
_OF_EVERY_RUN = by_key(
    Option("problem", _problem, "fit", "NAME",
           f"{', '.join(_LISTED)}. Default: fit; bowl with --kappa alone; table with --data.", "Start here",
           choices=_LISTED),
    Option("basis", list_of(one_of(_BASES)), ("raw",), "A,B", f"{', '.join(_BASES[:5])}; for a network "
           f"{', '.join(_BASES[5:])}.", "Start here"),
    Option("method", list_of(_method), ("gd",), "A,B", ", ".join(METHODS) + ".", "Start here"),
    Option("alpha", numbers_of(or_none(step_size, "tuned")), (None,), "SIZE,…",
           "Step size: a number, a multiple such as 1/L, or tuned (default). Lists race.", "Start here"),
    Option("beta", numbers_of(or_none(real(0, 1, below=True), "tuned")), (None,), "B,…",
           "Momentum in [0, 1), or tuned (default). Adds heavy-ball unless --method is given.", "Start here"),
    Option("schedule", list_of(one_of(SCHEDULES)), ("constant",), "A,B",
           "How α decays: constant (default), cosine or inverse.", "Training", choices=tuple(SCHEDULES)),
    Option("stop", one_of(RULES), "loss", "RULE",
           "loss (default), distance (default on the bowl) or weights (default on a table).", "Stopping",
           choices=RULES),
    Option("tol", real(1e-30, 1, below=True, or_zero=True), 1e-6, "TOL",
           "Stop at this fraction; 0 never stops. Default: 1e-6, or 0.05 for a trained network.", "Stopping",
           stops=(*round_values(-16, -2, (1,)), 0.05, 0.1), logarithmic=True),
    Option("max-steps", whole(0, limits.STEPS), None, "N",
           "Step limit. Default: none where the forecast gives an end, otherwise up to 1e6.", "Stopping"),
)
# fmt: on
_ALL = _OF_EVERY_RUN | by_key(*(option for problem in PROBLEMS.values() for option in problem.options))
OPTIONS = {key: option for key, option in _ALL.items() if key != "function"}


class Settings(OptionValues):
    """The options, by their command-line names, with defaults filled in for the chosen problem.

    `Settings(kappa=100, alpha="1/L")` takes values or the text that a person would type.
    None leaves an option at its default. A problem's own options are attributes too.
    """

    given: MappingProxyType[str, Any]  # the options that were named, parsed
    problem: str
    basis: tuple[str, ...]
    method: tuple[str, ...]
    methods: Mapping[str, Method]  # the built-in ones, and any rule that `method` was given
    alpha: tuple[StepSize | None, ...]  # None is tuned
    beta: tuple[float | None, ...]
    schedule: tuple[str, ...]
    ridge: tuple[float, ...]
    batch_size: tuple[int | None, ...]  # None is every row
    stop: str
    tol: float
    max_steps: int | None
    traits: Traits

    def __init__(self, **options: object) -> None:
        for key in options.keys() - _ALL.keys():
            raise InputError(f"There is no option {key!r}.{suggestion(key, _ALL)}")
        given = {key: _ALL[key].parse(options[key]) for key in _ALL if options.get(key) is not None}
        resolved = _resolve(given)
        vars(self).update(resolved, given=MappingProxyType(given), _values=tuple(resolved.values()))
        vars(self).update(_named(resolved["method"]))
        self._check_options()
        vars(self).update(traits=self.definition.traits(self))
        self._check_runs()

    def _check_options(self) -> None:
        for key in self.given:
            if not self.takes(key):
                takers = [name for name in _LISTED if _ALL[key] in PROBLEMS[name].options]
                way_out = "--problem " + " or ".join(takers)
                way_out = "--data FILE" if takers == ["table"] and not self.data else way_out
                needs = f" It needs {way_out}." if takers else ""
                raise InputError(f"{_ALL[key].name} does not apply to the {self.noun}.{needs}")
        for basis in self.basis:
            if basis not in self.bases:
                raise InputError(
                    f"The {self.noun} has no basis {basis}. Choose from {', '.join(self.bases)}."
                )

    def _check_runs(self) -> None:
        if self.stop not in self.rules:
            raise InputError(
                f"stop cannot be {self.stop} for the {self.title}. Use {' or '.join(self.rules)}."
            )
        for name in self.method:
            method = self.methods[name]
            if method.needs_hessian and not self.traits.has_hessian:
                raise InputError(
                    f"{name} needs the whole Hessian, which is too large here. Try lbfgs or adam."
                )
            if method.batch_size and not self.takes("batch_size"):
                raise InputError(f"{name} draws batches of rows, and the {self.noun} has none. Use gd.")
        if any(self.batch_size) and (searching := [n for n in self.method if not self.methods[n].has_alpha]):
            raise InputError(
                f"batch-size does not apply to {joined(searching)}: a search along a line needs every row."
            )
        if self.loss == "sse" and any(self.batch_size):
            raise InputError(
                "loss sse with a batch could sum over the batch or over every row. "
                "Use --loss mse; for a sum over the batch, divide the α that it gives by the batch size."
            )
        lists = self.basis, self.method, self.alpha, self.beta, self.ridge, self.batch_size, self.schedule
        if (runs := math.prod(map(len, lists))) > limits.RUNS:
            raise InputError(f"These lists make {runs} runs, and the limit is {limits.RUNS}. Shorten one.")

    @property
    def definition(self) -> Problem:
        return PROBLEMS[self.problem]

    @property
    def noun(self) -> str:
        return (
            self.problem if self.problem in ("fit", "bowl", "network", "table") else f"{self.problem} problem"
        )

    @property
    def title(self) -> str:
        return self.traits.title

    @property
    def panes(self) -> tuple[str, ...]:
        return self.traits.panes

    @property
    def rules(self) -> tuple[str, ...]:
        return self.traits.rules

    @property
    def bases(self) -> tuple[str, ...]:
        return self.definition.bases

    @property
    def method_names(self) -> tuple[str, ...]:
        """Those that this problem can be raced with."""
        return tuple(
            name
            for name, method in self.methods.items()
            if (self.traits.has_hessian or not method.needs_hessian)
            and (self.takes("batch_size") or not method.batch_size)
        )

    @property
    def controls(self) -> tuple[Option, ...]:
        """The options that can be moved while the app runs, beyond basis, method, α and β."""
        own = [o for o in self.definition.options if o.stops or o.choices or o.key in ("units", "start")]
        stop = [OPTIONS["stop"]] if len(self.rules) > 1 else []
        return (*own, OPTIONS["schedule"], *stop, OPTIONS["tol"])

    @property
    def calls_user_code(self) -> bool:
        """Whether the loss or a rule is the user's own, and so may take any time at all."""
        return bool(self.function) or len(self.methods) > len(METHODS)

    def takes(self, key: str) -> bool:
        """Whether an option applies to this problem."""
        return key in _OF_EVERY_RUN or _ALL[key] in self.definition.options

    @property
    def rule_text(self) -> str:
        return f"stop: {self.stop} ≤ {number(self.tol, 3)}" if self.tol else "stop: never"

    def change(self, **options: object) -> "Settings":
        """These settings with some options replaced, or put back to their defaults by None."""
        if isinstance(chosen := options.get("method"), list | tuple):  # a user's own rule keeps its name
            own = {own_method(rule).name: rule for rule in self.given.get("method", ()) if callable(rule)}
            options["method"] = [own.get(each, each) for each in chosen]
        return Settings(**{"problem": self.problem, **self.given, **options})

    def differences(self, other: "Settings") -> set[str]:
        """The options that the two were given differently."""
        return {key for key in {*self.given, *other.given} if self.given.get(key) != other.given.get(key)}

    def same_data(self, other: "Settings") -> bool:
        keys = ("problem", *(option.key for option in self.definition.data_options))
        return all(getattr(self, key) == getattr(other, key) for key in keys)

    def words(self) -> list[str]:
        """The shortest command-line options that give these settings."""
        if self.calls_user_code or not isinstance(self.data, str):
            raise InputError("These runs were made in Python, so no command line gives them.")
        given = dict(self.given)
        for key in list(given):
            fewer = {name: value for name, value in given.items() if name != key}
            if _resolve(fewer) == _resolve(given):
                given = fewer
        return [word for key, value in given.items() for word in OPTIONS[key].words(value)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Settings) and self._values == other._values

    def __hash__(self) -> int:
        return hash(self._values)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("Settings are frozen; change() returns new ones.")

    def __repr__(self) -> str:
        return f"Settings({', '.join(f'{key}={value!r}' for key, value in self.given.items())})"


def _named(chosen: tuple[Any, ...]) -> dict[str, object]:
    """The chosen methods by name, with users' own rules made into methods."""
    methods = [own_method(each) if callable(each) else METHODS[each] for each in chosen]
    known = dict(METHODS)
    for method in methods:
        if known.setdefault(method.name, method) is not method:
            raise InputError(f"There is a method named {method.name} already. Give your rule another name.")
    return {"method": tuple(method.name for method in methods), "methods": MappingProxyType(known)}


def _resolve(given: dict[str, Any]) -> dict[str, Any]:
    """Every option's value: as given, as another implies, or by default."""
    implied = (name for name, problem in reversed(PROBLEMS.items()) if problem.implied_by in given)
    problem = PROBLEMS[given.get("problem") or next(implied, "fit")]
    resolved = {key: option.default for key, option in _ALL.items()}
    resolved |= {**problem.defaults(given), "problem": problem.name}
    if "beta" in given:
        resolved["method"] = ("gd", "heavy-ball")
    resolved |= given
    if "kappa" in given and "custom" in problem.bases and "custom" not in resolved["basis"]:
        resolved["basis"] += ("custom",)
    return resolved
