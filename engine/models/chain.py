"""One Markov chain of LDA or MedLDA: its state, how it advances, and what it estimates."""

import sys
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from engine.base.arrays import Floats, Ints
from engine.models.dirichlet import Evidence
from engine.models.gibbs import Block, sweep
from engine.models.history import History
from engine.models.problem import Problem
from engine.models.result import ChainState, TopicModel
from engine.models.supervisor import Pull
from engine.models.tallies import Tally, add_word_counts, mean_topics, tally_documents
from engine.models.vectors import aligned_zeros, pad_columns, padded, random_state

FIRST_LESSON = 20  # priors learned earlier would describe the random start

# Calls task(shared, item) for each item, as `Run.map` does.
Spread = Callable[[Callable[[Any, Any], Any], Any, Iterable[Any]], list[Any]]


def in_turn(task: Callable[[Any, Any], Any], shared: Any, items: Iterable[Any]) -> list[Any]:
    """The `Spread` of a chain or restart that is itself inside a task."""
    return [task(shared, item) for item in items]


class Chain:
    """Randomness comes from the seed, the chain's number and the sweep's, and from nothing else."""

    def __init__(self, problem: Problem, number: int, state: ChainState) -> None:
        self.number, self.sweeps = number, state.sweeps
        self.topics = state.topics.astype(np.uint16)
        self.alpha, self.beta, self.eta = state.alpha, state.beta, state.eta
        self.history = History()
        self.burn_in = sys.maxsize  # priors are learned up to this sweep, and estimates kept after

        # Both include the seed words' pseudo-counts, so that the kernel needs only one β.
        shape = len(problem.muted), padded(problem.n_topics)
        self.word_topic = aligned_zeros(shape, problem.count_type)
        self.word_topic[problem.seeds.row, problem.seeds.col] = problem.seeds.data
        add_word_counts(problem.tokens.words, self.topics, self.word_topic)
        self.sizes = self.word_topic.sum(axis=0, dtype=np.int32)

        self.kept = 0
        self._sums: tuple[Floats, Floats] | None = None  # of the kept n_dk and n_kw
        self._latest: dict[str, Floats | float] = {}  # what the last sweep has to tell the trace

    @classmethod
    def begin(cls, problem: Problem, number: int, like: Floats | None = None) -> Chain:
        """A new chain, from random topics or from ones `like` these (V, K) weights."""
        rng = np.random.default_rng([problem.seed, number, 0])
        topics = problem.random_topics(rng) if like is None else problem.topics_like(like, rng)
        return cls(problem, number, ChainState(topics, problem.alpha, problem.beta, None, 0))

    def advance(
        self, problem: Problem, until: int, every: int = 5, spread: Spread = in_turn
    ) -> None:
        """Sweep up to sweep number `until`, observing the first few and then each `every`-th."""
        while self.sweeps < until:
            self.sweep(problem, spread)
            if self.sweeps % every == 0 or self.sweeps <= 3:
                self.observe(problem)

    def sweep(self, problem: Problem, spread: Spread = in_turn) -> None:
        """Resample every token once.

        With T threads, each has its own documents and takes the T ranges of words in a different
        order. So no two touch the same count at once, and the result never depends on timing.
        """
        self.sweeps += 1
        rng = np.random.default_rng([problem.seed, self.number, self.sweeps])
        pull, changed = self._pull(problem, rng), 0
        for turn in range(problem.threads):
            blocks = [self.block(problem, i, turn, pull, rng) for i in range(problem.threads)]
            changed += sum(spread(sweep, problem.tokens, blocks))
            self.sizes += sum(block.sizes - self.sizes for block in blocks)
        self._latest["changed"] = changed / len(self.topics)

    def _pull(self, problem: Problem, rng: np.random.Generator) -> Pull | None:
        if problem.supervisor is None:
            return None
        means = mean_topics(problem.tokens, self.topics, problem.n_topics)
        pull = problem.supervisor.pull(means, self.eta, rng)
        n_tasks = len(pull.eta)
        assert pull.a.shape == pull.b.shape == (means.shape[0], n_tasks)  # the kernel reads blindly
        assert pull.eta.shape == (n_tasks, problem.n_topics)
        self.eta = pull.eta
        self._latest.update(
            eta=pull.eta, hinge_loss=pull.hinge_loss, training_error=pull.training_error
        )
        return pull

    def block(
        self, problem: Problem, thread: int, turn: int, pull: Pull | None, rng: np.random.Generator
    ) -> Block:
        part = (thread + turn) % problem.threads
        return Block(
            documents=problem.document_bounds[part, thread],
            firsts=problem.token_bounds[part],
            lasts=problem.token_bounds[part + 1],
            topics=self.topics,
            word_topic=self.word_topic,
            sizes=pad_columns(self.sizes, np.int32),  # on cache lines that no other thread writes
            alpha=self.alpha,
            beta=self.beta,
            pull=pull,
            random=random_state(rng),
        )

    def observe(self, problem: Problem) -> None:
        """Add this sweep to the trace, and either keep it or learn the priors from it."""
        evidence = self.evidence(problem, keep=self.sweeps > self.burn_in)
        if problem.learn_priors and FIRST_LESSON <= self.sweeps <= self.burn_in:
            self.alpha = evidence.better_alpha(self.alpha)
            self.beta = evidence.better_beta(self.beta)
        self.history.record(
            self.sweeps,
            log_likelihood=evidence.log_likelihood(self.alpha, self.beta) / len(self.topics),
            topic_sizes=(self.sizes[: problem.n_topics] - problem.seed_sizes) / len(self.topics),
            alpha=self.alpha,
            beta=self.beta,
            **self._latest,
        )
        self.history.film(self.word_topic, problem.muted)

    def evidence(self, problem: Problem, *, keep: bool = False) -> Evidence:
        """The present counts in brief. With `keep`, they also go into the estimates."""
        tokens, n_topics, doc_sums = problem.tokens, problem.n_topics, None
        cells = np.flatnonzero(self.word_topic != 0)
        counts = self.word_topic.ravel()[cells]
        if keep:
            self._sums = doc_sums, word_sums = self._sums or (
                np.zeros((len(tokens.starts) - 1, n_topics), np.float32),
                np.zeros(self.word_topic.shape, np.float32),
            )
            word_sums.ravel()[cells] += counts
            self.kept += 1
        document_topics, documents = tally_documents(tokens, self.topics, n_topics, doc_sums)
        return Evidence(
            lengths=problem.lengths,
            documents=documents,
            document_topics=document_topics,
            words=Tally.of(counts, less=problem.seeds.data),
            sizes=Tally.of(self.sizes, less=problem.seed_sizes),
            n_words=len(self.word_topic),
        )

    def conclude(self, problem: Problem) -> None:
        """Make sure that the last sweep is in the trace, and that at least one has been kept."""
        self.burn_in = min(self.burn_in, self.sweeps - 1)
        if self.history.steps[-1] < self.sweeps:
            self.observe(problem)
        if not self.kept:
            self.evidence(problem, keep=True)

    def inherit(self, problem: Problem, model: TopicModel) -> None:
        """Carry on the averages behind `model`, whose shown chain this is."""
        self.kept = int((model.traces[0].steps > model.traces[0].burn_in).sum())
        lengths = problem.tokens.lengths + self.alpha.sum()
        sizes = model.topic_shares * len(self.topics) + problem.seed_sizes
        doc_counts = np.multiply(model.doc_topic, lengths[:, None], dtype=np.float32, order="C")
        doc_counts -= self.alpha
        word_counts = model.topic_word.T * (sizes + self.beta * len(self.word_topic)) - self.beta
        self._sums = doc_counts.clip(0) * self.kept, pad_columns(word_counts.clip(0) * self.kept)

    def take_mean_counts(self) -> tuple[Floats, Floats]:
        """n_dk (D, K) and n_kw (K, V; with seeds), averaged over the kept sweeps.

        They are large, so the chain hands them over and keeps no copy.
        """
        assert self._sums is not None
        (doc_sums, word_sums), kept = self._sums, self.kept
        self._sums, self.kept = None, 0
        doc_sums /= kept
        return doc_sums, np.divide(word_sums.T[: len(self.alpha)], kept, order="C")

    def topic_word(self) -> Floats:
        """φ (K, V) by the present counts alone."""
        return posterior_mean(
            self.word_topic.T[: len(self.alpha)].astype(np.float32, "C"), self.beta
        )

    def state(self, order: Ints) -> ChainState:
        """What it takes to go on later, with the topics renumbered so that `order[k]` becomes k."""
        numbers = np.argsort(order).astype(np.min_scalar_type(len(order) - 1))
        eta = None if self.eta is None else self.eta[:, order]
        return ChainState(numbers[self.topics], self.alpha[order], self.beta, eta, self.sweeps)


def posterior_mean(counts: Floats, prior: Floats | float) -> Floats:
    """Rows of counts become rows of probabilities, in place."""
    counts += np.asarray(prior, counts.dtype)
    counts /= counts.sum(axis=1, keepdims=True)
    return counts
