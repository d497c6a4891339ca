"""The rules that decide how much may be sent, on a simulated link with a clock of the test's own."""

from collections import deque

import pytest

from condtui.core.errors import InputError
from condtui.tui.driver.flow import Pace, Window, stated_rate


class Clock:
    now = 100.0

    def __call__(self):
        return self.now


def flood(rate_at, trip, seconds=10):
    """Send all that the window allows. The bytes a second and the longest queue of the second half."""
    window, answers, free_at, carried, longest = Window(clock := Clock()), deque(), 0, 0, 0
    for tick in range(seconds * 500):
        clock.now += 1 / 500
        while answers and answers[0] <= clock.now:
            window.answered(answers.popleft())
        while window.room > 0 and not (window.unanswered and answers):
            free_at = max(free_at, clock.now) + 300 / rate_at(tick / 500)
            if window.sent(300):
                answers.append(free_at + trip)
            if tick >= seconds * 250:
                carried, longest = carried + 300, max(longest, free_at - clock.now)
    return carried / (seconds / 2), longest


@pytest.mark.parametrize("trip", [0.001, 0.05, 0.2])
@pytest.mark.parametrize("rate", [16_000, 32_000, 300_000])
def test_the_window_fills_the_link_and_builds_no_queue(rate, trip):
    carried, queue = flood(lambda _: rate, trip)
    assert carried > 0.8 * rate and queue < 0.2


def test_the_window_shrinks_when_the_link_slows():
    carried, queue = flood(lambda time: 1e6 if time < 2 else 32_000, 0.02, seconds=16)
    assert carried > 27_000 and queue < 0.2


def test_a_terminal_that_falls_silent_is_neither_waited_for_nor_asked_again():
    window = Window(clock := Clock())
    assert window.sent(10)
    window.answered(clock.now)
    assert window.sent(90_000)
    clock.now += 1
    assert window.room < 0 and window.expecting
    clock.now += 2
    assert window.silent and not window.expecting and not window.sent(90_000)


@pytest.mark.parametrize(
    ("stated", "remote", "key_held", "expected"),
    [
        (None, False, False, 20_000),
        (None, True, True, 20_000),
        (None, False, True, 120_000),
        (5000, False, True, 5000),
    ],
)
def test_the_pace_of_a_link_that_cannot_be_measured(stated, remote, key_held, expected):
    pace, sent = Pace(stated, remote, clock := Clock()), 0
    for _ in range(1200):
        clock.now += 1 / 60
        if key_held:
            pace.pressed()
        if size := min(pace.room, 2000):
            pace.sent(size)
            sent += size
    assert sent / 20 == pytest.approx(expected, rel=0.1)


@pytest.mark.parametrize("text", ["fast", "0", "-3", "nan"])
def test_a_bad_rate_is_named(monkeypatch, text):
    monkeypatch.setenv("CONDTUI_LINK_KBPS", text)
    with pytest.raises(InputError, match="CONDTUI_LINK_KBPS"):
        stated_rate()
