"""PLSA against enstop: time per iteration on one thread, and the likelihood that each reaches."""

import os

os.environ["NUMBA_NUM_THREADS"] = "1"  # enstop would otherwise take every core

from collections.abc import Iterator
from pathlib import Path

import numpy as np
lazy from enstop.plsa import plsa_fit

from benchmarks.common import argument_parser, plain_corpus, print_table, timed
from engine.base.arrays import Floats
from engine.corpus.counts import Corpus
from engine.fitting.plsa import fit_plsa, warm_up
from engine.statistics.perplexity import perplexity

CORPORA = ("20news", "nips", "health_tweets", "sogou_news_zh")
N_TOPICS = 50
ITERATIONS = 50


def fit_enstop(corpus: Corpus, iterations: int) -> tuple[Floats, Floats]:
    vars(np)["float"] = float  # enstop still uses this name, which NumPy has dropped
    doc_topic, topic_word = plsa_fit(
        corpus.counts,
        N_TOPICS,
        np.ones(corpus.n_documents, np.float32),
        n_iter=iterations,
        n_iter_per_test=iterations + 1,
        tolerance=0.0,
        random_state=0,
    )
    return topic_word, doc_topic


def compare(data: Path, name: str) -> Iterator[str]:
    """Both times are of the whole call, setting up included."""
    corpus = plain_corpus(data, name)
    fit_enstop(corpus.take(np.arange(20)), 2)
    theirs, their_seconds = timed(lambda: fit_enstop(corpus, ITERATIONS))
    ours, our_seconds = timed(
        lambda: fit_plsa(corpus, n_topics=N_TOPICS, iterations=ITERATIONS, tempered=False)
    )
    yield name
    yield from (f"{1000 * seconds / ITERATIONS:.1f}" for seconds in (our_seconds, their_seconds))
    yield f"{their_seconds / our_seconds:.1f}×"
    for topic_word, doc_topic in ((ours.topic_word, ours.doc_topic), theirs):
        yield f"{-np.log(perplexity(topic_word, doc_topic, corpus.counts)):.3f}"


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--corpora", nargs="+", default=CORPORA)
    arguments = parser.parse_args()
    warm_up()
    print(f"PLSA at K = {N_TOPICS}, {ITERATIONS} iterations")
    print_table(
        ["Corpus", "ms/iteration", "enstop's", "Speed-up", "Log-likelihood/word", "enstop's"],
        (list(compare(arguments.data, name)) for name in arguments.corpora),
    )


if __name__ == "__main__":
    main()
