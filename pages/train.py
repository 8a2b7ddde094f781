"""Train: the model, the number of topics, expert settings, and the fit as it runs."""

from dataclasses import replace

import pyarrow as pa
import streamlit as st

from engine.analysis.storage.register import Record
from engine.analysis.workspace import Workspace, plan_of
from engine.base import limits
from engine.base.messages import _
from engine.corpus.columns import Columns, with_label
from engine.fitting.kinds import KINDS
from engine.fitting.settings import Settings
from pages.widgets import address
from pages.widgets.expert_settings import expert_settings
from pages.widgets.opened import open_record
from pages.widgets.text import headline, show_problem
from pages.widgets.training import train_button, watch_training
from pages.widgets.waiting import when_ready


def topic_count(settings: Settings, key: str) -> Settings:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        number = st.number_input(
            _("Number of topics"),
            2,
            limits.MAX_TOPICS,
            settings.n_topics if isinstance(settings.n_topics, int) else None,
            placeholder=_("To suit the documents"),
            key=f"{key}-topics",
            width=280,
            disabled=st.session_state.get(f"{key}-search", settings.n_topics == "auto"),
        )
        search = st.toggle(
            _("Search for the best number (slower)"), settings.n_topics == "auto", f"{key}-search"
        )
    return replace(settings, n_topics="auto" if search else number)


def label_choice(table: pa.Table, columns: Columns, key: str) -> Columns:
    options = [name for name in table.column_names if name not in columns.text]
    index = options.index(columns.label) if columns.label in options else None
    label = st.selectbox(_("Label to predict"), options, index, key=f"{key}-label", width=280)
    return with_label(table, columns, label)


def choose_and_train(space: Workspace, record: Record) -> None:
    reading = when_ready(space, space.reading(record))
    if reading is None:
        return
    choices, key = plan_of(record).choices, f"train-{record.id}"
    model = st.radio(
        _("Model"),
        list(KINDS),
        list(KINDS).index(choices.training.model),
        format_func=lambda model: KINDS[model].name,
        captions=[_(kind.purpose) for kind in KINDS.values()],
        horizontal=True,
        key=f"{key}-model",
    )
    columns = choices.columns
    if KINDS[model].learns_labels:
        columns = label_choice(reading.table, space.columns(plan_of(record), reading), key)
    settings = topic_count(replace(choices.training, model=model), key)
    settings = expert_settings(settings, key)
    if space.owns(record) and (settings, columns) != (choices.training, choices.columns):
        space.revise(record, training=settings, columns=columns)
    train_button(space, record)


def main() -> None:
    space, record = open_record()
    job = space.training_job(record)
    if job and job.error is None:
        st.session_state["watched"] = record.id
        watch_training(space, record)
        return
    awaited = record.training or st.session_state.get("watched") == record.id
    record = space.open(record.token)  # it may have finished since the page began
    # Not left to the progress timer: a tick that came just after its switch would undo it.
    if awaited and record.result and not record.training:
        address.go("topics")
    if record.result:
        answer = _("Training again makes a new analysis, which inherits your names for the topics.")
    else:
        answer = _("The defaults suit most documents. Change them only if you want to.")
    headline(_("Train"), answer)
    if job:
        show_problem(job.error)
    elif record.training:
        st.warning(_("The last fit was interrupted. The documents are safe: train again."))
    choose_and_train(space, record)


main()
