"""How alike topics are, and which topic of one fit is which topic of another."""

import numpy as np
lazy from scipy import sparse
lazy from scipy.optimize import linear_sum_assignment

from engine.base.arrays import Floats, Ints

TINY = 1e-30  # stands in for an exact zero under a logarithm or a division
DISTANCE_BUDGET = 400_000_000  # topics × topics × words beyond which rare words are pooled


def topic_similarities(first: Floats, second: Floats) -> Floats:
    """(K, K') from 0 (no word in common) to 1 (the same): the Bhattacharyya coefficient.

    Each topic's smoothing is taken off first. On a small corpus it is much of every topic, and
    would make them all look alike. An empty topic is all smoothing, and so is like no other.
    """
    return np.clip(_roots(first) @ _roots(second).T, 0, 1).astype(np.float64)


def _roots(topic_word: Floats) -> Floats:
    excess = (topic_word - topic_word.min(axis=1, keepdims=True)).astype(np.float32)
    excess /= np.maximum(excess.sum(axis=1, keepdims=True), TINY)
    return np.sqrt(excess, out=excess)


def match_topics(reference: Floats, other: Floats) -> tuple[Ints, Floats]:
    """Pair topics one to one so that the total similarity is greatest (the Hungarian method).

    Returns `order` and `similarity`, each with one entry per topic of `reference`:
    `other[order[k]]` is the match of `reference[k]`. When `other` has fewer topics, those left
    without a match have order -1 and similarity 0.
    """
    similarities = topic_similarities(reference, other)
    rows, columns = linear_sum_assignment(similarities, maximize=True)
    order, similarity = np.full(len(reference), -1), np.zeros(len(reference))
    order[rows], similarity[rows] = columns, similarities[rows, columns]
    return order, similarity


def jensen_shannon_distances(topic_word: Floats) -> Floats:
    """(K, K) from 0 to 1, in base 2: a true metric, and finite whatever zeros the topics hold."""
    topics = np.maximum(_pool_rare_words(topic_word), TINY).astype(np.float32)
    entropy = _entropy(topics)
    divergence = np.zeros((len(topics), len(topics)))
    for k in range(1, len(topics)):
        mixtures = (topics[:k] + topics[k]) / 2
        divergence[k, :k] = _entropy(mixtures) - (entropy[:k] + entropy[k]) / 2
    return np.sqrt(np.clip(divergence + divergence.T, 0, 1))


def _entropy(rows: Floats) -> Floats:
    return -(rows * np.log2(rows)).sum(axis=1).astype(np.float64)


def _pool_rare_words(topic_word: Floats) -> Floats:
    """Of a very large table, keep the likeliest words and pool the rest by their best topic."""
    n_topics, n_words = topic_word.shape
    kept = max(DISTANCE_BUDGET // n_topics**2, n_topics)
    if n_words <= kept + n_topics:
        return topic_word
    pool = kept + topic_word.argmax(axis=0)
    pool[np.argsort(-topic_word.max(axis=0))[:kept]] = np.arange(kept)
    return topic_word @ sparse.csr_array((np.ones(n_words), (np.arange(n_words), pool)))
