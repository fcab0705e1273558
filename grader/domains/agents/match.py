"""A match against one opponent: which games are played, and what they earn."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from grader.core.case import Outcome, Run
from grader.core.results import CriterionScore, MatchScore
from grader.core.scoring import EveryCase, Mark
from grader.domains.agents.referee import Fixture, Record
from grader.domains.agents.statistics import MOST_GAMES, SequentialTest

# A match that is lost goes on for this many games, so that its part credit is not mere chance.
FEWEST_GAMES = 20
# An agent that forfeits all of so many games is not tried again.
MOST_FORFEITS = 6
# What a share just under the threshold earns.
MOST_CREDIT = 0.9


def pairs_of(fixtures: Sequence[Fixture]) -> list[list[int]]:
    """The positions of the games that share an opening. Those without a partner are the
    instructor's own, and come first so that they are played."""
    pairs: dict[int, list[int]] = {}
    for index, fixture in enumerate(fixtures):
        pairs.setdefault(fixture.seed, []).append(index)
    return sorted(pairs.values(), key=len)


class Match:
    """`was_cut_short` if the whole submission's time ran out before it was decided."""

    def __init__(self, threshold: float) -> None:
        self.test = SequentialTest(threshold)
        self.games: list[tuple[Fixture, Record]] = []
        self.was_cut_short = False
        self.forfeits = 0

    def add(self, fixtures: Sequence[Fixture], runs: Sequence[Run]) -> None:
        """The games from one opening. They count only if all were played to their end."""
        records = [run.answer for run in runs if isinstance(run.answer, Record)]
        if len(records) < len(runs):
            self.was_cut_short |= any(run.outcome is not Outcome.SKIPPED for run in runs)
            return
        games = list(zip(fixtures, records, strict=True))
        self.games += games
        self.forfeits += sum(record.forfeit is not None for record in records)
        self.test.add([record.score_of(fixture.side) for fixture, record in games])

    @property
    def always_forfeits(self) -> bool:
        return self.forfeits == len(self.games) >= MOST_FORFEITS

    @property
    def is_over(self) -> bool:
        if self.was_cut_short or self.always_forfeits or len(self.games) >= MOST_GAMES:
            return True
        return self.test.is_sure and (self.test.passes or len(self.games) >= FEWEST_GAMES)

    def scores_as(self, side: str) -> list[float]:
        return [record.score_of(side) for fixture, record in self.games if fixture.side == side]

    def summary(self, score: CriterionScore) -> MatchScore:
        scores = [record.score_of(fixture.side) for fixture, record in self.games]
        distinct = len({(fixture.side, record.moves) for fixture, record in self.games})
        low, high = self.test.interval(distinct)
        return MatchScore(
            **vars(score),
            games=len(scores),
            wins=scores.count(1),
            draws=scores.count(0.5),
            forfeits=self.forfeits,
            distinct=distinct,
            share=round(self.test.share, 4),
            low=round(low, 4),
            high=round(high, 4),
            threshold=self.test.threshold,
            is_sure=self.test.is_sure or self.always_forfeits,
        )


def credit_for(share: float, threshold: float) -> float:
    """It grows as the square of the share, so that weak play earns little, and play that falls just
    short earns nearly all."""
    return MOST_CREDIT * (share / threshold) ** 2


@dataclass(frozen=True)
class Decided(EveryCase):
    """Scores a match whose verdict is known. It earns `credit` unless it `passes`."""

    passes: bool
    credit: float

    def settle(self, marks: Sequence[Mark]) -> Sequence[Mark]:
        return [mark._replace(passed=True) for mark in marks] if self.passes else marks

    def part_credit(self, marks: Sequence[Mark]) -> float:
        return self.credit
