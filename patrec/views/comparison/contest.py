"""`patrec.compare`: every method trained on the same samples and tested on the same others."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import patrec
from patrec.data.numbers import number, whole_number
from patrec.data.sample_set import Samples
from patrec.errors import InputError
from patrec.linear.ho_kashyap import HoKashyapRun
from patrec.linear.perceptron import PerceptronRun
from patrec.potentials.bases import Series
from patrec.progress import progress
from patrec.run import Run
from patrec.trees.tree_run import TreeRun, depth_limit
from patrec.views import markup
from patrec.views.names import counted

MOST_SAMPLES, HELD_OUT = 20_000, 0.3
PASSES, HO_KASHYAP_STEPS, TREE_SECONDS = 50, 1000, 5
Method = Callable[[Samples], Run]


@dataclass(frozen=True, eq=False)
class Entry:
    """How one method did. If it cannot take these samples, `refusal` says why."""

    name: str
    run: Any = None
    training_errors: int = 0
    held_out_errors: int = 0
    refusal: str = ""

    @property
    def size(self) -> str:
        """What must be stored in order to classify."""
        run = self.run
        if isinstance(run, HoKashyapRun | PerceptronRun):
            return counted(run.w.size, "weight")
        if isinstance(run, TreeRun):
            return counted(run.tree.n_nodes, "node")
        if isinstance(run.kernel, Series):
            return counted(run.C.size, "weight")
        return counted(run.stored, "sample")


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """`comparison["Ho-Kashyap"]` is that method's entry. `train` and `test` are not scaled."""

    data: Samples
    settings: dict[str, Any]
    train: Samples
    test: Samples | None
    entries: tuple[Entry, ...] = ()

    def __getitem__(self, name: str) -> Entry:
        return {entry.name: entry for entry in self.entries}[name]

    def rerun(self, data: Samples | None = None, **changes: Any) -> "Comparison":
        return compare(self.data if data is None else data, **(self.settings | changes))

    @property
    def is_scaled(self) -> bool:
        return self.settings["scale"] and not any(self.data.categorical)

    @property
    def refusals(self) -> list[str]:
        """Each reason why some method could not run."""
        return list(dict.fromkeys(entry.refusal for entry in self.entries if entry.refusal))

    def as_seen(self, data: Samples) -> Samples:
        """Samples in the units in which the methods were trained."""
        return data.standardized(like=self.train) if self.is_scaled else data

    def picture(self) -> Any:
        """A panel for each method."""
        from patrec.views.comparison.bench import ComparisonScene

        return patrec.picture(ComparisonScene(self))

    def table(self) -> str:
        """The results in Markdown."""

        def row(entry: Entry) -> list[str]:
            if entry.refusal:
                return [entry.name, *"–––", "cannot run"]
            wrong = entry.held_out_errors
            held_out = f"{wrong:,} ({wrong / len(self.test):.0%})" if self.test else "–"
            return [entry.name, f"{entry.training_errors:,}", held_out, entry.size, entry.run.stop]

        sizes = (
            f"{counted(len(self.train), 'training sample')} and {len(self.test or ()):,} held out"
        )
        header = ["method", "training errors", "held-out errors", "size", "stop"]
        return markup.paragraphs(
            f"**{sizes}{', standardised' * self.is_scaled}.**",
            markup.grid(header, map(row, self.entries)),
            *map(markup.text, self.refusals),
        )

    def _repr_markdown_(self) -> str:
        return self.table()

    def __repr__(self) -> str:
        return f"<comparison of {len(self.entries)} methods on {len(self.data)} samples>"


def methods(alpha: Any, degree: int, max_depth: int | None) -> dict[str, Method]:
    """The contestants. Those that may never end get 50 passes, or 1,000 steps."""
    hermite, gaussian = patrec.Hermite(degree, total=True), patrec.Gaussian(alpha)
    return {
        "perceptron": lambda d: patrec.perceptron(d, balanced=True, max_steps=PASSES * len(d)),
        "Ho-Kashyap": lambda d: patrec.ho_kashyap(d, max_steps=HO_KASHYAP_STEPS),
        "Hermite": lambda d: patrec.potential(d, hermite, max_steps=PASSES * len(d)),
        "Gaussian": lambda d: patrec.potential(d, gaussian, max_steps=PASSES * len(d)),
        "greedy tree": patrec.grow_tree,
        "optimal tree": lambda d: patrec.optimal_tree(d, "errors", max_depth, TREE_SECONDS),
    }


def compare(
    data: Any,
    held_out: Any = HELD_OUT,
    seed: int = 0,
    scale: bool = False,
    alpha: Any = 1,
    degree: int = 2,
    max_depth: int | None = 2,
) -> Comparison:
    """Hold out a share of each class, shuffle the rest, train every method, and count the errors.

    `scale` standardises the features by the training samples. `alpha` is the Gaussian's, `degree`
    the Hermite terms' total degree and `max_depth` the optimal tree's. Lesson 09 shows the use.
    """
    data, share = patrec.samples(data), float(number(held_out, "held_out"))
    if len(data) > MOST_SAMPLES:
        raise InputError(
            f"{len(data):,} samples are too many to compare: the limit is {MOST_SAMPLES:,}."
            " Take a part of them, such as data.take(slice(0, None, 10))"
        )
    seed, max_depth = whole_number(seed, "seed", 0, 10**9), depth_limit(max_depth)
    train, test = data.split(share, seed) if share else (data, None)
    # Files are often sorted by class, and a run that is cut off remembers its last samples best.
    train = train.take(np.random.default_rng(seed).permutation(len(train))) if share else train
    settings = {"held_out": held_out, "seed": seed, "scale": bool(scale), "alpha": alpha}
    result = Comparison(data, settings | {"degree": degree, "max_depth": max_depth}, train, test)
    seen = result.as_seen(train), test and result.as_seen(test)
    contestants = progress(methods(alpha, degree, max_depth).items(), "methods", 6)
    return replace(result, entries=tuple(_entry(*pair, *seen) for pair in contestants))


def _entry(name: str, method: Method, train: Samples, test: Samples | None) -> Entry:
    if any(train.categorical) and "tree" not in name:
        return Entry(name, refusal="Some features are words, which only trees can use")
    if name == "Ho-Kashyap" and len(train.classes) > 2:
        return Entry(name, refusal="Ho-Kashyap is for two classes")
    try:
        run = method(train)
        return Entry(name, run, run.errors(), run.errors(test) if test else 0)
    except InputError as error:
        return Entry(name, refusal=f"{name}: {error}")
