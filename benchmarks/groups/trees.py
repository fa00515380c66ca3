"""Greedy trees against scikit-learn; optimal trees against ConTree and a plain recursion."""

from collections.abc import Iterator
from functools import cache, partial

import numpy as np
from pycontree import ConTree
from sklearn.datasets import make_classification
from sklearn.tree import DecisionTreeClassifier

import patrec
from benchmarks.measure import Row, compare
from patrec import examples
from patrec.data.sample_set import Samples
from patrec.trees.programme import RECURRENCES


def greedy(x: np.ndarray, y: np.ndarray, size: str, target: float | None) -> Row:
    return compare(
        "grow_tree",
        size,
        lambda: patrec.grow_tree(patrec.samples(x, y)),
        "scikit-learn",
        lambda: DecisionTreeClassifier(random_state=0).fit(x, y),
        target,
    )


def fewest_errors(data: Samples, name: str, depth: int) -> Row:
    ours = partial(patrec.optimal_tree, data, "errors", depth, time_limit=None)

    def peer() -> ConTree:
        model = ConTree(max_depth=depth)
        model.fit(data.points, data.targets)
        return model

    assert ours().errors() == (peer().predict(data.points) != data.targets).sum()
    return compare("optimal_tree, errors", f"{name}, depth {depth}", ours, "ConTree", peer, 1)


def plain_recursion(x: np.ndarray, y: np.ndarray, aim: str) -> int:
    """The recurrence over bit sets, memoised, with no bounds and no tie-breaking."""

    def bits(chosen: np.ndarray) -> int:
        return sum(1 << int(i) for i in np.flatnonzero(chosen))

    masks = [bits(column <= value) for column in x.T for value in np.unique(column)[:-1]]
    first, recurrence = bits(y == y[0]), RECURRENCES[aim]

    @cache
    def least(S: int) -> int:
        if S & first in (0, S):
            return 0
        size, parts = S.bit_count(), {S & mask for mask in masks} - {0, S}
        return min([recurrence(size, least(L), least(S ^ L)) for L in parts])

    return least((1 << len(x)) - 1)


def noisy_points(N: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Points either side of the unit square's diagonal, with a fifth of the labels flipped."""
    rng = np.random.default_rng([N, seed])
    x = rng.random((N, 2))
    return x, (x.sum(axis=1) > 1) ^ (rng.random(N) < 0.2)


def error_free(N: int, count: int, aim: str) -> Row:
    """Several sets, since some are much harder than others."""
    sets, values = [noisy_points(N, seed) for seed in range(count)], set()
    measure = {"nodes": "n_tests", "depth": "depth", "mean_depth": "summed_path"}[aim]

    def ours() -> None:
        runs = (patrec.optimal_tree(patrec.samples(x, y), aim, time_limit=None) for x, y in sets)
        values.add(tuple(getattr(run.tree, measure) for run in runs))

    row = compare(
        f"optimal_tree, {aim}",
        f"{count} sets of {N} noisy points",
        ours,
        "plain recursion",
        lambda: values.add(tuple(plain_recursion(x, y, aim) for x, y in sets)),
        10 if N >= 40 else None,
    )
    assert len(values) == 1
    return row


def rows() -> Iterator[Row]:
    for N, target in ((2_000, None), (20_000, 2), (100_000, 2)):
        x, y = make_classification(N, 10, n_informative=5, flip_y=0.05, random_state=N)
        yield greedy(x, y, f"{N:,} × 10, 2 classes", target)
    x, y = make_classification(20_000, 10, n_informative=6, n_classes=10, random_state=7)
    yield greedy(x, y, "20,000 × 10, 10 classes", None)
    for name, target in (("iris", None), ("digits", 1)):
        data = getattr(examples, name)()
        yield greedy(data.points, data.targets, name, target)
    for name, depth in (("iris", 2), ("iris", 3), ("wine", 2), ("wine", 3), ("breast_cancer", 2)):
        yield fewest_errors(getattr(examples, name)(), name, depth)
    for N, n, depth in ((2_000, 10, 2), (200, 5, 3)):
        data = patrec.samples(*make_classification(N, n, flip_y=0.1, random_state=N))
        yield fewest_errors(data, f"{N:,} × {n} with noise", depth)
    for N, count in ((15, 10), (40, 10), (60, 3)):
        for aim in RECURRENCES:
            yield error_free(N, count, aim)
