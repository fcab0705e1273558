"""The grader's own convention: `search(game, state)`, with the game of `worlds.game`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from grader.contract.convention import Source
from grader.core.case import Case
from grader.domains.trees.convention import TreeConvention
from grader.domains.trees.worlds.game import Game
from grader.sandbox.child.world import World


class GameConvention(TreeConvention):
    support: Mapping[str, str] = {"game.py": Game.__module__}
    expressions: Mapping[str, str] = {
        "game": "game",
        "state": "game.start",
        "deals": "game.deals()",
        "depth": "{depth}",
        "cutoff_test": "lambda state, depth: depth >= {depth} or game.is_terminal(state)",
        "eval_fn": "game.evaluate",
        **TreeConvention.expressions,
    }

    @classmethod
    def defaults(cls, table: Mapping[str, Any]) -> Mapping[str, Any]:
        start = "deals" if table.get("deals") is True else "state"
        return {"arguments": ["game", start, *["depth"] * (table.get("depth_limited") is True)]}

    def conflicts(self) -> Iterator[str]:
        if self.settings.deals:
            return self._misfits(["game", "deals"], ["game", "deals"])
        return self._misfits(
            ["game", "state"], [each for each in self.expressions if each != "deals"]
        )

    def call(self, function: Any, world: World) -> Any:
        game = Game._served(world.visible, world.read, world.opened)
        return self._call_with(function, world.visible, game=game)

    def call_source(self, case: Case) -> Source:
        return self._game_source(case)

    def rules(self) -> Iterator[str]:
        yield from super().rules()
        if self.settings.deals:
            yield (
                "`deals` is a list of one or more `(probability, state)` pairs. The "
                "probabilities are positive and add up to 1. The states all have the same moves, "
                "and no luck follows. A move is worth the weighted average, over the deals, of "
                "the minimax value of the state that it leads to. The value is that of the best "
                "move."
            )
        elif self.settings.chance:
            counted = " Each outcome counts as a ply." if self.settings.depth_limited else ""
            yield (
                'Where `game.to_move` says `"CHANCE"`, the moves are outcomes, and the state is '
                "worth their average, weighted by `game.probability(state, move)`. These are "
                "positive, need not be equal, and add up to 1. Any number of chance nodes, or "
                f"none, can come between two turns or before the end of the game.{counted}"
            )


CONVENTION = GameConvention
