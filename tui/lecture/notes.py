"""The speaker's notes, which never go to the screen that the class sees."""

import os
import textwrap
from contextlib import suppress
from pathlib import Path

from condtui.core.errors import InputError
from condtui.core.text import plain
from condtui.tui.lecture.script import Lecture
from condtui.tui.lecture.slide import Slide, text_of

_LABEL_WIDTH = 8
_CLEAR = "\x1b[H\x1b[2J"


def notes_for(lecture: Lecture, index: int, slide: Slide, width: int = 80) -> str:
    """What the speaker needs for a scene: its question, its answer, and the notes."""
    lines = [f"{index + 1}/{len(lecture.scenes)}  {slide.title}"]
    for label, prose in (("Ask", slide.question), ("Answer", slide.answer), ("Notes", slide.notes)):
        for place, paragraph in enumerate(text_of(prose).splitlines()):
            first = (label if place == 0 else "").ljust(_LABEL_WIDTH)
            lines += textwrap.wrap(
                paragraph, width, initial_indent=first, subsequent_indent=" " * _LABEL_WIDTH
            )
    return "\n".join(lines)


class NotesTerminal:
    """A second terminal, on the laptop's own screen, that follows the lecture."""

    def __init__(self, path: Path) -> None:
        hint = "Run tty in the terminal that is to show the notes, and give the name that it prints."
        if not path.is_char_device():
            raise InputError(f"{path} is not a terminal. {hint}")
        try:
            # A terminal that has stopped reading must not stop the lecture.
            self._descriptor = os.open(path, os.O_WRONLY | os.O_NOCTTY | os.O_NONBLOCK)
        except OSError as error:
            raise InputError(f"Cannot write to {path}: {error.strerror}. {hint}") from None
        if not os.isatty(self._descriptor):
            raise InputError(f"{path} is not a terminal. {hint}")
        if str(path) == "/dev/tty" or os.path.samestat(os.fstat(self._descriptor), os.fstat(1)):
            raise InputError(f"{path} is the terminal that the class will see. {hint}")
        self._shown = ""

    def show(self, lecture: Lecture, index: int, slide: Slide) -> None:
        with suppress(OSError):  # its window may have been closed
            text = notes_for(
                lecture, index, slide, max(40, os.get_terminal_size(self._descriptor).columns - 1)
            )
            if index + 1 < len(lecture.scenes):
                text += f"\n\n{'Next':<{_LABEL_WIDTH}}{plain(lecture.scenes[index + 1].title)}"
            if text != self._shown:
                os.write(self._descriptor, f"{_CLEAR}{text}\n".replace("\n", "\r\n").encode())
                self._shown = text
