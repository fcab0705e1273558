"""`evaluate(game, state)` for Connect Four: on given positions, or through a whole game."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from grader.contract.convention import Convention, Source
from grader.core.case import Case
from grader.domains.games.settings import ConnectFourSettings
from grader.domains.games.worlds.connect_four import Game, State
from grader.domains.games.worlds.match import play, searcher
from grader.sandbox.child.world import World

_IMPORTS = ("from game import Game", "game = Game()")


class NotANumber(TypeError):
    pass


class EvaluationConvention(Convention[ConnectFourSettings]):
    support: Mapping[str, str] = {"game.py": Game.__module__, "match.py": play.__module__}

    def call(self, function: Any, world: World) -> Any:
        """A value for each position, or the moves of the game."""
        game, visible = Game(), world.visible
        if "positions" in visible:
            return [function(game, game.after(moves)) for moves in visible["positions"]]

        def checked(game: Game, state: State) -> float:
            value: Any = function(game, state)
            if not hasattr(value, "__float__") or value != value:
                raise NotANumber(f"the evaluation returned {repr(value)[:60]} during a game")
            return float(value)

        return play(game, searcher(checked), **visible)

    def call_source(self, case: Case) -> Source:
        function, visible = self.task.callee, case.visible
        if "positions" in visible:
            call = f"[{function}(game, game.after(moves)) for moves in {visible['positions']}]"
            return Source(call, imports=_IMPORTS)
        match = '"{side}", "{opponent}", seed={seed}'.format_map(visible)
        return Source(
            f"play(game, searcher({function}), {match})",
            imports=["from match import play, searcher", *_IMPORTS],
            shown='answer, *game.after(answer), sep="\\n"',
        )
