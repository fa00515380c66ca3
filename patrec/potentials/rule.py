"""The correction coefficient r in K_{k+1}(x) = K_k(x) + r·K(x, x_{k+1})."""

from typing import Any

import numpy as np

from patrec.linear.increment import class_increment


def correction(K: Any, omega: int) -> int:
    """r for a sample of class ω1 or ω2, at which the accumulated potential is K."""
    if omega == 1 and K <= 0:
        return +1
    if omega == 2 and K >= 0:
        return -1
    return 0


def class_corrections(K: Any, omega: int) -> np.ndarray:
    """One r for each class, from each one's potential at the sample: the balanced perceptron."""
    own = omega - 1
    ahead = np.array([[1 if value >= K[own] else 0] for value in K])
    return (class_increment(ahead, np.array([1]), own, C=1, balanced=True) - ahead).ravel()
