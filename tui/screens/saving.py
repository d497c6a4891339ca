"""Asking where to save, and asking again before a file is replaced."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from textual.app import App

from condtui.core.errors import InputError
from condtui.core.names import shortened
from condtui.tui.files import check_destination
from condtui.tui.screens.dialogs import Confirm, Prompt, tell
from condtui.tui.state.exports import free_name
from condtui.tui.state.session import Session


async def ask_to_save(
    app: App[None],
    session: Session,
    title: str,
    suffix: str,
    job: Callable[[Path, bool], Iterator[str]],
    check: Callable[[Path], None] = lambda path: None,
) -> None:
    """`job` is given the path and whether it may replace a file. `check` may refuse a path."""
    chosen: list[Path] = []

    def submit(name: str) -> None:
        path = Path(os.path.expanduser(name.strip()))
        check_destination(path, session.inputs)
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not an ordinary file. Choose another name.")
        check(path)
        chosen.append(path)

    def answered(replace: bool | None) -> None:
        if replace:
            session.work.saves.append(job(chosen[0], True))
        else:
            tell(app.screen, "Nothing was saved.")

    async def named(_accepted: bool | None) -> None:
        if chosen and os.path.lexists(chosen[0]):
            await app.push_screen(Confirm(f"Replace {shortened(chosen[0].name)}? It exists."), answered)
        elif chosen:
            session.work.saves.append(job(chosen[0], False))

    await app.push_screen(Prompt(title, "A file name.", submit, free_name(suffix)), named)
