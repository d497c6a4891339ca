"""Starting quickly."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def importing() -> Iterator[None]:
    """Imports make many objects and no garbage, so the collector is spared from searching them."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
