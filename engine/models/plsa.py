"""PLSA: the state of one restart, and how to advance it."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from engine.base.arrays import Flags, Floats
from engine.models import em
from engine.models.chain import Spread, in_turn
from engine.models.em_fold_in import as_rows, as_table, equal_shares, infer
from engine.models.history import History
from engine.models.tempering import Schedule
from engine.statistics.convergence import em_has_settled
from engine.statistics.distinctness import twin_similarity
from engine.statistics.perplexity import SMOOTHING

MOST_ITERATIONS = 1_000  # when none are stated
CLOSING_ITERATIONS = 20  # of those stated, kept for after the held-out words are put back


@dataclass(frozen=True, eq=False)
class Problem:
    """What all restarts share. Tempering is steered by words held out of every document."""

    n_topics: int
    iterations: int | None
    parts: int  # of an E step, which are separate tasks
    muted: Flags
    everything: em.Entries
    training: em.Entries | None = None
    held_out: em.Entries | None = None

    @cached_property
    def word_shares(self) -> Floats:
        """(V, 1) each word's share of what a restart first sees."""
        entries = self.training or self.everything
        return (entries.word_weights / entries.total)[:, None]

    def held_out_score(self, theta: Floats, phi: Floats) -> float:
        assert self.held_out is not None
        likelihood = em.log_likelihood(self.held_out, theta, phi, SMOOTHING / len(phi))
        return likelihood / self.held_out.total

    def schedule(self) -> Schedule | None:
        budget = MOST_ITERATIONS
        if self.iterations is not None:
            budget = self.iterations - min(CLOSING_ITERATIONS, math.ceil(self.iterations / 5))
        return Schedule(budget) if self.held_out and budget else None


class Restart:
    """One run of EM. Each step's record describes the tables that the step began with."""

    def __init__(self, problem: Problem, seed: tuple[int, int], phi: Floats | None = None) -> None:
        """Begin from random topics, or from `phi` (V, K), whose columns need not sum to 1."""
        self.n_topics = n_topics = problem.n_topics
        self.schedule = problem.schedule()
        self.is_tempered = self.schedule is not None
        if phi is None:
            noise = np.random.default_rng(seed).random((len(problem.muted), n_topics))
            self.phi = as_table(problem.word_shares * noise)
            self.theta = equal_shares(problem.everything.n_documents, n_topics)
        else:
            self.phi = as_table(phi)
            self.theta = infer(problem.training or problem.everything, self.phi, n_topics, 1.0)
        self.shares: Floats = np.full(n_topics, 1 / n_topics)
        self.power = 1.0
        self.step = self.burn_in = 0  # burn-in ends when the held-out words are put back
        self.best: list[Floats] = []  # θ and φ; steps make new tables, so no copy is needed
        self.held_out_score = -math.inf  # of the best tables
        self.history = History()

    def is_finished(self, problem: Problem) -> bool:
        if problem.iterations is not None:
            return self.step >= problem.iterations
        if self.schedule is not None:
            return False
        closing = self.history.series.get("log_likelihood", [])[self.burn_in :]
        return len(closing) >= MOST_ITERATIONS or em_has_settled(np.array(closing))

    def advance(self, problem: Problem, steps: int, spread: Spread = in_turn) -> Restart:
        for _step in range(steps):
            if not self.is_finished(problem):
                self._iterate(problem, spread)
        return self

    def cut_short(self, problem: Problem) -> Restart:
        """After a Stop, one step on all the words, so that the result misses none of them."""
        if self.step == self.burn_in or self.schedule is not None:
            self.schedule, self.burn_in = None, self.step
            self._iterate(problem, in_turn)
        return self

    def merit(self) -> float:
        """What restarts are ranked by: the held-out score if there is one, else the likelihood."""
        if self.is_tempered:
            return self.held_out_score
        return float(self.history.series["log_likelihood"][-1])

    def topic_word(self) -> Floats:
        return as_rows(self.phi[:, : self.n_topics].T)

    def doc_topic(self) -> Floats:
        return as_rows(self.theta[:, : self.n_topics])

    def _iterate(self, problem: Problem, spread: Spread) -> None:
        entries = problem.training if self.schedule and problem.training else problem.everything
        theta, phi = self.theta, self.phi
        likelihood = self._update(entries, problem.parts, spread)
        if self.power != 1:  # the E step has only seen the tempered tables
            likelihood = em.log_likelihood(entries, theta, phi)
        likelihood /= entries.total
        held_out = problem.held_out_score(theta, phi) if self.schedule else math.nan
        self.step += 1
        series = {"log_likelihood": likelihood, "training_perplexity": math.exp(-likelihood)}
        if self.is_tempered:
            series |= {"held_out_perplexity": math.exp(-held_out), "tempering": self.power}
        self.history.record(self.step, topic_sizes=self.shares, **series)
        self.history.film(self.phi, problem.muted)
        if self.schedule:
            self._follow(self.schedule, held_out)

    def _update(self, entries: em.Entries, parts: int, spread: Spread) -> float:
        theta = em.temper(self.theta, self.power, self.n_topics)
        phi = em.temper(self.phi, self.power, self.n_topics)
        cuts = np.searchsorted(entries.starts, np.arange(parts) * entries.starts[-1] // parts)
        outer, inner = entries.turned(theta, phi)
        pieces = [(a, outer[a:b], inner) for a, b in pairwise([*cuts.tolist(), len(outer)])]
        outers, inners, likelihoods = zip(*spread(em.expect, entries, pieces), strict=True)
        outer, inner = outers[0] if parts == 1 else np.concatenate(outers), inners[0]
        for more in inners[1:]:
            inner += more
        self.theta, self.phi = entries.turned(outer, inner)
        sizes = em.maximise_documents(self.theta, theta, self.n_topics)
        em.maximise_words(self.phi, phi, sizes)
        self.shares = sizes / sizes.sum()
        return float(sum(likelihoods))

    def _follow(self, schedule: Schedule, held_out: float) -> None:
        if not schedule.ends_stage(held_out):
            return
        likeness = float(np.median(twin_similarity(self.phi.T[: self.n_topics])))
        if schedule.judge_stage(likeness):
            self.best, self.held_out_score = [self.theta, self.phi], held_out
        self.power = schedule.power
        if schedule.finished:
            (self.theta, self.phi), self.power = self.best, schedule.best_power
            self.schedule, self.burn_in, self.best = None, self.step, []
