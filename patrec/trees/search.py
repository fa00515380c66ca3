"""The one search behind `optimal_tree`: dynamic programming, with bounds to skip most of it.

A set of samples is an int with a bit for each. A tree's price is an int too, whose digits, in a
large base, are its errors, the measure to minimise, its tests and its summed path. So prices add
up over subtrees, and comparing two prices settles every tie in the stated order.

The bounds rest on one fact: a subset never needs a dearer tree than the whole set.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from math import inf
from time import monotonic
from typing import NamedTuple

import numpy as np

from patrec.trees.rules import Rule
from patrec.trees.splits import Columns
from patrec.trees.subsets import Subsets
from patrec.trees.tree import Tree

UNLIMITED = -1  # as a depth


class Prices(NamedTuple):
    error: int
    test: int
    sample: Sequence[int]  # by feature: what one sample pays for one test


class Plan(NamedTuple):
    """The best tree known for a set: a leaf, or a test that sends the subset `left` left."""

    price: int
    feature: int = -1
    left: int = 0


class Search:
    def __init__(self, columns: Columns, prices: Prices, deadline: float) -> None:
        self.sets, self.prices, self.deadline = Subsets(columns), prices, deadline
        self.plans: dict[int, dict[int, Plan]] = defaultdict(dict)  # by depth, then by set
        self.floors: dict[int, dict[int, int]] = defaultdict(dict)  # no tree costs less
        self.cheapest = min(prices.sample)
        # With k leaves, the summed path is at least |S| + extra_path[k]: a balanced tree's.
        added = (k.bit_length() for k in range(2, self.sets.N))
        self.extra_path = [0, 0, *accumulate(added, initial=0)]

    def floor(self, S: int, depth: int) -> int:
        """A lower bound on the price of S, from the number of leaves that it must have."""
        error, test, _ = self.prices
        leaves = self.sets.least_leaves(S)
        if depth == 0 or leaves < 2:
            floor = self.sets.leaf_errors(S) * error
            floor = min(floor, test) if depth else floor
        elif depth > 0 and (
            leaves > 1 << depth or (depth == 1 and not self.sets.one_test_may_do(S))
        ):
            floor = error
        else:
            floor = (leaves - 1) * test + self.least_path(S, leaves) * self.cheapest
        self.floors[depth][S] = floor
        return floor

    def least_path(self, S: int, leaves: int) -> int:
        """A lower bound on the summed path of an error-free tree with this many leaves."""
        size, extra = S.bit_count(), self.extra_path
        if leaves == 2:
            return size
        if_one_child_is_a_leaf = size + self.sets.leaf_errors(S) + extra[leaves - 1]
        if_both_are_tests = 2 * size + extra[leaves] - leaves
        return max(size + extra[leaves], min(if_one_child_is_a_leaf, if_both_are_tests))

    def solve(self, S: int, depth: int, bound: float) -> int:
        """The least price of S if that is below `bound`; otherwise a floor of at least `bound`."""
        floor, plans = self.floors[depth].get(S) or self.floor(S, depth), self.plans[depth]
        if floor >= bound or floor == 0 or depth == 0:
            return floor
        plan = plans.get(S) or plans.setdefault(S, self.leaf(S))
        if floor < plan.price:
            if monotonic() > self.deadline:
                raise TimeoutError
            if depth == 1 and self.sets.is_wide:
                plans[S] = self.best_stump(S)
                floor = plans[S].price
            else:
                floor = self.try_splits(S, depth, min(bound, plan.price))
            self.floors[depth][S] = floor
        return floor

    def leaf(self, S: int) -> Plan:
        return Plan(self.sets.leaf_errors(S) * self.prices.error)

    def try_splits(self, S: int, depth: int, best: float) -> int:
        """price(S) = min[own + price(L) + price(R)], for the splits that might be below `best`.

        As a threshold rises, L grows and R shrinks. So all the thresholds between two that have
        been tried cost at least the lower one's L and the upper one's R, and may be skipped.
        """
        error, test, sample = self.prices
        below, size, least = max(depth - 1, UNLIMITED), S.bit_count(), self.plans[depth][S].price
        known, floor, solve = self.floors[below].get, self.floor, self.solve
        for feature, masks in self.sets.chains:
            own = test + size * sample[feature]
            # Each end of a gap is its place in the chain, its L, and floors for its L and its R.
            gaps = [(0, 0, 0, 0, len(masks) - 1, S, 0, 0)]
            while gaps:
                i, low, low_left, low_right, j, high, high_left, high_right = gaps.pop()
                between, at_least = (high ^ low).bit_count(), own + low_left + high_right
                if between < 2:
                    continue
                if best > error:  # a sample that changes sides mends at most one error
                    errors = high_left // error + low_right // error - between
                    at_least = max(at_least, own + errors * error)
                if at_least >= best:
                    if at_least < least:
                        least = at_least
                    continue
                while j - i > 1:
                    L = S & masks[middle := (i + j) // 2]
                    if low == L:
                        i = middle
                    elif high == L:
                        j = middle
                    else:
                        break
                else:
                    continue
                R = S ^ L
                left, right = known(L) or floor(L, below), known(R) or floor(R, below)
                left = low_left if left < low_left else left
                right = high_right if right < high_right else right
                if left > right and own + left + right < best:  # the harder side goes first
                    left = solve(L, below, best - own - right)
                if own + left + right < best:
                    right = solve(R, below, best - own - left)
                if own + left + right < best:
                    left = solve(L, below, best - own - right)
                if own + left + right < least:
                    least = own + left + right
                    if least < best:
                        best = least
                        self.plans[depth][S] = Plan(best, feature, L)
                gaps.append((i, low, low_left, low_right, middle, L, left, right))
                gaps.append((middle, L, left, right, j, high, high_left, high_right))
        return least

    def best_stump(self, S: int) -> Plan:
        """The best tree of at most one test. NumPy counts the errors of all thresholds at once."""
        error, test, sample = self.prices
        errors, chain, left = self.sets.fewest_errors(S, sample)
        feature = self.sets.chains[chain][0]
        stump = Plan(errors * error + test + S.bit_count() * sample[feature], feature, left)
        return min(self.leaf(S), stump)

    def is_possible(self, depth: int) -> bool:
        """Whether an error-free tree of this depth exists."""
        return self.solve(self.sets.all, depth, self.prices.error) < self.prices.error

    def learn(self, tree: Tree, depth: int, improving: bool = False) -> None:
        """Take a tree as the one to beat. `improving` makes its subtrees optimal, from below."""
        sets = [self.sets.all]
        for node, rule in tree.tests.items():
            left = self.sets.left_of(rule, sets[node])
            sets += [left, sets[node] ^ left]
        depths = [UNLIMITED if depth == UNLIMITED else depth - level for level in tree.levels]
        for node in reversed(range(tree.n_nodes)):
            S, parts = sets[node], tree.children[node]
            if parts:
                feature = tree.tests[node].features[0]
                price = self.prices.test + S.bit_count() * self.prices.sample[feature]
                price += sum(self.plan(sets[part], depths[part]).price for part in parts)
                if price < self.plan(S, depths[node]).price:
                    self.plans[depths[node]][S] = Plan(price, feature, sets[parts[0]])
            # Error-free trees are tried first: the bounds are sharpest on those.
            if improving and self.solve(S, depths[node], self.prices.error) >= self.prices.error:
                self.solve(S, depths[node], inf)

    def plan(self, S: int, depth: int) -> Plan:
        return self.plans[depth].get(S) or self.leaf(S)

    def tree(self, depth: int) -> Tree:
        """The best tree known for all the samples."""

        def expand(part: tuple[int, int]) -> int | tuple[Rule, list[tuple[int, int]]]:
            S, depth = part
            _, feature, L = self.plan(S, depth)
            if not L:
                return int(np.argmax(self.sets.counts(S)))
            below = max(depth - 1, UNLIMITED)
            return self.sets.rule(feature, L, S ^ L), [(L, below), (S ^ L, below)]

        return Tree.build(self.sets.columns.data, (self.sets.all, depth), expand)
