"""From a spreadsheet with some labels blank to the same one with them filled in."""

import streamlit as st

from engine.analysis.storage.register import Record
from engine.analysis.workspace import Workspace, plan_of
from engine.base.errors import TopicscopeError
from engine.base.messages import _, plural
from engine.corpus.dataset import Dataset
from engine.fitting.settings import Settings
from engine.sharing.labelled import blank_rows, labelled_table
from engine.sharing.repeating import file_stem
from pages.widgets import address
from pages.widgets.opened import Opened
from pages.widgets.share.downloads import awaited_evaluation, download
from pages.widgets.text import plain
lazy from engine.sharing.workbook import book_of


def fill_button(space: Workspace, record: Record, dataset: Dataset) -> None:
    try:
        blank = blank_rows(dataset)
    except TopicscopeError:  # Data's notes say what is wrong with the label
        return
    title = plural(
        "Fill in {n:,} blank in “{column}”",
        "Fill in {n:,} blanks in “{column}”",
        blank,
        column=dataset.columns.label,
    )
    if blank and st.button(
        plain(title),
        icon=":material/new_label:",
        help=_("Learns from the labelled rows, and says how often it is right."),
        disabled=not space.owns(record),
    ):
        plan = plan_of(record)
        chosen = plan.choices.training
        if chosen.model != "medlda":
            chosen = Settings(model="medlda", n_topics=chosen.n_topics, seed=chosen.seed)
        started = space.train(record, plan.choosing(columns=dataset.columns, training=chosen))
        address.go("margins", analysis=started.address)


def labelled_download(opened: Opened, *, primary: bool = False) -> None:
    def sheet() -> bytes:
        return book_of({"labelled": labelled_table(opened.analysis, awaited_evaluation(opened))})

    name = f"{file_stem(opened.record.title)}-labelled.xlsx"
    download(_("Your table, labelled (.xlsx)"), name, sheet, primary=primary)
