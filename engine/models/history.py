"""What a chain or restart writes down as it runs, to become its Trace and its Replay."""

from dataclasses import dataclass, field

import numpy as np
from numba import njit

from engine.base.arrays import Flags, Floats, Ints
from engine.models.result import Replay, Trace
from engine.models.vectors import KERNEL, LANES, count_below, load

REPLAY_WORDS = 10
FRAME_SPACING = 1.25  # frames thin out by this factor, since topics change ever more slowly


@dataclass
class History:
    steps: list[int] = field(default_factory=list)
    series: dict[str, list[Floats | float]] = field(default_factory=dict)
    frames: list[tuple[int, Ints, Floats]] = field(default_factory=list)  # step, words, shares

    @classmethod
    def resumed(cls, trace: Trace, replay: Replay) -> History:
        series = {name: list(values) for name, values in trace.series.items()}
        frames = zip(replay.steps.tolist(), replay.top_words, replay.shares, strict=True)
        return cls(trace.steps.tolist(), series, list(frames))

    def record(self, step: int, **values: Floats | float) -> None:
        """Add one entry to each series; `Trace` lists their names. Arrays are not copied."""
        self.steps.append(step)
        for name, value in values.items():
            self.series.setdefault(name, []).append(value)

    def film(self, word_topic: Floats | Ints, muted: Flags) -> None:
        """Add the step just recorded to the replay, if a frame is due. See `leading_words`."""
        if not self.frames or self.steps[-1] >= self.frames[-1][0] * FRAME_SPACING:
            shares = np.asarray(self.series["topic_sizes"][-1])
            words = leading_words(word_topic, len(shares), muted)
            self.frames.append((self.steps[-1], words, shares))

    def curve(self) -> tuple[Floats, Floats]:
        """Steps and log-likelihood per word."""
        return np.array(self.steps), np.array(self.series["log_likelihood"])


def leading_words(word_topic: Floats | Ints, n_topics: int, muted: Flags) -> Ints:
    """Each topic's likeliest words, (K, n), from a (V, padded(K)) table in one quick pass."""
    listed = np.flatnonzero(~muted if not muted.all() else muted)
    words = np.zeros((word_topic.shape[1], min(REPLAY_WORDS, len(listed))), np.int32)
    heights = np.full(words.shape[::-1], -1, np.float32)
    _collect_leaders(word_topic, listed, words, heights)
    return words[:n_topics]


@njit(**KERNEL)
def _collect_leaders(word_topic: Floats | Ints, listed: Ints, words: Ints, heights: Floats) -> None:
    """Insertion sort into `heights` (n, K), skipping the blocks in which no topic has a place."""
    n_columns, last = word_topic.shape[1], len(heights) - 1
    for word in listed:
        for block in range(0, n_columns, LANES):
            floors = load(heights, last * n_columns + block)
            if not count_below(floors, load(word_topic, word * n_columns + block)):
                continue
            for k in range(block, block + LANES):
                height, place = np.float32(word_topic[word, k]), last
                if height > heights[last, k]:
                    while place and height > heights[place - 1, k]:
                        heights[place, k] = heights[place - 1, k]
                        words[k, place] = words[k, place - 1]
                        place -= 1
                    heights[place, k], words[k, place] = height, word
