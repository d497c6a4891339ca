"""The mathematics of condtui, as a library. It knows nothing of terminals."""

from condtui.core.errors import InputError
from condtui.core.optimizers import Optimizer
from condtui.core.runs import Ending, Run, Snapshot, Status, race
from condtui.core.settings import Settings

__all__ = ["Ending", "InputError", "Optimizer", "Run", "Settings", "Snapshot", "Status", "race"]
