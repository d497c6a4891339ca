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
