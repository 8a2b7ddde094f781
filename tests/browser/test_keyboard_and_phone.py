"""The main path with no mouse, and the reading pages on a narrow screen."""

import re

from playwright.sync_api import expect

from benchmarks.browser import settle
from tests.browser.steps import SMALL_CSV, open_sample, wait_for_topics, wait_until_ready

MOST_TABS = 150
OVERFLOW = "element => element.scrollWidth - element.clientWidth"


def tab_to(page, target):
    target.first.wait_for()
    for _tab in range(MOST_TABS):
        if target.first.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {target}")


def press(page, role, name):
    tab_to(page, page.get_by_role(role, name=name))
    page.keyboard.press("Enter")
    settle(page)


def test_from_a_file_to_a_report_by_keyboard_alone(page):
    page.goto("/")
    with page.expect_file_chooser() as chooser:
        press(page, "button", re.compile("Upload"))
    chooser.value.set_files(SMALL_CSV)
    press(page, "button", "Find topics")
    wait_for_topics(page)
    press(page, "link", page.locator(".topic-card h3 a").first.inner_text())
    press(page, "button", "Rename")
    tab_to(page, page.get_by_role("textbox", name="Name"))
    page.keyboard.press("Control+A")
    page.keyboard.type("Living things\n")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Living things")
    page.keyboard.press("Escape")

    press(page, "link", "Documents")
    press(page, "button", "Next page")
    page.keyboard.press("Enter")  # the pager keeps the focus
    expect(page).to_have_url(re.compile(r"[?&]p=3"))

    press(page, "link", "Share")
    with page.expect_download() as download:
        press(page, "button", "Report (.html)")
    assert "Living things" in download.value.path().read_text("utf-8")


def test_reading_pages_and_the_report_fit_a_phone(new_visitor, tmp_path):
    page = new_visitor(viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True)
    open_sample(page, "sample-sotu")
    for view in ("topics?", "topics?topic=2&", "documents?row=1200&", "trends?", "share?"):
        page.goto(f"/{view}analysis=sample-sotu")
        wait_until_ready(page)
        assert page.get_by_test_id("stMain").evaluate(OVERFLOW) == 0, view
    with page.expect_download() as download:
        page.get_by_role("button", name="Report (.html)").tap()
    download.value.save_as(report := tmp_path / "report.html")
    page.goto(report.as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 360
