"""Independent answers: the problems and methods written out with nothing from the product."""

from itertools import islice

import numpy as np


def fit_columns(basis="raw", degree=2, points=100, noise=0.05, seed=5):
    t = np.linspace(0, 1, points)
    y = 1 + 2 * t - 1.5 * t**2 + np.random.default_rng(seed).normal(0, noise, points)
    X = np.vander(t, degree + 1, increasing=True)
    if basis in ("centered", "standardized"):
        X[:, 1:] -= X[:, 1:].mean(axis=0)
    if basis == "standardized":
        X[:, 1:] /= X[:, 1:].std(axis=0)
    if basis == "orthonormal":
        Q, R = np.linalg.qr(X)
        X = np.sqrt(points) * Q * np.sign(np.diag(R))
    return X, y


def fit(**options):
    """The Hessian, the minimizer and the start."""
    X, y = fit_columns(**options)
    return X.T @ X / len(y), np.linalg.lstsq(X, y)[0], np.zeros(X.shape[1])


def descend(X, y, alpha, steps):
    w = np.zeros(X.shape[1])
    for _ in range(steps):
        w = w - alpha * X.T @ (X @ w - y) / len(y)
    return w


def rss_after(steps, alpha, **options):
    X, y = fit_columns(**options)
    return np.sum((X @ descend(X, y, alpha, steps) - y) ** 2)


def bowl(kappa, angle=0, dim=2, start=None, scale=1):
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    V = np.eye(dim)
    V[0, 0], V[-1, 0], V[0, -1], V[-1, -1] = cos, sin, -sin, cos
    H = V @ np.diag(scale * np.geomspace(1, kappa, dim)) @ V.T
    return H, np.zeros(dim), V.sum(axis=1) if start is None else np.array(start, float)


def errors(problem, method, alpha, beta=0.0):
    """w − w* at step 0, 1, 2, …, with PyTorch's update rules as its manual writes them."""
    H, best, start = problem
    e, v, s, t = start - best, 0, 0, 0
    while True:
        yield e
        g, t = H @ e, t + 1
        if method in ("gd", "heavy-ball", "nesterov"):
            v = beta * v + g
            e = e - alpha * (g + beta * v if method == "nesterov" else v)
        elif method == "jacobi":
            e = e - alpha * g / np.diag(H)
        elif method == "line-search":
            e = e - (g @ g) / (g @ H @ g) * g
        elif method == "cg":
            v = g if t == 1 else g - (g @ H @ v) / (v @ H @ v) * v
            e = e - (g @ v) / (v @ H @ v) * v
        elif method == "adagrad":
            s = s + g**2
            e = e - alpha * g / (np.sqrt(s) + 1e-10)
        elif method == "rmsprop":
            s = 0.99 * s + 0.01 * g**2
            e = e - alpha * g / (np.sqrt(s) + 1e-8)
        elif method == "adam":
            v, s = beta * v + (1 - beta) * g, 0.999 * s + 0.001 * g**2
            e = e - alpha * v / (1 - beta**t) / (np.sqrt(s / (1 - 0.999**t)) + 1e-8)


def readings(problem, method, alpha, beta=0.0, stop="loss"):
    """What the stopping rule measures at each step, as a fraction of the start."""
    H, first = problem[0], None
    for e in errors(problem, method, alpha, beta):
        value = e @ H @ e if stop == "loss" else np.sqrt(e @ e)
        first = value if first is None else first
        yield value / first


def steps(problem, method, alpha, beta=0.0, stop="loss", tol=1e-6, limit=300_000):
    for step, reading in enumerate(readings(problem, method, alpha, beta, stop)):
        if reading <= tol:
            return step
        if step == limit or reading > 1e100:
            break
    return None


def settling(readings, tol, steps):
    """The step after the last of these that is outside the tolerance."""
    outside = np.flatnonzero(~(np.fromiter(islice(readings, steps), float) <= tol))
    return int(outside[-1]) + 1 if outside.size else 0


def students(points=200, seed=5):
    """The logistic problem's raw columns, and who passed."""
    random = np.random.default_rng(seed)
    u = random.standard_normal((points, 2))
    passed = random.random(points) < 1 / (1 + np.exp(-(2 * u[:, 0] + u[:, 1])))
    return np.column_stack([np.ones(points), 5 + 2 * u[:, 0], 7 + u[:, 1]]), passed.astype(float)


def network_loss(weights, kind, depth, width, seed):
    """Half the mean squared error. The weights are the layers', the read-out's and then its intercept."""
    random = np.random.default_rng(seed)
    h = x = random.standard_normal((256, width))
    random.normal(size=(depth, width, width))
    y = np.tanh(x @ random.standard_normal(width) / width**0.5)
    for W in weights[: -width - 1].reshape(depth, width, width):
        z = h @ W
        z = (z - z.mean(0)) / z.std(0) if kind == "normalized" else z
        h = h + np.tanh(z) / depth**0.5 if kind == "residual" else np.tanh(z)
    return np.mean((h @ weights[-width - 1 : -1] + weights[-1] - y) ** 2) / 2


def slope_of(function, at, reach=1e-5):
    """Central differences."""
    return np.array(
        [(function(at + move) - function(at - move)) / (2 * reach) for move in reach * np.eye(len(at))]
    )
