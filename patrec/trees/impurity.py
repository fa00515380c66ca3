"""How mixed a node is, and how much a split helps (lesson 06).

`counts` holds the number of samples of each class, and `branches` one such list for each branch.
A count may also be an array, so that the same lines score many splits at once.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

Impurity = Callable[[Any], Any]

TIE = 1e-12  # scores this close differ only by rounding


def gini(counts: Any) -> Any:
    """1 − Σ p²: the chance that two samples, drawn with replacement, differ in class."""
    return 1 - np.square(counts).sum(axis=0) / np.sum(counts, axis=0) ** 2


def entropy(counts: Any) -> Any:
    """Σ p log₂(1/p), in bits. A class with p = 0 adds nothing."""
    p = counts / np.sum(counts, axis=0)
    return (p * np.log2(1 / np.where(p > 0, p, 1))).sum(axis=0)


def remaining(branches: Any, impurity: Impurity = entropy) -> Any:
    """The impurity after a split: that of each branch, weighted by its share of the samples."""
    sizes = [np.sum(counts, axis=0) for counts in branches]
    return sum(n * impurity(counts) for n, counts in zip(sizes, branches, strict=True)) / sum(sizes)


def gain(branches: Any, impurity: Impurity = entropy) -> Any:
    """The impurity before a split, less the impurity after it."""
    return impurity(np.sum(branches, axis=0)) - remaining(branches, impurity)


def split_information(branches: Any) -> Any:
    """The entropy of the branches' sizes. It is large for a split into many small parts."""
    return entropy(np.sum(branches, axis=1))


def gain_ratio(branches: Any) -> Any:
    """The information gain for each bit of split information."""
    return gain(branches) / split_information(branches)


IMPURITY: dict[str, Impurity] = {"gini": gini, "entropy": entropy, "gain_ratio": entropy}


def score(branches: Any, criterion: str) -> Any:
    """What greedy growth makes as large as it can."""
    if criterion == "gain_ratio":
        return gain_ratio(branches)
    return gain(branches, IMPURITY[criterion])
