"""Runs as the screen knows them: with a name, a colour and a marker."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from condtui.core.lineup import label
from condtui.core.methods import METHODS
from condtui.core.run import Run
from condtui.core.settings import Settings

_SLOTS = 8
_BASIS_SLOTS = {
    "standardized": 1,
    "normalized": 1,
    "orthonormal": 2,
    "residual": 2,
    "centered": 3,
    "custom": 4,
}


@dataclass(frozen=True)
class Racer:
    run: Run
    label: str
    slot: int  # picks its colour and marker
    ghost: bool = False


def slots(pairs: Iterable[tuple[str, str]]) -> dict[tuple[str, str], int]:
    """Distinct slots for (basis, method) pairs, which mostly stay put as other runs come and go."""
    order, given = list(METHODS), dict[tuple[str, str], int]()
    pairs = sorted(pairs, key=lambda pair: order.index(pair[1]))
    # The first slots differ most in colour, so a race of methods alone takes them.
    stride = 3 if len({basis for basis, _ in pairs}) > 1 else 1
    for basis, method in pairs:
        preferred = (_BASIS_SLOTS.get(basis, 0) + stride * order.index(method)) % _SLOTS
        near = ((preferred + offset) % _SLOTS for offset in range(_SLOTS))
        given[basis, method] = next((slot for slot in near if slot not in given.values()), len(given))
    return given


def racers_of(settings: Settings, runs: Sequence[Run]) -> tuple[Racer, ...]:
    places = slots((run.basis, run.recipe.method) for run in runs)
    return tuple(Racer(run, label(settings, run), places[run.basis, run.recipe.method]) for run in runs)
