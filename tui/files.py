"""Writing a file so that it is either whole or untouched."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from condtui.core.errors import InputError

_drafts: set[Path] = set()


def discard_drafts() -> None:
    """Remove half-written files, for a process that has no time to unwind."""
    for draft in _drafts.copy():
        with suppress(OSError):
            draft.unlink()


@contextmanager
def whole_file(path: Path, overwrite: bool = False) -> Iterator[TextIO]:
    """A text file that appears at `path` only once the block has finished without an error."""
    try:
        if path.exists() and not path.is_file():  # a pipe or a device, which must not be replaced
            with path.open("w", encoding="utf-8", newline="") as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".condtui-{os.urandom(4).hex()}.part")
        _drafts.add(draft)
        try:
            with draft.open("x", encoding="utf-8", newline="") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                if not overwrite:
                    raise InputError(f"{path} already exists. Choose another name.")
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()
            _drafts.discard(draft)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
