"""Text columns as indicators. Until every row is read, a label is known by its order of appearance."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.fitting.reduction import distinct
from condtui.core.tables.table import GAP_LABEL, UsedColumn


class Feature(NamedTuple):
    column: int  # among the used columns
    code: int | None = None  # the label that it indicates


def in_order(labels: Sequence[str], codes: Sequence[int]) -> list[int]:
    """These codes in the sorted order of their labels, with a gap last."""
    return sorted(codes, key=lambda code: (labels[code] == GAP_LABEL, labels[code]))


def names_of(features: Sequence[Feature], columns: Sequence[UsedColumn]) -> tuple[str, ...]:
    return distinct(
        [
            columns[at].name if code is None else f"{columns[at].name}={columns[at].labels[code]}"
            for at, code in features
        ]
    )


def coded(block: Floats, features: Sequence[Feature]) -> Floats:
    """The features and then the target, for a block that holds the used columns and then the target."""
    if list(features) == [Feature(at) for at in range(block.shape[1] - 1)]:
        return block
    values = block[:, [*(feature.column for feature in features), -1]]
    indicators = [at for at, feature in enumerate(features) if feature.code is not None]
    values[:, indicators] = values[:, indicators] == np.array([features[at].code for at in indicators])
    return values
