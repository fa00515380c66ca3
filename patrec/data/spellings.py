"""How tables spell numbers and names."""

import re
from collections.abc import Iterable
from fractions import Fraction

from patrec.data.numbers import as_number
from patrec.data.typed import plain

SHORT_DECIMAL = re.compile(r"[-+]?(?=.{1,12}$)\d+(\.\d*)?", re.ASCII)  # a float keeps it exactly
AMBIGUOUS = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")  # 1,234: a decimal, or over a thousand?
GROUPED = re.compile(r"([-+]?[1-9]\d{0,2}([.,'])\d{3}(?:\2\d{3})*)((?!\2)[.,]\d+)?")


def key(name: str) -> str:
    """A heading without its case, width, spaces and punctuation, for comparing."""
    return re.sub(r"[\s_.:-]", "", plain(name).casefold())


def number_in(cell: str) -> float | Fraction | None:
    """The number in a cell, with either decimal mark, thousands or a per cent sign; else None."""
    if SHORT_DECIMAL.fullmatch(cell):
        return float(cell)
    text = plain(cell).strip()
    scale = 100 if text.endswith("%") else 1
    text = text.removesuffix("%").strip()
    if (grouped := GROUPED.fullmatch(text)) and not AMBIGUOUS.fullmatch(text):
        text = grouped[1].replace(grouped[2], "") + (grouped[3] or "")
    exact = as_number(text.replace(",", "."))
    return None if exact is None else exact / scale


def looks_numeric(cell: str) -> bool:
    return number_in(cell) is not None


def decimal_mark(cells: Iterable[str]) -> str:
    """'.' or ',', whichever more cells surely use as their decimal mark; '' if none does."""
    votes = {".": 0, ",": 0}
    for cell in cells:
        last = re.search(r"([.,])\d+(?:[eE][-+]?\d+)?$", plain(cell))
        if last and not AMBIGUOUS.fullmatch(plain(cell)) and cell.count(last[1]) == 1:
            votes[last[1]] += looks_numeric(cell)
    return max(votes, key=lambda mark: votes[mark]) if any(votes.values()) else ""
