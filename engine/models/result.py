"""The one result type of all three models. Ask what it has, not which model made it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.base import limits
from engine.base.arrays import Floats, Ints
from engine.base.errors import TopicscopeError
from engine.corpus.counts import as_counts
from engine.models.classifier import Classifier
from engine.models.tokens import whole_counts
lazy from engine.models import em_fold_in, fold_in  # numba is slow to import

PER_TOPIC_SERIES = ("topic_sizes", "alpha", "eta")  # their last axis is the topic


def _require(*conditions: object) -> None:
    """A result may come from a file, and no value may reach a compiled kernel unchecked."""
    if not all(conditions):
        raise TopicscopeError("The fitted model is damaged. Train it again.")


def _holds(
    array: Floats | Ints, kind: str, shape: tuple[int, ...], low: float, high: float
) -> bool:
    """Whether it has this kind of number and this shape, and stays in [low, high). NaN does not."""
    if array.dtype.kind not in kind or array.shape != shape:
        return False
    return not array.size or bool(low <= array.min() and array.max() < high)


def _is_prior(alpha: Floats, beta: float, n_topics: int) -> bool:
    return _holds(alpha, "f", (n_topics,), 1e-12, 1e12) and 1e-12 <= beta < 1e12


@dataclass(frozen=True, eq=False)
class Trace:
    """One chain or restart, with its topics in the order of the result's.

    Every series has one entry per step. All models record `log_likelihood` (per word) and
    `topic_sizes` (n, K). Samplers add `changed` (the share of tokens that changed topic), `alpha`
    (n, K) and `beta`; MedLDA adds `eta` (n, T, K), `hinge_loss` and `training_error`; PLSA adds
    `training_perplexity`, and when it validates, `held_out_perplexity` and `tempering`.
    """

    steps: Ints
    series: dict[str, Floats]
    burn_in: int  # steps up to this one are left out of the estimates
    similarity: Floats  # (K,) 0 to 1: how closely this chain found each of the result's topics
    main_topic: Ints  # (D,) each document's largest topic in this chain

    def __post_init__(self) -> None:
        n, n_topics = self.steps.size, self.similarity.size
        shapes = {name: values.shape for name, values in self.series.items()}
        _require(
            n and _holds(self.steps, "iu", (n,), 0, 2**31),
            all(shape[:1] == (n,) for shape in shapes.values()),
            shapes.get("log_likelihood") == (n,) and "topic_sizes" in shapes,
            all(shapes[name][-1:] == (n_topics,) for name in PER_TOPIC_SERIES if name in shapes),
            _holds(self.main_topic, "iu", (self.main_topic.size,), 0, n_topics),
        )


@dataclass(frozen=True, eq=False)
class Replay:
    """The shown chain's topics as they formed."""

    steps: Ints  # (n,)
    top_words: Ints  # (n, K, words)
    shares: Floats  # (n, K)


@dataclass(frozen=True, eq=False)
class ChainState:
    """A sampler's chain as it was left, so that it can go on."""

    topics: Ints  # (N,) of each token
    alpha: Floats  # (K,)
    beta: float
    eta: Floats | None  # (T, K)
    sweeps: int

    def __post_init__(self) -> None:
        n_topics = self.alpha.size
        _require(
            _is_prior(self.alpha, self.beta, n_topics),
            _holds(self.topics, "iu", (self.topics.size,), 0, n_topics),
            self.eta is None or _holds(self.eta, "f", (*self.eta.shape[:1], n_topics), -1e12, 1e12),
            0 <= self.sweeps < 2**31,
        )


@dataclass(frozen=True, eq=False)
class TopicModel:
    """Topics are ordered by size once, when the fit ends, and keep that order ever after."""

    kind: str  # a key of `engine.fitting.kinds.KINDS`
    topic_word: Floats  # (K, V); rows sum to 1
    doc_topic: Floats  # (D, K); rows sum to 1
    topic_shares: Floats  # (K,) of all words
    traces: tuple[Trace, ...]  # the first is the chain that is shown
    replay: Replay
    stopped: bool  # cut short by the user
    alpha: Floats | None = None  # (K,)
    beta: float | None = None
    damped: bool = False  # counts are damped before the model sees them
    idf: Floats | None = None  # (V,) or multiplied by these
    tempering: float | None = None  # PLSA's final power b; 1 is plain EM
    states: tuple[ChainState, ...] = ()  # one for each trace of a sampler
    classifier: Classifier | None = None

    def __post_init__(self) -> None:
        _require(self.topic_word.ndim == self.doc_topic.ndim == 2, self.replay.top_words.ndim == 3)
        (n_topics, n_words), n_documents = self.topic_word.shape, len(self.doc_topic)
        frames, n_leaders = (self.replay.steps.size, n_topics), self.replay.top_words.shape[2]
        _require(
            0 < n_topics <= limits.MAX_TOPICS and self.traces,
            _holds(self.topic_word, "f", (n_topics, n_words), 0, 1.001),
            _holds(self.doc_topic, "f", (n_documents, n_topics), 0, 1.001),
            _holds(self.topic_shares, "f", (n_topics,), 0, 1.001),
            _holds(self.replay.top_words, "iu", (*frames, n_leaders), 0, n_words),
            self.replay.shares.shape == frames,
            all(trace.similarity.shape == (n_topics,) for trace in self.traces),
            all(len(trace.main_topic) == n_documents for trace in self.traces),
            len(self.states) in (0, len(self.traces)),
            all(len(state.alpha) == n_topics for state in self.states),
            self.alpha is None or _is_prior(self.alpha, self.beta or 0, n_topics),
            self.idf is None or _holds(self.idf, "f", (n_words,), 1e-12, 1e12),
            self.tempering is None or 0 < self.tempering <= 1,
            not self.classifier or self.classifier.shares.shape == (n_topics, n_words),
        )

    @property
    def n_topics(self) -> int:
        return len(self.topic_word)

    @property
    def is_sampled(self) -> bool:
        return bool(self.states)

    def transform(self, new_counts: Any) -> Floats:
        """(D', K) the topic shares of new documents, with the topics held fixed."""
        counts = as_counts(new_counts, self.topic_word.shape[1])
        if self.alpha is not None:
            tokens = whole_counts(counts, damped=self.damped)
            return fold_in.fold_in(tokens, self.topic_word, self.alpha)
        weights = em_fold_in.weigh(counts, self.damped, self.idf)
        return em_fold_in.fold_in(weights, self.topic_word, self.tempering or 1.0)

    def predict(self, new_counts: Any) -> np.ndarray:
        """A label for each new document; see `Classifier.predictions`."""
        if self.classifier is None:
            raise TopicscopeError("Only MedLDA predicts labels. Train it with a label column.")
        return self.classifier.predict(new_counts)
