"""LDA's speed beside tomotopy's, on the same counts, with the same priors and sweeps.

By default: one thread, on 20 Newsgroups, at K = 20, 50 and 100. `--full` runs every table on every
corpus, which takes most of an hour; the other options choose a part of it.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import tomotopy
from scipy import sparse
from scipy.special import gammaln
from scipy.stats import gmean

from benchmarks.common import argument_parser, plain_corpus, print_table
from engine.base.arrays import Floats, Ints
from engine.corpus.counts import Corpus
from engine.corpus.labels import as_labels
from engine.fitting import medlda_settings
from engine.fitting.lda import fit_lda, warm_up
from engine.fitting.posing import pose
from engine.fitting.settings import Settings
from engine.models.chain import Chain
from engine.models.fold_in import fold_in
from engine.models.tokens import Tokens
from engine.statistics.perplexity import Completion

ALPHA, BETA = 0.1, 0.01
CORPORA = ("20news", "nips", "health_tweets", "sogou_news_zh")
TOPICS = (20, 50, 100, 200, 500)
CLASSES = 20
Row = tuple[Any, ...]  # the speed-up, then the other cells


class Contest:
    """Each method compares the two tools at one number of topics."""

    def __init__(self, corpus: Corpus, sweeps: int, clock: Callable[[], float]) -> None:
        self.corpus, self.sweeps, self.clock = corpus, sweeps, clock
        self.tokens = Tokens.from_counts(corpus.counts)

    def timed(self, work: Callable[[], Any]) -> tuple[Any, float]:
        start = self.clock()
        return work(), self.clock() - start

    def ours(self, corpus: Corpus, n_topics: int, threads: int = 1) -> Any:
        priors = {"alpha": ALPHA, "beta": BETA, "learn_priors": False}
        return fit_lda(
            corpus, n_topics=n_topics, iterations=self.sweeps, chains=1, threads=threads, **priors
        )

    def fit(self, n_topics: int, threads: int = 1) -> Row:
        """Our whole call against tomotopy's `train`; handing it the documents is not counted."""
        model, ours = self.timed(partial(self.ours, self.corpus, n_topics, threads))
        peer = peer_model(self.corpus.counts, n_topics)
        theirs = self.timed(partial(peer.train, self.sweeps, workers=threads))[1]
        drawn = model.states[0].topics, np.concatenate([doc.topics for doc in peer.docs])
        speeds = (f"{len(self.tokens) * self.sweeps / 1e6 / took:.1f}" for took in (ours, theirs))
        return (
            theirs / ours,
            *speeds,
            *(f"{log_likelihood(self.tokens, z, n_topics):.3f}" for z in drawn),
        )

    def two_threads(self, n_topics: int) -> Row:
        return self.fit(n_topics, threads=2)

    def fold_in(self, n_topics: int) -> Row:
        """Both fold a tenth of the documents into tomotopy's own topics."""
        is_new = np.arange(self.corpus.n_documents) % 10 == 0
        peer = peer_model(self.corpus.counts[~is_new], n_topics)
        peer.train(self.sweeps, workers=1)
        topic_word = np.array([peer.get_topic_word_dist(k) for k in range(n_topics)])
        known = np.array(peer.used_vocabs, int)
        new = self.corpus.counts[is_new][:, known]
        halves = Completion.of(new)
        has_words = np.diff(halves.seen.indptr) > 0
        halves = Completion(halves.seen[has_words].astype(int), halves.hidden[has_words])
        documents = [peer.make_doc(words) for words in word_lists(halves.seen, known)]

        def score(shares: Floats) -> float:
            return halves.perplexity(topic_word, lambda _seen: shares)

        shares, ours = self.timed(
            partial(fold_in, halves.seen, topic_word, np.full(n_topics, ALPHA))
        )
        (inferred, _), theirs = self.timed(partial(peer.infer, documents, workers=1))
        return (
            theirs / ours,
            f"{ours:.3f}",
            f"{theirs:.3f}",
            f"{score(shares):.0f}",
            f"{score(np.array(inferred)):.0f}",
        )

    def medlda(self, n_topics: int) -> Row:
        """Whole sweeps, with the draws of η and λ and the trace. Classes are dealt in turn."""
        labels = as_labels(np.arange(self.corpus.n_documents) % CLASSES)
        settings = Settings(model="medlda", n_topics=n_topics, weighting="counts")
        settings = medlda_settings.resolve(settings, self.corpus, labels)
        problem = pose(self.corpus, settings, medlda_settings.supervisor_for(labels, settings))
        chain, peer, sweeps = Chain.begin(problem, 0), peer_model(self.corpus.counts, n_topics), 10
        chain.sweep(problem)
        peer.train(1, workers=1)
        ours = self.timed(partial(chain.advance, problem, 1 + sweeps))[1]
        theirs = self.timed(partial(peer.train, sweeps, workers=1))[1]
        return theirs / ours, f"{1000 * ours / sweeps:.0f}", f"{1000 * theirs / sweeps:.0f}"


FIT_COLUMNS = ("M tokens/s", "tomotopy", "Log-likelihood per word", "tomotopy")
TABLES = {
    "fit": FIT_COLUMNS,
    "two_threads": FIT_COLUMNS,
    "fold_in": ("Seconds", "tomotopy", "Perplexity", "tomotopy"),
    "medlda": (f"ms a sweep, {CLASSES} classes", "tomotopy's plain LDA"),
}


def word_lists(counts: sparse.csr_array, names: Ints) -> list[list[str]]:
    tokens = Tokens.from_counts(counts)
    words = np.array(list(map(str, names)), object)[tokens.words[:-1]]
    return [document.tolist() for document in np.split(words, tokens.starts[1:-1])]


def peer_model(counts: sparse.csr_array, n_topics: int) -> Any:
    model = tomotopy.LDAModel(k=n_topics, alpha=ALPHA, eta=BETA, seed=0)
    model.optim_interval = 0  # fixed priors, for equal work
    for words in word_lists(counts, np.arange(counts.shape[1])):
        model.add_doc(words)
    return model


def log_likelihood(tokens: Tokens, topics: Ints, n_topics: int) -> float:
    """log p(words, topics) per token, by the textbook formula and none of the engine's code."""
    documents = np.arange(len(tokens.lengths)).repeat(tokens.lengths)
    total = 0.0
    for cells, prior in (((documents, topics), ALPHA), ((topics, tokens.words[:-1]), BETA)):
        counts = sparse.csr_array((np.ones(len(topics)), cells))
        mass = prior * (n_topics if cells[0] is documents else len(tokens.frequencies))
        total += (gammaln(counts.data + prior) - gammaln(prior)).sum()
        total -= (gammaln(counts.sum(axis=1) + mass) - gammaln(mass)).sum()
    return total / len(topics)


def rows(
    table: str, contests: dict[str, Contest], topics: list[int], repeats: int
) -> Iterator[tuple[object, ...]]:
    ratios = []
    for name, contest in contests.items():
        for n_topics in topics:
            runs = sorted(getattr(contest, table)(n_topics) for _run in range(repeats))
            ratio, *cells = runs[(repeats - 1) // 2]
            ratios.append(ratio)
            yield name, n_topics, f"{ratio:.1f}×", *cells
    yield "Geometric mean", "", f"{gmean(ratios):.1f}×", *[""] * len(TABLES[table])


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--full", action="store_true")
    parser.add_argument("--tables", nargs="+", choices=TABLES)
    parser.add_argument("--corpora", nargs="+")
    parser.add_argument("--topics", nargs="+", type=int)
    parser.add_argument("--sweeps", type=int, default=100)
    parser.add_argument("--repeats", type=int, default=1, help="show the run of median speed-up")
    parser.add_argument("--cpu-time", action="store_true", help="for one thread on a busy machine")
    options = parser.parse_args()
    clock = time.process_time if options.cpu_time else time.perf_counter
    names = options.corpora or CORPORA[: None if options.full else 1]
    contests = {
        name: Contest(plain_corpus(options.data, name), options.sweeps, clock) for name in names
    }
    warm_up()
    print(f"tomotopy {tomotopy.__version__} ({tomotopy.isa}), {options.sweeps} sweeps")
    for table in options.tables or (TABLES if options.full else ["fit"]):
        topics = options.topics or TOPICS[: None if options.full else 3]
        header = table, "K", "Speed-up", *TABLES[table]
        print_table(header, rows(table, contests, list(topics), options.repeats))


if __name__ == "__main__":
    main()
