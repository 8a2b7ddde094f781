"""Short, varied, original sentences that show what a topic, a theme or a selection is about."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from engine.analysis.analysis import Analysis, Topic
from engine.analysis.documents.row_facts import included_rows
from engine.analysis.edits import Quotation, Theme
from engine.analysis.topics.sentences import quotable, readability, sentences
from engine.analysis.topics.themes import theme_rows, theme_spans
from engine.base.arrays import Flags, Floats, Ints
from engine.corpus.dataset import Dataset
from engine.statistics.matching import TINY

MOST_SOURCES = 80
RANKED = 30
ENOUGH_WORDS = 8  # different ones; a document with fewer says little, however pure it is


def topic_quotations(analysis: Analysis, topic: Topic, n: int = 3) -> list[Quotation]:
    """Those that the user pinned, then the best of the others."""

    def compute() -> tuple[Quotation, ...]:
        dataset, documents = analysis.dataset, typical_documents(analysis, topic)
        texts = map(dataset.document_text, documents)
        found = sentences(list(map(quotable, dataset.document_row[documents], texts, strict=True)))
        return _ranked(dataset, found, _telling(analysis, analysis.topic_word[topic.column]))

    ranked = analysis.remembered(("quotations", topic.number), compute)
    pinned = pinned_quotations(analysis, topic)
    return (pinned + [one for one in _wanted(analysis, ranked) if one not in pinned])[:n]


def pinned_quotations(analysis: Analysis, topic: Topic) -> list[Quotation]:
    """Only those that still stand: a retraining may have read other text, or filtered it out."""
    dataset, included = analysis.dataset, included_rows(analysis)
    return [
        one
        for one in analysis.edits.pinned.get(topic.number, ())
        if 0 <= one.row < dataset.n_rows
        and included[one.row]
        and one.text in dataset.row_text(one.row)
    ]


def theme_quotations(analysis: Analysis, theme: Theme, n: int = 3) -> list[Quotation]:
    """Sentences that hold its words, the more of them the better."""

    def compute() -> tuple[Quotation, ...]:
        rows = _spread(np.flatnonzero(theme_rows(analysis, theme)))
        found, worth = [], []
        for one in sentences([_around_mention(analysis.dataset, theme, row) for row in rows]):
            if spans := theme_spans(theme, one.text):
                found.append(one)
                worth.append(len({one.text[start:end].lower() for start, end in spans}) ** 0.5)
        return _varied(found, np.array(worth), analysis.dataset.encode([q.text for q in found]))

    if not theme_rows(analysis, theme).any():
        return []
    return _wanted(analysis, analysis.remembered(("theme quotations", theme.words), compute))[:n]


def selection_quotations(analysis: Analysis, rows: Ints | Flags, n: int = 3) -> list[Quotation]:
    """Sentences that show what sets these rows apart from the others."""
    dataset = analysis.dataset
    documents = documents_of(dataset, rows)
    if not len(documents):
        return []
    counts = dataset.corpus.counts[documents].sum(axis=0)
    some = _spread(np.arange(dataset.n_rows)[rows])
    found = sentences([quotable(row, dataset.row_text(row)) for row in some])
    return _wanted(analysis, _ranked(dataset, found, _telling(analysis, counts / counts.sum())))[:n]


def typical_documents(analysis: Analysis, topic: Topic) -> Ints:
    """The passages that are most about it, best first, with filler passed over."""

    def compute() -> Ints:
        dataset = analysis.dataset
        shares = analysis.model.doc_topic[:, list(topic.members)].sum(axis=1)
        distinct = np.diff(dataset.corpus.counts.indptr)
        variety = np.minimum(2 * distinct / dataset.document_lengths, 1)
        scores = shares * variety * distinct / (distinct + ENOUGH_WORDS)
        best = np.argpartition(-scores, min(MOST_SOURCES, len(scores)) - 1)[:MOST_SOURCES]
        best = best[np.lexsort((best, -scores[best]))]
        return best[scores[best] >= scores[best[0]] / 3]

    return analysis.remembered(("typical", topic.number), compute)


def documents_of(dataset: Dataset, rows: Ints | Flags) -> Ints:
    """The distinct passages of these rows."""
    return np.flatnonzero(dataset.row_weights[rows].sum(axis=0))


def _wanted(analysis: Analysis, quotations: Sequence[Quotation]) -> list[Quotation]:
    return [one for one in quotations if one not in analysis.edits.rejected]


def _spread(rows: Ints) -> Ints:
    return rows[:: max(len(rows) // MOST_SOURCES, 1)]


def _around_mention(dataset: Dataset, theme: Theme, row: int) -> Quotation:
    text = dataset.row_text(row)
    return quotable(row, text, next(iter(theme_spans(theme, text)), (0, 0))[0])


def _telling(analysis: Analysis, word_shares: Floats) -> Floats:
    """(V,) how much each word says: more if it is common here, and rare elsewhere."""
    lift = np.maximum(word_shares, TINY) / np.maximum(analysis.word_shares, TINY)
    return np.log1p(lift) * word_shares**0.4 * ~analysis.dataset.corpus.muted


def _ranked(dataset: Dataset, found: list[Quotation], telling: Floats) -> tuple[Quotation, ...]:
    counts = dataset.encode([one.text for one in found])
    worth = ((counts > 0) @ telling) / np.sqrt(counts.sum(axis=1) + ENOUGH_WORDS)
    return _varied(found, worth, counts)


def _varied(
    found: list[Quotation], worth: Floats, counts: sparse.csr_array
) -> tuple[Quotation, ...]:
    """Best first. Each one chosen lowers those that share its words or its row."""
    shortlist = np.argsort(-worth, kind="stable")[: 4 * RANKED]
    found = [found[place] for place in shortlist]
    scores = worth[shortlist] * np.array([readability(one) for one in found])
    words = (counts[shortlist] > 0).astype(np.float32)
    shared = (words @ words.T).toarray()
    sizes = np.maximum(shared.diagonal(), 1)
    rows = np.array([one.row for one in found])
    chosen: list[Quotation] = []
    while len(chosen) < RANKED and scores.max(initial=0) > 0:
        best = int(scores.argmax())
        chosen.append(found[best])
        scores *= 1 - shared[best] / np.sqrt(sizes * sizes[best])
        scores[rows == rows[best]] *= 0.2
        scores[[one.text == found[best].text for one in found]] = 0
    return tuple(chosen)
