"""Between PLSA's padded tables and plain arrays, and new documents' shares of fixed topics."""

import numpy as np
from scipy import sparse

from engine.base.arrays import Floats
from engine.models import em
from engine.models.tokens import whole_counts
from engine.models.vectors import pad_columns

FOLD_IN_ITERATIONS = 30  # a fixed number, so that no document depends on the rest of its batch


def weigh(counts: sparse.csr_array, damped: bool, idf: Floats | None) -> sparse.csr_array:
    """Counts as the model takes them: as they are, damped, or times each word's IDF."""
    if damped:
        return whole_counts(counts, damped=True)
    if idf is None:
        return counts
    weights = counts.data * idf[counts.indices]
    return sparse.csr_array((weights, counts.indices, counts.indptr), counts.shape)


def fold_in(weights: sparse.csr_array, topic_word: Floats, power: float) -> Floats:
    """(D', K) by EM on θ alone, tempered as the model was. No words give equal shares."""
    n_topics = len(topic_word)
    theta = infer(em.Entries.of(weights), as_table(topic_word.T), n_topics, power)
    return as_rows(theta[:, :n_topics])


def infer(entries: em.Entries, phi: Floats, n_topics: int, power: float) -> Floats:
    theta, phi = equal_shares(entries.n_documents, n_topics), em.temper(phi, power, n_topics)
    for _step in range(FOLD_IN_ITERATIONS):
        tempered = em.temper(theta, power, n_topics)
        theta = em.expect_documents(entries, tempered, phi)
        em.maximise_documents(theta, tempered, n_topics)
    return theta


def equal_shares(n_documents: int, n_topics: int) -> Floats:
    return pad_columns(np.broadcast_to(np.float32(1 / n_topics), (n_documents, n_topics)))


def as_table(word_topic: Floats) -> Floats:
    """φ as the kernels take it, from (V, K) weights."""
    sizes = np.maximum(word_topic.sum(axis=0, dtype=np.float64), em.FLOOR)
    return pad_columns(np.maximum(word_topic / sizes, em.FLOOR))


def as_rows(table: Floats) -> Floats:
    """A compact copy whose rows sum to 1, whatever the floors and rounding have added."""
    rows = table.astype(np.float32, order="C")
    rows /= rows.sum(axis=1, keepdims=True, dtype=np.float64)
    return rows
