"""Whether a chain has settled, and how much its draws are worth."""

import numpy as np
lazy from arviz_stats.base import array_stats

from engine.base.arrays import Floats, Ints

LEAST_SWEEPS = 40  # a chain can look flat for a while before its topics start to form
SETTLED_DRIFT = 0.01  # in log-likelihood per word
LEAST_EM_STEPS = 20
SETTLED_EM_GAIN = 2e-4  # in log-likelihood per word and iteration
LEAST_DRAWS = 4  # of each chain, for R-hat and the effective sample size


def has_settled(values: Floats, steps: Ints | None = None) -> bool:
    """Whether a trace of log-likelihood per word has stopped moving.

    `steps` gives the sweep of each value, when not every sweep was recorded.
    """
    return remaining_drift(values, steps) <= SETTLED_DRIFT


def remaining_drift(values: Floats, steps: Ints | None = None) -> float:
    """How far the last quarter of the sweeps lies from the quarter before, beyond the noise.

    The windows grow with the chain because its gains come ever more slowly: a fixed window would
    call any long climb flat. Infinite while the chain is too short to tell.
    """
    values = np.asarray(values, dtype=float)
    steps = np.arange(1, len(values) + 1) if steps is None else np.asarray(steps)
    if not len(values) or steps[-1] < LEAST_SWEEPS:
        return np.inf
    earlier = values[(steps > steps[-1] / 2) & (steps <= steps[-1] * 3 / 4)]
    later = values[steps > steps[-1] * 3 / 4]
    if not len(earlier) or len(later) < 2:
        return np.inf
    noise = np.diff(later).std() / np.sqrt(2)
    return float(np.maximum(abs(later.mean() - earlier.mean()) - noise, 0))


def em_has_settled(values: Floats | list[float]) -> bool:
    """The same for PLSA's iterations after burn-in, which have no noise and need no long window."""
    if len(values) < LEAST_EM_STEPS:
        return False
    return bool(np.abs(np.diff(values[-5:])).max() < SETTLED_EM_GAIN)


def r_hat(draws: Floats) -> float | None:
    """Rank-normalised split R-hat of (chains, draws), or None if the draws cannot give one.

    A single chain is compared with itself, its first half against its second.
    """
    draws = np.atleast_2d(draws)
    if len(draws) == 1:
        draws = draws[0, draws.shape[1] % 2 :].reshape(2, -1)
    if not _can_be_judged(draws):
        return None
    with np.errstate(divide="ignore", invalid="ignore"):
        value = float(array_stats.rhat(draws, method="rank"))
    return value if np.isfinite(value) else None


def effective_sample_size(draws: Floats) -> float | None:
    """How many independent draws (chains, draws) is worth (bulk), or None if it cannot be told."""
    draws = np.atleast_2d(draws)
    return float(array_stats.ess(draws, method="bulk")) if _can_be_judged(draws) else None


def _can_be_judged(draws: Floats) -> bool:
    return draws.shape[1] >= LEAST_DRAWS and bool(np.ptp(draws) > 0)


def autocorrelation(values: Floats, max_lag: int = 50) -> Floats:
    """One chain's correlation with itself at lags 0 to `max_lag`, as far as its length allows."""
    values = np.asarray(values, dtype=float)
    if len(values) < 2 or np.ptp(values) == 0:
        return np.ones(min(len(values), max_lag + 1))
    return np.asarray(array_stats.autocorr(values))[: max_lag + 1]
