"""Tic-tac-toe's kind of task: a search to the end of a bundled `Game`, with its openings added."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import zip_longest
from typing import Any

from grader.contract.models import Models
from grader.core.cache import Cache
from grader.core.dice import Dice
from grader.core.tasks import Task
from grader.domains.games.authoring.boards import read_board, with_a_choice
from grader.domains.games.settings import TicTacToeSettings
from grader.domains.games.tictactoe.convention import NAME, TicTacToe, TicTacToeConvention
from grader.domains.games.tictactoe.judge import TicTacToeJudge
from grader.domains.games.worlds.tictactoe import MOVES
from grader.domains.positions.authoring.kind import PositionSearch
from grader.domains.positions.authoring.shapes import Catalogue, found_at, summary_of
from grader.domains.positions.convention import PositionConvention
from grader.domains.positions.settings import PositionSettings
from grader.domains.rules.authoring.positions import Explorer
from grader.domains.trees.search import TreeCase
from grader.domains.trees.settings import PruningPolicy
from reference import tictactoe

# By family, how many boards it has with each number of empty squares. Their trees are too large to
# hold, so only the answer is judged.
_LARGE_BOARDS = {"openings": {8: 1, 7: 3}, "O's middle game": {6: 10}}
_MOST_EMPTY_SQUARES_IN_A_TREE = 5
_SPARE_BOARDS = 200


@cache
def _explorer() -> Explorer:
    return Explorer(TicTacToe(), NAME)


_CATALOGUE = Catalogue(_explorer, Cache(NAME))


class TicTacToeSearch(PositionSearch):
    settings_class = TicTacToeSettings

    def __init__(self, task: Task[Any], scripts: Mapping[str, str]) -> None:
        super().__init__(task, scripts)
        own: TicTacToeSettings = task.settings
        self._has_empty_board = own.empty_board
        self.settings = PositionSettings(
            game=NAME,
            arguments=("game", "state"),
            cases=own.cases,
            min_root=True,
            pruning=PruningPolicy(root_window=own.root_window),
        )

    def explorer(self) -> Explorer:
        return _explorer()

    def catalogue(self) -> Catalogue:
        return _CATALOGUE

    @cached_property
    def convention(self) -> PositionConvention:
        return TicTacToeConvention(replace(self.task, settings=self.settings))

    def judge(self) -> TicTacToeJudge:
        return TicTacToeJudge(self.convention)

    def models(self) -> Models[Any]:
        models = super().models()
        models.unmodelled_families = tuple(_LARGE_BOARDS)
        return models

    def background(self) -> Sequence[str]:
        start = "the empty board" if self._has_empty_board else "the second move"
        return (
            f"You may be given any unfinished position from {start} on, with either side to move.",
            "Your function is called many times, each with a new game, whose states equal no "
            "earlier game's. No call may affect the next.",
        )

    def public_cases(self, dice: Dice) -> list[TreeCase]:
        """The openings come first, before a timeout elsewhere can shorten their time."""
        empty = [self._case("openings", tictactoe.EMPTY_BOARD)] if self._has_empty_board else []
        return [*empty, *self._large_cases(dice, share=0.4), *super().public_cases(dice)]

    def cases(self, dice: Dice) -> list[TreeCase]:
        return [*self._large_cases(dice, share=1), *super().cases(dice)]

    def probes(self, public_cases: Sequence[TreeCase]) -> Sequence[TreeCase]:
        """A model cannot search a tree that is not held."""
        return super().probes([case for case in public_cases if case.family not in _LARGE_BOARDS])

    def spare_cases(self, dice: Dice) -> list[TreeCase]:
        """Boards on which the move matters, as some mistakes show on few of those."""
        boards = dice.shuffled(with_a_choice(_MOST_EMPTY_SQUARES_IN_A_TREE))[:_SPARE_BOARDS]
        return [self._case("long endings", board) for board in boards]

    def _large_cases(self, dice: Dice, share: float) -> Iterator[TreeCase]:
        for family, counts in _LARGE_BOARDS.items():
            for empty_squares, count in counts.items():
                boards = _draws_first(dice.shuffled(with_a_choice(empty_squares)))
                yield from (self._case(family, board) for board in boards[: int(share * count)])

    def own_case(self, written: Mapping[str, Any], family: str) -> TreeCase:
        """For the value and the move. A right search need not cut on any one board."""
        board = read_board(written)
        if not tictactoe.children(board):
            raise ValueError("this game is over, and a search is given only unfinished ones")
        if board == tictactoe.EMPTY_BOARD and not self._has_empty_board:
            raise ValueError("the task has `empty_board = false`; make a move on this board")
        return self._case(family, board)

    def _case(self, family: str, board: str) -> TreeCase:
        marks = ([MOVES[at] for at, each in enumerate(board) if each == mark] for mark in "XO")
        position = _explorer().follow(
            repr(move) for turn in zip_longest(*marks) for move in turn if move
        )
        assert position is not None
        if board.count(".") <= _MOST_EMPTY_SQUARES_IN_A_TREE and (
            found := found_at(position, None)
        ):
            shape = found.shape
        else:
            shape = summary_of(position, lambda child: tictactoe.value(str(child.key)))
        return self.maker.case(family, shape, [0] * shape.size)


def _draws_first(boards: Sequence[str]) -> list[str]:
    """Draws, wins and losses in turn, as draws are few and most mistakes show on them."""
    by_value = (
        [board for board in boards if tictactoe.value(board) == value] for value in (0, 1, -1)
    )
    return [board for turn in zip_longest(*by_value) for board in turn if board]
