"""What a scene says, with its placeholders filled. The screen, handouts and notes all read this."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from condtui.core.text import plain
from condtui.tui.lecture.placeholders import Template
from condtui.tui.lecture.quantities import Filled, Placeholder
from condtui.tui.views.frame import Entry

PENDING = "…"


class Phrase(NamedTuple):
    """Plain text, never markup, with nothing in it that a terminal would act on."""

    text: str
    computed: bool = False


Prose = tuple[Phrase, ...]


@dataclass(frozen=True)
class LargeNumber:
    caption: str
    text: str
    hidden: bool
    entry: Entry | None  # the run on screen that it is about


@dataclass(frozen=True)
class Slide:
    title: str
    text: Prose
    formula: Prose = ()
    question: Prose = ()
    answer: Prose = ()
    notes: Prose = ()
    numbers: tuple[LargeNumber, ...] = ()


def prose_of(template: Template, filled: Mapping[Placeholder, Filled]) -> Prose:
    return tuple(
        Phrase("\n".join(map(plain, piece.split("\n"))))
        if isinstance(piece, str)
        else Phrase(filled[piece].text if piece in filled else PENDING, computed=True)
        for piece in template
    )


def text_of(prose: Prose) -> str:
    return "".join(phrase.text for phrase in prose)
