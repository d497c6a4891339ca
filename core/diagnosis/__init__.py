"""Why descent is slow on a table, and what would fix it."""

from condtui.core.diagnosis.findings import Diagnosis, diagnose

__all__ = ["Diagnosis", "diagnose"]
