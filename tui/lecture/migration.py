"""Format 1 scenes, with the defaults of their day written out, so that they mean what they meant."""

from collections.abc import Mapping
from typing import Any

from condtui.core.problems import read_table
from condtui.core.settings import Settings
from condtui.core.tables import TableRequest, numeric_columns

# A run used to stop at the first step within the tolerance, even if it was only passing through.
RENAMED = {"steps": "first_within", "final_rss": "rss_first_within"}

_SHAPE_A_TABLE = {"data", "sheet", "target", "features", "degree", "units"}


def upgraded(scene: Mapping[str, Any], settings: Settings) -> dict[str, Any]:
    """A format 1 scene, which has these settings as it is written, in today's format."""
    scene = {"log_steps": False, **scene, **_table_options(settings)}
    if str(scene.get("view", "loss")).strip().lower() == "loss":  # which had no valleys
        scene.setdefault("panes", ["loss"])
    return scene


def upgraded_pin(changes: Mapping[str, Any], settings: Settings) -> dict[str, Any]:
    """The pinned table of a scene that has these settings as it is written."""
    if not _SHAPE_A_TABLE & changes.keys():
        return dict(changes)
    pinned = settings.change(**changes)
    return {**changes, **({"units": pinned.units} if settings.units else {}), **_table_options(pinned)}


def _table_options(settings: Settings) -> dict[str, Any]:
    """A table was fitted by least squares, on every numeric column, until its loss met the tolerance."""
    if settings.problem != "table":
        return {}
    options: dict[str, Any] = {"stop": "loss", "model": "linear"}
    if not settings.features and not settings.exclude:
        options["features"] = numeric_columns(
            TableRequest(settings.data, settings.target, sheet=settings.sheet)
        )
    options = {key: value for key, value in options.items() if key not in settings.given}
    if settings.units and settings.degree > 1:  # a column's factor did not carry to its powers
        design = read_table(settings.change(**options)).design
        named = {design.names[design.column(name)] for name, _ in settings.units}
        powers = [name for name in design.features if "^" in name and name not in named]
        options["units"] = (*settings.units, *((name, 1.0) for name in powers))
    return options
