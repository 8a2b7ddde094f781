"""Fitting PLSA: restarts advance in short rounds, and the best of them is shown."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from engine.base.arrays import Floats, Ints
from engine.base.errors import TopicscopeError
from engine.base.messages import message
from engine.corpus.counts import Corpus
from engine.fitting.defaults import default_topic_count
from engine.fitting.outcome import Outcome, assemble, glimpse
from engine.fitting.posing import warm_weights
from engine.fitting.run import Run
from engine.fitting.settings import Settings
from engine.models.em import Entries
from engine.models.em_fold_in import weigh
from engine.models.plsa import Problem, Restart
from engine.models.result import TopicModel
from engine.models.shares import inverse_document_frequency, with_values
from engine.models.vectors import padded
from engine.statistics.perplexity import split_tokens
lazy from engine.fitting.topic_count import search_topic_counts  # which fits PLSA itself

RESTARTS = 3
LARGE_CORPUS = 10_000_000  # non-zero counts beyond which one restart is the default
HELD_OUT_SHARE = 0.1  # of each document's words, while tempering
ROUND_WORK = 500_000_000  # counts × topics in one task: a tenth of a second or so
LONGEST_ROUND = 10  # iterations
USUAL_ITERATIONS = 150  # only for showing progress


def fit_plsa(corpus: Corpus, **keywords: Any) -> TopicModel:
    """PLSA by EM. The keywords are those of `Settings`; `chains` is the number of restarts."""
    return train_plsa(corpus, Settings(model="plsa", **keywords), Run())


def train_plsa(
    corpus: Corpus,
    settings: Settings,
    run: Run,
    start: TopicModel | None = None,
    word_map: Ints | None = None,
) -> TopicModel:
    """Fit from scratch, or from `start`, whose id for each word (or -1) is in `word_map`."""
    if start is not None:
        settings = replace(settings, n_topics=start.n_topics)
    elif settings.n_topics == "auto":
        search = search_topic_counts(corpus, replace(settings, model="plsa"), run)
        settings = replace(settings, n_topics=search.recommended)
    settings = resolve(corpus, settings)
    problem = pose(corpus, settings)
    run.report(message("Finding topics"), 0)
    # Only the first restart begins from `start`: copies of it would agree, and prove nothing.
    starts: list[Floats | None] = [None] * (settings.chains or 1)
    if start is not None:
        starts[0] = _carry_over(start, word_map, problem)
    restarts = run.map(_begin, problem, [((settings.seed, i), s) for i, s in enumerate(starts)])
    restarts = _run_rounds(corpus, problem, restarts, run)
    stopped = not all(restart.is_finished(problem) for restart in restarts)
    if stopped:
        restarts = run.map(_cut_short, problem, restarts)
    if start is None:
        restarts.sort(key=Restart.merit, reverse=True)
    outcomes = (
        Outcome(each.topic_word(), each.doc_topic(), each.shares, each.history, each.burn_in)
        for each in restarts
    )
    model = assemble("plsa", corpus, outcomes, stopped=stopped, keep_order=start is not None)[0]
    damped, idf = weighting(corpus, settings)
    return replace(model, tempering=restarts[0].power, damped=damped, idf=idf)


def resolve(corpus: Corpus, settings: Settings) -> Settings:
    """Fill in every choice that was left to the model."""
    if not corpus.counts.nnz:
        raise TopicscopeError("The documents hold no words to model. Add more text.")
    single = settings.iterations is not None or corpus.counts.nnz > LARGE_CORPUS
    return replace(
        settings,
        n_topics=settings.n_topics or default_topic_count(corpus),
        chains=settings.chains or (1 if single else RESTARTS),
        weighting=settings.weighting or "counts",
    )


def weighting(corpus: Corpus, settings: Settings) -> tuple[bool, Floats | None]:
    """Whether counts are damped, and each word's IDF if they are multiplied by it."""
    idf = inverse_document_frequency(corpus.counts) if settings.weighting == "tfidf" else None
    return settings.weighting == "damped", idf


def pose(corpus: Corpus, settings: Settings) -> Problem:
    """The problem that resolved settings describe."""
    assert settings.n_topics is not None and settings.n_topics != "auto"
    damped, idf = weighting(corpus, settings)
    counts = weigh(corpus.counts, damped, None)
    scale = 1 / counts.data.mean()  # changes no estimate, and keeps any weights within float32

    def entries(part: sparse.csr_array) -> Entries:
        weights = weigh(with_values(part, part.data * scale), False, idf)
        # The table that the kernel jumps about should be the smaller, to stay in the cache.
        return Entries.of(weights, by_word=corpus.n_documents < corpus.n_words)

    problem = Problem(
        int(settings.n_topics), settings.iterations, settings.threads, corpus.muted, entries(counts)
    )
    if not settings.tempered:
        return problem
    # Words are held out before IDF scales them, or one occurrence would fall on both sides.
    training, held_out = split_tokens(counts, HELD_OUT_SHARE, settings.seed)
    if not training.nnz or not held_out.nnz:
        return problem
    return replace(problem, training=entries(training), held_out=entries(held_out))


def round_length(problem: Problem) -> int:
    """Iterations in one task. The result does not depend on it."""
    work = len(problem.everything.weights) * padded(problem.n_topics)
    return min(max(ROUND_WORK // work, 1), LONGEST_ROUND)


def warm_up() -> None:
    """Compile the kernels, or load them from the cache."""
    corpus = Corpus.from_counts(np.arange(1, 13).reshape(3, 4), "abcd")
    fit_plsa(corpus, n_topics=2, iterations=25).transform(corpus.counts)


def _carry_over(start: TopicModel, word_map: Ints | None, problem: Problem) -> Floats:
    """(V, K) the old topics, with a little of every word so that EM can still raise it."""
    weights = warm_weights(start, word_map, len(problem.muted), problem.n_topics)
    return problem.word_shares * (weights + 0.01)


def _run_rounds(
    corpus: Corpus, problem: Problem, restarts: list[Restart], run: Run
) -> list[Restart]:
    steps = round_length(problem)
    while not run.stopped and not all(each.is_finished(problem) for each in restarts):
        if problem.parts == 1:
            restarts = run.map(_advance, problem, [(each, steps) for each in restarts])
        else:  # tasks may not submit tasks, so each E step's parts are handed out from here
            restarts = [each.advance(problem, steps, run.map) for each in restarts]
        run.report(message("Finding topics"), min(_done(problem, each) for each in restarts))
        if run.watched:
            run.glimpse = glimpse(corpus, [each.history for each in restarts], restarts[0].phi)
    return restarts


def _done(problem: Problem, restart: Restart) -> float:
    if restart.is_finished(problem):
        return 1.0
    return restart.step / (problem.iterations or max(USUAL_ITERATIONS, restart.step + 15))


def _begin(problem: Problem, origin: tuple[tuple[int, int], Floats | None]) -> Restart:
    return Restart(problem, *origin)


def _advance(problem: Problem, turn: tuple[Restart, int]) -> Restart:
    return turn[0].advance(problem, turn[1])


def _cut_short(problem: Problem, restart: Restart) -> Restart:
    return restart.cut_short(problem)
