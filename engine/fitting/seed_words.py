"""Words that pin a topic, as pseudo-counts in its prior."""

import numpy as np
from scipy import sparse
lazy from scipy.optimize import linear_sum_assignment

from engine.base.arrays import Floats, Ints
from engine.base.errors import TopicscopeError

SEED_SHARE = 0.1  # a topic's seeds weigh at least this much of an average topic


def seed_counts(
    seed_words: tuple[tuple[str, ...], ...],
    vocabulary: tuple[str, ...],
    frequencies: Ints,
    n_topics: int,
    like: Floats | None,
) -> sparse.coo_array:
    """(V, K): a seed weighs no less than its own tokens.

    List k goes to topic k, or, if topics already exist `like` these (V, K) weights, to the one
    that holds its words.
    """
    if len(seed_words) > n_topics:
        raise TopicscopeError(
            "There are {lists} lists of seed words but only {topics} topics. "
            "Ask for more topics, or remove a list.",
            lists=len(seed_words),
            topics=n_topics,
        )
    ids = {_plain(word): i for i, word in enumerate(vocabulary)} if seed_words else {}
    lists = [sorted({_find(word, ids) for word in words if word.strip()}) for words in seed_words]
    homes = range(len(lists)) if like is None or not lists else _homes(lists, like)
    cells: list[tuple[int, int, int]] = []
    for topic, found in zip(homes, lists, strict=True):
        least = int(SEED_SHARE * frequencies.sum() / n_topics / max(len(found), 1)) + 1
        cells += [(max(frequencies[word], least), word, topic) for word in found]
    weights, rows, columns = np.array(cells, np.int64).reshape(-1, 3).T
    return sparse.coo_array((weights, (rows, columns)), shape=(len(vocabulary), n_topics))


def _homes(lists: list[list[int]], like: Floats) -> list[int]:
    holdings = [like[words].sum(axis=0) for words in lists]
    return linear_sum_assignment(holdings, maximize=True)[1].tolist()


def _plain(word: str) -> str:
    return " ".join(word.casefold().replace("_", " ").split())


def _find(word: str, ids: dict[str, int]) -> int:
    if _plain(word) not in ids:
        raise TopicscopeError(
            "The seed word “{word}” is not among the modelled words. "
            "Write it as it appears in the topics, or remove it.",
            word=word.strip(),
        )
    return ids[_plain(word)]
