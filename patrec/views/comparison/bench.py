"""`patrec.workbench`: upload a file or click points in, and see all the methods answer."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import ipywidgets as widgets

from patrec.data.reading import samples
from patrec.data.sample_set import Samples
from patrec.data.tables import column_titles
from patrec.errors import InputError
from patrec.views import markup
from patrec.views.comparison.contest import HELD_OUT, Comparison, compare
from patrec.views.comparison.panels import Bars, Panels
from patrec.views.explorer import Explorer
from patrec.views.run_scene import MOVE, RunScene
from patrec.views.scene import Control, Pointer

FRESH = "ω1: {(1 3)T, (7 9)T}  ω2: {(3 1)T, (9 7)T}"
ALL, NONE, AUTOMATIC = -1, -2, 0
FILES = ".csv,.tsv,.txt,.dat,.data,.xlsx"


class ComparisonScene(RunScene[Any]):
    """`run` is a Comparison of the chosen classes and features of `whole`."""

    size = (8.0, 5.2)
    length = 1

    def __init__(self, comparison: Comparison) -> None:
        self.whole = comparison.data
        self.chosen = {"ω₁": ALL, "ω₂": 1, "across": ALL, "up": 1}
        self.file: Path | None = None
        self.column_titles: dict[str, int] = {}
        self.class_column = AUTOMATIC
        super().__init__(comparison)

    def build(self) -> None:
        data = self.run.data
        self.view: Bars | Panels
        if any(data.categorical):
            self.view = Bars(self.figure, self.moving)
        else:
            self.view = Panels(self.figure, self.run, self.moving)
            self.editable = self.view.panels[0].ax if len(data.features) <= 2 else None

    def fit(self) -> None:
        self.view.show(self.run)

    def draw(self, k: int, part: float = 1) -> None:
        """There is one picture, and `fit` has drawn it."""

    def caption(self, k: int) -> str:
        train, test, entries = self.run.train, self.run.test, self.run.entries
        held_out = f" + {len(test):,} held-out" if test else ""
        rows = (
            [e.name, f"{e.training_errors}" + f" + {e.held_out_errors}" * bool(test), e.size]
            for e in entries
            if e.run
        )
        return markup.paragraphs(
            f"**Errors on {len(train):,} training{held_out} samples**",
            markup.grid(["method", "errors", "size"], rows),
            *map(markup.text, (*self.whole.notes, *self.run.refusals)),
        )

    def alt(self, k: int) -> str:
        kind = "held-out" if self.run.test else "training"
        counts = (
            f"{e.name} {e.held_out_errors if self.run.test else e.training_errors}"
            for e in self.run.entries
            if e.run
        )
        return f"The methods side by side. Their {kind} errors: {', '.join(counts)}"

    def code(self) -> str:
        settings = ", ".join(f"{name}={value}" for name, value in self.run.settings.items())
        return f"patrec.compare(bench.data, {settings})"

    def pointer(self, event: Pointer) -> bool:
        if event.phase == "down" and self.editable is not None and isinstance(self.view, Panels):
            under = (panel.ax for panel in self.view.panels if event.is_in(panel.ax))
            self.editable = next(under, self.editable)
        return super().pointer(event)

    def use_samples(self, source: Any, **settings: Any) -> None:
        """Start again from other samples, with all their classes and features."""
        whole = samples(source)
        if whole.counts.min() < 2:
            settings["held_out"] = 0
        self.change(whole, rebuild=True, **settings)
        self.whole, self.tool = whole, MOVE
        self.chosen = {"ω₁": ALL, "ω₂": 1, "across": ALL, "up": 1}
        if self.file and whole.origin.file != self.file.name:
            self.file, self.column_titles = None, {}

    def load(self, file: Path) -> None:
        """Read a file. If its class column is in doubt, the menu of columns is offered even so."""
        titles = column_titles(file)
        self.file, self.column_titles, self.class_column = file, titles, AUTOMATIC
        self._use_column(AUTOMATIC)

    def _use_column(self, number: int) -> None:
        share = self.run.settings["held_out"] or HELD_OUT  # clicking points in has set it to 0
        self.use_samples(samples(self.file, class_column=number or None), held_out=share)
        self.class_column = number

    def _afresh(self, _: None) -> None:
        self.use_samples(FRESH, held_out=0)
        self.start_adding()

    def start_adding(self) -> None:
        self.tool = self._adding_tools()[0]

    def _choose(self, label: str, value: int) -> None:
        data, chosen = self.whole, self.chosen | {label: value}
        for first, second in (("ω₁", "ω₂"), ("across", "up")):
            if chosen[first] == chosen[second]:  # the other menu gives way
                other = first if label == second else second
                before = self.chosen[label]
                chosen[other] = before if before >= 0 else int(value == 0)
        if chosen["ω₁"] != ALL:
            data = samples(data, classes=[data.classes[chosen[name]] for name in ("ω₁", "ω₂")])
        if chosen["across"] != ALL:
            kept = (chosen[name] for name in ("across", "up"))
            data = data.select(*(data.features[j] for j in kept if j >= 0))
        self.change(data, rebuild=True)
        self.chosen, self.tool = chosen, MOVE

    def _menus(self) -> list[Control]:
        def menu(label: str, names: Any, **first: int) -> Control:
            options = first | {f"{i + 1}. {name}": i for i, name in enumerate(names)}
            return Control(label, self.chosen[label], lambda v: self._choose(label, v), options)

        whole, menus = self.whole, []
        if self.column_titles:
            options = {"automatic": AUTOMATIC} | self.column_titles
            menus.append(Control("class column", self.class_column, self._use_column, options))
        if len(whole.classes) > 2:
            menus.append(menu("ω₁", whole.classes, **{"all classes": ALL}))
            menus += [menu("ω₂", whole.classes)] * (self.chosen["ω₁"] != ALL)
        if len(whole.features) > 2:
            menus.append(menu("across", whole.features, **{"all features": ALL}))
            menus += [menu("up", whole.features, nothing=NONE)] * (self.chosen["across"] != ALL)
        return menus

    def controls(self) -> list[Control]:
        settings = self.run.settings
        reshuffle = Control("another split", None, lambda _: self.change(seed=settings["seed"] + 1))
        return [
            *self._menus(),
            Control("standardise", settings["scale"], lambda on: self.change(scale=on)),
            self.setting("α", "alpha", 1),
            self.setting("degree", "degree", 2),
            self.setting("depth", "max_depth", 2),
            self.setting("held out", "held_out", 0),
            *[reshuffle] * bool(self.run.test),
            Control("start afresh", None, self._afresh),
            *super().controls(),
        ]


class Workbench(Explorer):
    """`data` is the samples on screen, and `run` their comparison."""

    scene: ComparisonScene

    def __init__(self, scene: ComparisonScene) -> None:
        super().__init__(scene)
        self._uploads = TemporaryDirectory(prefix="patrec-")
        self.upload = widgets.FileUpload(accept=FILES, description="Upload a file")
        self.upload.layout.width = "12em"
        self.upload.observe(lambda change: self._uploaded(change.new), "value")
        self.children: tuple[Any, ...] = (self.upload, *self.children)

    @property
    def data(self) -> Samples:
        return self.scene.run.data

    def _uploaded(self, files: Any) -> None:
        def load() -> bool:
            file = Path(self._uploads.name, Path(files[0]["name"]).name)
            try:
                file.write_bytes(files[0]["content"])
            except OSError as error:
                raise InputError(f"{file.name} cannot be stored: {error.strerror}") from None
            self.scene.load(file)
            return True

        if files:
            self._attempt(load)
            self._sync()


def workbench(data: Any = None, **settings: Any) -> Workbench:
    """The comparison, live. It takes the settings of `compare`; without samples, click some in."""
    if data is not None:
        return Workbench(ComparisonScene(compare(data, **settings)))
    settings.setdefault("held_out", 0)
    scene = ComparisonScene(compare(FRESH, **settings))
    scene.start_adding()
    return Workbench(scene)
