"""aima-python's convention: `search(state, game)` returns a move, and payoffs go by player."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from grader.contract.convention import Source
from grader.core.case import Case
from grader.domains.trees.convention import HINTS_WITHOUT_A_GAME, TreeConvention
from grader.domains.trees.worlds.aima import Game
from grader.sandbox.child.world import World


class AimaConvention(TreeConvention):
    support: Mapping[str, str] = {"game.py": Game.__module__}
    expressions: Mapping[str, str] = {
        "game": "game",
        "state": "game.initial",
        "depth": "{depth}",
        "cutoff_test": "lambda state, depth: depth >= {depth} or game.terminal_test(state)",
        "eval_fn": "lambda state: {sign}game.evaluate(state)",
        **TreeConvention.expressions,
    }
    excludes = ("chance", "deals", "repeated_turns")
    hints: Mapping[str, str] = {
        "always-maximise": HINTS_WITHOUT_A_GAME["always-maximise"],
        "root-assumed-max": "Whose payoff do you ask for? The game can say who is to move.",
        "utility-at-cutoff": "Which of your arguments gives an estimate?",
        "depth-off-by-one": "The root's children are at depth 1. Trace a call with a limit of 1.",
    }
    payoff_by_player = True

    @classmethod
    def defaults(cls, table: Mapping[str, Any]) -> Mapping[str, Any]:
        stopping = ["depth", "cutoff_test", "eval_fn"] * (table.get("depth_limited") is True)
        return {"returns": ["move"], "arguments": ["state", "game", *stopping]}

    def conflicts(self) -> Iterator[str]:
        yield from self._misfits(["game", "state"], self.expressions)
        if self.settings.min_root and "value" in self.settings.returns:
            yield 'with `min_root` it is unclear whose payoff "value" is; remove one of them'

    @property
    def _utility_estimates(self) -> bool:
        """Without an `eval_fn`, `utility` is all that the search has."""
        return self.settings.depth_limited and "eval_fn" not in self.settings.arguments

    def call(self, function: Any, world: World) -> Any:
        game = Game._served(world.visible, world.read, world.opened)
        game._utility_estimates = self._utility_estimates
        return self._call_with(function, world.visible, game=game)

    def call_source(self, case: Case) -> Source:
        return self._game_source(case, ", utility_estimates=True" * self._utility_estimates)

    def rules(self) -> Iterator[str]:
        yield from super().rules()
        yield (
            "`game.utility(state, player)` is that player's payoff, and the other's is its "
            "negative. A move is best for the player who is to move at the root."
        )
        if self._utility_estimates:
            yield "Where the game is not over, `game.utility` gives an estimate."


CONVENTION = AimaConvention
