"""The one thread that builds and steps the runs, so that a slow step never holds up the keys.

It is a daemon, unlike an executor's or Textual's workers' threads, so quitting does not wait for it.
"""

from collections.abc import Callable
from concurrent.futures import Future
from functools import cache
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar

T = TypeVar("T")
_Jobs = SimpleQueue[tuple[Future[Any], Callable[[], Any]]]


def in_background(job: Callable[[], T]) -> Future[T]:
    future: Future[T] = Future()
    _jobs().put((future, job))
    return future


@cache
def _jobs() -> _Jobs:
    def serve() -> None:
        while True:
            _fulfil(*jobs.get())

    jobs = _Jobs()
    Thread(target=serve, name="condtui runs", daemon=True).start()
    return jobs


def _fulfil(future: Future[T], job: Callable[[], T]) -> None:
    try:
        future.set_result(job())
    except BaseException as error:  # whoever waits for the result raises it
        future.set_exception(error)
