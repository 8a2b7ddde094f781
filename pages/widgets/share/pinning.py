"""Pinning any chart to the story of the open analysis."""

import re
from dataclasses import replace

import plotly.graph_objects as go
import streamlit as st

from engine.base.errors import TopicscopeError
from engine.base.messages import _, paragraph
from pages.widgets.text import show_problem
lazy from engine.analysis.storage.register import Record
lazy from engine.analysis.workspace import Workspace
lazy from engine.sharing.figures import pin_of


def pin_charts_to(space: Workspace, record: Record) -> None:
    allowed = record.result is not None and space.owns(record)
    st.session_state["pins-go-to"] = (space, record) if allowed else None


def pin_button(figure: go.Figure, how_to_read: str, key: str) -> None:
    target = st.session_state.get("pins-go-to")
    if not target or st.query_params.get("analysis") != target[1].address:
        return
    if st.button(_("Pin"), key=f"pin-{key}", type="tertiary", icon=":material/push_pin:"):
        st.dialog(_("Pin this chart to the story"))(_ask_for_caption)(
            target[0], target[1], figure, how_to_read
        )


def _without_clicks(how_to_read: str) -> str:
    """Nothing can be clicked on a slide."""
    sentences = re.split(r"(?<=\.) |(?<=。)", how_to_read)
    return paragraph(one for one in sentences if _("click") not in one.lower()).strip()


def _ask_for_caption(space: Workspace, record: Record, figure: go.Figure, how_to_read: str) -> None:
    with st.form("pin", border=False):
        caption = st.text_input(_("Caption"), placeholder=_("What does it show?"), max_chars=200)
        line = st.text_area(_("How to read it"), _without_clicks(how_to_read), max_chars=500)
        if not st.form_submit_button(_("Pin to the story"), type="primary"):
            return
    try:
        analysis = space.analysis(space.open(record.token))
        pin = pin_of(analysis, figure, caption.strip() or _("Pinned chart"), line.strip())
        space.edit(record, lambda edits: replace(edits, story=edits.story.pinning(pin)))
    except TopicscopeError as error:
        show_problem(error)
    else:
        st.toast(_("Pinned. It is now in Present, the report and the slides."))
        st.rerun()
