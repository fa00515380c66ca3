"""Proofs that a run can never end."""

from typing import Literal, NamedTuple

import numpy as np

from patrec.data.reading import labelled
from patrec.data.sample_set import Samples
from patrec.linear.separability import separability, separable_by_one_w_per_class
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
    if twins := _same_point(data):
        return Obstacle("same point", twins)
    if isinstance(kernel, Series):
        return _in_phi_space(data, kernel)
    if not kernel.definite and len(data.classes) == 2 and len(data) <= MOST_SAMPLES:
        return _indefinite(data, kernel)
    return None


def _same_point(data: Samples) -> tuple[int, ...]:
    first: dict[tuple[object, ...], int] = {}
    for i, point in enumerate(data.numbers.tolist()):
        j = first.setdefault(tuple(point), i)
        if data.targets[j] != data.targets[i]:
            return j + 1, i + 1
    return ()


def _in_phi_space(data: Samples, basis: Series) -> Obstacle | None:
    M = len(data.classes)
    if basis.phi(data.points[:1]).size * (M - 1) > MOST_WEIGHTS:
        return None
    phi = basis.proof_rows(data.numbers)
    if abs(phi).max() > 1e100:
        return None
    if M > 2:
        separable = separable_by_one_w_per_class(labelled(phi, data.targets))
        return None if separable else Obstacle("basis")
    # Some C has Cᵀφ > 0 on ω1 and < 0 on ω2 just when a plane parts these rows from the origin.
    rows = np.vstack([phi * data.signs("separability")[:, None], 0 * phi[0]])
    multipliers = separability(labelled(rows, np.arange(len(rows)) == len(data))).multipliers
    return None if multipliers is None else _weighted("basis", multipliers[:-1])


def _indefinite(data: Samples, kernel: Kernel) -> Obstacle | None:
    """Weights λ ≥ 0 under which every possible correction lowers the samples' mean margin."""
    from scipy.optimize import linprog

    signs = data.signs("the proof")
    gains = (np.outer(signs, signs) * kernel.matrix(data.points, data.points)).T
    gains /= abs(gains).max() or 1
    found = linprog(np.ones(len(data)), A_ub=gains, b_ub=-np.ones(len(data)))
    if not found.success or (gains @ found.x).max() >= -1e-9 * found.x.sum():
        return None
    return _weighted("indefinite", found.x)


def _weighted(kind: Literal["basis", "indefinite"], multipliers: np.ndarray) -> Obstacle:
    used = np.flatnonzero(multipliers > 0)
    return Obstacle(kind, tuple((used + 1).tolist()), multipliers[used] / multipliers[used].min())
