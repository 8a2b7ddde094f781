"""The same documents fitted under weaker and stronger priors, and tested on the same text."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from engine.analysis.analysis import Analysis
from engine.base.arrays import Floats, Ints
from engine.base.messages import Message, _, message
from engine.fitting import medlda, medlda_settings
from engine.fitting.kinds import KINDS
from engine.fitting.run import Run
from engine.fitting.settings import RANGES, Settings
from engine.fitting.side_by_side import as_task, side_by_side
from engine.fitting.train import training_labels
from engine.fitting.validation import Holdout, hold_out
from engine.models.result import TopicModel
from engine.statistics import simplex
from engine.statistics.distinctness import STABLE
from engine.statistics.matching import match_topics
from engine.statistics.relevance import relevant_words

Varied = Literal["alpha", "beta", "prior"]
FACTOR = 10
SWEEPS = 150
MOST_TOKENS = 2_000_000
WORDS_SHOWN = 6
WORTHWHILE = 0.03  # a gain in perplexity beyond what another seed or split might give


@dataclass(frozen=True, eq=False)
class Refit:
    """Its arrays go by the analysis's own topics: topic k here is the match of topic k there."""

    title: Message
    perplexity: float
    topics_per_document: float
    words_for_half: float  # of a typical topic
    similarity: Floats  # (K,)
    top_words: Ints  # (K, words)


@dataclass(frozen=True, eq=False)
class Refits:
    fits: tuple[Refit, ...]
    present: int  # the one that is set up as the analysis is

    @property
    def finding(self) -> str:
        present, best = self.fits[self.present], min(self.fits, key=lambda fit: fit.perplexity)
        alike = np.min([fit.similarity for fit in self.fits], axis=0) >= STABLE
        counts = {"alike": int(alike.sum()), "total": len(alike)}
        gain = 1 - best.perplexity / present.perplexity
        if gain < WORTHWHILE:
            return _(
                "No other setting predicts new text clearly better. {alike} of {total} topics "
                "come back under all three.",
                **counts,
            )
        return _(
            "“{best}” predicts new text better, with {gain:.0%} less perplexity. {alike} of "
            "{total} topics come back under all three.",
            best=str(best.title),
            gain=gain,
            **counts,
        )


def refit(analysis: Analysis, varied: Varied, run: Run) -> Refits:
    """Vary α or β tenfold each way or, for PLSA, go from no prior to LDA's."""
    dataset, model = analysis.dataset, analysis.model
    base = replace(analysis.choices.training, n_topics=model.n_topics, chains=1, threads=1)
    holdout = hold_out(dataset.corpus, dataset.document_groups, base.seed, MOST_TOKENS)
    if varied == "prior":
        trials, present = _towards_a_prior(base), int(base.tempered)
    else:
        trials, present = _scaled(base, model, varied), 1
    works = [partial(_try, analysis, holdout, *trial) for trial in trials]
    return Refits(tuple(side_by_side(run, message("Fitting three times"), works)), present)


def _towards_a_prior(base: Settings) -> list[tuple[Message, Settings]]:
    weighting = "damped" if base.weighting == "damped" else "counts"
    lda = Settings(n_topics=base.n_topics, chains=1, seed=base.seed, weighting=weighting)  # type: ignore[arg-type]
    return [
        (message("Plain PLSA"), replace(base, tempered=False)),
        (message("Tempered PLSA"), replace(base, tempered=True)),
        (message("LDA, with priors"), lda),
    ]


def _scaled(
    base: Settings, model: TopicModel, varied: Literal["alpha", "beta"]
) -> list[tuple[Message, Settings]]:
    """A learned α is replaced by its mean, since a refit's topics come in no known order."""
    assert model.alpha is not None and model.beta
    now = {"alpha": float(model.alpha.mean()), "beta": model.beta}
    base = replace(base, learn_priors=False, iterations=SWEEPS)
    trials = []
    for factor in (1 / FACTOR, 1, FACTOR):
        values = now | {varied: now[varied] * factor}
        values = {name: float(np.clip(v, *RANGES[name][:2])) for name, v in values.items()}
        letter, value = "α" if varied == "alpha" else "β", values[varied]
        title = message("{letter} = {value:.2g}", letter=letter, value=value)
        trials.append((title, replace(base, alpha=values["alpha"], beta=values["beta"])))
    return trials


def _try(
    analysis: Analysis, holdout: Holdout, title: Message, settings: Settings, run: Run
) -> Refit:
    corpus = analysis.dataset.corpus.take(holdout.training)
    if settings.learns_labels:
        labels = training_labels(analysis.dataset).take(holdout.training)
        labels = medlda.usable_labels(corpus, labels, None)
        settings = medlda_settings.resolve(replace(settings, refine=False), corpus, labels)
        model = medlda.short_fit(corpus, labels, settings, run)[0]
    else:
        model = KINDS[settings.model].train(corpus, settings, run)
    order, similarity = match_topics(analysis.model.topic_word, model.topic_word)
    words = relevant_words(model.topic_word, model.topic_shares, WORDS_SHOWN, corpus.muted)
    return Refit(
        title,
        as_task(run, partial(holdout.perplexity, model)),
        float(simplex.notable_topics(model.doc_topic).mean()),
        float(np.median(simplex.words_for_half(model.topic_word))),
        similarity,
        words[order],
    )
