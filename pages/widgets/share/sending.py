"""For people: the report and the slides, a link, and the whole analysis."""

import io
from functools import partial

import streamlit as st

from engine.analysis.documents.row_facts import date_choice
from engine.analysis.storage import topics_file
from engine.base.messages import _, plural
from engine.sharing.material import Material, Withheld
from engine.sharing.repeating import file_stem
from pages.widgets import address
from pages.widgets.opened import Opened
from pages.widgets.share.downloads import download, whole_material
from pages.widgets.share.link import copy_link, only_this_machine
from pages.widgets.text import plain
from pages.widgets.tied import tied
lazy from engine.sharing.report import html_report
lazy from engine.sharing.slides import deck


def send(opened: Opened) -> None:
    left, right = st.columns([5, 4], gap="medium")
    with left.container(border=True):
        _report_and_slides(opened)
    with right.container(border=True):
        _link(opened)
    with right.container(border=True):
        _whole_analysis(opened)


def _report_and_slides(opened: Opened) -> None:
    st.subheader(_("A report or slides"), anchor=False)
    st.markdown(
        _(
            "The report is one file that opens in any browser, offline. The slides have charts "
            "that you can edit. Both follow your story."
        )
    )
    if opened.editable:
        record = opened.record
        rename = tied(f"title-{record.id}", record.title, partial(opened.space.rename, record))
        st.text_input(_("Title"), max_chars=200, **rename)
    buttons = st.container(horizontal=True, key="revealing")
    withheld, stem = _choose_withheld(opened), file_stem(opened.record.title)

    def report() -> bytes:
        return html_report(whole_material(opened, withheld))

    def slides() -> bytes:
        return deck(whole_material(opened, withheld))

    with buttons:
        download(_("Report (.html)"), f"{stem}.html", report, primary=True)
        download(_("Slides (.pptx)"), f"{stem}.pptx", slides)


def _choose_withheld(opened: Opened) -> Withheld:
    """The choices are in the address, so that a refresh does not tick them all again."""
    analysis, columns = opened.analysis, opened.analysis.dataset.columns
    st.markdown(f"**{_('What they reveal')}**")
    st.caption(
        _(
            "Always: the title, the names, words and counts of topics and themes, and the "
            "settings. Whatever you untick is absent from the file, not just hidden."
        )
    )
    text = _ticked(_("Document text: a few quoted sentences for each topic and theme"), "text")
    date, classified = date_choice(analysis)[0], analysis.model.classifier is not None
    uses = {
        "title": (columns.title, _("Column “{name}”: the titles of the quoted documents")),
        "date": (date, _("Column “{name}”: trends over time")),
        "label": (classified and columns.label, _("Column “{name}”: how well it is predicted")),
    }
    left_out = tuple(
        name
        for role, (name, use) in uses.items()
        if name and not _ticked(use.format(name=name), role, possible=text or role != "title")
    )
    # Without quotations there are no titles anyway, and that need not cost the pinned charts.
    left_out = tuple(name for name in left_out if text or name != columns.title)
    notes = not analysis.edits.notes or _ticked(_("Your notes"), "notes")
    possible = Material(analysis, withheld=Withheld(columns=left_out)).shows_pins
    if count := len(analysis.edits.story.pins):
        label = plural(
            "{n} pinned chart, which may show any column",
            "{n} pinned charts, which may show any column",
            count,
        )
        possible = _ticked(label, "pins", possible=possible)
    return Withheld(text=not text, notes=not notes, pins=not possible, columns=left_out)


def _ticked(label: str, name: str, possible: bool = True) -> bool:
    if not possible:
        return st.checkbox(plain(label), False, disabled=True)
    return st.checkbox(plain(label), **address.bound(f"with-{name}", True))


def _link(opened: Opened) -> None:
    st.subheader(_("A link"), anchor=False)
    if only_this_machine():
        st.markdown(
            _(
                "Topicscope is reachable only from this computer, so a link will not open for "
                "anyone else. Send the report, or start it with `--host 0.0.0.0`."
            )
        )
    else:
        st.markdown(
            _("Its holder can read everything, all the text included, and make their own copy.")
        )
        _say_which_rows_travel(opened)
    with st.container(horizontal=True):
        copy_link(opened.record, "topics")
        if opened.editable and opened.record.address == opened.record.token:
            with st.popover(_("Withdraw links"), icon=":material/link_off:"):
                st.markdown(
                    _(
                        "Every link to this analysis and its subtopics stops working, your own "
                        "bookmarks too. Copies that others have made stay theirs."
                    )
                )
                st.button(_("Withdraw them"), type="primary", on_click=_withdraw, args=[opened])


def _withdraw(opened: Opened) -> None:
    record = opened.space.withdraw_links(opened.record)
    address.write(analysis=record.address)
    st.toast(_("The old links no longer work."))


def _whole_analysis(opened: Opened) -> None:
    def packed() -> bytes:
        whole_material(opened)  # waits for the held-out scores
        stream = io.BytesIO()
        topics_file.write(opened.space.store, opened.record, stream)
        return stream.getvalue()

    st.subheader(_("The whole analysis"), anchor=False)
    st.markdown(
        _(
            "A colleague drops this file on Home, and goes on where you stopped. **It holds all "
            "the text and every column**, with your edits and subtopics."
        )
    )
    _say_which_rows_travel(opened)
    download(_("Analysis (.topics)"), f"{file_stem(opened.record.title)}.topics", packed)


def _say_which_rows_travel(opened: Opened) -> None:
    if opened.analysis.choices.rows is not None:
        st.markdown(_("Only the chosen rows go with it. The others are blank."))
    if opened.analysis.dataset.columns.filters:
        st.markdown(
            _(
                "**The rows that your filters left out go with it too.** "
                "The report and the slides never show them."
            )
        )
