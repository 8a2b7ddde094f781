"""Home: what this is, a place to drop files, the samples, and the visitor's analyses."""

import io
from collections.abc import Sequence
from typing import BinaryIO

import streamlit as st

from engine.base.errors import TopicscopeError
from engine.base.messages import _
from pages.widgets import address
from pages.widgets.analysis_list import analysis_list
from pages.widgets.sample_cards import sample_cards
from pages.widgets.text import headline, show_problem
lazy from pages.widgets.opened import workspace  # Home draws before the engine has loaded


def begin(files: Sequence[tuple[str, BinaryIO]]) -> None:
    try:
        record = workspace().receive(files)
    except TopicscopeError as error:
        show_problem(error)
    else:
        address.go("topics" if record.result else "data", analysis=record.address)


def bring_documents() -> None:
    files_tab, folder_tab, paste_tab = st.tabs([_("Files"), _("A folder"), _("Pasted text")])
    files = files_tab.file_uploader(
        _("Drop spreadsheets, PDFs, Word or text files, a zip, or a saved .topics file"),
        accept_multiple_files=True,
    )
    files = files or folder_tab.file_uploader(
        _("Choose a folder. The names of its subfolders become a label."),
        accept_multiple_files="directory",
    )
    if files:
        begin([(file.name, file) for file in files])
    with paste_tab.form("paste", border=False):
        text = st.text_area(_("One document per line, or cells copied from a spreadsheet"))
        if st.form_submit_button(_("Read it"), type="primary"):
            begin([(_("Pasted text") + ".txt", io.BytesIO(text.encode()))])


headline("Topicscope", _("Find out what a pile of documents is about, in seconds."))
bring_documents()
st.subheader(_("Or try a sample"), anchor=False)
sample_cards()
analysis_list()
