"""Labelled samples."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from patrec.data.cells import Origin, grid, read_cells
from patrec.data.numbers import fractions, is_exact, written
from patrec.displayed import Displayed
from patrec.errors import InputError, quoted
from patrec.steps import frozen

HAND_SAMPLES, HAND_FEATURES, HAND_DIGITS = 50, 10, 12


@dataclass(frozen=True, eq=False, repr=False)
class Samples(Displayed):
    """N samples with n features. `patrec.samples` makes them."""

    values: np.ndarray  # N × n as given: floats, or objects (Fractions, floats and words)
    targets: np.ndarray  # each sample's class index: 0 for ω1, 1 for ω2, …
    classes: tuple[Any, ...]  # the user's labels, in the order ω1, ω2, …
    features: tuple[str, ...]
    origin: Origin = field(default_factory=Origin)
    notes: tuple[str, ...] = ()  # what the reader took and left out

    def __post_init__(self) -> None:
        frozen(self.values), frozen(self.targets)
        if not self.counts.all():
            i = int(self.counts.argmin())
            raise InputError(f"class ω{i + 1} ({quoted(self.classes[i])}) has no samples")

    def __len__(self) -> int:
        return len(self.targets)

    def __repr__(self) -> str:
        return f"<{len(self)} samples, {len(self.features)} features, {len(self.classes)} classes>"

    @cached_property
    def counts(self) -> np.ndarray:
        """The number of samples in each class."""
        return frozen(np.bincount(self.targets, minlength=len(self.classes)))

    @cached_property
    def categorical(self) -> tuple[bool, ...]:
        """For each feature, whether its values are words."""
        return tuple(isinstance(value, str) for value in self.values[0])

    @cached_property
    def points(self) -> np.ndarray:
        """The N × n coordinates as floats; with categorical features, floats and words."""
        if not any(self.categorical):
            return frozen(self.values.astype(float, copy=False))
        points, numeric = self.values.copy(), ~np.array(self.categorical)
        points[:, numeric] = points[:, numeric].astype(float)
        return frozen(points)

    @cached_property
    def labels(self) -> np.ndarray:
        """Each sample's label, as the user gave it."""
        return frozen(self.label_of(self.targets))

    def label_of(self, targets: np.ndarray) -> np.ndarray:
        """The labels for class indices."""
        mixed = len({type(label) for label in self.classes}) > 1
        return np.array(self.classes, dtype=object if mixed else None)[targets]

    @cached_property
    def numbers(self) -> np.ndarray:
        """What a numeric method computes with: Fractions if hand-sized, otherwise floats."""
        if any(self.categorical):
            j = self.categorical.index(True)
            raise InputError(
                f"{self.origin.cell(0, j)}: {quoted(self.values[0, j])} is a word, and this method"
                " needs numbers. Keep only numeric features, or use a decision tree"
            )
        if len(self) <= HAND_SAMPLES and len(self.features) <= HAND_FEATURES:
            exact = fractions(self.values)
            if all(max(abs(v.numerator), v.denominator) <= 10**HAND_DIGITS for v in exact.flat):
                return frozen(exact)
        return self.points

    @property
    def exact(self) -> bool:
        """Whether numeric methods run on these samples in exact fractions."""
        return is_exact(self.numbers)

    def signs(self, method: str) -> np.ndarray:
        """+1 for each sample of ω1 and −1 for each of ω2, for a two-class `method`."""
        if len(self.classes) != 2:
            raise InputError(
                f"{method} is for two classes, and these samples have {len(self.classes)}."
                f" Choose two: patrec.samples(data, classes={list(self.classes[:2])})"
            )
        return 1 - 2 * self.targets

    def queries(self, points: Any) -> np.ndarray:
        """Checked rows with these samples' features, from one point, many, or other Samples."""
        n = len(self.features)
        if isinstance(points, Samples):
            cells = points.values
        elif set(self.features) <= set(getattr(points, "columns", ())):
            cells = grid(points[list(self.features)])
        else:
            cells = grid(points)
            if cells.size == 0 or (cells.shape == (n, 1) and np.ndim(points) == 1):
                cells = cells.reshape(-1, n)
        if cells.shape[1] != n:
            raise InputError(f"the points have {cells.shape[1]} features, but the samples have {n}")
        return read_cells(cells, Origin(), self.categorical)

    def take(self, rows: Any) -> Self:
        """The samples at these row indices (from 0), at a slice or at a mask."""
        numbers = np.arange(1, len(self) + 1) if self.origin.rows is None else self.origin.rows
        origin = replace(self.origin, rows=np.asarray(numbers)[rows])
        return replace(self, values=self.values[rows], targets=self.targets[rows], origin=origin)

    def select(self, *features: str) -> Self:
        """The same samples with only the named features."""
        if not features:
            raise InputError("choose at least one feature")
        for name in features:
            if name not in self.features:
                known = quoted(", ".join(self.features), 300)
                raise InputError(f"there is no feature {quoted(name)} among {known}")
        kept = [self.features.index(name) for name in features]
        names = self.origin.columns or [str(j + 1) for j in range(len(self.features))]
        origin = replace(self.origin, columns=[names[j] for j in kept])
        return replace(self, values=self.values[:, kept], features=features, origin=origin)

    def split(self, held_out: float = 0.3, seed: int = 0) -> tuple[Self, Self]:
        """A training set and a test set that holds the share `held_out` of every class."""
        if not 0 < held_out < 1:
            raise InputError(f"held_out must be between 0 and 1, not {held_out}")
        shuffled = np.random.default_rng(seed).permutation(len(self))
        test = np.zeros(len(self), dtype=bool)
        for i, count in enumerate(self.counts):
            if count < 2:
                raise InputError(f"class {quoted(self.classes[i])} has too few samples to split")
            members = shuffled[self.targets[shuffled] == i]
            test[members[: np.clip(round(held_out * count), 1, count - 1)]] = True
        return self.take(~test), self.take(test)

    def standardized(self, like: "Samples | None" = None) -> Self:
        """Each feature less its mean, over its standard deviation, both measured on `like`."""
        reference = (self if like is None else like).numbers.astype(float)
        spread = np.where(np.ptp(reference, axis=0) > 0, reference.std(axis=0), 1)
        return replace(self, values=(self.numbers.astype(float) - reference.mean(axis=0)) / spread)

    def notation(self) -> str:
        """The samples in the course's notation, class by class."""
        rows = ["(" + " ".join(map(written, row)) + ")T" for row in self.numbers.tolist()]
        members = (np.flatnonzero(self.targets == i) for i in range(len(self.classes)))
        return "  ".join(
            f"ω{i}: {{{', '.join(rows[j] for j in chosen)}}}" for i, chosen in enumerate(members, 1)
        )
