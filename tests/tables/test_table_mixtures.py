"""Random mixtures of columns, saved in random dialects, read back as the frame that they came from."""

import csv

import numpy as np
import pandas as pd
import pytest
from table_kit import read

from condtui.core.tables import table_from

LABELS = [
    ["red", "green"],
    ["New York", "Los Angeles", "Ely"],
    ["Smith, J", "O'Neil, K"],
    ["a|b", "c;d", "e"],
    ["Model 3", "Model 7"],
    ["1Story", "2Story"],
    ["18-25", "26-40", "40+"],
    ["<=50K", ">50K"],
    ["A1", "B2"],
]


def random_frame(random):
    rows = int(random.choice([8, 14, 40]))
    makers = [
        lambda: random.normal(size=rows).round(2),
        lambda: random.uniform(0, 5000, rows).round(1),
        lambda: random.integers(0, 3000, rows),
        lambda: random.permutation(np.resize(LABELS[random.integers(len(LABELS))], rows)),
    ]
    return pd.DataFrame({name: makers[random.integers(4)]() for name in "abcdy"[random.integers(4) :]})


@pytest.mark.parametrize("seed", range(60))
def test_a_saved_frame_reads_back(tmp_path, seed):
    random = np.random.default_rng(seed)
    frame, delimiter = random_frame(random), str(random.choice(list(",;\t| ")))
    text = frame.to_csv(
        index=False,
        sep=delimiter,
        decimal="," if delimiter != "," and random.random() < 0.3 else ".",
        quoting=csv.QUOTE_ALL if random.random() < 0.2 else csv.QUOTE_MINIMAL,
        header=bool(random.random() < 0.7),
    )
    text = random.choice(["", "", "Results\n\n", "# made today, by hand\n"]) + text
    assert read(tmp_path, text).values.tolist() == table_from(frame, target="y").values.tolist(), text
