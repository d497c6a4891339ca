"""Background work is done for what is on screen, and for nothing that has left it."""

import math
from unittest.mock import Mock

from condtui.core import Settings
from condtui.tui.desk.desk import Desk
from condtui.tui.state.display import Display
from condtui.tui.state.session import Session


def test_a_drag_leaves_no_backlog_of_studies():
    desk, worked = Desk(Mock(), Session(Settings(), Display())), []

    def study(position):
        worked.append(position)
        yield position

    for position in range(50):
        desk.frame().studies.latest(study, position)
    desk.session.studies.work(math.inf)
    assert worked == [49]
