"""From chains or restarts to what the user sees: glimpses on the way, and one result at the end."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from engine.base.arrays import Floats, Ints
from engine.corpus.counts import Corpus
from engine.fitting.run import Glimpse
from engine.models.history import History, leading_words
from engine.models.result import PER_TOPIC_SERIES, Replay, TopicModel, Trace
from engine.models.vectors import pad_columns
from engine.statistics.matching import match_topics


@dataclass(frozen=True, eq=False)
class Outcome:
    """Where one chain or restart ended, with its topics in its own order."""

    topic_word: Floats  # (K, V)
    doc_topic: Floats  # (D, K)
    topic_shares: Floats  # (K,)
    history: History
    burn_in: int


def glimpse(corpus: Corpus, histories: Sequence[History], word_topic: Floats | Ints) -> Glimpse:
    """`word_topic` (V, padded(K)) belongs to the first history. Each has recorded a step."""
    n_topics = np.size(histories[0].series["topic_sizes"][-1])
    words = leading_words(word_topic, n_topics, corpus.muted)
    return Glimpse(
        curves=tuple(history.curve() for history in histories),
        top_words=tuple(tuple(corpus.vocabulary[word] for word in topic) for topic in words),
    )


def assemble(
    kind: str,
    corpus: Corpus,
    outcomes: Iterable[Outcome],
    *,
    stopped: bool,
    keep_order: bool = False,
) -> tuple[TopicModel, list[Ints]]:
    """Show the first outcome, ordered by size unless `keep_order`, and match the rest to it.

    Also returns each outcome's order: the result's topic k is its topic `order[k]`. Outcomes are
    read one at a time, so a generator keeps only two in memory.
    """
    others = iter(outcomes)
    shown = next(others)
    n_topics = len(shown.topic_shares)
    order = np.arange(n_topics) if keep_order else np.argsort(-shown.topic_shares, kind="stable")
    topic_word = shown.topic_word[order]
    orders: list[Ints] = [order]
    traces = [_trace(shown, order, np.ones(n_topics))]
    for other in others:
        matches, similarity = match_topics(topic_word, other.topic_word)
        orders.append(matches)
        traces.append(_trace(other, matches, similarity))
    model = TopicModel(
        kind=kind,
        topic_word=topic_word,
        doc_topic=shown.doc_topic.take(order, axis=1),
        topic_shares=shown.topic_shares[order],
        traces=tuple(traces),
        replay=_replay(shown, order, corpus),
        stopped=stopped,
    )
    return model, orders


def _trace(outcome: Outcome, order: Ints, similarity: Floats) -> Trace:
    series = {
        name: np.array(values).take(order, -1) if name in PER_TOPIC_SERIES else np.array(values)
        for name, values in outcome.history.series.items()
    }
    main_topic = np.argsort(order).astype(np.int16)[outcome.doc_topic.argmax(axis=1)]
    return Trace(np.array(outcome.history.steps), series, outcome.burn_in, similarity, main_topic)


def _replay(outcome: Outcome, order: Ints, corpus: Corpus) -> Replay:
    """The frames filmed on the way, and then the result itself."""
    last = outcome.history.steps[-1]
    final_words = leading_words(pad_columns(outcome.topic_word.T), len(order), corpus.muted)
    frames = [frame for frame in outcome.history.frames if frame[0] < last]
    steps, words, shares = zip(*frames, (last, final_words, outcome.topic_shares), strict=True)
    fewest = min(frame.shape[1] for frame in words)  # a file's frames may list more or fewer
    listed = np.array([frame[order, :fewest] for frame in words])
    return Replay(np.array(steps), listed, np.array(shares).take(order, 1))
