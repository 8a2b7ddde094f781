import io
import zipfile
from functools import cache

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from engine import Corpus, TopicscopeError
from engine.analysis.storage.packing import pack, unpack
from engine.corpus.labels import as_labels
from engine.fitting import evaluation as module
from engine.fitting.baselines import TITLES, baseline_scores, score_baselines
from engine.fitting.evaluation import Evaluation, evaluate
from engine.fitting.medlda import train_medlda
from engine.fitting.run import Run
from engine.fitting.settings import Settings
from tests.fitting.labelled import QUICK, labelled_corpus, with_labels

SETTINGS = Settings(**QUICK)
IS_TEST = np.arange(200) % 4 == 3


@cache
def shown_model(kind="classes"):
    return train_medlda(*with_labels(kind), SETTINGS, Run())


def score(corpus, labels, groups=None, is_test=None, shown=None, run=None):
    return evaluate(corpus, labels, SETTINGS, shown or shown_model(), run or Run(), groups, is_test)


@pytest.fixture(autouse=True)
def one_inner_fold(monkeypatch):
    monkeypatch.setattr("engine.fitting.medlda.CALIBRATION_DOCUMENTS", 1)


@cache
def evaluated(kind):
    corpus, labels = with_labels(kind)
    return corpus, score(corpus, labels.without(np.arange(10)), shown=shown_model(kind))


@pytest.mark.parametrize("kind", ["classes", "multilabel", "number"])
def test_each_labelled_document_is_scored_and_explained_by_its_own_fold(kind):
    corpus, found = evaluated(kind)
    assert found.scored.tolist() == [False] * 10 + [True] * 190
    assert np.isnan(found.scores[:10]).all() and found.classifier_of(0) is None
    name, estimate = found.headline
    assert 0.8 < estimate.low < estimate.value < estimate.high <= 1
    assert found.sampler_metrics[name].value > 0.8
    for document in range(10, 20):
        parts = found.classifier_of(document).explain(corpus.counts[[document]])
        assert parts.baseline + parts.topics.sum() == pytest.approx(found.scores[document, 0])


def test_a_folds_topics_take_the_numbers_of_the_shown_ones():
    shown = shown_model().classifier.weights.argmax(axis=1)
    for fold in evaluated("classes")[1].folds:
        assert fold.classifier.weights.argmax(axis=1).tolist() == shown.tolist()
        assert fold.similarity.min() > 0.9


def test_held_out_labels_change_neither_scores_nor_probabilities():
    corpus, given, _topics = labelled_corpus("classes")
    first, second = (
        score(corpus, as_labels(each), is_test=IS_TEST)
        for each in (given, np.where(IS_TEST, "a", given))
    )
    assert first.from_split and (first.scored == IS_TEST).all()
    np.testing.assert_allclose(first.scores, second.scores)
    np.testing.assert_allclose(first.probabilities, second.probabilities)
    assert first.headline[1].value > 0.85 > 0.4 > second.headline[1].value


def test_a_label_that_only_names_the_source_scores_as_chance():
    rng, groups = np.random.default_rng(0), np.arange(200) // 5
    counts = rng.poisson(0.2, (200, 150))
    counts[:, :120] = np.eye(40).repeat(3, axis=1)[groups]
    corpus, labels = Corpus.from_counts(counts, range(150)), as_labels(groups % 2)
    assert score(corpus, labels).headline[1].value > 0.8
    honest = score(corpus, labels, groups)
    assert honest.headline[1].low < 0.5 and honest.headline[1].value < 0.62
    assert honest.probabilities.max(axis=1).mean() < 0.62


def test_flipped_labels_have_the_worst_margins():
    corpus, given, _topics = labelled_corpus("classes")
    flipped = np.arange(200) % 20 == 0
    wrong = [{"a": "b"}.get(label, "a") for label in given]
    found = score(corpus, as_labels(np.where(flipped, wrong, given)))
    assert flipped[np.argsort(found.margins)[:10]].sum() >= 8
    assert (found.prediction_margins >= found.margins.clip(0)).all()


def test_a_large_corpus_gets_one_fold(monkeypatch):
    monkeypatch.setattr(module, "LARGE_DOCUMENTS", 200)
    monkeypatch.setattr(module, "ENOUGH_HELD_OUT", 30)
    found = score(*with_labels("classes"))
    assert (len(found.folds), found.scored.sum()) == (1, 40)


def test_each_class_from_one_source_is_honestly_zero():
    corpus, labels = with_labels("two")
    found = score(corpus, labels, labels.values.argmax(axis=1))
    assert (len(found.folds), found.headline[1].value) == (2, 0)
    for baseline in score_baselines(corpus, found, Run(), ["majority", "svm"]):
        assert baseline.metrics["accuracy"].value == 0


def test_a_class_of_one_row_and_a_document_of_new_words_are_not_excused():
    corpus, given, _topics = labelled_corpus("classes")
    counts = corpus.counts.toarray()
    counts[:, 0], counts[1], counts[1, 0] = 0, 0, 3
    corpus = Corpus.from_counts(counts, corpus.vocabulary)
    found = score(corpus, as_labels(["alone", *given[1:]]))
    assert found.scored.all() and np.isfinite(found.scores).all() and found.margins[0] < 0
    assert found.classifier_of(1).explain(corpus.counts[[1]]).total == pytest.approx(
        found.scores[1, 0]
    )


def test_what_cannot_be_scored_says_why():
    corpus, labels = with_labels("classes")
    with pytest.raises(TopicscopeError, match="one source"):
        score(corpus, labels, np.zeros(200, int))
    with pytest.raises(TopicscopeError, match="both sides"):
        score(corpus, labels.without(IS_TEST), is_test=IS_TEST)


def test_stopping_gives_no_partial_score():
    (corpus, found), run = evaluated("classes"), Run()
    run.stop()
    assert score(corpus, found.labels, run=run) is None
    assert score_baselines(corpus, found, run) is None


def test_saved_scores_are_the_same():
    found = evaluated("multilabel")[1]
    with zipfile.ZipFile(io.BytesIO(), "w") as archive:
        pack(archive, "scores", found)
        reopened = unpack(archive, "scores", Evaluation)
    assert reopened.metrics == found.metrics
    np.testing.assert_array_equal(reopened.probabilities, found.probabilities)


@pytest.mark.parametrize("kind", ["classes", "multilabel", "number"])
def test_baselines_learn_and_the_majority_does_not(kind):
    corpus, labels = with_labels(kind)
    found = score(corpus, labels.without(np.arange(3)), is_test=IS_TEST)
    majority, *others = score_baselines(corpus, found, Run(), [*TITLES, "plsa"])
    name = found.headline[0]
    assert majority.metrics[name].value < 0.4
    assert all(baseline.metrics[name].value > 0.8 for baseline in others)


def test_the_svm_is_scikit_learns_usual_pipeline():
    corpus, labels = with_labels("classes")
    counts = corpus.counts[:, np.flatnonzero(corpus.counts[~IS_TEST].sum(axis=0))]
    usual = make_pipeline(TfidfTransformer(sublinear_tf=True), LinearSVC(dual=False))
    usual.fit(counts[~IS_TEST], labels.values[~IS_TEST].argmax(axis=1))
    found = baseline_scores("svm", corpus, labels, IS_TEST, 4, Run())
    assert found == pytest.approx(usual.decision_function(counts[IS_TEST]), abs=2e-3)


def test_the_majority_shows_up_a_lopsided_accuracy():
    corpus, labels = with_labels("classes")[0], as_labels(np.arange(200) % 20 == 0)
    found = score(corpus, labels)
    (majority,) = score_baselines(corpus, found, Run(), ["majority"])
    assert majority.metrics["accuracy"].value == 0.95
    assert majority.metrics["balanced_accuracy"].value == 0.5
    assert [each.documents for each in found.label_scores] == [190, 10]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "given",
    [list("aabb"), [["a"], ["a", "b"], [], ["a"]], [1.0, 1.0, 1.0, 2e12], ["a", None, "a", "b"]],
)
def test_four_documents_give_finite_scores_and_wide_intervals(given):
    corpus, labels = with_labels("classes")[0].take(np.arange(4)), as_labels(given)
    found = score(corpus, labels, shown=train_medlda(corpus, labels, SETTINGS, Run()))
    assert np.isfinite(found.scores[found.scored]).all()
    estimates = [each.metrics[found.headline[0]] for each in score_baselines(corpus, found, Run())]
    assert all(np.isfinite(each.value) for each in estimates)
    assert found.headline[1].high - found.headline[1].low > 0.5
