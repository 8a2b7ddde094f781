"""Margins, from an LDA analysis that has none to a model retrained on a corrected label."""

import re

import pandas as pd
from playwright.sync_api import expect

from tests.browser.steps import (
    SMALL_CSV,
    analyse,
    assert_no_error,
    click,
    navigate,
    show,
    token,
    upload,
    wait_until_ready,
)


def test_blank_labels_are_filled_in_with_two_clicks(page, tmp_path):
    frame = pd.read_csv(SMALL_CSV)
    blank = frame.index % 4 == 0
    frame.assign(category=frame.category.mask(blank)).to_csv(tmp_path / "some.csv", index=False)
    upload(page, tmp_path / "some.csv")
    click(page, "Fill in 100 blanks in “category”")
    expect(page.locator(".answer")).to_contain_text("The model is right on", timeout=180_000)
    with page.expect_download() as download:
        page.get_by_role("button", name="Your table, labelled").click()
    labelled = pd.read_excel(download.value.path(), engine="openpyxl")
    assert (labelled.category_origin == "predicted").tolist() == blank.tolist()
    assert (labelled.category_filled == frame.category)[blank].mean() > 0.7


def test_margins_are_offered_explained_reviewed_and_used(page):
    analyse(page)
    navigate(page, "Margins")
    expect(page.locator(".answer")).to_contain_text("LDA finds topics but predicts nothing")
    click(page, "Train MedLDA")
    expect(page.locator(".answer")).to_contain_text("The model is right on", timeout=180_000)
    expect(page.get_by_text("Boundary", exact=False).first).to_be_visible()

    show(page, "By label")
    cell = page.locator(".confusion a").first
    count = cell.inner_text()
    cell.click()
    expect(page).to_have_url(re.compile(r"/documents\?.*actual=.*predicted="))
    expect(page.locator(".answer")).to_contain_text(count)
    page.go_back()

    show(page, "Classify")
    page.get_by_label("A text to classify").fill(pd.read_csv(SMALL_CSV).text[0])
    click(page, "Classify")
    expect(page.locator(".evidence mark").first).to_be_visible()
    show(page, "A new file")
    page.locator("input[type=file]:not([webkitdirectory])").set_input_files(SMALL_CSV)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the predictions").click()
    predictions = pd.read_csv(download.value.path())
    assert len(predictions) == len(pd.read_csv(SMALL_CSV)) and predictions.predicted.notna().all()

    show(page, "Review")
    before, first = token(page), page.locator(".queued b").first.inner_text()
    page.get_by_role("link", name="Why?").first.click()
    expect(page.get_by_text("An average document", exact=True)).to_be_visible()
    page.go_back()
    click(page, "Use the prediction")
    page.reload()
    expect(page.get_by_text("Corrected", exact=True)).to_be_visible()
    click(page, "Train again with 1 decision")
    expect(page.get_by_role("button", name="with 0 decisions")).to_be_visible(timeout=180_000)
    wait_until_ready(page)
    assert token(page) != before and page.locator(".queued b").first.inner_text() != first
    assert_no_error(page)
