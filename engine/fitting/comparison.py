"""PLSA, LDA, MedLDA and simpler methods, fitted to the same documents and scored on the rest."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module

import numpy as np
from scipy import sparse
lazy from sklearn.utils.extmath import randomized_svd

from engine.base import compiling
from engine.base.arrays import Floats, Ints
from engine.base.errors import TopicscopeError
from engine.base.messages import message
from engine.corpus.counts import Corpus
from engine.corpus.labels import Labels
from engine.fitting import medlda, medlda_settings
from engine.fitting.baselines import baseline_scores
from engine.fitting.evaluation import Evaluation
from engine.fitting.kinds import KINDS, kinds_without_labels
from engine.fitting.run import Run
from engine.fitting.settings import Settings
from engine.fitting.side_by_side import as_task, side_by_side
from engine.fitting.validation import Holdout, completion_of
from engine.models.result import TopicModel
from engine.models.shares import inverse_document_frequency, tfidf
from engine.statistics.coherence import npmi
from engine.statistics.distinctness import diversity
from engine.statistics.intervals import Estimate
from engine.statistics.matching import match_topics
from engine.statistics.perplexity import perplexity
from engine.statistics.relevance import relevant_words, top_words

MEDLDA_SWEEPS = 200  # its topics start near the labels, and settle early

Method = str  # a key of `KINDS`, or "lsa", "svm" or "majority"


@dataclass(frozen=True, eq=False)
class Matches:
    """A model's topics, in the order of the ones that it is compared with."""

    similarity: Floats  # (K,)
    top_words: Ints  # (K, n)


@dataclass(frozen=True, eq=False)
class Entrant:
    """A measure that does not apply to the method is None."""

    method: Method
    seconds: float  # for one fit
    perplexity: float | None = None
    coherence: float | None = None
    diversity: float | None = None
    matches: Matches | None = None
    metrics: dict[str, Estimate] = field(default_factory=dict)


def first_fold(corpus: Corpus, evaluation: Evaluation, seed: int) -> Holdout:
    held_out = evaluation.fold == 0
    completion = completion_of(corpus.counts[held_out], corpus.counts[~held_out], seed)
    if not completion.hidden.nnz:
        raise TopicscopeError(
            "There is too little text to hold some of it out and test on it. Add more documents."
        )
    return Holdout(~held_out, held_out, completion)


def measure_methods(
    corpus: Corpus,
    holdout: Holdout,
    shown: TopicModel,
    labels: Labels | None,
    settings: Settings,
    run: Run,
) -> list[Entrant]:
    """One after another, so that their times compare. `settings` are MedLDA's, and the seed."""
    _load_before_timing(run)
    training, n_topics = corpus.take(holdout.training), shown.n_topics
    # Until settled: at equal iterations, EM's quicker start would pass for a better model.
    common = Settings(n_topics=n_topics, chains=1, seed=settings.seed)
    fits = {
        kind: partial(KINDS[kind].train, training, replace(common, model=kind))
        for kind in kinds_without_labels()
    }
    if labels is not None:
        settings = replace(settings, n_topics=n_topics, iterations=MEDLDA_SWEEPS, threads=1)
        fits["medlda"] = partial(_fit_medlda, training, labels.take(holdout.training), settings)
    entrants = []
    for kind, fit in fits.items():
        stage = message("Fitting {model}", model=KINDS[kind].name)
        (model,), seconds = _timed(partial(side_by_side, run, stage, [fit]))
        entrants.append(as_task(run, partial(_score, model, seconds, training, holdout, shown)))
        if run.stopped:
            return entrants
    run.report(message("Scoring the baselines"), 0)
    entrants.append(as_task(run, partial(_lsa, training, n_topics)))
    if labels is not None:
        svm = partial(baseline_scores, "svm", corpus, labels, holdout.held_out, n_topics, run)
        entrants.append(Entrant("svm", _timed(svm)[1]))
    return [*entrants, _word_frequencies(training, holdout)]


def _load_before_timing(run: Run) -> None:
    for group in {kind.kernels for kind in KINDS.values()}:
        compiling.wait_for(group, run.report)
        compiling.warm_up(group)
    import_module("sklearn.svm")


def _timed[T](work: Callable[[], T]) -> tuple[T, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def _fit_medlda(corpus: Corpus, labels: Labels, settings: Settings, run: Run) -> TopicModel:
    settings = medlda_settings.resolve(settings, corpus, labels)
    return medlda.short_fit(corpus, labels, settings, run)[0]


def _score(
    model: TopicModel, seconds: float, training: Corpus, holdout: Holdout, shown: TopicModel
) -> Entrant:
    likeliest = top_words(model.topic_word, muted=training.muted)
    order, similarity = match_topics(shown.topic_word, model.topic_word)
    telling = relevant_words(model.topic_word, model.topic_shares, muted=training.muted)
    return Entrant(
        method=model.kind,
        seconds=seconds,
        perplexity=holdout.perplexity(model),
        coherence=float(npmi(training.counts, likeliest).mean()),
        diversity=diversity(likeliest),
        matches=Matches(similarity, telling[order]),
    )


def _lsa(training: Corpus, n_topics: int) -> Entrant:
    """An axis has no probabilities, so no perplexity. Its words are those of its heavier end."""
    axes, seconds = _timed(partial(_lsa_axes, training.counts, n_topics))
    heavier = np.sign((axes * np.abs(axes)).sum(axis=1, keepdims=True))
    words = top_words(axes * heavier, muted=training.muted)
    coherence = float(npmi(training.counts, words).mean())
    return Entrant("lsa", seconds, coherence=coherence, diversity=diversity(words))


def _lsa_axes(counts: sparse.csr_array, n_topics: int) -> Floats:
    weights = tfidf(counts, inverse_document_frequency(counts))
    return randomized_svd(weights, min(n_topics, *counts.shape), n_iter=4, random_state=0)[2]


def _word_frequencies(training: Corpus, holdout: Holdout) -> Entrant:
    """No topics at all: every document is guessed to use words as the whole corpus does."""
    frequencies, seconds = _timed(lambda: training.counts.sum(axis=0)[None, :])
    hidden = holdout.completion.hidden
    score = perplexity(frequencies / frequencies.sum(), np.ones((hidden.shape[0], 1)), hidden)
    return Entrant("majority", seconds, perplexity=score)
