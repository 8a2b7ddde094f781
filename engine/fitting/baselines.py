"""Simple peers for MedLDA, on the same folds and from the same counts."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
lazy from sklearn.linear_model import LogisticRegression, Ridge
lazy from sklearn.preprocessing import normalize
lazy from sklearn.svm import LinearSVC
lazy from sklearn.utils.extmath import randomized_svd

from engine.base.arrays import Flags, Floats
from engine.base.messages import N_, message
from engine.corpus.counts import Corpus
from engine.corpus.labels import Labels
from engine.fitting.evaluation import Evaluation
from engine.fitting.kinds import KINDS
from engine.fitting.run import Run
from engine.fitting.settings import Settings
from engine.fitting.side_by_side import as_task, side_by_side
from engine.models.shares import inverse_document_frequency, tfidf
from engine.statistics.intervals import Estimate

USUAL = ("majority", "svm", "lsa", "lda")
# What each is called when it predicts labels, and when it predicts a number.
TITLES = {
    "majority": (N_("Always the commonest answer"), N_("Always the average")),
    "svm": (N_("Linear SVM on TF-IDF"), N_("Ridge regression on TF-IDF")),
    "lsa": (N_("LSA, then softmax regression"), N_("LSA, then ridge regression")),
    "lda": (N_("LDA, then softmax regression"), N_("LDA, then ridge regression")),
}
TOPIC_ITERATIONS = 100


@dataclass(frozen=True)
class Baseline:
    name: str
    metrics: dict[str, Estimate]
    seconds: float  # to fit and score one fold, while others share the machine


def score_baselines(
    corpus: Corpus, evaluation: Evaluation, run: Run, names: Sequence[str] = USUAL
) -> tuple[Baseline, ...] | None:
    """`names` may include any model without labels; it gets MedLDA's K. None if stopped."""
    n_topics = evaluation.folds[0].classifier.weights.shape[1]
    labels, folds = evaluation.labels, range(len(evaluation.folds))
    works = [
        partial(_timed_scores, name, corpus, labels, evaluation.fold == fold, n_topics)
        for name in names
        for fold in folds
    ]
    results = iter(side_by_side(run, message("Scoring the baselines"), works))
    if run.stopped:
        return None
    baselines = []
    for name in names:
        scores, seconds = np.full(labels.values.shape, np.nan), np.zeros(len(folds))
        for fold in folds:
            scores[evaluation.fold == fold], seconds[fold] = next(results)
        baselines.append(Baseline(name, evaluation.measure(scores), float(seconds.mean())))
    return tuple(baselines)


def _timed_scores(
    name: str, corpus: Corpus, labels: Labels, held_out: Flags, n_topics: int, run: Run
) -> tuple[Floats | float, float]:
    start = time.perf_counter()
    scores = (
        np.nan if run.stopped else baseline_scores(name, corpus, labels, held_out, n_topics, run)
    )
    return scores, time.perf_counter() - start


def baseline_scores(
    name: str, corpus: Corpus, labels: Labels, held_out: Flags, n_topics: int, run: Run
) -> Floats:
    """(held out, T) scores, from a fit on all the other documents."""
    training, known, new = corpus.take(~held_out), labels.take(~held_out), corpus.counts[held_out]
    if name == "majority":
        return np.tile(_constant_scores(known), (new.shape[0], 1))
    if name in KINDS:
        settings = Settings(model=name, n_topics=n_topics, chains=1, iterations=TOPIC_ITERATIONS)
        model = KINDS[name].train(training, settings, run)
        shares = as_task(run, partial(model.transform, new))
        features = np.sqrt(model.doc_topic), np.sqrt(shares)
    else:
        dimensions = n_topics if name == "lsa" else None
        features = as_task(run, partial(_tfidf_features, training.counts, new, dimensions))
    return as_task(run, partial(_linear_scores, *features, known, svm=name == "svm"))


def _constant_scores(labels: Labels) -> Floats:
    means = labels.values[labels.labelled].mean(axis=0)
    return means if labels.kind == "number" else means - 0.5


def _tfidf_features(
    training: sparse.csr_array, new: sparse.csr_array, dimensions: int | None
) -> tuple[Any, Any]:
    known = np.flatnonzero(training.sum(axis=0))
    idf = inverse_document_frequency(training)[known]
    old, new = (_for_liblinear(tfidf(counts[:, known], idf)) for counts in (training, new))
    if dimensions is None:
        return old, new
    axes = randomized_svd(old, min(dimensions, *old.shape), n_iter=4, random_state=0)[2].T
    return normalize(old @ axes), normalize(new @ axes)


def _for_liblinear(matrix: sparse.csr_array) -> sparse.csr_array:
    indices, starts = sparse.safely_cast_index_arrays(matrix, np.int32)
    return sparse.csr_array((matrix.data, indices, starts), shape=matrix.shape)


def _linear_scores(old: Any, new: Any, labels: Labels, *, svm: bool) -> Floats:
    old, values = old[labels.labelled], labels.values[labels.labelled]
    if labels.kind == "number":
        return Ridge().fit(old, values[:, 0].astype(float)).predict(new)[:, None]
    # The primal SVM draws no random numbers: liblinear's generator is shared between threads.
    logistic = LogisticRegression(alpha=0.1, max_iter=500, tol=1e-3)
    learner = LinearSVC(dual=False) if svm else logistic
    scores = np.tile(_constant_scores(labels).astype(float), (new.shape[0], 1))
    varied = np.flatnonzero(np.ptp(values, axis=0))
    if labels.kind == "multilabel":
        for label in varied:
            scores[:, label] = learner.fit(old, values[:, label]).decision_function(new)
    elif len(varied):
        found = learner.fit(old, values.argmax(axis=1)).decision_function(new)
        scores[:] = -np.inf  # for a class that the training part lacks
        scores[:, varied] = np.c_[-found, found] if found.ndim == 1 else found
    return scores
