"""Slow work and failing work: the keys never wait, and a failure ends the app with its cause."""

import sys
import threading

import numpy as np
import plain
import pytest
from driving import asynchronous, raw_rss, using
from terminals import CONDTUI, Terminal

import condtui.core
from condtui.core import Settings
from condtui.core.fitting.reduction import Reducer
from condtui.tui.plots.description import Room
from condtui.tui.state import race
from condtui.tui.state.display import Display
from condtui.tui.state.session import Session
from condtui.tui.views.frame import Frame, entries_of, finished_frame
from condtui.tui.views.views import describe
from condtui.tui.widgets.key_bar import KeyBar
from condtui.tui.widgets.slider import Slider


@asynchronous
async def test_controls_move_during_a_build_and_only_the_latest_change_is_built(monkeypatch):
    built, release, real = [], threading.Event(), race.race

    def slowly(settings, known):
        built.append(settings.kappa)
        assert release.wait(60)
        return real(settings, known)

    async with using(kappa=100) as user:
        monkeypatch.setattr(race, "race", slowly)
        try:
            await user.send("right")
            await user.until(lambda: built)
            await user.send(*["right"] * 3)
            await user.until(lambda: "1000" in user.line("▸κ") and "Working out the new runs" in user.text)
            assert "gd 691" in user.text
        finally:
            release.set()
        await user.settle()
        assert built == [200, 1000] and "gd 6908" in user.text and "orking" not in user.text


@pytest.mark.parametrize("from_a_file", [False, True])
def test_a_slow_build_is_given_up_when_the_control_moves_on(monkeypatch, tmp_path, from_a_file):
    t, table = np.linspace(0, 1, 60_001), tmp_path / "long.csv"
    np.savetxt(table, np.column_stack([t, np.sin(3 * t)]), delimiter=",", header="t,y", comments="")
    settings = Settings(**{"data": str(table)} if from_a_file else {"points": len(t)}, max_steps=5)
    session, finished, working, design = Session(settings, Display()), [], Reducer._working, Reducer.design
    session.settle()

    def moving_on(reducer, *rows):
        if reducer.degree == 7:
            session.change(degree=3)
        return working(reducer, *rows)

    monkeypatch.setattr("condtui.tui.state.work._SLOW_BUILD", 0)
    monkeypatch.setattr(Reducer, "_working", moving_on)
    monkeypatch.setattr(Reducer, "design", lambda it, **how: finished.append(it.degree) or design(it, **how))
    session.change(degree=7)
    assert session.settle().followed.run.objective.fit.design.rows == len(t)
    assert set(finished) == {3} and not session.work.notices
    monkeypatch.undo()
    session.change(degree=7)  # nothing half built was kept
    fit = session.settle().followed.run.objective.fit
    assert (fit.design.rows, len(fit.design.names)) == (len(t), 8)


def interrupted(monkeypatch, degree, interruption):
    """Call this while the data of this degree are first made. Returns the degrees of all data begun."""
    begun, add = [], Reducer.add

    def adding(reducer, *rows):
        begun.append(reducer.degree)
        if reducer.degree == degree and begun.count(degree) == 1:
            interruption()
        return add(reducer, *rows)

    monkeypatch.setattr("condtui.tui.state.work._SLOW_BUILD", 0)
    monkeypatch.setattr(Reducer, "add", adding)
    return begun


def test_a_change_that_needs_the_same_data_does_not_begin_them_again(monkeypatch):
    session = Session(Settings(points=1001, max_steps=5), Display())
    session.settle()
    session.change(degree=4)
    begun = interrupted(monkeypatch, 4, lambda: session.change(alpha=0.25))
    assert session.settle().followed.run.alpha == 0.25 and begun == [4]


def test_the_first_build_is_given_up_too(monkeypatch):
    session, finished, design = Session(Settings(points=1002, degree=4), Display()), [], Reducer.design
    interrupted(monkeypatch, 4, lambda: session.change(degree=1))
    monkeypatch.setattr(Reducer, "design", lambda it, **how: finished.append(it.degree) or design(it, **how))
    assert session.settle().settings.degree == 1 and finished == [1]


@pytest.mark.parametrize("built_before", [False, True])
def test_a_refused_setting_is_taken_back_without_the_change_that_was_waiting(tmp_path, built_before):
    (tmp_path / "t.csv").write_text("a,y\n1,2\n2,5\n4,6\n5,9\n7,8\n")
    session = Session(Settings(data=str(tmp_path / "t.csv"), max_steps=5), Display())
    if built_before:
        session.settle()
    session.change(degree=2)
    for too_many in (8, 16, 32):
        session.change(batch_size=too_many)
    settings = session.settle().settings
    assert (settings.degree, settings.batch_size) == (2, (None,)) and settings is session.settings
    assert [failed and "5 rows" in text for text, failed in session.work.notices] == [True]


@asynchronous
async def test_tables_are_of_the_step_shown_when_a_slow_build_interrupts_the_play(monkeypatch):
    begun, release, real = threading.Event(), threading.Event(), race.race

    def slowly(settings, known):
        begun.set()
        assert release.wait(60)
        return real(settings, known)

    monkeypatch.setattr("condtui.tui.screens.layout._FIGURES_GAP", 1e9)
    async with using((120, 40), view="fit", basis="raw", alpha=1e-3, linear_steps=True) as user:
        await user.press("space")
        await user.until(lambda: user.session.frame.step > 3)
        monkeypatch.setattr(race, "race", slowly)
        try:
            await user.send("right")
            await user.until(lambda: begun.is_set() and "Working out the new runs" in user.text)
            shown, step = raw_rss(user.text), user.session.frame.step
        finally:
            release.set()
    assert shown == pytest.approx(plain.rss_after(step, 1e-3), rel=1e-9)


@asynchronous
async def test_a_long_jump_shows_progress_and_can_be_called_off():
    async with using(method="rmsprop", basis="raw", alpha=1, max_steps=20, tol=0) as user:
        user.session.change(max_steps=1e9)
        await user.send("r", "g", *"1e9", "enter")
        await user.until(lambda: "jumping" in user.text and user.session.playhead.step > 30)
        await user.send("space", ",")
        await user.until(lambda: "paused" in user.text)
        assert 20 < user.session.playhead.step < 1e8


PROGRAM = """
import os, condtui, numpy as np
def loss(w):
    if os.path.exists("fail"):
        raise KeyError("my mistake")
    while os.path.exists("hang"):
        np.linalg.svd(np.ones((300, 300)) + np.eye(300))
    return w @ w, 2 * w
try:
    condtui.show(loss, np.ones(2), method="gd", alpha=1e-9, tol=0, max_steps=1e9)
    os.remove("hang")
    print("came back")
except ValueError as error:
    print(error)
"""


@pytest.mark.parametrize("trouble", ["fail", "hang"])
def test_the_terminal_is_restored_if_a_users_function_raises_or_a_step_hangs(tmp_path, trouble):
    with Terminal([sys.executable, "-c", PROGRAM], cwd=tmp_path) as terminal:
        terminal.wait_for("paused", "starts in")
        (tmp_path / trouble).touch()
        terminal.send("e")
        if trouble == "hang":
            terminal.wait_for("working")
            terminal.send("q")
        assert terminal.wait_for_exit() == 0
        terminal.assert_restored()
        assert (b"my mistake" if trouble == "fail" else b"came back") in terminal.output[-300:]


@pytest.mark.parametrize("weights", [2, 12, 300])
@asynchronous
async def test_a_users_code_never_runs_on_the_thread_that_takes_the_keys(weights):
    threads, sizes = set(), np.geomspace(1, 30, weights)

    def loss(w):
        threads.add(threading.current_thread())
        return (sizes * w**2 + w**4).sum(), 2 * sizes * w + 4 * w**3

    def mine(w, gradient, alpha, memory):
        threads.add(threading.current_thread())
        return w - alpha * gradient(w)

    options = {"method": ["lbfgs", mine], "alpha": 0.01, "max_steps": 60}
    async with using((120, 40), function=loss, start=np.ones(weights), **options) as user:
        for key in ".2.7.fv1ed":
            await user.press(key)
        await user.resize(100, 30)
        assert "mine" in user.text and all(pane.pictures for pane in user.race.stage.panes.values())
        await user.press("p")
        user.session.change(problem="bowl")
        await user.press("2")
        # With no Hessian there is no distance to the minimum, which the bowl's rule asks for.
        assert any(entry.pinned for entry in user.session.frame.entries) == (weights <= 200)
    assert threads and threading.main_thread() not in threads


@asynchronous
async def test_the_pictures_outlast_a_resize_while_the_runs_are_at_work(monkeypatch):
    release, real = threading.Event(), race.race
    async with using(kappa=100) as user:
        monkeypatch.setattr(race, "race", lambda *given: release.wait(60) and real(*given))
        try:
            await user.send("right")
            await user.until(lambda: "Working out" in user.text)
            await user.pilot.resize_terminal(90, 28)
            await user.until(lambda: user.race.stage.size.width > 60 and "tolerance" in user.text)
        finally:
            release.set()


FORKING = """
import multiprocessing, os, time, condtui, numpy as np
calls = []
def loss(w):
    calls.append(w)
    if os.path.exists("fork"):
        os.remove("fork")
        child = multiprocessing.get_context("fork").Process(target=time.sleep, args=(600,))
        child.start(), time.sleep(0.3), child.terminate(), child.join()
        open("ended", "w").close()
    time.sleep(0.01 * os.path.exists("ended"))
    return w @ w, 2 * w
condtui.show(loss, np.ones(2), method="gd", alpha=1e-9, tol=0, max_steps=1e9)
before = len(calls)
time.sleep(0.2)
print("later calls:", len(calls) - before)
"""


def test_a_users_function_may_fork_and_is_left_alone_once_the_app_has_closed(tmp_path):
    with Terminal([sys.executable, "-c", FORKING], cwd=tmp_path) as terminal:
        terminal.wait_for("paused", "q quit")
        (tmp_path / "fork").touch()
        terminal.send("e")
        terminal.wait_until((tmp_path / "ended").exists)
        terminal.send("q")
        assert terminal.wait_for_exit() == 0 and terminal.output.endswith(b"later calls: 0\r\n")


def test_a_slow_loss_is_mapped_at_few_points():
    calls = []

    def loss(w):
        calls.append(w)
        return w @ w + w[0] ** 4, 2 * w + [4 * w[0] ** 3, 0]

    frame = finished_frame(Settings(function=loss, start=[1, 1], method="lbfgs"))
    frame.followed.run.objective.seconds = 0.05
    calls.clear()
    (plot,) = describe("valley", frame, Room(60, 20))
    assert len(calls) < 200 and plot.still[0].levels(np.zeros(1), np.zeros(1)) == pytest.approx(0, abs=1e-3)


def test_a_users_loss_is_not_mapped_again_as_its_run_grows():
    def loss(w):
        return w @ w + w[0] ** 4, 2 * w + [4 * w[0] ** 3, 0]

    settings, shadings = Settings(function=loss, start=[1, 1], method="gd", alpha=1e-3), set()
    (entry,) = entries_of(condtui.core.race(settings))
    for step in (8, 100, 1000):
        entry.run.prepare(step)
        shadings.add(describe("valley", Frame(settings, (entry,), entry, 0), Room(60, 20))[0].still[0])
    assert len(shadings) == 1


def test_q_leaves_cleanly_in_the_middle_of_a_long_build():
    with Terminal([*CONDTUI, "--points", "1e7", "--degree", "30"]) as terminal:
        terminal.wait_for("Working out the new runs")
        terminal.send("q")
        assert terminal.wait_for_exit() == 0
        terminal.assert_restored()
        assert b"orthonormal 1" not in terminal.output


def test_a_crowd_is_shown_before_its_searches_for_alpha_end():
    methods = "gd,heavy-ball,nesterov,rmsprop"
    session = Session(Settings(basis="raw,centered,standardized", method=methods, max_steps=3000), Display())
    session.settle()
    session.change(noise=0.2)
    while not session.advance():
        pass
    assert session.behind and session.frame.settings is session.settings
    assert {entry.run.recipe.method for entry in session.frame.entries} == {"gd", "heavy-ball", "nesterov"}
    assert session.work.doing == "tuning α"
    assert len(session.settle().entries) == 12 and session.work.doing == "working"


@asynchronous
async def test_a_key_for_a_control_that_has_gone_and_a_footer_due_after_quitting_are_harmless():
    async with using(kappa=100) as user:
        slider, settings = user.app.screen.query_one(Slider), user.session.settings
        await slider.remove()
        await user.app.run_action("nudge(1)", slider)
        assert user.session.settings == settings
        bar = user.app.screen.query_one(KeyBar)
        user.app.exit()
        await bar.fill()
        assert len(bar.children) == 1
