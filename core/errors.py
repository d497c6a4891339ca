"""The one error that bad input raises, whichever door it came through."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches

from condtui.core.text import plain


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the way out."""

    def __init__(self, message: str) -> None:
        # Messages quote what the user wrote, and end up on a terminal.
        super().__init__(plain(message))


class CalledOff(BaseException):
    """Nobody wants this work any longer."""


# Set by whoever works in the background. Long work looks at it now and then, as does each call of user code.
called_off: ContextVar[Callable[[], bool]] = ContextVar("called_off", default=lambda: False)


def stop_if_called_off() -> None:
    if called_off.get()():
        raise CalledOff


def suggestion(word: str, choices: Iterable[str]) -> str:
    """' Did you mean X?' when `word` is a near miss, otherwise nothing."""
    by_folded = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(word.casefold()[:200], by_folded, n=1)
    return f" Did you mean {by_folded[close[0]]}?" if close else ""


@contextmanager
def blamed_on(culprit: str) -> Iterator[None]:
    """Name a user's own code as the cause of whatever it raises."""
    stop_if_called_off()
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{culprit} raised {type(error).__name__}: {error}") from error
