"""Presenting samples round and round, skipping quickly over those that need no correction."""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from patrec.data.numbers import is_exact
from patrec.linear.increment import (
    ROUNDING,
    batch_increment,
    class_increment,
    denoised,
    fixed_increment,
    product,
)
from patrec.progress import progress
from patrec.run import Stop
from patrec.steps import Replay

FIRST_BLOCK = 64


class Presentation(ABC):
    """One form of the perceptron: what is presented at position i of a pass, and the response."""

    def __init__(self, X: np.ndarray, C: Any) -> None:
        self.X, self.C, self.length = X, C, len(X)
        self.floats = X.astype(float, copy=False)
        self.doubt = 4 * ROUNDING * max(self.floats.max(), -self.floats.min())

    def update(self, w: np.ndarray, i: int) -> np.ndarray:
        """The weights after position i. One that has cancelled is 0, in floats too."""
        moved = self.rule(w, i)
        return moved if moved is w or is_exact(w) else denoised(moved, abs(w))

    @abstractmethod
    def rule(self, w: np.ndarray, i: int) -> np.ndarray:
        """The rule's response to position i."""

    @abstractmethod
    def margins(self, w: np.ndarray, block: slice) -> np.ndarray:
        """Roughly, in floats, how far each position of a block is from needing a correction."""

    def value(self, w: np.ndarray, i: int) -> Any:
        return product(w, self.X[i])

    def state(self, w: np.ndarray) -> list[Any]:
        """All that the rest of the run depends on."""
        return w.ravel().tolist()

    def last_step(self, last_correction: int) -> int:
        """The run ends after a whole pass, from first sample to last, without a correction."""
        return (-(-last_correction // self.length) + 1) * self.length

    def next_correction(self, w: np.ndarray, start: int) -> tuple[int, np.ndarray]:
        """The first position from `start` at which the rule responds, and the new weights."""
        floats, size = w.astype(float, copy=False), FIRST_BLOCK
        doubt = self.doubt * abs(floats).sum()
        while start < self.length:
            for i in (self.margins(floats, slice(start, start + size)) <= doubt).nonzero()[0]:
                if (moved := self.update(w, start + i)) is not w:
                    return start + int(i), moved
            start, size = start + size, 4 * size
        return self.length, w


class TwoClasses(Presentation):
    def rule(self, w: np.ndarray, i: int) -> np.ndarray:
        return fixed_increment(w, self.X[i], self.C)

    def margins(self, w: np.ndarray, block: slice) -> np.ndarray:
        return self.floats[block] @ w


class Batch(Presentation):
    """A pass is a single step."""

    def __init__(self, X: np.ndarray, C: Any) -> None:
        super().__init__(X, C)
        self.length = 1

    def rule(self, w: np.ndarray, i: int) -> np.ndarray:
        return batch_increment(w, self.X, self.C)

    def margins(self, w: np.ndarray, block: slice) -> np.ndarray:
        return np.zeros(1)

    def value(self, w: np.ndarray, i: int) -> Any:
        return product(self.X, w)


class ManyClasses(Presentation):
    def __init__(self, X: np.ndarray, C: Any, targets: np.ndarray, balanced: bool) -> None:
        super().__init__(X, C)
        self.targets, self.balanced = targets, balanced

    def rule(self, w: np.ndarray, i: int) -> np.ndarray:
        return class_increment(w, self.X[i], self.targets[i], self.C, self.balanced)

    def margins(self, w: np.ndarray, block: slice) -> np.ndarray:
        d = self.floats[block] @ w.T
        own = np.arange(len(d)), self.targets[block]
        own_d, d[own] = d[own], -np.inf
        return own_d - d.max(axis=1)

    def state(self, w: np.ndarray) -> list[Any]:
        """Only differences between the classes' weights matter; all can drift together."""
        return super().state(w - w[0])

    def last_step(self, last_correction: int) -> int:
        """The run ends after N samples in a row need no correction."""
        return last_correction + self.length


class History(NamedTuple):
    length: int
    stop: Stop
    corrections: Sequence[int]  # step numbers
    weights: Sequence[np.ndarray]  # w(1), and then w after each correction
    cycle_start: int | None = None


def present(form: Presentation, w: np.ndarray, limit: int) -> History:
    """Go round until the form's stopping rule holds, a pass repeats, or `limit` steps are done."""
    corrections = array("q")
    weights: Replay[np.ndarray] = Replay(
        lambda w, done: form.update(w, (corrections[done] - 1) % form.length), w.size
    )
    weights.append(w)
    seen: dict[
        int, int
    ] = {}  # a hash of the state at the start of a pass → the corrections made by then
    starts = range(0, limit, form.length)
    for before in progress(starts, "perceptron passes", len(starts)):
        made = len(corrections)
        state = form.state(w)
        earlier = seen.setdefault(hash(str(state)), made)
        if earlier != made and form.state(weights[earlier]) == state:
            repeated = (corrections[earlier] - 1) // form.length * form.length + 1
            return History(before, "cycle", corrections, weights, repeated)
        for i, w in _corrections_in_a_pass(form, w, limit - before):  # noqa: B020
            corrections.append(before + i + 1)
            weights.append(w)
        end = form.last_step(corrections[-1] if corrections else 0)
        if len(corrections) == made and end <= limit:
            return History(end, "solved", corrections, weights)
    return History(limit, "step limit", corrections, weights)


def _corrections_in_a_pass(
    form: Presentation, w: np.ndarray, most_steps: int
) -> Iterator[tuple[int, np.ndarray]]:
    i, w = form.next_correction(w, 0)
    while i < min(form.length, most_steps):
        yield i, w
        i, w = form.next_correction(w, i + 1)
