"""Tic-tac-toe is judged as any search to the end is, but a case is told by its board."""

from __future__ import annotations

from typing import Any

from grader.core.case import Case
from grader.domains.games.tictactoe.convention import board_at
from grader.domains.games.worlds.tictactoe import spaced
from grader.domains.positions.convention import PositionConvention, position_tree
from grader.domains.positions.endings import EndingAssessment, EndingJudge
from grader.domains.positions.mistakes import mistakes_for


class TicTacToeJudge(EndingJudge):
    def __init__(self, convention: PositionConvention) -> None:
        super().__init__(convention, EndingAssessment, mistakes_for(convention))

    def describe(self, case: Case) -> dict[str, Any]:
        tree = position_tree(case.expected.tree)
        board = {
            "board": spaced(board_at(tree, 0)),
            "to_move": "X" if tree.root.player == "MAX" else "O",
        }
        return board | ({"looking_for": tree.aim.cut} if tree.aim.cut else {})
