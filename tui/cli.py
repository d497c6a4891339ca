"""The entry point, and the one place where bad input becomes a line on stderr."""

import io
import os
import signal
import sys
from typing import NoReturn

from condtui.tui.startup import importing

_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def main() -> NoReturn:
    limit_blas_threads()
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # a reader that has seen enough is no error
        for number in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) == signal.SIG_DFL:  # unwinding removes a half-written file
                signal.signal(number, lambda received, _: sys.exit(128 + received))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for names that the locale cannot spell
    try:
        with importing():
            import condtui.tui.commands.root  # noqa: F401
        sys.exit(execute(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)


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

    try:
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
    return 2
