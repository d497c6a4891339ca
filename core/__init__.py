"""The mathematics of condtui, as a library. It knows nothing of terminals."""

from condtui.core.errors import InputError
from condtui.core.lineup import race
from condtui.core.optimizer import Optimizer
from condtui.core.run import Run
from condtui.core.settings import Settings
from condtui.core.stopping import Ending, Status

__all__ = ["Ending", "InputError", "Optimizer", "Run", "Settings", "Status", "race"]
