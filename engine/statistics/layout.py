"""Laying out a table of distances: on a plane, and as a tree."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.cluster.hierarchy import leaves_list, linkage
lazy from scipy.spatial.distance import squareform

from engine.base.arrays import Floats, Ints

STEPS = 150
CLOSEST = 0.2  # of the typical distance, so that twins lie side by side and not on each other


def plane(distances: Floats) -> Floats:
    """(n, 2) places whose distances are as near as may be to those given (SMACOF)."""
    n = len(distances)
    wanted = np.maximum(distances, max(CLOSEST * float(np.median(distances)), 0.01))
    np.fill_diagonal(wanted, 0)
    # Classical scaling is the start. The nudge parts what it puts in one place or on one line.
    centring = np.eye(n) - 1 / n
    values, vectors = np.linalg.eigh(-0.5 * centring @ wanted**2 @ centring)
    places = np.random.default_rng(0).normal(0, 1e-4, (n, 2))
    places[:, :n] += (vectors * np.sqrt(np.maximum(values, 0)))[:, ::-1][:, :2]
    for _step in range(STEPS):
        x, y = places.T
        pulls = wanted / np.maximum(np.hypot(x[:, None] - x, y[:, None] - y), 1e-12)
        places = (pulls.sum(axis=1)[:, None] * places - pulls @ places) / n
    return places


@dataclass(frozen=True, eq=False)
class Tree:
    order: Ints  # the items, leaf by leaf
    heights: Floats  # (n - 1, 4) each fork as a line through four points: their distances,
    places: Floats  # and their places among the leaves, from 0


def tree(distances: Floats) -> Tree:
    """Groups join at the mean distance between their members."""
    n = len(distances)
    if n < 2:
        return Tree(np.arange(n), np.empty((0, 4)), np.empty((0, 4)))
    joins = linkage(squareform(distances, checks=False), "average")
    order, pairs = leaves_list(joins), joins[:, :2].astype(int)
    height = np.append(np.zeros(n), joins[:, 2])
    place = np.append(np.argsort(order), np.zeros(n - 1))
    for fork, pair in enumerate(pairs):
        place[n + fork] = place[pair].mean()
    heights = np.column_stack([height[pairs[:, 0]], height[n:], height[n:], height[pairs[:, 1]]])
    return Tree(order, heights, place[pairs.repeat(2, axis=1)])
