"""For a model that predicts nothing: why not, and the click that trains one that does."""

import streamlit as st

from engine.analysis.storage.store import result_of
from engine.base.messages import _
from engine.corpus.columns import with_label
from engine.fitting.kinds import KINDS
from engine.fitting.settings import Settings
from pages.widgets import address
from pages.widgets.opened import Opened
from pages.widgets.text import headline


def offer_medlda(opened: Opened) -> None:
    analysis, dataset = opened.analysis, opened.analysis.dataset
    answer = _(
        "{model} finds topics but predicts nothing, so it has no margins. MedLDA finds topics "
        "that also predict a label, and is tested on documents that it has not seen.",
        model=KINDS[analysis.model.kind].name,
    )
    headline(_("Margins"), answer)
    table, columns = dataset.reading.table, dataset.columns
    options = [name for name in table.column_names if name not in columns.text]
    if not options:
        st.info(
            _(
                "These documents have no column to predict. Add one to your file, such as a "
                "category or a rating, and drop it on Home."
            )
        )
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        index = options.index(columns.label) if columns.label in options else None
        label = st.selectbox(_("Label to predict"), options, index, width=280)
        locked = label is None or not opened.editable
        train = st.button(
            _("Train MedLDA"), type="primary", icon=":material/play_arrow:", disabled=locked
        )
    st.caption(_("It becomes a new analysis. This one stays as it is."))
    if train:
        settings = Settings(model="medlda", seed=analysis.choices.training.seed)
        plan = result_of(opened.record).plan
        plan = plan.choosing(columns=with_label(table, columns, label), training=settings)
        address.go("margins", analysis=opened.space.train(opened.record, plan).address)
