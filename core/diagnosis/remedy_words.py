"""A remedy in words: its name, what to do, and what it costs."""

from condtui.core.diagnosis.remedies import Remedy
from condtui.core.names import listed
from condtui.core.text import exact, number

_VERBS = {"raw": "as it is", "centered": "center", "standardized": "standardize", "orthonormal": "whiten"}


def action(remedy: Remedy) -> str:
    """A remedy's name in a table. One with momentum stands under the same remedy without it."""
    if remedy.method != "gd":
        return f"+ momentum {exact(remedy.run.beta)}"
    if remedy.basis == "reduced":
        return f"drop, {_verb(remedy)}"
    return f"{_verb(remedy)}, ridge" if remedy.basis == "ridge" else _verb(remedy)


def _verb(remedy: Remedy) -> str:
    basis = remedy.recipe.basis
    return "scale" if basis == "standardized" and not remedy.fit.design.intercept else _VERBS[basis]


def instruction(remedy: Remedy, ongoing: bool = False) -> str:
    """What to do: "drop a and standardize" or, to follow "try", "dropping a and standardizing"."""
    drop, add, verb = "drop", "add", _verb(remedy)
    if ongoing:
        drop, add, verb = "dropping", "adding", verb.removesuffix("e") + "ing"
    text = f"{verb} the columns"
    if remedy.dropped:
        text = f"{drop} {listed(remedy.dropped, 3)}{',' if remedy.dropped[1:] else ''} and {verb}"
    if remedy.basis == "ridge":
        default = " (scikit-learn's default)" if remedy.fit.classes else ""
        text += f" and {add} a ridge of {exact(remedy.recipe.ridge)}{default}"
    return text


def cost(remedy: Remedy) -> str:
    """What it does to the fit on the rows at hand."""
    rise, misfit = remedy.cost, "log loss" if remedy.fit.classes else "RSS"
    if rise is None:  # the fit as asked for is perfect, or has no minimum
        return f"leaves the {misfit} at {number(remedy.misfit or 0, 3)}"
    if not rise:
        return f"leaves the {misfit} as it is"
    if rise >= 10:
        return f"multiplies the {misfit} by {number(1 + rise, 2)}"
    return f"{'raises' if rise > 0 else 'lowers'} the {misfit} by {percentage(abs(rise))}"


def percentage(share: float) -> str:
    return f"{number(100 * share, 2)}%" if share >= 1e-4 else "under 0.01%"
