"""The verdict on CS50's `minimax`, which returns only its move. It must be a best one.

Students write this game's rules, so nothing here holds any: each case comes with its solution.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import Any, NamedTuple

from grader.contract.convention import Source
from grader.contract.judge import Assessment, Behaviour, Judge
from grader.core.case import Case
from grader.core.results import Finding, Picture
from grader.core.scoring import Mark, PartCredit, Verdict, mark_for
from grader.core.text import listing, shown
from grader.domains.games.cs50.convention import EMPTY_BOARD, SQUARES, Cs50Search, as_lists

NO_MOVE = -1

_OUTCOMES = {1: "a win for X", 0: "a draw", -1: "a win for O"}


class BestPlay(NamedTuple):
    """The rest of the game after one move. `squares` begins with that move, and `three` is the
    three in a row that ends the game, if any."""

    value: int
    squares: tuple[int, ...]
    three: tuple[int, ...]


class Solved(NamedTuple):
    """`moves` has every legal move, by its square."""

    board: str
    mover: str
    value: int
    moves: Mapping[int, BestPlay]

    @property
    def best(self) -> list[int]:
        return [square for square, play in self.moves.items() if play.value == self.value]

    def turns(self, square: int) -> list[tuple[str, int]]:
        """The mark and the square of this move, and of each move of best play after it."""
        marks = "XO" if self.mover == "X" else "OX"
        return [(marks[ply % 2], each) for ply, each in enumerate(self.moves[square].squares)]


class Expected(NamedTuple):
    """The last two fields are only for the diagnostic cases.

    wrong_choices  for each form of each mistake, its name and the squares that it may choose
    past_the_end   the boards that follow only if play goes on after a win
    """

    solved: Solved
    wrong_choices: Sequence[tuple[str, Sequence[int]]] = ()
    past_the_end: frozenset[str] = frozenset()


SearchCase = Case[str, Expected]


class Answer(NamedTuple):
    """
    square           `NO_MOVE` for None, and None for anything else that is no square
    still_searching  whether a search of the empty board was stopped early
    boards           those that the search passed to its functions, where it was watched
    """

    returned: Any = None
    square: int | None = None
    still_searching: bool = False
    boards: Collection[str] = ()


class MoveAssessment(Assessment[Cs50Search, SearchCase]):
    aspects = ("move", "finished")

    @property
    def solved(self) -> Solved:
        return self.case.expected.solved

    @cached_property
    def answer(self) -> Answer:
        match self.run.answer if self.run.returned else None:
            case [returned, bool(was_stopped), list(boards)]:
                watched = [board for board in boards if type(board) is str]
                return Answer(
                    returned, _square(returned), was_stopped and returned is None, watched
                )
            case other:
                return Answer(other)

    @cached_property
    def is_right(self) -> bool:
        return self.answer.square in (self.solved.best or [NO_MOVE])

    def marks(self) -> Verdict:
        if not self.solved.moves:
            return Verdict({"finished": mark_for("" if self.is_right else "form")})
        return Verdict({"move": self._move_mark()} if "move" in self.task.points else {})

    def _move_mark(self) -> Mark:
        """Only a board on which some move is wrong counts towards part credit."""
        solved, answer, best = self.solved, self.answer, self.solved.best
        possible = int(len(best) < len(solved.moves))
        if answer.square in best or (answer.still_searching and solved.board == EMPTY_BOARD):
            return Mark(True, achieved=1, possible=possible)
        return Mark(False, "wrong" if answer.square in solved.moves else "form", possible=possible)

    def marks_at_risk(self) -> Verdict:
        return self.marks()

    def finding(self, criterion: str) -> Finding:
        solved, answer = self.solved, self.answer
        name, board = f"`{self.task.function}`", f"`{as_lists(solved.board)}`"
        where = f"{board} with {solved.mover} to move"
        as_returned = self.run.as_returned if self.run.answer_text else shown(answer.returned)
        returned = (f"It returned `{as_returned}`.",)
        if criterion == "finished":
            return Finding(
                f"{name} should return `None` on {board}, as the game is over.", returned
            )
        if (square := answer.square) is None or square not in solved.moves:
            legal = listing([self._move_text(each) for each in solved.moves])
            problem = f"{name} did not return a legal move on {where}."
            return Finding(problem, (*returned, f"The moves are {legal}."))
        outcome = _OUTCOMES[solved.moves[square].value]
        better = listing([self._move_text(each) for each in solved.best], "or")
        return Finding(
            f"{name} chose {self._move_text(square)} on {where}, which leads to {outcome}.",
            (
                self._best_play_after(square),
                f"{solved.mover} could have made sure of {_OUTCOMES[solved.value]} with {better}.",
            ),
        )

    def _move_text(self, square: int) -> str:
        return f"`{SQUARES[square]}`"

    def _best_play_after(self, square: int) -> str:
        turns = (f"{mark} {self._move_text(each)}" for mark, each in self.solved.turns(square))
        outcome = _OUTCOMES[self.solved.moves[square].value]
        return f"Best play goes {', '.join(turns)}, and ends in {outcome}."

    def picture(self) -> Picture:
        solved, square = self.solved, self.answer.square
        if square is not None and square in solved.moves and square not in solved.best:
            return _best_play_picture(solved, square)
        caption = f"{solved.mover} to move" if solved.moves else "The game is over"
        return boards_picture("The board that was searched", [frame(solved.board, caption)])

    def snippet(self, criterion: str) -> Source:
        best = [SQUARES[square] for square in self.solved.best]
        check = f"(tuple(answer) if isinstance(answer, list) else answer) in {best}"
        source = self.convention.call_source(self.case)
        return source._replace(checks=[check if criterion == "move" else "answer is None"])

    def behaviour(self) -> Behaviour:
        # A fault on finished boards must not hide one in the search, nor the reverse.
        square = self.answer.square
        return (
            {"move": square, "finished": None}
            if self.solved.moves
            else {"move": None, "finished": square}
        )


def _square(returned: Any) -> int | None:
    match returned:
        case [row, column] if type(row) is type(column) is int and (row, column) in SQUARES:
            return SQUARES.index((row, column))
    return NO_MOVE if returned is None else None


class MoveJudge(Judge[Cs50Search]):
    # Of the boards on which a mistake is possible, no fixed way of picking gets 70% right.
    scoring: Mapping[str, PartCredit] = MappingProxyType({"move": PartCredit(nothing=0.7)})

    def describe(self, case: SearchCase) -> dict[str, Any]:
        return {"board": as_lists(case.expected.solved.board)}

    def is_constant(self, assessments: Sequence[MoveAssessment]) -> bool:
        answers = (each.answer for each in assessments)
        return len({repr(each.returned) for each in answers if not each.still_searching}) == 1


def frame(
    board: str, caption: str, marked: Sequence[int] = (), three: Sequence[int] = ()
) -> dict[str, Any]:
    return {"board": board, "caption": caption, "marked": list(marked), "three": list(three)}


def boards_picture(caption: str, frames: list[dict[str, Any]]) -> Picture:
    return Picture("tictactoe", {"caption": caption, "frames": frames})


def _best_play_picture(solved: Solved, square: int) -> Picture:
    """The position, then each board of best play after this move."""
    play, board = solved.moves[square], solved.board
    frames = [frame(board, f"{solved.mover} to move")]
    for ply, (mark, each) in enumerate(solved.turns(square), 1):
        board = board[:each] + mark + board[each + 1 :]
        caption = "Your move" if ply == 1 else f"{mark} plays"
        three = play.three if ply == len(play.squares) else ()
        frames.append(frame(board, f"{ply}. {caption}", [each], three))
    return boards_picture(f"After your move, best play ends in {_OUTCOMES[play.value]}", frames)
