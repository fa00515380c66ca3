"""The method of potential functions, of either type and for any number of classes."""

from collections.abc import Callable
from typing import Any

import numpy as np

from patrec.data.reading import samples
from patrec.potentials.obstacles import Obstacle, find_obstacle
from patrec.potentials.own import as_kernel
from patrec.potentials.result import PotentialRun, Step
from patrec.potentials.rule import class_corrections, correction
from patrec.potentials.tally import Tally
from patrec.progress import progress
from patrec.run import Stop, presentation_order, step_limit
from patrec.steps import Computed, frozen

DEFAULT_STEPS, DEFAULT_PASSES = 100_000, 100
SLOW_SUMS = 5000  # so many sums in exact arithmetic take seconds
# After so many passes, or so many corrections, look for a proof that the run cannot end.
PATIENT_PASSES, PATIENT_CORRECTIONS = 5, 2000

Corrections = dict[int, Any]  # step number → r, for the steps at which it is not 0


def potential(
    data: Any, kernel: Any, order: Any = None, max_steps: int | None = None
) -> PotentialRun:
    """Present the samples in turn. Each one that is wrong raises a hill or digs a valley.

    `kernel` is `Gaussian(1)`, `Hermite(2)` or the like, or a function `K(x, y)` or `K(r)`.
    `order` lists the sample numbers, from 1. `max_steps` is by default 100,000, or 100 passes if
    that is more. Lessons 04 and 05 teach the method.
    """
    data, K = samples(data), as_kernel(kernel)
    rows = presentation_order(order, len(data))
    limit = step_limit(max_steps, max(DEFAULT_STEPS, DEFAULT_PASSES * len(data)))
    patience = SLOW_SUMS + DEFAULT_PASSES * len(data) if max_steps is None else np.inf
    with np.errstate(all="ignore"):  # an overflow only leaves a sum in doubt
        tally = Tally(K, data.numbers[rows], data.targets[rows], len(data.classes))
        made, length, stop, obstacle = train(tally, limit, patience, lambda: find_obstacle(data, K))
    run: PotentialRun = PotentialRun(
        algorithm=potential,
        data=data,
        settings={"kernel": kernel, "order": order, "max_steps": max_steps},
        steps=Computed(length, lambda index: Step(run, index + 1)),
        stop=stop,
        kernel=K,
        rows=frozen(rows),
        corrections=tuple(made),
        r=frozen(np.array(list(made.values()))),
        obstacle=obstacle,
    )
    return run


def train(
    tally: Tally, limit: int, patience: float, look_for_obstacle: Callable[[], Obstacle | None]
) -> tuple[Corrections, int, Stop, Obstacle | None]:
    """Go round until N samples in a row have r = 0, a proof says they never will, or `limit`.

    A run in which floats cannot tell the signs is also cut off, after `patience` exact sums.
    """
    N, made, looked = len(tally.points), Corrections(), False
    starts = range(0, limit, N)
    for before in progress(starts, "potential passes", len(starts)):
        end, i = min(N, limit - before), 0
        while found := _next_correction(tally, i, end):
            j, r = found
            tally.add(j, r)
            made[before + j + 1], i = r, j + 1
        if (last := next(reversed(made))) + N <= before + end:
            return made, last + N, "solved", None
        if not looked and (before + end >= PATIENT_PASSES * N or len(made) >= PATIENT_CORRECTIONS):
            looked = True
            if obstacle := look_for_obstacle():
                return made, before + end, "not separable", obstacle
        if tally.exact_sums > patience:
            return made, before + end, "step limit", None
    return made, limit, "step limit", None


def _next_correction(tally: Tally, start: int, end: int) -> tuple[int, Any] | None:
    """The first sample from `start` whose r is not 0, and that r."""
    rule = correction if len(tally.a) == 1 else class_corrections
    for i in tally.suspects(start, end):
        r = rule(tally.value(i), tally.targets[i] + 1)
        if r if rule is correction else np.any(r):
            return i, r
    return None
