"""Sets of samples as the bits of an int, and the splits that can be made of them."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from operator import or_
from typing import Any

import numpy as np

from patrec.errors import InputError
from patrec.trees.rules import Rule
from patrec.trees.splits import Columns

MOST_SAMPLES, MOST_CELLS, MOST_BITS = 5_000, 2_000_000, 2_000_000_000
MOST_PAIRED = 120  # samples; with more, only the class says who may share a leaf
WIDE = 30  # from this many thresholds, NumPy finds the best single test sooner than bounds do


class Subsets:
    """`chains` holds, for each numeric feature, the growing sets {x ≤ threshold}, from the empty
    set to all the samples. Each value of a categorical feature is a chain of its own.
    """

    def __init__(self, columns: Columns) -> None:
        data, x = columns.data, columns.floats
        self.columns, self.N, self.all = columns, len(data), (1 << len(data)) - 1
        _check_size(columns)
        features, keys = [], []  # for each chain, its feature and what sorts the samples along it
        for j, column in enumerate(x.T):
            V = len(columns.categories.get(j, ()))
            own = [column != value for value in range(V if V > 2 else 1)] if V else [column]
            features += [j] * len(own)
            keys += own

        # Of identical samples, a tree can get only the commonest class right.
        group = np.unique(x + 0.0, axis=0, return_inverse=True)[1].ravel()
        tally = np.zeros((group.max() + 1, len(data.classes)), dtype=int)
        np.add.at(tally, (group, data.targets), 1)
        undisputed = ((tally > 0).sum(axis=1) == 1)[group]

        together = _may_share_a_leaf(keys, data.targets, undisputed)
        self._row_of_bit = (-together.sum(axis=1)).argsort(kind="stable")  # loners last
        self._keys = [key[self._row_of_bit] for key in keys]
        self._apart = [0, *(self.of(~together[row]) for row in self._row_of_bit)]
        self._undisputed = self.of(undisputed)
        self.chains = [(j, self._chain(key)) for j, key in zip(features, self._keys, strict=True)]
        self.is_wide = sum(len(masks) - 2 for _, masks in self.chains) >= WIDE
        self.members = [self.of(data.targets == i) for i in range(len(data.classes))]
        self.winnable = self.of(tally.argmax(axis=1)[group] == data.targets)

    def _chain(self, key: np.ndarray) -> list[int]:
        order = key.argsort()
        growing = list(accumulate((1 << bit for bit in order.tolist()), or_))
        rises = np.flatnonzero(key[order][1:] != key[order][:-1])
        return [0, *(growing[i] for i in rises.tolist()), self.all]

    def of(self, chosen: np.ndarray) -> int:
        """The set of the samples that a mask chooses."""
        bits = np.packbits(chosen[self._row_of_bit], bitorder="little")
        return int.from_bytes(bits.tobytes(), "little")

    def left_of(self, rule: Rule, S: int) -> int:
        return S & self.of(rule.route(self.columns.data.values, np.arange(self.N)) == 0)

    def _bits(self, S: int) -> np.ndarray:
        packed = np.frombuffer(S.to_bytes(self.N // 8 + 1, "little"), dtype=np.uint8)
        return np.unpackbits(packed, count=self.N, bitorder="little")

    def rows(self, S: int) -> np.ndarray:
        return np.sort(self._row_of_bit[np.flatnonzero(self._bits(S))])

    def least_leaves(self, S: int) -> int:
        """The size of a set of samples of which no two can share a leaf in an error-free tree."""
        count, rest, apart = 0, S & self._undisputed, self._apart
        while rest:
            rest &= apart[rest.bit_length()]
            count += 1
        return count

    def counts(self, S: int) -> list[int]:
        return [(S & members).bit_count() for members in self.members]

    def leaf_errors(self, S: int) -> int:
        """The errors of a leaf for S, not counting those that no tree can avoid."""
        most = 0
        for members in self.members:  # max(self.counts(S)), but the search spends its time here
            if (count := (S & members).bit_count()) > most:
                most = count
        return (S & self.winnable).bit_count() - most

    def splits(self, S: int) -> Iterator[tuple[int, int, int]]:
        """Every way to split S: the feature, the left part and the right part."""
        for feature, masks in self.chains:
            for L in dict.fromkeys(S & mask for mask in masks):
                if L not in (0, S):
                    yield feature, L, S ^ L

    def rule(self, feature: int, L: int, R: int) -> Rule:
        """The rule that makes a split."""
        left, right, x = self.rows(L), self.rows(R), self.columns.floats[:, feature]
        if feature in self.columns.categories:
            return self.columns.one_against_rest(feature, left[0])
        return self.columns.between(feature, left[x[left].argmax()], right[x[right].argmin()])

    def one_test_may_do(self, S: int) -> bool:
        """False if no single test can part the classes in S. Bisection looks along each chain."""
        parts = [part for members in self.members if (part := S & members & self._undisputed)]
        if len(parts) != 2:
            return len(parts) < 2
        A, B = parts
        for _, masks in self.chains:
            i, j = 0, len(masks) - 1
            while j - i > 1:
                mask = masks[middle := (i + j) // 2]
                a, b = A & mask, B & mask
                if not (a and b):  # the left part is pure, so it can only need to grow
                    if a == A or b == B:
                        return True
                    i = middle
                elif a == A or b == B:
                    j = middle
                else:
                    break
        return False

    @cached_property
    def _sorted(self) -> tuple[np.ndarray, ...]:
        keys = np.array(self._keys, dtype=float)
        order = keys.argsort(axis=1)
        rises = np.diff(np.take_along_axis(keys, order, axis=1), append=np.inf) > 0
        return order, rises.astype(np.int16), rises.cumsum(axis=1)

    def fewest_errors(self, S: int, price: Sequence[int]) -> tuple[int, int, int]:
        """The errors, chain and left part of the best single test; of equals, the cheapest."""
        order, rises, link = self._sorted
        first, *others = (S & members for members in self.members if S & members)
        base = self._bits(first).astype(np.int16)
        left: Any = 0  # each side's largest count, less or plus the first class's count on the left
        right: Any = first.bit_count()
        for members in others:
            lead = (self._bits(members) - base).take(order).cumsum(axis=1, dtype=np.int16)
            left, right = np.maximum(left, lead), np.maximum(right, members.bit_count() - lead)
        correct = (left + right) * rises
        most = correct.max(axis=1).tolist()
        top = max(most)
        tied = (chain for chain, count in enumerate(most) if count == top)
        chain = min(tied, key=lambda chain: price[self.chains[chain][0]])
        mask = self.chains[chain][1][link[chain, correct[chain].argmax()]]
        return (S & self.winnable).bit_count() - top, chain, S & mask


def _check_size(columns: Columns) -> None:
    N, n = columns.floats.shape
    width = n + sum(map(len, columns.categories.values()))
    if N > MOST_SAMPLES or N * width > MOST_CELLS:
        limit = f"{MOST_SAMPLES:,} samples and {MOST_CELLS:,} samples × (features + categories)"
    elif N * N * n > MOST_BITS and N * sum(len(np.unique(v)) for v in columns.floats.T) > MOST_BITS:
        limit = f"{MOST_BITS:,} samples × distinct values"
    else:
        return
    raise InputError(
        f"{N:,} samples with {n:,} features are too many for an optimal tree: the limit is"
        f" {limit}. Take fewer, or use grow_tree"
    )


def _may_share_a_leaf(keys: list[np.ndarray], y: np.ndarray, undisputed: np.ndarray) -> np.ndarray:
    """For each pair of samples: are they of one class, with no other class in the box they span?"""
    together = y[:, None] == y
    if len(y) <= MOST_PAIRED and len(keys) <= 20:
        inside = together[:, :, None] & (~together & undisputed)[:, None, :]
        for key in keys:
            side = (key[:, None] > key).astype(np.int8) - (key[:, None] < key)
            inside &= side[:, None, :] * side[None, :, :] <= 0
        together &= ~inside.any(axis=2)
    return together
