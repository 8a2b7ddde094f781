"""Mixtures of topics as places on a map, and which ones are alike.

Likeness is Σ √(p·q), so distances are Hellinger's.
"""

from collections.abc import Callable

import numpy as np
lazy from sklearn.manifold import TSNE

from engine.base.arrays import Flags, Floats, Ints

LANDMARKS = 2000
NEIGHBOURS = 6
ROWS_AT_ONCE = 5000
SIDE = 100  # of the square that a map fills


def embed(shares: Floats, candidates: Ints, report: Callable[[float], None]) -> Floats:
    """(rows, 2); NaN for a row of zeros. A sample of `candidates` is laid out by t-SNE, and every
    other row is placed among its likest in that sample, so time grows only with the rows."""
    random = np.random.default_rng(0)
    sample = random.choice(candidates, min(len(candidates), LANDMARKS), replace=False)
    landmarks = np.sqrt(shares[sample], dtype=np.float32)
    anchors = _t_sne(landmarks, random)
    places = np.empty((len(shares), 2), np.float32)
    for first in range(0, len(shares), ROWS_AT_ONCE):
        report(0.6 + 0.4 * first / len(shares))
        rows = slice(first, first + ROWS_AT_ONCE)
        places[rows] = _among(np.sqrt(shares[rows], dtype=np.float32) @ landmarks.T, anchors)
    places += random.normal(0, 0.008 * SIDE, places.shape)  # or twins would hide one another
    places[sample] = anchors
    places[~shares.any(axis=1)] = np.nan
    return places


def _t_sne(points: Floats, random: np.random.Generator) -> Floats:
    places = random.random((len(points), 2))
    if len(points) > 3:
        # A trace of noise, since points that coincide or lie on one line have no second axis.
        points = np.hstack([points, 1e-3 * places]).astype(np.float32)
        perplexity = min(30, (len(points) - 1) / 3)
        t_sne = TSNE(perplexity=perplexity, max_iter=400, angle=0.7, random_state=0)
        places = t_sne.fit_transform(points)
    places -= places.min(axis=0)
    return SIDE * places / np.maximum(places.max(axis=0), 1e-9)


def _among(likeness: Floats, anchors: Floats) -> Floats:
    """Between the likest anchors, but never halfway to one that lies in another cluster."""
    rows = np.arange(len(likeness))
    nearest = np.empty((len(likeness), min(NEIGHBOURS, len(anchors))), np.int64)
    distances = np.empty(nearest.shape)
    for rank in range(nearest.shape[1]):  # quicker than partitioning, for so few
        nearest[:, rank] = best = likeness.argmax(axis=1)
        distances[:, rank] = np.maximum(1 - likeness[rows, best], 1e-6)
        likeness[rows, best] = -1
    places = anchors[nearest]
    apart = np.linalg.norm(places - places[:, :1], axis=2)
    weights = (apart < 0.08 * SIDE) / distances**2
    return np.einsum("rn,rnx->rx", weights / weights.sum(axis=1, keepdims=True), places)


def likeness_to(shares: Floats, mixture: Floats) -> Floats:
    """(rows,) from 0 with no topic in common to 1 with the same mixture."""
    roots = np.sqrt(mixture, dtype=shares.dtype)
    firsts = range(0, len(shares), ROWS_AT_ONCE)
    return np.concatenate([np.sqrt(shares[at : at + ROWS_AT_ONCE]) @ roots for at in firsts])


def inside_outline(places: Floats, outline: Floats) -> Flags:
    """Whether a ray from each place crosses the outline, (corners, 2), an odd number of times."""
    x, y = places.T.copy()
    inside = np.zeros(len(places), bool)
    for (x0, y0), (x1, y1) in zip(outline, np.roll(outline, 1, axis=0), strict=True):
        if y0 != y1:
            level = np.flatnonzero((y0 > y) != (y1 > y))
            inside[level] ^= x[level] < x0 + (y[level] - y0) * (x1 - x0) / (y1 - y0)
    return inside
