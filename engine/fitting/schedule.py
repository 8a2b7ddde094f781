"""When chains are looked at, when their burn-in ends, and when they stop."""

import sys
from dataclasses import dataclass

import numpy as np

from engine.base.arrays import Floats
from engine.base.messages import Message, message
from engine.models.history import History
from engine.models.problem import Problem
from engine.models.vectors import padded
from engine.statistics.convergence import has_settled

OPEN = sys.maxsize  # not known yet
OBSERVE_EVERY = 5  # sweeps; a look costs a good part of a sweep, and neighbours are much alike
REVIEW_EVERY = 20
USUAL_SWEEPS = 500  # only for the progress bar
LEAST_BURN_IN, GENEROUS_BURN_IN, MOST_BURN_IN = 100, 600, 2_000
GENEROUS_SUPERVISED_BURN_IN = 300

# In the units of `sweep_work`, of which a core does about ten billion a second.
ROUND_WORK = 2e9
GENEROUS_WORK, GENEROUS_SUPERVISED_WORK = 2e10, 6e10
MOST_WORK = 3.5e12


def sweep_work(problem: Problem) -> float:
    return len(problem.tokens) * (padded(problem.n_topics) + 64) * (4 if problem.supervisor else 1)


def round_length(problem: Problem) -> int:
    """Sweeps in one task. The result does not depend on it."""
    return int(np.clip(ROUND_WORK / sweep_work(problem), 1, REVIEW_EVERY))


def curve_to_settle(log_likelihood: Floats, *, supervised: bool) -> Floats:
    """What must level off. For MedLDA that is the best likelihood so far.

    After its peak, the labels' pull goes on trading the words' likelihood for margin, for
    thousands of sweeps, and empties topics on the way. That is not worth waiting for.
    """
    return np.maximum.accumulate(log_likelihood) if supervised else log_likelihood


@dataclass
class Schedule:
    """The last third of the sweeps is kept, whether their number was stated or found."""

    every: int
    burn_in: int = OPEN
    last: int = OPEN
    shortest_burn_in: int = 0
    longest_burn_in: int = OPEN
    supervised: bool = False

    @classmethod
    def of(cls, iterations: int | None, problem: Problem) -> Schedule:
        if iterations is None:
            # On a modest corpus noise hides the last gains, which are cheap. A tiny one has none.
            supervised = problem.supervisor is not None
            work = GENEROUS_SUPERVISED_WORK if supervised else GENEROUS_WORK
            cheap = min(work / sweep_work(problem), len(problem.tokens) / 200)
            generous = GENEROUS_SUPERVISED_BURN_IN if supervised else GENEROUS_BURN_IN
            shortest = int(np.clip(cheap, LEAST_BURN_IN, generous))
            longest = int(np.clip(MOST_WORK / sweep_work(problem), 2 * LEAST_BURN_IN, MOST_BURN_IN))
            return cls(
                OBSERVE_EVERY,
                shortest_burn_in=shortest,
                longest_burn_in=longest,
                supervised=supervised,
            )
        every = max(1, min(iterations // 20, OBSERVE_EVERY), iterations // 500)
        return cls(every, burn_in=2 * iterations // 3, last=iterations)

    def next_review(self, sweeps: int) -> int:
        return min(self.last, (sweeps // REVIEW_EVERY + 1) * REVIEW_EVERY)

    def review(self, sweeps: int, histories: list[History]) -> None:
        """End the burn-in if the chains have settled on average: one may wander for ever."""
        if self.last != OPEN or sweeps % REVIEW_EVERY or sweeps < self.shortest_burn_in:
            return
        mean = np.mean([history.curve()[1] for history in histories], axis=0)
        curve = curve_to_settle(mean, supervised=self.supervised)
        if sweeps >= self.longest_burn_in or has_settled(curve, np.array(histories[0].steps)):
            self.burn_in, self.last = sweeps, sweeps * 3 // 2

    def progress(self, first: int, sweeps: int) -> tuple[Message, float]:
        """Until the chains settle, it creeps towards the two thirds at which they will have."""
        if self.last == OPEN:
            expected = min(USUAL_SWEEPS, self.longest_burn_in)
            done = 2 / 3 * float(np.tanh(sweeps / expected))
            return message("Sweep {sweep:,}: the topics are settling", sweep=sweeps), done
        stage = message("Sweep {sweep:,} of {sweeps:,}", sweep=sweeps, sweeps=self.last)
        return stage, (sweeps - first) / (self.last - first)
