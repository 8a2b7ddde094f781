"""Relevance, coherence and distinctness: the statistics of topics' top words."""

from itertools import combinations

import numpy as np
import pytest
from scipy import sparse

from engine.statistics.coherence import npmi, umass
from engine.statistics.distinctness import diversity, exclusivity
from engine.statistics.relevance import relevance, relevant_words, top_words

TOPICS = np.array([[0.5, 0.3, 0.2, 0.0], [0.5, 0.1, 0.0, 0.4]])
HALVES = np.array([0.5, 0.5])


def test_relevance_runs_from_probability_to_lift():
    expected = 0.6 * np.log(0.3) + 0.4 * np.log(0.3 / 0.2)
    assert relevance(TOPICS, HALVES @ TOPICS)[0, 1] == pytest.approx(expected)
    assert relevant_words(TOPICS, HALVES, 3, weight=1)[0].tolist() == [0, 1, 2]
    assert relevant_words(TOPICS, HALVES, 3, weight=0)[0].tolist() == [2, 1, 0]
    assert np.isfinite(relevance(TOPICS, np.zeros(4))).all()


def test_top_words_skip_muted_words_and_break_ties_by_order():
    muted = np.array([True, False, False, False])
    assert top_words(TOPICS, 10, muted).tolist() == [[1, 2, 3], [3, 1, 2]]
    assert top_words(np.ones((1, 5)), 2).tolist() == [[0, 1]]
    assert top_words(TOPICS, 3, np.ones(4, bool)).shape == (2, 0)


def test_coherence_equals_the_obvious_calculation():
    counts = np.random.default_rng(0).poisson(0.5, (150, 12))
    topics = np.array([[5, 0, 11, 3], [3, 9, 1, 2]])

    def p(*words):
        return (counts[:, words] > 0).all(axis=1).mean()

    pairs = [list(combinations(topic, 2)) for topic in topics]
    pmi = [[np.log(p(a, b) / p(a) / p(b)) / -np.log(p(a, b)) for a, b in t] for t in pairs]
    conditional = [[np.log(p(a, b) / p(a)) for a, b in t] for t in pairs]
    assert npmi(sparse.csr_array(counts), topics) == pytest.approx(np.mean(pmi, axis=1))
    assert umass(sparse.csr_array(counts), topics) == pytest.approx(np.mean(conditional, axis=1))


def test_coherence_is_finite_for_words_that_never_meet_never_occur_or_are_everywhere():
    counts = sparse.csr_array(np.array([[1, 0, 0, 1, 1, 2], [0, 1, 0, 1, 1, 0]]))
    topics = np.array([[0, 1], [2, 0], [3, 4], [0, 5]])
    assert npmi(counts, topics) == pytest.approx([-0.95, -1, 0, 1], abs=0.01)
    assert np.isfinite(umass(counts, topics)).all()
    for width in (0, 1):
        assert npmi(counts, topics[:, :width]).tolist() == [0] * 4


def test_distinctness():
    words = top_words(TOPICS, 2)
    assert exclusivity(TOPICS, words) == pytest.approx([(0.5 + 0.75) / 2, (0.5 + 1) / 2])
    assert diversity(words) == 0.75
