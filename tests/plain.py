"""Independent answers: the problems and methods written out with nothing from the product."""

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
