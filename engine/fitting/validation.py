"""Held-out perplexity, from a separate fit that leaves some documents out."""

from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import Any

import numpy as np
from scipy import sparse

from engine.base.arrays import Flags, Floats, Ints
from engine.base.errors import TopicscopeError
from engine.base.messages import message
from engine.corpus.counts import Corpus
from engine.corpus.labels import Labels
from engine.fitting.kinds import KINDS
from engine.fitting.probes import Look
from engine.fitting.run import Run
from engine.fitting.settings import Settings
from engine.models.result import TopicModel
from engine.statistics.perplexity import Completion

HELD_OUT_SHARE = 0.15
MOST_HELD_OUT_TOKENS = 100_000  # enough to score to within about half a per cent
MOST_TRAINING_TOKENS = 5_000_000
LOOK_SPACING = 1.25  # looks thin out by this factor,
FEWEST_LOOKS = 25  # until they are as far apart as this many would be


@dataclass(frozen=True, eq=False)
class Holdout:
    """Documents to train on, and others to score on."""

    training: Flags  # (D,)
    held_out: Flags  # (D,) of a large corpus, some documents are in neither
    completion: Completion

    def perplexity(self, model: TopicModel) -> float:
        """Of any model that was fitted to `corpus.take(training)`."""
        return self.completion.perplexity(model.topic_word, model.transform)


def hold_out(
    corpus: Corpus,
    groups: Ints | None = None,
    seed: int = 0,
    most_tokens: float = MOST_TRAINING_TOKENS,
) -> Holdout:
    """Set aside whole groups of documents at random, and train on at most `most_tokens`.

    When everything is one group, such as the passages of one book, documents are set aside singly.
    """
    rng, lengths = np.random.default_rng(seed), corpus.counts.sum(axis=1).astype(float)
    if groups is None or len(np.unique(groups[lengths > 0])) < 2:
        groups = np.arange(corpus.n_documents)
    codes = np.unique(groups, return_inverse=True)[1]
    sizes = np.bincount(codes, lengths).astype(float)
    # A group that is most of the corpus is needed for training.
    small = (sizes > 0) & (sizes <= sizes.sum() / 2)
    aside = _some(small, sizes, min(HELD_OUT_SHARE * sizes.sum(), 5 * MOST_HELD_OUT_TOKENS), rng)
    training = _some(~aside[codes], lengths, most_tokens, rng)
    held_out = _some(aside[codes], lengths, MOST_HELD_OUT_TOKENS, rng)
    completion = completion_of(corpus.counts[held_out], corpus.counts[training], seed)
    if not completion.hidden.nnz:
        raise TopicscopeError(
            "There is too little text to hold some of it out and test on it. Add more documents."
        )
    return Holdout(training, held_out, completion)


def completion_of(
    held_out: sparse.csr_array, training: sparse.csr_array, seed: int = 0
) -> Completion:
    """Without the words that training never met, which would score only a model's smoothing."""
    known = sparse.csr_array(held_out.multiply(training.sum(axis=0) > 0))
    known.eliminate_zeros()
    return Completion.of(known, seed)


def _some(among: Flags, sizes: Floats, wanted: float, rng: np.random.Generator) -> Flags:
    """Random ones of `among`, until their sizes add up to `wanted`."""
    order = rng.permutation(np.flatnonzero(among))
    chosen = np.zeros(len(among), bool)
    chosen[order[: np.searchsorted(np.cumsum(sizes[order]), wanted) + 1]] = True
    return chosen


@dataclass(frozen=True, eq=False)
class Validation:
    """One chain or restart of the separate fit, looked at along the way."""

    steps: Ints
    held_out_perplexity: Floats
    training_perplexity: Floats | None  # PLSA's
    tempering: Floats | None  # PLSA's power b
    training_documents: int
    held_out_documents: int


def validate(
    corpus: Corpus,
    settings: Settings,
    model: TopicModel,
    run: Run,
    groups: Ints | None = None,
    labels: Labels | None = None,
) -> Validation | None:
    """Repeat the fit that `settings` made of `model` without some documents, and score on those.

    A sampler runs as many sweeps as `model` has had. MedLDA needs its `labels`. None if stopped.
    """
    stage = message("Scoring on held-out documents")
    run.report(stage, 0)
    holdout = hold_out(corpus, groups, settings.seed)
    training = corpus.take(holdout.training)
    settings = replace(settings, model=model.kind, n_topics=model.n_topics, chains=1, threads=1)
    trace = model.traces[0]
    last = int(trace.steps[-1])
    known = None if labels is None else labels.take(holdout.training)
    make_probe = resolve_name(KINDS[model.kind].probe)
    probe = make_probe(training, settings, holdout.completion, known, trace)

    fit, looks = probe.begin(), [Look(0, np.nan, finished=False)]
    while not looks[-1].finished:
        if run.stopped:
            return None
        gap = min(round(looks[-1].step * (LOOK_SPACING - 1)), last // FEWEST_LOOKS)
        ((fit, look),) = run.map(type(probe).advance, probe, [(fit, max(gap, 1))])
        looks.append(look)
        run.report(stage, min(look.step / last, 1))

    def series(name: str) -> Any:
        values = [getattr(look, name) for look in looks[1:]]
        return None if values[0] is None else np.array(values)

    return Validation(
        steps=series("step"),
        held_out_perplexity=series("held_out_perplexity"),
        training_perplexity=series("training_perplexity"),
        tempering=series("tempering"),
        training_documents=training.n_documents,
        held_out_documents=int(holdout.held_out.sum()),
    )
