"""Run a lesson in JupyterLab and photograph it:  python -m tools.screenshots NOTEBOOK FOLDER

It writes the pages, top to bottom, and each player at its first, a middle and its last step.
"""

import argparse
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import Locator, Page

from tools.lab import chromium, command, jupyter_lab

PAGE_HEIGHT = 1500


def pages(page: Page, folder: Path) -> None:
    scroller = page.locator(".jp-WindowedPanel-outer")
    height, visible = scroller.evaluate("e => [e.scrollHeight, e.clientHeight]")
    for number, top in enumerate(range(0, height - visible + visible // 2, visible - 60), 1):
        scroller.evaluate("(e, top) => { e.scrollTop = top }", top)
        page.wait_for_timeout(300)
        scroller.screenshot(path=folder / f"page-{number:02}.png")


def three_steps(page: Page, player: Locator, file: Path) -> None:
    last = int(player.locator("input").get_attribute("max") or 0) + 1
    shots = []
    for step in sorted({1, (1 + last) // 2, last}):
        if last > 1:
            player.locator("input").fill(str(step - 1))
        player.and_(page.locator(f"[data-step='{step}']")).wait_for()
        page.wait_for_timeout(500)
        shots.append(Image.open(BytesIO(player.screenshot())))
    sheet = Image.new("RGB", (shots[0].width, sum(shot.height for shot in shots)))
    for i, shot in enumerate(shots):
        sheet.paste(shot, (0, i * shots[0].height))
    sheet.save(file)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebook", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--dark", action="store_true")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    with chromium() as browser, jupyter_lab(browser) as lab:
        page = lab.open(arguments.notebook, (1366, PAGE_HEIGHT))
        if arguments.dark:
            command(page, "apputils:change-theme", theme="JupyterLab Dark")
        page.wait_for_timeout(4000)
        pages(page, arguments.folder)
        for number, player in enumerate(page.locator(".patrec-player").all(), 1):
            three_steps(page, player, arguments.folder / f"player-{number}.png")
    print(*sorted(file.name for file in arguments.folder.glob("*.png")))
