"""The whole program in a real pseudo-terminal. test_driver.py has the ways in and out in detail."""

import base64
import os
import re
import signal
import subprocess
import sys

import pytest
from terminals import CONDTUI, QUERY, EastAsianScreen, Terminal


def test_the_lesson_and_nothing_left_behind(tmp_path):
    env = {"HOME": str(tmp_path), "COLUMNS": "30", "LINES": "9"}
    with Terminal(CONDTUI, cwd=tmp_path, env=env) as terminal:
        terminal.wait_for("step 0", "q quit")
        terminal.send("e")
        terminal.wait_for("raw 1742 ✓", "standardized 147 ✓", "orthonormal 1 ✓")
        terminal.send("w\r")
        terminal.wait_for("Saved condtui.svg")
        assert "1742" in (tmp_path / "condtui.svg").read_text(encoding="utf-8")
        (tmp_path / "condtui.svg").unlink()
        terminal.send("c")
        terminal.wait_for("condtui --step 1742")
        assert b"]52;c;" + base64.b64encode(b"condtui --step 1742") in terminal.output
        terminal.send("\x03")
        assert terminal.wait_for_exit() == 0
        terminal.assert_restored()
    assert os.listdir(tmp_path) == []


def test_the_diffs_of_a_long_sitting_add_up_to_a_fresh_screen():
    def cells(terminal):
        rows = (terminal.screen.buffer[y] for y in range(40))
        return [
            [(c.data, c.bg, c.data != " " and c.fg) for c in (row[x] for x in range(120))] for row in rows
        ]

    with Terminal([*CONDTUI, "--play", "--speed", "300"], (120, 40)) as terminal:
        terminal.wait_for("playing")
        for keys in ("4", "3", "?", "\x1b[27u", "1", "left", "f", "d"):
            terminal.send(keys)
            terminal.run_for(0.1)
        terminal.send("g77\r")
        terminal.wait_for("step 77  paused", "Try")
        terminal.wait_for_quiet(1)
        played = cells(terminal)
        terminal.screen.erase_in_display(2)
        terminal.process.send_signal(signal.SIGWINCH)  # after which every cell is sent
        terminal.wait_until(lambda: cells(terminal) == played)


@pytest.mark.parametrize(("how", "status"), [("q", 0), (signal.SIGTERM, 143)])
def test_the_exit_status_says_how_it_ended(how, status):
    with Terminal([*CONDTUI, "--play", "--view", "fit"], delay=0.05) as terminal:
        terminal.wait_for("playing")
        terminal.send(b"\xe9", how) if isinstance(how, str) else terminal.process.send_signal(how)
        assert terminal.wait_for_exit() == status
        terminal.assert_restored()


@pytest.mark.parametrize("seconds", [0, 0.01, 0.03, 0.06])
def test_a_signal_while_the_screen_is_being_built_ends_it_cleanly(seconds):
    with Terminal(CONDTUI) as terminal:
        terminal.wait_until(lambda: b"\x1b[?1049h" in terminal.output)
        terminal.run_for(seconds)
        terminal.process.terminate()
        assert terminal.wait_for_exit() == 143
        terminal.assert_restored()


def test_keys_typed_before_it_is_up_are_obeyed():
    with Terminal(CONDTUI) as terminal:
        terminal.send("right", "g77\r")
        terminal.wait_for("step 77  paused", "▼ custom")


@pytest.mark.parametrize("module", ["views.scaling", "state.race"])
def test_an_internal_error_on_either_thread_restores_the_terminal(module):
    code = f"import condtui.tui.{module} as broken; from condtui.tui import cli\n"
    # One fails when its view is opened, and the other when a control changes the race.
    code += "broken.draw = lambda *_: 1 / 0\n"
    code += "race = getattr(broken, 'race', None)\n"
    code += "broken.race = lambda settings, known: 1 / 0 if known else race(settings)\n"
    with Terminal([sys.executable, "-c", code + "cli.main()"]) as terminal:
        terminal.wait_for("raw 1742")
        terminal.send("5a")
        assert terminal.wait_for_exit() == 1 and b"ZeroDivisionError" in terminal.output
        terminal.assert_restored()


def test_a_script_that_shows_a_race_goes_on_as_it_was():
    code = """
import gc, os, signal, condtui
signal.signal(signal.SIGTERM, lambda *_: None)
def state():
    handlers = [signal.getsignal(number) for number in signal.valid_signals()]
    return handlers, dict(os.environ), gc.get_threshold(), gc.get_freeze_count()
before = state()
condtui.show(kappa=100)
print("as found:", [old == new for old, new in zip(before, state())])
"""
    with Terminal([sys.executable, "-c", code]) as terminal:
        terminal.wait_for("step 0")
        terminal.send("q")
        assert terminal.wait_for_exit() == 0
        assert re.findall(rb"as found: (.*)\r", terminal.output) == [b"[True, True, True, True]"]
        terminal.assert_restored()


@pytest.mark.parametrize("nohup", [False, True])
def test_a_hang_up_during_a_save_leaves_nothing(tmp_path, nohup):
    with Terminal([*CONDTUI, "--kappa", "1e6"], cwd=tmp_path, nohup=nohup) as terminal:
        terminal.wait_for("q quit")
        terminal.send("x\r")
        terminal.wait_until(lambda: os.listdir(tmp_path))
        terminal.hang_up()
        assert terminal.process.wait(timeout=20) == 129
    assert os.listdir(tmp_path) == []


def test_a_script_goes_on_without_waiting_for_a_step_that_never_ends():
    code = "import condtui, time; condtui.show(lambda x: time.sleep(600), [1.0, 1.0]); print('went on')"
    with Terminal([sys.executable, "-c", code]) as terminal:
        terminal.wait_for("working")
        terminal.send("q")
        terminal.wait_until(lambda: terminal.output.endswith(b"went on\r\n"))
        terminal.assert_restored()


def test_a_slow_link_drops_frames_and_builds_no_queue():
    with Terminal([*CONDTUI, "--play", "--view", "fit"], (120, 40), rate=16_000) as terminal:
        terminal.wait_for("playing", "q quit")
        terminal.wait_until(lambda: terminal.output.count(QUERY) > 40)
        before = len(terminal.output)
        terminal.send(" ")
        terminal.wait_for("paused")
        assert len(terminal.output) - before < 12_000


@pytest.mark.parametrize(
    ("options", "env"),
    [(["--ascii"], {}), ([], {"LANG": "C"}), ([], {"TERM": "vt100"}), ([], {"PYTHONIOENCODING": "latin1"})],
)
def test_ascii(options, env):
    with Terminal([*CONDTUI, "--step", "1742", *options], env=env) as terminal:
        terminal.wait_for("kappa", "q quit")
        for key in "23456" if options else "":
            before = terminal.text.splitlines()[2:-4]
            terminal.send(key)
            terminal.wait_until(lambda before=before: terminal.text.splitlines()[2:-4] != before)
            terminal.wait_for_quiet(0.1)
            assert "?" not in "".join(terminal.text.splitlines()[:-1])
        assert terminal.output.isascii()


def test_where_ambiguous_characters_are_wide_the_columns_still_line_up():
    with Terminal([*CONDTUI, "--step", "1742"], screen=EastAsianScreen) as terminal:
        terminal.wait_for("raw 1742", "q quit", "k 504.5")
        terminal.wait_until(lambda: re.search(r"step 1742  done +\n", terminal.text))


def test_no_color_leaves_only_greys_and_markers():
    env = {"NO_COLOR": "1", "COLORTERM": "truecolor"}
    with Terminal([*CONDTUI, "--kappa", "100", "--step", "600"], env=env) as terminal:
        terminal.wait_for("heavy-ball 93", "q quit", "●", "■")
        cells = [cell for row in terminal.screen.buffer.values() for cell in row.values()]
        colours = {colour for cell in cells for colour in (cell.fg, cell.bg)}
        assert not [
            colour for colour in colours - {"default", "white", "brightblack"} if colour != colour[:2] * 3
        ]


def test_sixteen_colours_are_kept_to():
    with Terminal([*CONDTUI, "--kappa", "100", "--step", "600"], env={"TERM": "xterm"}) as terminal:
        terminal.wait_for("heavy-ball 93", "q quit", "●", "■")
        assert not re.search(rb"[\[;][34]8;[25];", terminal.output)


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


def test_numpy_is_not_loaded_before_its_threads_are_limited():
    code = "import sys, condtui.tui.cli; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
