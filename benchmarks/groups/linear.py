"""The perceptron, Ho-Kashyap and the test of separability."""

from collections.abc import Iterator
from functools import partial
from statistics import median

import numpy as np
import sympy
from scipy.optimize import linprog
from sklearn.linear_model import Perceptron

import patrec
from benchmarks.measure import Row, compare, seconds
from patrec import examples
from patrec.linear.discriminant import sample_matrix

STEPS = 1000


def cloud(N: int, n: int, margin: float = 0, noise: float = 0) -> patrec.Samples:
    """Normal points on either side of a random plane, pushed apart or mixed."""
    rng = np.random.default_rng([N, n])
    points, normal = rng.normal(size=(N, n)), rng.normal(size=n)
    normal /= np.linalg.norm(normal)
    side = points @ normal + noise * rng.normal(size=N) > 0.3
    return patrec.samples(points + margin * np.outer(2 * side - 1, normal), side)


def one_hot(N: int, noise: float) -> patrec.Samples:
    """Ten questions with five answers each, and five measurements."""
    rng = np.random.default_rng(N)
    points = np.hstack([*np.eye(5)[rng.integers(0, 5, (10, N))], rng.normal(size=(N, 5))])
    score = points @ rng.normal(size=55) + noise * rng.normal(size=N)
    return patrec.samples(points, score > np.median(score))


def by_linprog(X: np.ndarray) -> bool:
    return linprog(np.zeros(X.shape[1]), -X, -np.ones(len(X)), bounds=(None, None)).status == 0


def two_products(X: np.ndarray, X_pinv: np.ndarray) -> None:
    b = np.ones(len(X))
    for _ in range(STEPS):
        X @ (X_pinv @ b)


def plain_perceptron(X: np.ndarray) -> np.ndarray:
    w, corrected = np.zeros(X.shape[1]), True
    while corrected:
        corrected = False
        for x in X:
            if w @ x <= 0:
                w, corrected = w + x, True
    return w


def in_sympy(X: np.ndarray) -> str:
    """Ho-Kashyap by hand in SymPy, with every vector in LaTeX."""
    matrix = sympy.Matrix(X)
    inverse, b = (matrix.T * matrix).inv() * matrix.T, sympy.ones(len(X), 1)
    shown = [matrix, inverse]
    while True:
        w = inverse * b
        e = matrix * w - b
        shown += [b, w, e]
        if min(matrix * w) > 0:
            return " ".join(map(sympy.latex, shown))
        b = b + e + e.applyfunc(abs)


def certificate(data: patrec.Samples, kind: str) -> Row:
    ours, peer = partial(patrec.separability, data), partial(by_linprog, sample_matrix(data))
    size = f"{len(data):,} × {len(data.features)}, {kind}"
    return compare("separability", size, ours, "linprog (HiGHS)", peer, 2)


def ho_kashyap_steps(data: patrec.Samples, size: str) -> Iterator[Row]:
    """A whole run; and its steps alone, which is that less a run of one step."""
    whole, start = (partial(patrec.ho_kashyap, data, max_steps=k) for k in (1 + STEPS, 1))
    floor = partial(two_products, start().X, start().X_pinv)
    row = compare("Ho-Kashyap, set-up and 1,000 steps", size, whole, "two products a step", floor)
    steps = row.seconds - median(seconds(start) for _ in range(5))
    yield row
    yield Row("Ho-Kashyap, the steps alone", size, row.peer, steps, row.peer_seconds, 1 / 1.5)


def rows() -> Iterator[Row]:
    for N, n in ((1000, 10), (10_000, 15), (100_000, 20)):
        yield certificate(cloud(N, n), "separable")
        yield certificate(cloud(N, n, noise=0.2), "mixed")
    yield certificate(one_hot(5000, noise=0), "one-hot, separable")
    yield certificate(one_hot(5000, noise=1), "one-hot, mixed")

    for N, n in ((500, 30), (5000, 30), (50_000, 30)):
        yield from ho_kashyap_steps(cloud(N, n, noise=0.5), f"{N:,} × {n}")

    for N in (2000, 20_000, 200_000):
        data, size = cloud(N, 10, margin=0.25), f"{N:,} × 10"
        ours = partial(patrec.perceptron, data)
        plain = partial(plain_perceptron, sample_matrix(data))
        yield compare("perceptron", size, ours, "NumPy loop", plain, 10 if N >= 20_000 else None)
        peer = Perceptron(shuffle=False, tol=None, max_iter=len(ours().steps) // N)
        fit = partial(peer.fit, data.points, data.labels)
        yield compare("perceptron", size, ours, "scikit-learn, same passes", fit, 2)

    for name in ("THREE_STEPS", "NARROW_GAP"):
        data = patrec.samples(getattr(examples, name))
        yield compare(
            "Ho-Kashyap's working",
            f"{len(data)} samples, exact",
            lambda data=data: patrec.working(patrec.ho_kashyap(data)),
            "SymPy matrices",
            partial(in_sympy, sample_matrix(data)),
            2,
        )
