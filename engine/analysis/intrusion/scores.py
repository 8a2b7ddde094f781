"""What the guesses say of the topics: model precision, overall and for each."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv

from engine.analysis.analysis import Analysis, Topic
from engine.analysis.intrusion.playing import Guess
from engine.analysis.intrusion.questions import Game, subject_of
from engine.analysis.verdict import Verdict, percent
from engine.base.messages import _
from engine.statistics.intervals import Estimate

ENOUGH_GUESSES = 10
CLEAR = 0.6  # the precision from which topics count as making sense


@dataclass(frozen=True)
class Tally:
    right: int
    total: int
    chance: float  # the share that blind guessing would get right

    @classmethod
    def of(cls, guesses: Sequence[Guess]) -> Tally:
        chance = sum(1 / guess.options for guess in guesses) / max(len(guesses), 1)
        return cls(sum(guess.correct for guess in guesses), len(guesses), chance)

    @property
    def precision(self) -> Estimate:
        """With Clopper and Pearson's 95% interval, which holds for even one guess."""
        right, wrong = self.right, self.total - self.right
        low = betaincinv(right, wrong + 1, 0.025) if right else 0
        high = betaincinv(right + 1, wrong, 0.975) if wrong else 1
        return Estimate(right / max(self.total, 1), float(low), float(high))


def counted(analysis: Analysis, guesses: Sequence[Guess], game: Game) -> list[Guess]:
    """Words of a topic that has since been merged or hidden say nothing of those shown now."""
    subjects = set(map(subject_of, analysis.visible_topics))
    return [g for g in guesses if g.game == game and (game == "topics" or g.subject in subjects)]


def by_topic(analysis: Analysis, guesses: Sequence[Guess]) -> list[tuple[Topic, Tally]]:
    """Those that have been played, the least clear first."""
    grouped = defaultdict(list)
    for guess in counted(analysis, guesses, "words"):
        grouped[guess.subject].append(guess)
    played = [topic for topic in analysis.visible_topics if subject_of(topic) in grouped]
    tallies = [(topic, Tally.of(grouped[subject_of(topic)])) for topic in played]
    return sorted(tallies, key=lambda each: (each[1].right / each[1].total, each[1].total))


def topic_log_odds(guesses: Sequence[Guess]) -> float:
    """0 when every intruder is found; lower, the more the model believes in what was rejected."""
    return float(np.mean([guess.log_odds for guess in guesses if guess.log_odds is not None]))


def by_player(guesses: Sequence[Guess]) -> list[tuple[str, list[Guess]]]:
    grouped = defaultdict(list)
    for guess in guesses:
        grouped[guess.player].append(guess)
    return [
        (own[0].name or _("Player {number}", number=number), own)
        for number, own in enumerate(grouped.values(), 1)
    ]


def intrusion_verdict(analysis: Analysis, guesses: Sequence[Guess]) -> Verdict:
    words = counted(analysis, guesses, "words")
    if not words:
        answer = _("Nobody has looked for an intruding word yet.")
        return Verdict(answer, _("Play a round, or send a colleague the link below."), False)
    tally = Tally.of(words)
    precision = tally.precision
    answer = _(
        "Players found {right:,} of {total:,} intruding words ({share}). Blind guessing would "
        "find {chance}.",
        right=tally.right,
        total=tally.total,
        share=percent(precision.value),
        chance=percent(tally.chance),
    )
    if tally.total < min(ENOUGH_GUESSES, 2 * len(analysis.visible_topics)):
        return Verdict(
            answer, _("That is too few answers to tell. Ask a colleague to play."), False
        )
    if precision.low <= tally.chance:
        advice = _("That could be luck. Gather more answers before you rely on these topics.")
        return Verdict(answer, advice, False)
    if precision.value < CLEAR:
        advice = _("Many topics are hard to read. Hide the worst, or try another number of topics.")
        return Verdict(answer, advice, False)
    return Verdict(answer, _("Most of these topics make sense to people."), True)
