"""The help: the idea, the words on the screen, and every key."""

from collections.abc import Iterable, Iterator, Sequence

from rich.table import Table
from rich.text import Text
from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import Static

from condtui.tui.plots.description import Role
from condtui.tui.screens.dialogs import Page
from condtui.tui.widgets.readout import colour_in, spelled

_IDEA = (
    "Gradient descent rolls down a valley. The steepest direction (curvature L) caps the step size α at 2/L, "
    "and the flattest (curvature m) must be crossed with that same small step. So κ = L/m sets the number of "
    "steps. A better basis changes κ itself, and momentum β cuts the cost to √κ."
)
_WORDS = (
    ("κ", "how narrow the valley is: it is √κ times as long as it is wide"),
    ("basis", "the columns that the fit is built from; every basis reaches the same fit"),
    ("raw", "the columns as they come, such as 1, t and t²"),
    ("centered", "each column less its mean"),
    ("standardized", "centered, then scaled to the same spread"),
    ("orthonormal", "mixed so that no column overlaps another: κ = 1"),
    ("custom", "mixed to have the κ that you choose"),
    ("tuned", "α and β by the textbook's formula, which suits the worst start; by a search if there is none"),
    ("steps needed", "the step from which a run stays within the tolerance"),
    ("forecast", "steps for this start, worked out without running; ≈ where rounding shows"),
    ("textbook", "steps from the rate alone, as if the start were the worst"),
)
_PICTURES = (
    ("valley", "the loss along the flattest and steepest directions; a click sets the start"),
    ("stretched ×3", "a valley may be stretched and its zigzag thinned, so that the bounces show"),
    ("zoom ×10", "the valley has closed in on a slow run"),
    ("✓", "the playhead has reached this run's count"),
    ("┃", "on the α control, where the followed run begins to diverge"),
)


def described(screen: Screen[None]) -> list[Binding]:
    """The screen's keys that have help, and the app's. A subclass's own come first."""
    nodes = (*type(screen).__mro__, type(screen.app))
    declared = (binding for node in nodes for binding in vars(node).get("BINDINGS", ()))
    return [binding for binding in declared if isinstance(binding, Binding) and binding.tooltip]


def help_page(screen: Screen[None], remarks: Sequence[str]) -> Page:
    def section(title: str, rows: Iterable[tuple[str, str]]) -> Iterator[Static]:
        table = Table.grid(padding=(0, 2))
        table.add_column(style=colour_in(screen, Role.ACCENT), width=12)
        for term, text in rows:
            table.add_row(Text(spelled(screen, term)), Text(spelled(screen, text)))
        yield Static(title, classes="heading")
        yield Static(table)

    def shown(binding: Binding) -> str:
        return screen.app.get_key_display(binding.with_key(binding.key.split(",")[0], binding.key_display))

    parts = [Static(spelled(screen, _IDEA)), *section("Words", _WORDS)]
    parts += section("Keys", ((shown(binding), binding.tooltip) for binding in described(screen)))
    parts += section("Pictures", _PICTURES)
    if remarks:
        parts += [Static("This problem", classes="heading")]
        parts += [Static(spelled(screen, remark), markup=False) for remark in remarks]
    return Page("Help", *parts, key="question_mark")
