"""What the kernel's status light shows in the JupyterLab that patrec starts."""

import pytest

pytestmark = pytest.mark.browser

BUTTONS = """
import time, ipywidgets
def button(name, seconds):
    made = ipywidgets.Button(description=name)
    made.on_click(lambda _: time.sleep(seconds))
    return made
ipywidgets.HBox([button("brief", 0), button("long", 1)])
"""
KERNEL = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"
# JupyterLab hears of every status message, also of those from a widget's subshell
WATCH = f"""() => {{
    window.seen = [];
    {KERNEL}.iopubMessage.connect((_, {{parent_header, content}}) => {{
        if (content.execution_state) seen.push([parent_header.msg_type, content.execution_state]);
    }});
}}"""


@pytest.fixture(scope="module")
def page(lab):
    page = lab.open([BUTTONS])
    page.get_by_role("button", name="brief").wait_for()
    page.evaluate(WATCH)
    yield page
    page.close()


def states(page, cause, act):
    page.evaluate("seen.length = 0")
    act()
    page.wait_for_function(
        "c => seen.some(([by, state]) => by === c && state === 'idle')", arg=cause
    )
    page.wait_for_timeout(300)  # a message that was held back would come by now
    return [state for by, state in page.evaluate("seen") if by == cause]


def test_brief_work_for_a_widget_does_not_show_as_busy(page):
    click = page.get_by_role("button", name="brief").click
    tries = [states(page, "comm_msg", click) for _ in range(4)]  # a loaded machine may slow some
    assert ["idle"] in tries
    assert all(seen[-1] == "idle" for seen in tries)


def test_long_work_for_a_widget_shows_as_busy(page):
    assert states(page, "comm_msg", page.get_by_role("button", name="long").click) == [
        "busy",
        "idle",
    ]


def test_code_shows_as_busy_however_brief(page):
    def run():
        page.evaluate(f"void {KERNEL}.requestExecute({{code: '1'}})")

    assert states(page, "execute_request", run) == ["busy", "idle"]
