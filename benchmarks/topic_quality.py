"""Held-out perplexity and NPMI of default LDA beside its peers, and of tempered PLSA beside plain.

Every LDA hands over only its topics and its α. The same fold-in then completes the same held-out
documents, and NPMI of the ten likeliest words is counted over all the documents.

How the peers are set, each on one thread and with seed 0:
- tomotopy: its defaults, which learn an asymmetric α, for 500 sweeps (its default is 10).
- gensim: online variational Bayes with α and η learned, 10 passes (its default is 1).
- scikit-learn: its defaults, which are 10 passes of batch variational Bayes.
"""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
lazy import tomotopy
lazy from gensim.matutils import Sparse2Corpus
lazy from gensim.models import LdaModel
lazy from sklearn.decomposition import LatentDirichletAllocation

from benchmarks.common import argument_parser, plain_corpus, print_table, read_corpus
from engine.base.arrays import Floats
from engine.corpus.counts import Corpus
from engine.fitting.lda import fit_lda
from engine.fitting.plsa import fit_plsa
from engine.fitting.run import Run
from engine.fitting.settings import Settings
from engine.fitting.validation import completion_of, hold_out, validate
from engine.models.fold_in import fold_in
from engine.models.result import TopicModel
from engine.statistics.coherence import npmi
from engine.statistics.relevance import top_words

CORPORA = ("ap", "nips", "20news")
Topics = tuple[Floats, Floats]  # φ (K, V) and α (K,)


def by_topicscope(corpus: Corpus, n_topics: int) -> Topics:
    model = fit_lda(corpus, n_topics=n_topics)
    assert model.alpha is not None
    return model.topic_word, model.alpha


def by_tomotopy(corpus: Corpus, n_topics: int) -> Topics:
    model, counts = tomotopy.LDAModel(k=n_topics, seed=0), corpus.counts
    tokens = counts.indices.repeat(counts.data).astype(str)
    for document in np.split(tokens, counts.sum(axis=1).cumsum()[:-1]):
        model.add_doc(document.tolist())
    model.train(500, workers=1)
    topic_word = np.zeros((n_topics, corpus.n_words))
    words = [int(word) for word in model.used_vocabs]
    topic_word[:, words] = [model.get_topic_word_dist(k) for k in range(n_topics)]
    return topic_word, np.array(model.alpha)


def by_gensim(corpus: Corpus, n_topics: int) -> Topics:
    model = LdaModel(
        list(Sparse2Corpus(corpus.counts, documents_columns=False)),
        n_topics,
        dict(enumerate(corpus.vocabulary)),
        passes=10,
        alpha="auto",
        eta="auto",
        eval_every=None,
        random_state=0,
    )
    return model.get_topics(), model.alpha


def by_scikit_learn(corpus: Corpus, n_topics: int) -> Topics:
    model = LatentDirichletAllocation(n_topics, random_state=0).fit(corpus.counts)
    topic_word = model.components_ / model.components_.sum(axis=1, keepdims=True)
    return topic_word, np.full(n_topics, model.doc_topic_prior_)


def split(data: Path, name: str, validation: bool) -> tuple[Corpus, sparse.csr_array]:
    """The documents to train on, and the counts of those to score on."""
    corpus = plain_corpus(data, name)
    if validation:
        holdout = hold_out(corpus, seed=1)
        return corpus.take(holdout.training), corpus.counts[holdout.held_out]
    texts = read_corpus(data, name).query("split == 'test'")["text"].fillna("")
    return corpus, sparse.csr_array(CountVectorizer(vocabulary=corpus.vocabulary).transform(texts))


def tempered(corpus: Corpus, n_topics: int) -> TopicModel:
    return fit_plsa(corpus, n_topics=n_topics, chains=1)


def stopped_early(corpus: Corpus, n_topics: int) -> TopicModel:
    """Plain EM, for the number of iterations that does best on documents held out of `corpus`."""
    settings = Settings(model="plsa", n_topics=n_topics, tempered=False, chains=1)
    curve = validate(
        corpus, settings, fit_plsa(corpus, n_topics=n_topics, tempered=False, chains=1), Run()
    )
    assert curve is not None
    iterations = int(curve.steps[curve.held_out_perplexity.argmin()])
    return fit_plsa(corpus, n_topics=n_topics, tempered=False, iterations=iterations)


LDA_TOOLS: dict[str, Callable[[Corpus, int], Topics]] = {
    "topicscope": by_topicscope,
    "tomotopy": by_tomotopy,
    "gensim": by_gensim,
    "scikit-learn": by_scikit_learn,
}
PLSA_TOOLS = {"tempered": tempered, "stopped-early": stopped_early}


def score(task: tuple[str, str, Corpus, sparse.csr_array, int]) -> list[str]:
    name, tool, corpus, held_out, n_topics = task
    if tool in LDA_TOOLS:
        topic_word, alpha = LDA_TOOLS[tool](corpus, n_topics)
        infer: Callable[..., Floats] = partial(fold_in, topic_word=topic_word, alpha=alpha)
    else:
        model = PLSA_TOOLS[tool](corpus, n_topics)
        topic_word, infer = model.topic_word, model.transform
    perplexity = completion_of(held_out, corpus.counts).perplexity(topic_word, infer)
    everything = sparse.vstack([corpus.counts, held_out], format="csr")
    coherence = npmi(everything, top_words(topic_word)).mean()
    kind = "LDA" if tool in LDA_TOOLS else "PLSA"
    return [name, f"{kind}, {tool}", f"{perplexity:,.0f}", f"{coherence:.3f}"]


def main() -> None:
    parser, tools = argument_parser(__doc__), [*LDA_TOOLS, *PLSA_TOOLS]
    parser.add_argument("--corpora", nargs="+", default=CORPORA)
    parser.add_argument("--tools", nargs="+", choices=tools, default=tools)
    parser.add_argument("--topics", type=int, default=20)
    parser.add_argument("--processes", type=int, help="fits at a time; by default one per core")
    parser.add_argument("--validation", action="store_true", help="leave the test rows unread")
    arguments = parser.parse_args()
    splits = {name: split(arguments.data, name, arguments.validation) for name in arguments.corpora}
    tasks = [
        (name, tool, *splits[name], arguments.topics) for name in splits for tool in arguments.tools
    ]
    print(f"K = {arguments.topics}, on {'validation' if arguments.validation else 'test'} rows")
    with ProcessPoolExecutor(arguments.processes, get_context("spawn")) as pool:
        print_table(["Corpus", "Model", "Held-out perplexity", "NPMI"], pool.map(score, tasks))


if __name__ == "__main__":
    main()
