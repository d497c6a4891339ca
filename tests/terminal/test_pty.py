"""The installed program in a real pseudo-terminal."""

import asyncio
import base64
import os
import re
import signal
import sys

import pytest
from driving import using
from terminals import CONDTUI, QUERY, Terminal, running

from condtui.tui.lecture.script import BUILT_IN

LEAVES_SCREEN, SHOWS_CURSOR, MOUSE_OFF = b"\x1b[?1049l", b"\x1b[?25h", b"\x1b[?1003l"


def assert_restored(terminal):
    last_start = terminal.output.rindex(b"\x1b[?1049h")
    assert all(code in terminal.output[last_start:] for code in (LEAVES_SCREEN, SHOWS_CURSOR, MOUSE_OFF))
    assert terminal.modes == terminal.modes_before
    assert terminal.unread_input() == b""


def test_the_lesson_and_nothing_left_behind(tmp_path):
    with Terminal(
        CONDTUI, cwd=tmp_path, env={"HOME": str(tmp_path), "COLUMNS": "30", "LINES": "9"}
    ) as terminal:
        terminal.wait_for("Press Space", "q quit")
        terminal.send("e")
        terminal.wait_for("raw 1742", "standardized 147", "orthonormal 1", "Best change")
        terminal.wait_until(lambda: terminal.text.count("✓") == 3)
        terminal.wait_for_quiet()
        assert terminal.output.count(b"Loss above") == 1
        paused = len(terminal.output)
        terminal.run_for(0.6)
        assert len(terminal.output) == paused
        terminal.send("w\r")
        terminal.wait_for("Saved condtui.svg")
        assert "raw&#160;1742" in (tmp_path / "condtui.svg").read_text(encoding="utf-8")
        (tmp_path / "condtui.svg").unlink()
        terminal.send("c")
        terminal.wait_for("condtui --step 1742")
        assert b"]52;c;" + base64.b64encode(b"condtui --step 1742") in terminal.output
        terminal.send("q")
        assert terminal.wait_for_exit() == 0
        assert_restored(terminal)
    assert os.listdir(tmp_path) == []


def test_cells_written_directly_match_a_full_repaint():
    def cells():
        rows = (terminal.screen.buffer[y] for y in range(40))
        return [
            [(c.data, c.bg, c.data != " " and c.fg) for c in (row[x] for x in range(120))] for row in rows
        ]

    with Terminal([*CONDTUI, "--play", "--speed", "300"], (120, 40)) as terminal:
        terminal.wait_for("playing")
        for keys in ("4", "3", "?", "1", "\x1b[D", "f", "\r0\r"):
            terminal.send(keys)
            terminal.run_for(0.1)
        terminal.send("g77\r")
        terminal.wait_for("step 77  paused", "Best change")
        terminal.wait_for_quiet()
        played = cells()
        terminal.send("d")
        terminal.wait_until(lambda: cells() != played)
        terminal.send("d")
        terminal.wait_until(lambda: cells() == played)


@pytest.mark.parametrize(
    ("how", "status"), [("\x03", 0), (signal.SIGTERM, 143), (signal.SIGINT, 130), (signal.SIGHUP, 129)]
)
def test_every_way_out_restores_the_terminal(how, status):
    with Terminal([*CONDTUI, "--play", "--view", "fit"], delay=0.1) as terminal:
        terminal.wait_until(lambda: terminal.output.count(QUERY) > 3)
        terminal.send(how) if isinstance(how, str) else terminal.process.send_signal(how)
        assert terminal.wait_for_exit() == status
        assert_restored(terminal)


def test_an_internal_error_restores_the_terminal():
    broken = "from condtui.tui import cli, panes; panes.STAGE['map'] = lambda *_: 1 / 0; cli.main()"
    with Terminal([sys.executable, "-c", broken, "--play"]) as terminal:
        terminal.wait_for("playing")
        terminal.send("4")
        assert terminal.wait_for_exit() == 1 and b"ZeroDivisionError" in terminal.output
        assert_restored(terminal)


@pytest.mark.parametrize("nohup", [False, True])
@pytest.mark.parametrize("options", [[], ["--play"]])
def test_a_hang_up_ends_it(nohup, options):
    with Terminal([*CONDTUI, *options], nohup=nohup) as terminal:
        terminal.wait_for("q quit")
        terminal.hang_up()
        assert terminal.process.wait(timeout=2) != 0


def test_suspend_and_resume():
    with Terminal(["bash", "--norc", "-i"], env={"PS1": "prompt> ", "HISTFILE": ""}) as terminal:
        terminal.send(" ".join(CONDTUI) + " --play --speed 20\r")
        terminal.wait_for("playing")
        terminal.send("\x1a")
        terminal.wait_until(lambda: b"Stopped" in terminal.output)
        assert LEAVES_SCREEN in terminal.output
        terminal.screen.reset()
        terminal.send("fg\r")
        terminal.wait_for("playing", "Controls", "q quit")
        terminal.send("e")
        terminal.wait_for("raw 1742")
        terminal.send("q")
        terminal.wait_until(lambda: terminal.output.endswith(b"prompt> "))


def test_a_suspended_app_can_be_killed():
    with Terminal(["bash", "--norc", "-i"], env={"HISTFILE": ""}) as terminal:
        terminal.send(" ".join(CONDTUI) + "\r")
        terminal.wait_for("paused")
        app = os.tcgetpgrp(terminal.master)
        assert running(app) and app != terminal.process.pid
        terminal.send("\x1a")
        terminal.wait_until(lambda: b"Stopped" in terminal.output)
        terminal.send("kill %1\r")
        terminal.wait_until(lambda: not running(app))


def test_a_hang_up_during_a_save_leaves_nothing(tmp_path):
    with Terminal([*CONDTUI, "--kappa", "1e6"], cwd=tmp_path) as terminal:
        terminal.wait_for("q quit")
        terminal.send("x\r")
        terminal.wait_for("Saving the trace")
        terminal.hang_up()
        terminal.process.wait(timeout=2)
    assert os.listdir(tmp_path) == []


def test_a_terminal_that_never_answers_still_plays():
    with Terminal([*CONDTUI, "--play"], (120, 40), answers=False) as terminal:
        terminal.wait_for("playing")
        seen = set()
        terminal.wait_until(lambda: seen.add(terminal.step) or terminal.step > 180)
        assert len(seen) > 40 and terminal.output.count(QUERY) == 1
        terminal.send("q")
        assert terminal.wait_for_exit() == 0


def test_a_late_first_answer_does_not_reach_the_shell():
    with Terminal(CONDTUI, delay=0.5) as terminal:
        terminal.run_for(0.01)
        terminal.wait_until(lambda: terminal.modes != terminal.modes_before or terminal.run_for(0.01))
        terminal.run_for(0.15)
        os.write(terminal.master, b"q")
        assert terminal.wait_for_exit() == 0 and QUERY in terminal.output
        assert_restored(terminal)


def test_a_slow_link_drops_frames_and_builds_no_queue():
    with Terminal(
        [*CONDTUI, "--play", "--view", "fit", "--speed", "150"], (120, 40), rate=16_000
    ) as terminal:
        terminal.wait_for("playing", "q quit")
        terminal.run_for(1)
        before = len(terminal.output)
        terminal.send(" ")
        terminal.wait_for("paused")
        assert len(terminal.output) - before < 12_000 and terminal.step > 150


@pytest.mark.parametrize(
    ("options", "env"),
    [(["--ascii"], {}), ([], {"LANG": "C"}), ([], {"TERM": "vt100"}), ([], {"PYTHONIOENCODING": "latin1"})],
)
def test_ascii(options, env):
    with Terminal([*CONDTUI, *options], env=env) as terminal:
        terminal.wait_for("kappa")
        for key, shown in zip(
            "e23456?", ["1742", "Valley", "Columns", "Map", "slope", "units", "Help"], strict=True
        ):
            terminal.send(key)
            terminal.wait_for(shown)
            assert "??" not in terminal.text
        assert terminal.output.isascii()


@pytest.mark.parametrize(
    ("env", "colours"), [({"NO_COLOR": "1"}, r"[349]\d|10\d"), ({"TERM": "xterm"}, "[34]8")]
)
def test_with_few_colours_runs_differ_by_marker_and_label(env, colours):
    with Terminal([*CONDTUI, "--kappa", "100", "--step", "600"], env=env) as terminal:
        terminal.wait_for("heavy-ball 93", "q quit")
        chart = "".join(terminal.text.splitlines()[3:14])
        assert chart.count("●") > 4 and "■" in chart
        codes = {
            code
            for sequence in re.findall(rb"\x1b\[([\d;]*)m", terminal.output)
            for code in sequence.split(b";")
        }
        assert not [code for code in codes - {b"39", b"49"} if re.fullmatch(colours, code.decode())]


def test_a_dumb_terminal_gets_a_message_and_no_escapes():
    with Terminal(CONDTUI, env={"TERM": "dumb"}) as terminal:
        assert terminal.wait_for_exit() == 2
        assert b"condtui run" in terminal.output and b"\x1b" not in terminal.output


@pytest.mark.parametrize(("given", "expected"), [({}, "1"), ({"OMP_NUM_THREADS": "3"}, "unset")])
def test_one_blas_thread_unless_the_user_chose(monkeypatch, given, expected):
    from condtui.tui import cli

    monkeypatch.setattr(os, "environ", dict(given))
    cli.limit_blas_threads()
    assert os.environ.get("OPENBLAS_NUM_THREADS", "unset") == expected


async def beats_of_the_lecture():
    """What each beat shows once it has settled. A play beat is moving, so only its place can be compared."""
    screens = []
    async with using(lecture=BUILT_IN) as user:
        for scene in range(1, 14):
            for beat in (
                "PgDn ask",
                "PgDn play",
                "PgDn reveal",
                "PgDn next scene" if scene < 13 else "The end",
            ):
                assert f" {scene}/13 " in user.text and beat in user.text
                assert "…" not in "".join(user.lines[1:5])
                screens.append((f" {scene}/13 ", beat) if "reveal" in beat else (user.text,))
                await user.press("pagedown")
    return screens


def test_the_whole_lecture_with_a_clicker():
    first, *rest = screens = asyncio.run(beats_of_the_lecture())
    with Terminal([*CONDTUI, "lecture"]) as terminal:
        terminal.wait_for(*first)
        for key, expected in [("pagedown", rest), ("pageup", screens[-2::-1])]:
            for screen in expected:
                terminal.send(key)
                terminal.wait_for(*screen)
