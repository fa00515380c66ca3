"""From the rows that floats suggest to multipliers λ that rounding cannot upset."""

from math import lcm

import numpy as np

from patrec.data.numbers import fractions
from patrec.data.reading import labelled
from patrec.data.sample_set import Samples
from patrec.linear.discriminant import EPSILON, augmented
from patrec.linear.simplex import exact_alternative

MOST_DENOMINATOR = 10_000  # of the factors by which one feature is made of others


def rescaled(points: np.ndarray, signs: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows of X after each feature is centred and scaled, which changes no verdict."""
    low, high = points.min(axis=0), points.max(axis=0)
    centre, spread = (low + high) / 2, np.where(high - low > 1e-200, (high - low) / 2, 1)
    return augmented((points - centre) / spread) * signs[:, None], centre, spread


def balance(Z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The equations Zᵀλ = 0 and Σλ = 1, as a matrix and a right-hand side."""
    return augmented(Z).T, np.append(np.zeros(Z.shape[1]), 1)


def confirmed_multipliers(data: Samples, support: np.ndarray) -> np.ndarray | None:
    """λ for all samples, positive on these rows only; or None if that cannot be confirmed.

    As few features as fix λ are used to find it, and the others must then agree exactly.
    """
    signs = data.signs("separability")[support]
    if len(set(signs)) < 2:
        return None
    telling, others = _telling_features(data.points[support])
    weights = _certain_in_floats(data.points[support][:, telling], signs)
    if weights is None or not _made_of(data, support, telling, others):
        few = labelled(data.values[support][:, telling if len(telling) else [0]], signs < 0)
        separable, weights = exact_alternative(few, likely=np.arange(len(support)))
        if separable or ((weights * signs) @ fractions(data.values[support][:, others])).any():
            return None
    multipliers = np.zeros(len(data))
    multipliers[support] = weights
    return multipliers


def _varying(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each feature less its first value, as a share of its spread; and the spreads."""
    Z, _, spread = rescaled(points, np.ones(len(points)))
    return Z[:, :-1] - Z[0, :-1], spread


def _telling_features(points: np.ndarray) -> list[np.ndarray]:
    """The most independent features, two fewer than there are points; and the rest."""
    from scipy.linalg import qr

    return np.split(qr(_varying(points)[0], mode="r", pivoting=True)[1], [len(points) - 2])


def _certain_in_floats(points: np.ndarray, signs: np.ndarray) -> np.ndarray | None:
    """λ on these points, if it is positive by more than all rounding errors could move it."""
    if len(points) != points.shape[1] + 2:
        return None
    Z, centre, spread = rescaled(points, signs)
    A, target = balance(Z)
    solution, _, _, sizes = np.linalg.lstsq(A, target)
    blur = 4 * EPSILON * len(A) * (np.linalg.norm(1 + abs(centre) / spread) + sizes[0])
    slack = np.linalg.norm(A @ solution - target) + blur * np.linalg.norm(solution)
    certain = sizes[-1] > blur and solution.min() * (sizes[-1] - blur) > 2 * slack
    return solution if certain else None


def _made_of(data: Samples, rows: np.ndarray, telling: np.ndarray, others: np.ndarray) -> bool:
    """Whether on these rows each other feature is exactly a linear function of the telling ones.

    So are a constant feature, a repeated one, a total, and the last of a one-hot group. Floats
    guess the factors, and exact arithmetic checks them.
    """
    if len(others) == 0:
        return True
    Z, spread = _varying(data.points[rows])
    for j, shares in zip(others, np.linalg.lstsq(Z[:, telling], Z[:, others])[0].T, strict=True):
        used = abs(shares) > 1e-7
        guesses = fractions(shares[used]) * fractions(spread[j] / spread[telling[used]])
        factors = [-1, *(guess.limit_denominator(MOST_DENOMINATOR) for guess in guesses)]
        common = lcm(*(factor.denominator for factor in factors))
        values = _exactly(data.values[np.ix_(rows, [j, *telling[used]])])
        if len(set(values @ np.array([int(common * f) for f in factors], dtype=object))) > 1:
            return False
    return True


def _exactly(values: np.ndarray) -> np.ndarray:
    """As Fractions or, since those are many times quicker, as whole numbers."""
    whole = abs(values).max() < 1e15 and not (values % 1).any()
    return values.astype(np.int64).astype(object) if whole else fractions(values)
