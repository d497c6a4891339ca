"""A line being typed.

It is plain state, and not an Input widget, so that each key is handled before the next is routed:
keys that arrive in one packet over ssh then go where they would have gone if typed slowly.
"""

from collections.abc import Callable
from dataclasses import dataclass

_LONGEST = 20_000


@dataclass
class Editor:
    prompt: str
    submit: Callable[[str], object]
    control: str = ""  # the key of the control that it sits in; otherwise it is in the footer
    default: str = ""  # what Enter takes when nothing is typed
    single_key: bool = False
    before: str = ""
    after: str = ""

    @property
    def text(self) -> str:
        return self.before + self.after

    def insert(self, text: str) -> None:
        self.before = (self.before + "".join(filter(str.isprintable, text)))[:_LONGEST]

    def edit(self, key: str) -> None:
        before, after = self.before, self.after
        self.before, self.after = {
            "backspace": (before[:-1], after),
            "delete": (before, after[1:]),
            "left": (before[:-1], before[-1:] + after),
            "right": (before + after[:1], after[1:]),
            "home": ("", before + after),
            "end": (before + after, ""),
            "ctrl+u": ("", after),
        }.get(key, (before, after))
