"""`search(game, state)` on tic-tac-toe, which returns `(value, move)`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from grader.contract.convention import Source
from grader.core.case import Case
from grader.domains.games.search_convention import Report, SearchConvention
from grader.domains.games.settings import TicTacToeSettings
from grader.domains.games.worlds.tictactoe import MOVES, Game, spaced
from grader.sandbox.child.world import World

# Games are kept alive. If a state were freed, a cache keyed by `id` could take a later one for it.
_every_game: list[Game] = []


def report(game: Game, answer: Any) -> Report:
    return Report((answer, len(game.visited), sorted(game.cuts())))


class GameConvention(SearchConvention[TicTacToeSettings]):
    support: Mapping[str, str] = {"game.py": Game.__module__}
    moves = MOVES
    move_in_a_snippet = "answer[1]"

    def written(self, board: str) -> str:
        return spaced(board)

    def call(self, function: Any, world: World) -> Any:
        game = Game(world.visible)
        _every_game.append(game)
        return report(game, function(game, game.start))

    def call_source(self, case: Case) -> Source:
        setup = [f'game = Game("{spaced(case.visible)}")']
        return Source(f"{self.task.callee}(game, game.start)", setup, ["from game import Game"])
