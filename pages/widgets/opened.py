"""The open analysis, and the visitor's workspace that it is opened in."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import streamlit as st

from engine.analysis.analysis import Analysis
from engine.analysis.edits import Edits
from engine.analysis.storage.register import Record
from engine.analysis.storage.store import Store
from engine.analysis.workspace import Workspace
from engine.base.errors import TopicscopeError
from engine.base.files import store_folder
from engine.base.messages import _
from engine.fitting.jobs import Jobs
from pages.widgets import address
from pages.widgets.sample_cards import sample_cards
from pages.widgets.share.link import copy_link
from pages.widgets.share.pinning import pin_charts_to
from pages.widgets.text import plain, show_problem
from pages.widgets.training import watch_training
from pages.widgets.visitor import visitor

_JOBS = Jobs()


@cache
def _store() -> Store:
    return Store(store_folder())


def workspace() -> Workspace:
    return Workspace(_store(), _JOBS, visitor())


@dataclass(frozen=True)
class Opened:
    space: Workspace
    record: Record
    analysis: Analysis

    @property
    def editable(self) -> bool:
        return self.space.owns(self.record)

    def edit(self, change: Callable[[Edits], Edits]) -> None:
        """Call it from a widget's callback, so that the run which follows shows the change."""
        self.space.edit(self.record, change)


def open_record() -> tuple[Workspace, Record]:
    """For a page that needs data. With none open, the page ends here, offering the samples."""
    space, wanted = workspace(), st.query_params.get("analysis")
    try:
        if not wanted:
            st.title(_("No analysis is open"), anchor=False)
            _offer_others()
        record = space.open(wanted)  # type: ignore[arg-type]
    except TopicscopeError as error:
        st.session_state.pop("analysis", None)
        show_problem(error)
        _offer_others()
    # A sample's public name would lead a guest to their own view of it, not to the one shared.
    if record.address != wanted and space.owns(record):
        st.query_params["analysis"] = st.session_state["analysis"] = record.address
    _describe_in_sidebar(space, record)
    pin_charts_to(space, record)
    return space, record


def open_analysis() -> Opened:
    """For a page that needs topics. Until there are some, it shows them forming, and ends here."""
    space, record = open_record()
    if record.result is None:
        if space.training_job(record):
            watch_training(space, record)
            st.stop()
        if not space.open(record.token).result:  # or else it finished just now
            address.go("train")
        st.rerun()
    return Opened(space, record, space.analysis(record))


def _offer_others() -> None:
    st.page_link(
        address.page_file("home"), label=_("Bring your own documents"), icon=":material/upload:"
    )
    sample_cards()
    st.stop()


def _describe_in_sidebar(space: Workspace, record: Record) -> None:
    with st.sidebar:
        st.markdown(f"**{plain(record.title)}**")
        if record.result:
            st.caption(plain(record.summary))
        if not space.owns(record):
            st.caption(_("Shared with you to read."))
            if st.button(_("Make my own copy"), icon=":material/content_copy:"):
                address.write(analysis=space.copy(record).address)
                st.rerun()
        copy_link(record)
