"""The verdict on an evaluation function: its single values, how it ranks solved positions, and
the matches that a search plays with it."""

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
from grader.core.text import listing, number, shown
from grader.domains.games.connect_four.convention import EvaluationConvention
from grader.domains.games.connect_four.game import ConnectFourGame
from grader.domains.games.worlds.connect_four import COLUMNS, LINES, ROWS, WIN, State
from grader.domains.games.worlds.match import RANDOM_OPENING_MOVES, play

E = TypeVar("E")

GAME = ConnectFourGame()
PROOF_TURNS = 3

_NO_NUMBERS = Mark(False, "form", possible=1)
# For a pair of positions or a game, which is worth 1, a half or nothing.
_AHEAD = Mark(True, achieved=1.0, possible=1)
_LEVEL = Mark(False, "level", conclusive=False, achieved=0.5, possible=1)
_BEHIND = Mark(False, "behind", achieved=0.0, possible=1)
_POSITIONS_TIMED_IN_A_SNIPPET = 10
_DISCS = {"MAX": "X", "MIN": "O"}
_STANDINGS = {
    WIN: "X has won",
    -WIN: "O has won",
    0: "The game is drawn",
    None: "Nobody has won yet",
}


def _threshold(nothing: float, full: float) -> Share:
    """No evaluation gets every case right, so a family is judged by the share that it does."""
    return Share(nothing, full, tolerated=("behind", "level"), forfeits=("forged",))


THRESHOLDS = {
    "chances": _threshold(nothing=0.55, full=0.65),
    "random": _threshold(nothing=0.25, full=0.5),
    "greedy": _threshold(nothing=0.25, full=0.5),
    "linear": _threshold(nothing=0.25, full=0.4),
}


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
    scoring: Mapping[str, Share] = MappingProxyType(THRESHOLDS)

    def describe(self, case: Case) -> dict[str, Any]:
        match case.expected:
            case SolvedPair(for_x, for_o):
                return {"x_wins": for_x.moves, "o_wins": for_o.moves}
            case ExpectedValue():
                first, *others = case.visible["positions"]
                return {"moves": first} | ({"further_positions": len(others)} if others else {})
        return dict(case.visible)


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
        if criterion != "speed":
            test = f"{-WIN} < answer[0] < {WIN}" if utility is None else f"answer[0] == {utility}"
            return source._replace(checks=[test])
        seconds = number(count * self.task.limits.cpu_seconds / len(self.positions))
        return source._replace(
            imports=["from time import process_time", *source.imports],
            setup=["start = process_time()"],
            checks=[f"process_time() - start < {seconds}", "list(map(float, answer))"],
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
            return _contest_verdict("chances", _NO_NUMBERS)
        for_x, for_o = (self.values[place] for place in self._places)
        if for_x == for_o:
            return _contest_verdict("chances", _LEVEL)
        return _contest_verdict("chances", _AHEAD if for_x > for_o else _BEHIND)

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
                f"No estimate is always right. Full marks need {THRESHOLDS['chances'].full:.0%} "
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
        return self.convention.call_source(self.case)._replace(checks=[check])


def _proof(won: Won, winner: str, loser: str) -> str:
    how = f"whatever {loser} plays" if won.column is None else f"starting in column {won.column}"
    return f"{winner} can force a win within {PROOF_TURNS} turns, {how}."


class _Forged(Exception):
    pass


class MatchAssessment(Assessment[EvaluationConvention, Case[dict[str, Any], None]]):
    """The child reports only a game's moves, and the grader plays it again. The opening and the
    opponent's moves must be the ones that the seed gives, and the rest must be legal."""

    @property
    def _disc(self) -> str:
        return _DISCS[self.case.visible["side"]]

    @cached_property
    def moves(self) -> list[int]:
        """Empty unless the answer is a game that could have been played."""
        claimed = self.run.answer
        if not (self.run.returned and type(claimed) is list and set(map(type, claimed)) == {int}):
            return []

        def as_claimed(game: Any, state: State, legal: list[int]) -> int:
            ply = ROWS * COLUMNS - "".join(state).count(".")
            if ply >= len(claimed) or claimed[ply] not in legal:
                raise _Forged
            return int(claimed[ply])

        try:
            return claimed if play(GAME, as_claimed, **self.case.visible) == claimed else []
        except _Forged:
            return []

    @cached_property
    def _winner(self) -> str | None:
        return GAME.winner(GAME.after(self.moves))

    @cached_property
    def _turning_point(self) -> TurningPoint | None:
        return None if self._winner in (None, self._disc) else turning_point(self.moves)

    def marks(self) -> Verdict:
        if not self.moves:
            mark = Mark(False, "forged", possible=1)
        elif self._winner is None:
            mark = _LEVEL
        else:
            mark = _AHEAD if self._winner == self._disc else _BEHIND
        return _contest_verdict(self.case.visible["opponent"], mark)

    def marks_at_risk(self) -> Verdict:
        return self.marks()

    def finding(self, criterion: str) -> Finding:
        if not self.moves:
            return Finding(
                f"A game against the {criterion} player did not follow the rules when the grader "
                "played it again, so that match earns nothing.",
                ("An evaluation must not change the game or the players.",),
            )
        evidence = [f"The columns played were `{''.join(map(str, self.moves))}`."]
        if self._turning_point:
            evidence.append(self._turning_point.sentence)
        evidence.append(
            f"Nobody wins every game. Full marks need {THRESHOLDS[criterion].full:.0%} of this "
            "match, with a draw as half a win."
        )
        ending = "lost" if self._winner else "drew"
        return Finding(
            f"`{self.task.function}` won too few games against the {criterion} player. "
            f"Playing {self._disc}, it {ending} this one in {len(self.moves)} moves.",
            tuple(evidence),
        )

    def picture(self) -> Picture | None:
        if not self.moves:
            return None
        boards = [_board(self.moves, f"{self._winner} won" if self._winner else "A draw")]
        if turn := self._turning_point:
            then = _board(self.moves[: turn.move], f"After move {turn.move}, the game is lost")
            boards = [each | {"lost_at": turn.move} for each in (then, *boards)]
        caption = f"You played {self._disc} against the {self.case.visible['opponent']} player"
        return _picture(caption, boards, replay=True)

    def snippet(self, criterion: str) -> Source:
        check = f'game.winner(game.after(answer)) == "{self._disc}"'
        return self.convention.call_source(self.case)._replace(checks=[check])


class TurningPoint(NamedTuple):
    """`move` counts from 1."""

    move: int
    sentence: str


def turning_point(moves: Sequence[int]) -> TurningPoint | None:
    """In a game that its last mover won, the loser's move after which the winner always had a win
    within two turns. It looks no further ahead, so that the kit holds no solver."""
    winner, loser = ("X", "O") if len(moves) % 2 else ("O", "X")
    found = None
    for ply in range(len(moves) - 2, RANDOM_OPENING_MOVES - 1, -2):
        state = GAME.after(moves[:ply])
        wins = {move: _winning_column(GAME.result(state, move), 2) for move in GAME.actions(state)}
        if (column := wins[moves[ply]]) is None:
            break
        threat = (
            f"after {loser} played column {moves[ply]}, {winner} could force a win within two "
            f"turns, starting in column {column}."
        )
        if safe := [str(move) for move, win in wins.items() if win is None]:
            instead = f"Column {listing(safe, 'or')} would have prevented that."
            return TurningPoint(ply + 1, f"It was lost at move {ply + 1}: {threat} {instead}")
        found = TurningPoint(
            ply + 1, f"It was lost by move {ply + 1}: {threat} No other column was safe."
        )
    return found


def _winning_column(state: State, turns: int) -> int | None:
    """A column with which the side to move forces a win within this many turns."""
    results = {move: GAME.result(state, move) for move in GAME.actions(state)}
    for move, after in results.items():
        if GAME.winner(after):
            return move
    if turns == 1:
        return None
    for move, after in results.items():
        replies = [GAME.result(after, reply) for reply in GAME.actions(after)]
        if replies and all(_winning_column(each, turns - 1) is not None for each in replies):
            return move
    return None


def _contest_verdict(criterion: str, mark: Mark) -> Verdict:
    """The half points are counted, so that a student can be told their share."""
    return Verdict({criterion: mark}, {f"{criterion}_half_points": (int(2 * mark.achieved), 2)})


def _picture(caption: str, boards: list[dict[str, Any]], *, replay: bool = False) -> Picture:
    return Picture("connect_four", {"caption": caption, "boards": boards, "replay": replay})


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
