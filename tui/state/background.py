"""The one thread that builds and steps the runs, so that a slow step never holds up the keys.

Closing the app does not wait for it, as it would for one of Textual's workers. But Python must not shut down
under it, which unloads BLAS in mid-call and crashes: a process either waits, or leaves by `leave_if_busy`.
"""

import atexit
import os
import sys
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import cache
from queue import Queue
from threading import Thread
from typing import Any, TypeVar

from condtui.core.errors import CalledOff, called_off

T = TypeVar("T")
_Jobs = Queue[tuple[Future[Any], Callable[[], Any]]]
_wanted: set[Future[Any]] = set()


def in_background(job: Callable[[], T]) -> Future[T]:
    future: Future[T] = Future()
    _wanted.add(future)
    _jobs().put((future, job))
    return future


def unless(unwanted: Callable[[], bool], part: Callable[[], T]) -> T | None:
    """Do a part of a job, but give it up once it is unwanted."""
    whole_job_off = called_off.get()
    token = called_off.set(lambda: whole_job_off() or unwanted())
    try:
        return part()
    except CalledOff:
        if whole_job_off():
            raise
        return None
    finally:
        called_off.reset(token)


def call_off(patience: float) -> None:
    """Stop every job at its next chance, and wait this long for it to get there."""
    futures = list(_wanted)
    _wanted.clear()
    wait(futures, patience)


def leave_if_busy(status: int) -> None:
    """End the process now, if it would otherwise have to wait for a job."""
    if _jobs.cache_info().currsize and _jobs().unfinished_tasks:
        sys.stderr.flush()
        os._exit(status)


@cache
def _jobs() -> _Jobs:
    def serve() -> None:
        while True:
            _fulfil(*jobs.get())
            jobs.task_done()

    jobs = _Jobs()
    Thread(target=serve, name="condtui runs", daemon=True).start()
    atexit.register(jobs.join)
    return jobs


def _fulfil(future: Future[T], job: Callable[[], T]) -> None:
    called_off.set(lambda: future not in _wanted)
    try:
        future.set_result(job())
    except BaseException as error:  # whoever waits for the result raises it
        future.set_exception(error)
    _wanted.discard(future)
