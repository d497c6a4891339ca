"""What the panes that follow runs through their steps have in common."""

from math import log
from typing import Literal
from weakref import WeakKeyDictionary

from condtui.core.runs import Run, Samples
from condtui.tui.plots.description import Axis
from condtui.tui.plots.scales import round_stride
from condtui.tui.views.frame import Frame

_sampled: WeakKeyDictionary[Run, tuple[int, Samples]] = WeakKeyDictionary()


def extent(run: Run) -> int:
    """Changes whenever enough more of a run is known to be worth drawing again."""
    return -1 if run.ending else int(64 * log(run.reached + 2))


def samples(run: Run) -> Samples:
    """The run's samples, kept until its extent changes or it is dropped."""
    if run not in _sampled or _sampled[run][0] != extent(run):
        _sampled[run] = extent(run), run.samples()
    return _sampled[run][1]


def step_axis(frame: Frame) -> Axis:
    """Long enough for every run, and without numbers while they would give a count away."""
    last = max(_span(entry.run, 0 if entry.pinned else frame.step) for entry in frame.entries)
    grain = max(1, round_stride(max(last, 1) / 24))
    ticks = () if frame.hide_answers else None
    scale: Literal["symlog", "linear"] = "symlog" if frame.logarithmic else "linear"
    return Axis(
        0,
        max(grain * (last // grain + 1), 10 if frame.logarithmic else 2),
        "steps",
        scale,
        ticks=ticks,
        whole=True,
    )


def _span(run: Run, step: int) -> int:
    """A run whose end is not known yet gets a power of ten of room."""
    if run.ending:
        return run.reached
    return min(run.limit, max(1000, 10 ** len(str(max(step - 1, 0)))))
