"""Runs: a method on an objective, worked out on demand and looked at through snapshots."""

from condtui.core.runs.drift import Drift
from condtui.core.runs.history import Samples
from condtui.core.runs.racing import MUCH, arrival, labels, options_of, race, recipe_for, recipes_for, start
from condtui.core.runs.recipe import Ending, Recipe, Status
from condtui.core.runs.run import END, Run
from condtui.core.runs.snapshot import Snapshot

__all__ = [
    "END",
    "MUCH",
    "Drift",
    "Ending",
    "Recipe",
    "Run",
    "Samples",
    "Snapshot",
    "Status",
    "arrival",
    "labels",
    "options_of",
    "race",
    "recipe_for",
    "recipes_for",
    "start",
]
