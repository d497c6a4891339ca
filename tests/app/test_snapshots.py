"""The screen as pictures, less the plots, which have tests of their own.

After a deliberate change, look at the report, then pass --snapshot-update.
"""

import pytest
from driving import User, make_app

SCREENS = {
    "first": ((80, 24), {"step": 60}, []),
    "roomy-light": ((120, 40), {"step": 60, "theme": "light"}, ["right"]),
    "options": ((80, 24), {"kappa": 100, "step": 30}, ["o", "enter"]),
    "help": ((80, 24), {}, ["?"]),
}


@pytest.mark.parametrize("name", SCREENS)
def test_screen(snap_compare, name):
    size, options, keys = SCREENS[name]

    async def prepare(pilot):
        user = User(pilot)
        await user.settle()
        user.race.stage.visible = False
        await user.press(*keys)

    assert snap_compare(make_app(**options), terminal_size=size, run_before=prepare)
