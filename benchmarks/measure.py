"""One row of the table: patrec and a peer, timed in turn in the same run."""

import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median
from time import perf_counter

BUDGET, MOST_ROUNDS = 1.5, 25  # seconds and repetitions for one row

Job = Callable[[], object]


@dataclass(frozen=True)
class Row:
    feature: str
    size: str
    peer: str
    seconds: float
    peer_seconds: float
    target: float | None = None  # the least ratio that is aimed at
    peak_bytes: int | None = None

    @property
    def ratio(self) -> float:
        return self.peer_seconds / self.seconds


def seconds(job: Job) -> float:
    start = perf_counter()
    job()
    return perf_counter() - start


def peak_bytes(job: Job) -> int:
    tracemalloc.start()
    try:
        job()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def compare(
    feature: str, size: str, ours: Job, peer_name: str, peer: Job, target: float | None = None
) -> Row:
    """Median times. The first round is a warm-up, and counts only if no other fits."""
    rounds = [(seconds(ours), seconds(peer))]
    more = min(MOST_ROUNDS, int(BUDGET / sum(rounds[0])) + 3 * (sum(rounds[0]) < 2 * BUDGET))
    rounds = [(seconds(ours), seconds(peer)) for _ in range(more)] or rounds
    own, peers = map(median, zip(*rounds, strict=True))
    return Row(feature, size, peer_name, own, peers, target, peak_bytes(ours))
