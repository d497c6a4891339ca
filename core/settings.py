"""Settings: one frozen value, validated here whether it came from a command, a control or a file."""

from types import MappingProxyType
from typing import Any, NoReturn

from condtui.core.errors import InputError, suggestion
from condtui.core.options import OPTIONS
from condtui.core.problems import PROBLEMS
from condtui.core.text import counted, number
from condtui.core.values import StepSize


class Settings:
    """The options, by their command-line names, with defaults filled in for the chosen problem.

    `Settings(kappa=100, alpha="1/L")` takes values or the text that a person would type.
    None leaves an option at its default.
    """

    given: MappingProxyType[str, Any]  # the options that were named, parsed
    problem: str
    basis: tuple[str, ...]
    method: tuple[str, ...]
    alpha: StepSize | None  # None is tuned
    beta: float | None
    stop: str
    tol: float
    max_steps: int | None
    loss: str
    kappa: float | None
    degree: int
    points: int
    noise: float
    seed: int
    units: tuple[tuple[str, float], ...]
    scale: float
    angle: float
    dim: int
    start: tuple[float, ...]
    depth: int
    width: int
    data: str
    target: str | None
    features: tuple[str, ...]
    no_intercept: bool
    sheet: str | None

    def __init__(self, **options: object) -> None:
        for key in options.keys() - OPTIONS.keys():
            raise InputError(f"There is no option {key!r}.{suggestion(key, OPTIONS)}")
        given = {key: OPTIONS[key].parse(options[key]) for key in OPTIONS if options.get(key) is not None}
        vars(self).update(_resolve(given), given=MappingProxyType(given))
        self._check()

    def _check(self) -> None:
        for key in self.given:
            if (applies := OPTIONS[key].problems) and self.problem not in applies:
                way_out = (
                    "--data FILE"
                    if applies == ("table",) and not self.data
                    else "--problem " + " or ".join(applies)
                )
                raise InputError(
                    f"{OPTIONS[key].name} does not apply to the {self.problem}. It needs {way_out}."
                )
        bases = PROBLEMS[self.problem].bases
        for basis in self.basis:
            if basis not in bases:
                raise InputError(f"The {self.problem} has no basis {basis}. Choose from {', '.join(bases)}.")
        if self.problem == "table" and not self.data:
            raise InputError("The table problem needs --data FILE.")
        if self.problem == "table" and not self.degree:
            raise InputError("degree must be at least 1 for a table.")
        if self.problem == "fit" and self.points <= self.degree:
            raise InputError(
                f"Degree {self.degree} has {self.degree + 1} coefficients, too many for "
                f"{counted(self.points, 'point')}. Add points or lower the degree."
            )
        if self.start and len(self.start) != self.dim:
            raise InputError(
                f"start needs {self.dim} values, one for each dimension, and has {len(self.start)}."
            )

    @property
    def rule_text(self) -> str:
        return f"stop: {self.stop} ≤ {number(self.tol, 3)}" if self.tol else "stop: never"

    def change(self, **options: object) -> "Settings":
        """These settings with some options replaced, or put back to their defaults by None."""
        kept = {key: "tuned" if value is None else value for key, value in self.given.items()}
        return Settings(**{"problem": self.problem, **kept, **options})

    def words(self) -> list[str]:
        """The shortest command-line options that give these settings."""
        given = dict(self.given)
        for key in list(given):
            fewer = {name: value for name, value in given.items() if name != key}
            if _resolve(fewer) == _resolve(given):
                given = fewer
        return [word for key, value in given.items() for word in OPTIONS[key].words(value)]

    def _values(self) -> tuple[object, ...]:
        return tuple(getattr(self, key) for key in OPTIONS)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Settings) and self._values() == other._values()

    def __hash__(self) -> int:
        return hash(self._values())

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("Settings are frozen; change() returns new ones.")

    def __repr__(self) -> str:
        return f"Settings({', '.join(f'{key}={value!r}' for key, value in self.given.items())})"


def _resolve(given: dict[str, Any]) -> dict[str, Any]:
    """Every option's value: as given, as another implies, or by default."""
    problem = given.get("problem") or ("table" if "data" in given else "bowl" if "kappa" in given else "fit")
    resolved = {key: option.default for key, option in OPTIONS.items()}
    resolved |= PROBLEMS[problem].defaults | {"problem": problem}
    if "beta" in given:
        resolved["method"] = ("gd", "heavy-ball")
    resolved |= given
    if "kappa" in given and "custom" in PROBLEMS[problem].bases and "custom" not in resolved["basis"]:
        resolved["basis"] += ("custom",)
    return resolved
