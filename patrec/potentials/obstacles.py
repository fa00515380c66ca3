"""Proofs that a run can never end."""

from fractions import Fraction
from typing import Literal, NamedTuple

import numpy as np

from patrec.data.numbers import fractions, is_exact
from patrec.data.reading import labelled
from patrec.data.sample_set import Samples
from patrec.linear.separability import separability
from patrec.potentials.kernel import Kernel
from patrec.potentials.series import Series

MOST_WEIGHTS, MOST_SAMPLES = 150, 300  # beyond these, a proof could take longer than the run


class Obstacle(NamedTuple):
    """Why no run can end.

    "same point": two samples of different classes coincide.
    "basis": the samples are not linearly separable in φ-space.
    "indefinite": no sum of hills on ω1 and valleys on ω2 has the right sign at every sample.
    """

    kind: Literal["same point", "basis", "indefinite"]
    samples: tuple[int, ...] = ()  # the numbers of the samples that the proof uses
    multipliers: np.ndarray | None = None  # their weights λ


def find_obstacle(data: Samples, kernel: Kernel) -> Obstacle | None:
    """A proof that the run cannot end, if one can be had."""
    if twins := same_point(data):
        return Obstacle("same point", twins)
    if isinstance(kernel, Series):
        return _in_phi_space(data, kernel)
    if not kernel.definite and len(data.classes) == 2 and len(data) <= MOST_SAMPLES:
        return _indefinite(data, kernel)
    return None


def same_point(data: Samples) -> tuple[int, ...]:
    """The numbers of two samples that coincide and differ in class, if there are any."""
    first: dict[tuple[object, ...], int] = {}
    for i, point in enumerate(data.numbers.tolist()):
        j = first.setdefault(tuple(point), i)
        if data.targets[j] != data.targets[i]:
            return j + 1, i + 1
    return ()


def _in_phi_space(data: Samples, basis: Series) -> Obstacle | None:
    """Weights λ ≥ 0 under which the inequalities that C must meet add up to 0 > 0."""
    M = len(data.classes)
    if basis.phi(data.points[:1]).size * (M - 1) > MOST_WEIGHTS:
        return None

    def multipliers(points: np.ndarray, own: np.ndarray, rival: np.ndarray) -> np.ndarray | None:
        # Each pair of a sample and a rival class is a row. The first class's C may be held at 0.
        phi, lead = basis.proof_rows(points), np.eye(M, dtype=int)[:, 1:]
        rows = ((lead[own] - lead[rival])[:, :, None] * phi[:, None]).reshape(len(phi), -1)
        if abs(rows).max() > 1e100:
            return None
        is_origin = np.arange(len(rows) + 1) == len(rows)
        found = separability(labelled(np.vstack([rows, 0 * rows[0]]), is_origin)).multipliers
        return None if found is None else found[:-1]

    i, rival = np.nonzero(data.targets[:, None] != np.arange(M))
    found = multipliers(data.numbers[i], data.targets[i], rival)
    if found is not None and basis.exact and not is_exact(data.numbers):
        # That was about φ rounded to floats. Ask again, exactly, of the few rows that it used.
        i, rival = i[found > 0], rival[found > 0]
        found = multipliers(fractions(data.numbers[i]), data.targets[i], rival)
    if found is None:
        return None
    return _weighted("basis", i, found) if M == 2 else Obstacle("basis")


def _indefinite(data: Samples, kernel: Kernel) -> Obstacle | None:
    """Weights λ ≥ 0 under which no correction can raise Σ λ_i (±K(x_i)), which starts at 0."""
    from scipy.optimize import linprog

    signs, everyone = data.signs("the proof"), np.arange(len(data))
    points = data.numbers - data.numbers[0] if kernel.exact else data.points  # Sinc has no origin
    gains = (np.outer(signs, signs) * kernel.matrix(points, points)).T
    scaled, ones = gains / (abs(gains).max() or 1), np.ones(len(data))
    falling = linprog(ones, A_ub=scaled, b_ub=-ones)
    if falling.success and (scaled @ (x := falling.x.clip(0))).max() < -1e-9 * x.sum():
        return _weighted("indefinite", everyone, x)
    if kernel.exact:
        return None
    # A sum that merely stays at 0 leaves no room for rounding, so check it in exact fractions.
    level = linprog(ones, A_ub=scaled, b_ub=0 * ones, A_eq=[ones], b_eq=[1])
    if not level.success:
        return None
    used = np.flatnonzero(level.x > 1e-9)
    x = np.array([Fraction(v).limit_denominator(1000) for v in level.x[used] / level.x.max()])
    exact = np.frompyfunc(Fraction, 1, 1)(gains[:, used])
    return _weighted("indefinite", used, x) if (exact @ x <= 0).all() else None


def _weighted(kind: Literal["basis", "indefinite"], rows: np.ndarray, x: np.ndarray) -> Obstacle:
    return Obstacle(kind, tuple((rows[x > 0] + 1).tolist()), x[x > 0] / x[x > 0].min())
