"""For other programs: the tables, and the command that repeats the analysis."""

import io
from functools import partial

import streamlit as st

from engine.analysis.storage.store import fit_key, result_of
from engine.base.messages import N_, _
from engine.sharing.csv_file import write_csv
from engine.sharing.repeating import SETTINGS_FILE, file_stem, fit_command, settings_json
from engine.sharing.tables import table_makers
from pages.widgets.margins.filling import labelled_download
from pages.widgets.opened import Opened
from pages.widgets.share.downloads import awaited_evaluation, download, whole_material
from pages.widgets.text import plain
lazy from engine.sharing.workbook import workbook

CONTENTS = {
    "topics": N_("Each topic's name, words, counts and note."),
    "documents": N_("Every input row with its topic shares, its whole text and all your columns."),
    "topic_words": N_("The hundred likeliest words of each topic."),
    "themes": N_("Each theme's words, and how many documents mention it."),
    "theme_documents": N_("Every input row, and whether it mentions each theme."),
    "trends": N_("Each topic's share in each period, with its 95% interval."),
    "scores": N_("The held-out scores, with their 95% intervals."),
}


def tables(opened: Opened) -> None:
    def book() -> bytes:
        return workbook(whole_material(opened))

    stem = file_stem(opened.record.title)
    with st.container(horizontal=True):
        download(_("All in one workbook (.xlsx)"), f"{stem}.xlsx", book, primary=True)
        if opened.analysis.model.classifier:
            labelled_download(opened)
    for name in table_makers(opened.analysis):
        with st.container(horizontal=True, vertical_alignment="center", key=f"table-{name}"):
            download(plain(f"{name}.csv"), f"{name}.csv", partial(_as_csv, opened, name))
            st.markdown(plain(_(CONTENTS[name])))
    st.caption(_("To save any chart as PNG or SVG, point at it and use the buttons in its corner."))


def _as_csv(opened: Opened, name: str) -> bytes:
    stream = io.BytesIO()
    write_csv(table_makers(opened.analysis)[name](awaited_evaluation(opened)), stream)
    return stream.getvalue()


def repeat(opened: Opened) -> None:
    analysis, result = opened.analysis, result_of(opened.record)
    st.markdown(_("Save the settings beside the files that you gave, and run this in that folder."))
    st.code(fit_command(analysis, result.plan), "bash", wrap_lines=True)
    download(SETTINGS_FILE, SETTINGS_FILE, partial(settings_json, analysis), primary=True)
    st.caption(_("Names, merges, notes and themes are not settings. The .topics file has those."))
    if result.model != fit_key(result.plan):
        st.caption(
            _(
                "If this fit was stopped, sampled further or begun from earlier topics, the "
                "command gives similar topics, and not the very same."
            )
        )
