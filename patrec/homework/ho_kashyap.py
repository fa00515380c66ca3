"""Judging Ho-Kashyap's working. Any of the course's formulas may lead to a line."""

import re
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any, ClassVar

import numpy as np

from patrec.data.numbers import number
from patrec.homework import mistakes
from patrec.homework.feedback import Line
from patrec.homework.judge import FROM_ZERO, ONE_FIRST, distinct, equals, remark
from patrec.homework.linear_answers import LinearJudge
from patrec.homework.statements import Statement
from patrec.homework.values import Typed
from patrec.linear.ho_kashyap import least_squares, raised_margins

MOST_VERSIONS, LONGEST_GAP, MOST_NEEDED = 4, 8, 4
_T, _PINV = r"^{\mathsf{T}}", r"X^{\#}"
_ROWS = r"Append a 1 to each sample, and negate the rows of $\omega_2$."
_RISE = r"C[e(k) + \lvert e(k) \rvert]"

# name: (how it is typed, its LaTeX, the rule that gives it)
QUANTITIES = {
    "X": ("X", "X", _ROWS),
    "XT": ("XT", f"X{_T}", "The rows of $X$ become columns."),
    "XTX": ("XTX", f"X{_T}X", "Entry $(i, j)$ is column $i$ of $X$ times column $j$."),
    "inverse": (
        r"\(XTX\)(?:-1|⁻¹|\(-1\))",
        f"(X{_T}X)^{{-1}}",
        f"Times $X{_T}X$ it must give $I$.",
    ),
    "X#": ("X[#+†]|Xpinv", _PINV, f"${_PINV} = (X{_T}X)^{{-1}}X{_T}$."),
    "b": (r"[bB]\((\d{1,6})\)T?", "b(k)", f"$b(k+1) = b(k) + {_RISE}$, from the given $b(1)$."),
    "w": (r"[wW]\((\d{1,6})\)T?", "w(k)", f"$w(k) = {_PINV}b(k)$."),
    "Xw": (r"X[wW]\((\d{1,6})\)", "Xw(k)", "Multiply each row of $X$ by $w(k)$."),
    "e": (r"e\((\d{1,6})\)T?", "e(k)", "$e(k) = Xw(k) - b(k)$."),
    "|e|": (r"\|e\((\d{1,6})\)\|", r"\lvert e(k) \rvert", "Drop each component's sign."),
    "δb": (r"(?:[δΔd]|[dD]elta)b\((\d{1,6})\)", r"\delta b(k)", rf"$\delta b(k) = {_RISE}$."),
}


class HoKashyapJudge(LinearJudge):
    labels = "X, X#, b(1), w(1), Xw(1), e(1)"
    vocabulary = "pinv"
    CONVENTIONS: ClassVar = {ONE_FIRST: 1, FROM_ZERO: 1}

    def __init__(self, run: Any, conventions: Iterable[str] = ()) -> None:
        super().__init__(run, conventions)
        self.C, self.turn = (
            float(number(run.settings["C"], "C")),
            int(ONE_FIRST in self.conventions),
        )
        self.X = np.roll(run.X.astype(float), self.turn, axis=1)
        self.X_pinv = np.roll(run.X_pinv.astype(float), self.turn, axis=0)
        self.written: dict[tuple[str, int], list[np.ndarray]] = {}
        self.derived: dict[tuple[str, int], list[np.ndarray]] = {}
        self.last = "", 1

    def truth(self, name: str, k: int) -> np.ndarray | None:
        X, P = self.X, self.X_pinv
        if not k:
            return {"X": X, "XT": X.T, "XTX": X.T @ X, "inverse": P @ P.T, "X#": P}[name]
        if k > len(self.run.steps):
            return None
        b, w, e = (part.astype(float) for part in self.run.step(k))
        rise = raised_margins(b, e, self.C) - b
        w = np.roll(w, self.turn)
        return {"b": b, "w": w, "e": e, "Xw": b + e, "|e|": abs(e), "δb": rise}[name]

    def own(self, name: str, k: int = 0) -> list[np.ndarray]:
        """The student's versions of a quantity: as written, or else as their lines imply."""
        if (name, k) not in self.written and (name, k) not in self.derived:
            self.derived[name, k] = distinct(self.following(name, k), MOST_VERSIONS)
        return self.written.get((name, k)) or self.derived[name, k]

    def following(self, name: str, k: int) -> Iterator[np.ndarray]:
        """What each of the course's formulas makes of the student's earlier lines."""
        own, C = self.own, self.C
        latest = max((j for _, j in self.written if j <= k), default=0)
        untouched = not k and name != "XT" and not any(j == 0 for _, j in self.written)
        if name == "X" or untouched or (name, k) == ("b", 1) or k - latest > LONGEST_GAP:
            yield from [truth] if (truth := self.truth(name, k)) is not None else []
            return
        formulas: list[tuple[Any, ...]] = {
            "XT": [(np.transpose, ("X", 0))],
            "XTX": [(lambda X: X.T @ X, ("X", 0))],
            "inverse": [(np.linalg.pinv, ("XTX", 0))],
            "X#": [(np.matmul, ("inverse", 0), ("XT", 0))],
            "|e|": [(abs, ("e", k))],
            "δb": [(lambda e: raised_margins(0 * e, e, C), ("e", k))],
            "b": [(np.add, ("b", k - 1), ("δb", k - 1))],
            "Xw": [(np.matmul, ("X", 0), ("w", k))],
            "e": [(np.subtract, ("Xw", k), ("b", k))],
            "w": [(np.matmul, ("X#", 0), ("b", k))],
        }[name]
        if name == "δb" and ("|e|", k) in self.written:
            formulas.insert(0, (lambda e, size: C * (e + size), ("e", k), ("|e|", k)))
        if name == "w" and k > 1:
            w, P = ("w", k - 1), ("X#", 0)
            formulas.append((lambda w, P, size: w + C * P @ size, w, P, ("|e|", k - 1)))
            formulas.append((lambda w, P, rise: w + P @ rise, w, P, ("δb", k - 1)))
        for formula, *inputs in formulas:
            for arguments in product(*(own(*key) for key in inputs)):
                with np.errstate(all="ignore"):
                    fit = len({a.shape for a in arguments}) == 1 or name in ("X#", "Xw", "w")
                    if fit and _chained(name, arguments):
                        yield np.clip(formula(*arguments), -1e100, 1e100)

    def statement(self, statement: Statement) -> Line | None:
        for name, (pattern, tex, rule) in QUANTITIES.items():
            if found := re.fullmatch(pattern, statement.label):
                if re.search(
                    r"[Xwb]|e *\(",
                    re.sub(r"\\[a-z]+(\{\w+matrix\})?", "", statement.sides[-1].text),
                ):
                    return remark(statement.sides[-1]._replace(text=_joined(statement)))
                written = int(found[1]) if found.groups() else 0
                k = max(1, written + (FROM_ZERO in self.conventions)) if found.groups() else 0
                piece, tex = statement.result(), tex.replace("(k)", f"({written})")
                line = Line("right", f"${tex} = {piece.latex()}$", rule, step=k or None)
                self._judge(name, k, piece.value(), line, tex)
                self.last = name, written or 1
                return line
        return None

    def _judge(self, name: str, k: int, typed: Typed, line: Line, tex: str) -> None:
        truth, own = self.truth(name, k), list(self.following(name, k))
        known = own + [truth] * (truth is not None)
        if known and np.ndim(typed.value) == 0 and (typed.value == 0 or name == "b"):
            typed = Typed(np.full(known[0].shape, typed.value), typed.slack)
        fitting = list(filter(typed.agrees, known))
        if truth is None or not typed.agrees(truth):
            fitting = fitting or list(filter(typed.agrees, self._from_rounded(name, k, typed)))
            line.mark = "follows" if fitting else "slip"
        if line.mark == "slip":
            line.expected = f"${tex} {equals(known[0])}$" if known else ""
            line.mistake = self._mistake(name, k, typed)
        if line.mistake or any(np.shape(typed.value) == other.shape for other in known):
            self.written[name, k] = distinct([typed.value, *fitting], MOST_VERSIONS)
        self.derived.clear()
        if name in ("w", "e", "Xw"):
            self.covered.add((name == "w", k))

    def _from_rounded(self, name: str, k: int, typed: Typed) -> Iterator[np.ndarray]:
        """What comes of rounding a line that was left out, to about the places shown."""
        source = {"w": ("X#", 0), "Xw": ("w", k), "e": ("w", k), "b": ("e", k - 1)}.get(name)
        if source and source not in self.written and source != ("e", 0) and np.any(typed.slack):
            exact, shown = self.own(*source), round(-np.log10(2 * np.max(typed.slack)))
            for places in range(max(2, shown), 5):
                self.written[source] = [np.round(version, places) for version in exact]
                self.derived.clear()
                found = list(self.following(name, k)) if exact else []
                del self.written[source]
                self.derived.clear()
                yield from found

    def _set_ups(self) -> dict[str, np.ndarray]:
        unsigned = self.X * self.run.data.signs("Ho-Kashyap")[:, None]
        without_1 = np.delete(self.X, self.turn - 1, axis=1)
        return {mistakes.NOT_NEGATED: unsigned, mistakes.NO_ONE: without_1}

    def _mistake(self, name: str, k: int, typed: Typed) -> str:
        """Replay the usual mistakes. A wrong X, once recognised, is followed from there on."""
        if name == "e" and any(typed.agrees(-e) for e in self.own("e", k)):
            return mistakes.SIGN_OF_E
        trials = []
        if name in ("b", "w", "δb") and (j := k - (name != "δb")):
            trials += [(mistakes.E_ALONE, ("δb", j), self.C * e) for e in self.own("e", j)]
        if ("X", 0) not in self.written:
            trials += [(mistake, ("X", 0), X) for mistake, X in self._set_ups().items()]
        for mistake, key, value in trials:
            before = dict(self.written)
            self.written[key] = [value]
            self.derived.clear()
            if any(map(typed.agrees, [value] if key == (name, k) else self.following(name, k))):
                return mistake
            self.written = before
        return ""

    def needed(self) -> int:
        """w(k), and e(k) or Xw(k), for each step. A slip may bring the end one step nearer."""
        steps = min(len(self.run.steps), MOST_NEEDED)
        return 2 * (steps - (steps > 2 and self.count("slip") > 0))

    def next_labels(self) -> list[str]:
        name, k = self.last
        order = ["X", "X#", "b(1)", "w(1)", "e(1)"]
        if name in ("", "X"):
            return order[bool(name) :][:3]
        order = [f"b({k})", f"w({k})", f"e({k})", f"b({k + 1})", f"w({k + 1})"]
        return order[{"b": 1, "w": 2, "Xw": 2, "e": 3, "|e|": 3, "δb": 3}.get(name, 0) :][:2]

    def hasty(self) -> str:
        errors = [versions[0] for (name, _), versions in self.written.items() if name == "e"]
        e = errors[-1] if errors else self.run.step(1).e
        return mistakes.HASTY_VERDICT * bool((e < 0).any() and (e > 0).any())

    def own_answers(self) -> list[np.ndarray]:
        last = max((k for _, k in self.written), default=0) or 1
        return [np.roll(w, -self.turn) for w in self.own("w", last)]

    def mistaken_answers(self) -> Iterator[tuple[str, np.ndarray]]:
        for step in self.run.steps[: min(LONGEST_GAP, len(self.run.steps) - 1)]:
            yield mistakes.STOPPED_EARLY, step.w.astype(float)
        X = self._set_ups()[mistakes.NOT_NEGATED]
        w = least_squares(X, np.linalg.pinv(X), self.run.step(1).b.astype(float)).w
        yield mistakes.NOT_NEGATED, np.roll(w, -self.turn)


def _chained(name: str, arguments: tuple[np.ndarray, ...]) -> bool:
    """Whether the sizes fit, which they need not once a student has left out the 1."""
    if name not in ("X#", "Xw", "w"):
        return True
    *start, matrix, operand = arguments
    return matrix.shape[1] == len(operand) and all(len(w) == len(matrix) for w in start)


def _joined(statement: Statement) -> str:
    return " = ".join(side.text for side in statement.sides)
