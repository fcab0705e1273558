"""Finding the move that threw a game away, by searching back from its end.

Nothing is estimated, so whatever is found is proven. The search is bounded by a count of positions,
and gives the same answer on any machine.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from grader.domains.agents.referee import Record, Rules, score_of, winner_of
from grader.domains.agents.world import Play
from grader.domains.rules.interface import Game
from grader.domains.rules.states import comparable

# For each of the agent's turns.
_MOST_POSITIONS = 6000


class TurningPoint(NamedTuple):
    """After the move at `ply`, counted from 0, the opponent could force the game's result.

    losing   the moves there of which that is proven, the one that was played among them
    saving   a move that is proven to do better, or ""
    unknown  a move of which neither was proven within `depth` plies, or ""
    """

    ply: int
    losing: Sequence[str]
    saving: str = ""
    unknown: str = ""
    depth: int = 0


def turning_point(rules: Rules, record: Record, side: str) -> TurningPoint | None:
    """For a game that `side` drew or lost by the rules. None if no move is shown to be at fault."""
    play = Play(rules.load()[0])
    turns = []
    for ply, name in enumerate(record.moves):
        if ply >= rules.opening_plies and play.game.to_move(play.state) == side:
            turns.append((ply, play.state, play.legal))
        play.make(name)
    if not play.game.is_terminal(play.state):
        return None
    prover = _Prover(play.game, side, record.score_of(side))
    for ply, state, legal in reversed(turns):
        # The move that was played needs no search: the opponent can go on as it did, to a
        # position that the last round of this loop proved.
        others = {
            name: play.game.result(state, move)
            for name, move in legal.items()
            if name != record.moves[ply]
        }
        found, depth = prover.deepen(others, rules.max_plies - ply - 1)
        losing = [name for name in legal if found.get(name, False) is False]
        if saving := next((name for name in found if found[name]), ""):
            return TurningPoint(ply, losing, saving)
        if unknown := next((name for name in found if found[name] is None), ""):
            return TurningPoint(ply, losing, "", unknown, depth) if record.winner else None
        prover.known[prover.key(state)] = False
    return None


class _Prover:
    """Whether `side` can force a score above `achieved`. None is "not known"."""

    def __init__(self, game: Game, side: str, achieved: float) -> None:
        self._game, self._side, self._achieved = game, side, achieved
        self.known: dict[Hashable, bool] = {}
        self._searched_to: dict[Hashable, int] = {}
        self._positions_left = 0

    def key(self, state: Any) -> Hashable:
        return comparable(self._game.key(state)), self._game.to_move(state)

    def deepen(self, states: dict[str, Any], most: int) -> tuple[dict[str, bool | None], int]:
        """What is known of each state, and the depth to which all of them were searched."""
        self._positions_left, self._searched_to = _MOST_POSITIONS, {}
        found = {name: self._does_better(state, 0) for name, state in states.items()}
        finished = 0
        while None in found.values() and True not in found.values() and finished < most:
            depth = min(finished + (2 if finished else 1), most)
            for name in [name for name in found if found[name] is None]:
                found[name] = self._does_better(states[name], depth)
            if self._positions_left < 0:
                break
            finished = depth
        return found, finished

    def _does_better(self, state: Any, depth: int) -> bool | None:
        game = self._game
        if game.is_terminal(state):
            return score_of(self._side, winner_of(game, state)) > self._achieved
        if depth == 0:
            return None
        if (key := self.key(state)) in self.known:
            return self.known[key]
        if self._searched_to.get(key, 0) >= depth:
            return None
        wanted, is_open = game.to_move(state) == self._side, False
        for move in game.actions(state):
            self._positions_left -= 1
            if self._positions_left < 0:
                return None
            found = self._does_better(game.result(state, move), depth - 1)
            if found is wanted:
                self.known[key] = wanted
                return wanted
            is_open |= found is None
        if is_open:
            self._searched_to[key] = depth
            return None
        self.known[key] = not wanted
        return not wanted
