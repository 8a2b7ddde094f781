"""How many topics? Fit a range of numbers side by side, and recommend one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Literal

import numpy as np

from engine.base.arrays import Floats, Ints
from engine.base.errors import TopicscopeError
from engine.base.messages import Message, message
from engine.corpus.counts import Corpus
from engine.corpus.labels import Labels
from engine.fitting.defaults import default_topic_count
from engine.fitting.kinds import KINDS
from engine.fitting.medlda_settings import topics_for_each_label
from engine.fitting.run import Run
from engine.fitting.settings import Settings
from engine.fitting.side_by_side import as_task, side_by_side
from engine.fitting.validation import Holdout, hold_out
from engine.models.result import TopicModel
from engine.statistics.coherence import npmi
from engine.statistics.distinctness import STABLE, diversity, exclusivity
from engine.statistics.matching import topic_similarities
from engine.statistics.relevance import top_words

SEARCH_TOKENS = 400_000  # of a larger corpus, the search sees a random sample
SEARCH_ITERATIONS = 150
FIRST_TRIALS, LATER_TRIALS, MOST_ROUNDS = 8, 3, 4
MOST_SEARCHED = 150
TOLERANCE = 0.01  # perplexities this close count as equal
STABLE_SHARE = 2 / 3  # of its topics must come back in a second chain for a number to be trusted

Limit = Literal["plateau", "stability", "range"]


@dataclass(frozen=True, eq=False)
class Trial:
    """One number of topics. Its topics are ordered by size."""

    n_topics: int
    perplexity: float  # held out
    coherence: float  # NPMI, the mean over topics
    exclusivity: float
    diversity: float
    stable_share: float  # of the topics, found again by a second chain
    top_words: Ints  # (K, n)
    shares: Floats  # (K,)
    parents: Ints | None = None  # (K,) each topic's likest in the trial before; None in the first
    likeness: Floats | None = None  # (K,) to that parent, from 0 to 1


@dataclass(frozen=True, eq=False)
class TopicSearch:
    trials: tuple[Trial, ...]  # by number of topics; empty if there was nothing to test on
    recommended: int
    why: Message
    training_documents: int
    stopped: bool


def search_topic_counts(
    corpus: Corpus, settings: Settings, run: Run, groups: Ints | None = None
) -> TopicSearch:
    """Short fits of PLSA if `settings` ask for it, and otherwise of LDA, also for MedLDA."""
    least = max(2, len(settings.seed_words) + 1)
    usual = max(least, default_topic_count(corpus))
    try:
        holdout = hold_out(corpus, groups, settings.seed, SEARCH_TOKENS)
    except TopicscopeError:
        why = message("There is too little text to compare. {n} topics suit its size.", n=usual)
        return TopicSearch((), usual, why, 0, stopped=False)
    training = corpus.take(holdout.training)
    most = max(least, min(MOST_SEARCHED, training.n_documents // 3))
    settings = replace(settings, iterations=SEARCH_ITERATIONS, chains=2, threads=1)

    found: list[tuple[Trial, Floats]] = []
    counts = _spread(min(max(least, usual // 6), most), min(4 * usual, most), FIRST_TRIALS)
    for round_number in range(MOST_ROUNDS):
        stage = message("Looking closer") if round_number else message("Trying numbers of topics")
        works = [partial(_try, training, holdout, settings, n) for n in reversed(counts)]
        found += filter(None, side_by_side(run, stage, works))
        found.sort(key=lambda each: each[0].n_topics)
        counts = [] if run.stopped else _follow_up([t for t, _words in found], usual, least, most)
        if not counts:
            break
    if not found:
        why = message("The search was stopped. {n} topics suit this much text.", n=usual)
        return TopicSearch((), usual, why, 0, stopped=True)
    trials = _with_parents(found)
    best, limit = choose(trials, usual)
    return TopicSearch(trials, best.n_topics, _why(best, limit), training.n_documents, run.stopped)


def for_labels(search: TopicSearch, labels: Labels) -> TopicSearch:
    """The recommendation for MedLDA, which needs topics of its own for every label."""
    count = topics_for_each_label(search.recommended, labels)
    if count == search.recommended:
        return search
    why = message(
        "{why} MedLDA takes {n}, so that each label has as many.", why=search.why, n=count
    )
    return replace(search, recommended=count, why=why)


def choose(trials: Sequence[Trial], usual: int) -> tuple[Trial, Limit]:
    """The fewest topics that predict as well as any number that can be trusted, and what limits it.

    A small corpus has few stable topics at any number, so up to the `usual` one is always trusted.
    """
    stable = [trial.n_topics for trial in trials if trial.stable_share >= STABLE_SHARE]
    trusted = [t for t in trials if t.n_topics <= max(usual, trials[0].n_topics, *stable)]
    lowest = min(trial.perplexity for trial in trusted)
    best = next(trial for trial in trusted if trial.perplexity <= lowest * (1 + TOLERANCE))
    if best is trials[-1]:
        return best, "range"
    beaten = best.perplexity > min(trial.perplexity for trial in trials) * (1 + TOLERANCE)
    return best, "stability" if beaten else "plateau"


def _why(best: Trial, limit: Limit) -> Message:
    if limit == "plateau":
        return message(
            "{n} topics predict held-out text as well as any number tried, and fewer do worse.",
            n=best.n_topics,
        )
    if limit == "stability":
        return message(
            "More than {n} topics predict held-out text better still, but too many of them "
            "come out differently each time.",
            n=best.n_topics,
        )
    return message(
        "{n} topics, the most that were tried, predict held-out text best.", n=best.n_topics
    )


def _follow_up(trials: Sequence[Trial], usual: int, least: int, most: int) -> list[int]:
    """Go higher while more topics help, or look just below a number at which the gains end."""
    best, limit = choose(trials, usual)
    n, tried = best.n_topics, [trial.n_topics for trial in trials]
    low, high = n, n
    if limit == "range":
        high = min(2 * n, most)
    elif best is trials[0]:
        low = least
    elif limit == "plateau":
        below = trials[tried.index(n) - 1]
        low = below.n_topics if below.perplexity > best.perplexity * (1 + 2 * TOLERANCE) else n
    return [count for count in _spread(low, high, LATER_TRIALS + 2) if count not in tried]


def _spread(low: int, high: int, n: int) -> list[int]:
    return np.unique(np.geomspace(low, high, n).round().astype(int)).tolist()


def _try(
    training: Corpus, holdout: Holdout, settings: Settings, n_topics: int, run: Run
) -> tuple[Trial, Floats] | None:
    if run.stopped:
        return None
    train = KINDS["lda" if settings.learns_labels else settings.model].train
    model = train(training, replace(settings, n_topics=n_topics), run)
    if model.stopped:
        return None
    trial = as_task(run, partial(_score, model, training, holdout))
    return trial, model.topic_word.astype(np.float32)


def _score(model: TopicModel, training: Corpus, holdout: Holdout) -> Trial:
    words = top_words(model.topic_word, muted=training.muted)
    return Trial(
        n_topics=model.n_topics,
        perplexity=holdout.perplexity(model),
        coherence=float(npmi(training.counts, words).mean()),
        exclusivity=float(exclusivity(model.topic_word, words).mean()),
        diversity=diversity(words),
        stable_share=float((model.traces[1].similarity >= STABLE).mean()),
        top_words=words,
        shares=model.topic_shares,
    )


def _with_parents(found: Sequence[tuple[Trial, Floats]]) -> tuple[Trial, ...]:
    trials = [found[0][0]]
    for (_coarser, before), (trial, topic_word) in pairwise(found):
        alike = topic_similarities(topic_word, before)
        trials.append(replace(trial, parents=alike.argmax(axis=1), likeness=alike.max(axis=1)))
    return tuple(trials)
