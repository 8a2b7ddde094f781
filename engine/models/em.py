"""PLSA's compiled EM step, which never stores the documents × words × topics posterior.

Tables are float32 with topics along the padded last axis: θ is (D, K) and φ is (V, K). With
r = n_dw / Σ_k θ_dk φ_wk, the expected counts are θ_dk Σ_w r φ_wk and φ_wk Σ_d r θ_dk, so one visit
to each non-zero count does the work of both the E and the M step. That is symmetric in documents
and words, so the kernel walks through an outer table in order, and jumps about an inner one.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import njit
from scipy import sparse

from engine.base.arrays import Floats, Ints
from engine.models.vectors import (
    KERNEL,
    LANES,
    add_wide,
    aligned_empty,
    aligned_zeros,
    exp,
    four_totals,
    lane,
    load,
    log,
    maximum,
    pad_columns,
    prefetch,
    read,
    splat,
    store,
    total,
)

# EM drives most probabilities towards zero, and arithmetic on denormal floats is many times
# slower. The product of two floors is still a normal float.
FLOOR = 1e-15
GROUP = 4  # counts worked on at once, so that their sums overlap in the processor
AHEAD = 2 * GROUP  # how far ahead the inner rows are fetched
LOGS_AT_ONCE = 1024
NO_TABLE = np.zeros((0, LANES), np.float32)


@dataclass(frozen=True, eq=False)
class Entries:
    """Non-zero weights in runs, each filled up with zero weights to whole groups."""

    starts: Ints  # (outer rows + 1,)
    inner_rows: Ints
    weights: Floats
    by_word: bool  # a run is a word's documents, not a document's words
    n_documents: int
    word_weights: Floats  # (V,)
    total: float

    @classmethod
    def of(cls, matrix: sparse.csr_array, *, by_word: bool = False) -> Entries:
        runs = matrix.tocsc() if by_word else matrix
        lengths = np.diff(runs.indptr)
        filling = -lengths % GROUP
        starts = np.concatenate([[0], np.cumsum(lengths + filling, dtype=np.int64)])
        # A vector's worth more at the very end, since the kernel looks ahead.
        ends = np.concatenate([np.repeat(runs.indptr[1:], filling), [runs.nnz] * LANES])
        rows = np.insert(runs.indices.astype(np.int32, copy=False), ends, 0)
        weights = np.insert(runs.data.astype(np.float32, copy=False), ends, 0)
        sums = matrix.sum(axis=0, dtype=np.float64)
        return cls(starts, rows, weights, by_word, matrix.shape[0], sums, float(sums.sum()))

    def turned[T](self, first: T, second: T) -> tuple[T, T]:
        """(documents', words') as (outer, inner), and back again."""
        return (second, first) if self.by_word else (first, second)


def log_likelihood(entries: Entries, theta: Floats, phi: Floats, smoothing: float = 0.0) -> float:
    """Σ n_dw log(Σ_k θ_dk φ_wk + smoothing)."""
    return _run(entries, 0, *entries.turned(theta, phi), NO_TABLE, NO_TABLE, smoothing)


def expect(entries: Entries, piece: tuple[int, Floats, Floats]) -> tuple[Floats, Floats, float]:
    """Both tables' sums and the likelihood, for (first row, those outer rows, the inner table)."""
    first, outer, inner = piece
    sums = aligned_empty(outer.shape), aligned_zeros(inner.shape)
    return *sums, _run(entries, first, outer, inner, *sums)


def expect_documents(entries: Entries, theta: Floats, phi: Floats) -> Floats:
    """Σ_w r φ alone."""
    sums = aligned_zeros(theta.shape)
    _run(entries, 0, *entries.turned(theta, phi), *entries.turned(sums, NO_TABLE))
    return sums


def _run(
    entries: Entries,
    first: int,
    outer: Floats,
    inner: Floats,
    outer_sums: Floats,
    inner_sums: Floats,
    smoothing: float = 0.0,
) -> float:
    found = np.empty(LOGS_AT_ONCE + len(inner) + GROUP + LANES, np.float32)
    runs = entries.starts[first:], entries.inner_rows, entries.weights
    return _visit(*runs, outer, inner, outer_sums, inner_sums, found, smoothing)


def maximise_documents(by_document: Floats, theta: Floats, n_topics: int) -> Floats:
    """Turn `by_document` into the next θ, in place, and return each topic's expected count."""
    sizes = np.zeros(theta.shape[1])
    _normalise_rows(by_document, theta, _per_topic(FLOOR, n_topics), sizes)
    return sizes[:n_topics]


def maximise_words(by_word: Floats, phi: Floats, sizes: Floats) -> None:
    """Turn `by_word` into the next φ, in place."""
    scales = pad_columns(1 / np.maximum(sizes, FLOOR))
    _scale_columns(by_word, phi, scales, _per_topic(FLOOR, len(sizes)))


def temper(table: Floats, power: float, n_topics: int) -> Floats:
    """Raise a whole table to a power, which is far cheaper than doing so for each count."""
    if power == 1:
        return table
    raised = aligned_zeros(table.shape)
    _raise(table, power, _per_topic(1, n_topics), raised)
    return raised


def _per_topic(value: float, n_topics: int) -> Floats:
    """`value` for each topic and zero for the padding, which must never gain any weight."""
    return pad_columns(np.full(n_topics, value))


@njit(**KERNEL)
def _visit(
    starts: Ints,
    inner_rows: Ints,
    weights: Floats,
    outer: Floats,
    inner: Floats,
    outer_sums: Floats,
    inner_sums: Floats,
    found: Floats,
    smoothing: float,
) -> float:
    """Return the log-likelihood. Unless empty, `outer_sums` is set and `inner_sums` added to."""
    width, likelihood, logged = outer.shape[1], 0.0, starts[0]
    for run in range(len(outer)):
        row, end = run * width, starts[run + 1]
        for k in range(0, width if len(outer_sums) else 0, LANES):
            store(outer_sums, row + k, splat(0))
        for at in range(starts[run], end, GROUP):
            rows, coming = _rows(inner_rows, at, width), _rows(inner_rows, at + AHEAD, width)
            chances = _dot(outer, row, inner, rows, coming)
            store(found, at - logged, chances)  # kept until their logarithms fill many vectors
            ratio = load(weights, at) / chances
            ratios = lane(ratio, 0), lane(ratio, 1), lane(ratio, 2), lane(ratio, 3)
            if len(outer_sums):
                _gather(outer_sums, row, inner, rows, ratios)
            if len(inner_sums):
                _scatter(inner_sums, rows, outer, row, ratios, coming)
        if end - logged >= LOGS_AT_ONCE or run == len(outer) - 1:
            likelihood += _sum_logs(found, weights, logged, end - logged, smoothing)
            logged = end
    return likelihood


Four = tuple[Any, Any, Any, Any]  # one value for each count of a group


@njit(inline="always")
def _rows(rows: Ints, at: int, width: int) -> Four:
    a, b, c, d = read(rows, at), read(rows, at + 1), read(rows, at + 2), read(rows, at + 3)
    return a * width, b * width, c * width, d * width


@njit(inline="always")
def _fetch(table: Floats, rows: Four, k: int) -> None:
    prefetch(table, rows[0] + k)
    prefetch(table, rows[1] + k)
    prefetch(table, rows[2] + k)
    prefetch(table, rows[3] + k)


@njit(inline="always")
def _dot(outer: Floats, row: int, inner: Floats, rows: Four, coming: Four) -> Any:
    a = b = c = d = splat(0)
    for k in range(0, outer.shape[1], LANES):
        own = load(outer, row + k)
        a += own * load(inner, rows[0] + k)
        b += own * load(inner, rows[1] + k)
        c += own * load(inner, rows[2] + k)
        d += own * load(inner, rows[3] + k)
        _fetch(inner, coming, k)
    return four_totals(a, b, c, d)


@njit(inline="always")
def _gather(sums: Floats, row: int, inner: Floats, rows: Four, ratios: Four) -> None:
    for k in range(0, inner.shape[1], LANES):
        gained = ratios[0] * load(inner, rows[0] + k) + ratios[1] * load(inner, rows[1] + k)
        gained += ratios[2] * load(inner, rows[2] + k) + ratios[3] * load(inner, rows[3] + k)
        store(sums, row + k, load(sums, row + k) + gained)


@njit(inline="always")
def _scatter(sums: Floats, rows: Four, outer: Floats, row: int, ratios: Four, coming: Four) -> None:
    for k in range(0, outer.shape[1], LANES):
        own = load(outer, row + k)
        store(sums, rows[0] + k, load(sums, rows[0] + k) + ratios[0] * own)
        store(sums, rows[1] + k, load(sums, rows[1] + k) + ratios[1] * own)
        store(sums, rows[2] + k, load(sums, rows[2] + k) + ratios[2] * own)
        store(sums, rows[3] + k, load(sums, rows[3] + k) + ratios[3] * own)
        _fetch(sums, coming, k)


@njit(inline="always")
def _sum_logs(found: Floats, weights: Floats, first: int, size: int, smoothing: float) -> float:
    added, terms = splat(np.float32(smoothing)), splat(np.float32(0))
    store(found, size, splat(np.float32(1)) - added)  # log 1: the next run's weights drop out
    for i in range(0, size, LANES):
        terms += load(weights, first + i) * log(load(found, i) + added)
    return total(terms)


@njit(**KERNEL)
def _normalise_rows(sums: Floats, theta: Floats, floors: Floats, sizes: Floats) -> None:
    width = theta.shape[1]
    for document in range(len(theta)):
        row, length = document * width, splat(np.float32(0))
        for k in range(0, width, LANES):
            # With the floor added, a document without words gets equal shares.
            counts = load(sums, row + k) * load(theta, row + k) + load(floors, k)
            store(sums, row + k, counts)
            add_wide(sizes, k, counts, 1.0)
            length += counts
        scale = splat(np.float32(1) / total(length))
        for k in range(0, width, LANES):
            store(sums, row + k, maximum(load(sums, row + k) * scale, load(floors, k)))


@njit(**KERNEL)
def _scale_columns(sums: Floats, phi: Floats, scales: Floats, floors: Floats) -> None:
    width = phi.shape[1]
    for row in range(0, phi.size, width):
        for k in range(0, width, LANES):
            counts = load(sums, row + k) * load(phi, row + k)
            store(sums, row + k, maximum(counts * load(scales, k), load(floors, k)))


@njit(**KERNEL)
def _raise(table: Floats, power: float, in_use: Floats, raised: Floats) -> None:
    width, powers = table.shape[1], splat(np.float32(power))
    for row in range(0, table.size, width):
        for k in range(0, width, LANES):
            store(raised, row + k, exp(powers * log(load(table, row + k))) * load(in_use, k))
