"""From a dropped file to every page, for each model; and what goes wrong on the way."""

import re

import pytest
from playwright.sync_api import expect

from app import PAGES
from benchmarks.browser import settle
from tests.browser import steps
from tests.cli.test_commands import ONE_LABEL, PICTURE

WITH_A_CHART = {"Documents", "Priors", "Traces"}


def dropped(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def choose_model(page, model):
    page.get_by_role("button", name="Find topics").wait_for()
    steps.navigate(page, "Train")
    page.get_by_test_id("stRadio").get_by_text(model, exact=True).click()
    settle(page)


@pytest.mark.parametrize("model", ["LDA", "PLSA", "MedLDA"])
def test_upload_train_and_visit_every_page(page, model):
    steps.upload(page, steps.SMALL_CSV)
    expect(page.get_by_text("400 of 400 rows can be modelled")).to_be_visible()
    choose_model(page, model)
    steps.click(page, "Find topics")
    steps.wait_for_topics(page)
    expect(page.get_by_test_id("stSidebar")).to_contain_text(
        re.compile(rf"(?<!Med){model} · \d+ topics")
    )
    analysis = steps.token(page)
    titles = [title for pages in PAGES.values() for name, title, _ in pages if name != "present"]
    for title in titles:
        steps.navigate(page, title)
        steps.wait_until_ready(page)
        steps.assert_no_error(page)
        assert steps.token(page) == analysis
        if title in WITH_A_CHART or (title, model) == ("Margins", "MedLDA"):
            expect(page.locator(".js-plotly-plot").first).to_be_visible()


def test_a_fit_outlives_a_refresh_and_stop_keeps_it(page):
    steps.upload(page, steps.SMALL_CSV)
    choose_model(page, "LDA")
    page.get_by_text("Expert settings").click()
    page.get_by_role("spinbutton", name="The number of iterations").fill("100000")
    page.keyboard.press("Enter")
    settle(page)
    page.get_by_role("button", name="Find topics").click()
    expect(page.locator(".forming li").first).to_be_visible()
    page.reload()
    expect(page.get_by_text(re.compile(r"about \d+ (s|min) left"))).to_be_visible()
    expect(page.locator(".js-plotly-plot")).to_be_visible()
    page.get_by_role("button", name="Stop and keep").click()
    steps.wait_for_topics(page)
    expect(page.get_by_text("species").first).to_be_visible()


def test_data_changes_columns_and_words_and_keeps_them(page):
    steps.upload(page, steps.SMALL_CSV)
    page.get_by_role("button", name="Find topics").wait_for()
    page.get_by_text("Use only some of the rows").click()
    steps.choose(page, "Filter by a column", "category")
    steps.choose(page, "Values", "Arts")
    page.keyboard.press("Escape")
    expect(page.get_by_text("100 of 400 rows can be modelled")).to_be_visible()
    page.get_by_role("radio", name="Words").click()
    page.get_by_role("radio", name=re.compile(r"^music \d+")).click()
    expect(page.get_by_role("textbox", name="Your stop words")).to_have_value("music")
    page.reload()
    page.get_by_role("textbox", name="Why is this word missing?").fill("Music")
    page.keyboard.press("Enter")
    expect(page.get_by_text("is one of your stop words")).to_be_visible()
    page.get_by_role("radio", name="Rows").click()
    expect(page.get_by_text("300 rows left out: left out by a filter")).to_be_visible()


def test_ambiguous_dates_are_asked_about_and_a_header_can_be_overridden(page):
    rows = "".join(
        f"0{n}/0{n + 1}/2024;the red apple fell on garden path {n}\n" for n in range(1, 9)
    )
    steps.upload(page, dropped("dated.csv", f"date;text\n{rows}".encode()))
    steps.click(page, "Day: 03/04 is 3 April")
    expect(page.get_by_text("does the day or the month come first")).to_have_count(0)
    page.get_by_role("radio", name="Files").click()
    page.get_by_role("spinbutton", name="Header row").fill("0")
    page.keyboard.press("Enter")
    expect(page.get_by_text(re.compile("of 9 rows can be modelled"))).to_be_visible()


def test_bad_files_get_a_message_that_names_the_cause(page):
    for name, content, cause in [
        ("empty.csv", b"", "empty"),
        ("photo.csv", PICTURE, "is a picture"),
        ("numbers.csv", b"a,b\n1,2\n3,4\n5,6\n", "No column holds text"),
        ("note.txt", b"A single short note about apples.", "one short"),
        ("sent.topics", b"PK\x03\x04 and no more", "damaged, cut off"),
    ]:
        steps.upload(page, dropped(name, content))
        expect(page.get_by_test_id("stAlertContentError")).to_contain_text(cause)
    steps.upload(page, dropped("same.csv", ONE_LABEL.encode()))
    choose_model(page, "MedLDA")
    steps.choose(page, "Label to predict", "kind")
    steps.click(page, "Find topics")
    expect(page.get_by_test_id("stAlertContentError")).to_contain_text("only one value")


def test_pasted_text_is_one_document_per_line(page):
    page.goto("/")
    page.get_by_role("tab", name="Pasted text").click()
    lines = ["The room was noisy", "Breakfast was cold, again", "Noisy street, cold room"] * 2
    page.get_by_role("textbox").fill("\n".join(f"{line} {n}" for n, line in enumerate(lines)))
    steps.click(page, "Read it")
    expect(page.get_by_text("6 of 6 rows can be modelled")).to_be_visible()
