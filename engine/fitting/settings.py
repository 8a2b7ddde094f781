"""Everything that can be chosen about a fit. None leaves the choice to the model."""

import math
from dataclasses import dataclass
from typing import Literal

from engine.base import limits
from engine.base.errors import TopicscopeError
from engine.base.messages import N_, message
from engine.fitting.kinds import KINDS

# The least and the most that each number may be, and what users know it as.
RANGES: dict[str, tuple[float, float, str]] = {
    "n_topics": (2, limits.MAX_TOPICS, N_("The number of topics")),
    "iterations": (1, limits.MAX_ITERATIONS, N_("The number of iterations")),
    "chains": (1, limits.MAX_CHAINS, N_("The number of chains")),
    "threads": (1, limits.MAX_THREADS, N_("The number of threads")),
    "seed": (0, 2**32 - 1, N_("The seed")),
    "alpha": (1e-6, 1e4, N_("Topics per document (α)")),
    "beta": (1e-6, 1e4, N_("Words per topic (β)")),
    "c": (1e-3, 1e3, N_("The weight of the labels (c)")),
    "margin": (1e-3, 1e4, N_("The margin (ℓ)")),
    "epsilon": (0, 1e2, N_("The tolerated error (ε)")),
    "weight_variance": (1e-4, 1e4, N_("The prior variance of the weights (ν²)")),
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    model: str = "lda"
    n_topics: int | Literal["auto"] | None = None  # "auto" searches; None suits the corpus's size
    iterations: int | None = None  # None: until settled
    chains: int | None = None  # restarts, for PLSA
    threads: int = 1  # within one chain; a setting, because the result depends on it
    seed: int = 0
    weighting: Literal["counts", "damped", "tfidf"] | None = None

    # LDA and MedLDA
    alpha: float | None = None
    beta: float | None = None
    learn_priors: bool | None = None
    seed_words: tuple[tuple[str, ...], ...] = ()  # one list for each pinned topic

    # PLSA
    tempered: bool = True

    # MedLDA
    refine: bool = True  # False: the paper's own classifier
    c: float | None = None
    margin: float | None = None
    epsilon: float | None = None
    weight_variance: float | None = None
    number_loss: Literal["insensitive", "gaussian"] = "insensitive"

    def __post_init__(self) -> None:
        if self.model not in KINDS:
            raise TopicscopeError(
                "There is no model “{model}”. Choose one of {models}.",
                model=str(self.model),
                models=", ".join(KINDS),
            )
        for name, (least, most, title) in RANGES.items():
            value = getattr(self, name)
            if value in (None, "auto") or (math.isfinite(value) and least <= value <= most):
                continue
            raise TopicscopeError(
                "{setting} must be between {least:,} and {most:,}, not {value}.",
                setting=message(title),
                least=least,
                most=most,
                value=str(value),
            )

    @property
    def learns_labels(self) -> bool:
        return KINDS[self.model].learns_labels
