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
def noisy(N):
    points = rng.normal(size=(N, 2)).round(2)
    return patrec.samples(points, 1 + (points @ [1, 2] + rng.normal(size=N) > 0))
"""
# The usual way: a callback that draws the figure anew, shown by matplotlib's inline backend
INTERACT = """
@ipywidgets.interact(k=ipywidgets.IntSlider(1, 1, len(run.steps)))
def redraw(k):
    display(patrec.picture(run, k).figure)
"""
PLACES = """
scene = explorer.scene
to_share = (scene.editable.transData - scene.figure.transFigure).transform
print("sample at", *to_share(flat(run.data.points)[0]))
"""
RUNS = {
    ("Ho-Kashyap", "5 samples"): "patrec.ho_kashyap(examples.NEVER_STOPS)",
    ("Ho-Kashyap", "500 samples"): "patrec.ho_kashyap(noisy(500))",
    ("perceptron", "12 samples"): "patrec.perceptron(examples.NARROW_GAP)",
}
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
PICTURE, REDRAWN = ".patrec-picture", ".widget-interact img"
REPEATS = 9


def timed(page: Page, picture: str, event: str, act: Callable[[int], object]) -> float:
    """The median over the actions that changed the picture, at the pace of a person."""
    laps = []
    for i in range(REPEATS):
        page.wait_for_timeout(500)
        page.evaluate(STOPWATCH, [picture, event])
        act(i)
        laps.append(page.evaluate("lap"))
    return median(lap for lap in laps if lap is not None) / 1000


def measure(lab: Lab, method: str, size: str, code: str) -> Iterator[Row]:
    cells = [SET_UP, f"run = {code}\nexplorer = patrec.explore(run)\nexplorer", INTERACT, PLACES]
    page = lab.open(cells, (1366, 1900))
    player = page.locator(".patrec-player[data-step]")
    page.locator(REDRAWN).wait_for()
    page.locator(".widget-interact .noUi-handle").focus()
    baseline = timed(page, REDRAWN, "keydown", lambda _: page.keyboard.press("ArrowRight"))

    def row(action: str, seconds: float, target: float) -> Row:
        return Row(f"{method} player: {action}", size, "interact", seconds, baseline, target)

    player.focus()
    yield row(
        "step", timed(page, PICTURE, "keydown", lambda _: page.keyboard.press("ArrowRight")), 10
    )

    slider = player.locator("input")
    last = int(slider.get_attribute("max"))
    if last >= 40:
        yield row(
            "jump", timed(page, PICTURE, "input", lambda i: slider.fill(str(last - 4 * i))), 4
        )

    box = player.locator("img").bounding_box()
    x, y = map(
        float, re.findall(r"[\d.]+", page.get_by_text(re.compile("^sample at")).last.inner_text())
    )
    x, y = box["x"] + x * box["width"], box["y"] + (1 - y) * box["height"]
    page.mouse.move(x, y)
    page.mouse.down()
    path = [(22 * (i % 3 - 1), 22 * (i // 3 - 1)) for i in (0, 1, 2, 5, 8, 7, 6, 3, 4)]
    drag = timed(
        page, PICTURE, "pointermove", lambda i: page.mouse.move(x + path[i][0], y + path[i][1])
    )
    page.mouse.up()
    yield row("drag", drag, 4)
    page.close()


def rows() -> Iterator[Row]:
    with chromium() as browser, jupyter_lab(browser) as lab:
        for (method, size), code in RUNS.items():
            yield from measure(lab, method, size, code)
