"""Why descent is slow on a table, and what would fix it.

The app's advice needs only the remedies, so the report and the code are loaded on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from condtui.core.diagnosis.result import Diagnosis, diagnose, diagnose_data

__all__ = ["Diagnosis", "diagnose", "diagnose_data"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.result"), name)
