"""The linear discriminant d(x) = wᵀx on augmented samples, with signs that rounding cannot flip."""

from itertools import permutations

import numpy as np

from patrec.data.numbers import fractions, is_exact
from patrec.data.sample_set import Samples
from patrec.steps import frozen

EPSILON = float(np.finfo(float).eps)
TINY = float(np.finfo(float).tiny)


def augmented(points: np.ndarray) -> np.ndarray:
    """Each point with a 1 appended."""
    ones = np.ones((len(points), 1))
    return np.hstack([points, fractions(ones) if is_exact(points) else ones])


def sample_matrix(data: Samples, method: str = "the matrix X") -> np.ndarray:
    """X: the augmented samples as rows, with those of ω2 negated. A solution has Xw > 0."""
    X = augmented(data.numbers)
    X *= data.signs(method).astype(X.dtype)[:, None]
    X += 0  # clears −0.0
    return frozen(X)


def sides(points: np.ndarray, w: np.ndarray) -> np.ndarray:
    """The true sign of d at each point: by floats where they settle it, otherwise exactly."""
    floats = points.astype(float, copy=False)
    weights = (w / (abs(w).max() or 1)).astype(float)
    d = floats @ weights[:-1] + weights[-1]
    rounding = 2 * (len(w) + 4) * EPSILON * (abs(floats) @ abs(weights[:-1]) + abs(weights[-1]))
    doubtful = abs(d) <= rounding + np.sqrt(TINY)
    signs = np.sign(d).astype(int)
    if doubtful.any() and w.any():
        signs[doubtful] = np.sign(augmented(fractions(points[doubtful])) @ fractions(w))
    return signs


def misplaced(data: Samples, w: np.ndarray) -> np.ndarray:
    """The rows that w, or one w for each class, does not put strictly in their own class."""
    if w.ndim == 1:
        return np.flatnonzero(sides(data.values, w) != data.signs("one weight vector"))
    W, wrong = fractions(w), np.zeros(len(data), dtype=bool)
    for own, rival in permutations(range(len(W)), 2):
        members = data.targets == own
        wrong[members] |= sides(data.values[members], W[own] - W[rival]) <= 0
    return np.flatnonzero(wrong)


def winners(points: np.ndarray, w: np.ndarray) -> np.ndarray:
    """The class index of each point, for one w or for one per class. A tie goes to the earlier."""
    if w.ndim == 1:
        return (sides(points, w) < 0).astype(int)
    W, best = fractions(w), np.zeros(len(points), dtype=int)
    for rival in range(1, len(W)):
        for leader in np.unique(best):
            led = np.flatnonzero(best == leader)
            best[led[sides(points[led], W[rival] - W[leader]) > 0]] = rival
    return best
