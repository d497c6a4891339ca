"""Work that a pane asks for and that may take longer than a frame."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from math import inf
from time import perf_counter
from typing import Any, TypeVar

T = TypeVar("T")
_KEPT = 12


@dataclass
class _Study:
    steps: Iterator[Any] | None  # None once it is finished
    result: Any = None


class Studies:
    """Runs generators a slice at a time, and only those that the latest frame asked for."""

    def __init__(self, at_once: bool = False) -> None:
        self._at_once = at_once  # each is worked to its end when asked for, as a figure needs
        self._studies: dict[Hashable, _Study] = {}
        self._wanted: list[_Study] = []

    def begin_frame(self) -> None:
        """Stop wanting what earlier frames asked for, which a drag would otherwise pile up."""
        self._wanted.clear()

    def latest(
        self, study: Callable[..., Iterator[T | None]], *arguments: Hashable, first: float = 0.0
    ) -> T | None:
        """The result so far. A new study gets `first` seconds at once, to save a frame without it."""
        known = self._studies.pop((study, arguments), None)
        entry = self._studies[study, arguments] = known or _Study(study(*arguments))
        if len(self._studies) > _KEPT:
            del self._studies[next(iter(self._studies))]
        if self._at_once:
            _advance(entry, inf)
        elif first and not known:
            _advance(entry, perf_counter() + first)
        if entry.steps:
            self._wanted.append(entry)
        return entry.result

    @property
    def pending(self) -> bool:
        return bool(self._wanted)

    def work(self, deadline: float) -> None:
        wanted, self._wanted = self._wanted, []
        for entry in wanted:
            _advance(entry, deadline)


def _advance(study: _Study, deadline: float) -> None:
    for result in study.steps or ():
        study.result = study.result if result is None else result
        if perf_counter() > deadline:
            return
    study.steps = None
