"""The verdict on an agent: each game, and each match as a whole."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any

from grader.contract.convention import Source
from grader.contract.judge import Assessment, Behaviour, Doubt, Judge
from grader.core.case import Case, Outcome, Run
from grader.core.results import CriterionScore, Finding, Picture
from grader.core.scoring import PASS, Mark, Verdict
from grader.core.text import as_code, listing_of_first, number, percent, plural
from grader.domains.agents.convention import PlayerConvention
from grader.domains.agents.match import Decided, Match, credit_for, pairs_of
from grader.domains.agents.pictures import replay_of
from grader.domains.agents.referee import SIDES, Fixture, Illegal, Record, other, seed_of
from grader.domains.agents.turning_point import TurningPoint, turning_point
from grader.domains.agents.world import Play
from grader.domains.rules.script import spoken
from grader.figures.model import Figure

_NOT_PLAYED = Run(Outcome.SKIPPED)
_MOST_MOVES_LISTED = 8
# How many lost games are searched for one whose fault can be proven.
_GAMES_SEARCHED = 2


def case_of(fixture: Fixture) -> Case:
    return Case(f"games against {fixture.opponent.name}", None, fixture)


def fixture_of(case: Case) -> Fixture:
    assert isinstance(case.oracle, Fixture)
    return case.oracle


class MatchJudge(Judge[PlayerConvention[Any]]):
    """Each criterion is a match against the opponent of its name. `matches` is known once the judge
    has been `fitted`."""

    repeats = False
    matches: Mapping[str, Match] = {}

    def describe(self, case: Case) -> dict[str, Any]:
        """Without the seed, from which the opponent's moves would follow."""
        return {"opponent": fixture_of(case).opponent.name, "side": fixture_of(case).side}

    def run_all(
        self, cases: Sequence[Case], run: Callable[[Sequence[Case]], list[Run]]
    ) -> list[Run]:
        """The matches take turns, so that each has had games if the time runs out."""
        runs, matches = [_NOT_PLAYED] * len(cases), _new_matches(cases)
        for name, pair in _pairs(cases):
            if not matches[name].is_over:
                for index in pair:
                    (runs[index],) = run([cases[index]])
                matches[name].add([fixture_of(cases[i]) for i in pair], [runs[i] for i in pair])
        return runs

    def fitted(self, cases: Sequence[Case], runs: Sequence[Run]) -> MatchJudge:
        judge, matches = copy(self), _new_matches(cases)
        for name, pair in _pairs(cases):
            matches[name].add([fixture_of(cases[i]) for i in pair], [runs[i] for i in pair])
        judge.matches = matches
        judge.scoring = {
            name: Decided(match.test.passes, self.credit(match.test.share, match.test.threshold))
            for name, match in matches.items()
        }
        return judge

    def credit(self, share: float, threshold: float) -> float:
        """The part of its points that a match earns although it falls short."""
        return credit_for(share, threshold)

    def detailed(self, criterion: str, score: CriterionScore) -> CriterionScore:
        return self.matches[criterion].summary(score)

    def doubt(self, assessments: Sequence[GameAssessment]) -> Doubt | None:
        if any(match.was_cut_short and not match.test.is_sure for match in self.matches.values()):
            return Doubt("ran out of time before its matches were decided", holds_points=True)
        played = [each for each in assessments if each.record]
        if all(each.illegal for each in played):
            return Doubt("lost every game by an illegal move")
        return None

    def examples(
        self, assessments: Sequence[GameAssessment]
    ) -> Iterator[tuple[GameAssessment, str]]:
        """The shortest game for each kind of forfeit, and a lost game of each lost match."""
        failed = [each for each in assessments if each.record and each.failed]
        forfeits: dict[str, GameAssessment] = {}
        for each in sorted(failed, key=lambda each: len(each.run.trace)):
            if each.is_forfeit:
                forfeits.setdefault(each.run.ending, each)
        yield from ((each, each.criterion) for each in forfeits.values())
        for name, match in self.matches.items():
            games = [each for each in failed if each.criterion == name and not each.is_forfeit]
            if games and not match.test.passes:
                games = sorted(games, key=lambda each: each.score)[:_GAMES_SEARCHED]
                proven = (each for each in games if each.turn and each.turn.saving)
                yield next(proven, games[0]), name


def _new_matches(cases: Sequence[Case]) -> dict[str, Match]:
    shares = {each.opponent.name: each.opponent.share for each in map(fixture_of, cases)}
    return {name: Match(share) for name, share in shares.items()}


def _pairs(cases: Sequence[Case]) -> Iterator[tuple[str, list[int]]]:
    """Each pair's opponent, and the positions of its cases."""
    places: dict[str, list[int]] = {}
    for index, case in enumerate(cases):
        places.setdefault(fixture_of(case).opponent.name, []).append(index)
    rounds = [
        (position, name, [own[each] for each in pair])
        for name, own in places.items()
        for position, pair in enumerate(pairs_of([fixture_of(cases[index]) for index in own]))
    ]
    for _, name, pair in sorted(rounds, key=lambda each: each[0]):
        yield name, pair


class GameAssessment(Assessment[PlayerConvention[Any], Case]):
    """`record` is None for a game that was not played to its end."""

    def __init__(self, judge: MatchJudge, case: Case, run: Run) -> None:
        super().__init__(judge, case, run)
        self.fixture, self._matches = fixture_of(case), judge.matches
        self.criterion, self._name = self.fixture.opponent.name, f"`{self.task.function}`"
        self.record = run.answer if isinstance(run.answer, Record) else None

    @property
    def score(self) -> float:
        return self.record.score_of(self.fixture.side) if self.record else 0

    @property
    def is_forfeit(self) -> bool:
        return bool(self.record and self.record.forfeit)

    @property
    def illegal(self) -> Illegal | None:
        answer = self.record and self.record.forfeit and self.record.forfeit.answer
        return answer if isinstance(answer, Illegal) else None

    @cached_property
    def turn(self) -> TurningPoint | None:
        if self.record is None or self.is_forfeit or self.score == 1:
            return None
        return turning_point(self.fixture.rules, self.record, self.fixture.side)

    def marks(self) -> Verdict:
        """Unless games repeat, a loss may be bad luck, and only a forfeit is conclusive."""
        if self.illegal:
            return Verdict({self.criterion: Mark(False, "illegal")})
        lost, drawn = Mark(False, "lost", self.judge.repeats), Mark(False, "drawn", False)
        return Verdict({self.criterion: {0: lost, 0.5: drawn, 1: PASS}[self.score]})

    def marks_at_risk(self) -> Verdict:
        return Verdict({} if self.run.outcome is Outcome.SKIPPED else {self.criterion: PASS})

    def behaviour(self) -> Behaviour:
        return dict.fromkeys(self.task.points, self.run.trace)

    def finding(self, criterion: str) -> Finding:
        if self.illegal:
            problem = f"{self._name} returned `{self.illegal.text}`, which is not a legal move."
            return Finding(problem, (self._legal_moves(), *self._about_the_forfeit()))
        ending = "drew" if self.score else "lost"
        problem = (
            f"{self._name} won too few games against `{criterion}`. Playing {self.fixture.side}, "
            f"it {ending} this one in {plural(len(self.run.trace), 'move')}."
        )
        return Finding(problem, tuple(filter(None, (self._about_the_turn(), self._by_side()))))

    def reworded(self, finding: Finding) -> Finding:
        if self.record is None:
            return finding
        evidence = () if self.run.died else finding.evidence
        if self.run.outcome is Outcome.MEMORY:
            evidence = (f"The limit is {self.task.limits.memory_mb} MB.",)
        elif self.run.outcome is Outcome.TIMEOUT and self.record.began:
            evidence = (self.convention.about_the_clock,)
        elif self.run.outcome is Outcome.TIMEOUT:
            evidence = (f"The limit is {number(self.task.limits.load_cpu_seconds)} s.",)
        return replace(finding, evidence=(*evidence, *self._about_the_forfeit()))

    def _about_the_forfeit(self) -> Iterator[str]:
        assert self.record is not None
        when = f"at move {len(self.run.trace) + 1}" if self.record.began else "before the start"
        game = f"a game as {self.fixture.side} against `{self.criterion}`"
        yield f"That was {when} of {game}, and it loses that game."
        forfeits = sum(match.forfeits for match in self._matches.values())
        if forfeits:
            games = plural(sum(len(match.games) for match in self._matches.values()), "game")
            yield f"Of {games}, you forfeited {forfeits}."

    def _legal_moves(self) -> str:
        play = Play(self.fixture.rules.load()[0])
        for name in self.run.trace:
            play.make(name)
        moves = listing_of_first([f"`{as_code(n, 40)}`" for n in play.legal], _MOST_MOVES_LISTED)
        return f"The legal {'moves were' if len(play.legal) > 1 else 'move was'} {moves}."

    def _about_the_turn(self) -> str:
        if (turn := self.turn) is None:
            return ""
        move, played = turn.ply + 1, f"`{spoken(self.run.trace[turn.ply])}`"
        if turn.saving and self.score:
            return (
                f"Move {move} threw the win away: `{spoken(turn.saving)}` would have forced one, "
                f"and {played} did not."
            )
        threat = f"after {played}, your opponent could force a win."
        if turn.saving:
            return (
                f"Move {move} threw the game away: {threat} With `{spoken(turn.saving)}` you could "
                "have forced at least a draw."
            )
        return (
            f"The game was lost by move {move}: {threat} After `{spoken(turn.unknown)}` it had "
            f"none within {plural(turn.depth, 'move')}, which is as far as the grader looked."
        )

    def _by_side(self) -> str:
        match = self._matches.get(self.criterion)
        scores = {side: match.scores_as(side) for side in SIDES} if match else {}
        shares = [f"{percent(sum(s) / len(s))} as {side}" for side, s in scores.items() if s]
        return f"Your share was {' and '.join(shares)}." if shares else ""

    def picture(self) -> Picture | None:
        if self.record is None:
            return None
        side, forfeit, marked = self.fixture.side, "", {}
        if self.illegal:
            forfeit = f"You returned `{self.illegal.text}`, which is not legal here."
        elif self.is_forfeit:
            what = self.run.error_text if self.run.died else f"raised `{self.run.error_type}`"
            forfeit = f"Here your code {what}."
        elif self.turn:
            better = f"A better move was `{spoken(self.turn.saving)}`."
            marked[self.turn.ply] = better if self.turn.saving else "From here the game was lost."
        players = {side: "You", other(side): "Your opponent"}
        replay = replay_of(self.fixture.rules, self.record, players, forfeit, marked)
        return Figure(f"You played {side} against {self.criterion}", [replay]).as_picture()

    def snippet(self, criterion: str) -> Source | None:
        """A game that was lost for no proven reason has nothing to check."""
        side, names = self.fixture.side, self.run.trace
        if self.record is None or not (self.is_forfeit or self.turn):
            return None
        ply, losing = (self.turn.ply, self.turn.losing) if self.turn else (len(names), [])
        played = names[ply] if self.turn else ""
        seed = seed_of(side, self.fixture.seed)
        source = self.convention.move_source(side, seed, names[:ply], played)
        return source._replace(checks=[self.convention.is_none_of(losing)])
