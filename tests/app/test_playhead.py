"""How the playhead moves with time."""

import pytest

from condtui.core.runs import END
from condtui.tui.state.playhead import Playhead


def played(head, seconds, last=10**12, geometric=False):
    head.catch_up(last, True, geometric)
    for _ in range(round(60 * seconds)):
        head.pass_time(1 / 60)
        head.catch_up(last, True, geometric)
    return head


@pytest.mark.parametrize("speed", [0.5, 60, 1e6])
def test_a_linear_axis_plays_at_its_speed(speed):
    assert played(Playhead(playing=True, speed=speed), 10).step == pytest.approx(10 * speed, abs=1)


def test_a_logarithmic_axis_gives_each_decade_the_same_time():
    head = Playhead(playing=True)
    for decade in range(1, 10):
        assert played(head, 2, geometric=True).step + 1 == pytest.approx(10**decade, abs=1, rel=1e-9)
    assert head.speed_text == "×10 in 2 s"


@pytest.mark.parametrize("geometric", [False, True])
def test_a_race_can_be_given_a_duration(geometric):
    head = Playhead()
    head.play(seconds=6)
    assert not played(head, 5.5, 10**7, geometric).done
    assert played(head, 1, 10**7, geometric).done and head.goal == END and not head.playing


def test_runs_that_cannot_keep_up_build_no_debt():
    head = Playhead(playing=True, speed=1000)
    head.pass_time(1)
    head.catch_up(10, False, False)
    head.pass_time(0.01)
    assert head.goal == 20
