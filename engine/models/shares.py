"""Two ways from a document's words to the topic shares that a classifier weighs.

Both give shares that are an exact sum over the document's words.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from engine.base.arrays import Floats, Ints
from engine.base.errors import TopicscopeError
from engine.models.tokens import whole_counts
lazy from engine.models.fold_in import fold_in  # numba is slow to import

CHUNK_CELLS = 2**17  # of a words × topics temporary; small enough to stay in the cache


def sublinear(counts: sparse.csr_array) -> sparse.csr_array:
    """1 + ln n for each count; weights below 1 stay as they are."""
    values = counts.data.astype(np.float32)
    return with_values(counts, np.minimum(values, 1) + np.log(np.maximum(values, 1)))


def inverse_document_frequency(counts: sparse.csr_array) -> Floats:
    documents = np.bincount(counts.indices, minlength=counts.shape[1])
    return (1 + np.log((1 + counts.shape[0]) / (1 + documents))).astype(np.float32)


def tfidf(counts: sparse.csr_array, idf: Floats) -> sparse.csr_array:
    """Sublinear TF-IDF, each row of length 1."""
    values = sublinear(counts).data * idf[counts.indices]
    lengths = np.sqrt(with_values(counts, values**2).sum(axis=1))
    return with_values(counts, values / np.repeat(lengths, np.diff(counts.indptr)))


def with_values(pattern: sparse.csr_array, values: Floats) -> sparse.csr_array:
    return sparse.csr_array((values, pattern.indices, pattern.indptr), shape=pattern.shape)


def per_likelihood(
    counts: sparse.csr_array, doc_topic: Floats, word_topic: Floats
) -> sparse.csr_array:
    """n_dw / Σ_k θ_dk φ_kw. Times θ_dk φ_kw, it is how many of those tokens topic k expects."""
    rows = np.repeat(np.arange(counts.shape[0], dtype=np.int32), np.diff(counts.indptr))
    likelihood = np.empty(counts.nnz, np.float32)
    step = CHUNK_CELLS // doc_topic.shape[1]
    for first in range(0, counts.nnz, step):
        part = slice(first, first + step)
        thetas, phis = doc_topic.take(rows[part], 0), word_topic.take(counts.indices[part], 0)
        likelihood[part] = np.einsum("ik,ik->i", thetas, phis)
    return with_values(counts, counts.data.astype(np.float32) / np.maximum(likelihood, 1e-30))


@dataclass(frozen=True, eq=False)
class OneStepShares:
    """The refined classifier's: t_d ∝ pseudo_word + Σ_w x_dw·H_w, with x the TF-IDF."""

    idf: Floats  # (V,)
    word_topic: Floats  # (V, K) H: positive, and close to p(topic | word)
    pseudo_word: Floats  # (K,) draws a short document towards the corpus as a whole

    def __post_init__(self) -> None:
        _check_table(self.word_topic, (*self.idf.shape, *self.pseudo_word.shape))

    @property
    def shape(self) -> tuple[int, ...]:
        return self.word_topic.T.shape

    def __call__(self, counts: sparse.csr_array) -> Floats:
        votes = (tfidf(counts, self.idf) @ self.word_topic).astype(np.float64) + self.pseudo_word
        return votes / votes.sum(axis=1, keepdims=True)

    def by_word(self, document: sparse.csr_array) -> Floats:
        """(words, K): each word's part of one document's shares. The rest is the pseudo-word's."""
        votes = tfidf(document, self.idf).data[:, None] * self.word_topic[document.indices]
        return votes / (votes.sum(dtype=np.float64) + self.pseudo_word.sum())

    def reordered(self, order: Ints) -> OneStepShares:
        return OneStepShares(self.idf, self.word_topic.take(order, 1), self.pseudo_word[order])


@dataclass(frozen=True, eq=False)
class FoldedShares:
    """The paper's: z̄, the expected share of each topic's tokens, folded in by plain LDA."""

    topic_word: Floats  # (K, V)
    alpha: Floats  # (K,)
    damped: bool

    def __post_init__(self) -> None:
        _check_table(self.topic_word, (*self.alpha.shape, self.topic_word.shape[-1]))

    @property
    def shape(self) -> tuple[int, ...]:
        return self.topic_word.shape

    def __call__(self, counts: sparse.csr_array) -> Floats:
        tokens, theta, word_topic = self._folded(counts)
        expected = (theta * (per_likelihood(tokens, theta, word_topic) @ word_topic)).astype(float)
        return expected / np.maximum(expected.sum(axis=1, keepdims=True), 1e-30)

    def by_word(self, document: sparse.csr_array) -> Floats:
        """(words, K): each word's part of one document's shares."""
        tokens, theta, word_topic = self._folded(document)
        expected = per_likelihood(tokens, theta, word_topic).data[:, None] * theta
        expected = expected.astype(float) * word_topic[document.indices]
        return expected / expected.sum()

    def _folded(self, counts: sparse.csr_array) -> tuple[sparse.csr_array, Floats, Floats]:
        tokens = whole_counts(counts, damped=self.damped)
        theta = fold_in(tokens, self.topic_word, self.alpha)
        return tokens, theta, np.ascontiguousarray(self.topic_word.T)

    def reordered(self, order: Ints) -> FoldedShares:
        return replace(self, topic_word=self.topic_word[order], alpha=self.alpha[order])


def _check_table(table: Floats, shape: tuple[int, ...]) -> None:
    if table.ndim != 2 or table.shape != shape or not table.size:
        raise TopicscopeError("The classifier is damaged. Train the model again.")
