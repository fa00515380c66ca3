"""A plane through feature space, and the part of it that reaches each node."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.path import Path

from patrec.data.numbers import written
from patrec.data.sample_set import Samples
from patrec.errors import InputError, quoted
from patrec.trees.rules import Threshold
from patrec.trees.splits import Columns
from patrec.trees.tree import Tree
from patrec.views.names import feature_name
from patrec.views.trees.words import is_axis_parallel

FINE = 260  # grid lines each way under an oblique or curved boundary


def chosen_axes(tree: Tree, names: Sequence[str] | None = None) -> tuple[int, ...]:
    """The two features to draw: those named, or those that the tree tests on the most samples."""
    features = tree.data.features
    if names is not None:
        if isinstance(names, str) or len(set(names) & set(features)) != 2 or len(names) != 2:
            raise InputError(f"axes must be two of the features {quoted(', '.join(features), 200)}")
        return tuple(map(features.index, names))
    use = Counter(dict.fromkeys(range(len(features)), 0))
    for node, rule in list(tree.tests.items())[:50]:
        use.update(dict.fromkeys(rule.features, int(tree.counts[node].sum())))
    return tuple(sorted(j for j, _ in use.most_common(2)))


def slabs(tree: Tree, axes: tuple[int, ...]) -> list[tuple[str, int, float, float]]:
    """If just one other feature is tested, by a threshold or two, the ranges that those make.

    Each is its title, the feature, and its ends. A plane in each range shows the tree whole.
    """
    hidden = {rule for rule in tree.tests.values() if set(rule.features) - set(axes)}
    cuts = sorted(
        (rule for rule in hidden if isinstance(rule, Threshold) and not rule.strict),
        key=lambda rule: rule.at,
    )
    if not 0 < len(cuts) == len(hidden) <= 2 or cuts[0].feature != cuts[-1].feature:
        return []
    j, ends = cuts[0].feature, [written(rule.at) for rule in cuts]
    name = feature_name(tree.data, j)
    middle = [f"{low} < {name} ≤ {high}" for low, high in pairwise(ends)]
    titles = [f"{name} ≤ {ends[0]}", *middle, f"{name} > {ends[-1]}"]
    limits = pairwise([-np.inf, *(float(rule.at) for rule in cuts), np.inf])
    return [(title, j, *pair) for title, pair in zip(titles, limits, strict=True)]


def typical(data: Samples, rows: Any = slice(None)) -> np.ndarray:
    """The sample, among these, that is nearest to their middle."""
    x = Columns(data).floats[rows]
    distances = (abs(x - np.median(x, axis=0)) / np.maximum(np.ptp(x, axis=0), 1e-300)).sum(axis=1)
    return data.points[rows][distances.argmin()].copy()


@dataclass(frozen=True)
class Region:
    """The points of a grid that reach one node."""

    xs: np.ndarray
    ys: np.ndarray
    rows: np.ndarray  # the points' numbers, ascending, counted along xs first

    @cached_property
    def _cropped(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The grid lines just around the region, and which of their crossings are inside."""
        j, i = np.divmod(self.rows, len(self.xs))
        left, low = max(i.min() - 1, 0), max(j.min() - 1, 0)
        xs, ys = self.xs[left : i.max() + 2], self.ys[low : j.max() + 2]
        inside = np.zeros((len(ys), len(xs)), dtype=bool)
        inside[j - low, i - left] = True
        return xs, ys, inside

    @cached_property
    def outline(self) -> Path:
        (low, left), (high, right) = (divmod(int(self.rows[i]), len(self.xs)) for i in (0, -1))
        columns = self.rows % len(self.xs)
        full = len(columns) == (high - low + 1) * (right - left + 1)
        if full and columns.min() == left and columns.max() == right:  # a box needs no contour
            x0, x1, y0, y1 = self.xs[left], self.xs[right], self.ys[low], self.ys[high]
            corners = np.array([x0, y0, x1, y0, x1, y1, x0, y1, x0, y0]).reshape(5, 2)
            return Path(corners, Path.unit_rectangle().codes)
        xs, ys, inside = self._cropped
        contours = contour_generator(xs, ys, inside * 1.0, fill_type="ChunkCombinedCode")
        filled: Any = contours.filled(0.5, 2)
        return Path(filled[0][0], filled[1][0])

    def corners(self, size: np.ndarray) -> Iterator[np.ndarray]:
        """The centre of a box of this size, pushed into each corner in turn, where it fits."""
        xs, ys, inside = self._cropped
        if xs[-1] - xs[0] < size[0] or ys[-1] - ys[0] < size[1]:
            return
        for up, across in ((-1, 1), (-1, -1), (1, 1), (1, -1)):
            x, y = across * xs[::across], up * ys[::up]
            free = np.zeros(np.add(inside.shape, 1), dtype=bool)
            free[:-1, :-1] = inside[::up, ::across]
            wide = free[:, :-1] & free[:, np.searchsorted(x, x + size[0])]
            fits = wide[:-1] & wide[np.searchsorted(y, y + size[1])]
            if fits.any():
                j, i = np.unravel_index(fits.argmax(), fits.shape)
                yield (np.array([x[i], y[j]]) + size / 2) * (across, up)


def regions(
    tree: Tree,
    opened: Collection[int],
    axes: tuple[int, ...],
    through: np.ndarray,
    view: np.ndarray,
) -> dict[int, Region]:
    """The region of each node that the tests in `opened` lead to, and of those tests themselves.

    The plane goes through the point `through`. `view` has the limits of each axis as a row.
    """
    categories, rules = Columns(tree.data).categories, [tree.tests[node] for node in opened]
    fine = not all(is_axis_parallel(rule) for rule in rules if set(rule.features) & set(axes))
    lines = []
    for j, (low, high) in zip([*axes, -1], view, strict=False):
        cuts = [float(r.at) for r in rules if isinstance(r, Threshold) and r.feature == j]
        cuts += [i + 0.5 for i in range(len(categories.get(j, ())))]
        beside = np.nextafter.outer(cuts, [-np.inf, np.inf]).ravel()  # so that edges are sharp
        even = np.linspace(low, high, FINE if fine else 2)
        lines.append(np.unique(np.clip(np.concatenate([even, beside]), low, high)))
    grid = np.meshgrid(*lines)
    points = np.tile(through, (grid[0].size, 1))
    for j, values in zip(axes, grid, strict=False):
        points[:, j] = coordinate(categories.get(j), values.ravel())

    found, stack = {}, [(0, np.arange(len(points)))]
    while stack:
        node, rows = stack.pop()
        if not len(rows):
            continue
        found[node] = Region(lines[0], lines[1], rows)
        if node in opened:
            branch = tree.tests[node].route(points, rows)
            stack += [(child, rows[branch == i]) for i, child in enumerate(tree.children[node])]
    return found


def coordinate(categories: list[str] | None, position: Any) -> Any:
    """The value of a feature at a position along its axis."""
    if categories is None:
        return position
    nearest = np.clip(np.round(position), 0, len(categories) - 1).astype(int)
    return np.array(categories, dtype=object)[nearest]
