"""The likelihood of a chain's counts under the Dirichlet priors, and the priors that raise it."""

from dataclasses import dataclass

import numpy as np
from scipy.special import digamma, gammaln

from engine.base.arrays import Floats, Ints
from engine.models.tallies import Tally

MINKA_STEPS = 5  # each time; the chain moves on, so there is no point in converging
# A weak Gamma(1 + SHAPE, RATE) prior on each learned value keeps it positive when its topic is
# empty, and finite when a corpus is too small to say anything.
SHAPE, RATE = 0.01, 1.0


@dataclass(frozen=True, eq=False)
class Evidence:
    """All that the likelihood and the priors need to know of a chain's state."""

    lengths: Tally  # of N_d
    documents: Tally  # of n_dk
    document_topics: Ints  # the k of each entry of `documents`
    words: Tally  # of n_kw plus seeds, less (as negative times) the seeds alone
    sizes: Tally  # likewise, of n_k
    n_words: int

    def log_likelihood(self, alpha: Floats, beta: float) -> float:
        """log p(words, topics | α, β), with θ and φ integrated out."""
        return float(
            _log_rising(self.documents, alpha[self.document_topics]).sum()
            - _log_rising(self.lengths, float(alpha.sum())).sum()
            + _log_rising(self.words, beta).sum()
            - _log_rising(self.sizes, self.n_words * beta).sum()
        )

    def better_alpha(self, alpha: Floats) -> Floats:
        """Minka's fixed point for an asymmetric α."""
        for _ in range(MINKA_STEPS):
            slopes = _slope(self.documents, alpha[self.document_topics])
            gain = np.bincount(self.document_topics, slopes, len(alpha))
            alpha = (alpha * gain + SHAPE) / (_slope(self.lengths, float(alpha.sum())).sum() + RATE)
        return alpha

    def better_beta(self, beta: float) -> float:
        """Minka's fixed point for a symmetric β."""
        for _ in range(MINKA_STEPS):
            cost = self.n_words * _slope(self.sizes, self.n_words * beta).sum()
            beta = float((beta * _slope(self.words, beta).sum() + SHAPE) / (cost + RATE))
        return beta


def _log_rising(tally: Tally, prior: Floats | float) -> Floats:
    return tally.times * (gammaln(tally.counts + prior) - gammaln(prior))


def _slope(tally: Tally, prior: Floats | float) -> Floats:
    """The derivative of `_log_rising` by the prior."""
    return tally.times * (digamma(tally.counts + prior) - digamma(prior))
