"""The verdict on an evaluation function: its single values, and how it ranks solved positions.
The matches that a search plays with it are judged as any agent's are."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar

from grader.contract.convention import Source
from grader.contract.judge import Assessment, Behaviour, Judge
from grader.core.case import Case
from grader.core.results import Finding, Picture
from grader.core.scoring import Mark, Share, Verdict, mark_for
from grader.core.text import number, shown
from grader.domains.agents.judge import MatchJudge, fixture_of
from grader.domains.games.connect_four.convention import EvaluationConvention
from grader.domains.games.worlds.connect_four import COLUMNS, LINES, ROWS, WIN, Game

E = TypeVar("E")

GAME = Game()
PROOF_TURNS = 3
# Of a match. The search wins about this much with no evaluation at all.
WORTHLESS_SHARE = 0.25

_NO_NUMBERS = Mark(False, "form", possible=1)
# For a pair of positions, which is worth 1, a half or nothing.
_AHEAD = Mark(True, achieved=1.0, possible=1)
_LEVEL = Mark(False, "level", conclusive=False, achieved=0.5, possible=1)
_BEHIND = Mark(False, "behind", achieved=0.0, possible=1)
_POSITIONS_TIMED_IN_A_SNIPPET = 10
_ARE_NUMBERS = "all(hasattr(value, '__float__') and value == value for value in answer)"
_STANDINGS = {
    WIN: "X has won",
    -WIN: "O has won",
    0: "The game is drawn",
    None: "Nobody has won yet",
}


# No evaluation ranks every pair rightly, so the family is judged by the share that it does.
CHANCES = Share(nothing=0.55, full=0.65, tolerated=("behind", "level"))


class ExpectedValue(NamedTuple):
    criterion: str
    # None for a game that is not over.
    utility: int | None = None


class Won(NamedTuple):
    """A position with a forced win. `column` begins it, where the winner is to move."""

    moves: str
    column: int | None


class SolvedPair(NamedTuple):
    for_x: Won
    for_o: Won


class EvaluationJudge(Judge[EvaluationConvention]):
    scoring: Mapping[str, Share] = MappingProxyType({"chances": CHANCES})

    def describe(self, case: Case) -> dict[str, Any]:
        if isinstance(pair := case.expected, SolvedPair):
            return {"x_wins": pair.for_x.moves, "o_wins": pair.for_o.moves}
        first, *others = case.visible["positions"]
        return {"moves": first} | ({"further_positions": len(others)} if others else {})


class SearcherJudge(MatchJudge):
    """The search has no clock, so its games repeat, and can be compared with the models'."""

    repeats = True

    def describe(self, case: Case) -> dict[str, Any]:
        return super().describe(case) | {"seed": fixture_of(case).seed}

    def credit(self, share: float, threshold: float) -> float:
        return max(0, share - WORTHLESS_SHARE) / (threshold - WORTHLESS_SHARE) / 2


class _PositionsAssessment(Assessment[EvaluationConvention, Case[dict[str, list[str]], E]]):
    @property
    def positions(self) -> list[str]:
        return self.case.visible["positions"]

    @cached_property
    def values(self) -> list[float]:
        """Empty unless there is a number for each position. NaN does not count as one."""
        answer = self.run.answer
        if not self.run.returned or type(answer) is not list or len(answer) != len(self.positions):
            return []
        return answer if all(type(x) in (int, float, bool) and x == x for x in answer) else []

    def marks_at_risk(self) -> Verdict:
        return self.marks()

    def behaviour(self) -> Behaviour:
        """All answers that are not numbers count as alike."""
        return dict.fromkeys(self.task.points, (repr(self.values or None),))

    def _no_numbers(self, where: str) -> Finding:
        problem = f"`{self.task.function}` did not return a number for {where}."
        return Finding(problem, (f"It returned, in turn, `{shown(self.run.answer)}`.",))


class ValuesAssessment(_PositionsAssessment[ExpectedValue]):
    """A finished game is worth its utility, and any other less than a win. For `speed`, any
    numbers will do if they come in time."""

    def marks(self) -> Verdict:
        criterion, utility = self.case.expected
        if not self.values:
            return Verdict({criterion: _NO_NUMBERS})
        value = self.values[0]
        is_right = {"utility": value == utility, "bounds": abs(value) < WIN, "speed": True}
        return Verdict({criterion: mark_for("" if is_right[criterion] else "wrong")})

    def finding(self, criterion: str) -> Finding:
        if criterion == "speed":
            return self._no_numbers("every position")
        name, answer = f"`{self.task.function}`", self.run.answer
        value = shown(answer[0] if type(answer) is list and answer else answer)
        if (utility := self.case.expected.utility) is None:
            bounds = f"An estimate is a number strictly between {-WIN} and {WIN}."
            return Finding(f"{name} returned `{value}` for a game that is not over.", (bounds,))
        problem = f"{name} returned `{value}` for a finished game whose utility is {utility}."
        return Finding(problem, (f"{_STANDINGS[utility]}, so there is nothing to estimate.",))

    def picture(self) -> Picture:
        caption = "The position that was evaluated"
        if len(self.positions) > 1:
            caption = f"The first of {len(self.positions)} positions, which share one time limit"
        return _picture(
            caption, [_board(self.positions[0], _STANDINGS[self.case.expected.utility])]
        )

    def snippet(self, criterion: str) -> Source:
        count, utility = _POSITIONS_TIMED_IN_A_SNIPPET, self.case.expected.utility
        source = self.convention.call_source(Case("", {"positions": self.positions[:count]}))
        if self.run.returned and not self.values:
            return source._replace(checks=[_ARE_NUMBERS])
        if criterion != "speed":
            test = f"{-WIN} < answer[0] < {WIN}" if utility is None else f"answer[0] == {utility}"
            return source._replace(checks=[test])
        seconds = number(count * self.task.limits.cpu_seconds / len(self.positions))
        return source._replace(
            imports=["from time import process_time", *source.imports],
            setup=["start = process_time()"],
            checks=[f"process_time() - start < {seconds}"],
        )


class RankingAssessment(_PositionsAssessment[SolvedPair]):
    """Of two solved positions, the one that X wins should rate higher. The same side is to move
    in both, so knowing whose turn it is earns nothing."""

    @property
    def mover(self) -> str:
        return "O" if len(self.positions[0]) % 2 else "X"

    @property
    def _places(self) -> list[int]:
        """The index of the position that X wins, and of the one that O wins."""
        return [self.positions.index(won.moves) for won in self.case.expected]

    def marks(self) -> Verdict:
        if not self.values:
            return _pair_verdict(_NO_NUMBERS)
        for_x, for_o = (self.values[place] for place in self._places)
        if for_x == for_o:
            return _pair_verdict(_LEVEL)
        return _pair_verdict(_AHEAD if for_x > for_o else _BEHIND)

    def finding(self, criterion: str) -> Finding:
        if not self.values:
            return self._no_numbers("each of these positions")
        for_x, for_o = (shown(self.values[place]) for place in self._places)
        return Finding(
            f"`{self.task.function}` ranks too few solved positions rightly. Here it gave {for_x} "
            f"to one that X wins, and {for_o} to one that O wins.",
            (
                f"In the first, {_proof(self.case.expected.for_x, 'X', 'O')}",
                f"In the second, {_proof(self.case.expected.for_o, 'O', 'X')}",
                f"No estimate is always right. Full marks need {CHANCES.full:.0%} "
                "of such pairs, and guessing gets 50%.",
            ),
        )

    def picture(self) -> Picture:
        for_x, for_o = self.case.expected
        boards = [
            _board(for_x.moves, "X can force a win"),
            _board(for_o.moves, "O can force a win"),
        ]
        return _picture(f"Two solved positions, each with {self.mover} to move", boards)

    def snippet(self, criterion: str) -> Source:
        for_x, for_o = self._places
        check = f"answer[{for_x}] > answer[{for_o}]  # X's win, and O's"
        checks = [check if self.values else _ARE_NUMBERS]
        return self.convention.call_source(self.case)._replace(checks=checks)


def _proof(won: Won, winner: str, loser: str) -> str:
    how = f"whatever {loser} plays" if won.column is None else f"starting in column {won.column}"
    return f"{winner} can force a win within {PROOF_TURNS} turns, {how}."


def _pair_verdict(mark: Mark) -> Verdict:
    """The half points are counted, so that a student can be told their share."""
    return Verdict({"chances": mark}, {"chances_half_points": (int(2 * mark.achieved), 2)})


def _picture(caption: str, boards: list[dict[str, Any]]) -> Picture:
    return Picture("connect_four", {"caption": caption, "boards": boards, "replay": False})


def _board(moves: Sequence[int | str], caption: str) -> dict[str, Any]:
    """For a picture: the discs in the order of play, and any four in a row."""
    heights = [0] * COLUMNS
    discs = []
    for column in map(int, moves):
        heights[column] += 1
        discs.append([ROWS - heights[column], column])
    state = GAME.after(moves)
    fours = [line for line in LINES if {state[r][c] for r, c in line} in ({"X"}, {"O"})]
    four = [list(square) for square in fours[0]] if fours else []
    return {"caption": caption, "discs": discs, "four": four}
