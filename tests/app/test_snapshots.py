"""A few whole screens. After a deliberate change, look at them and run pytest with --snapshot-update."""

import pytest
from driving import User, make_app

from condtui.tui.lecture.script import BUILT_IN

SCREENS = {
    "first": ((80, 24), {}, []),
    "race": ((120, 40), {"step": 212}, []),
    "map-light": ((80, 24), {"kappa": 100, "view": "map", "theme": "light"}, ["e"]),
    "lecture": ((80, 24), {"lecture": BUILT_IN, "scene": 7}, ["pagedown"] * 3),
}


@pytest.mark.parametrize("name", SCREENS)
def test_screen(snap_compare, name):
    size, options, keys = SCREENS[name]

    async def drive(pilot):
        user = User(pilot)
        await user.settle()
        await user.press(*keys)

    assert snap_compare(make_app(**options), terminal_size=size, run_before=drive)
