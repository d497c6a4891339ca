"""Taking it with you: the command line, and the jobs that save files. A job yields words on its progress."""

import os
import shlex
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from condtui.core.runs import race, trace
from condtui.tui.files import whole_file
from condtui.tui.state.session import Session
from condtui.tui.views.views import VIEWS, Arrangement, panes_in


def command_line(session: Session, rows: Arrangement) -> str:
    settings, display = session.settings, session.moment().display
    if settings.data and isinstance(settings.data, str):
        settings = settings.change(data=os.path.abspath(settings.data))
    view, panes = display.view, set(panes_in(rows))
    # A scene names panes, not a view.
    if not set(panes_in(VIEWS[view].rows(settings, runs=session.runs))) <= panes:
        views = session.views
        view = max(views, key=lambda name: (name in panes, len(panes & set(panes_in(VIEWS[name].compact)))))
    first = session.race is None or session.followed is session.race.racing[0]
    follow = "" if first else display.follow
    display = display._replace(step=session.playhead.step, follow=follow, view=view)
    return " ".join(map(_quoted, ["condtui", *settings.words(), *display.words("play", "ascii")]))


def _quoted(word: str) -> str:
    if word.isprintable():
        return shlex.quote(word)
    # Control characters would act on the terminal that the line is pasted into.
    return "$'" + "".join(f"\\x{byte:02x}" for byte in os.fsencode(word)) + "'"


def free_name(suffix: str) -> str:
    names = (f"condtui-{number}{suffix}" if number > 1 else f"condtui{suffix}" for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def save_text(text: str, path: Path, overwrite: bool) -> Iterator[str]:
    with whole_file(path, overwrite) as file:
        file.write(text)
    yield f"Saved {path}"


def save_view(session: Session, rows: Arrangement, path: Path, overwrite: bool) -> Iterator[str]:
    from condtui.tui.views.export import save_figure

    yield "drawing the figure"
    while session.behind or not session.frame or session.frame.step != session.playhead.step:
        yield "waiting for the runs"
    save_figure(session.frame, rows, path, overwrite)
    yield f"Saved {path}"


def save_trace(session: Session, path: Path, overwrite: bool) -> Iterator[str]:
    share = 0.0

    def report(done: float, total: float | None) -> None:
        nonlocal share
        share = done / (total or 1)

    runs = race(session.settings, session.race.runs if session.race else ())
    with whole_file(path, overwrite) as file:
        for run in runs:
            for _ in run.finishing():
                trace.check_size(runs)
                yield "finishing the runs"
        trace.check_size(runs)
        for text in trace.trace_text(runs, report):
            file.write(text)
            yield f"saving {share:.0%}"
    yield f"Saved {path}"
