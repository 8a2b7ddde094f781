"""A corpus as the sampler reads it: one entry for each occurrence of a word."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from engine.base import limits
from engine.base.arrays import Ints
from engine.base.errors import TopicscopeError


def whole_counts(counts: sparse.csr_array, *, damped: bool) -> sparse.csr_array:
    """Counts rounded to whole tokens, after damping n to 1 + ln n if asked. None falls to zero."""
    values = counts.data
    if damped:
        values = 1 + np.log(np.maximum(values, 1, dtype=np.float32))
    if values.dtype.kind == "f":
        values = np.maximum(np.rint(values), 1)
    if values.sum(dtype=float) > limits.MAX_TOKENS:
        raise TopicscopeError(
            "The documents hold more than {most:,} words. Use fewer documents, or damp the counts.",
            most=limits.MAX_TOKENS,
        )
    whole = values.astype(np.int32, copy=False)
    return sparse.csr_array((whole, counts.indices, counts.indptr), shape=counts.shape)


@dataclass(frozen=True, eq=False)
class Tokens:
    words: Ints  # (N + 1,) ascending within each document; the kernel peeks at the spare last one
    starts: Ints  # (D + 1,) document d holds tokens starts[d] to starts[d + 1]
    frequencies: Ints  # (V,)

    @classmethod
    def from_counts(cls, counts: sparse.csr_array) -> Tokens:
        """`counts` are whole, with sorted columns."""
        words = np.append(counts.indices, 0).astype(np.uint32).repeat(np.append(counts.data, 1))
        starts = np.append(0, counts.sum(axis=1)).cumsum(dtype=np.int64)
        return cls(words, starts, counts.sum(axis=0).astype(np.int64))

    def __len__(self) -> int:
        return int(self.starts[-1])

    @property
    def lengths(self) -> Ints:
        return np.diff(self.starts)
