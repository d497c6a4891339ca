"""Doing without some columns: which the fit would miss least, and the dataset that is left."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from condtui.core.diagnosis.causes import Cause, Collinearity
from condtui.core.fitting.design import Design
from condtui.core.objectives.fit import Dataset


def least_missed(design: Design, causes: Sequence[Cause]) -> tuple[str, ...]:
    """From each nearly collinear group, the column whose loss would hurt the fit least."""
    groups = [group for cause in causes if isinstance(cause, Collinearity) for group in cause.groups]
    if not groups:
        return ()
    inverse = np.linalg.inv(design.factor / np.linalg.norm(design.factor, axis=0))
    harm = np.abs(inverse @ design.projection) / np.linalg.norm(inverse, axis=1)
    harm_of = dict(zip(design.names, harm.tolist(), strict=True))
    return tuple(min(group.proportions, key=harm_of.__getitem__) for group in groups)


def without(data: Dataset, dropped: Collection[str]) -> Dataset:
    """The fit to the other columns, which must be independent. It reads no row again."""
    design = data.design
    kept = [index for index, name in enumerate(design.names) if name not in dropped]
    turn, factor = np.linalg.qr(design.factor[:, kept])
    signs = np.sign(factor.diagonal())  # so that row 0 still holds the means, and not their negatives
    turn, factor = turn * signs, factor * signs[:, None]
    projection = turn.T @ design.projection
    lost = float(np.sum((design.projection - turn @ projection) ** 2)) if len(kept) < design.rank else 0.0
    smaller = replace(
        design,
        names=tuple(design.names[index] for index in kept),
        factor=factor,
        independent=tuple(range(len(kept))),
        projection=projection,
        rss=design.rss + design.rows * lost,
        sample=replace(design.sample, orthonormal=design.sample.orthonormal @ turn),
        orthonormal_at=lambda features: design.orthonormal_at(features) @ turn,
    )
    return replace(data, design=smaller)
