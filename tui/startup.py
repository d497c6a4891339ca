"""Sparing the garbage collector, in a process that is the command's own. A user's script is left alone."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# At its defaults it searches on nearly every frame, among objects that are about to be freed anyway.
_THRESHOLDS = (20_000, 2, 5)


def collect_less_often() -> None:
    gc.set_threshold(*_THRESHOLDS)


@contextmanager
def importing() -> Iterator[None]:
    """Imports make many objects and no garbage, so the collector is spared from searching them."""
    if gc.get_threshold()[0] != _THRESHOLDS[0]:
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
