"""What the models see: how often each word occurs in each document."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from engine.base.arrays import Flags, Ints
from engine.base.errors import TopicscopeError

LEAST_COUNT, MOST_COUNT = 1e-12, 1e12  # so that their squares fit in float32


def as_counts(counts: Any, n_words: int) -> sparse.csr_array:
    """Any documents × words matrix as a checked CSR array that a kernel may index blindly."""
    try:
        matrix = sparse.csr_array(counts)
        matrix.check_format(full_check=True)
    except (TypeError, ValueError) as error:
        raise TopicscopeError("The counts must be a matrix of documents by words.") from error
    if matrix.ndim != 2 or matrix.shape[1] != n_words:
        raise TopicscopeError(
            "The counts have {found:,} columns but the vocabulary has {expected:,} words. "
            "Give one column per word.",
            found=matrix.shape[-1],
            expected=n_words,
        )
    if not np.isfinite(matrix.data).all() or (matrix.data < 0).any():
        raise TopicscopeError("Counts must be finite and not negative.")
    if not matrix.has_canonical_format or not matrix.data.all():
        matrix = matrix.copy()
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
    if matrix.nnz and not LEAST_COUNT <= matrix.data.min() <= matrix.data.max() <= MOST_COUNT:
        raise TopicscopeError(
            "Each count must be 0, or between {least:g} and {most:g}. Rescale them.",
            least=LEAST_COUNT,
            most=MOST_COUNT,
        )
    return matrix


@dataclass(frozen=True, eq=False)
class Corpus:
    counts: sparse.csr_array  # (D, V)
    vocabulary: tuple[str, ...]
    muted: Flags  # (V,) modelled but kept out of word lists: stop words that help a classifier

    def __post_init__(self) -> None:
        object.__setattr__(self, "counts", as_counts(self.counts, len(self.vocabulary)))
        if self.muted.shape != (self.n_words,):
            raise TopicscopeError("The muted words do not match the vocabulary.")

    @classmethod
    def from_counts(cls, counts: Any, vocabulary: Sequence[str]) -> Corpus:
        """A corpus from a SciPy documents × words matrix and the word of each column."""
        return cls(counts, tuple(map(str, vocabulary)), np.zeros(len(vocabulary), bool))

    @property
    def n_documents(self) -> int:
        return int(self.counts.shape[0])

    @property
    def n_words(self) -> int:
        return len(self.vocabulary)

    def take(self, documents: Ints | Flags) -> Corpus:
        """Some of the documents, over the same vocabulary."""
        return Corpus(self.counts[documents], self.vocabulary, self.muted)
