"""The visitor's analyses, to open, rename, copy or delete."""

from datetime import UTC, datetime, timedelta

import streamlit as st
from markupsafe import Markup

from engine.analysis.storage.register import Record
from engine.base.messages import _
from pages.widgets import address
from pages.widgets.text import plain, show_html
from pages.widgets.visitor import register, visitor
lazy from pages.widgets.opened import workspace

PER_PAGE = 8


def analysis_list() -> None:
    records = [record for record in register().find(owner=visitor()) if record.parent is None]
    if not records:
        return
    st.subheader(_("Your analyses"), anchor=False)
    rows = st.container(gap="xsmall")
    pages = -(-len(records) // PER_PAGE)
    page = st.pagination(pages) if pages > 1 else 1
    with rows:
        for record in records[(page - 1) * PER_PAGE : page * PER_PAGE]:
            _row(record)


def _row(record: Record) -> None:
    behind = timedelta(minutes=st.context.timezone_offset or 0)
    created = datetime.fromtimestamp(record.created, UTC) - behind
    page = "topics" if record.result else "train" if record.training else "data"
    with st.container(horizontal=True, vertical_alignment="center"):
        show_html(
            Markup('<b>{}</b> <span class="quiet">&ensp;{} · {}</span>').format(
                address.link(record.title, page, analysis=record.address),
                record.summary,
                f"{created:%Y-%m-%d %H:%M}",
            )
        )
        for name, label, icon, action in (
            ("rename", _("Rename"), "edit", st.dialog(_("Rename the analysis"))(_rename)),
            ("copy", _("Copy"), "content_copy", _copy),
            ("delete", _("Delete"), "delete", st.dialog(_("Delete the analysis?"))(_delete)),
        ):
            if st.button(label, f"{name}-{record.id}", icon=f":material/{icon}:", type="tertiary"):
                action(record)


def _rename(record: Record) -> None:
    with st.form("rename", border=False):
        title = st.text_input(_("Name"), record.title, max_chars=200)
        if st.form_submit_button(_("Save"), type="primary"):
            workspace().rename(record, title)
            st.rerun()


def _copy(record: Record) -> None:
    workspace().copy(record)
    st.rerun()


def _delete(record: Record) -> None:
    warning = _("“{title}” and its subtopics go for good, and its link stops.", title=record.title)
    st.markdown(plain(warning))
    if st.button(_("Delete for good"), type="primary"):
        workspace().delete(record)
        if st.session_state.get("analysis") == record.address:
            del st.session_state["analysis"]
            st.query_params.clear()
        st.rerun()
