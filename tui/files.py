"""Writing a file so that it is either whole or untouched, and never in place of one that must be kept."""

import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from condtui.core.errors import InputError

_drafts: set[Path] = set()


def discard_drafts() -> None:
    """Remove half-written files, for a process that ends before their writers have unwound."""
    for draft in _drafts.copy():
        with suppress(OSError):
            draft.unlink()


def is_saving() -> bool:
    return bool(_drafts)


def check_destination(path: Path, protected: Iterable[object] = ()) -> None:
    """Refuse, before any work is done, a place where no file may be written.

    `protected` holds the job's inputs: paths, or "-" for whatever standard input is redirected from.
    Anything else in it, such as None or a table in memory, is passed over.
    """
    if "\0" in str(path):
        raise InputError(f"Cannot write {path}: a file's name cannot hold a null character.")
    with _explained(path):
        if path.is_dir():
            raise InputError(f"Cannot write {path}: it is a folder. Name a file in a folder that exists.")
        folder = Path(os.path.realpath(path)).parent
        if not folder.is_dir():
            raise InputError(f"Cannot write {path}: there is no such folder. Name a folder that exists.")
        if path.is_file():
            _check_replaceable(path, protected)
        elif path.exists():  # a pipe or a device
            return
        if not os.access(folder, os.W_OK):
            raise InputError(f"Cannot write {path}: its folder is read-only. Choose another folder.")


@contextmanager
def whole_file(path: Path, overwrite: bool = False, binary: bool = False) -> Iterator[IO[Any]]:
    """A file that appears at `path` only once the block has finished without an error."""
    check_destination(path)
    with _explained(path):
        if path.exists() and not path.is_file():  # a pipe or a device, which must not be replaced
            with _opened(path, "w", binary) as stream:
                yield stream
            return
        _check_vacant(path, overwrite)
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".condtui-{os.urandom(4).hex()}.part")
        _drafts.add(draft)
        try:
            with _opened(draft, "x", binary) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            # Writing may have taken minutes, in which a file may have appeared or been protected.
            _check_vacant(path, overwrite)
            if target.exists():
                _check_replaceable(path)
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()
            _drafts.discard(draft)


def _check_vacant(path: Path, overwrite: bool) -> None:
    if path.exists() and not overwrite:
        raise InputError(f"{path} already exists. Choose another name.")


def _check_replaceable(path: Path, protected: Iterable[object] = ()) -> None:
    status = path.stat()
    for source in protected:
        if isinstance(source, str | Path):
            with suppress(OSError):  # an input that is missing has a message of its own
                if os.path.samestat(status, os.fstat(0) if source == "-" else os.stat(source)):
                    raise InputError(f"Cannot write {path}: it is the file being read. Choose another name.")
    # Renaming over a file asks only for the folder's permission, and root may write to anything.
    writable = status.st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH)
    if not (writable and os.access(path, os.W_OK)):
        raise InputError(f"Cannot write {path}: it is read-only. Choose another name.")


def _opened(path: Path, mode: str, binary: bool) -> IO[Any]:
    return path.open(mode + "b") if binary else path.open(mode, encoding="utf-8", newline="")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None
