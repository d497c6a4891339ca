"""What the diagnosis tests share."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from condtui.core import Settings
from condtui.core.diagnosis import diagnose

ROOT = Path(__file__).resolve().parents[2]
HOUSES = ROOT / "docs" / "examples" / "houses.csv"
PUBLIC = next(
    (path for folder in ROOT.parents if (path := folder / "shared" / "data").is_dir()), ROOT / "absent"
)
needs_public_data = pytest.mark.skipif(not PUBLIC.is_dir(), reason="the public data sets are not at hand")


def saved(folder, content):
    """A file that holds this text, or these columns by name."""
    path = folder / "table.csv"
    path.write_text(
        content if isinstance(content, str) else pd.DataFrame(content).to_csv(index=False), "utf-8"
    )
    return path


def diagnosed(folder, content, **options):
    return diagnose(Settings(data=saved(folder, content), **options))


def noise(columns, rows=60, seed=0):
    return np.random.default_rng(seed).normal(size=(columns, rows))


def executed(code, **given):
    """The variables that the printed code leaves."""
    scope = dict(given)
    exec(code, scope)
    return scope


def values(found):
    return np.array([each.value for each in found.coefficients])


def words(found, **parts):
    """The report, with its line breaks undone."""
    return " ".join(found.text(**parts).split())


def with_ones(X):
    return np.c_[np.ones(len(X)), X]


def random_table(seed, classes=0, rows=300):
    """Columns with offsets, units and near-copies, each some of the time."""
    random = np.random.default_rng(seed)
    width = random.integers(2, 7)
    U = random.standard_t(random.choice([4, 50]), (rows, width))
    signal = U @ random.normal(size=(width, max(classes, 1)))
    if seed % 3 == 0:
        U[:, 1] = U[:, 0] + U[:, 1] * 10 ** random.uniform(-2.5, -0.5)
    X = U * 10 ** (random.uniform(-2, 2, width) * (seed % 2)) + random.normal(
        size=width
    ) * 10 ** random.uniform(-1, 2)
    if classes:
        return X, (signal + random.gumbel(size=signal.shape)).argmax(axis=1)
    return X, signal[:, 0] + random.normal(size=rows) + 10 ** random.uniform(-1, 4)


A, B, C, E = noise(4)
Y = 3 + A - 2 * B + C + E
T = np.linspace(0, 1, 60)

# The columns, the largest cause with its columns, and the recommended basis.
PLANTED = {
    "nothing": ({"a": A, "b": B}, None, "raw"),
    "offset": ({"a": A, "year": 2000 + B}, ("offset", {"year"}), "centered"),
    "scale": ({"mm": 1e4 * A, "b": B, "km": C / 1e3}, ("scale", {"mm", "km"}), "standardized"),
    "timestamp": ({"a": A, "stamp": 1.7e9 + 60 * B}, ("offset", {"stamp"}), "standardized"),
    "a twin": (
        {"a": A, "b": B, "twin": A + np.sin(40 * T) / 1e3},
        ("collinearity", {"a", "twin"}),
        "reduced",
    ),
    "a telling difference": ({"a": A, "b": A + B / 1e3, "c": C}, ("collinearity", {"a", "b"}), "orthonormal"),
    "a sum": (
        {"a": A, "b": B, "c": C, "sum": A + B + E / 100},
        ("collinearity", {"a", "b", "sum"}),
        "orthonormal",
    ),
    "an exact sum": ({"a": A, "b": B, "sum": A + B}, None, "reduced"),
    "a constant": ({"a": A, "one": np.ones(60), "zero": np.zeros(60)}, None, "reduced"),
}
