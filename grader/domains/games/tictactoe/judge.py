"""The verdict on a tic-tac-toe search: the solved game's value, a best move, and signs of pruning.

The game runs in the child, so the record of visits cannot be checked. With three values and many
ties, right searches differ too much for a count to judge them. They are asked only to show each
kind of cut somewhere, on boards where even the weakest right search makes it.

CS50's kit has this module too, so it holds none of the game's rules.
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
from grader.core.scoring import PASS, AtLeastOne, EveryCase, Mark, Verdict, mark_for
from grader.core.text import listing, plural, shown
from grader.domains.games.search_convention import EMPTY_BOARD, SearchConvention

NO_MOVE = -1
X_CUTS, O_CUTS, ROOT_CUTS = "cuts at X's turn", "cuts at O's turn", "cuts just below the root"

_OUTCOMES = {1: "a win for X", 0: "a draw", -1: "a win for O"}
_PLACES_OF_CUTS = {
    X_CUTS: "wherever X was to move",
    O_CUTS: "wherever O was to move",
    ROOT_CUTS: "in every position one move below the root",
}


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

    @property
    def quickest_best(self) -> int:
        """The best move that ends the game soonest, and so is easiest to follow."""
        return min(self.best, key=lambda square: len(self.moves[square].squares))

    def turns(self, square: int) -> list[tuple[str, int]]:
        """The mark and the square of this move, and of each move of best play after it."""
        marks = "XO" if self.mover == "X" else "OX"
        return [(marks[ply % 2], each) for ply, each in enumerate(self.moves[square].squares)]


class Pruning(NamedTuple):
    """A cut at any of these `plies` below the root shows the `kind` of cut that is wanted."""

    kind: str
    plies: tuple[int, ...]
    positions: int
    reference_visits: int


class Expected(NamedTuple):
    """The last two fields are only for the diagnostic cases of CS50's `minimax`.

    wrong_choices  for each form of each mistake, its name and the squares that it may choose
    past_the_end   the boards that follow only if play goes on after a win
    """

    solved: Solved
    pruning: Pruning | None = None
    wrong_choices: Sequence[tuple[str, Sequence[int]]] = ()
    past_the_end: frozenset[str] = frozenset()


SearchCase = Case[str, Expected]


class Answer(NamedTuple):
    """
    square           `NO_MOVE` for None, and None for anything else that is no square
    visits, cuts     as `worlds.tictactoe.Game` counted them in the child
    still_searching  whether a search of the empty board was stopped early
    boards           those that the search passed to its functions, where it was watched
    """

    returned: Any = None
    value: float | None = None
    square: int | None = None
    visits: int = 0
    cuts: Collection[int] = ()
    still_searching: bool = False
    boards: Collection[str] = ()


class SearchAssessment(Assessment[SearchConvention[Any], SearchCase]):
    aspects = ("value", "move", "finished", "pruning")

    @property
    def solved(self) -> Solved:
        return self.case.expected.solved

    @cached_property
    def answer(self) -> Answer:
        return self._read_report() if self.run.returned else Answer()

    def _read_report(self) -> Answer:
        moves = self.convention.moves
        match self.run.answer:
            case [returned, int(visits), list(plies)] if all(type(ply) is int for ply in plies):
                is_pair = type(returned) is list and len(returned) == 2
                value, move = returned if is_pair else (returned, returned)
                is_number = type(value) in (int, float) and value == value  # Not NaN.
                square = moves.index(move) if move in moves else None
                return Answer(returned, value if is_number else None, square, visits, plies)
        return Answer(self.run.answer)

    def marks(self) -> Verdict:
        if not self.solved.moves:
            return Verdict({"finished": mark_for("" if self.answer.square == NO_MOVE else "form")})
        value, move = self._value_mark(), self._move_mark()
        both = {"value": value, "move": move}
        marks = {name: mark for name, mark in both.items() if name in self.task.points}
        if (pruning := self.case.expected.pruning) is None:
            return Verdict(marks)
        # Where the value is missing, a right move shows that the search was real.
        is_right = move.passed if self.answer.value is None else value.passed
        if is_right:
            has_cut = not set(pruning.plies).isdisjoint(self.answer.cuts)
            marks["pruning"] = mark_for("" if has_cut else "uncut")
            skipped = min(max(pruning.positions - self.answer.visits, 0), pruning.positions)
        else:
            marks["pruning"] = Mark(False, "unearned", conclusive=False)
            skipped = 0
        reference_skipped = pruning.positions - pruning.reference_visits
        return Verdict(marks, {"pruned_nodes": (skipped, reference_skipped)})

    def _value_mark(self) -> Mark:
        if self.answer.value == self.solved.value:
            return PASS
        return mark_for("form" if self.answer.value is None else "wrong")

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
        solved, answer, pruning = self.solved, self.answer, self.case.expected.pruning
        name, board = f"`{self.task.function}`", f"`{self.convention.written(solved.board)}`"
        where = f"{board} with {solved.mover} to move"
        as_returned = self.run.as_returned if self.run.answer_text else shown(answer.returned)
        returned = (f"It returned `{as_returned}`.",)
        match criterion, self.verdict.marks[criterion].reason:
            case "finished", _:
                problem = f"{name} should return `None` on {board}, as the game is over."
                return Finding(problem, returned)
            case _, "uncut" if pruning:
                problem = f"On {where}, {name} followed every move {_PLACES_OF_CUTS[pruning.kind]}."
                evidence = (
                    f"It visited {answer.visits} of the {plural(pruning.positions, 'position')}. "
                    f"The textbook's alpha-beta visits {pruning.reference_visits}.",
                    "Alpha-beta makes such a cut on this board from either end of the list of "
                    "moves, whether or not it cuts on ties.",
                )
                return Finding(problem, evidence)
            case _, "unearned":
                problem = f"Pruning needs a right answer, and {name} had none on {where}."
                return Finding(problem, returned)
            case "value", "form":
                return Finding(f"{name} did not return `(value, move)` on {where}.", returned)
            case "value", _:
                problem = (
                    f"{name} valued {where} at {shown(answer.value)}, but it is worth "
                    f"{solved.value}."
                )
                return Finding(problem, (self._best_play_after(solved.quickest_best),))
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
        return f"`{self.convention.moves[square]}`"

    def _best_play_after(self, square: int) -> str:
        turns = (f"{mark} {self._move_text(each)}" for mark, each in self.solved.turns(square))
        outcome = _OUTCOMES[self.solved.moves[square].value]
        return f"Best play goes {', '.join(turns)}, and ends in {outcome}."

    def picture(self) -> Picture:
        solved, value, square = self.solved, self.answer.value, self.answer.square
        if "value" in self.task.points and value not in (None, solved.value):
            return _best_play_picture(solved, solved.quickest_best, own_move=False)
        if square is not None and square in solved.moves and square not in solved.best:
            return _best_play_picture(solved, square, own_move=True)
        caption = f"{solved.mover} to move" if solved.moves else "The game is over"
        return boards_picture("The board that was searched", [frame(solved.board, caption)])

    def snippet(self, criterion: str) -> Source:
        solved, pruning = self.solved, self.case.expected.pruning
        if pruning and self.verdict.marks[criterion].reason == "uncut":
            check = f'game.cuts() & {set(pruning.plies)}, "no {pruning.kind}"'
        elif "value" in self.task.points and type(self.answer.returned) is not list:
            check = 'isinstance(answer, (tuple, list)), "the answer must be (value, move)"'
        elif criterion == "move":
            best = [self.convention.moves[square] for square in solved.best]
            check = f"({self.convention.move_in_a_snippet}) in {best}"
        elif criterion == "finished":
            check = "answer is None"
        else:
            check = f"answer[0] == {solved.value}"
        return self.convention.call_source(self.case)._replace(checks=[check])

    def behaviour(self) -> Behaviour:
        # A fault on finished boards must not hide one in the search, nor the reverse.
        is_finished = not self.solved.moves
        return {
            "value": self.answer.value,
            "move": None if is_finished else self.answer.square,
            "finished": self.answer.square if is_finished else None,
            "pruning": self.answer.visits,
        }


class SearchJudge(Judge[SearchConvention[Any]]):
    # A right search may meet its moves in an order that allows no cut on a given board.
    scoring: Mapping[str, EveryCase] = MappingProxyType({"pruning": AtLeastOne("uncut")})

    def describe(self, case: SearchCase) -> dict[str, Any]:
        solved, pruning = case.expected.solved, case.expected.pruning
        described = {"board": self.convention.written(solved.board), "to_move": solved.mover}
        return described | ({"looking_for": pruning.kind} if pruning else {})

    def is_constant(self, assessments: Sequence[SearchAssessment]) -> bool:
        answers = (each.answer for each in assessments)
        return len({repr(each.returned) for each in answers if not each.still_searching}) == 1


def frame(
    board: str, caption: str, marked: Sequence[int] = (), three: Sequence[int] = ()
) -> dict[str, Any]:
    return {"board": board, "caption": caption, "marked": list(marked), "three": list(three)}


def boards_picture(caption: str, frames: list[dict[str, Any]]) -> Picture:
    return Picture("tictactoe", {"caption": caption, "frames": frames})


def _best_play_picture(solved: Solved, square: int, *, own_move: bool) -> Picture:
    """The position, then each board of best play after this move."""
    play, board = solved.moves[square], solved.board
    frames = [frame(board, f"{solved.mover} to move")]
    for ply, (mark, each) in enumerate(solved.turns(square), 1):
        board = board[:each] + mark + board[each + 1 :]
        caption = "Your move" if own_move and ply == 1 else f"{mark} plays"
        three = play.three if ply == len(play.squares) else ()
        frames.append(frame(board, f"{ply}. {caption}", [each], three))
    start = "After your move, best play" if own_move else "Best play"
    return boards_picture(f"{start} ends in {_OUTCOMES[play.value]}", frames)
