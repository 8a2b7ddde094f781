import numpy as np
import pytest

from engine import Corpus, TopicscopeError, fit_lda, fit_medlda, fit_plsa
from engine.corpus.labels import as_labels
from engine.fitting.run import Run
from engine.fitting.settings import Settings
from engine.fitting.validation import hold_out, validate
from engine.statistics.convergence import has_settled
from engine.statistics.distinctness import STABLE
from engine.statistics.perplexity import Completion
from tests.fitting.topical import topical_corpus

CORPUS, TOPICS, SHARES = topical_corpus(5)


def test_groups_are_held_out_whole():
    groups = np.arange(400) // 10
    holdout = hold_out(CORPUS, groups)
    assert not set(groups[holdout.training]) & set(groups[holdout.held_out])
    assert (holdout.training ^ holdout.held_out).all()
    assert holdout.held_out.mean() == pytest.approx(0.15, abs=0.04)


@pytest.mark.parametrize("groups", [np.zeros(400, int), np.arange(400) // 390])
def test_one_dominant_group_still_leaves_something_to_train_on(groups):
    for seed in range(4):
        holdout = hold_out(CORPUS, groups, seed)
        assert holdout.training.mean() > 0.8
        assert holdout.held_out.any()


def test_a_large_corpus_is_sampled():
    holdout = hold_out(CORPUS, most_tokens=5000)
    assert CORPUS.counts[holdout.training].sum() == pytest.approx(5000, abs=120)


def test_words_that_training_never_met_are_not_scored():
    corpus = Corpus.from_counts(np.hstack([np.full((20, 1), 9), 9 * np.eye(20)]), range(21))
    completion = hold_out(corpus).completion
    assert set(completion.hidden.indices) | set(completion.seen.indices) == {0}


@pytest.mark.parametrize("counts", [np.ones((1, 3)), np.eye(3), np.zeros((3, 3))])
def test_too_little_text_is_a_clear_error(counts):
    with pytest.raises(TopicscopeError, match="too little text"):
        hold_out(Corpus.from_counts(counts, "abc"))


def test_ldas_held_out_perplexity_falls_to_that_of_the_true_topics():
    model = fit_lda(CORPUS, n_topics=6, iterations=100, chains=1)
    curve = validate(CORPUS, Settings(), model, Run())
    hidden = hold_out(CORPUS)
    truth = hidden.completion.perplexity(TOPICS, lambda _seen: SHARES[hidden.held_out])
    assert curve.steps[[0, 1, -1]].tolist() == [1, 2, 100]
    assert curve.held_out_perplexity[0] > 1.3 * truth
    assert truth < curve.held_out_perplexity[-1] < 1.1 * truth
    assert curve.tempering is None
    assert curve.training_documents + curve.held_out_documents == 400


def test_medlda_is_validated_with_its_labels():
    classes = SHARES.argmax(axis=1).tolist()
    model = fit_medlda(CORPUS, classes, n_topics=5, iterations=20, chains=1)
    curve = validate(CORPUS, Settings(model="medlda"), model, Run(), labels=as_labels(classes))
    assert curve.steps[-1] == 20
    assert np.isfinite(curve.held_out_perplexity).all()


def test_plsa_shows_over_fitting_and_its_cure():
    corpus = topical_corpus(5, n_documents=300, length=30, n_words=600)[0]
    curves = []
    for tempered in (False, True):
        model = fit_plsa(corpus, n_topics=15, tempered=tempered, chains=1)
        curves.append(validate(corpus, Settings(tempered=tempered), model, Run()))
    plain, cured = curves
    assert (np.diff(plain.training_perplexity) < 0).all()
    assert plain.held_out_perplexity[-1] > 1.1 * plain.held_out_perplexity.min()
    assert cured.held_out_perplexity[-1] < plain.held_out_perplexity.min()
    assert cured.tempering[-1] < 1 == plain.tempering[-1]


def test_a_stopped_validation_gives_nothing():
    run = Run()
    run.stop()
    assert validate(CORPUS, Settings(), fit_lda(CORPUS, iterations=5, chains=1), run) is None


def test_the_verdict_on_settling_is_right():
    training, held_out = CORPUS.take(np.arange(300)), Completion.of(CORPUS.counts[300:])
    early, settled = (fit_lda(training, n_topics=7, iterations=n, chains=1) for n in (5, None))
    for model, verdict in [(early, False), (settled, True)]:
        trace = model.traces[0]
        assert has_settled(trace.series["log_likelihood"], trace.steps) is verdict
    longer = fit_lda(training, n_topics=7, iterations=5 * int(trace.steps[-1]), chains=1)
    before, after = (held_out.perplexity(m.topic_word, m.transform) for m in (settled, longer))
    assert after > 0.98 * before


def test_topics_are_unstable_when_there_are_far_too_many():
    fits = (fit_lda(CORPUS, n_topics=n, iterations=200) for n in (5, 50))
    right, many = (np.mean([t.similarity for t in fit.traces[1:]], axis=0) for fit in fits)
    assert (right > STABLE).all()
    assert (many < STABLE).mean() > 0.4
