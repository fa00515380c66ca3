"""A tree appearing test by test; for greedy growth, with the score of every candidate."""

from collections.abc import Sequence
from functools import cache
from itertools import islice
from typing import Any, ClassVar

import numpy as np
from matplotlib.collections import LineCollection

from patrec.trees.example import EXAMPLES
from patrec.trees.greedy import GreedyRun, Step
from patrec.trees.impurity import TIE
from patrec.trees.optimal import OptimalRun
from patrec.trees.rules import Threshold
from patrec.views import markup, style
from patrec.views.names import counted, feature_name
from patrec.views.run_scene import RunScene
from patrec.views.scene import Control
from patrec.views.trees import plane, words, working
from patrec.views.trees.diagram import ancestry, fitted
from patrec.views.trees.tree_view import SIZE, TreeView, axis_controls

NO_LIMIT = "none"
MOST_FEATURES, MOST_DOTS = 4, 200  # in the panel of scores


class StepScene(RunScene[Any]):
    """Step k adds the test n_k."""

    size = SIZE
    floor = 0.0
    examples: ClassVar = EXAMPLES

    def __init__(self, run: Any, axes: Sequence[str] | None = None) -> None:
        self.axes, self._features = plane.chosen_axes(run.tree, axes), run.data.features
        super().__init__(run)

    @property
    def length(self) -> int:
        return max(1, len(self.run.steps))

    def build(self) -> None:
        data = self.run.data
        if data.features != self._features:
            self.axes, self._features = plane.chosen_axes(self.run.tree), data.features
        self.view = TreeView(self, self.run.tree, self.axes, self.floor, whole=not self.floor)
        if len(data.features) <= 2 and not any(data.categorical) and self.axes[0] == 0:
            self.editable = self.view.partitions[0].ax

    def fit(self) -> None:
        self.step_at = cache(self.run.step) if len(self.run.data) <= 1000 else self.run.step

    def draw(self, k: int, part: float = 1) -> None:
        tree = self.run.tree
        known = dict.fromkeys(islice(tree.tests, k))
        node = next(reversed(known), 0)
        hidden = len(tree.data.features) > 2
        through = plane.typical(tree.data, tree.rows(node)) if hidden else None
        self.view.draw(tree, through, known, ancestry(tree, node)[-1:])

    def controls(self) -> list[Control]:
        def use(axes: tuple[int, ...]) -> None:
            self.axes = axes
            self.rebuild()

        return [*axis_controls(self.run.data.features, self.axes, use), *super().controls()]

    def depth_control(self) -> Control:
        limit = self.run.settings["max_depth"]
        options = [NO_LIMIT, *map(str, sorted({*range(1, 9), 1 if limit is None else limit}))]

        def apply(text: str) -> None:
            self.change(max_depth=None if text == NO_LIMIT else int(text), rebuild=self.reframes)

        return Control("max depth", NO_LIMIT if limit is None else str(limit), apply, options)

    @property
    def reframes(self) -> bool:
        """Whether another tree may need other panels."""
        return len(self.run.data.features) > 2

    def ending(self, k: int) -> str:
        return f"**The tree:** {words.summary(self.run.tree)}" if k == self.length else ""

    def alt(self, k: int) -> str:
        made = counted(min(k, len(self.run.steps)), "test")
        return f"A decision tree after {made}, beside the regions into which it cuts the samples"

    def question(self, k: int) -> str:
        node = self.step_at(k).node
        return f"How would you split {words.node_name(self.run.tree, node)}?"


class OptimalScene(StepScene):
    run: OptimalRun

    def caption(self, k: int) -> str:
        run, tree = self.run, self.run.tree
        proof = "Proven optimal" if run.proven_optimal else "Not proven optimal, for lack of time"
        about = f"{proof}: {working.aim(run)}."
        if run.steps:
            step = run.step(k)
            parts = " and ".join(words.tally(tree.counts[c]) for c in tree.children[step.node])
            about += (
                f" **{words.node_name(tree, step.node)}** splits"
                f" {words.tally(tree.counts[step.node])}"
                f" by **{markup.text(words.question(step.rule, run.data))}** into {parts}."
            )
        return markup.paragraphs(about, self.ending(k))

    def controls(self) -> list[Control]:
        costs = self.first_run.settings["costs"]
        names = {text: name for name, text in words.MEASURES.items()}
        if costs is None:
            del names[words.MEASURES["cost"]]

        def aim(name: str) -> None:
            self.change(
                minimize=name, costs=costs if name == "cost" else None, rebuild=self.reframes
            )

        measure = Control("aim", self.run.settings["minimize"], aim, names)
        return [measure, self.depth_control(), *super().controls()]


class GrowthScene(StepScene):
    run: GreedyRun
    size = (8.0, 5.3)
    floor = 0.27

    def build(self) -> None:
        super().build()
        self.scores = ax = style.add_axes(self.figure, (0.095, 0.05, 0.35, 0.19))
        ax.set(xlim=(0, 1), ylim=(-0.06, 1.35), xticks=[], yticks=[0])
        ax.text(-0.03, 1.45, "score", ha="right", va="center", **style.lettering(fontsize=11))
        self.stems = self.moving(ax.add_collection(LineCollection([], colors=style.GREY), False))
        self.dots = self.moving(ax.plot([], [], "o", color=style.INK, ms=4)[0])
        look: Any = {"color": style.ACCENT, "mec": style.INK, "ms": 9, "mew": 1}
        self.tied = self.moving(ax.plot([], [], "o", **look, mfc="white")[0])
        self.chosen = self.moving(ax.plot([], [], "o", **look)[0])
        self.score_labels = self.moving(style.Labels(ax, 9))

    def draw(self, k: int, part: float = 1) -> None:
        super().draw(k)
        if self.run.steps:
            self._draw_scores(self.step_at(k))
        for artist in (self.stems, self.dots, self.tied, self.chosen, self.score_labels):
            artist.set_visible(bool(self.run.steps))

    def _draw_scores(self, step: Step) -> None:
        """A group of stems for each of the best features, from the lowest threshold."""
        groups = sorted(step.candidates, key=lambda group: -round(group.scores.max(), 10))
        groups = [g for g in step.candidates if any(g is best for best in groups[:MOST_FEATURES])]
        top, width = step.split.score, 1 / len(groups)
        dots, tied, places, texts = [], list[np.ndarray](), [], []
        for i, group in enumerate(groups):
            count, is_best = len(group.scores), group.scores >= top - TIE
            x = width * (i + 0.02 + 0.96 * (np.arange(count) + 0.5) / count)
            points = np.column_stack([x, group.scores / top if top > TIE else 0 * x])
            dots.append(points[:: 1 + count * len(groups) // MOST_DOTS])
            tied += list(points[is_best][:20])
            name = "H-K" if group.feature is None else feature_name(self.run.data, group.feature)
            places.append((width * (i + 0.5), 1.45))
            texts.append(fitted(name, 2.6 * width))
            if count * len(groups) <= 10 and isinstance(group.rules[0], Threshold):
                places += [(at, -0.2) for at in x]
                room = 2.9 * width / count
                texts += [fitted(words.short(rule.at), room) for rule in group.rules]  # type: ignore[attr-defined]
        shown = np.concatenate(dots)
        walls = [[(width * i, -0.06), (width * i, 1.35)] for i in range(1, len(groups))]
        stems = [[(x, 0), (x, y)] for x, y in shown] if len(shown) <= 60 else []
        self.stems.set(
            segments=stems + walls, color=[style.GREY] * len(stems) + [style.FAINT] * len(walls)
        )
        self.dots.set(data=shown.T, markersize=4 if len(shown) <= 60 else 2)
        self.tied.set_data(*np.transpose(tied))
        self.chosen.set_data(*tied[0][:, None])
        places.append((-0.1, 1 if top > TIE else 0.4))
        self.score_labels.put(places, [*texts, f"{top:.3f}" if top > TIE else "all 0"])

    def caption(self, k: int) -> str:
        if not self.run.steps:
            return f"The root is already a leaf. {self.ending(k)}"
        step, criterion = self.step_at(k), self.run.settings["criterion"]
        formula = working.impurity_formula(step, criterion)
        node = f"**{words.node_name(self.run.tree, step.node)}** has {words.tally(step.counts)}"
        return markup.paragraphs(
            f"{node}: ${formula}$. {working.choice(self.run, step)}",
            self.ending(k),
        )

    def controls(self) -> list[Control]:
        data, settings = self.run.data, self.run.settings
        scores = {text: name for name, text in words.SCORES.items()}
        controls = [
            Control("score", settings["criterion"], lambda c: self.change(criterion=c), scores),
            self.depth_control(),
            self.setting("dominance", "dominance", blank=1),
        ]
        if any(data.categorical):
            multiway = bool(settings["multiway"])
            controls.append(Control("multiway", multiway, lambda on: self.change(multiway=on)))
        if data.categorical.count(False) > 1:
            linear = bool(settings["linear"])
            controls.append(Control("try Ho-Kashyap", linear, lambda on: self.change(linear=on)))
        return controls + super().controls()
