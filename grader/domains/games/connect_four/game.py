"""Connect Four as a `Game`."""

from __future__ import annotations

from grader.domains.games.worlds import connect_four as world
from grader.domains.rules.interface import Game


class ConnectFourGame(world.Game, Game):
    def draw(self, state: world.State) -> world.State:
        return state
