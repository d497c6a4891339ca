"""The entry point, and the one place where bad input becomes a line on stderr."""

import gc
import os
import signal
import sys
from typing import NoReturn

from condtui.tui.alphabet import spell_unencodable
from condtui.tui.startup import collect_less_often, importing

_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def main() -> NoReturn:
    limit_blas_threads()
    collect_less_often()
    _unwind_on_signals()
    if sys.stderr is None:  # closed, as by 2>&-
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        spell_unencodable(stream)
    try:
        with importing():
            import condtui.tui.commands.root  # noqa: F401
        status = execute(sys.argv[1:])
    except KeyboardInterrupt:
        status = 130
    except SystemExit as leaving:
        status = int(leaving.code or 0)
    if background := sys.modules.get("condtui.tui.state.background"):  # importing it would load numpy
        background.leave_if_busy(status)
    gc.freeze()  # or Python would search every module's objects for garbage on its way out
    sys.exit(status)


def _unwind_on_signals() -> None:
    """Leave by an exception, which removes any half-written file on its way up."""
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # a reader that has seen enough is no error
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGXCPU):
            if signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, lambda received, _: sys.exit(128 + received))


def limit_blas_threads() -> None:
    """BLAS starts a thread for each core of a shared server as numpy loads, so this comes before that."""
    if not any(name in os.environ for name in _THREAD_VARIABLES):
        os.environ.update(dict.fromkeys(_THREAD_VARIABLES, "1"))


def execute(arguments: list[str]) -> int:
    """Run a command line and return its exit status."""
    import click

    from condtui.core.errors import InputError
    from condtui.core.text import plain
    from condtui.tui.commands.output import say
    from condtui.tui.commands.root import condtui
    from condtui.tui.files import discard_drafts

    try:
        if sys.stdout is None:
            raise InputError("Cannot write the output: standard output is closed.")
        return condtui.main(arguments, "condtui", standalone_mode=False) or 0
    except InputError as error:
        say(f"condtui: {error}", err=True)
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "condtui"
        say(f"condtui: {plain(error.format_message())} See {command} --help.", err=True)
    except OSError as error:  # files have messages of their own, so this is standard output
        say(f"condtui: Cannot write the output: {error.strerror}.", err=True)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python would fail again, flushing it at exit
    except click.Abort:
        return 130
    finally:
        discard_drafts()  # of a writer on another thread
    return 2
