"""What holds for every pane on every problem."""

import re
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
import pytest
from figure_checks import faults
from pane_kit import OVERFIT, frame_of, pictures, table, words

from condtui.tui.plots.cells import Painter
from condtui.tui.plots.description import Plot, Room
from condtui.tui.plots.palette import Look
from condtui.tui.views.export import figure_panes, figure_svg
from condtui.tui.views.frame import Entry
from condtui.tui.views.views import VIEWS, applies, panes_in, views_for

PANES = ("fit", "columns", "error", "proof", "map", "scaling", "sweep", "drift", "layers")
NETWORK = {"train": "all", "depth": 3, "max_steps": 12}
ORDINARY = [
    {},
    {"kappa": 100},
    {"problem": "logistic", "alpha": "1/L", "max_steps": 60},
    NETWORK | {"alpha": 0.1},
]
AWKWARD = [
    {"degree": 0, "points": 1},
    {"degree": 2, "noise": 0, "max_steps": 0},
    {"degree": 30, "points": 31, "max_steps": 50},
    {"alpha": "1e30", "units": "t=1e-20"},
    OVERFIT | {"ridge": "0,0.001", "method": "gd,jacobi,cg", "max_steps": 50},
    {"batch_size": 4, "alpha": 0.05, "schedule": "cosine", "max_steps": 40, "stop": "weights"},
    {"kappa": 1, "tol": 0, "max_steps": 5},
    {"problem": "network", "depth": 2, "width": 1},
    {"problem": "logistic", "points": 6, "alpha": 1e30, "max_steps": 9},
    {"problem": "rosenbrock", "alpha": "1,0.001", "schedule": "inverse", "max_steps": 30},
    NETWORK | {"alpha": 1e30, "depth": 1, "width": 1},
]


def panes_of(frame):
    return [pane for pane in PANES if applies(pane, frame.settings)]


def paint_all(frame):
    pinned = Entry(frame.entries[-1].run, "pinned", 5, pinned=True)
    for step in {0, min(1, frame.step), frame.step}:
        shown = replace(frame, step=step, entries=(*frame.entries, pinned), fine=False, blurred=True)
        for pane in panes_of(frame):
            for room in (Room(9, 3), Room(39, 12)):
                described = pictures(pane, shown, room)
                for plot in (each for each in described if isinstance(each, Plot)):
                    for axis in (plot.x, plot.y):
                        assert -np.inf < axis.low < axis.high < np.inf, (pane, axis)
                        assert axis.scale != "log" or axis.low > 0
                painter = Painter(room, Look())
                painter.paint(described)
                assert painter.canvas.text().strip()
                assert not re.search(r"\b(nan|inf|None)\b", " ".join(map(words, described))), pane


@pytest.mark.parametrize(("problem", "pane"), [("logistic", "fit"), ("rosenbrock", "drift")])
def test_a_reading_that_changes_width_does_not_move_the_axes(problem, pane):
    last = frame_of(problem=problem, alpha="1/L", max_steps=200)
    for width in range(60, 180, 2):
        rows = set()
        for step in (0, 1, 20, 200):
            painter = Painter(Room(width, 16), Look())
            painter.paint(pictures(pane, replace(last, step=step, fine=False), painter.room))
            rows.add(
                next(y for y, line in enumerate(painter.canvas.text().split("\n")) if set("│┤") & set(line))
            )
        assert len(rows) == 1, width


def test_a_table_offers_only_what_applies_to_its_loss(tmp_path):
    x = np.arange(40.0)

    def offered(y):
        frame = frame_of(
            data=table(Path(mkdtemp(dir=tmp_path)), x=x, z=np.cos(x), y=y), target="y", max_steps=20
        )
        runs = [entry.run for entry in frame.entries]
        return set(views_for(frame.settings, runs)), VIEWS["loss"].rows(frame.settings, runs=runs)

    assert offered(np.sin(x))[0] == {"loss", "valley", "fit", "map", "scaling", "sweep"}
    assert offered(np.where(x % 3, "a", "b"))[0] == {"loss", "valley", "fit", "map", "sweep", "drift"}
    views, rows = offered(np.where(x > 20, "yes", "no"))
    assert views == {"loss", "fit", "sweep", "drift"} and panes_in(rows) == ["loss"]


def test_layers_are_not_read_on_every_frame_at_speed_and_are_exact_once_paused(monkeypatch):
    monkeypatch.setattr("condtui.tui.views.layers.perf_counter", lambda: 0)
    frame = frame_of(**NETWORK, alpha=0.1)
    first, later = (pictures("layers", replace(frame, step=step, blurred=True)) for step in (2, 9))
    assert later is first
    _, gradients = pictures("layers", replace(frame, step=9))
    assert gradients.moving[0].y.tolist() == frame.followed.run.at(9).layers.gradients.tolist()


@pytest.mark.parametrize("options", ORDINARY + AWKWARD, ids=str)
def test_panes_draw_whatever_the_runs_do(options):
    paint_all(frame_of(**options))


@pytest.mark.parametrize("target", ["numbers", "constant", "two", "many"])
@pytest.mark.parametrize("features", [1, 2, 3])
def test_panes_draw_any_table(tmp_path, features, target):
    X, rows = np.random.default_rng(2).normal(size=(3, 40)), np.arange(40)
    y = {
        "numbers": X.sum(axis=0),
        "constant": rows * 0 + 3,
        "two": rows % 2,
        "many": [f"c{k % 6}" for k in rows],
    }
    data = table(tmp_path, **dict(zip("abc"[:features], [X[0], X[1], 2 * X[0]], strict=False)), y=y[target])
    paint_all(frame_of(data=data, alpha="1/L", max_steps=5, degree=2 if features == 2 else 1))


@pytest.mark.parametrize("options", [*ORDINARY, {"ridge": 0.1}], ids=str)
@pytest.mark.parametrize("step", [0, 3])
def test_hidden_answers_leave_no_number_or_outcome(options, step):
    frame = frame_of(**options, step=step, hide_answers=True)
    for pane in panes_of(frame):
        text = " ".join(map(words, pictures(pane, frame)))
        assert not re.search(r"\d|diverges|exact fit|no ridge|right", re.sub(r"t\^2|2/α", "", text)), pane


@pytest.mark.parametrize("options", ORDINARY, ids=str)
@pytest.mark.parametrize("size", [Room(124, 33), Room(100, 21)], ids=["slide", "handout"])
def test_no_figure_has_text_on_text(options, size):
    frame = frame_of(**options)
    for view in views_for(frame.settings):
        assert faults(figure_panes(frame, VIEWS[view].rows(frame.settings), size)) == [], view


def test_long_names_leave_a_figure_in_order(tmp_path):
    X = np.random.default_rng(3).normal(size=(4, 30))
    names = [f"{'a rather long name for a column ' * 3}{k}" for k in range(4)]
    frame = frame_of(data=table(tmp_path, **dict(zip(names, X * 1e7, strict=True))), target=names[3], step=4)
    for view in ("fit", "sweep", "valley"):
        assert faults(figure_panes(frame, VIEWS[view].rows(frame.settings))) == [], view


def test_a_worksheet_s_figure_gives_no_count_away():
    shown, hidden = (figure_svg(frame_of(hide_answers=hide), VIEWS["loss"].compact) for hide in (False, True))
    assert hidden.startswith("<svg")
    for answer in ("1742", "147", "504.5"):
        assert [bool(re.search(f">[^<]*{answer}[^<]*</text>", svg)) for svg in (shown, hidden)] == [
            True,
            False,
        ]
