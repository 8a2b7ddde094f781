"""Whether topics differ from one another, and whether they come back in other chains."""

import numpy as np

from engine.base.arrays import Floats, Ints
from engine.statistics.matching import TINY, topic_similarities

STABLE = 0.6  # the similarity from which another chain counts as having found the same topic


def exclusivity(topic_word: Floats, top_words: Ints) -> Floats:
    """(K,) how much of its top words' probability, summed over all topics, a topic holds itself.

    1 when no other topic uses them, and 1/K when all topics use them alike.
    """
    own = np.take_along_axis(topic_word, top_words, axis=1)
    shares = own / np.maximum(topic_word.sum(axis=0)[top_words], TINY)
    return shares.sum(axis=1) / max(top_words.shape[1], 1)


def diversity(top_words: Ints) -> float:
    """The share of all the topics' top words that are distinct: 1 when no word is repeated."""
    return len(np.unique(top_words)) / max(top_words.size, 1)


def twin_similarity(topic_word: Floats) -> Floats:
    """(K,) each topic's similarity to the likest of the others; near 1 it is a duplicate."""
    similarities = topic_similarities(topic_word, topic_word)
    np.fill_diagonal(similarities, 0)
    return similarities.max(axis=1)
