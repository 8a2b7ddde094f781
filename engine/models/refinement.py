"""The refinement's arithmetic: refit η on one-step shares, then tune each word's topic weights.

A training document is always seen with its own counts taken out, so that it looks like a new one.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse
lazy from scipy.optimize import minimize

from engine.base.arrays import Floats
from engine.models.shares import per_likelihood, sublinear, tfidf, with_values

SMOOTHING = 12.0  # pseudo-counts for each word, spread evenly over the topics
WEIGHT_STEPS = 40
NUDGE_PENALTY, NUDGE_EASING = 4.0, 0.3  # it falls with this power of a word's frequency
MARGIN = 1.0  # the refined classifier's ℓ

# Scores and targets (D, T) to the summed loss and its derivative by each score.
Loss = Callable[[Floats, Floats], tuple[float, Floats]]


def squared_hinge(scores: Floats, targets: Floats) -> tuple[float, Floats]:
    signs = 2 * targets - 1
    shortfall = np.maximum(MARGIN - signs * scores, 0)
    return float((shortfall**2).sum(dtype=np.float64)), -2 * signs * shortfall


def squared_error(scores: Floats, targets: Floats) -> tuple[float, Floats]:
    errors = scores - targets
    return float((errors**2).sum(dtype=np.float64)), 2 * errors


@dataclass(frozen=True, eq=False)
class Tables:
    """What the sampler learned about each word."""

    word_topic: Floats  # (V, K) φ
    smoothed: Floats  # (V, K) n_kw + SMOOTHING / K
    totals: Floats  # (V,) n_w + SMOOTHING
    pseudo_word: Floats  # (K,)

    def nudged(self, nudge: Floats) -> tuple[Floats, Floats]:
        """The two tables that `Block.votes` reads, times exp δ."""
        factor = np.exp(nudge)
        return self.smoothed * factor, self.word_topic * factor

    def nudge_penalties(self) -> Floats:
        """(V, 1) on ½δ². A common word has more evidence behind it, and may move further."""
        return NUDGE_PENALTY * (self.totals[:, None] / SMOOTHING) ** -NUDGE_EASING


def word_tables(
    counts: sparse.csr_array, doc_topic: Floats, word_topic: Floats, pseudo_weight: float
) -> Tables:
    """Expected counts n_kw, from which any document's own can be taken out exactly."""
    expected = word_topic * (per_likelihood(sublinear(counts), doc_topic, word_topic).T @ doc_topic)
    sizes = expected.sum(axis=0, dtype=np.float64)
    return Tables(
        word_topic,
        expected + np.float32(SMOOTHING / doc_topic.shape[1]),
        expected.sum(axis=1) + np.float32(SMOOTHING),
        (pseudo_weight * sizes / sizes.sum()).astype(np.float32),
    )


@dataclass(frozen=True, eq=False)
class Block:
    """Some labelled documents, ready for many passes."""

    reading: sparse.csr_array  # x_dw / (n_w + SMOOTHING − n_dw)
    own: sparse.csr_array  # the same times n_dw / Σ_k θ_dk φ_kw
    doc_topic: Floats
    targets: Floats
    mass: Floats  # (D, 1) Σ_w x_dw: a long document's score counts for more

    def votes(self, nudged: tuple[Floats, Floats], pseudo_word: Floats) -> Floats:
        """(D, K) shares before they are scaled to sum to 1."""
        return self.reading @ nudged[0] - self.doc_topic * (self.own @ nudged[1]) + pseudo_word


def make_block(
    counts: sparse.csr_array, doc_topic: Floats, targets: Floats, tables: Tables, idf: Floats
) -> Block:
    damped, weighted = sublinear(counts), tfidf(counts, idf)
    reading = weighted.data / (tables.totals[counts.indices] - damped.data)
    own = reading * per_likelihood(damped, doc_topic, tables.word_topic).data
    mass = weighted.sum(axis=1)[:, None]
    return Block(with_values(counts, reading), with_values(counts, own), doc_topic, targets, mass)


def affinities(doc_topic: Floats, targets: Floats, typical: Floats) -> Floats:
    """(T, K) how much each topic goes with each label: the natural direction for η.

    A rare label's row is scaled up, or the common ones would always outvote it.
    """
    means = (targets.T @ doc_topic) / np.maximum(doc_topic.sum(axis=0, dtype=float), 1e-12)
    sizes = np.maximum(np.abs(targets).sum(axis=0), 1)
    return (means - (means @ typical)[:, None]) / np.sqrt(sizes)[:, None]


def fit_weights(
    features: Floats, targets: Floats, loss: Loss, penalty: float, free: Floats
) -> Floats:
    """(T, K) η that minimises loss(features·η) + penalty·‖η less its part along `free`‖².

    L-BFGS runs on whitened features, with one more variable for how far to go along `free`.
    """
    spread, axes = np.linalg.eigh(features.T.astype(np.float64) @ features)
    scale = 1 / np.sqrt(np.maximum(spread, 0) + 20 * penalty)
    white = (features @ (axes * scale)).astype(np.float32)
    free = free.T / max(float(np.linalg.norm(features @ free.T)) / len(free) ** 0.5, 1e-3)
    along = (features @ free).astype(np.float32)

    def objective(point: Floats) -> tuple[float, Floats]:
        weights = point[1:].reshape(free.shape)
        value, slopes = loss(white @ weights.astype(np.float32) + float(point[0]) * along, targets)
        shrinkage = penalty * scale[:, None] ** 2 * weights
        gradient = np.r_[(slopes * along).sum(), (white.T @ slopes + 2 * shrinkage).ravel()]
        return value + (shrinkage * weights).sum(), gradient

    start, options = np.zeros(1 + free.size), {"maxiter": WEIGHT_STEPS}
    found = minimize(objective, start, jac=True, method="L-BFGS-B", options=options).x
    return (axes * scale @ found[1:].reshape(free.shape) + found[0] * free).T


def nudge_gradient(
    block: Block, nudged: tuple[Floats, Floats], pseudo_word: Floats, weights: Floats, loss: Loss
) -> Floats:
    """(V, K) the derivative of the block's loss by δ."""
    votes = block.votes(nudged, pseudo_word)
    totals = votes.sum(axis=1, keepdims=True)
    shares = votes / totals
    by_share = loss(block.mass * (shares @ weights.T), block.targets)[1] @ weights * block.mass
    by_vote = (by_share - (by_share * shares).sum(axis=1, keepdims=True)) / totals
    gradient = block.reading.T @ by_vote
    gradient *= nudged[0]
    gradient -= nudged[1] * (block.own.T @ (by_vote * block.doc_topic))
    return gradient


class Adam:
    """Full-batch Adam, its rate falling to 0 over the second half of the steps."""

    RATE, MOMENTUM, MEMORY = 0.2, 0.8, 0.99

    def __init__(self, shape: tuple[int, ...], n_steps: int) -> None:
        self.n_steps, self.steps = n_steps, 0
        self.point, self.mean, self.square = np.zeros((3, *shape), np.float32)

    def descend(self, gradient: Floats) -> None:
        rate = self.RATE * min(1, 2 * (1 - self.steps / self.n_steps))
        self.steps += 1
        rate *= (1 - self.MEMORY**self.steps) ** 0.5 / (1 - self.MOMENTUM**self.steps)
        self.mean += (1 - self.MOMENTUM) * (gradient - self.mean)
        self.square += (1 - self.MEMORY) * (gradient**2 - self.square)
        self.point -= rate * self.mean / (np.sqrt(self.square) + 1e-8)
