"""What all the chains of one fit share, and where their tokens start."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy import sparse

from engine.base.arrays import Flags, Floats, Ints
from engine.models.supervisor import Supervisor
from engine.models.tallies import Tally
from engine.models.tokens import Tokens

CHUNK = 1 << 22  # tokens handled at once, to bound the memory of temporary arrays


@dataclass(frozen=True, eq=False)
class Problem:
    tokens: Tokens
    muted: Flags
    n_topics: int
    alpha: Floats  # (K,) where chains start
    beta: float
    learn_priors: bool
    seeds: sparse.coo_array  # (V, K) whole pseudo-counts: β_kw = β + seeds[w, k]
    supervisor: Supervisor | None
    seed: int
    width: int  # documents in flight in each thread
    threads: int

    @cached_property
    def lengths(self) -> Tally:
        return Tally.of(self.tokens.lengths)

    @cached_property
    def seed_sizes(self) -> Ints:
        return self.seeds.sum(axis=0)

    @cached_property
    def count_type(self) -> type:
        """Sixteen bits halve the sampler's memory traffic, and do for all but huge corpora."""
        most = self.tokens.frequencies.max() + self.seeds.data.max(initial=0)
        return np.uint16 if most < 2**16 else np.int32

    @cached_property
    def document_bounds(self) -> Ints:
        """(word range, thread, slots + 1): cuts each thread's documents into a run for each slot.

        A turn lasts as long as its longest run, so the runs are even in the tokens of that range.
        """
        shares, bounds = list(pairwise(_even_cuts(self.tokens.starts, self.threads))), []
        for lengths in np.diff(self.token_bounds, axis=0):
            before = np.append(0, lengths).cumsum()
            bounds.append([a + _even_cuts(before[a : b + 1], self.width) for a, b in shares])
        return np.array(bounds)

    @cached_property
    def token_bounds(self) -> Ints:
        """(threads + 1, D): cuts each document where the threads' ranges of words meet."""
        starts, words = self.tokens.starts, self.tokens.words
        ranges = _even_cuts(np.append(0, self.tokens.frequencies.cumsum()), self.threads)
        bounds = [starts[:-1]]
        for word in ranges[1:-1]:
            earlier = np.append(False, words < word).cumsum(dtype=np.int32)
            bounds.append(starts[:-1] + np.diff(earlier[starts]))
        return np.array([*bounds, starts[1:]])

    def random_topics(self, rng: np.random.Generator) -> Ints:
        """Any topic for each token, except as its document's class or seed words suggest."""
        topics = rng.integers(self.n_topics, size=len(self.tokens), dtype=np.uint16)
        if self.supervisor:
            self._follow_classes(topics, *self.supervisor.starting_classes(rng), rng)
        if self.seeds.nnz:
            self._follow_seeds(topics, rng)
        return topics

    def _follow_classes(
        self, topics: Ints, classes: Ints, n_classes: int, rng: np.random.Generator
    ) -> None:
        own = classes.astype(np.int32).repeat(self.tokens.lengths)
        placed = (own >= 0) & (own < self.n_topics)
        own = own[placed]
        choices = (self.n_topics - 1 - own) // max(n_classes, 1) + 1
        topics[placed] = own + n_classes * rng.integers(choices, dtype=np.int32)

    def _follow_seeds(self, topics: Ints, rng: np.random.Generator) -> None:
        """A seed word starts in its topic, and so does about half of the document around it."""
        home = np.full(len(self.muted), -1, np.int16)
        home[self.seeds.row] = self.seeds.col
        homes = home[self.tokens.words[:-1]]
        found = rng.permutation(np.flatnonzero(homes >= 0))
        document_home = np.full(len(self.tokens.lengths), -1, np.int16)
        document_home[self.tokens.starts.searchsorted(found, "right") - 1] = homes[found]
        around = document_home.repeat(self.tokens.lengths)
        follows = (around >= 0) & rng.integers(2, size=len(topics), dtype=bool)
        topics[follows] = around[follows]
        topics[found] = homes[found]

    def topics_like(self, word_topic: Floats, rng: np.random.Generator) -> Ints:
        """Each token's topic drawn in proportion to its word's row of (V, K) positive weights."""
        steps = (word_topic / word_topic.sum(axis=1, keepdims=True, dtype=float)).cumsum()
        topics = np.empty(len(self.tokens), np.uint16)
        for first in range(0, len(topics), CHUNK):
            words = self.tokens.words[:-1][first : first + CHUNK].astype(np.int64)
            drawn = steps.searchsorted(words + rng.random(len(words))) - words * self.n_topics
            topics[first : first + CHUNK] = drawn.clip(0, self.n_topics - 1)
        return topics


def _even_cuts(starts: Ints, pieces: int) -> Ints:
    cuts = starts.searchsorted(np.linspace(starts[0], starts[-1], pieces + 1))
    cuts[-1] = len(starts) - 1
    return cuts
