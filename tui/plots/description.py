"""What a pane shows, in data coordinates and colour roles. The terminal and the figures both draw from this.

Marks compare by identity, and the terminal draws a plot's `still` marks again only when they or the axes
change. So a pane caches what does not move, and makes only the `moving` marks anew for each frame.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from math import ceil
from typing import Literal, NamedTuple

from condtui.core.arrays import Floats


class Role(Enum):
    TEXT = auto()
    STRONG = auto()
    MUTED = auto()
    FAINT = auto()
    ACCENT = auto()
    GOOD = auto()
    BAD = auto()
    CLASS_A = auto()
    CLASS_B = auto()
    CLASS_C = auto()
    CLASS_D = auto()


Colour = Role | int  # a number is a run's colour, which also picks its symbol
Changes = dict[str, object]  # new values for options

# A run's symbol tells it apart where colour cannot.
SYMBOLS = "●■▲◆▼○□△◇▽+x"
# A classifier's classes have colours and symbols of their own, so that none is taken for a run.
CLASSES = {Role.CLASS_A: "×", Role.CLASS_B: "○", Role.CLASS_C: "+", Role.CLASS_D: "◇"}


def symbol_of(colour: Colour) -> str:
    return SYMBOLS[colour % len(SYMBOLS)] if isinstance(colour, int) else CLASSES.get(colour, "•")


class Span(NamedTuple):
    """Plain text, never markup."""

    text: str
    colour: Colour = Role.TEXT


class Room(NamedTuple):
    """In terminal cells, which are twice as tall as they are wide. A figure gives its proportions."""

    width: int
    height: int

    def columns(self, count: int) -> int:
        """How many of a pane's `count` pictures stand side by side. The rest go in rows below."""

        def merit(across: int) -> float:
            """The size of each picture, less the share of the grid that is left empty."""
            rows = ceil(count / across)
            return min(self.width / across, 3 * (self.height // rows - 1)) * count / (across * rows)

        return max(range(count, 0, -1), key=merit)

    def shared(self, count: int) -> "Room":
        """The room of each of them, which includes a line for its title. One cell parts neighbours."""
        across = self.columns(count)
        return Room((self.width + 1) // across - 1, self.height // ceil(count / across))


class Axis(NamedTuple):
    low: float  # the ends are values, on every scale
    high: float
    label: str = ""  # "log scale" is added for you
    scale: Literal["linear", "log", "symlog"] = "linear"  # symlog is linear below 1, so it has a step 0
    unit: str = ""  # follows each tick's number
    ticks: tuple[tuple[float, str], ...] | None = None  # None for round ones that fit, () for no numbers
    whole: bool = False  # round ticks fall on whole numbers


@dataclass(frozen=True, eq=False)
class Shading:
    """A level everywhere, under the other marks.

    landscape: a height from 0 at the bottom to 1, which is drawn with contours.
    heat: one of HEAT_LEVELS whole levels, of which 0 stands out most. NaN is left blank.
    tint: the number of one of the CLASSES, drawn faintly. NaN is left blank.
    """

    levels: Callable[[Floats, Floats], Floats]  # of x and y, which have one shape
    kind: Literal["landscape", "heat", "tint"] = "landscape"
    key: tuple[str, ...] = ()  # what each heat level stands for


HEAT_LEVELS = 7


@dataclass(frozen=True, eq=False)
class Curve:
    """A line through points, broken at NaN. It may leave the axes."""

    x: Floats
    y: Floats
    colour: Colour
    label: str = ""  # written beside it
    label_at: float = 1.0  # how far along its points
    dashed: bool = False
    bold: bool = False  # thick, and in cells over any points; only for one that moves
    steps: Floats | None = None  # ascending; with these, only the part up to the plot's `step` shows


@dataclass(frozen=True, eq=False)
class Trail:
    """A run's way over a landscape, of which the part up to the plot's `step` shows."""

    x: Floats
    y: Floats
    steps: Floats  # ascending, with gaps where the run is long
    colour: Colour
    cloud_from: float | None = None  # from this step on it is noise, drawn as dots


@dataclass(frozen=True, eq=False)
class Points:
    """A scatter, which stays visible over curves."""

    x: Floats
    y: Floats
    colour: Colour
    symbol: str = ""  # one character, or nothing for small dots


class Guide(NamedTuple):
    """A dashed line right across the plot, at this value of x or y."""

    axis: Literal["x", "y"]
    value: float
    label: str = ""
    colour: Colour = Role.MUTED


class Marker(NamedTuple):
    """A symbol at a point, and a label in the nearest free space. Either may be empty."""

    x: float
    y: float
    colour: Colour
    symbol: str = ""
    label: str = ""
    ball: bool = False  # as large as the room allows


Mark = Shading | Curve | Trail | Points | Guide | Marker


class Plot(NamedTuple):
    title: tuple[Span, ...]
    x: Axis
    y: Axis
    still: tuple[Mark, ...] = ()  # of curves that coincide, the later shows most
    moving: tuple[Mark, ...] = ()  # curves, points and markers; earlier markers get the best places
    step: float = float("inf")
    corner: tuple[Span, ...] = ()  # at the far end of the title's line, if there is room
    legend: tuple[Span, ...] = ()  # each gets its colour's symbol
    live: bool = False  # those two change with the step, so the legend keeps a line to itself
    caption: str = ""  # wrapped, underneath
    bare: bool = False  # no axes are drawn, and the picture fills all under the title
    pick: Callable[[float, float], Changes] | None = None  # what a click at x, y asks for
    nudge: Callable[[int, int], Changes] | None = None  # and an arrow: across and up, each -1, 0 or 1


class Meter(NamedTuple):
    """A level bar in a listing. Its column takes the width that the others leave."""

    share: float  # from 0 to 1
    colour: Colour


class Listing(NamedTuple):
    """A small table. Where it is too wide, the `optional` columns go, in their order."""

    title: tuple[Span, ...]
    rows: tuple[tuple[Span | Meter, ...], ...]
    header: tuple[str, ...] = ()
    right: tuple[int, ...] = ()  # the columns that are set flush right
    optional: tuple[int, ...] = ()
    corner: tuple[Span, ...] = ()
    caption: str = ""


class Message(NamedTuple):
    """In place of a picture that cannot be drawn."""

    title: tuple[Span, ...]
    text: str


Picture = Plot | Listing | Message
