"""Print the table. Each module in benchmarks/groups yields its rows from `rows()`."""

import os
import pkgutil
import sys
from importlib import import_module
from pathlib import Path

from benchmarks.measure import Row

GROUPS = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent / "groups")])]


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def line(row: Row) -> str:
    short = row.target is not None and row.ratio < row.target
    cells = (
        row.feature,
        row.size,
        duration(row.seconds),
        "" if row.peak_bytes is None else f"{row.peak_bytes / 1e6:.1f} MB",
        row.peer,
        duration(row.peer_seconds),
        f"{row.ratio:.0f}" if row.ratio >= 100 else f"{row.ratio:.3g}",
        "" if row.target is None else f"{row.target:.2g}" + " **short**" * short,
    )
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    os.environ["TQDM_DISABLE"] = "1"
    if set(sys.argv[1:]) - set(GROUPS):
        sys.exit(f"The groups are: {', '.join(GROUPS)}")
    print("| Feature | Input | patrec | Peak memory | Peer | Its time | Ratio | Target |")
    print("|---|---|--:|--:|---|--:|--:|---|")
    for group in sys.argv[1:] or GROUPS:
        for row in import_module(f"benchmarks.groups.{group}").rows():
            print(line(row), flush=True)
