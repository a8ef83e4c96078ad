"""The pages in real Chromium."""

import os
from contextlib import contextmanager
from importlib.util import find_spec

import pytest

from tests.report.fields import item_id

PAGES = [
    "reports/index.html",
    "reports/tracks/test.html",
    "reports/tracks/test/b-a-b-1-x-b-entry0.html",
    "private/index.html",
    "private/teams/1-1.html",
    "private/tracks/test/1-1-entry1.errors.html",
    "private/tracks/test.doubtful.html",
]
WHITE = "rgb(255, 255, 255)"


@pytest.fixture(scope="module")
def browser(program):
    path = program("chromium", "chromium-browser", "google-chrome")
    for module in ("playwright", "axe_playwright_python"):
        if not find_spec(module):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{module} is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@contextmanager
def visit(browser, file, **options):
    """A page that must log no error and ask for nothing but files."""
    context = browser.new_context(**options)
    page, trouble = context.new_page(), []
    page.on("console", lambda message: message.type in ("error", "warning") and trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("request", lambda request: request.url.startswith(("file:", "data:")) or trouble.append(request.url))
    page.goto(file.as_uri())
    yield page
    context.close()
    assert trouble == []


def teams(page):
    return page.locator("table").first.locator("tbody th").all_inner_texts()


def background(page):
    return page.evaluate("getComputedStyle(document.body).backgroundColor")


def test_columns_sort_by_mouse_and_by_keyboard(browser, plain):
    with visit(browser, plain.out / "index.html") as page:
        ranked = teams(page)
        page.get_by_role("button", name="Team").click()
        assert teams(page) == ["alpha", "bravo", "charlie", "delta"] != ranked
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        assert teams(page) == ranked
        page.keyboard.press("Space")
        assert teams(page) == ranked[::-1]
        assert page.locator("[aria-sort=ascending]").inner_text() == "Macro-F1"


def test_ranks_sort_as_numbers(browser, hostile):
    with visit(browser, hostile.out / "index.html") as page:
        page.get_by_role("button", name="Rank", exact=True).click()
        assert page.locator("tbody td:first-child").all_inner_texts() == [str(rank) for rank in range(11, 0, -1)]


def test_links_and_both_views_of_the_matrix_work_without_javascript(browser, plain):
    with visit(browser, plain.out / "index.html", java_script_enabled=False) as page:
        page.get_by_role("link", name="every run of test").click()
        page.get_by_role("link", name="alpha").first.click()
        cell = page.locator("#confusion tbody td").first
        hits = sum(g == p == "de" for g, p in zip(plain.gold, plain.predictions["runs/entry0.csv"], strict=True))
        assert cell.inner_text() == str(hits)
        page.get_by_label("Row shares").check()
        assert cell.inner_text() == f"{hits / plain.gold.count('de'):.1%}"
        page.get_by_role("link", name="A made-up task").click()
        assert page.url == (plain.out / "index.html").as_uri()


def test_a_confusion_cell_opens_its_items(browser, plain):
    with visit(browser, plain.private / "tracks/test/alpha-entry0.errors.html") as page:
        gold, predicted = (["de", "fr", "it"].index(x[0]) for x in (plain.gold, plain.predictions["runs/entry0.csv"]))
        item = page.get_by_text(item_id(0))
        assert not item.is_visible()
        page.locator("#confusion tbody tr").nth(gold).locator("td").nth(predicted).click()
        item.wait_for(state="visible", timeout=10_000)


def test_the_theme_follows_the_system_then_the_switch_and_print_is_light(browser, plain):
    with visit(browser, plain.out / "index.html", color_scheme="dark") as page:
        dark = background(page)
        assert dark != WHITE
        page.get_by_role("button", name="Light theme").click()
        assert background(page) == WHITE
        page.get_by_role("button", name="Dark theme").click()
        assert background(page) == dark
        page.emulate_media(media="print")
        assert background(page) == WHITE


def test_no_page_is_wider_than_a_phone_and_the_score_is_in_sight(browser, hostile):
    with visit(browser, hostile.root / PAGES[0], viewport={"width": 375, "height": 700}) as page:
        score = page.locator("tbody td b").first.bounding_box()
        assert score["x"] + score["width"] <= 375
        for name in PAGES:
            page.goto((hostile.root / name).as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") <= 375, name


@pytest.mark.parametrize(("theme", "pages"), [("light", PAGES), ("dark", PAGES[1:3])])  # those two have every colour
def test_axe_finds_nothing_serious(browser, hostile, theme, pages):
    from axe_playwright_python.sync_playwright import Axe

    with visit(browser, hostile.root / PAGES[0], color_scheme=theme) as page:
        for name in pages:
            page.goto((hostile.root / name).as_uri())
            found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
            serious = [(v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")]
            assert serious == [], name
