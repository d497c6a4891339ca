"""The change that `diagnose` recommends for a table, so that the app gives the same advice."""

from functools import lru_cache

from condtui.core.diagnosis.remedies import Remedies, Remedy
from condtui.core.diagnosis.remedy_words import instruction
from condtui.core.objectives.fit import Dataset
from condtui.core.problems import read_table
from condtui.core.problems.table import dataset_of
from condtui.core.runs import Recipe
from condtui.core.settings import Settings
from condtui.core.text import exact

_OF_THE_RACE = ("basis", "method", "alpha", "beta", "schedule", "kappa", "max_steps", "seed")


def recommended(settings: Settings, recipe: Recipe) -> tuple[str, dict[str, object], Remedy]:
    """Its name, the options that make it, and the remedy itself."""
    asked = settings.change(**dict.fromkeys(_OF_THE_RACE), ridge=recipe.ridge, batch_size=recipe.batch_size)
    remedies = _remedies(asked, dataset_of(settings))
    remedy, leaving_out = remedies.recommended, {}
    if remedy.basis == "reduced" and not (leaving_out := _leaving_out(settings, remedy.dropped)):
        # An exact dependency slows nothing, and whitening does all that dropping a near one would.
        remedy = remedies.in_basis("standardized" if remedies.design.redundant else "orthonormal")
    options = {
        "basis": [remedy.recipe.basis],
        "method": ["gd"],
        "alpha": remedy.alpha,
        "beta": None,
        "schedule": None,
        "ridge": remedy.recipe.ridge or None,
    }
    doing = "the columns as they are" if remedy.basis == "raw" else instruction(remedy, ongoing=True)
    return f"{doing}, at α = {exact(remedy.alpha)}", options | leaving_out, remedy


@lru_cache(maxsize=2)
def _remedies(settings: Settings, data: Dataset) -> Remedies:
    """`data` is part of the key, since the same settings name another table once its file is read again."""
    return Remedies(settings)


def _leaving_out(settings: Settings, dropped: tuple[str, ...]) -> dict[str, object]:
    """The option that drops these, or none where no option gives just that fit on the same rows."""
    table = read_table(settings)
    whole = {column.name for column in table.columns if column.kind != "text"}
    if table.rows_incomplete or settings.units or settings.degree > 1 or not whole.issuperset(dropped):
        return {}
    if table.request.features:
        return {"features": [column.name for column in table.columns if column.name not in dropped]}
    return {"exclude": [*table.request.exclude, *dropped]}
