"""`evaluate(game, state)` for Connect Four: on given positions, or through a whole game."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from grader.contract.convention import Convention, Source
from grader.core.case import Case
from grader.domains.agents.convention import PlayerConvention
from grader.domains.agents.world import Play, Seat
from grader.domains.games.settings import ConnectFourSettings
from grader.domains.games.worlds.connect_four import Game, State
from grader.domains.games.worlds.match import searcher
from grader.sandbox.child.world import World

_IMPORTS = ("from game import Game", "game = Game()")
_SUPPORT = {"game.py": Game.__module__, "match.py": searcher.__module__}


# For the snippet of a game that was forfeited.
_CHECKED = """class NotANumber(TypeError):
    pass

def checked(game, state):
    value = {}(game, state)
    if not hasattr(value, "__float__") or value != value:
        raise NotANumber(f"the evaluation returned {{value!r:.60}} during a game")
    return value
"""


class NotANumber(TypeError):
    pass


class EvaluationConvention(Convention[ConnectFourSettings]):
    support: Mapping[str, str] = _SUPPORT

    def call(self, function: Any, world: World) -> Any:
        """A value for each position."""
        game = Game()
        return [function(game, game.after(moves)) for moves in world.visible["positions"]]

    def call_source(self, case: Case) -> Source:
        positions = case.visible["positions"]
        call = f"[{self.task.callee}(game, game.after(moves)) for moves in {positions}]"
        return Source(call, imports=_IMPORTS)


class SearcherConvention(PlayerConvention[ConnectFourSettings]):
    """The agent is the search in match.py, with the student's evaluation."""

    support: Mapping[str, str] = _SUPPORT

    def sit(self, named: Any, world: World, play: Play) -> tuple[Seat, Callable[..., Any]]:
        def checked(game: Game, state: State) -> float:
            value: Any = named(game, state)
            if not hasattr(value, "__float__") or value != value:
                raise NotANumber(f"the evaluation returned {repr(value)[:60]} during a game")
            return float(value)

        _, side, seed = world.visible
        return Seat(play, side, ("game", "state", "moves"), 0, seed), searcher(checked)

    def move_source(self, side: str, seed: int, names: Sequence[str], played: str = "") -> Source:
        """Of equal moves the search takes the first, so the one that it played is put first."""
        order = f"sorted(game.actions(state), key=lambda column: column != {played or None})"
        evaluation, setup = self.task.callee, [f'state = game.after("{"".join(names)}")']
        if not played:
            evaluation, setup = "checked", [_CHECKED.format(evaluation), *setup]
        return Source(
            f"searcher({evaluation})(game, state, {order})",
            setup,
            ["from match import searcher", *_IMPORTS],
            '*state, answer, sep="\\n"',
        )

    def is_none_of(self, names: Sequence[str]) -> str:
        return f"answer not in [{', '.join(names)}]"
