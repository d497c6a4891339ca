"""The reducer's quick way against one Householder QR of all the rows."""

import numpy as np
import pytest
from table_kit import noise

from condtui.core.fitting import reduction
from condtui.core.fitting.reduction import Reducer


@pytest.mark.parametrize("apart", [1, 0.1, 1e-3, 1e-6])
@pytest.mark.parametrize("outlier", [0, 1e5])
def test_many_blocks_keep_the_accuracy_of_a_qr(monkeypatch, apart, outlier):
    monkeypatch.setattr(reduction, "_BLOCK_ROWS", 100)
    a, b, c, error = noise(4, 5000)
    a[3000] += outlier
    X = np.c_[a, a + apart * b, 1e6 * c]
    y = X @ [1, 2, 3e-6] + error
    reducer = Reducer("abc", "y")
    reducer.add(X, y)
    design, expected = reducer.design(), np.linalg.qr(np.c_[np.ones(5000), X, y], mode="r")
    condition = max(1, outlier / 70) / apart
    np.testing.assert_allclose(
        np.diag(design.factor), np.abs(np.diag(expected)[:-1]) / 5000**0.5, rtol=1e-13 * condition
    )
    assert design.rss == pytest.approx(expected[-1, -1] ** 2, rel=1e-13 * condition)
    Q = design.orthonormal_at(X)
    np.testing.assert_allclose(Q.T @ Q / 5000, np.eye(4), atol=1e-13 * condition)


def test_an_exact_dependency_is_found_across_blocks(monkeypatch):
    monkeypatch.setattr(reduction, "_BLOCK_ROWS", 100)
    a, b, y = noise(3, 2000)
    reducer = Reducer("abc", "y")
    reducer.add(np.c_[a, b, a - 2 * b + 5], y)
    assert reducer.design().redundant == ("c",)
