"""What the panes that follow runs through their steps have in common."""

from collections.abc import Callable
from functools import lru_cache, wraps
from math import log
from typing import TypeVar
from weakref import WeakKeyDictionary

from condtui.core.runs import Run, Samples, Status
from condtui.core.runs.history import stretch_of
from condtui.tui.plots.description import Axis
from condtui.tui.plots.scales import round_stride
from condtui.tui.views.frame import Frame

# A diverging run is given room until its reading is this many times its start, and then leaves the chart.
ESCAPE = 100
T = TypeVar("T")


def extent(run: Run) -> int:
    """Changes whenever enough more of a run is known to be worth drawing again."""
    return -1 - run.reached if run.ending else int(16 * log(run.reached + 2))


def kept_per_run(work: Callable[[Run], T]) -> Callable[[Run], T]:
    """Keeps a function's result until the run's extent changes, and does not keep the run alive."""
    results: WeakKeyDictionary[Run, tuple[int, T]] = WeakKeyDictionary()

    @wraps(work)
    def kept(run: Run) -> T:
        if run not in results or results[run][0] != extent(run):
            results[run] = extent(run), work(run)
        return results[run][1]

    return kept


@kept_per_run
def samples(run: Run) -> Samples:
    return run.samples()


def impartial(drawn: Samples) -> Samples:
    """A long run keeps its extremes, which overstate noise. These are the steps that it keeps regardless."""
    ends_a_stretch = stretch_of(drawn.steps) != stretch_of(drawn.steps + 1)
    return drawn.take(ends_a_stretch | (drawn.steps == drawn.steps[-1]))


def diverges(run: Run) -> bool:
    return run.unstable or (run.ending is not None and run.ending.status is Status.DIVERGED)


@kept_per_run
def hovers_from(run: Run) -> int | None:
    """The step at which a run has come down to the level where noise keeps it."""
    level, drawn = run.floor_reading or run.level, impartial(samples(run))
    if not level or run.converged:
        return None
    arrived = drawn.steps[drawn.readings <= 2 * level]
    return int(arrived[0]) if arrived.size else None


def step_axis(frame: Frame) -> Axis:
    """Long enough to show what becomes of every run. It has no numbers while they would give a count away."""
    runs = tuple((entry.run, extent(entry.run)) for entry in frame.entries)
    return _axis(runs, 10 ** len(str(max(frame.step - 1, 999))), frame.logarithmic, frame.hide_answers)


@lru_cache(maxsize=2)
def _axis(runs: tuple[tuple[Run, int], ...], ahead: int, logarithmic: bool, hidden: bool) -> Axis:
    spans = [_span(run, ahead) for run, _ in runs]
    last = max(spans)
    if not logarithmic and any(run.converged for run, _ in runs):
        # A run that never arrives may not squeeze those that do.
        arrivals = max(run.reached for run, _ in runs if run.converged)
        lost = [diverges(run) or hovers_from(run) is not None for run, _ in runs]
        last = max(
            min(span, 4 * max(arrivals, 50)) if gone else span for span, gone in zip(spans, lost, strict=True)
        )
    grain = max(1, round_stride(max(last, 1) / 24))
    # Whole decades hold still under a drag, so that the run which changed is the one seen to move.
    high = 10.0 ** len(str(max(last - 1, 0))) if logarithmic else max(grain * (last // grain + 1), 2)
    return Axis(
        0, high, "steps", "symlog" if logarithmic else "linear", ticks=() if hidden else None, whole=True
    )


def _span(run: Run, ahead: int) -> int:
    """The steps that are worth showing. A run whose end is not known yet gets those up to `ahead`."""
    return run.reached if run.ending else min(run.limit, ahead)
