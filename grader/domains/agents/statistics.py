"""Deciding from as few games as possible whether an agent's share reaches a threshold.

The unit is a pair of games from one opening, and its score is their mean: 0, 1/4, 1/2, 3/4 or 1.

The test is Wald's, in the form of a bet. To show that the share is above some level, start with a
fortune of 1, and before each pair stake a part of it on the score being above that level. If the
share is not, no way of staking ever reaches a fortune of F with a chance above 1/F (Ville's
inequality). That needs no estimate of a variance and no model of draws, so it holds for one-sided
matches and repeated games too.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import log, sqrt
from statistics import fmean, pvariance

# An agent this far from the threshold gets the wrong verdict with a chance of at most ERROR.
MARGIN, ERROR = 0.1, 0.01
# Twice what ERROR needs, which leaves room for the matches that reach MOST_GAMES undecided.
_WINNING_FORTUNE = 2 / ERROR
MOST_GAMES = 400
# Winning all of this many passes at once, although a threshold over 86% would ask for more.
CLEAN_SWEEP = 40
_STAKES_TRIED = 50
# The first stakes are chosen as if this many pairs had gone as is likely.
_IMAGINED_PAIRS = 4
_Z = 1.96


def low_share(threshold: float) -> float:
    """An agent with this share, or less, should fail."""
    return max(threshold - MARGIN, threshold / 2)


def high_share(threshold: float) -> float:
    """An agent with this share, or more, should pass. Near 1 the margin shrinks, or else one lost
    game would fail any agent at a threshold of 90%."""
    return min(threshold + MARGIN, (1 + threshold) / 2)


class _Bet:
    """On the mean score being above `level`. The stake is the one that would have done best so far.
    `likely` is the share that a player who should win the bet has."""

    def __init__(self, level: float, likely: float) -> None:
        self._level = max(level, 1e-6)
        # The largest stake all but loses the whole fortune on a score of 0.
        steps = range(1, _STAKES_TRIED + 1)
        self._growth = {0.995 * step / _STAKES_TRIED / self._level: 0.0 for step in steps}
        self._log_fortune = 0.0
        chances = {1: likely**2, 0.5: 2 * likely * (1 - likely), 0: (1 - likely) ** 2}
        for score, chance in chances.items():
            self._learn(score, _IMAGINED_PAIRS * chance)

    def _learn(self, score: float, weight: float) -> None:
        for stake in self._growth:
            self._growth[stake] += weight * log(1 + stake * (score - self._level))

    def settle(self, score: float) -> None:
        stake = max(self._growth, key=self._growth.__getitem__)
        self._log_fortune += log(1 + stake * (score - self._level))
        self._learn(score, 1)

    @property
    def is_won(self) -> bool:
        return self._log_fortune >= log(_WINNING_FORTUNE)


class SequentialTest:
    """A verdict never contradicts the share that was seen."""

    def __init__(self, threshold: float) -> None:
        self.threshold = threshold
        low, high = low_share(threshold), high_share(threshold)
        self._not_low, self._not_high = _Bet(low, high), _Bet(1 - high, 1 - low)
        self._pairs: list[float] = []
        self._points, self.games = 0.0, 0

    def add(self, scores: Sequence[float]) -> None:
        """The games from one opening: 1 for a win, and a half for a draw."""
        mean = fmean(scores)
        self._not_low.settle(mean)
        self._not_high.settle(1 - mean)
        self._pairs.append(mean)
        self._points += sum(scores)
        self.games += len(scores)

    @property
    def share(self) -> float:
        return self._points / self.games if self.games else 0.0

    @property
    def passes(self) -> bool:
        return self.share >= self.threshold

    @property
    def is_sure(self) -> bool:
        if self.passes:
            return self._not_low.is_won or (self.share == 1 and self.games >= CLEAN_SWEEP)
        return self._not_high.is_won

    def interval(self, distinct_games: int) -> tuple[float, float]:
        """Wilson's 95% interval. The games count for less where those of a pair go alike, and a
        game that is repeated counts once."""
        if not self.games:
            return 0.0, 1.0
        share, count = self.share, float(min(self.games, distinct_games))
        if variance := pvariance(self._pairs):
            count = min(count, len(self._pairs) * share * (1 - share) / variance)
        weight = _Z**2 / count
        middle = (share + weight / 2) / (1 + weight)
        half = sqrt(share * (1 - share) * weight + weight**2 / 4) / (1 + weight)
        return max(0.0, middle - half), min(1.0, middle + half)
