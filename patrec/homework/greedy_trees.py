"""Judging a greedily grown tree, and the impurities and gains on the way to it."""

from collections.abc import Iterable, Iterator
from math import log
from typing import Any, ClassVar, NamedTuple

import numpy as np

from patrec.data.numbers import number
from patrec.errors import InputError
from patrec.homework import mistakes
from patrec.homework.feedback import Line
from patrec.homework.grammar import Unreadable
from patrec.homework.statements import Statement
from patrec.homework.tree_answers import TreeJudge, alike
from patrec.homework.tree_labels import VOCABULARY, Labels, Reference
from patrec.homework.values import Typed
from patrec.trees.greedy import Growth
from patrec.trees.impurity import IMPURITY, TIE, entropy, score
from patrec.trees.rules import Rule
from patrec.trees.splits import Columns, branch_counts, winners
from patrec.trees.tree import Tree
from patrec.views import markup
from patrec.views.trees.words import question

NATURAL = "You take natural logarithms, as some books do; the course measures entropy in bits."
MOST_NODES, MOST_NEEDED = 15, 4
RULES = {
    "gini": r"$\mathrm{Gini} = 1 - \sum p^2$, over the shares $p$ of the classes at the node.",
    "entropy": r"$H = -\sum p \log_2 p$, over the shares $p$ of the classes at the node.",
    "after": "Count the classes in each branch, and weight its impurity by its share of the samples.",
    "gain": "The gain is the node's impurity less the weighted impurity of its branches.",
    "information": "The split information is the entropy of the branches' sizes.",
    "ratio": "The gain ratio is the information gain over the split information.",
}


class Quantity(NamedTuple):
    """'impurity', 'after', 'gain', 'information' or 'ratio', at some samples and for some split."""

    kind: str
    measure: str  # "gini" or "entropy"
    rows: tuple[int, ...]
    parts: frozenset[tuple[int, ...]] = frozenset()


class GreedyJudge(TreeJudge):
    labels = "Gini(n1), H(n1), After(x1 <= 2.5), Gain(Outlook), Gain(x1 <= 2.5 | n2)"
    vocabulary = VOCABULARY
    CONVENTIONS: ClassVar = {NATURAL: 1}

    def __init__(self, run: Any, conventions: Iterable[str] = ()) -> None:
        super().__init__(run, conventions)
        self.data, self.names = run.data, Labels(run.tree)
        self.criterion = run.settings["criterion"]
        self.measure = "gini" if self.criterion == "gini" else "entropy"
        self.unit = log(2) if NATURAL in self.conventions else 1.0
        self.columns = Columns(run.data)
        self.places = [self.names.mask(node) for node in list(run.tree.tests)[:MOST_NODES]]
        self.here = self.names.mask(0)  # the samples of the node that is being worked on
        self.written: dict[Quantity, float] = {}
        self.tested: set[tuple[bytes, int]] = set()  # nodes, and the features scored there

    def statement(self, statement: Statement) -> Line | None:
        first = statement.sides[0]
        try:
            reference = self.names.reference(first.text)
        except InputError as error:
            raise Unreadable(first.offset, str(error)) from None
        if reference is None:
            return self._heading(statement)
        piece = statement.sides[-1]
        typed = piece.number()
        readings = list(self._readings(reference, typed))
        if not readings:
            raise Unreadable(first.offset, "this splits no samples here, or names none")
        line = Line("slip", f"{markup.text(first.text)} $= {piece.latex(False)}$")
        chosen = readings[0]
        for mark, ways in (("right", lambda q: [self.true(q)]), ("follows", self._own_ways(typed))):
            if fitting := [r for r in readings if any(map(typed.agrees, ways(r[0])))]:
                line.mark, chosen = mark, fitting[0]  # type: ignore[assignment]
                break
        quantity, place, rule = chosen
        if line.mark == "slip":
            line.hint = RULES[quantity.measure if quantity.kind == "impurity" else quantity.kind]
            line.expected = f"${self.own(quantity):.4f}$"
            unweighted = (self.own(r[0], weights) for r in readings for weights in ("mean", "sum"))
            line.mistake = mistakes.UNWEIGHTED * any(map(typed.agrees, unweighted))
        self.written[quantity] = float(typed.value)
        nodes = [i for i, mask in enumerate(self.places, 1) if (mask == place).all()]
        line.step = nodes[0] if nodes else None
        line.read += f" at n{line.step}" * bool(nodes and rule and line.step != 1)
        if rule:
            self.here = place
            self.tested.add((place.tobytes(), rule.features[0]))
            if quantity.kind != "information":
                self.covered.add((place.tobytes(), rule.features[0] if place.all() else None))
            self._remember_branches(place, rule)
        return line

    def _heading(self, statement: Statement) -> Line | None:
        """'Outlook = Sunny:' leads to the lines about that branch."""
        try:
            self.names.condition(" = ".join(side.text for side in statement.sides))
        except InputError:
            return None
        return Line("remark", markup.text(" = ".join(side.text for side in statement.sides)))

    def _remember_branches(self, place: np.ndarray, rule: Rule) -> None:
        """A student who prefers this split will go on in its branches."""
        for branch in range(rule.n_branches):
            mask = self.names.within(place, [(rule, branch)])
            known = any((mask == other).all() for other in self.places)
            if not known and len(set(self.data.targets[mask])) > 1 and len(self.places) < 60:
                self.places.append(mask)

    def _readings(
        self, reference: Reference, typed: Typed
    ) -> Iterator[tuple[Quantity, np.ndarray, Rule | None]]:
        """What the label may mean, the likeliest first. Few students say which node they are at."""
        root, named = np.ones(len(self.data), dtype=bool), reference.node
        narrowed = len(reference.conditions) > (reference.feature is None)
        places = [named] if named is not None else [root, self.here] if narrowed else [self.here]
        found = [one for place in places for one in self._meanings(reference, place)]
        yield from found
        if named is None:
            repeated = not found or any(quantity in self.written for quantity, _, _ in found)
            if repeated or typed.value not in (0, 1):
                trusted = (
                    len(self.run.tree.tests) if not repeated and not self.count("slip") else None
                )
                for place in self.places[:trusted]:
                    yield from self._meanings(reference, place)

    def _meanings(
        self, reference: Reference, place: np.ndarray
    ) -> Iterator[tuple[Quantity, np.ndarray, Rule | None]]:
        kind, _, conditions, feature, split = reference
        measure = kind if kind in IMPURITY else "entropy" if kind == "ratio" else self.measure
        mask = self.names.within(place, conditions)
        if kind in IMPURITY and feature is None and mask.any():
            yield Quantity("impurity", measure, tuple(np.flatnonzero(mask))), mask, None
        if feature is not None:
            rules = self._rules_on(feature, np.flatnonzero(mask))
        elif conditions:
            others = list(conditions)
            rules, mask = [others.pop(split)[0]], self.names.within(place, others)
        else:
            return
        rows = np.flatnonzero(mask)
        for rule in rules if len(rows) else []:
            branch = rule.route(self.data.values, rows)
            parts = frozenset(tuple(rows[branch == i]) for i in set(branch.tolist()))
            kind = "after" if kind in IMPURITY else kind
            if len(parts) > 1 or kind in ("gain", "after"):
                yield Quantity(kind, measure, tuple(rows), parts), mask, rule

    def _rules_on(self, j: int, rows: np.ndarray) -> list[Rule]:
        """A bare feature stands for its best split, or for one branch to each of its values."""
        multiway = bool(self.run.settings["multiway"])
        ways = [multiway, not multiway] if self.data.categorical[j] else [False]
        groups = (self._candidates(rows, way) for way in ways)
        rules = [group.best.rule for found in groups for group in found if group.feature == j]
        if rules or not len(rows):
            return rules
        constant = self.columns.one_against_rest if self.data.categorical[j] else None
        return [constant(j, rows[0]) if constant else self.columns.between(j, rows[0], rows[0])]

    def _candidates(self, rows: np.ndarray, multiway: bool) -> list[Any]:
        key = rows.tobytes(), multiway
        cache = self.__dict__.setdefault("_scored", {})
        if key not in cache:
            cache[key] = (
                self.columns.candidates(rows, self.criterion, multiway) if len(rows) else []
            )
        return cache[key]

    def true(self, quantity: Quantity) -> float:
        return self._worked(quantity, self.true)

    def own(self, quantity: Quantity, weights: str = "") -> float:
        """From the student's own lines; with `weights`, by a plain "mean" or "sum" of branches."""

        def part(inner: Quantity) -> float:
            return self.own(inner, weights) if weights else self.written.get(inner, self.own(inner))

        return self._worked(quantity, part, weights)

    def _own_ways(self, typed: Typed) -> Any:
        def rounded(quantity: Quantity, places: int) -> float:
            def part(inner: Quantity) -> float:
                return self.written.get(inner, round(rounded(inner, places), places))

            return self._worked(quantity, part)

        def ways(quantity: Quantity) -> list[float]:
            if not typed.slack:
                return [self.own(quantity)]
            places = max(2, round(-np.log10(2 * typed.slack)))
            return [self.own(quantity), rounded(quantity, places), rounded(quantity, places + 1)]

        return ways

    def _worked(self, quantity: Quantity, part: Any, weights: str = "") -> float:
        """One formula, with `part` giving the quantities in it."""
        kind, measure, rows, parts = quantity
        if kind == "impurity":
            unit = self.unit if measure == "entropy" else 1
            return unit * float(IMPURITY[measure](np.bincount(self.data.targets[list(rows)])))
        if kind == "information":
            return self.unit * float(entropy(np.array([len(branch) for branch in parts])))
        if kind == "after":
            share = {"mean": 1 / len(parts), "sum": 1}.get(weights)
            return sum(
                (share or len(branch) / len(rows)) * part(Quantity("impurity", measure, branch))
                for branch in parts
            )
        if kind == "gain":
            gain = part(Quantity("impurity", measure, rows)) - part(quantity._replace(kind="after"))
            return gain * (abs(gain) > TIE)
        information = part(quantity._replace(kind="information"))
        return part(quantity._replace(kind="gain")) / information if information else 0.0

    def needed(self) -> int:
        """A score for each feature at the root, and one at each later node."""
        if not self.run.steps:
            return 0
        at_root = min(len(self.run.step(1).candidates), MOST_NEEDED)
        return at_root + min(len(self.run.steps), MOST_NEEDED) - 1

    def next_labels(self) -> list[str]:
        if not self.lines:
            return ["Gini(n1)" if self.measure == "gini" else "H(n1)"]
        name = "GainRatio" if self.criterion == "gain_ratio" else "Gain"
        features = self.data.features
        left = [f for j, f in enumerate(features) if (self.here.tobytes(), j) not in self.tested]
        return [f"{name}({feature})" for feature in left or features]

    def compared(self, tree: Tree) -> tuple[Any, str] | None:
        true = self.run.tree
        if alike(tree, true, thresholds=True):
            return "correct", "It is the tree that the run grows."
        if alike(tree, true, thresholds=False):
            return (
                "valid",
                "It parts the samples as the run does, but its thresholds are not midpoints.",
            )
        departure = self._departure(tree)
        if not departure:
            return "valid", (
                "It breaks a tie in another way. The course takes the first feature, then the"
                " lowest threshold."
            )
        if tree.errors() <= true.errors():
            return "valid", f"It makes no more errors than the run's tree, but {departure}."
        return None

    def _departure(self, tree: Tree) -> str:
        """The first place at which a tree is not greedy, if there is one."""
        settings = self.run.settings
        share = float(number(settings["dominance"], "dominance"))
        growth = Growth(self.columns, max_depth=settings["max_depth"], dominance=share)
        for node, rule in enumerate(tree.nodes):
            rows, counts = tree.rows(node), tree.counts[node]
            if not len(rows):
                continue
            candidates = self._candidates(rows, bool(settings["multiway"]))
            finished = growth.is_finished(counts, tree.levels[node]) or not candidates
            if isinstance(rule, int):
                if not finished or counts[rule] < counts.max():
                    return f"its leaf {tree.names[node]} is not one that growth would make"
                continue
            asked = markup.text(question(rule, self.data))
            branches = branch_counts(self.data, rule, rows)
            branches = branches[branches.any(axis=1)]
            if finished or len(branches) < 2:
                return f"its test {asked} is not needed"
            if abs(score(branches, self.criterion) - winners(candidates)[0].score) > TIE:
                return f"its test {asked} is not the one that growth takes there"
        return ""
