"""A tree's regions, with the samples on them."""

from collections.abc import Callable, Collection
from itertools import islice
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection

from patrec.data.sample_set import Samples
from patrec.trees.splits import Columns
from patrec.trees.tree import Tree
from patrec.views import style
from patrec.views.names import feature_name
from patrec.views.sample_plot import SamplePlot, drawn_rows, flat, frame
from patrec.views.trees import plane, words
from patrec.views.trees.diagram import ancestry, fitted, tint

MOST_TESTS = 100  # that are drawn, besides those on the way to the node in focus
LABEL = np.array([0.27, 0.22])  # inches


class Partition:
    """`axes` are the features drawn. The others are held at the values of a point."""

    def __init__(
        self, ax: Axes, data: Samples, axes: tuple[int, ...], mark: Callable[[Any], Any]
    ) -> None:
        self.ax, self.axes, self.categories = ax, axes, Columns(data).categories
        self.regions: dict[int, plane.Region] = {}
        self._computed_for: object = None
        frame(ax, self.positions(data), same_units=False)
        for j, axis in zip(axes, (ax.xaxis, ax.yaxis), strict=False):
            axis.set_label_text(fitted(feature_name(data, j), 3), **style.lettering())
            if values := self.categories.get(j):
                axis.set_view_interval(-0.5, len(values) - 0.5, ignore=True)
                ticks = range(0, len(values), 1 + len(values) // 7)
                room = 0.55 if axis is ax.yaxis else 2.8 / len(ticks)
                names = [fitted(values[i], room * 1.2) for i in ticks]
                turn = 90 * (axis is ax.yaxis and len(ticks) < 5)
                look = style.lettering(fontsize=10, rotation=turn, va="center" if turn else "top")
                axis.set_ticks(
                    ticks, [fitted(values[i], 0.8) for i in ticks] if turn else names, **look
                )
        if len(axes) == 1:
            ax.set_yticks([])
        fills = PathCollection([], edgecolors="#555555", linewidths=1.1, zorder=1)
        lit = PathCollection([], facecolors="none", edgecolors=style.ACCENT, linewidths=4, zorder=3)
        self.fills, self.lit = (mark(ax.add_collection(one, False)) for one in (fills, lit))
        self.elsewhere = mark(ax.plot([], [], ".", color=style.GREY, ms=4, zorder=2)[0])
        self.samples = SamplePlot(ax, data, mark)
        self.names = mark(style.Labels(ax, 10, facecolors="#444444"))

    def positions(self, data: Samples) -> np.ndarray:
        """Where the samples are drawn. Those in one category are spread a little."""
        positions = Columns(data).floats[:, self.axes]
        for i, j in enumerate(self.axes):
            if j in self.categories:
                positions[:, i] += np.random.default_rng(i).uniform(-0.3, 0.3, len(data))
        return flat(positions)

    def position(self, point: np.ndarray) -> np.ndarray:
        """Where any one point is drawn. A category that the samples lack is drawn nowhere."""
        place = np.zeros(2)
        for i, j in enumerate(self.axes):
            values = self.categories.get(j)
            known = values is None or point[j] in values
            place[i] = (
                np.nan if not known else point[j] if values is None else values.index(point[j])
            )
        return place

    def draw(
        self,
        tree: Tree,
        through: np.ndarray | None = None,
        known: Collection[int] | None = None,
        lit: int | None = None,
        named: Collection[int] = (),
        present: np.ndarray | None = None,
    ) -> None:
        """The regions after the tests in `known`, with that of `lit` outlined.

        Samples outside the mask `present` are in another part of space, and become small dots.
        """
        known = tree.tests if known is None else known
        through = tree.data.points[0] if through is None else through
        way = [node for node in ancestry(tree, lit or 0) if node in known]
        opened = {*islice(known, MOST_TESTS), *way}
        self._compute(tree, opened, through)
        ends = [node for node in self.regions if node not in opened]
        self.fills.set_paths([self._outline(node) for node in ends])
        self.fills.set_facecolor(
            ["#f4f4f4" if node in tree.tests else tint(tree.target(node)) for node in ends]
        )
        self.lit.set_paths([self._outline(lit)] if lit is not None and lit in self.regions else [])

        size = LABEL * self.ax.viewLim.size / self.ax.bbox.size * self.ax.figure.dpi
        corners = {node: self.regions[node].corner(size) for node in named if node in self.regions}
        places = {node: place for node, place in corners.items() if place is not None}
        self.names.put(list(places.values()), [words.node_name(tree, node) for node in places])

        positions, targets = self.positions(tree.data), tree.data.targets
        present = np.ones(len(targets), dtype=bool) if present is None else present
        self.samples.put(positions[present], targets[present])
        self.samples.numbers.set_visible(False)
        self.elsewhere.set_data(*positions[~present][drawn_rows(int((~present).sum()))].T)

    def _compute(self, tree: Tree, opened: set[int], through: np.ndarray) -> None:
        held = [value for j, value in enumerate(through.tolist()) if j not in self.axes]
        if self._computed_for != (key := (id(tree), opened, held)):
            view = self.ax.viewLim.get_points().T
            self.regions = plane.regions(tree, opened, self.axes, through, view)
            self._computed_for, self._tree, self._outlines = key, tree, dict[int, Any]()

    def _outline(self, node: int) -> Any:
        if node not in self._outlines:
            self._outlines[node] = self.regions[node].outline()
        return self._outlines[node]
