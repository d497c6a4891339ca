"""How much may be sent to the terminal now.

Textual has no back-pressure: on a slow link frames queue up in ssh, and a key's effect waits behind them.
So a cursor query follows every so many bytes. Its answer proves that all before it has been shown, and
nothing more is sent while too much is unproven. Where answers prove nothing, frames keep to a fixed rate.
"""

import math
import os
from collections import deque
from collections.abc import Callable
from time import monotonic
from typing import NamedTuple

from condtui.core.errors import InputError

QUERY = "\x1b[6n"

_QUEUE_SECONDS = 0.06  # that output may wait on the link
_LEAST_WINDOW, _MOST_WINDOW = 1500, 96_000  # bytes
_SILENCE = 2.0  # seconds without an answer, at least, before one is no longer waited for
_FIRST_ANSWER = 1.5  # seconds that a terminal which has never answered is waited for
_BLIND_RATE = 20_000  # bytes a second, which leaves room on a 32 kB/s link for tmux's own escapes


def stated_rate() -> float | None:
    """The bytes a second that CONDTUI_LINK_KBPS allows, if it is set."""
    if not (text := os.environ.get("CONDTUI_LINK_KBPS")):
        return None
    try:
        if (kilobytes := float(text)) >= 1:
            return kilobytes * 1000
    except ValueError:
        pass
    raise InputError(f"CONDTUI_LINK_KBPS must be a number of kilobytes a second, 1 or more, not {text!r}.")


class _Query(NamedTuple):
    position: int  # the bytes sent before it
    unproven: int  # how many of them had not been shown then
    time: float


class Window:
    """The bytes that may be on their way: as many as the link carries in a round trip and a little more."""

    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock = clock
        self._queries: deque[_Query] = deque()
        self._size: float = _LEAST_WINDOW
        self.growing = True  # the link has not shown a limit of late
        self._sent = self._shown = 0
        self._queried = -math.inf
        self._answered_at: float | None = None
        self._fastest, self._slowest = math.inf, 0.0  # round trips: ever, and of late

    @property
    def room(self) -> float:
        return self._size - (self._sent - self._shown) if self._queries else self._size

    @property
    def expecting(self) -> bool:
        """Whether an answer may still be on its way."""
        return bool(self._queries) and not self.silent

    @property
    def unanswered(self) -> bool:
        """Whether the terminal has never answered at all."""
        return self._answered_at is None

    @property
    def just_asked(self) -> bool:
        return bool(self._queries) and self._clock() - self._queries[0].time < 0.3

    @property
    def silent(self) -> bool:
        """Whether an answer is so late that it will probably never come."""
        if not self._queries:
            return False
        if self._answered_at is None:
            return self._clock() - self._queries[0].time > _FIRST_ANSWER
        waited = self._clock() - max(self._queries[0].time, self._answered_at)
        return waited > max(_SILENCE, 3 * self._slowest)

    def sent(self, size: int) -> bool:
        """Count bytes on their way out. True if a query should follow them."""
        self._sent += size
        # A terminal that does not answer is not asked again, so that few answers can ever arrive late.
        if self._queries and (self.unanswered or self.silent):
            return False
        if self._sent - self._queried < self._size / 4:
            return False
        self._queried = self._sent
        self._queries.append(_Query(self._sent, self._sent - self._shown, self._clock()))
        return True

    def answered(self, time: float) -> None:
        if not self._queries:
            return
        query = self._queries.popleft()
        self._answered_at, self._shown = time, query.position
        trip = max(time - query.time, 1e-4)
        self._fastest, self._slowest = min(trip, self._fastest), max(trip, 0.9 * self._slowest)
        allowed = self._fastest + _QUEUE_SECONDS
        fitting = query.unproven * allowed / trip
        self.growing = trip < _QUEUE_SECONDS / 2 or query.unproven < _LEAST_WINDOW / 4
        # A prompt answer to little output says nothing against a larger window.
        if fitting > self._size or trip > allowed:
            self._size = max(_LEAST_WINDOW, min(fitting, 4 * self._size, _MOST_WINDOW))


class Pace:
    """A fixed rate, for a link that cannot be measured.

    Unless its rate was stated, the link is probably fast. So frames go whole, and those that follow a
    keystroke are not counted; nor is an occasional large one.
    """

    def __init__(self, rate: float | None, remote: bool, clock: Callable[[], float] = monotonic) -> None:
        self._rate, self._stated = rate or _BLIND_RATE, rate is not None
        self._remote, self._clock = remote, clock
        self._drained_at = self._pressed_at = self._free_until = self._large_at = -math.inf

    @property
    def room(self) -> float:
        now = self._clock()
        if now >= self._free_until and self._drained_at - now > _QUEUE_SECONDS:
            return 0
        return self._rate * _QUEUE_SECONDS if self._stated else math.inf

    def pressed(self) -> None:
        now = self._clock()
        held = now - self._pressed_at < 0.25  # a key that repeats, or a drag, which would flood a slow link
        self._pressed_at = now
        if not self._stated and not (held and self._remote):
            self._free_until = now + 0.15

    def sent(self, size: int) -> None:
        now, seconds = self._clock(), size / self._rate
        if not self._stated:
            if now < self._free_until:
                if seconds > 0.25:  # one large frame for each keystroke
                    self._free_until = now
                return
            if seconds > 0.25:
                if now > self._large_at + 1:
                    self._large_at = now
                    return
                self._large_at = now + seconds
        self._drained_at = max(self._drained_at, now) + seconds
