"""How long jobs say how far they have got."""

from collections.abc import Callable

# Called with the amount done and the total, which is None when it is not known.
Progress = Callable[[float, float | None], None]
