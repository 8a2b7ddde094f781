"""What the pages and the exports ask of an analysis, for tests that it can all be had."""

import numpy as np

from engine.analysis.checks import margins, priors, reasons, review, traces
from engine.analysis.checks.alignment import align
from engine.analysis.documents import one_document, row_facts
from engine.analysis.documents.highlighting import highlight_row
from engine.analysis.intrusion.questions import questions
from engine.analysis.topics import relations, word_use
from engine.analysis.topics.junk import likely_junk
from engine.analysis.topics.passages import typical_passages
from engine.analysis.topics.quotations import topic_quotations
from engine.analysis.topics.topic_quality import coherences, topic_quality
from engine.analysis.trends.contrasts import by_group
from engine.corpus.receipt import receipt
from engine.sharing.material import Material
from engine.sharing.methods import methods_paragraph
from engine.sharing.steps import story_steps
from engine.sharing.tables import all_tables


def assert_shares(rows):
    assert (rows >= 0).all()
    assert np.allclose(rows.sum(axis=-1, dtype=float), 1, atol=1e-3)


def look_at_everything(analysis, evaluation=None):
    dataset, topic = analysis.dataset, analysis.topics[-1]
    row = int(np.flatnonzero(dataset.modelled)[-1])
    assert_shares(analysis.topic_word)
    assert_shares(analysis.row_shares[dataset.modelled])
    assert np.isfinite(relations.topic_places(analysis)).all()
    assert np.isfinite(coherences(analysis)).all()
    assert len(all_tables(analysis, evaluation)["documents"]) == dataset.n_rows
    for view in (topic_quotations, typical_passages, topic_quality, relations.companions):
        view(analysis, topic)
    for view in (relations.topic_tree, relations.likest_pairs, likely_junk):
        view(analysis)
    [*map(str, receipt(dataset).notes), *(str(n) for f in dataset.reading.files for n in f.notices)]
    word_use.word_bars(analysis, topic)
    word_use.word_uses(analysis, 0)
    highlight_row(analysis, row)
    one_document.read_new_text(analysis, dataset.row_text(row))
    one_document.likest_rows(analysis, analysis.row_shares[row], row)
    align(analysis, analysis)
    for column in row_facts.grouping_columns(analysis):
        by_group(analysis, column)
    for game in ("words", "topics"):
        next(questions(analysis, game, "secret", set()), None)
    for series in analysis.model.traces[0].series:
        traces.curves(analysis, series)
    for view in (story_steps, methods_paragraph):
        view(Material(analysis, evaluation))
    if analysis.model.is_sampled:
        priors.priors_verdict(analysis)
        priors.arrival_of(analysis, row)
    if evaluation:
        _look_at_margins(analysis, evaluation, row)


def _look_at_margins(analysis, evaluation, row):
    assert np.isfinite(evaluation.scores[evaluation.scored]).all()
    for view in (margins.margins_verdict, margins.how_scored, review.likely_wrong):
        view(analysis, evaluation)
    why = reasons.reasons_for(analysis, reasons.row_case(analysis, evaluation, row), 0)
    assert np.isfinite(why.total)
    margins.weight_draws(analysis)
    margins.error_bound(analysis)
    if evaluation.labels.kind != "number":
        margins.roc_curves(analysis, evaluation)
        margins.reliability_of(evaluation, None)
        margins.threshold_for(evaluation, 0.9)
