"""The fit, columns, proof and error panes, against plain numpy."""

from dataclasses import replace

import numpy as np
import plain
import pytest
from pane_kit import OVERFIT, frame_of, marks, picture, students, table, words
from pytest import approx

from condtui.tui.plots.description import CLASSES, Curve, Guide, Marker, Points, Role, Shading


def polynomial(w, t):
    return np.vander(t, len(w), increasing=True) @ w


def test_the_curve_is_the_polynomial_between_the_points_and_all_of_it_is_in_view():
    frame = frame_of(**OVERFIT, basis="orthonormal", step=1)
    plot, (X, y) = picture("fit", frame), plain.fit_columns(**OVERFIT)
    (curve,) = marks(plot, Curve, frame.followed.ink)
    assert curve.y == approx(polynomial(np.linalg.solve(X, y), curve.x), abs=1e-6)
    assert (curve.y.min(), curve.y.max()) == approx((-0.14, 2.78), abs=0.01)
    assert plot.y.low < -0.14 and plot.y.high > 2.78
    assert marks(plot, Points)[0].y == approx(y)


@pytest.mark.parametrize("step", [0, 1, 40])
def test_a_run_s_curve_is_that_of_a_plain_loop(step):
    plot = picture("fit", basis="raw", alpha=0.5, step=step)
    (curve,) = marks(plot, Curve, 0)
    assert curve.y == approx(polynomial(plain.descend(*plain.fit_columns(), 0.5, step), curve.x), abs=1e-12)
    assert plot.y.low <= curve.y.min() and curve.y.max() <= plot.y.high


def test_a_ridge_is_seen_to_change_the_answer():
    frame, (X, y) = frame_of(basis="raw", ridge=0.1), plain.fit_columns()
    plot = picture("fit", frame)
    (aim,) = [curve for curve in marks(plot, Curve, 0) if curve.dashed]
    (free,) = [curve for curve in marks(plot, Curve) if curve.label == "no ridge"]
    penalized = np.linalg.solve(X.T @ X / 100 + np.diag([0, 0.1, 0.1]), X.T @ y / 100)
    assert aim.y == approx(polynomial(penalized, aim.x))
    assert free.y == approx(polynomial(np.linalg.lstsq(X, y)[0], free.x))
    proof = picture("proof", frame)
    assert float(proof.rows[0][2].text) == approx(np.sum((X @ penalized - y) ** 2))
    assert "changes the answer" in proof.caption and "0.1936196358" in proof.caption


def test_a_pinned_run_s_curve_stays_where_it_ended():
    frame, line = frame_of(step=0), frame_of(degree=1, basis="orthonormal").followed
    pinned = line._replace(label="straight", pinned=True)
    plot = picture("fit", replace(frame, entries=(*frame.entries, pinned)))
    w = np.linalg.lstsq(*plain.fit_columns(degree=1))[0]
    assert plot.moving[0].y == approx(polynomial(w, plot.moving[0].x))
    assert plot.legend[-1] == ("straight", plot.moving[0].colour)


def test_many_features_are_predicted_against_actual(tmp_path):
    X = np.random.default_rng(0).normal(size=(50, 3))
    y = X @ [1, 2, 3] + np.sin(np.arange(50))
    data = table(tmp_path, a=X[:, 0], b=X[:, 1], c=X[:, 2], y=y)
    _, points = picture("fit", data=data, basis="raw", alpha=0.1, step=7).moving
    columns = np.column_stack([np.ones(50), X])
    assert points.x == approx(y)
    assert points.y == approx(columns @ plain.descend(columns, y, 0.1, 7))


def test_the_boundary_is_where_a_plain_loop_s_logit_is_zero():
    (X, passed), w = students(), np.zeros(3)
    for _ in range(3000):
        w -= 0.05 * X.T @ (1 / (1 + np.exp(-X @ w)) - passed) / 200
    plot = picture("fit", problem="logistic", basis="raw", alpha=0.05, max_steps=3000)
    (line,) = plot.moving
    on = np.isfinite(line.x)
    assert on.sum() > 20
    assert w[0] + w[1] * line.x[on] + w[2] * line.y[on] == approx(0, abs=1e-9)
    assert f"{np.mean((X @ w > 0) == passed):.0%} right" in words(plot)
    failed, others = marks(plot, Points)
    assert (failed.x, others.y) == (approx(X[~passed, 1]), approx(X[passed, 2]))
    tints = marks(plot, Shading)[0].levels(np.array([2.0, 8.0]), np.array([7.0, 7.0]))
    assert [list(CLASSES)[int(tint)] for tint in tints] == [failed.colour, others.colour]


def test_three_classes_meet_where_their_logits_tie(tmp_path):
    kinds = np.arange(90) % 3
    X = np.random.default_rng(1).normal(size=(90, 2)) + 1.5 * np.eye(3)[kinds, :2]
    data = table(tmp_path, a=X[:, 0], b=X[:, 1], y=np.array(["ash", "elm", "oak"])[kinds])
    frame = frame_of(data=data, basis="raw", method="newton")
    (line,) = picture("fit", frame).moving
    at = np.column_stack([np.ones(len(line.x)), line.x, line.y])[np.isfinite(line.x)]
    logits = np.sort(at @ frame.followed.run.weights(frame.step).reshape(3, 3).T)
    assert len(at) > 50 and np.quantile(logits[:, 2] - logits[:, 1], 0.95) < 1e-9


def test_one_feature_has_a_curve_of_chances_and_many_have_strips(tmp_path):
    X, passed = students()
    frame = frame_of(data=table(tmp_path, hours=X[:, 1], y=passed * 1), basis="raw", method="newton")
    (curve,), w = picture("fit", frame).moving, frame.followed.run.weights(frame.step)
    assert curve.y == approx(1 / (1 + np.exp(-w[0] - w[1] * curve.x)))

    (wide := tmp_path / "wide").mkdir()
    X = np.column_stack([X, np.cos(np.arange(200))])
    frame = frame_of(
        data=table(wide, a=X[:, 1], b=X[:, 2], c=X[:, 3], y=passed * 1), basis="raw", method="newton"
    )
    wrong, right = picture("fit", frame).moving
    chance = 1 / (1 + np.exp(-X @ frame.followed.run.weights(frame.step)))
    missed = (chance > 0.5) != passed
    assert (wrong.x, right.x) == (approx(chance[missed]), approx(chance[~missed]))
    assert (wrong.y.round() == passed[missed]).all()


def test_separable_classes_are_said_to_be_until_there_is_a_ridge(tmp_path):
    data = table(tmp_path, x=np.arange(12), y=(np.arange(12) > 5) * 1)
    frame = frame_of(data=data, basis="raw", max_steps=20)
    assert "no minimum" in picture("fit", frame).caption and "ridge" in picture("fit", frame).caption
    assert picture("proof", frame).rows[0][2].text == "no minimum"
    assert "no minimum" not in words(picture("fit", data=data, basis="raw", max_steps=20, ridge=0.1))


def test_a_trained_network_s_predictions_have_its_loss():
    frame = frame_of(train="all", basis="residual", depth=3, alpha=0.1, max_steps=10)
    (points,) = picture("fit", frame).moving
    assert np.mean((points.x - points.y) ** 2) / 2 == approx(frame.followed.run.at(10).loss)


def test_at_degree_nine_a_few_columns_are_drawn_with_the_closest_pair():
    plot, (X, _) = picture("columns", **OVERFIT, basis="raw", max_steps=1), plain.fit_columns(**OVERFIT)
    assert [curve.label for curve in plot.still] == ["t", "t^3", "t^8", "t^9"]
    for curve, power in zip(plot.still, (1, 3, 8, 9), strict=True):
        assert curve.y == approx(curve.x**power, abs=1e-9)
    cosine = X[:, 8] @ X[:, 9] / np.linalg.norm(X[:, 8]) / np.linalg.norm(X[:, 9])
    assert plot.caption == f"t^8 and t^9 are {np.degrees(np.arccos(cosine)):.1f}° apart."
    assert "right angles" in picture("columns", **OVERFIT, basis="orthonormal").caption


def test_the_most_alike_columns_are_listed_in_order():
    unit = (X := students()[0]) / np.linalg.norm(X, axis=0)
    listing = picture("columns", room=(60, 30), problem="logistic", basis="raw", method="newton")
    assert [row[0].text for row in listing.rows] == ["intercept, sleep", "intercept, hours", "hours, sleep"]
    angles = np.degrees(np.arccos((unit.T @ unit)[[0, 0, 1], [2, 1, 2]]))
    assert [float(row[2].text[:-1]) for row in listing.rows] == approx(angles, rel=0.03)


def test_every_basis_solves_to_one_fit_and_different_networks_do_not():
    listing, (X, y) = picture("proof", alpha=0.5, step=3), plain.fit_columns()
    assert {row[2].text for row in listing.rows} == {"0.1936196358"}
    assert float(listing.rows[0][1].text) == approx(np.sum((X @ plain.descend(X, y, 0.5, 3) - y) ** 2))
    assert float(listing.caption.split()[-1][:-1]) < 1e-13
    assert "different minima" in picture("proof", problem="network", step=0).caption


def test_the_true_error_falls_and_rises_while_the_training_error_falls():
    plot = picture("error", **OVERFIT, basis="raw", alpha="1/L", step=10**6)
    (true,), (training,) = marks(plot, Curve, 0), marks(plot, Curve, Role.MUTED)
    (X, y), t = plain.fit_columns(**OVERFIT), np.linspace(0, 1, 1001)
    alpha, w, errors = 10 / np.linalg.norm(X, 2) ** 2, np.zeros(10), []
    for _ in range(2000):
        errors.append((np.mean((polynomial(w, t) - 1 - 2 * t + 1.5 * t**2) ** 2), np.mean((X @ w - y) ** 2)))
        w = w - alpha * X.T @ (X @ w - y) / 10
    early, errors = true.x < 2000, np.array(errors)
    assert np.column_stack([true.y, training.y])[early] == approx(errors[true.x[early].astype(int)])
    (star,) = marks(plot, Marker, Role.STRONG)
    assert (star.x, star.y) == (approx(errors[:, 0].argmin(), rel=0.1), approx(errors[:, 0].min(), rel=1e-3))
    assert "training error" in words(plot)
    assert marks(plot, Guide)[0].value == approx(0.2148, abs=1e-4)
    assert marks(plot, Marker, 0)[0].label == "0.0681"
    assert not marks(picture("error", **OVERFIT, basis="raw", alpha="1/L", step=100), Marker, Role.STRONG)


@pytest.mark.parametrize("step", [1000, 1001])
def test_a_bounce_is_not_taken_for_overfitting(step):
    plot = picture("error", basis="raw", step=step)
    assert [marker.symbol for marker in marks(plot, Marker) if marker.symbol] == ["●"]
