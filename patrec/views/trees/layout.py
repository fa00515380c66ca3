"""How wide a text is, which nodes of a large tree are drawn, and where they stand."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

import numpy as np

from patrec.trees.tree import Tree
from patrec.views import style

LETTERS = 10.5  # points, before any zoom
LEAF, WIDEST_LEVEL, MARGIN = 0.36, 1.7, 0.38  # inches; the first and last before any zoom
MOST_ZOOM, MOST_STRETCH = 2.0, 2.5

Shown = dict[int, Sequence[int]]  # the nodes to draw, each with its drawn children


@lru_cache(maxsize=2000)
def width_of(text: str, size: float = LETTERS) -> float:
    """In inches, for letters of this many points."""
    return size / 72 * sum(map(style.advance, text))


def fitted(text: str, room: float, size: float = LETTERS) -> str:
    """The text on one line, cut short if it is wider than `room` inches."""
    text = " ".join(text[:100].split())
    if width_of(text, size) <= room:
        return text
    while len(text) > 1 and width_of(text + "…", size) > room:
        text = text[:-1]
    return text + "…"


def ancestry(tree: Tree, node: int) -> list[int]:
    """The nodes from the root down to this one."""
    nodes = [node]
    while nodes[-1]:
        nodes.append(tree.parents[nodes[-1]])
    return nodes[::-1]


def unfolded(tree: Tree, known: Collection[int], focus: int, leaves: int, levels: int) -> Shown:
    """As much as has room: first the way to `focus`, then the top levels."""
    way = ancestry(tree, focus)[-min(levels + (focus not in known), leaves - 1) :]
    shown: Shown = {way[0]: ()}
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


def packed(shown: Shown, widths: Mapping[int, float], node: int) -> tuple[dict[int, float], list]:
    """A subtree's nodes as close as their widths allow, with its root at 0.

    The result is their places, and the left and right edge of each level.
    """
    own = [-widths[node] / 2, widths[node] / 2]
    if not shown[node]:
        return {node: 0}, [own, [-LEAF / 2, LEAF / 2]]  # a leaf's name stands under it
    x: dict[int, float] = {}
    edges: list = []
    for child in shown[node]:
        places, new = packed(shown, widths, child)
        shift = max((old[1] - left for old, (left, _) in zip(edges, new, strict=False)), default=0)
        x |= {n: place + shift for n, place in places.items()}
        edges += [[left + shift, 0] for left, _ in new[len(edges) :]]
        for old, (_, right) in zip(edges, new, strict=False):
            old[1] = right + shift
    middle = x[shown[node][-1]] / 2
    below = [[left - middle, right - middle] for left, right in edges]
    return {node: 0} | {n: place - middle for n, place in x.items()}, [own, *below]


class Layout:
    """The nodes of `shown`, as large as a panel of `size` inches allows, in units of `zoom` inches.

    Each level needs the height `drop`. With `levels` there is room for at least that many, so
    that trees side by side can share a scale.
    """

    def __init__(
        self,
        tree: Tree,
        shown: Shown,
        widths: Mapping[int, float],
        drop: float,
        size: np.ndarray,
        levels: int = 1,
        most_zoom: float = MOST_ZOOM,
    ) -> None:
        self.shown, self.top = shown, next(iter(shown))
        x, edges = packed(shown, widths, self.top)
        level = {node: tree.levels[node] - tree.levels[self.top] for node in x}
        levels, natural = max(levels, *level.values()), max(map(max, edges)) - min(map(min, edges))
        across, down = size[0] / natural, size[1] / (levels * drop + 2 * MARGIN)
        self.zoom, self.is_wide = min(across, down, most_zoom), across < down
        width, height = size / self.zoom
        span = max(max(x.values()) - min(x.values()), LEAF)
        stretch = min(1 + (width - natural) / span, MOST_STRETCH)
        ends = [stretch * x[n] + side * widths[n] / 2 for n in x for side in (-1, 1)]
        root = (width - min(ends) - max(ends)) / 2
        drop = min((height - 2 * MARGIN) / levels, WIDEST_LEVEL / self.zoom)
        places = [(root + stretch * x[n], height - MARGIN - drop * level[n]) for n in x]
        self.places = dict(zip(x, np.array(places), strict=True))
