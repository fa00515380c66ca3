"""Pieces of working that the linear methods share."""

from collections.abc import Sequence

import numpy as np

from patrec.data.numbers import is_exact
from patrec.data.sample_set import Samples
from patrec.linear.separability import Certificate
from patrec.views import latex, markup
from patrec.views.names import class_name, has_plain_labels

T = r"^{\mathsf{T}}"
NOISE = 1e-11


def cleaned(w: np.ndarray, data: Samples) -> np.ndarray:
    """Float weights, with 0 for each whose whole effect on d is no more than rounding error."""
    if is_exact(w):
        return w
    effect = abs(w) * np.append(abs(data.points).max(axis=0), 1)
    return np.where(effect > NOISE * max(effect.max(), NOISE), w, 0)


def discriminant(w: np.ndarray, data: Samples, name: str = "d") -> str:
    """For example d(x) = −2x₁ + 1."""
    w, terms = cleaned(w, data), [f"x_{{{j}}}" for j in range(1, len(w))] + [""]
    right = latex.combination(w, terms, latex.has_decimals(data.values))
    return f"{name}(x) {latex.relation(w)} {right}"


def who_is_who(data: Samples) -> str:
    """Which of the user's classes is which ω, if that needs saying."""
    if has_plain_labels(data):
        return ""
    names = (markup.text(class_name(data, i)) for i in range(min(len(data.classes), 12)))
    return f"Classes: {', '.join(names)}."


def listed(numbers: Sequence[int] | np.ndarray) -> str:
    """For example '2, 4 and 5'."""
    shown = ["…" if i is None else str(numbers[i]) for i in latex.shortened(len(numbers), 8)]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def proof(certificate: Certificate) -> str:
    """What the certificate shows, in a form that can be checked."""
    data, decimal = certificate.data, latex.has_decimals(certificate.data.values)
    if certificate.w is not None:
        return f"$w {latex.equals(cleaned(certificate.w, data), decimal)}$ gives $Xw > 0$."
    assert certificate.multipliers is not None
    weights = certificate.multipliers
    if len(data) <= latex.MOST_ENTRIES:
        claim = rf"$\lambda {latex.equals(weights)}$ has no negative component, and"
    else:
        used = np.flatnonzero(weights > 0) + 1
        claim = rf"A $\lambda \ge 0$ that is positive on {len(used)} samples ({listed(used)}) has"
    point = latex.typeset(certificate.shared_point, decimal)
    return (
        rf"{claim} $X{T}\lambda = 0$. So the point ${point}$"
        " lies in the convex hulls of both classes."
    )
