"""A tree as boxes and branches. One that is too large is folded around the node in focus."""

from collections.abc import Callable, Collection, Sequence
from typing import Any
from unicodedata import east_asian_width

import numpy as np
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure

from patrec.trees.tree import Tree
from patrec.views import style
from patrec.views.geometry import rectangle
from patrec.views.names import has_plain_labels, indexed
from patrec.views.trees import words

LEAF_ROOM, LEVEL_ROOM, WIDEST_LEVEL = 0.42, 0.56, 0.95  # inches
LETTERS = 10.5  # points
LETTER, LINE = 0.078, 0.17  # inches


def width_of(text: str) -> float:
    """Roughly, in inches. A Chinese character is twice as wide as a letter."""
    wide = (east_asian_width(c) in "WF" or c in "mwMW" for c in text)
    return LETTER * (len(text) + 0.9 * sum(wide))


def fitted(text: str, room: float) -> str:
    """The text on one line, cut short if it is wider than `room` inches."""
    text = " ".join(text[:200].split())
    if width_of(text) <= room:
        return text
    while len(text) > 1 and width_of(text + "…") > room:
        text = text[:-1]
    return text + "…"


def ancestry(tree: Tree, node: int) -> list[int]:
    """The nodes from the root down to this one."""
    nodes = [node]
    while nodes[-1]:
        nodes.append(tree.parents[nodes[-1]])
    return nodes[::-1]


def unfolded(
    tree: Tree, known: Collection[int], focus: int, leaves: int, levels: int
) -> dict[int, Sequence[int]]:
    """The nodes to draw, each with its drawn children: the way to `focus`, then the top levels."""
    way = ancestry(tree, focus)[-min(levels + (focus not in known), leaves - 1) :]
    shown: dict[int, Sequence[int]] = {way[0]: ()}
    queue, ends = list(way), 1
    for node in queue:
        children: Sequence[int] = tree.children[node]
        if node not in known or shown[node] or tree.levels[node] - tree.levels[way[0]] >= levels:
            continue
        if node in way and len(children) > max(2, leaves - ends + 1):
            children = sorted(sorted(children, key=lambda c: c not in way)[: max(2, leaves - ends)])
        if node in way or ends + len(children) - 1 <= leaves:
            shown |= {node: children} | dict.fromkeys(children, ())
            ends += len(children) - 1
            queue += children
    return shown


class Diagram:
    """Its axes are measured in inches. A `bare` one has only dots and branches."""

    def __init__(
        self, figure: Figure, place: style.Rectangle, mark: Callable[[Any], Any], bare: bool = False
    ) -> None:
        self.ax = ax = figure.add_axes(place)
        self.width, self.height = figure.get_size_inches() * place[2:]
        ax.set(xlim=(0, self.width), ylim=(0, self.height))
        ax.set_axis_off()
        self.bare, self._mark = bare, mark
        self.branches = mark(ax.add_collection(LineCollection([], zorder=1, clip_on=False)))
        self.boxes = mark(ax.add_collection(PolyCollection([], zorder=2, clip_on=False)))
        self.labels = mark(style.Labels(ax, LETTERS))
        self.notes = mark(style.Labels(ax, LETTERS - 1, facecolors="#555555"))
        self.places: dict[int, np.ndarray] = {}
        self.shown: dict[int, Sequence[int]] = {}

    def draw(
        self,
        tree: Tree,
        known: Collection[int] | None = None,
        lit: Sequence[int] = (),
        levels: int = 0,
    ) -> None:
        """The tree with only the tests in `known` made, and the nodes in `lit` marked.

        With `levels`, there is room for that many, so that trees side by side share a scale.
        """
        known = tree.tests if known is None else known
        scale = 0.25 if self.bare else 1
        most = (
            int(self.width / LEAF_ROOM / scale),
            int((self.height - 0.6 * scale) / LEVEL_ROOM / scale),
        )
        self.shown = unfolded(tree, known, lit[-1] if lit else 0, *most)
        self._lay_out(tree, min(levels, most[1]))
        self._boxes: list[tuple[np.ndarray, Any, str, float]] = []
        self._labels: list[tuple[Any, str]] = []
        self._notes: list[tuple[Any, str]] = []
        segments, on_the_way = [], []
        for node, children in self.shown.items():
            self._node(tree, node, node in known, node in lit)
            for child in children:
                segments.append([self.places[node], self.places[child]])
                on_the_way.append(node in lit and child in lit)
            if children and not self.bare:
                self._answers(tree, node)
        self.branches.set(
            segments=segments,
            color=[style.ACCENT if on else style.GREY for on in on_the_way],
            linewidth=[4 if on else 1.3 for on in on_the_way] or 1,
        )
        corners, faces, edges, widths = zip(*self._boxes, strict=True)
        self.boxes.set(verts=corners, facecolor=faces, edgecolor=edges, linewidth=widths)
        for artist, texts in ((self.labels, self._labels), (self.notes, self._notes)):
            artist.put([place for place, _ in texts], [text for _, text in texts])

    def _lay_out(self, tree: Tree, levels: int) -> None:
        top = next(iter(self.shown))
        ends, stack = [], [top]
        while stack:
            node = stack.pop()
            stack += reversed(self.shown[node])
            ends += [] if self.shown[node] else [node]
        slot = min(self.width / len(ends), 1.3)
        x = {node: self.width / 2 + slot * (i - (len(ends) - 1) / 2) for i, node in enumerate(ends)}
        for node in sorted(self.shown, reverse=True):
            if children := self.shown[node]:
                x[node] = (x[children[0]] + x[children[-1]]) / 2
        level = {node: tree.levels[node] - tree.levels[top] for node in x}
        margin = 0.08 if self.bare else 0.33
        drop = min((self.height - 2 * margin) / max(*level.values(), levels, 1), WIDEST_LEVEL)
        self.places = {n: np.array([x[n], self.height - margin - drop * level[n]]) for n in x}
        self._room = {}
        for n in x:  # a test may spread into the room that a leaf beside it does not need
            beside = [m for m in x if m != n and level[m] == level[n]]
            gaps = [
                2 * abs(x[m] - x[n]) - slot if n not in ends and m in ends else abs(x[m] - x[n])
                for m in beside
            ]
            self._room[n] = min([*gaps, 2 * x[n], 2 * (self.width - x[n])]) - 0.06

    def _node(self, tree: Tree, node: int, known: bool, lit: bool) -> None:
        place, room, name = self.places[node], self._room[node], words.node_name(tree, node)
        face: Any = "white"
        edge = style.INK
        if node not in tree.tests:
            i = tree.target(node)
            face, edge = tint(i, 1 if self.bare else 0.3), style.colour(i)
            label = str(tree.data.classes[i])
            named = not has_plain_labels(tree.data) and width_of(label) <= room - 0.1
            lines = [fitted(label, room) if named else indexed("ω", i + 1)]
        elif self.shown[node]:
            lines = _wrapped(words.question(tree.tests[node], tree.data, words.short), room - 0.1)
        else:
            face, edge, lines = style.FAINT, style.GREY, ["⋯" if known else "?"]
        half = np.array([max(map(width_of, lines)) / 2 + 0.08, LINE * len(lines) / 2 + 0.05])
        half = np.array([0.045, 0.045]) if self.bare else half
        look = (style.ACCENT, 3.0) if lit else (edge, 1.2)
        self._boxes.append((rectangle(place - half, place + half), face, *look))
        if self.bare:
            return
        for i, line in enumerate(lines):
            self._labels.append((place + np.array([0, LINE * ((len(lines) - 1) / 2 - i)]), line))
        if not self.shown[node]:
            self._notes.append((place - (0, half[1] + 0.1), name))
        elif node == next(iter(self.shown)):
            above = f"{name}, under {tree.levels[node]:,} more" if node else name
            self._notes.append((place + np.array([0, half[1] + 0.1]), above))
        else:
            outwards = 1 if place[0] > self.places[tree.parents[node]][0] else -1
            self._notes.append((place + np.array([outwards * 0.16, half[1] + 0.1]), name))

    def _answers(self, tree: Tree, node: int) -> None:
        """Words on the branches: of every many-way test, and of the top one."""
        rule, children = tree.tests[node], self.shown[node]
        many = words.is_multiway(rule)
        if not many and node != next(iter(self.shown)):
            return
        answers = dict(zip(tree.children[node], words.answers(rule), strict=True))
        room = np.diff([self.places[child][0] for child in children]).min() * 0.6
        for child in children:
            share, text = 0.58 if many else 0.5, fitted(answers[child], max(room, 0.3))
            place = (1 - share) * self.places[node] + share * self.places[child]
            half = np.array([width_of(text) / 2 + 0.02, 0.07])
            self._boxes.insert(0, (rectangle(place - half, place + half), "white", "white", 0))
            self._notes.append((place, text))


def tint(i: int, strength: float = 0.17) -> tuple[float, ...]:
    """A class's colour, mixed with white."""
    return tuple(1 - strength * (1 - part / 255) for part in bytes.fromhex(style.colour(i)[1:]))


def _wrapped(text: str, room: float) -> list[str]:
    """A question on one line, or on two with the comparison below."""
    cut = max(text.rfind(f" {sign} ") for sign in "≤<≥=")
    if width_of(text) <= min(room, 1.5) or cut < 0:
        return [fitted(text, room)]
    return [fitted(text[:cut], room), fitted(text[cut + 1 :], room)]
