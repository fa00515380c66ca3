"""The fast way to a binary greedy tree: all the nodes of a level are split together."""

from collections.abc import Callable, Iterable, Iterator
from itertools import count, pairwise
from time import monotonic
from typing import Any, NamedTuple

import numpy as np

from patrec.progress import progress
from patrec.trees.impurity import IMPURITY, TIE, gain_ratio, remaining, split_information
from patrec.trees.splits import Columns
from patrec.trees.tree import Node, Tree

BATCH = 50_000  # about this many counts are handled at a time, so that they stay in the cache

FEW_VALUES = 32


class Cuts(NamedTuple):
    """Thresholds worth scoring. Those of one node come by feature, then from the lowest."""

    node: np.ndarray
    feature: np.ndarray
    low: np.ndarray  # says where the values that go left end
    left: np.ndarray  # class × cut
    right: np.ndarray


def grow_by_levels(
    columns: Columns, criterion: str, is_finished: Callable[[np.ndarray, int], Any], deadline: float
) -> Tree:
    """After the deadline, the most even cuts are taken, so that few more levels are needed."""
    data, x = columns.data, columns.keys
    M, nodes = len(data.classes), list[Node]()
    rows, place, width = np.arange(len(data)), np.zeros(len(data), dtype=int), 1
    finder, ends = (Tallied if Tallied.suits(x) else Sorted)(x), np.empty_like(rows)
    for depth in progress(count(), "levels grown"):
        ends[rows] = len(nodes) + place
        counts = np.bincount(data.targets[rows] * width + place, minlength=M * width).reshape(M, -1)
        level: list[Node] = counts.argmax(axis=0).tolist()
        still_open = ~is_finished(counts, depth)[place]
        rows, place = rows[still_open], place[still_open]
        criterion = criterion if monotonic() < deadline else "even"
        # Each node numbers its own classes from 0, so that absent ones take no room.
        y = ((counts > 0).cumsum(axis=0) - 1).take(data.targets[rows] * width + place)
        cuts = finder.cuts(rows, place, y) if len(rows) else ()
        split, feature, low = best_cuts(cuts, width, criterion)
        if len(split):
            rank = np.full(width, -1)
            rank[split] = np.arange(len(split))
            place = rank[place]
            rows, place = rows[place >= 0], place[place >= 0]
            values = x[rows, feature[place]]
            place = 2 * place + (values > finder.value(feature, low)[place])
            beside = _nearest(rows, place, values, 2 * len(split))
            for node, j, pair in zip(split.tolist(), feature.tolist(), beside, strict=True):
                level[node] = columns.parting(columns.questions[j][0], *pair)
        nodes += level
        if not (width := 2 * len(split)):
            break
    return Tree.grown(data, nodes, ends)


def best_cuts(batches: Iterable[Cuts], width: int, criterion: str) -> tuple[np.ndarray, ...]:
    """The nodes that have a cut, and for each the feature and `low` of its first best one."""
    top, kept = np.full(width, -np.inf), []
    for node, feature, low, *branches in batches:
        if criterion == "gain_ratio":
            scores = gain_ratio(branches)
        elif criterion == "even":
            scores = split_information(branches)
        else:  # the impurity before the split is the same for all of a node's cuts
            scores = -remaining(branches, IMPURITY[criterion])
        np.maximum.at(top, node, scores)
        near = np.flatnonzero(scores >= top[node] - TIE)
        kept.append((node[near], feature[near], low[near], scores[near]))
    if not kept:
        return (np.empty(0, dtype=int),) * 3
    node, feature, low, scores = map(np.concatenate, zip(*kept, strict=True))
    tied, first = np.flatnonzero(scores >= top[node] - TIE), np.full(width, len(node))
    np.minimum.at(first, node[tied], tied)
    first = first[top > -np.inf]
    return node[first], feature[first], low[first]


def _nearest(rows: np.ndarray, child: np.ndarray, values: np.ndarray, width: int) -> list:
    """For each split, the row with the highest value on its left and the lowest on its right."""
    towards = np.where(child & 1, -values, values)
    edge, nearest = np.full(width, -np.inf), np.empty(width, dtype=int)
    np.maximum.at(edge, child, towards)
    at_edge = np.flatnonzero(towards == edge[child])
    nearest[child[at_edge]] = rows[at_edge]
    return nearest.reshape(-1, 2).tolist()


class Sorted:
    """Each feature is sorted once. From then on its rows are only regrouped by node."""

    def __init__(self, x: np.ndarray) -> None:
        self.x = np.ascontiguousarray(x.T)
        self.order = self.x.argsort(axis=1)
        ascending = np.take_along_axis(self.x, self.order, axis=1)
        self.repeats = (ascending[:, 1:] == ascending[:, :-1]).any(axis=1)

    def value(self, feature: np.ndarray, low: np.ndarray) -> np.ndarray:
        return self.x[feature, low]

    def cuts(self, rows: np.ndarray, place: np.ndarray, classes: np.ndarray) -> Iterator[Cuts]:
        (n, N), m, M = self.x.shape, len(rows), int(classes.max()) + 1
        width, targets = place.max() + 1, np.empty(N, dtype=np.min_scalar_type(M))
        counts = np.bincount(classes * width + place, minlength=M * width).reshape(M, -1)
        side, node_of = np.full(N, 2, dtype=np.int8), np.empty(N, dtype=int)
        side[rows], node_of[rows], targets[rows] = place & 1, place, classes
        before, self.order = self.order, np.empty((n, m), dtype=int)
        step = max(1, BATCH // (m * M))
        for j in range(0, n, step):
            block = slice(j, j + step)
            old, order = before[block], self.order[block]
            sides = side.take(old).ravel()  # all left children, then all right: each stays sorted
            halves = [old.compress(sides == s).reshape(len(old), -1) for s in (0, 1)]
            np.concatenate(halves, axis=1, out=order)
            if j == 0:
                node = node_of[order[0]]
                inside = np.append(node[1:] == node[:-1], False)
                ends = np.flatnonzero(~inside)
                earlier = np.zeros(counts.shape)  # the counts in the nodes that stand before each
                earlier[:, node[ends[1:]]] = counts[:, node[ends[:-1]]].cumsum(axis=1)
                totals = counts.astype(float)
            y = targets.take(order)
            at = np.flatnonzero(self._worthwhile(block, order, y) & inside)
            feature = at // m
            position = at - feature * m
            own = node.take(position)
            left = np.empty((M, len(at)))
            for i in range(1, M):
                left[i] = (y == i).cumsum(axis=1, dtype=np.int32).take(at)
            left[0] = position + 1 - left[1:].sum(axis=0)
            left -= earlier.take(own, axis=1)
            yield Cuts(own, feature + j, order.take(at), left, totals.take(own, axis=1) - left)

    def _worthwhile(self, block: slice, order: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Where to cut. Between two lone samples of one class, a cut is never the best."""
        worthwhile = np.zeros(y.shape, dtype=bool)
        np.not_equal(y[:, 1:], y[:, :-1], out=worthwhile[:, :-1])
        if self.repeats[block].any():
            x = self.x[block]
            values = x.take(order + np.arange(0, x.size, x.shape[1])[:, None])
            same = values[:, 1:] == values[:, :-1]
            worthwhile[:, 1:] |= same
            worthwhile[:, :-2] |= same[:, 1:]
            worthwhile[:, :-1] &= ~same
        return worthwhile


class Tallied:
    """For features that are a few whole numbers, like pixels: count, and sort nothing."""

    @staticmethod
    def suits(x: np.ndarray) -> bool:
        return bool(x.max() - x.min() < FEW_VALUES and (x == x.round()).all())

    def __init__(self, x: np.ndarray) -> None:
        self.least = x.min()
        self.V = int(x.max() - self.least) + 1
        self.cells = (x - self.least).astype(np.uint8)

    def value(self, feature: np.ndarray, low: np.ndarray) -> np.ndarray:
        return self.least + low

    def cuts(self, rows: np.ndarray, place: np.ndarray, classes: np.ndarray) -> Iterator[Cuts]:
        """Nodes with about as many classes go together."""
        V, n = self.V, self.cells.shape[1]
        n_classes = np.zeros(place.max() + 1, dtype=int)
        np.maximum.at(n_classes, place, classes + 1)
        nodes = np.argsort(-n_classes, kind="stable")[: np.count_nonzero(n_classes)]
        rank = np.empty(len(n_classes), dtype=int)
        rank[nodes] = np.arange(len(nodes))
        by_node = rank[place].argsort()
        rows, place = rows[by_node], place[by_node]
        ranks, y, start = rank[place], classes[by_node], 0
        while start < len(nodes):
            M = int(n_classes[nodes[start]])
            K = min(max(1, BATCH // (M * V * n)), len(nodes) - start)
            own = slice(*ranks.searchsorted([start, start + K]))
            cells = self.cells[rows[own]] * np.int64(M * K * n) + np.arange(n)
            cells += ((y[own] * K + ranks[own] - start) * n)[:, None]
            below = np.bincount(cells.ravel(), minlength=V * M * K * n).reshape(V, M, K * n)
            for lower, counts_at in pairwise(below):  # now the counts up to each value
                counts_at += lower
            sizes = below.sum(axis=1)
            useful = (sizes > 0) & (sizes < sizes[-1])
            useful[1:] &= sizes[1:] > sizes[:-1]
            column, low = np.divmod(np.flatnonzero(useful.T), V)
            k, feature = np.divmod(column, n)
            left = below.take(low * (M * K * n) + column + np.arange(M)[:, None] * (K * n))
            right = below[-1].take(column, axis=1) - left
            yield Cuts(nodes[start + k], feature, low, left, right)
            start += K
