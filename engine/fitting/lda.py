"""Latent Dirichlet allocation by collapsed Gibbs sampling."""

from dataclasses import replace
from typing import Any

import numpy as np

from engine.base.arrays import Ints
from engine.corpus.counts import Corpus
from engine.fitting.chains import resume, sample
from engine.fitting.defaults import default_topic_count
from engine.fitting.posing import default_chain_count
from engine.fitting.run import Run
from engine.fitting.settings import Settings
from engine.models.moments import inverse_gaussian, scores_of
from engine.models.result import TopicModel
from engine.models.supervisor import Supervisor
from engine.models.tallies import mean_topics
from engine.models.tokens import Tokens
lazy from engine.fitting.topic_count import search_topic_counts  # which fits LDA itself

ALPHA, BETA = 0.1, 0.01  # where learning starts, unless they are given


def fit_lda(corpus: Corpus, **keywords: Any) -> TopicModel:
    """Fit LDA. The keywords are the fields of `Settings`, and each has a default."""
    return train_lda(corpus, Settings(**keywords), Run())


def train_lda(
    corpus: Corpus,
    settings: Settings,
    run: Run,
    start: TopicModel | None = None,
    word_map: Ints | None = None,
) -> TopicModel:
    """As `fit_lda`, but it can be watched and stopped, or begin from `start`'s topics."""
    if start is not None and settings.n_topics in (None, "auto"):
        settings = replace(settings, n_topics=start.n_topics)
    elif settings.n_topics == "auto":
        search = search_topic_counts(corpus, replace(settings, model="lda"), run)
        settings = replace(settings, n_topics=search.recommended)
    return sample(corpus, resolve(corpus, settings), run, None, start, word_map)


def keep_sampling(
    model: TopicModel,
    corpus: Corpus,
    settings: Settings,
    sweeps: int,
    run: Run,
    supervisor: Supervisor | None = None,
) -> TopicModel:
    """`model` after so many more sweeps, given the corpus and settings that made it."""
    return resume(model, corpus, resolve(corpus, settings), sweeps, run, supervisor)


def resolve(corpus: Corpus, settings: Settings) -> Settings:
    """The settings with LDA's defaults filled in. Priors are learned unless one is given."""
    unstated = settings.alpha is None and settings.beta is None
    return replace(
        settings,
        model="lda",
        n_topics=settings.n_topics
        or max(default_topic_count(corpus), len(settings.seed_words) + 1),
        chains=settings.chains or default_chain_count(corpus),
        weighting=settings.weighting or "counts",
        alpha=settings.alpha or ALPHA,
        beta=settings.beta or BETA,
        learn_priors=unstated if settings.learn_priors is None else settings.learn_priors,
    )


def warm_up() -> None:
    """Compile the sampler's kernels, MedLDA's among them, or load them from the cache."""
    corpus = Corpus.from_counts(np.eye(2, dtype=int), ["a", "b"])
    fit_lda(corpus, n_topics=2, iterations=1, chains=1).transform(corpus.counts)
    means = mean_topics(Tokens.from_counts(corpus.counts), np.zeros(2, np.uint16), 2)
    inverse_gaussian(scores_of(means, np.eye(2)), 1, np.random.default_rng(0))
