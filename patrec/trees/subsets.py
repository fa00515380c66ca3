"""Sets of samples as the bits of an int, and the splits that can be made of them."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from operator import or_

import numpy as np

from patrec.errors import InputError
from patrec.trees.rules import Rule
from patrec.trees.splits import Columns

MOST_SAMPLES, MOST_BITS = 10_000, 2_000_000_000
WIDE = 150  # from this many thresholds, NumPy finds the best single test sooner than bounds do


class Subsets:
    """`chains` holds, for each numeric feature, the growing sets {x ≤ threshold}, from the empty
    set to all the samples. Each value of a categorical feature is a chain of its own.
    """

    def __init__(self, columns: Columns) -> None:
        data, x = columns.data, columns.floats
        self.columns, self.N, self.all = columns, len(data), (1 << len(data)) - 1
        if self.N > MOST_SAMPLES or self.N * sum(len(np.unique(v)) for v in x.T) > MOST_BITS:
            raise InputError(
                f"{self.N:,} samples with {x.shape[1]:,} features are too many for an optimal tree"
                f" (at most {MOST_SAMPLES:,} samples, and {MOST_BITS:,} samples × distinct values)."
                " Take fewer, or use grow_tree"
            )
        self.chains: list[tuple[int, list[int]]] = []
        self._keys: list[np.ndarray] = []  # for each chain, what sorts the samples along it
        for j, column in enumerate(x.T):
            if j in columns.categories:
                V = len(columns.categories[j])
                keys = [column != value for value in range(V if V > 2 else 1)]
            else:
                keys = [column]
            self._keys += keys
            self.chains += [(j, self._chain(key)) for key in keys]
        self.is_wide = sum(len(masks) - 2 for _, masks in self.chains) >= WIDE
        self.members = [
            self.of(np.flatnonzero(data.targets == i)) for i in range(len(data.classes))
        ]

        # Of identical samples, a tree can get only the commonest class right.
        group = np.unique(x + 0.0, axis=0, return_inverse=True)[1].ravel()
        tally = np.zeros((group.max() + 1, len(data.classes)), dtype=int)
        np.add.at(tally, (group, data.targets), 1)
        self.winnable = self.of(np.flatnonzero(tally.argmax(axis=1)[group] == data.targets))

    def _chain(self, key: np.ndarray) -> list[int]:
        order = key.argsort()
        growing = list(accumulate((1 << row for row in order.tolist()), or_))
        rises = np.flatnonzero(key[order][1:] != key[order][:-1])
        return [0, *(growing[i] for i in rises.tolist()), self.all]

    def of(self, rows: np.ndarray) -> int:
        bits = np.zeros(self.N, dtype=bool)
        bits[rows] = True
        return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")

    def left_of(self, rule: Rule, S: int) -> int:
        rows = self.rows(S)
        return self.of(rows[rule.route(self.columns.data.values, rows) == 0])

    def _bits(self, S: int) -> np.ndarray:
        packed = np.frombuffer(S.to_bytes(self.N // 8 + 1, "little"), dtype=np.uint8)
        return np.unpackbits(packed, count=self.N, bitorder="little")

    def rows(self, S: int) -> np.ndarray:
        return np.flatnonzero(self._bits(S))

    def counts(self, S: int) -> list[int]:
        return [(S & members).bit_count() for members in self.members]

    def leaf_errors(self, S: int) -> int:
        """The errors of a leaf for S, not counting those that no tree can avoid."""
        return (S & self.winnable).bit_count() - max(self.counts(S))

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

    @cached_property
    def _sorted(self) -> tuple[np.ndarray, ...]:
        keys = np.array(self._keys, dtype=float)
        order = keys.argsort(axis=1)
        rises = np.diff(np.take_along_axis(keys, order, axis=1), append=np.inf) > 0
        return order, rises, rises.cumsum(axis=1)

    def fewest_errors(self, S: int, price: Sequence[int]) -> tuple[int, int, int]:
        """The errors, chain and left part of the best single test; of equals, the cheapest."""
        order, rises, link = self._sorted
        present = [members & S for members in self.members if members & S]
        left = np.array([self._bits(members) for members in present]).take(order, axis=1)
        left = left.cumsum(axis=2, dtype=np.int16)
        right = (left.max(axis=0) + (left[:, :, -1:] - left).max(axis=0)) * rises
        most = right.max(axis=1)
        tied = np.flatnonzero(most == most.max()).tolist()
        chain = min(tied, key=lambda chain: price[self.chains[chain][0]])
        mask = self.chains[chain][1][link[chain, right[chain].argmax()]]
        return (S & self.winnable).bit_count() - int(most[chain]), chain, S & mask
