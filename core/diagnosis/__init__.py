"""Why descent is slow on a table, and what would fix it."""

from condtui.core.diagnosis.result import Diagnosis, diagnose, diagnose_data

__all__ = ["Diagnosis", "diagnose", "diagnose_data"]
