"""How far scores can be trusted, learned on documents that the classifier did not see."""

from dataclasses import dataclass

import numpy as np
from scipy import special
lazy from scipy.optimize import minimize

from engine.base.arrays import Floats
from engine.corpus.labels import LabelKind, Labels

SLOPES = (1e-2, 1e2)
SLOPE_PENALTY = 0.05
OFFSET_PENALTY = 0.5  # for each label, on the squares of the offsets and of their log odds
RARITY_POWER = 0.3  # one row in twenty is then predicted from a chance of about one in three
NUMBER_SLOPES = (0.05, 1.2)


@dataclass(frozen=True, eq=False)
class Calibration:
    """Log odds of slope × (score / spread + offset), mixed with a little pure chance.

    The chance is for the few labels that defy even the highest score. The `spread` of scores
    differs from fit to fit, so what is learned in units of one fit's is given that of another.
    """

    slope: float
    offsets: Floats  # (T,)
    chance: float
    spread: float = 1.0

    def probabilities(self, kind: LabelKind, scores: Floats) -> Floats:
        logits = self.slope * (scores / self.spread + self.offsets)
        odds = special.softmax(logits, axis=1) if kind == "classes" else special.expit(logits)
        return (1 - self.chance) * odds + self.chance / (odds.shape[1] if kind == "classes" else 2)


def fit_calibration(kind: LabelKind, scores: Floats, truth: Floats, n_groups: int) -> Calibration:
    """Maximum likelihood, with offsets shrunk as far as so few independent groups demand."""
    penalty = OFFSET_PENALTY * scores.size / n_groups
    signs, n_outcomes = 2 * truth - 1, scores.shape[1] if kind == "classes" else 2

    def objective(point: Floats) -> tuple[float, Floats]:
        slope, chance, offsets = point[0], special.expit(point[1]), point[2:]
        moved = scores + offsets
        if kind == "classes":
            odds = special.softmax(slope * moved, axis=1)
            right = (odds * truth).sum(axis=1, keepdims=True)
        else:
            odds, right = special.expit(slope * moved), special.expit(slope * moved * signs)
        likelihood = (1 - chance) * right + chance / n_outcomes
        trusted = (1 - chance) * right / likelihood  # that a label is not down to chance
        excess, size = trusted * (odds - truth), penalty * offsets @ offsets
        # Laplace's rule, as one more label down to chance: all right is no ground for certainty.
        loss = size + (size + SLOPE_PENALTY) * slope**2 - np.log(likelihood).sum() - np.log(chance)
        by_slope = (excess * moved).sum() + 2 * (size + SLOPE_PENALTY) * slope
        by_chance = (trusted - 1 + chance).sum() - 1 + chance
        by_offset = slope * excess.sum(axis=0) + 2 * penalty * (1 + slope**2) * offsets
        return loss, np.r_[by_slope, by_chance, by_offset]

    start = np.r_[2.0, -3.0, np.zeros(scores.shape[1])]
    bounds = [SLOPES, (-20, 0)] + [(None, None)] * scores.shape[1]
    found = minimize(objective, start, jac=True, bounds=bounds).x
    return Calibration(float(found[0]), found[2:], float(special.expit(found[1])))


def rare_class_log_odds(labels: Labels) -> Floats:
    """(T,) a head start for classes below the average size.

    Accuracy is flat around its best boundary, so this buys their recall for almost nothing.
    """
    if labels.kind != "classes":
        return np.zeros(len(labels.names))
    sizes = np.nansum(labels.values, axis=0, dtype=float)
    favour = RARITY_POWER * np.log(np.maximum(sizes.mean() / np.maximum(sizes, 1), 1))
    return favour - favour.mean()


@dataclass(frozen=True)
class Shrinkage:
    """A number's prediction becomes centre + slope × (score − centre)."""

    slope: float
    centre: float


def fit_shrinkage(scores: Floats, truth: Floats, centre: float) -> Shrinkage:
    """The least-squares line through the training mean, which tames a bold small-sample fit."""
    predicted, actual = scores[:, 0] - centre, truth[:, 0] - centre
    slope = predicted @ actual / (predicted @ predicted or 1)
    return Shrinkage(float(np.clip(slope, *NUMBER_SLOPES)), centre)
