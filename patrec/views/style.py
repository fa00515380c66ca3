"""The look of every picture. It is set on each artist, so matplotlib's settings stay untouched."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any

import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import IdentityTransform

# Okabe and Ito's colours, which colour-blind readers can tell apart, and three more
COLOURS = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#333333"),
    *("#882255", "#999933", "#332288"),
)
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*", "<", ">", "h")
INK, GREY, FAINT, ACCENT = "#1a1a1a", "#8a8a8a", "#e4e4e4", "#E69F00"
FONT_SIZE, DPI = 12.5, 100
CJK_FONTS = (
    *("Microsoft YaHei", "SimHei", "PingFang SC", "Hiragino Sans GB", "Heiti SC"),
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "Source Han Sans SC", "WenQuanYi Micro Hei"),
    *("WenQuanYi Zen Hei", "Arial Unicode MS"),
)

Rectangle = tuple[float, float, float, float]  # left, bottom, width, height, as shares of a figure


def colour(i: int) -> str:
    """The colour of the class with index i."""
    return COLOURS[i % len(COLOURS)]


def marker(i: int) -> str:
    """The shape of the class with index i."""
    return MARKERS[i % len(MARKERS)]


@cache
def font_family() -> list[str]:
    """DejaVu Sans, and for the characters that it lacks the system's Chinese font, if any."""
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return ["DejaVu Sans", *[name for name in CJK_FONTS if name in installed][:1]]


def lettering(**changes: Any) -> dict[str, Any]:
    """Keywords for any matplotlib text. Chinese is drawn, and $ stays a dollar sign."""
    usual = {"fontfamily": font_family(), "fontsize": FONT_SIZE, "color": INK, "parse_math": False}
    return usual | changes


def new_figure(width: float = 7.6, height: float = 4.2, **options: Any) -> Figure:
    """A white figure, so that it reads on a dark page too, unknown to pyplot."""
    figure = Figure((width, height), dpi=DPI, facecolor="white", **{"layout": "none", **options})
    FigureCanvasAgg(figure)
    return figure


def dress(ax: Axes, title: str = "", xlabel: str = "", ylabel: str = "", ticks: int = 5) -> Axes:
    """Give axes the course's look. `ticks` is the most on either axis."""
    ax.set_facecolor("white")
    ax.set_title(title, y=1, **lettering())
    ax.set_xlabel(xlabel, **lettering())
    ax.set_ylabel(ylabel, **lettering())
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(GREY)
    ax.tick_params(
        labelsize=FONT_SIZE - 1.5, color=GREY, labelcolor=INK, labelfontfamily=font_family()
    )
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 5, 10], integer=True))
    return ax


def add_axes(figure: Figure, rectangle: Rectangle, **labels: Any) -> Axes:
    """Dressed axes at a fixed place."""
    return dress(figure.add_axes(rectangle), **labels)


def legend(ax: Axes, *entries: Any, **options: Any) -> Any:
    """A legend in which users' names stay text."""
    font = {"family": font_family(), "size": FONT_SIZE - 1.5}
    usual = {"prop": font, "labelcolor": INK, "facecolor": "white", "edgecolor": FAINT}
    made = ax.legend(*entries, **(usual | {"handletextpad": 0.3, "columnspacing": 0.9} | options))
    for text in made.findobj(Text):
        text.set_parse_math(False)
    return made


def round_up(value: float) -> float:
    """The least of 1, 2, 5, 10, 20, … (or a tenth of them, and so on) that is at least `value`."""
    power = 10 ** np.floor(np.log10(value)) if value > 0 else 1
    return float(next(m * power for m in (1, 2, 5, 10) if m * power >= value * (1 - 1e-9)))


@lru_cache(maxsize=2000)
def advance(text: str) -> float:
    """How far this text moves the pen, as a share of the type size."""
    font = font_manager.FontProperties(family=font_family(), size=100)
    around, bars = (
        text_to_path.get_text_width_height_descent(between, font, False)[0]
        for between in (f"|{text}|", "||")
    )
    return (around - bars) / 100


@lru_cache(maxsize=2000)
def _shape(text: str) -> tuple[np.ndarray, np.ndarray]:
    """The vertices and path codes of a text in type of size 1."""
    font = font_manager.FontProperties(family=font_family())
    vertices, codes = text_to_path.get_text_path(font, text)
    return np.array(vertices) / text_to_path.FONT_SCALE, np.array(codes, Path.code_type)


@lru_cache(maxsize=2000)
def _outline(text: str, size: float, align: float, shift: tuple[float, float]) -> Path:
    """Numbers change from step to step, so they are put together from the shapes of digits."""
    pieces = re.split("([0-9₀-₉])", text)
    pen = accumulate(map(advance, pieces), initial=0.0)
    shapes, codes = zip(*map(_shape, pieces), strict=True)
    vertices = np.concatenate(
        [np.add(one, (x, -0.36)) for one, x in zip(shapes, pen, strict=False)]
    )
    vertices[:, 0] -= align * vertices[:, 0].max(initial=0)
    return Path(size * vertices + shift, np.concatenate(codes) if len(vertices) else None)


class Labels(PathCollection):
    """Many short one-line texts at data positions, drawn far sooner than as Text artists."""

    def __init__(
        self,
        ax: Axes,
        size: float = FONT_SIZE - 1.5,
        shift: tuple[float, float] = (0, 0),  # in points
        align: float = 0.5,  # 0 left, 0.5 centre, 1 right
        **options: Any,
    ) -> None:
        usual = {"facecolors": INK, "linewidths": 0, "zorder": 6, "clip_on": False}
        super().__init__(
            [], [1], offsets=np.empty((0, 2)), offset_transform=ax.transData, **(usual | options)
        )
        self.set_transform(IdentityTransform())
        self._letters = size, align, shift
        self.texts: list[str] = []
        ax.add_collection(self, autolim=False)

    def put(self, positions: Any, texts: Sequence[str]) -> None:
        self.texts = list(texts)
        self.set_paths([_outline(text, *self._letters) for text in texts])
        self.set_offsets(np.reshape(positions, (-1, 2)))


class RimmedLabels(Labels):
    """With a white rim, so that a line through them leaves them legible."""

    def __init__(self, ax: Axes, **options: Any) -> None:
        super().__init__(ax, edgecolors="white", joinstyle="round", **options)

    def draw(self, renderer: Any) -> None:
        for rim in (2.6, 0) if self.texts else ():
            self.set_linewidth(rim)
            super().draw(renderer)
