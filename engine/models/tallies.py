"""Counts rebuilt from the tokens' topics, and how often each count occurs."""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import sparse

from engine.base.arrays import Floats, Ints
from engine.models.tokens import Tokens
from engine.models.vectors import KERNEL, add, read, write

BINS = 128  # larger counts are rare, and are listed one by one
NOTHING = np.zeros(0, int)


class Tally(NamedTuple):
    """`times[i]` cells of a table hold `counts[i]`. Empty cells are left out."""

    counts: Ints
    times: Ints

    @classmethod
    def of(cls, values: Ints, less: Ints = NOTHING) -> Tally:
        """A tally of `values`, less one of `less`."""
        times = np.bincount(values, minlength=less.max(initial=0) + 1)
        np.subtract.at(times, less, 1)
        counts = np.flatnonzero(times[1:]) + 1
        return cls(counts, times[counts])


@njit(**KERNEL)
def add_word_counts(words: Ints, topics: Ints, word_topic: Ints) -> None:
    for token in range(len(topics)):
        word_topic[words[token], topics[token]] += 1


def tally_documents(
    tokens: Tokens, topics: Ints, n_topics: int, sums: Floats | None = None
) -> tuple[Ints, Tally]:
    """A tally of the document–topic counts, with the topic of each of its entries.

    The counts are also added to `sums` (D, K), if that is given.
    """
    histogram = np.zeros((n_topics, BINS), np.int32)
    large = np.empty((len(topics) // BINS, 2), np.int64)
    sums = np.zeros((0, n_topics), np.float32) if sums is None else sums
    n_large = _tally(tokens.starts, topics, *_room(n_topics), histogram, large, sums)
    cells = np.flatnonzero(histogram != 0)
    counts = np.append(cells % BINS, large[:n_large, 1])
    times = np.append(histogram.ravel()[cells], np.ones(n_large, int))
    return np.append(cells // BINS, large[:n_large, 0]), Tally(counts, times)


def mean_topics(tokens: Tokens, topics: Ints, n_topics: int) -> sparse.csr_array:
    """z̄ (D, K): each document's topic counts over its length."""
    most = np.minimum(tokens.lengths, n_topics).sum()
    used, shares = np.empty(most, np.int64), np.empty(most, np.float32)
    rows = np.zeros_like(tokens.starts)
    _list_means(tokens.starts, topics, *_room(n_topics), rows, used, shares)
    return sparse.csr_array((shares[: rows[-1]], used[: rows[-1]], rows), (len(rows) - 1, n_topics))


def _room(n_topics: int) -> tuple[Ints, Ints]:
    return np.zeros(n_topics, np.int32), np.zeros(n_topics + 1, np.int64)


@njit(inline="always")
def _count(topics: Ints, first: int, last: int, counts: Ints, used: Ints) -> int:
    """Count one document's topics into zeroed `counts`; list those `used`, and say how many."""
    n_used, short = 0, last - first < len(counts)
    for token in range(first, last):
        if short:
            write(used, n_used, read(topics, token))
            n_used += read(counts, read(topics, token)) == 0
        add(counts, read(topics, token), 1)
    for topic in range(0 if short else len(counts)):
        write(used, n_used, topic)
        n_used += read(counts, topic) > 0
    return n_used


@njit(**KERNEL)
def _tally(
    starts: Ints, topics: Ints, counts: Ints, used: Ints, histogram: Ints, large: Ints, sums: Floats
) -> int:
    n_large = 0
    for document in range(len(starts) - 1):
        for i in range(_count(topics, starts[document], starts[document + 1], counts, used)):
            topic, count = read(used, i), read(counts, read(used, i))
            write(counts, topic, 0)
            if count < BINS:
                add(histogram, topic * BINS + count, 1)
            else:
                large[n_large, 0], large[n_large, 1] = topic, count
                n_large += 1
            if len(sums):
                cell = document * len(counts) + topic
                write(sums, cell, read(sums, cell) + np.float32(count))
    return n_large


@njit(**KERNEL)
def _list_means(
    starts: Ints, topics: Ints, counts: Ints, used: Ints, rows: Ints, columns: Ints, shares: Floats
) -> None:
    entry = 0
    for document in range(len(starts) - 1):
        first, last = starts[document], starts[document + 1]
        for i in range(_count(topics, first, last, counts, used)):
            write(columns, entry, read(used, i))
            write(shares, entry, read(counts, read(used, i)) / (last - first))
            write(counts, read(used, i), 0)
            entry += 1
        rows[document + 1] = entry
