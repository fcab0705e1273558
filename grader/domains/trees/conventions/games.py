"""The conventions that hand the search a game object."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from grader.contract.convention import Source
from grader.core.case import Case
from grader.domains.trees.conventions.base import HINTS_WITHOUT_A_GAME, TreeConvention
from grader.domains.trees.shape import Tree, to_notation, without_players
from grader.domains.trees.worlds.aima import Game as AimaGame
from grader.domains.trees.worlds.game import Game
from grader.domains.trees.worlds.notation import MAX, MIN
from grader.sandbox.child.world import World


class GameConvention(TreeConvention):
    """The grader's own: `search(game, state)`."""

    support: Mapping[str, str] = {"game.py": Game.__module__}
    inputs: Mapping[str, str] = {
        "game": "game",
        "state": "game.start",
        "deals": "game.deals()",
        "depth": "{depth}",
        "cutoff_test": "lambda state, depth: depth >= {depth} or game.is_terminal(state)",
        "eval_fn": "game.evaluate",
        **TreeConvention.inputs,
    }
    keys = ("opponent", "depth", "early_endings")
    recorded = ("game", "state", "deals", "cutoff_test", "eval_fn")

    def problems(self) -> Iterator[str]:
        uses = self.form.uses
        if self.settings.deals and (others := uses.keys() & self.inputs.keys() - {"game", "deals"}):
            yield f'`arguments` cannot hold {min(others)!r} here; use "game" or "deals"'
        if uses["deals"] and not self.settings.deals:
            yield "`arguments` cannot hold 'deals' here; set `deals = true`, or use \"state\""
        yield from self._argument_problems(["game", "deals" if self.settings.deals else "state"])

    def call(self, function: Any, world: World) -> Any:
        shape = world.visible
        if self.settings.opponent == "random":
            shape = shape | {"players": [MAX if each == MAX else MIN for each in shape["players"]]}
        return self._call_with(function, world, game=Game._served(shape, world.read, world.opened))

    def call_source(self, case: Case) -> Source:
        return _source(self, case.expected.tree)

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
        elif self.settings.chance and self.settings.opponent == "best":
            counted = " Each outcome counts as a ply." if self.settings.depth_limited else ""
            yield (
                'Where `game.to_move` says `"CHANCE"`, the moves are outcomes, and the state is '
                "worth their average, weighted by `game.probability(state, move)`. These are "
                "positive, need not be equal, and add up to 1. Any number of chance nodes, or "
                f"none, can come between two turns or before the end of the game.{counted}"
            )


class AimaConvention(TreeConvention):
    """aima-python's: `search(state, game)` returns a move, and payoffs go by player."""

    support: Mapping[str, str] = {"game.py": AimaGame.__module__}
    inputs: Mapping[str, str] = {
        "game": "game",
        "state": "game.initial",
        "depth": "{depth}",
        "cutoff_test": "lambda state, depth: depth >= {depth} or game.terminal_test(state)",
        "eval_fn": "lambda state: {sign}game.evaluate(state)",
        **TreeConvention.inputs,
    }
    keys, recorded = ("depth", "early_endings"), GameConvention.recorded
    excludes = ("chance", "deals", "repeated_turns")
    hints: Mapping[str, str] = {
        "always-maximise": HINTS_WITHOUT_A_GAME["always-maximise"],
        "root-assumed-max": "Whose payoff do you ask for? The game can say who is to move.",
        "utility-at-cutoff": "Which of your arguments gives an estimate?",
        "depth-off-by-one": "The root's children are at depth 1. Trace a call with a limit of 1.",
    }
    payoff_by_player = True

    def problems(self) -> Iterator[str]:
        yield from self._argument_problems(["game", "state"])
        if self.settings.min_root and "value" in self.settings.returns:
            yield 'with `min_root` it is unclear whose payoff "value" is; remove one of them'

    @property
    def _utility_estimates(self) -> bool:
        """Without an `eval_fn`, `utility` is all that the search has."""
        return self.settings.depth_limited and "eval_fn" not in self.settings.arguments

    def call(self, function: Any, world: World) -> Any:
        game = AimaGame._served(world.visible, world.read, world.opened)
        game._utility_estimates = self._utility_estimates
        return self._call_with(function, world, game=game)

    def call_source(self, case: Case) -> Source:
        options = ", utility_estimates=True" if self._utility_estimates else ""
        return _source(self, case.expected.tree, options)

    def rules(self) -> Iterator[str]:
        yield from super().rules()
        yield (
            "`game.utility(state, player)` is that player's payoff, and the other's is its "
            "negative. A move is best for the player who is to move at the root."
        )
        if self._utility_estimates:
            yield "Where the game is not over, `game.utility` gives an estimate."


def _source(convention: TreeConvention, tree: Tree, options: str = "") -> Source:
    shared = ", shared=True" if tree.shared else ""
    write = without_players if convention.settings.opponent == "random" else to_notation
    setup = [f"game = Game({write(tree.root)!r}{shared}{options})"]
    shown = 'answer, "after reading", game.read'
    return convention.source_for(tree, Source("", setup, ["from game import Game"], shown))
