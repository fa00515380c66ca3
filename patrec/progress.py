"""A progress bar for long loops."""

from collections.abc import Iterable, Iterator
from time import monotonic
from typing import TypeVar

T = TypeVar("T")

QUIET_SECONDS = 2


def progress(items: Iterable[T], what: str, total: int | None = None) -> Iterator[T]:
    """The same items, with a bar once the loop has lasted a while. TQDM_DISABLE=1 hides it."""
    items = iter(items)
    deadline = monotonic() + QUIET_SECONDS
    for done, item in enumerate(items, 1):
        yield item
        if monotonic() > deadline:
            from tqdm import tqdm

            yield from tqdm(items, what, total, initial=done, leave=False)
            return
