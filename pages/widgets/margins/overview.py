"""The spread of held-out margins or errors, and how many documents are safe to label."""

import numpy as np
import streamlit as st

from engine.analysis.checks import margins
from engine.analysis.checks.review import held_out_rows
from engine.analysis.verdict import rounded
from engine.base.messages import _
from engine.charts import margins as charts
from engine.fitting.evaluation import Evaluation
from pages.widgets import address
from pages.widgets.charts import show_chart
from pages.widgets.checks import pick_label
from pages.widgets.opened import Opened
from pages.widgets.text import plain

ACCURACIES = range(50, 100)


def show_margins(opened: Opened, evaluation: Evaluation) -> None:
    if evaluation.labels.kind == "number":
        _show_errors(opened, evaluation)
    else:
        _show_distribution(evaluation)
    st.caption(margins.how_scored(opened.analysis, evaluation))
    _show_bound(opened, evaluation.labels.kind == "number")


def _show_distribution(evaluation: Evaluation) -> None:
    label = pick_label(evaluation.labels.names, _("Label"), -1)
    values = margins.margins_of_label(evaluation, label if label >= 0 else None)
    if not len(values):
        st.info(_("No held-out document has this label."))
        return
    how_to_read = _(
        "Documents left of the boundary were predicted wrongly. Training pays a hinge loss for "
        "every document short of ℓ, even one that is right."
    )
    chart = charts.margin_distribution(values, evaluation.folds[0].classifier.margin)
    show_chart(chart, how_to_read, key="margins")


def _show_errors(opened: Opened, evaluation: Evaluation) -> None:
    held = held_out_rows(opened.analysis, evaluation)
    if not len(held.rows):
        return
    epsilon = margins.classifier_of(opened.analysis).margin
    chart = charts.predicted_against_actual(held.truth[:, 0], held.scores[:, 0], held.rows, epsilon)
    how_to_read = _(
        "A perfect prediction lies in the grey band, where an error costs the sampler nothing. "
        "Click a document to see how its number came about."
    )
    for point in show_chart(chart, how_to_read, key="errors", select="points"):
        if "customdata" in point:
            address.go("margins", row=np.ravel(point["customdata"])[0])


def _show_bound(opened: Opened, is_number: bool) -> None:
    st.subheader(_("The sampler's loss bounds its training error"), anchor=False)
    steps, error, bound = margins.error_bound(opened.analysis)
    shown = rounded if is_number else "{:.3%}".format
    kept = steps > min(opened.analysis.model.traces[0].burn_in, steps[-1] - 1)
    how_to_read = _(
        "After burn-in the expected error is {error}, under a bound of {bound}. These are "
        "the sampler's own, unrefined figures on documents whose labels it has seen, so they "
        "flatter it.",
        error=shown(float(error[kept].mean())),
        bound=shown(float(bound[kept].mean())),
    )
    chart = charts.error_and_bound(steps, error, bound, is_number=is_number)
    show_chart(chart, how_to_read, key="bound")


def show_threshold(_opened: Opened, evaluation: Evaluation) -> None:
    wanted = st.slider(
        _("The accuracy that you need"),
        ACCURACIES[0],
        ACCURACIES[-1],
        format="%d%%",
        width=480,
        **address.bound("accuracy", round(100 * margins.WANTED_ACCURACY), ACCURACIES),
    )
    found = margins.threshold_for(evaluation, wanted / 100)
    if found:
        rest = _(
            "That is {count:,} of {total:,}. Check the rest by hand.",
            count=found.documents,
            total=int(evaluation.scored.sum()),
        )
        st.markdown(f"**{plain(found.sentence)}** {plain(rest)}")
    else:
        st.markdown(_("No margin makes the predictions that accurate. Ask for less."))
    chosen = (found.share, found.accuracy) if found else None
    how_to_read = _(
        "The fewer documents you let the model label, the more often it is right. The threshold "
        "is chosen on these same documents, so expect a little less on new ones."
    )
    chart = charts.accuracy_against_coverage(margins.coverage_of(evaluation), chosen)
    show_chart(chart, how_to_read, key="coverage")
