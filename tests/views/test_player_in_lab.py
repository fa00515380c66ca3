"""The player in real JupyterLab."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

CELLS = [
    "import patrec\nfrom patrec import examples",
    "first = patrec.explore(patrec.perceptron(examples.SQUARE)); first",
    "second = patrec.explore(patrec.ho_kashyap(examples.SQUARE)); second",
]
WATCH = """root => {
    window.seen = []; window.heights = new Set(); window.blank = 0;
    new MutationObserver(() => seen.push(+root.dataset.step))
        .observe(root, {attributeFilter: ["data-step"]});
    const look = () => {
        heights.add(root.offsetHeight);
        blank += !root.querySelector("img").naturalWidth;
        requestAnimationFrame(look);
    };
    look();
}"""
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def page(lab):
    page = lab.open(CELLS, (1366, 1500))
    expect(page.locator(".patrec-player[data-step]")).to_have_count(2)
    yield page
    page.close()


@pytest.fixture
def player(page):
    player = page.locator(".patrec-player").first
    player.locator(".patrec-caption").click()
    press(player, "Home", 1)
    return player


def press(player, key, step):
    player.page.keyboard.press(key)
    expect(player).to_have_attribute("data-step", str(step))


def pixels(player):
    return player.locator("img").screenshot()


def test_keys_buttons_and_the_slider_move_one_player_only(page, player):
    other = page.locator(".patrec-player").last
    before, others = pixels(player), pixels(other)
    for key, step in [("ArrowRight", 2), ("PageDown", 3), ("n", 5), ("PageUp", 4), ("End", 16)]:
        press(player, key, step)
    expect(player.locator(".patrec-caption")).to_contain_text("solution")
    assert pixels(player) != before
    for name, step in [("back", 15), ("first", 1), ("forward", 2), ("mark", 3), ("last", 16)]:
        player.locator(f"[data-do={name}]").click()
        expect(player).to_have_attribute("data-step", str(step))
    player.locator("input").fill("8")
    expect(player).to_have_attribute("data-step", "9")
    assert pixels(other) == others


def test_play_shows_every_step_without_a_jump_or_a_blank_and_pause_holds(page, player):
    player.evaluate(WATCH)
    player.locator("select").select_option(label="fast")
    press(player, "Space", 16)
    assert list(dict.fromkeys(page.evaluate("seen"))) == list(range(2, 17))
    assert page.evaluate("[heights.size, blank]") == [1, 0]
    player.locator("select").select_option(label="steady")
    press(player, "Home", 1)
    page.keyboard.press("Space")
    page.keyboard.press("Space")
    paused_at = player.get_attribute("data-step")
    page.wait_for_timeout(1000)
    assert player.get_attribute("data-step") == paused_at


def test_a_drag_and_a_control_change_the_run(page):
    player = page.locator(".patrec-player").last
    before, box = pixels(player), player.locator("img").bounding_box()
    page.mouse.move(box["x"] + 0.253 * box["width"], box["y"] + 0.43 * box["height"])  # on (0, 1)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.45 * box["width"], box["y"] + 0.518 * box["height"], steps=8)
    expect(player.locator("code").last).to_contain_text("(2 0.5)T")
    expect(player.locator(".patrec-caption")).to_contain_text("not linearly separable")  # held
    page.mouse.up()
    expect(player.locator(".patrec-caption")).to_contain_text("not linearly separable")
    assert pixels(player) != before

    C = page.get_by_label("C", exact=True).last
    C.fill("-1")
    C.press("Enter")
    expect(page.locator(".patrec-message").last).to_contain_text("greater than 0")
    C.fill("1/2")
    C.press("Enter")
    expect(player.locator("code").last).to_contain_text("C=0.5")


def test_predict_mode_asks_before_it_shows(page, player):
    caption = player.locator(".patrec-caption")
    press(player, "p", 1)
    expect(caption).to_contain_text("Is there a correction?")
    press(player, "PageDown", 2)
    expect(caption).to_contain_text("No correction.")
    press(player, "PageDown", 2)
    expect(caption).to_contain_text("Step 3 presents")
    press(player, "p", 2)


def test_full_screen_is_sharp(page, player):
    page.keyboard.press("f")
    page.wait_for_function(
        "(img => img && img.naturalWidth >= img.clientWidth - 40 && img.clientWidth > 900)"
        "(document.fullscreenElement?.querySelector('img'))"
    )
    press(player, "PageDown", 2)
    page.keyboard.press("f")
    page.wait_for_function("!document.fullscreenElement")
