"""Held-out perplexity by document completion: the same measure for every model."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from engine.base.arrays import Floats

# This much of every prediction is spread evenly over the vocabulary, whichever model made it.
# Otherwise one word that PLSA holds impossible would make its perplexity infinite.
SMOOTHING = 1e-3
BLOCK = 1 << 18  # counts × topics multiplied at a time


def split_tokens(
    counts: sparse.csr_array, share: float, seed: int = 0
) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Put each token at random into the second matrix, with probability `share`, or the first."""
    tokens = np.ceil(np.minimum(counts.data, 1e9)).astype(np.int64)
    taken = np.random.default_rng(seed).binomial(tokens, share) * (counts.data / tokens)
    return _with_values(counts, (counts.data - taken).clip(0)), _with_values(counts, taken)


def _with_values(counts: sparse.csr_array, values: Floats) -> sparse.csr_array:
    matrix = sparse.csr_array(
        (values.astype(np.float32), counts.indices.copy(), counts.indptr.copy()), counts.shape
    )
    matrix.eliminate_zeros()
    return matrix


def perplexity(topic_word: Floats, doc_topic: Floats, counts: sparse.csr_array) -> float:
    """Among how many equally likely words the model seems to guess each token of `counts`."""
    word_topic = np.ascontiguousarray(topic_word.T, dtype=np.float32)
    doc_topic = np.asarray(doc_topic, dtype=np.float32)
    documents = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    likelihood, step = 0.0, max(1, BLOCK // len(topic_word))
    for start in range(0, counts.nnz, step):
        block = slice(start, start + step)
        found = np.einsum(
            "ik,ik->i", doc_topic[documents[block]], word_topic[counts.indices[block]]
        )
        smoothed = (1 - SMOOTHING) * found.astype(np.float64) + SMOOTHING / counts.shape[1]
        likelihood += float(counts.data[block] @ np.log(smoothed))
    return float(np.exp(-likelihood / counts.data.sum(dtype=np.float64)))


@dataclass(frozen=True, eq=False)
class Completion:
    """Held-out documents in two halves: one to infer their topics from, and one to predict."""

    seen: sparse.csr_array
    hidden: sparse.csr_array

    @classmethod
    def of(cls, counts: sparse.csr_array, seed: int = 0) -> Completion:
        return cls(*split_tokens(counts, 0.5, seed))

    def perplexity(
        self, topic_word: Floats, fold_in: Callable[[sparse.csr_array], Floats]
    ) -> float:
        """`fold_in` gives documents' topic shares, as a model's `transform` does."""
        return perplexity(topic_word, fold_in(self.seen), self.hidden)
