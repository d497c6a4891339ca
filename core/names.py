"""Users' names for columns and sheets: finding the one that was typed, and showing them."""

import re
import unicodedata
from collections.abc import Sequence

from condtui.core.errors import InputError, suggestion
from condtui.core.text import plain

_LONGEST_SHOWN = 40


def folded(name: str) -> str:
    """A name without what people do not think of as part of it: case, spacing, how accents are stored."""
    return re.sub(r"[\s_]+", " ", unicodedata.normalize("NFKC", name).casefold()).strip()


def matches(wanted: str, names: Sequence[str]) -> list[int]:
    if wanted.strip() in names:
        return [names.index(wanted.strip())]
    key = folded(wanted)
    return [index for index, name in enumerate(names) if folded(name) == key]


def find(wanted: str, names: Sequence[str], noun: str = "column") -> int:
    found = matches(wanted, names)
    if len(found) > 1:
        choices = listed([names[index] for index in found])
        raise InputError(f"The name {wanted!r} fits the {noun}s {choices}. Spell it exactly.")
    if not found:
        hint = suggestion(wanted, names) or f" The {noun}s are {listed(names, 12)}."
        raise InputError(f"There is no {noun} {shortened(wanted)!r}.{hint}")
    return found[0]


def shortened(name: str, longest: int = _LONGEST_SHOWN) -> str:
    """Cut in the middle, since long names tend to differ at their ends."""
    name, tail = plain(name), max(1, min(8, (longest - 1) // 2))
    return name if len(name) <= longest else f"{name[: max(1, longest - 1 - tail)]}…{name[-tail:]}"


def listed(names: Sequence[str], most: int = 6) -> str:
    """'a, b and c', or 'a, b and 7 more'."""
    shown = [shortened(name) for name in names[:most]]
    return joined(shown + [f"{len(names) - most} more"] * (len(names) > most))


def joined(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
