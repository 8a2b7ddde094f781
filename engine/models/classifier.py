"""MedLDA's predictions. Every score is weights · topic shares, and so a sum over words too.

T counts the label's names. Two classes have two opposite scores, and a number has one.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from engine.base.arrays import Flags, Floats, Ints
from engine.base.errors import TopicscopeError
from engine.corpus.counts import as_counts
from engine.corpus.labels import LabelKind, Labels, Name
from engine.models.calibration import Calibration, Shrinkage, rare_class_log_odds
from engine.models.shares import FoldedShares, OneStepShares
from engine.statistics.classification import decide, prediction_margins


@dataclass(frozen=True, eq=False)
class Posterior:
    """What the sampler, not the refinement, believes about the weights."""

    eta: Floats  # (draws, T, K), each entry with the prior N(0, weight_variance)
    weight_variance: float  # ν²
    c: float
    margin: float  # ℓ, or for a number, ε
    centre: float = 0.0  # a number is centre + scale × the sampler's score
    scale: float = 1.0

    @property
    def mean(self) -> Floats:
        return self.eta.mean(axis=0, dtype=np.float64)

    def interval(self) -> Floats:
        """(2, T, K) the low and high ends of each weight's 95% credible interval."""
        return np.quantile(self.eta, [0.025, 0.975], axis=0)


@dataclass(frozen=True, eq=False)
class Explanation:
    """total = baseline + Σ topics, and also = baseline + Σ words + unworded."""

    total: float
    baseline: float  # what an average document gets
    topics: Floats  # (K,)
    word_ids: Ints  # the document's words, the most influential first
    words: Floats  # all occurrences of each word together
    unworded: float  # the pull towards the whole corpus that every document feels


@dataclass(frozen=True, eq=False, kw_only=True)
class Classifier:
    kind: LabelKind
    names: tuple[Name, ...]
    weights: Floats  # (T, K); for a number, in its own units
    margin: float  # ℓ, or for a number, ε in its own units
    typical: Floats  # (K,) the shares of an average document
    spread: float  # the standard deviation of the training documents' scores
    known: Flags  # (V,) the words that occur in the training documents; others are skipped
    posterior: Posterior
    one_step: OneStepShares | None = None  # the refined classifier's shares,
    folded: FoldedShares | None = None  # or else the paper's
    calibration: Calibration | None = None  # None for a number, and for a stopped fit

    def __post_init__(self) -> None:
        n_labels, (n_topics, n_words) = len(self.names), self.shares.shape
        sound = (
            self.weights.shape == self.posterior.eta.shape[1:] == (n_labels, n_topics),
            self.typical.shape == (n_topics,) and self.known.shape == (n_words,),
            not self.calibration or self.calibration.offsets.shape == (n_labels,),
            len(self.posterior.eta),
        )
        if not all(sound):
            raise TopicscopeError("The classifier is damaged. Train the model again.")

    @property
    def shares(self) -> OneStepShares | FoldedShares:
        shares = self.one_step or self.folded
        if shares is None:
            raise TopicscopeError("The classifier is damaged. Train the model again.")
        return shares

    @property
    def refined(self) -> bool:
        return self.one_step is not None

    @property
    def baseline(self) -> Floats:
        """(T,) the scores of an average document."""
        return self.weights @ self.typical

    def _known_counts(self, counts: Any) -> sparse.csr_array:
        kept = as_counts(counts, len(self.known)).copy()
        kept.data *= self.known[kept.indices]
        kept.eliminate_zeros()
        return kept

    def scores(self, counts: Any) -> Floats:
        """(D, T), with a row of NaN for a document that has no known word."""
        counts = self._known_counts(counts)
        # Not BLAS, whose rounding would depend on the rest of the batch.
        scores = np.einsum("dk,tk->dt", self.shares(counts), self.weights)
        scores[np.diff(counts.indptr) == 0] = np.nan
        return scores

    def predict(self, counts: Any) -> np.ndarray:
        return self.predictions(self.scores(counts))

    def predictions(self, scores: Floats) -> np.ndarray:
        """(D,) a class, a tuple of labels or a number; None, or NaN for a number, without words."""
        if self.kind == "number":
            return scores[:, 0]
        if self.kind == "classes":
            choices, chosen = np.array(self.names, object), scores.argmax(axis=1)
        else:
            sets, chosen = np.unique(decide(self.kind, scores), axis=0, return_inverse=True)
            names = (tuple(self.names[label] for label in np.flatnonzero(row)) for row in sets)
            choices = np.fromiter(names, object)
        unknown = np.isnan(scores[:, 0])
        if unknown.any():
            return np.where(unknown, np.array(None), choices[chosen])
        plain = self.kind == "classes" and len(set(map(type, self.names))) == 1
        return (np.array(self.names) if plain else choices)[chosen]

    def margins(self, scores: Floats) -> Floats:
        """(D,) how far each prediction is from the boundary; NaN for a number."""
        return prediction_margins(self.kind, scores)

    def probabilities(self, scores: Floats) -> Floats | None:
        """(D, T), or None without a calibration."""
        return self.calibration.probabilities(self.kind, scores) if self.calibration else None

    def explain(self, document: Any, label: int = 0, rival: int | None = None) -> Explanation:
        """One document's (1, V) score for a label or, given a rival, half its lead over that."""
        document = self._known_counts(document)
        weights = self.weights[label]
        if rival is not None:
            weights = (weights - self.weights[rival]) / 2
        shares = self.typical  # if no word is known
        by_word: Floats = np.zeros((0, len(weights)))
        if document.nnz:
            shares, by_word = self.shares(document)[0], self.shares.by_word(document)
        baseline = float(weights @ self.typical)
        leaning = weights - baseline  # shares sum to 1, so this changes no sum
        topics, words = leaning * (shares - self.typical), by_word @ leaning
        order = np.argsort(-np.abs(words), kind="stable")
        unworded = float((shares - by_word.sum(axis=0)) @ leaning)
        total = float(weights @ shares)
        return Explanation(total, baseline, topics, document.indices[order], words[order], unworded)

    def reordered(self, order: Ints) -> Classifier:
        """The same scores, with topic `order[k]` as topic k."""
        return replace(
            self,
            weights=self.weights[:, order],
            typical=self.typical[order],
            posterior=replace(self.posterior, eta=self.posterior.eta[..., order]),
            one_step=self.one_step.reordered(order) if self.one_step else None,
            folded=self.folded.reordered(order) if self.folded else None,
        )

    def calibrated(self, lesson: Calibration | Shrinkage | None, labels: Labels) -> Classifier:
        """With probabilities. A refined classifier also moves its boundaries to suit them.

        `labels` are those it was trained on: a small class gets the benefit of the doubt.
        """
        if lesson is None:
            return self
        if isinstance(lesson, Shrinkage):
            weights = lesson.centre + lesson.slope * (self.weights - lesson.centre)
            return replace(self, weights=weights)
        calibration = replace(lesson, spread=self.spread)
        if not self.refined:
            return replace(self, calibration=calibration)
        favour = rare_class_log_odds(labels) / max(lesson.slope, 1)
        weights = self.weights + self.spread * (lesson.offsets + favour)[:, None]
        return replace(self, weights=weights, calibration=replace(calibration, offsets=-favour))
