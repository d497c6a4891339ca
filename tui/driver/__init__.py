"""What stands between an ordinary Textual app and a real terminal, which may be far away.

`terminal` is the driver itself. It takes Textual's output into a `shadow` screen, and sends the cells that
differ whenever `flow` says that the link has room. `keyboard` mends the input.
"""

import sys
from functools import partial
from typing import Any, cast

from textual import constants
from textual.app import App
from textual.driver import Driver


def driver_class(ascii: bool = False) -> type[Driver] | None:
    """The class for `App(driver_class=...)`, or None on Windows and under `textual serve`."""
    if sys.platform == "win32" or constants.DRIVER:
        return None
    from condtui.tui.driver.flow import stated_rate
    from condtui.tui.driver.terminal import DiffingDriver  # needs termios

    return cast("type[Driver]", partial(DiffingDriver, ascii=ascii, rate=stated_rate()))


def link_has_room(app: App[Any]) -> bool:
    """Whether a frame drawn now would be sent now. If not, an animation may as well skip it."""
    return getattr(app._driver, "has_room", True)
