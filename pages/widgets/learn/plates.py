"""PLSA, LDA and MedLDA as plate diagrams."""

import streamlit as st

from engine.base.messages import N_, _
from engine.charts.plates import plate_diagram, variables
from pages.widgets import address
from pages.widgets.learn.parts import controls, lesson
from pages.widgets.text import plain

MODELS = {"plsa": "PLSA", "lda": "LDA", "medlda": "MedLDA"}
WORDS = r"\prod_n \theta_{d z_n}\, \varphi_{z_n w_n}"
PRIORS = rf"\prod_k p(\varphi_k \mid \beta) \\ \times \prod_d p(\theta_d \mid \alpha) {WORDS}"
FORMULAS = {
    "plsa": rf"p(w, z) = \prod_d {WORDS}",
    "lda": rf"p(w, z, \theta, \varphi) = {PRIORS}",
    "medlda": r"q \propto p_{\mathrm{LDA}}(w, z, \theta, \varphi)\; p(\eta \mid \nu) \\[4pt] "
    r"\times \prod_{d,t} e^{-2c \max(0,\ \ell - y_{dt}\, \eta_t^\top \bar z_d)}",
}
MEANINGS = {
    "α": N_("How many topics a document is expected to mix."),
    "θ": N_("One document's mixture of topics."),
    "z": N_("The topic behind one word of a document."),
    "w": N_("The word itself."),
    "φ": N_("One topic: a chance for every word of the vocabulary."),
    "β": N_("How widely a topic is expected to spread over words."),
    "y": N_("A document's labels, predicted from the topics of all its words."),
    "η": N_("How much each topic speaks for or against one label."),
    "ν": N_("How large those weights are expected to be."),
}


def show_plates() -> None:
    model = address.read("model", "lda", MODELS)
    with lesson(
        _(
            "A plate diagram shows what is drawn from what. A box means “repeat”: for D "
            "documents, N words in each, K topics and T labels."
        ),
        FORMULAS[model],
        attempt=_("Go from PLSA to LDA to MedLDA, and pick a letter to see what it means."),
        notice=_(
            "The middle never changes. LDA adds priors, so θ is drawn at random and a new "
            "document can have one too. MedLDA hangs a label on z, so labels pull on the topics."
        ),
    ):
        with controls():
            keywords = address.bound("model", "lda", MODELS)
            st.segmented_control(
                _("Model"), MODELS, format_func=MODELS.__getitem__, required=True, **keywords
            )
            letters = variables(model)
            keywords = address.bound("letter", "θ", letters)
            letter = str(st.segmented_control(_("Letter"), letters, required=True, **keywords))
        st.markdown(f"**{letter}** · {plain(_(MEANINGS[letter]))}")
        how_to_read = _(
            "Filled circles are seen, open ones are hidden, and squares are set or estimated."
        )
        st.image(plate_diagram(model, letter), alt=how_to_read)
        st.caption(how_to_read)
