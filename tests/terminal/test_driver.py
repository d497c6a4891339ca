"""The driver under a small app, in a real pseudo-terminal."""

import os
import re
import shlex
import signal
import sys
from pathlib import Path

import pytest
from terminals import LEAVES_SCREEN, QUERY, EastAsianScreen, Terminal, running

SAMPLE = [sys.executable, str(Path(__file__).with_name("sample_app.py"))]
NOISY = [*SAMPLE, "--noise"]
# Like `uv run`, it stays the parent and is the job that the shell waits for.
WRAPPER = [sys.executable, "-c", "import subprocess, sys; sys.exit(subprocess.call(sys.argv[1:]))"]


def script(code):
    prelude = f"import sys; sys.path.insert(0, {str(Path(__file__).parent)!r}); from sample_app import *\n"
    return [sys.executable, "-c", prelude + code]


def shell(**link):
    return Terminal(["bash", "--norc", "-i"], env={"PS1": "prompt> ", "HISTFILE": ""}, **link)


def use_and_quit(terminal):
    terminal.wait_for("ready", "q quit")
    terminal.send("a")
    terminal.wait_for("a>")
    terminal.send("q")
    terminal.wait_until(lambda: terminal.output.endswith(b"prompt> "))


def suspend(terminal):
    seen = len(terminal.output)
    terminal.send("\x1a")
    terminal.wait_until(lambda: re.search(rb"(?s)Stopped.*prompt> $", terminal.output[seen:]))
    assert LEAVES_SCREEN in terminal.output[seen:]
    terminal.screen.reset()


@pytest.mark.parametrize(
    ("how", "status"),
    [("\x03", 0), ("!", 1), (signal.SIGTERM, 143), (signal.SIGINT, 130), (signal.SIGQUIT, 131)],
)
def test_every_way_out_restores_the_terminal(how, status):
    with Terminal(NOISY, delay=0.05) as terminal:
        terminal.wait_until(lambda: terminal.output.count(QUERY) > 3)
        terminal.send(how) if isinstance(how, str) else terminal.process.send_signal(how)
        assert terminal.wait_for_exit() == status
        assert (b"ZeroDivisionError" in terminal.output) == (status == 1)
        terminal.assert_restored()


def test_a_crash_while_reading_input_is_a_failure():
    code = "from condtui.tui.driver.keyboard import InputMender as M; M._as_sgr = lambda *_: 1 / 0\n"
    code += "app = SampleApp(driver_class=driver_class()); app.run(); sys.exit(app.return_code)"
    with Terminal(script(code)) as terminal:
        terminal.wait_for("ready")
        terminal.send(b"\x1b[M !!")
        assert terminal.wait_for_exit() == 1 and b"ZeroDivisionError" in terminal.output
        terminal.assert_restored()


@pytest.mark.parametrize(("nohup", "words"), [(False, SAMPLE), (True, SAMPLE), (True, NOISY)])
def test_a_hang_up_ends_it(nohup, words):
    with Terminal(words, nohup=nohup) as terminal:
        terminal.wait_for("ready")
        terminal.hang_up()
        assert terminal.process.wait(timeout=20) in (129, -signal.SIGHUP)


def test_a_script_gets_its_signals_threads_and_terminal_back():
    code = """
import os, signal, threading
for number in (signal.SIGTERM, signal.SIGWINCH, signal.SIGTSTP, signal.SIGTTOU):
    signal.signal(number, lambda *_: None)
def state():
    handlers = [signal.getsignal(number) for number in signal.valid_signals()]
    return handlers, dict(os.environ), threading.enumerate(), signal.set_wakeup_fd(-1)
before = state()
for _ in range(2):
    SampleApp(driver_class=driver_class()).run()
    print("as found:", state() == before, input("name? "))
"""
    with Terminal(script(code)) as terminal:
        for turn in (1, 2):
            terminal.wait_until(
                lambda turn=turn: b"ready" in b"".join(terminal.output.split(b"[?1049h")[turn:])
            )
            terminal.send("q")
            terminal.wait_until(lambda turn=turn: terminal.output.count(b"name? ") == turn)
            terminal.send("Ada\r")
        assert terminal.wait_for_exit() == 0 and terminal.output.count(b"as found: True Ada\r\n") == 2
        terminal.assert_restored()


@pytest.mark.parametrize("wrapper", [[], WRAPPER])
def test_suspend_and_resume(wrapper):
    with shell() as terminal:
        terminal.send(shlex.join([*wrapper, *SAMPLE]) + "\r")
        terminal.wait_for("ready")
        suspend(terminal)
        terminal.send("fg\r")
        terminal.wait_for("ready", "q quit")
        suspend(terminal)
        terminal.send("bg; wait; fg\r")  # in the background it stops again, which ends the wait
        use_and_quit(terminal)


@pytest.mark.parametrize("delay", [0, 0.05])
def test_a_stop_from_elsewhere_is_repainted(delay):
    with shell(delay=delay) as terminal:
        terminal.send(shlex.join(SAMPLE) + "\r")
        terminal.wait_for("ready")
        os.killpg(os.tcgetpgrp(terminal.master), signal.SIGSTOP)
        terminal.wait_until(lambda: re.search(rb"(?s)Stopped.*prompt> ", terminal.output))
        terminal.screen.reset()
        # SIGSTOP cannot be caught, so a cursor query's answer may land at the prompt. Ctrl+U clears it.
        terminal.send("\x15fg\r")
        use_and_quit(terminal)


def test_input_that_another_reader_takes_first_does_not_hold_up_the_exit():
    code = """
import os, select, signal
def announced_then_taken(*watched, real=select.select):
    if (found := real(*watched))[0] and b"!" in os.read(0, 4096):
        os.kill(os.getpid(), signal.SIGTERM)
    return found
select.select = announced_then_taken
app = SampleApp(driver_class=driver_class()); app.run(); sys.exit(app.return_code)
"""
    with Terminal(script(code), answers=False) as terminal:
        terminal.wait_for("ready")
        terminal.send("!")
        assert terminal.wait_for_exit() == 143


def test_a_signal_that_lands_on_another_thread_is_heard():
    code = """
import signal, threading
class Signalled(SampleApp):
    def on_ready(self):
        threading.Timer(0.5, lambda: signal.pthread_kill(threading.get_ident(), signal.SIGTERM)).start()
app = Signalled(driver_class=driver_class()); app.run(); sys.exit(app.return_code)
"""
    with Terminal(script(code)) as terminal:
        assert terminal.wait_for_exit() == 143


def test_a_suspended_app_can_be_killed():
    with shell() as terminal:
        terminal.send(shlex.join(SAMPLE) + "\r")
        terminal.wait_for("ready")
        app = os.tcgetpgrp(terminal.master)
        assert running(app) and app != terminal.process.pid
        suspend(terminal)
        terminal.send("kill %1\r")
        terminal.wait_until(lambda: not running(app))


@pytest.mark.parametrize("wrapper", [[], WRAPPER])
def test_with_no_shell_to_return_to_it_does_not_suspend(wrapper):
    with Terminal([*wrapper, *SAMPLE]) as terminal:
        terminal.wait_for("ready")
        terminal.send("\x1a")
        terminal.wait_for("no shell")
        terminal.send("q")
        assert terminal.wait_for_exit() == 0


def test_a_save_is_not_suspended_halfway_and_a_hang_up_leaves_none_of_it(tmp_path):
    code = "from condtui.tui.files import *\n"
    code += "(saving := whole_file(Path('out'))).__enter__(); SampleApp(driver_class=driver_class()).run()\n"
    with Terminal(script(code + "os._exit(0)"), cwd=tmp_path) as terminal:
        terminal.wait_for("ready")
        terminal.send("\x1a")
        terminal.wait_for("still being saved")
        assert len(os.listdir(tmp_path)) == 1
        terminal.hang_up()
        terminal.process.wait(timeout=20)
    assert os.listdir(tmp_path) == []


def test_odd_input():
    with Terminal(SAMPLE, (120, 12)) as terminal:
        terminal.wait_for("ready")
        assert re.findall(rb"\x1b\[>(\d+)u", terminal.output) == [b"0"]  # the kitty protocol is off
        latin_1, shift_alone, not_a_letter = b"\xe9", b"\x1b[57441;2u", b"\x1b[9999999u"
        terminal.send(latin_1, "a", shift_alone, not_a_letter, "b", b"\x1b[M \x85!\x1b[M#\x85!")
        terminal.wait_for("<a b click@100,0>")
        terminal.send("\x1b")
        terminal.wait_for("escape>")
        terminal.send(b"\x1b[1089;5u")  # Ctrl+C on a Russian layout
        assert terminal.wait_for_exit() == 0


@pytest.mark.parametrize(
    ("term", "colour"),
    [("xterm-ghostty", b"38;2;230;159;0"), ("foot", b"38;2;230;159;0"), ("xterm-256color", b"38;5;178")],
)
def test_true_colour_is_known_by_the_terminals_name(term, colour):
    with Terminal(SAMPLE, env={"TERM": term}) as terminal:
        terminal.wait_until(lambda: colour in terminal.output)


@pytest.mark.parametrize("delay", [0, 0.25])
def test_where_ambiguous_characters_are_wide_none_is_used(delay):
    with Terminal(SAMPLE, (40, 12), screen=EastAsianScreen, delay=delay) as terminal:
        terminal.wait_for("k ~ 5 - 日本語 ⣿⠉ ready", "+" + "-" * 38 + "+\n|" + " " * 38 + "|\n")


def test_resizing_ignores_exported_sizes():
    with Terminal(SAMPLE, (50, 12), env={"COLUMNS": "30", "LINES": "9"}) as terminal:
        for width in (50, 70, 40):
            terminal.resize(width, 12)
            terminal.wait_for("╭" + "─" * (width - 2) + "╮\n│" + " " * (width - 2) + "│\n")


@pytest.mark.parametrize("env", [{}, {"TMUX": "yes", "CONDTUI_LINK_KBPS": "10"}])
def test_on_a_slow_link_a_key_does_not_wait_behind_frames(env):
    with Terminal(NOISY, (120, 40), rate=16_000, env=env, answers=not env) as terminal:
        terminal.wait_until(lambda: len(terminal.output) > 14_000)
        before = len(terminal.output)
        terminal.send("a")
        terminal.wait_for("<a>")
        assert len(terminal.output) - before < 12_000  # less than one frame


def test_a_terminal_that_never_answers_still_plays():
    with Terminal(NOISY, (40, 12), answers=False) as terminal:
        terminal.wait_until(lambda: len(terminal.output) > 15_000)
        assert terminal.output.count(QUERY) == 1
        terminal.send("q")
        assert terminal.wait_for_exit() == 0


def test_a_late_first_answer_does_not_reach_the_shell():
    with Terminal(SAMPLE, delay=0.3) as terminal:
        terminal.wait_until(lambda: QUERY in terminal.output)
        os.write(terminal.master, b"q")
        assert terminal.wait_for_exit() == 0
        terminal.assert_restored()
