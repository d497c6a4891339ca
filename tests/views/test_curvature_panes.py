"""The map, scaling, sweep, drift and layers panes, against plain numpy."""

import numpy as np
import plain
import pytest
from pane_kit import frame_of, marks, picture, pictures, words
from pytest import approx

from condtui.tui.plots.description import Curve, Guide, Marker, Message, Shading


def textbook(method, kappa, alpha, beta):
    """From the eigenvalues of one step's matrix, on the distance rule."""
    rate = 0
    for curvature in (1 / kappa, 1):
        pull, carried = (1 + beta, beta**2) if method == "nesterov" else (1, beta)
        step = [[1 - alpha * curvature * pull, -alpha * carried], [curvature, beta]]
        rate = max(rate, np.abs(np.linalg.eigvals(step)).max())
    return np.log(1e-6) / np.log(rate) if rate < 1 else np.inf


@pytest.mark.parametrize("method", ["heavy-ball", "nesterov"])
def test_each_colour_of_the_map_holds_the_counts_that_its_key_says(method):
    plot = picture("map", kappa=100, method=method)
    (shading,) = marks(plot, Shading)
    limits = [int(text[1:].replace(",", "")) for text in shading.key[:-1]]
    alphas, betas = np.random.default_rng(0).random((2, 300)) * [[plot.x.high], [1]]
    counts = np.array([textbook(method, 100, *pair) for pair in zip(alphas, betas, strict=True)])
    expected = np.where(np.isfinite(counts), np.searchsorted(limits, counts), np.nan)
    np.testing.assert_array_equal(shading.levels(alphas, betas), expected)
    (tuned,) = [marker for marker in marks(plot, Marker) if marker.label == "tuned"]
    assert (plot.moving[0].x, plot.moving[0].y) == approx((tuned.x, tuned.y))


@pytest.mark.parametrize("options", [{"kappa": 100, "method": "gd"}, {"follow": 1}, {"method": "nesterov"}])
def test_a_click_on_the_map_puts_a_run_there(options):
    frame = frame_of(**options)
    changes = picture("map", frame).pick(1.234, 0.5)
    basis, method = changes.pop("follow").split(":")
    assert basis == frame.followed.run.basis
    moved = frame_of(**frame.settings.change(**changes).given | {"basis": basis, "method": method})
    here = picture("map", moved).moving[0]
    assert (here.x, here.y) == approx((1.23, 0.5))


def test_arrows_move_on_the_map_and_stop_at_its_sides():
    plot = picture("map", kappa=100, method="gd", alpha="1/L")
    assert plot.nudge(1, 0) == {"alpha": "1.1/L"}
    assert plot.nudge(0, -1) == {"alpha": "1/L"}
    assert plot.nudge(0, 1)["beta"] == 0.05 and plot.nudge(0, 1)["method"] == ["gd", "heavy-ball"]
    assert picture("map", kappa=100, method="heavy-ball", alpha="1/L", beta=0.99).nudge(0, 1)["beta"] == 0.99


def test_scaling_shows_kappa_and_its_root():
    plot = picture("scaling", kappa=100)
    assert [span.text for span in plot.legend] == ["gd, slope 1.00", "heavy-ball, slope 0.52"]
    (descent,) = marks(plot, Curve, 0)
    for kappa, steps in zip(descent.x[1:6], descent.y[1:6], strict=True):
        assert steps == plain.steps(plain.bowl(kappa), "gd", 2 / (kappa + 1), stop="distance")
    assert [(marker.x, marker.y) for marker in plot.moving] == [approx((100, 691)), approx((100, 93))]


def test_scaling_reshapes_a_fit_whatever_its_runs_are_set_to():
    (line,) = marks(
        picture("scaling", basis="raw", alpha=0.01, ridge=0.1, schedule="cosine", max_steps=9), Curve, 0
    )
    assert line.y[[0, 4, 8]].tolist() == [1, 346, 34_509]
    assert isinstance(picture("scaling", degree=0), Message)


def test_the_sweep_of_units():
    plot, (X, _) = picture("sweep", units="t=10", column="t", max_steps=1), plain.fit_columns()
    raw, standardized = marks(plot, Curve)
    assert raw.y == approx([np.linalg.cond(X * [1, factor, 1]) ** 2 for factor in raw.x], rel=1e-6)
    assert standardized.y == approx(60.813, abs=1e-3)
    assert marks(plot, Guide)[0].value == 10


def test_the_sweep_of_angles():
    descent, jacobi = marks(picture("sweep", kappa=100), Curve)
    assert descent.y == approx(100)
    for angle, kappa in zip(jacobi.x, jacobi.y, strict=True):
        H = plain.bowl(100, angle)[0]
        assert kappa == approx(np.linalg.cond(H / np.sqrt(np.outer(H.diagonal(), H.diagonal()))))


def layers_of(depth, gain=1.0):
    """The plain network's weights, and each layer's input and output."""
    random = np.random.default_rng(5)
    hidden = [random.standard_normal((256, 8))]
    weights = gain * random.normal(0, 8**-0.5, (depth, 8, 8))
    for W in weights:
        hidden.append(np.tanh(hidden[-1] @ W))
    return weights, hidden, np.tanh(hidden[0] @ random.standard_normal(8) / 8**0.5)


def test_the_sweep_of_depths():
    line = marks(picture("sweep", problem="network", max_steps=1), Curve)[0]
    for depth, kappa in zip(line.x[:6], line.y[:6], strict=True):
        last = layers_of(int(depth))[1][-1]
        assert kappa == approx(np.linalg.cond(np.column_stack([np.ones(256), last])) ** 2)


def test_drift_follows_the_hessian_along_a_plain_loop():
    steepest, condition = pictures("drift", problem="rosenbrock", method="gd", alpha=0.001, max_steps=300)
    (x, y), values = (-1.2, 1.0), []
    for _ in range(301):
        values.append(np.linalg.eigvalsh([[2 - 400 * y + 1200 * x * x, -400 * x], [-400 * x, 200]]))
        x, y = x - 0.001 * (2 * (x - 1) - 400 * x * (y - x * x)), y - 0.2 * (y - x * x)
    (L,), (kappa,) = marks(steepest, Curve), marks(condition, Curve)
    low, high = np.array(values)[L.x.astype(int)].T
    assert L.x[-1] == 300 and L.y == approx(high)
    assert kappa.y == approx(np.where(low > 0, high / low, np.nan), nan_ok=True)
    assert marks(steepest, Guide)[0].label == "2/α = 2000" and steepest.y.high > 2000


@pytest.mark.parametrize(
    ("method", "edges"), [("heavy-ball", [3000]), ("nesterov", [1500]), ("adam", []), ("newton", [])]
)
def test_the_edge_is_that_of_the_method(method, edges):
    plot = pictures("drift", problem="rosenbrock", method=method, alpha=0.001, beta=0.5, max_steps=20)[0]
    assert [guide.value for guide in marks(plot, Guide)] == approx(edges)


def test_a_trained_network_has_an_estimate_of_l_that_meets_the_edge_and_no_kappa():
    plot = picture("drift", train="all", basis="plain", alpha=0.3, tol=0, max_steps=200)
    (L,) = marks(plot, Curve)
    assert (L.y[0], L.y[-1]) == approx((1, 2 / 0.3), rel=0.1)
    assert "L ≈" in words(plot) and "κ" not in words(plot)


def test_layers_are_those_of_plain_backpropagation():
    options = {"train": "all", "basis": "plain", "depth": 5, "gain": 0.5, "alpha": 0.1, "max_steps": 1}
    activations, gradients = pictures("layers", **options)
    weights, hidden, target = layers_of(5, 0.5)
    read_out, intercept = 0.1 * hidden[-1].T @ target / 256, 0.1 * target.mean()
    slope, sizes = np.outer(hidden[-1] @ read_out + intercept - target, read_out) / 256, []
    for layer in range(4, -1, -1):
        slope = slope * (1 - hidden[layer + 1] ** 2)
        sizes.insert(0, np.sqrt(np.mean((hidden[layer].T @ slope) ** 2)))
        slope = slope @ weights[layer].T
    assert marks(activations, Curve)[0].y == approx([np.sqrt(np.mean(h**2)) for h in hidden[1:]])
    assert marks(gradients, Curve)[0].y == approx(sizes)
    assert "read-out starts at 0" in pictures("layers", **options, step=0)[1].text
