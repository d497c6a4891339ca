"""The options: one definition for the command line, the app's controls, lectures and the library."""

from dataclasses import dataclass
from typing import Any

from condtui.core import limits, values
from condtui.core.bases import BASES, LOSSES
from condtui.core.errors import InputError
from condtui.core.methods import METHODS
from condtui.core.network import LAYERS
from condtui.core.problems import PROBLEMS
from condtui.core.stopping import RULES
from condtui.core.text import exact
from condtui.core.values import list_of, one_of, or_tuned, real, whole


@dataclass(frozen=True)
class Option:
    name: str  # as on the command line, without the dashes
    parser: values.Parser[Any]
    default: Any
    metavar: str  # empty for a flag
    help: str
    problems: tuple[str, ...] = ()  # where it applies; everywhere if empty
    repeats: bool = False

    @property
    def key(self) -> str:
        return self.name.replace("-", "_")

    def parse(self, value: object) -> Any:
        try:
            return self.parser(value)
        except InputError as error:
            raise InputError(f"{self.name} {error}") from None

    def words(self, value: Any) -> list[str]:
        """The command-line words that give this value."""
        if not self.metavar:
            return [f"--{self.name}"] * bool(value)
        texts = [spell(item) for item in value] if self.repeats else [spell(value)]
        return [word for text in texts for word in (f"--{self.name}", text)]


def spell(value: object) -> str:
    """A parsed value as a person would type it."""
    match value:
        case None:
            return "tuned"
        case float():
            return exact(value)
        case (str(name), float(multiplier)):
            return f"{name}={exact(multiplier)}"
        case tuple():
            return ",".join(map(spell, value))
    return str(value)


def by_key(*options: Option) -> dict[str, Option]:
    return {option.key: option for option in options}


_ALL_BASES = list(dict.fromkeys(basis for problem in PROBLEMS.values() for basis in problem.bases))
_FITS, _TABLE, _BOWL = ("fit", "table"), ("table",), ("bowl",)
_SMALL, _LARGE = 1e-30, limits.MAGNITUDE

# fmt: off
OPTIONS = by_key(
    Option("problem", one_of(PROBLEMS), "fit", "NAME",
           "fit, bowl, network or table. Default: fit; bowl with --kappa alone; table with --data."),
    Option("basis", list_of(one_of(_ALL_BASES)), (), "A,B",
           f"{', '.join(BASES)}; for a network {', '.join(LAYERS)}."),
    Option("method", list_of(one_of(METHODS)), ("gd",), "A,B", ", ".join(METHODS) + "."),
    Option("alpha", or_tuned(values.step_size), None, "SIZE",
           "Step size: a number, a multiple such as 1/L, or tuned (default)."),
    Option("beta", or_tuned(real(0, 1, below=True)), None, "B",
           "Momentum in [0, 1), or tuned (default; 0.9 for Adam). Adds heavy-ball unless --method is given."),
    Option("stop", one_of(RULES), "loss", "RULE", "loss (default) or distance (default on the bowl)."),
    Option("tol", real(_SMALL, 1, below=True, or_zero=True), 1e-6, "TOL",
           "Stop at this fraction of the start; 0 never stops. Default: 1e-6."),
    Option("max-steps", whole(0, limits.STEPS), None, "N",
           "Step limit. Default: none where the forecast gives an end, otherwise 1e6."),
    Option("loss", one_of(LOSSES), "half-mse", "SCALE",
           "half-mse (default), mse or sse, as in your training script.", (*_FITS, "network")),
    Option("kappa", real(1, limits.KAPPA), None, "K",
           "The bowl's condition number (23.841), or that of a fit's custom basis.", (*_FITS, "bowl")),
    Option("degree", whole(0, limits.DEGREE), 1, "N", "Highest power: 2 for the fit, 1 for a table.", _FITS),
    Option("points", whole(1, limits.POINTS), 100, "N", "Fit: points (100).", ("fit",)),
    Option("noise", real(_SMALL, _LARGE, or_zero=True), 0.05, "SD", "Fit: noise (0.05).", ("fit",)),
    Option("seed", whole(0, 2**32 - 1), 5, "N", "Fit and network: random seed (5).", ("fit", "network")),
    Option("units", values.units, (), "COLUMN=FACTOR", "Rescale a column: t=1000.", _FITS, repeats=True),
    Option("scale", real(_SMALL, _LARGE), 1.0, "S", "Bowl: multiplies every eigenvalue (1).", _BOWL),
    Option("angle", real(-360, 360), 0.0, "DEGREES", "Bowl: turns the flattest-steepest plane (0).", _BOWL),
    Option("dim", whole(2, limits.DIMENSION), 2, "N", "Bowl: dimensions (2).", _BOWL),
    Option("start", list_of(values.signed_size, distinct=False), (), "X,Y",
           "Bowl: starting point. Default: one unit along each direction.", _BOWL),
    Option("depth", whole(1, limits.DEPTH), 16, "N", "Network: layers (16).", ("network",)),
    Option("width", whole(1, limits.WIDTH), 8, "N", "Network: units a layer (8).", ("network",)),
    Option("data", values.text, "", "FILE", "Fit this table: delimited text or a workbook.", _TABLE),
    Option("target", values.text, None, "COLUMN",
           "Table: the column to predict. Default: y or target, or the last if there is no header.", _TABLE),
    Option("features", list_of(values.text), (), "A,B",
           "Table: the columns to predict from. Default: all other numeric ones.", _TABLE),
    Option("no-intercept", values.flag, False, "", "Table: fit without a constant term.", _TABLE),
    Option("sheet", values.text, None, "NAME", "Table: the sheet of a workbook.", _TABLE),
)
# fmt: on
