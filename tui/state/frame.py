"""One moment of the app: all that a pane is given to draw."""

from dataclasses import dataclass

from condtui.core.settings import Settings
from condtui.tui.state.display import Display
from condtui.tui.state.editor import Editor
from condtui.tui.state.racers import Racer
from condtui.tui.state.sections import Section
from condtui.tui.state.studies import Studies
from condtui.tui.state.views import Arrangement

# Text in pieces, each marked if it is a value worked out from the runs.
Prose = tuple[tuple[str, bool], ...]


@dataclass(frozen=True)
class Figure:
    """A number for large digits."""

    caption: str
    value: str
    hidden: bool
    slot: int | None  # of the run that it is about


@dataclass(frozen=True)
class Slide:
    """One beat of a lecture."""

    position: str
    title: str
    text: Prose
    question: Prose
    answer: Prose
    beat: str
    next: str  # what PageDown will do
    figures: tuple[Figure, ...]
    guessing: bool  # counts and forecasts are hidden
    strayed: bool  # the controls are no longer where the scene put them


@dataclass(frozen=True)
class Sheet:
    """A page that covers the runs."""

    title: str
    rows: tuple[tuple[str, str], ...]  # a term and its text; a heading has no text
    key: str  # opens it, and closes it again
    cursor: int = 0  # the chosen row of a list, or else the first line shown
    is_list: bool = False


@dataclass(frozen=True)
class Frame:
    settings: Settings
    display: Display
    racers: tuple[Racer, ...]
    ghosts: tuple[Racer, ...]
    followed: Racer
    studies: Studies
    column: str
    step: int
    word: str  # playing, paused or done
    speed: float
    progress: float | None  # of a jump under way
    ready: bool
    stale: bool  # not ready, but so briefly that the last picture should stay
    arrangement: Arrangement
    tabs: bool
    table: str
    sections: tuple[Section, ...]  # none when the controls are out of sight
    focus: str
    editor: Editor | None
    complaint: str
    notice: tuple[str, bool] | None  # and whether it is an error
    hints: tuple[tuple[str, str, str], ...]  # for the footer: a key as shown, what it does, and its name
    welcome: bool
    plain: bool  # too few colours to tell runs apart by
    sheet: Sheet | None
    slide: Slide | None

    def step_of(self, racer: Racer) -> int:
        """Where a run is shown: no further than its end, and a ghost always there."""
        return racer.run.reached if racer.ghost else min(self.step, racer.run.reached)

    @property
    def guessing(self) -> bool:
        return self.slide is not None and self.slide.guessing

    @property
    def veiled(self) -> bool:
        """Charts that would give the answer away are empty until the runs play."""
        return self.guessing and self.step == 0
