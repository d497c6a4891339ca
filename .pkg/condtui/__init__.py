"""condtui shows why gradient descent crawls.

Each function here loads what it needs when it is called, so that importing the package is instant.
"""

from __future__ import annotations

TYPE_CHECKING = False  # as `typing`'s, which takes longer to import than this module
if TYPE_CHECKING:
    from typing import Any

    from condtui.core import Run, Settings
    from condtui.core.diagnosis import Diagnosis

__version__ = "2.0.0"
__all__ = ["diagnose", "race", "show"]


def diagnose(X: Any, y: Any = None, **options: Any) -> Diagnosis:
    """Why descent is slow on these arrays, this DataFrame or this file, and what would fix it."""
    from condtui.core.diagnosis import diagnose_data

    return diagnose_data(X, y, **options)


def race(subject: Any = None, start: Any = None, **options: Any) -> list[Run]:
    """Finished runs. `subject` is your own loss, to be descended from `start`, a diagnosis or settings."""
    from condtui.core import race

    runs = race(_settings(subject, start, options))
    for run in runs:
        run.finish()
    return runs


def show(subject: Any = None, start: Any = None, **options: Any) -> None:
    """Open the app on what `race` would race. It takes the app's own options too, such as `view`."""
    from condtui.tui.commands.terminal import open_race

    open_race(lambda rest: _settings(subject, start, rest), options)


def _settings(subject: Any, start: Any, options: dict[str, Any]) -> Settings:
    from condtui.core import Settings

    options = options if start is None else {**options, "start": start}
    known = getattr(subject, "settings", subject)
    return known.change(**options) if isinstance(known, Settings) else Settings(function=subject, **options)
