"""`run --figure`: its options, checked before the race, and the figure after it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from condtui.core.errors import InputError
from condtui.core.options import Option, by_key, values
from condtui.core.runs import END, Run
from condtui.core.settings import Settings
from condtui.tui.state.display import DISPLAY_OPTIONS, Display, followed_among
from condtui.tui.views.export import check_figure, save_figure
from condtui.tui.views.frame import finished_frame
from condtui.tui.views.views import VIEWS, views_for

_GROUP = "A figure"
_HELP = {
    "step": "The step to draw. Default: the end.",
    "follow": "The run that panes about one run show: a basis, a method, or BASIS:METHOD.",
}
FIGURE_OPTIONS = by_key(
    Option("figure", values.text, "", "FILE", "Write the view as a .svg, .pdf or .png figure.", _GROUP),
    *(
        DISPLAY_OPTIONS[key]._replace(group=_GROUP, help=_HELP.get(key, DISPLAY_OPTIONS[key].help))
        for key in ("view", "step", "follow", "column", "log_steps", "linear_steps")
    ),
)


@dataclass(frozen=True)
class FigureJob:
    settings: Settings
    path: Path
    display: Display

    @classmethod
    def of(cls, settings: Settings, figure: object, **shown: object) -> "FigureJob | None":
        """From the options as typed, or None if they ask for no figure."""
        if figure is None:
            for key in (key for key, value in shown.items() if value is not None):
                raise InputError(f"{FIGURE_OPTIONS[key].name} is for a figure. Add --figure FILE.")
            return None
        display = Display(step=END).with_options(settings, **shown)
        check_figure(Path(str(figure)), settings.data)
        return cls(settings, Path(str(figure)), display)

    def for_runs(self, runs: Sequence[Run]) -> "FigureJob":
        """With the column under its own name, which is known only once the table has been read."""
        if not self.display.column:
            return self
        fit = runs[0].objective.fit
        if fit is None or not self.settings.takes("units"):
            raise InputError(f"column does not apply to the {self.settings.noun}, which has no units.")
        column = fit.design.names[fit.design.column(self.display.column)]
        return replace(self, display=self.display._replace(column=column))

    def save(self, runs: Sequence[Run]) -> None:
        shown = self.display
        if shown.view not in (views := views_for(self.settings, runs)):
            raise InputError(
                f"view {shown.view} does not apply to this loss. Choose from {', '.join(views)}."
            )
        frame = finished_frame(
            self.settings, shown.step, runs, log_steps=shown.logarithmic, column=shown.column
        )
        frame = replace(frame, followed=followed_among(frame.entries, shown.follow))
        save_figure(frame, VIEWS[shown.view].rows(self.settings, runs=runs), self.path, overwrite=True)
