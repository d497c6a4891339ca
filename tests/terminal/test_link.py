"""The rule that decides when a frame may be sent, on a clock of the test's own."""

from condtui.tui.screen.link import Window


class Clock:
    now = 100.0

    def __call__(self):
        return self.now


def answering_window():
    window = Window(clock := Clock())
    assert window.sent(10)
    window.answered()
    return window, clock


def test_frames_wait_for_answers():
    window, _ = answering_window()
    queries = 0
    while window.open:
        queries += window.sent(300)
    assert 2 <= queries <= 6 and window.expecting
    window.answered()
    assert window.open


def test_a_terminal_that_falls_silent_is_not_waited_for_for_ever():
    window, clock = answering_window()
    window.sent(9000)
    clock.now += 1
    assert not window.open
    clock.now += 2
    assert window.open and not window.expecting and not window.sent(600)


def test_a_silent_terminal_gets_a_bounded_rate():
    window, sent = Window(clock := Clock()), 0
    for _ in range(600):
        clock.now += 1 / 60
        if window.open:
            window.sent(5000)
            sent += 5000
    assert 200_000 < sent < 320_000
