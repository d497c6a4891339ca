"""How alike a basis's columns are."""

import numpy as np

from condtui.core.objectives.quadratic import Quadratic


def closest_pairs(bowl: Quadratic, most: int) -> list[tuple[int, int, float]]:
    """The pairs of columns that point most nearly the same way, with the angle between them in degrees."""
    unit = bowl.factor / bowl.column_sizes
    first, second = np.triu_indices(len(bowl.names), 1)
    cosines = np.abs(unit.T @ unit)[first, second]
    pairs = []
    for pair in np.argsort(-cosines.round(12), kind="stable")[:most]:
        a, b = unit[:, first[pair]], unit[:, second[pair]]
        # The chord keeps tiny angles that the cosine rounds away.
        chord = min(np.linalg.norm(a - b), np.linalg.norm(a + b)) if a.any() and b.any() else np.sqrt(2)
        pairs.append((int(first[pair]), int(second[pair]), float(np.degrees(2 * np.arcsin(chord / 2)))))
    return pairs
