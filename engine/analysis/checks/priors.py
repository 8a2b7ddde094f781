"""What the priors expected of this analysis, and what its documents turned out to say."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from engine.analysis.analysis import Analysis
from engine.analysis.verdict import Verdict, percent
from engine.base.arrays import Floats, Ints
from engine.base.errors import TopicscopeError
from engine.base.messages import _
from engine.models.tokens import whole_counts
from engine.statistics import simplex
lazy from engine.models.fold_in import expected_counts  # numba is slow to import

DOCUMENTS_SAMPLED = 4_000
HEAVY = 1 / 3  # the prior's part in an estimate from which it shapes the result
NEVER = 1e-3  # expected occurrences in the whole corpus, below which a topic rules a word out
ARRIVALS = 40  # the most steps in which a document's words arrive


def priors_of(analysis: Analysis) -> tuple[Floats, float]:
    """α for each topic, and β. The α of merged topics add up, as they do in a Dirichlet."""
    model = analysis.model
    if model.alpha is None or model.beta is None:
        raise TopicscopeError("PLSA has no priors. Train LDA or MedLDA to see them.")
    return analysis.merge(model.alpha.astype(float)), model.beta


def priors_were_learned(analysis: Analysis) -> bool:
    beta = analysis.model.traces[0].series.get("beta")
    return beta is not None and bool(np.ptp(beta) > 0)


def _lengths(analysis: Analysis) -> Ints:
    """Each document's tokens, as the sampler counts them."""
    counts, damped = analysis.dataset.corpus.counts, analysis.model.damped
    return analysis.remembered("tokens", lambda: whole_counts(counts, damped=damped).sum(axis=1))


@dataclass(frozen=True, eq=False)
class Mixtures:
    """The share of documents with 0, 1, 2, … notable topics."""

    found: Floats
    expected: Floats | None  # by the prior, of documents as long as these

    @staticmethod
    def mean(shares: Floats) -> float:
        return float(shares @ np.arange(len(shares)))


def topics_per_document(analysis: Analysis) -> Mixtures:
    """A sampler's are those of its last sweep, which like the prior's are counts of tokens."""

    def spread(weights: Floats | Ints) -> Floats:
        most = round(1 / simplex.NOTABLE_SHARE)
        return np.bincount(simplex.notable_topics(weights), minlength=most + 1) / len(weights)

    def compute() -> Mixtures:
        model, lengths, rng = analysis.model, _lengths(analysis), np.random.default_rng(0)
        chosen = rng.permutation(len(lengths))[:DOCUMENTS_SAMPLED]
        if not model.states:
            return Mixtures(spread(analysis.merge(model.doc_topic[chosen])), None)
        tokens, ends = model.states[0].topics, np.cumsum(lengths)
        found = [
            np.bincount(tokens[ends[d] - lengths[d] : ends[d]], minlength=model.n_topics)
            for d in chosen
        ]
        imagined = np.resize(lengths[chosen], DOCUMENTS_SAMPLED)
        expected = simplex.prior_counts(priors_of(analysis)[0], imagined, rng)
        return Mixtures(spread(analysis.merge(np.array(found))), spread(expected))

    return analysis.remembered("topics_per_document", compute)


def prior_weights(analysis: Analysis) -> tuple[float, float]:
    """α's part in a typical document's mixture, and β's part in a typical topic's words."""
    (alpha, beta), lengths = priors_of(analysis), _lengths(analysis)
    smoothing = beta * analysis.dataset.corpus.n_words
    topic_size = np.median(analysis.model.topic_shares) * lengths.sum()
    return alpha.sum() / (alpha.sum() + np.median(lengths)), smoothing / (smoothing + topic_size)


def ruled_out(analysis: Analysis) -> float:
    """The share of all (topic, word) pairs that the model holds as good as impossible."""
    model = analysis.model

    def compute() -> float:
        sizes = model.topic_shares * _lengths(analysis).sum()
        return float((model.topic_word * sizes[:, None] < NEVER).mean())

    return analysis.remembered("ruled_out", compute)


def priors_verdict(analysis: Analysis) -> Verdict:
    if analysis.model.alpha is None:
        return _without_priors(analysis)
    in_document, in_topic = prior_weights(analysis)
    heavy = max(in_document, in_topic) > HEAVY
    weights = {"document": percent(in_document), "topic": percent(in_topic)}
    answer = _(
        "Your documents decide: the starting assumptions make up only {document} of a typical "
        "document and {topic} of a typical topic.",
        **weights,
    )
    if heavy:
        answer = _(
            "The starting assumptions matter here: they make up {document} of a typical document "
            "and {topic} of a typical topic.",
            **weights,
        )
    if priors_were_learned(analysis):
        advice = _("They were learned from the documents themselves, so there is nothing to tune.")
        return Verdict(answer, advice, good=True)
    if not heavy:
        return Verdict(
            answer,
            _("They are fixed, and light. To see what others would change, try “Refit”."),
            good=True,
        )
    advice = _("They are fixed. Under “Refit”, check that the topics survive a lower α.")
    if in_topic > in_document:
        advice = _("They are fixed. Under “Refit”, check that the topics survive a lower β.")
    return Verdict(answer, advice, good=False)


def _without_priors(analysis: Analysis) -> Verdict:
    answer = _(
        "PLSA has no priors and believes only what it has seen: on average, a topic rules out "
        "{share} of the vocabulary.",
        share=percent(ruled_out(analysis)),
    )
    if (analysis.model.tempering or 1) < 1:
        advice = _(
            "Tempering (b = {power:.2f}) stands in for a prior and keeps it from over-fitting. "
            "Under “Refit”, see whether LDA does better on new text.",
            power=analysis.model.tempering,
        )
        return Verdict(answer, advice, good=True)
    advice = _("This fit is not tempered, so it may over-fit. Check that under “Refit”.")
    return Verdict(answer, advice, good=False)


@dataclass(frozen=True, eq=False)
class Arrival:
    """A row's words as they come, and after so many of them, what each topic has taken."""

    ends: Ints  # (words,) of each in the row's text
    seen: Ints  # (steps,) from 0 to all
    counts: Floats  # (steps, topics) expected; the posterior is about Dirichlet(α + these)


def arrival_of(analysis: Analysis, row: int) -> Arrival:
    def compute() -> Arrival:
        model, dataset = analysis.model, analysis.dataset
        _starts, ends, words = dataset.locate(dataset.row_text(row))
        seen = np.unique(np.r_[0, np.geomspace(1, max(len(words), 1), ARRIVALS).round()])
        seen = seen[seen <= len(words)].astype(int)
        openings = [np.bincount(words[:n], minlength=dataset.corpus.n_words) for n in seen]
        tokens = whole_counts(sparse.csr_array(np.array(openings)), damped=model.damped)
        assert model.alpha is not None
        counts = expected_counts(tokens, model.topic_word, model.alpha)
        return Arrival(ends, seen, analysis.merge(counts))

    return analysis.remembered(("arrival", row), compute)


def mixed_row(analysis: Analysis) -> int:
    """A good example: among the first rows, the one whose third topic is the largest."""
    shares = np.sort(analysis.row_shares[:DOCUMENTS_SAMPLED], axis=1)
    best = int(shares[:, -min(3, shares.shape[1])].argmax())
    return best if analysis.dataset.modelled[best] else int(analysis.dataset.modelled.argmax())
