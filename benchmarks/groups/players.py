"""From a key or the pointer to new pixels in JupyterLab, beside `interact` on the same figure."""

import re
from collections.abc import Callable, Iterator
from statistics import median

from playwright.sync_api import Page

from benchmarks.measure import Row
from tools.lab import Lab, chromium, jupyter_lab

SET_UP = """
import time, numpy as np, ipywidgets, patrec
from IPython.display import display
from patrec import examples
from patrec.views.sample_plot import flat
%matplotlib inline
rng = np.random.default_rng(5)
def noisy(N, noise=1):
    points = rng.normal(size=(N, 2)).round(2)
    return patrec.samples(points, 1 + (points @ [1, 2] + noise * rng.normal(size=N) > 0))
"""
# The usual way: a callback that draws the figure anew, shown by matplotlib's inline backend
INTERACT = """
@ipywidgets.interact(k=ipywidgets.IntSlider(1, 1, explorer.scene.length))
def redraw(k):
    display(patrec.picture(run, k, **options).figure)
"""
PLACES = """
scene = explorer.scene
ax = getattr(scene, "editable", None) or scene.view.partitions[0].ax
to_share = (ax.transData - scene.figure.transFigure).transform
print("sample at", *to_share(flat(run.data.points)[0]), scene.length)
"""
RUNS = {
    ("Ho-Kashyap", "5 samples"): "patrec.ho_kashyap(examples.NEVER_STOPS)",
    ("Ho-Kashyap", "500 samples"): "patrec.ho_kashyap(noisy(500))",
    ("perceptron", "12 samples"): "patrec.perceptron(examples.NARROW_GAP)",
    ("potential", "5 samples"): "patrec.potential(examples.TRUE_ZERO, patrec.Gaussian(1))",
    ("potential", "50 samples"): "patrec.potential(noisy(50), patrec.Gaussian(4))",
    ("tree", "40 samples"): "patrec.grow_tree(noisy(40, noise=3))",
    ("tree", "400 samples"): "patrec.grow_tree(noisy(400))",
    ("tree", "2,000 samples"): "patrec.grow_tree(noisy(2000))",
    ("optimal tree", "25 samples"): "patrec.optimal_tree(noisy(25, noise=2))",
    ("tree probe", "400 samples"): "patrec.grow_tree(noisy(400))",
}
OPTIONS = {"tree probe": {"point": [0, 0]}}
IN_KERNEL = """code => jupyterapp.shell.currentWidget.sessionContext.session.kernel
    .requestExecute({code}).done.then(() => null)"""
ON_THE_SURFACE = 0.3, 0.5
# Resolves with the milliseconds from the next input event to the frame after a new picture is ready
STOPWATCH = """([selector, eventName]) => {
    const current = () => [...document.querySelectorAll(selector)].at(-1);
    const old = current().src;
    window.lap = new Promise((done) => {
        addEventListener(eventName, ({timeStamp}) => {
            const look = () => {
                const img = current();
                if (!img || img.src === old || !img.complete) return requestAnimationFrame(look);
                setTimeout(() => done(performance.now() - timeStamp));
            };
            requestAnimationFrame(look);
        }, {capture: true, once: true});
        setTimeout(() => done(null), 3000);
    });
}"""
AFTER_A_FRAME = """ms => new Promise((done) =>
    requestAnimationFrame((start) => setTimeout(done, start + ms - performance.now())))"""
PICTURE, REDRAWN = ".patrec-picture", ".widget-interact img"
REPEATS, WINDOW, FRAME = 15, (1366, 1300), 1000 / 60
PHASE_STRIDE = 4  # the actions fall evenly between two screen frames, in a mixed order


def timed(
    page: Page,
    picture: str,
    event: str,
    act: Callable[[int], object],
    prepare: Callable[[int], None] = lambda _: None,
) -> float:
    """The median over the actions that changed the picture, at the pace of a person."""
    laps = []
    for i in range(REPEATS):
        prepare(i)
        page.evaluate(AFTER_A_FRAME, 500 + FRAME * (PHASE_STRIDE * i % REPEATS) / REPEATS)
        page.evaluate(STOPWATCH, [picture, event])
        act(i)
        laps.append(page.evaluate("lap"))
    return median(lap for lap in laps if lap is not None) / 1000


def key_presses(page: Page, picture: str, length: int = REPEATS + 1) -> float:
    """A run of few steps is gone through several times."""

    def rewind(i: int) -> None:
        if i and i % (length - 1) == 0:
            page.keyboard.press("Home")

    return timed(page, picture, "keydown", lambda _: page.keyboard.press("ArrowRight"), rewind)


def jumps(page: Page) -> float:
    """Each is to a step that the browser does not hold: its cache is emptied before."""
    box = page.locator(".patrec-player input").bounding_box()

    def forget(_: int) -> None:
        page.keyboard.press("Home")
        page.evaluate("document.activeElement.blur()")
        page.wait_for_timeout(300)
        page.evaluate(IN_KERNEL, "explorer.player.refresh()")

    def click(i: int) -> None:
        page.mouse.click(box["x"] + (0.95 - 0.03 * i) * box["width"], box["y"] + box["height"] / 2)

    return timed(page, PICTURE, "input", click, forget)


def drags(page: Page, x: float, y: float) -> float:
    """Round a square, from a place given as shares of the picture from its lower left corner."""
    box = page.locator(PICTURE).bounding_box()
    x, y = box["x"] + x * box["width"], box["y"] + (1 - y) * box["height"]
    path = [(x + 22 * (i % 3 - 1), y + 22 * (i // 3 - 1)) for i in (0, 1, 2, 5, 8, 7, 6, 3, 4)]
    page.mouse.move(x, y)
    page.mouse.down()
    seconds = timed(page, PICTURE, "pointermove", lambda i: page.mouse.move(*path[i % 9]))
    page.mouse.up()
    return seconds


def measure(lab: Lab, method: str, size: str, code: str) -> Iterator[Row]:
    subject = f"run, options = {code}, {OPTIONS.get(method, {})}"
    player = "explorer = patrec.explore(run, **options)\nexplorer"
    page = lab.open([SET_UP + subject, player, INTERACT, PLACES], WINDOW)
    x, y, length = page.get_by_text(re.compile("^sample at")).last.inner_text().split()[2:]
    page.locator(REDRAWN).wait_for()
    page.locator(".widget-interact .noUi-handle").focus()
    baseline = key_presses(page, REDRAWN, int(length))

    def row(action: str, seconds: float, target: float = 4) -> Row:
        return Row(f"{method} player: {action}", size, "interact", seconds, baseline, target)

    page.locator(".patrec-player[data-step]").focus()
    yield row("step", key_presses(page, PICTURE, int(length)), 10)
    yield row("jump", jumps(page))
    yield row("drag", drags(page, float(x), float(y)))
    if method == "potential":
        yield row("turn", drags(page, *ON_THE_SURFACE))
        page.locator(".patrec-controls .noUi-handle").first.focus()
        yield row("change α", key_presses(page, PICTURE))
    page.close()


def rows() -> Iterator[Row]:
    with chromium() as browser, jupyter_lab(browser) as lab:
        for (method, size), code in RUNS.items():
            yield from measure(lab, method, size, code)
