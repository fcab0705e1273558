"""Connect Four's kind of task. The criteria that a task gives points to choose what it asks.

Positions are found by seeded play. Each is written as the columns played, such as "3342".
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import Any

from grader.contract.diagnostics import Shrinker
from grader.contract.judge import Judge
from grader.contract.kind import Kind, by_family
from grader.contract.models import Model, Models
from grader.core.case import Case, Outcome, Run
from grader.core.dice import Dice
from grader.core.tasks import Limits
from grader.core.text import number
from grader.domains.agents.authoring.matches import PUBLIC_GAMES, match_cases
from grader.domains.agents.judge import GameAssessment, case_of
from grader.domains.agents.referee import Fixture
from grader.domains.games.authoring.connect_four_matches import (
    OPPONENTS,
    RULES,
    ModelCalls,
    plays_games,
    rules_of_matches,
    searcher_convention,
)
from grader.domains.games.connect_four.convention import EvaluationConvention
from grader.domains.games.connect_four.judge import (
    CHANCES,
    GAME,
    PROOF_TURNS,
    EvaluationJudge,
    ExpectedValue,
    RankingAssessment,
    SearcherJudge,
    SolvedPair,
    ValuesAssessment,
    Won,
)
from grader.domains.games.connect_four.mistakes import MISTAKES
from grader.domains.games.settings import ConnectFourSettings
from grader.domains.games.worlds.connect_four import COLUMNS, LINES, ROWS, WIN
from grader.domains.games.worlds.match import Evaluation
from grader.domains.rules.authoring.positions import Explorer, own_position
from grader.sandbox.child.world import World
from reference.connect_four import Position, solve
from reference.evaluations import SENSIBLE, Line
from reference.mistakes.evaluations import WRONG
from reference.programs import program

# The judge's `CHANCES` is set for this number of cases.
PAIRS = 240
TIMED_POSITIONS = 400
# An odd step, so that the public cases have wins for both sides.
_PUBLIC_STRIDE = 3
_PROBES_PER_OPPONENT = 6
# `cpu_seconds` is for a whole game, and one move may take this share of it.
_SHARE_FOR_A_MOVE = 0.2
_SOLVED_DISCS = range(8, 25)
_FULL = ROWS * COLUMNS

_QUESTIONS = (("utility", "bounds"), ("speed",), ("chances",), tuple(OPPONENTS))
_DIRECTIONS = {(0, 1): "rows", (1, 0): "columns", (1, 1): "diagonals", (1, -1): "diagonals"}
_CAUGHT_BY = {
    "ignores-finished-games": {"utility"},
    "sign-flipped": {"utility", "chances", "linear"},
    "movers-point-of-view": {"utility", "chances"},
    "constant-evaluation": {"chances", "linear"},
    "random-evaluation": {"chances", "linear"},
}


def _harmless(position: Position) -> list[int]:
    """The moves that do not win."""
    winning = position.winning_moves()
    return [column for column in position.moves() if column not in winning]


def _wander(dice: Dice, discs: int) -> tuple[str, Position]:
    """Play in which nobody takes a win."""
    while True:
        moves, position = "", Position()
        while len(moves) < discs and (columns := _harmless(position)):
            column = dice.pick(columns)
            moves, position = moves + str(column), position.play(column)
        if len(moves) == discs:
            return moves, position


def _full_board(dice: Dice, *, won: bool) -> str:
    """A draw, or a win with the very last disc."""
    while True:
        moves, position = _wander(dice, _FULL - 1)
        if bool(position.winning_moves()) == won:
            return moves + str(position.moves()[0])


def _won_along(dice: Dice, line: Line, winner: str) -> str:
    """A game that is won on this line and no other."""
    while True:
        moves = _aim(dice, line, "XO".index(winner))
        state = GAME.after(moves)
        fours = [each for each in LINES if all(state[r][c] == winner for r, c in each)]
        if fours == [line]:
            return moves


def _aim(dice: Dice, line: Line, turn: int) -> str:
    """One side takes the line's squares as they come free, and the other leaves them alone.
    Empty if play gets stuck."""
    moves, position, wanted = "", Position(), set(line)
    while True:
        landing = {c: (ROWS - 1 - moves.count(str(c)), c) for c in position.moves()}
        on_line = [column for column, square in landing.items() if square in wanted]
        harmless = _harmless(position)
        columns = [column for column in harmless if column not in on_line]
        if len(moves) % 2 == turn and on_line:
            if len(wanted) == 1:
                return moves + str(on_line[0])
            columns = [column for column in harmless if column in on_line]
        if not columns:
            return ""
        column = dice.pick(columns)
        wanted.discard(landing[column])
        moves, position = moves + str(column), position.play(column)


def _solved_pairs(dice: Dice, count: int) -> Iterator[SolvedPair]:
    """A position that X wins and one that O wins, with X and O to move in turn.

    They come from games in which each side avoids losing at once, and nobody can win at once.
    """
    # By who is to move (0 for X), and by the position's value to them.
    found: dict[tuple[int, int], dict[str, Won]] = {(t, v): {} for t in (0, 1) for v in (1, -1)}
    each = (count + 1) // 2
    while any(len(alike) < each for alike in found.values()):
        moves, position = "", Position()
        while len(moves) < _SOLVED_DISCS[-1] and (columns := position.safe_moves()):
            column = dice.pick(columns)
            moves, position = moves + str(column), position.play(column)
            if position.winning_moves():
                break
            turn = len(moves) % 2
            short = [value for value in (1, -1) if len(found[turn, value]) < each]
            if len(moves) not in _SOLVED_DISCS or not short or dice.chance(0.5):
                continue
            if (value := solve(position, PROOF_TURNS)) in short:
                first_move = _winning_column(position) if value > 0 else None
                found[turn, value][moves] = Won(moves, first_move)
                break
    lists = {key: list(alike.values()) for key, alike in found.items()}
    for index in range(count):
        rank, turn = divmod(index, 2)
        for_mover, for_waiter = lists[turn, 1][rank], lists[turn, -1][rank]
        yield SolvedPair(for_waiter, for_mover) if turn else SolvedPair(for_mover, for_waiter)


def _played(moves: object) -> Position:
    """An instructor's game, up to its last move. Raises `ValueError` unless it is legal."""
    if not isinstance(moves, str) or not set(moves) <= set("0123456"):
        raise ValueError('write a position as the columns played, from 0, such as "3342"')
    columns = list(map(int, moves))
    own_position(Explorer(RULES.load()[0], "Connect Four"), {"moves": columns}, [])
    return reduce(Position.play, columns, Position())


def _won_by(winner: str, moves: object) -> Won:
    position, is_mover = _played(moves), len(str(moves)) % 2 == "XO".index(winner)
    is_over = GAME.is_terminal(GAME.after(str(moves)))
    value = 1 if is_mover else -1
    if is_over or position.winning_moves() or solve(position, PROOF_TURNS) != value:
        raise ValueError(f"in {moves!r}, {winner} must win within {PROOF_TURNS} turns, not at once")
    return Won(str(moves), _winning_column(position) if is_mover else None)


def _winning_column(position: Position) -> int:
    return next(c for c in position.safe_moves() if solve(position.play(c), PROOF_TURNS - 1) < 0)


def _values_case(family: str, criterion: str, *moves: str) -> Case:
    utility = GAME.utility(GAME.after(moves[0])) if criterion == "utility" else None
    return Case(family, {"positions": list(moves)}, expected=ExpectedValue(criterion, utility))


def _finished(dice: Dice) -> Iterator[Case]:
    for line in LINES:
        family = _DIRECTIONS[line[1][0] - line[0][0], line[1][1] - line[0][1]]
        for winner in "XO":
            yield _values_case(family, "utility", _won_along(dice, line, winner))
    for won in (False, False, False, True, True):
        yield _values_case("full boards", "utility", _full_board(dice, won=won))


def _unfinished(dice: Dice) -> Iterator[Case]:
    for discs in [*range(_FULL), *range(_FULL)]:
        yield _values_case("unfinished games", "bounds", _wander(dice, discs)[0])


def _timed(dice: Dice) -> Iterator[Case]:
    moves = [_wander(dice, dice.between(4, 30))[0] for _ in range(TIMED_POSITIONS)]
    yield _values_case("many positions", "speed", *moves)


def _pairs(dice: Dice) -> Iterator[Case]:
    for pair in _solved_pairs(dice, PAIRS):
        yield _pair_case("solved positions", pair, dice)


def _pair_case(family: str, pair: SolvedPair, dice: Dice) -> Case:
    first, second = dice.shuffled([won.moves for won in pair])
    return Case(family, {"positions": [first, second, first]}, expected=pair)


_CASES: dict[str, Callable[[Dice], Iterator[Case]]] = {
    "utility": _finished,
    "bounds": _unfinished,
    "speed": _timed,
    "chances": _pairs,
}


class ConnectFour(Kind[ConnectFourSettings]):
    settings_class = ConnectFourSettings

    @property
    def _plays_games(self) -> bool:
        return plays_games(self.task)

    def limits(self, written: Limits) -> Limits:
        if not self._plays_games:
            return written
        seconds = round(_SHARE_FOR_A_MOVE * written.cpu_seconds, 3)
        return replace(written, cpu_seconds=seconds, cpu_seconds_after_timeout=seconds)

    def problems(self) -> Iterator[str]:
        if not any(set(self.task.points) <= set(question) for question in _QUESTIONS):
            groups = "; ".join(", ".join(f"`{name}`" for name in each) for each in _QUESTIONS)
            yield f"give points within one of these groups, with a task for each: {groups}"

    def judge(self) -> Judge[Any]:
        if self._plays_games:
            return SearcherJudge(searcher_convention(self.task), GameAssessment, MISTAKES)
        assessment_class = RankingAssessment if "chances" in self.task.points else ValuesAssessment
        return EvaluationJudge(EvaluationConvention(self.task), assessment_class, MISTAKES)

    def models(self) -> EvaluationModels:
        return EvaluationModels(self.task)

    def shrinker(self) -> PositionsShrinker:
        return PositionsShrinker()

    def cases(self, dice: Dice) -> list[Case]:
        if self._plays_games:
            return match_cases(RULES, map(OPPONENTS.__getitem__, self.task.points), dice)
        return [case for name in self.task.points for case in _CASES[name](dice.split(name))]

    def public_cases(self, dice: Dice) -> list[Case]:
        if self._plays_games:
            return [case for match in by_family(self.cases(dice)) for case in match[:PUBLIC_GAMES]]
        cases = self.cases(dice)
        return cases[::_PUBLIC_STRIDE] if self.task.points.keys() & _QUESTIONS[0] else cases

    def graded_cases(self, dice: Dice, public: Sequence[Case]) -> list[Case]:
        if self._plays_games or "chances" in self.task.points:
            return self.cases(dice)
        return super().graded_cases(dice, public)

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        """A game is slow, so only a few are played against each opponent."""
        most = _PROBES_PER_OPPONENT if self._plays_games else None
        return [case for family in by_family(public_cases) for case in family[:most]]

    def own_case(self, written: Mapping[str, Any], family: str) -> Case:
        """A pair or a game joins the generated family, as a sound evaluation may lose any one."""
        points = self.task.points
        match dict(written):
            case {"moves": moves, **rest} if not rest and {"utility", "bounds"} & set(points):
                _played(moves)
                criterion = "utility" if GAME.is_terminal(GAME.after(moves)) else "bounds"
                if criterion not in points:
                    raise ValueError(f"this position tests `{criterion}`, which has no points here")
                return _values_case(family, criterion, moves)
            case {"x_wins": x, "o_wins": o, **rest} if not rest and "chances" in points:
                pair = SolvedPair(_won_by("X", x), _won_by("O", o))
                return _pair_case("solved positions", pair, Dice(x + o))
            case {
                "side": "MAX" | "MIN" as side,
                "opponent": str(name),
                "seed": int(seed),
                **rest,
            } if not rest and name in OPPONENTS.keys() & points:
                return case_of(Fixture(RULES, OPPONENTS[name], side, seed))
        raise ValueError(
            "give `moves` for `utility` and `bounds`, `x_wins` and `o_wins` for `chances`, or "
            "`side`, `opponent` and `seed` for a match; `speed` takes none"
        )

    def rules(self) -> Sequence[str]:
        milliseconds = round(1000 * self.task.limits.cpu_seconds / TIMED_POSITIONS, 2)
        own = {
            "utility": f"**Utility.** A finished game is worth exactly its utility: {WIN:,} if X "
            f"has won, {-WIN:,} if O has, and 0 for a draw. The last disc can win.",
            "bounds": "**Bounds.** Any other position is worth strictly less than a win for X, "
            "and strictly more than a win for O.",
            "speed": f"**Speed.** {TIMED_POSITIONS} positions count as one call and share its "
            f"time limit, which leaves {number(milliseconds)} ms for each.",
            "chances": f"**Chances.** You rate {PAIRS} pairs of positions, of "
            f"{_SOLVED_DISCS[0]} to {_SOLVED_DISCS[-1]} discs and with the same "
            f"side to move. X can force a win within {PROOF_TURNS} turns in one, and O in "
            "the other. A pair is right if the first rates higher, and half right if they tie. "
            f"You need not get them all: {CHANCES.full:.0%} earns full marks. Less earns up to "
            f"half, falling to nothing at {CHANCES.nothing:.0%}.",
        }
        first = (
            "Return a number that is higher the better the position is for X, whoever is to move."
        )
        if self._plays_games:
            return [first, *rules_of_matches(self.task.points)]
        return [first, *(own[criterion] for criterion in self.task.points)]


class PositionsShrinker(Shrinker[Case]):
    def size(self, case: Case) -> Any:
        return sum(map(len, case.visible["positions"] if case.visible else ()))


class EvaluationModels(Models[ConnectFourSettings]):
    def right_program(self) -> str:
        return program("connect_four")

    def right(self) -> Sequence[Model]:
        return [Model(name, partial(self._run, evaluate)) for name, evaluate in SENSIBLE.items()]

    def wrong(self) -> Sequence[Model]:
        return [
            Model(name, partial(self._run_afresh, make))
            for name, make in WRONG.items()
            if not _CAUGHT_BY[name].isdisjoint(self.task.points)
        ]

    def _run(self, evaluate: Evaluation, case: Case) -> Run:
        if isinstance(case.oracle, Fixture):
            return case.oracle.run(ModelCalls(searcher_convention(self.task), evaluate))
        answer = EvaluationConvention(self.task).call(evaluate, World(None, case.visible))
        return Run(Outcome.RETURNED, answer)

    def _run_afresh(self, make: Callable[[str], Evaluation], case: Case) -> Run:
        """A model that plays at random is made anew for each case, so that it repeats."""
        return self._run(make(repr(case.visible or case.oracle)), case)
