"""One sweep of collapsed Gibbs sampling, for LDA and MedLDA alike.

Up to sixteen documents are in flight, each in a slot. A round takes one token out of the counts in
every slot, weighs the topics for each, draws for all the slots at once, and puts the tokens back.
No branch depends on a draw, so the processor never guesses wrong. One slot is the exact sampler.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit

from engine.base.arrays import Floats, Ints
from engine.models.supervisor import Pull
from engine.models.tilt import Tilt, find_factors, make_tilt, open_labels
from engine.models.tokens import Tokens
from engine.models.vectors import (
    KERNEL,
    LANES,
    add,
    aligned_zeros,
    gather,
    if_below,
    load,
    pad_columns,
    prefetch,
    read,
    splat,
    store,
    transpose,
    uniform,
    write,
)

SQUARE = LANES * LANES
IDLE = -1  # the token of a slot that has run out of documents
NEVER = 2**62


@dataclass(frozen=True, eq=False)
class Block:
    """The tokens that some documents have of some words, and all it takes to resample them."""

    documents: Ints  # (slots + 1,) slot s works through documents[s] to documents[s + 1]
    firsts: Ints  # (D,) where each document's tokens of those words begin
    lasts: Ints  # (D,) and end
    topics: Ints  # (N,) uint16
    word_topic: Ints  # (V, padded K)
    sizes: Ints  # (padded K,) int32; no other block shares it
    alpha: Floats  # (K,)
    beta: float
    pull: Pull | None
    random: Ints  # see `vectors.random_state`


class Bench(NamedTuple):
    """A block laid out for the kernel, with room to work."""

    words: Ints
    starts: Ints
    firsts: Ints
    lasts: Ints
    topics: Ints
    word_topic: Ints
    sizes: Ints
    alpha: Floats  # zero in the padding, which is therefore never drawn
    beta: np.float32
    random: Ints
    # Of each slot:
    next_document: Ints
    last_document: Ints  # exclusive
    token: Ints
    last_token: Ints  # exclusive
    row: Ints  # where the token's word starts in `word_topic`
    next_row: Ints
    left: Ints  # the topic that the token was taken out of
    chosen: Ints
    doc_topic: Ints  # (slots, padded K)
    # cumulative[j, slot, lane] sums the weights of the topics lane, lane + 16, …, j of them.
    cumulative: Floats
    square: Floats  # (lanes, slots)
    slot_starts: Floats  # 0, 16, 32, …


def lay_out(tokens: Tokens, block: Block) -> Bench:
    width, n_columns = len(block.documents) - 1, len(block.sizes)
    token, last_token, row, next_row, left = np.zeros((5, width), np.int64)
    return Bench(
        words=tokens.words,
        starts=tokens.starts,
        firsts=block.firsts,
        lasts=block.lasts,
        topics=block.topics,
        word_topic=block.word_topic,
        sizes=block.sizes,
        alpha=pad_columns(block.alpha),
        beta=np.float32(block.beta),
        random=block.random,
        next_document=block.documents[:-1].copy(),
        last_document=block.documents[1:].copy(),
        token=token,
        last_token=last_token,
        row=row,
        next_row=next_row,
        left=left,
        chosen=aligned_zeros((LANES,), np.int32),
        doc_topic=aligned_zeros((width, n_columns), np.int32),
        cumulative=aligned_zeros((n_columns // LANES + 1, LANES, LANES)),
        square=aligned_zeros((LANES, LANES)),
        slot_starts=np.arange(0, SQUARE, LANES, dtype=np.float32),
    )


def sweep(tokens: Tokens, block: Block) -> int:
    """Resample the block's tokens in place. Returns how many changed topic."""
    return resample(lay_out(tokens, block), make_tilt(block.pull, len(block.alpha)))


@njit(**KERNEL)
def resample(bench: Bench, tilt: Tilt) -> int:
    changed = 0
    while True:  # a call in the loop's test would be inlined twice
        rounds = _refill(bench, tilt)
        if rounds == NEVER:
            return changed
        for _round in range(rounds):
            _take_out(bench)
            if len(tilt.eta):
                find_factors(tilt, bench.chosen, bench.left)
            _weigh(bench, tilt)
            _draw(bench)
            changed += _put_back(bench)


@njit(inline="always")
def _refill(bench: Bench, tilt: Tilt) -> int:
    """Replace finished documents. Gives the rounds until the next one ends, or NEVER."""
    rounds = NEVER
    for slot in range(len(bench.token)):
        if read(bench.token, slot) == read(bench.last_token, slot):
            _open_document(bench, tilt, slot)
        token = read(bench.token, slot)
        rounds = min(rounds, NEVER if token == IDLE else read(bench.last_token, slot) - token)
    return rounds


@njit(inline="always")
def _take_out(bench: Bench) -> None:
    """Take each slot's next token out of the counts."""
    n_columns = len(bench.sizes)
    for slot in range(len(bench.token)):
        token = read(bench.token, slot)
        if token != IDLE:
            row, topic = read(bench.words, token) * n_columns, read(bench.topics, token)
            write(bench.next_row, slot, read(bench.words, token + 1) * n_columns)
            write(bench.row, slot, row)
            write(bench.left, slot, topic)
            prefetch(bench.words, token + 64)  # sixteen streams are too many for the hardware
            prefetch(bench.topics, token + 512)
            _recount(bench, slot, row, topic, -1)


@njit(inline="always")
def _open_document(bench: Bench, tilt: Tilt, slot: int) -> None:
    """Move on to the slot's next document that has tokens in the block, and count its topics."""
    n_columns = len(bench.sizes)
    document, first, last = read(bench.next_document, slot) - 1, 0, 0
    while first == last and document + 1 < read(bench.last_document, slot):
        document += 1
        first, last = read(bench.firsts, document), read(bench.lasts, document)
    write(bench.next_document, slot, document + 1)
    write(bench.token, slot, first if first < last else IDLE)
    write(bench.last_token, slot, last)
    if first < last:
        first, last = read(bench.starts, document), read(bench.starts, document + 1)
        for k in range(0, n_columns, LANES):
            store(bench.doc_topic, slot * n_columns + k, splat(0))
        for token in range(first, last):
            add(bench.doc_topic, slot * n_columns + read(bench.topics, token), 1)
        if len(tilt.eta):
            open_labels(tilt, slot, document, bench.topics, first, last)
            write(bench.chosen, slot, len(tilt.eta_by_topic) - 1)


@njit(inline="always")
def _weigh(bench: Bench, tilt: Tilt) -> None:
    """(n_dk + α_k)(n_kw + β) / (n_k + Vβ) for each slot and topic, summed up lane by lane."""
    n_columns, beta = len(bench.sizes), splat(bench.beta)
    for k in range(0, n_columns, LANES):
        inverse = splat(1) / (load(bench.sizes, k) + beta * splat(len(bench.word_topic)))
        prior = load(bench.alpha, k) * inverse
        for slot in range(len(bench.token)):
            prefetch(bench.word_topic, read(bench.next_row, slot) + k)
            of_document = load(bench.doc_topic, slot * n_columns + k) * inverse + prior
            if len(tilt.eta):
                of_document *= load(tilt.factors, slot * n_columns + k)
            weight = of_document * (load(bench.word_topic, read(bench.row, slot) + k) + beta)
            cell = (k + slot) * LANES
            store(bench.cumulative, cell + SQUARE, load(bench.cumulative, cell) + weight)


@njit(inline="always")
def _draw(bench: Bench) -> None:
    """Draw a lane by its total, then one of that lane's topics. Here a vector spans the slots."""
    totals = len(bench.sizes) * LANES
    transpose(bench.cumulative, totals, bench.square)
    running = splat(0)
    for cell in range(0, SQUARE, LANES):
        running += load(bench.square, cell)
        store(bench.square, cell, running)
    target, topic = running * uniform(bench.random), splat(0)
    for cell in range(0, SQUARE - LANES, LANES):
        topic += if_below(load(bench.square, cell), target, splat(1))

    place = load(bench.slot_starts, 0) + topic
    target = gather(bench.cumulative, totals, place) * uniform(bench.random)
    candidates = len(bench.sizes) // LANES
    while candidates > 1:  # binary search
        half = candidates >> 1
        below = gather(bench.cumulative, half * SQUARE, place)
        step = if_below(below, target, splat(half * LANES))
        topic += step
        place += step * splat(LANES)
        candidates -= half
    store(bench.chosen, 0, topic)


@njit(inline="always")
def _put_back(bench: Bench) -> int:
    changed = 0
    for slot in range(len(bench.token)):
        token, topic = read(bench.token, slot), read(bench.chosen, slot)
        if token != IDLE:
            changed += topic != read(bench.left, slot)
            write(bench.topics, token, topic)
            write(bench.token, slot, token + 1)
            _recount(bench, slot, read(bench.row, slot), topic, 1)
    return changed


@njit(inline="always")
def _recount(bench: Bench, slot: int, row: int, topic: int, change: int) -> None:
    add(bench.word_topic, row + topic, change)
    add(bench.doc_topic, slot * len(bench.sizes) + topic, change)
    add(bench.sizes, topic, change)
