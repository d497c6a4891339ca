"""One declaration of an option serves the command line, the app's controls, lectures and the library."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from condtui.core.errors import InputError
from condtui.core.options.values import DECIMAL_COMMA, Parser
from condtui.core.text import exact


class Option(NamedTuple):
    name: str  # as on the command line, without the dashes
    parser: Parser[Any]
    default: Any
    metavar: str  # empty for a flag
    help: str
    group: str = ""  # its heading in --help
    repeats: bool = False
    choices: Sequence[str] = ()  # for a control that picks one
    stops: Sequence[float] = ()  # for a slider
    logarithmic: bool = False  # how the stops are spaced along it
    unset: str = "tuned"  # how None is typed

    @property
    def key(self) -> str:
        return self.name.replace("-", "_")

    def parse(self, value: object) -> Any:
        try:
            return self.parser(value)
        except InputError as error:
            raise InputError(f"{self.name} {error}") from None

    def spell(self, value: object) -> str:
        return spell(value, self.unset)

    def words(self, value: Any) -> list[str]:
        """The command-line words that give this value."""
        if not self.metavar:
            return [f"--{self.name}"] if value else []
        items = value if self.repeats else [value]
        return [word for item in items for word in (f"--{self.name}", self.spell(item))]


class OptionValues:
    """Every option's parsed value, as an attribute under its key."""

    if TYPE_CHECKING:

        def __getattr__(self, key: str) -> Any: ...


def spell(value: object, unset: str = "tuned") -> str:
    """A parsed value as a person would type it."""
    match value:
        case None:
            return unset
        case float():
            return exact(value)
        case (str(name), float(multiplier)):
            return f"{name}={exact(multiplier)}"
        case tuple():
            text = ",".join(spell(item, unset) for item in value)
            return text.replace(",", ".0,") if DECIMAL_COMMA.fullmatch(text) else text
    return str(value)


def by_key(*options: Option) -> dict[str, Option]:
    return {option.key: option for option in options}


def round_values(low: int, high: int, multiples: Sequence[int] = (1, 2, 5)) -> tuple[float, ...]:
    """Round values from 10**low to 10**high."""
    below = (float(f"{multiple}e{power}") for power in range(low, high) for multiple in multiples)
    return (*below, float(f"1e{high}"))
