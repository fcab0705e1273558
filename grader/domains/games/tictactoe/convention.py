"""Tic-tac-toe as a `Game`, and `search(game, state)` on it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from grader.contract.convention import Source
from grader.core.case import Case
from grader.core.tasks import Script, Task
from grader.domains.games.worlds import tictactoe as world
from grader.domains.games.worlds.tictactoe import MOVES, State, spaced
from grader.domains.positions.convention import PositionConvention, position_tree
from grader.domains.positions.tree import PositionTree, Shape
from grader.domains.rules.interface import Game
from grader.domains.rules.script import GameScript

NAME = "tic-tac-toe"

# Games are kept alive. If a state were freed, a cache keyed by `id` could take a later one for it.
_every_game: list[Game] = []


class TicTacToe(world.Game, Game):
    def key(self, state: State) -> str:
        return state._board

    def draw(self, state: State) -> list[str]:
        return spaced(state._board).split()


class TicTacToeConvention(PositionConvention):
    """Snippets need only the starter's game, which can start from any board."""

    support: Mapping[str, str] = {"game.py": world.__name__}
    move_in_a_snippet = "{}"

    def __init__(self, task: Task[Any]) -> None:
        super().__init__(task, GameScript(Script(NAME, ""), by_lookup=False))

    @property
    def scripts(self) -> Mapping[str, str]:
        return self.task.adapter.files if self.task.adapter else {}

    def subjects(self, shape: Shape) -> Sequence[int]:
        """No state of one game equals another game's."""
        return ()

    def new_rules(self) -> Game:
        _every_game.append(TicTacToe())
        return _every_game[-1]

    def call_source(self, case: Case) -> Source:
        setup = [f'game = Game("{spaced(board_at(position_tree(case.expected.tree), 0))}")']
        return Source(f"{self.task.callee}(game, game.start)", setup, ["from game import Game"])

    def move(self, tree: Any, name: Any) -> Any:
        return position_tree(tree).shape.written.get(name, name)

    def skips_one_of(self, tree: PositionTree, states: Sequence[int]) -> str:
        return f"not set({[board_at(tree, state) for state in states]}) <= game.visited"


def board_at(tree: PositionTree, node: int) -> str:
    cells = [cell or "." for row in tree.shape.board for cell in row]
    for each in tree.path(node)[:-1]:
        square = MOVES.index(tree.shape.written[tree.shape.moves[each]])
        cells[square] = "X" if tree.players[tree.parents[each]] == "MAX" else "O"
    return "".join(cells)
