"""What a user does, in a line each."""

import re
from urllib.parse import parse_qs, urlparse

from playwright.sync_api import expect

from benchmarks.browser import drop, settle, wait_until_ready
from engine.base.files import PROJECT

SMALL_CSV = PROJECT / "sample_data" / "try_an_upload.csv"

expect.set_options(timeout=60_000)


def token(page):
    return parse_qs(urlparse(page.url).query)["analysis"][0]


def click(page, name):
    page.get_by_role("button", name=name).first.click()
    settle(page)


def show(page, section):
    page.get_by_role("radio", name=section, exact=True).click()
    settle(page)


def navigate(page, title):
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
    settle(page)


def upload(page, *files):
    page.goto("/")
    drop(page, *files)


def wait_for_topics(page):
    expect(page).to_have_url(re.compile(r"/topics\?"), timeout=180_000)
    wait_until_ready(page)


def open_sample(page, name, where="topics"):
    page.goto(f"/{where}?analysis={name}")
    wait_until_ready(page)


def analyse(page, *files):
    """From dropped files to topics, with nothing chosen."""
    upload(page, *(files or [SMALL_CSV]))
    page.get_by_role("button", name="Find topics").click()
    wait_for_topics(page)


def assert_no_error(page):
    expect(page.get_by_test_id("stException")).to_have_count(0)
    expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)


def middle(element):
    element.scroll_into_view_if_needed()
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def click_point(page, point):
    """Plotly clicks what it has seen hovered, and a redraw makes it forget."""
    is_hovered = "() => [...document.querySelectorAll('.js-plotly-plot')].some(c => c._hoverdata)"
    for attempt in range(100):
        x, y = middle(point)
        page.mouse.move(x + attempt % 2, y)
        page.wait_for_timeout(300)
        if attempt and page.evaluate(is_hovered):
            break
    page.mouse.down()
    page.mouse.up()


def choose(page, label, option):
    settle(page)  # a list closes if the page moves under it
    page.get_by_role("combobox", name=label).first.click()
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)
