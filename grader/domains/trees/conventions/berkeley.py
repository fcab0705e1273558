"""Berkeley's multi-agent project: an agent is built with a depth, and asked for a move."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from grader.contract.convention import Source
from grader.core.case import Case
from grader.domains.pacman.modules import SUPPORT, install_modules
from grader.domains.trees.conventions.base import HINTS_WITHOUT_A_GAME, TreeConvention
from grader.domains.trees.settings import LARGEST_BERKELEY_VALUE
from grader.domains.trees.shape import Expected, Tree, without_players
from grader.domains.trees.worlds.berkeley import TreeState
from grader.domains.trees.worlds.tree_game import TreeGame
from grader.sandbox.child.world import World

_DEFAULT_EVALUATION = "scoreEvaluationFunction"


class BerkeleyConvention(TreeConvention):
    builds_class, method = True, "getAction"
    support: Mapping[str, str] = {"treegame.py": TreeState.__module__, **SUPPORT}
    project_files = ("multiAgents.py", "game.py", "pacman.py", "util.py")
    excludes = ("min_root", "finished_root", "repeated_turns", "deals", "shared_states")
    hints: Mapping[str, str] = {
        **HINTS_WITHOUT_A_GAME,
        "depth-off-by-one": (
            "At depth 1, every agent moves once and the state is then scored. Trace that by hand."
        ),
        "depth-in-rounds": "After which agent's move is a round complete?",
    }
    explanations: Mapping[str, str] = {
        "depth-off-by-one": (
            "Your search stops a round, or part of a round, away from where it was asked to."
        ),
        "depth-in-rounds": "Your depth changes with single moves, but here it counts whole rounds.",
    }
    in_rounds = True
    reads_in_a_snippet, opened_in_a_snippet = "state.read", "state.opened"
    what_is_free = (
        "Listing moves, `isWin`, `isLose` and scoring a leaf again are free. But `getScore` and "
        "the evaluation function read a leaf, so call them only on a leaf that your search has "
        "reached, even to print it."
    )

    def problems(self) -> Iterator[str]:
        settings = self.settings
        if settings.arguments or settings.returns != ("move",) or not settings.depth_limited:
            yield (
                "a Berkeley agent always has a depth, takes a state and returns a move; "
                "remove `arguments`, `returns` and `depth_limited`"
            )
        if settings.largest_value > LARGEST_BERKELEY_VALUE:
            yield (
                f"set `largest_value` to at most {LARGEST_BERKELEY_VALUE}, "
                "as Berkeley solutions often write 9999 for infinity"
            )
        if settings.chance and "pruning" in self.task.points:
            yield "remove the points for `pruning`, as random ghosts allow no cuts"

    def visible(self, expected: Expected) -> dict[str, Any]:
        tree = expected.tree
        return tree.without_values() | {
            "agents": tree.agents,
            "rounds": (tree.depth or 0) // tree.agents,
            "won": [n for n, moves in enumerate(tree.moves) if not moves and tree.values[n] >= 0],
            "flat_scores": expected.flat_scores,
        }

    def install(self) -> None:
        install_modules(TreeState)

    def call(self, function: Any, world: World) -> Any:
        visible, names, state = world.visible, vars(world.module), object.__new__(TreeState)
        game = TreeGame._served(visible, world.read, world.opened)
        won = set(visible["won"])
        state._begin(game, visible["agents"], won, flat_scores=visible["flat_scores"])
        # The agent gets our evaluation function, wherever its constructor keeps the default one.
        own = names.get(_DEFAULT_EVALUATION, TreeState._evaluation)
        names[_DEFAULT_EVALUATION] = TreeState._evaluation
        try:
            agent = function(depth=visible["rounds"])
        finally:
            names[_DEFAULT_EVALUATION] = own
        with suppress(AttributeError):
            agent.evaluationFunction = TreeState._evaluation
        return world.adapt(getattr(agent, self.method))(state)

    def call_source(self, case: Case) -> Source:
        tree: Tree = case.expected.tree
        setup = [
            f"state = TreeState({without_players(tree.root)!r}, agents={tree.agents})",
            f"agent = {self.task.defined_name}(depth={case.visible['rounds']})",
            "agent.evaluationFunction = evaluate",
        ]
        if case.expected.flat_scores:
            setup.append(
                "TreeState.getScore = lambda s: evaluate(s) if s.isWin() or s.isLose() else 0"
            )
        imports = ["from treegame import TreeState", "evaluate = TreeState.getScore"]
        call = self.task.adapted(f"agent.{self.method}") + "(state)"
        return Source(call, setup, imports, 'answer, "after reading", state.read')

    def rules(self) -> Iterator[str]:
        yield (
            "There are 2 to 4 agents, who move in turn. Agent 0 is to move in the state that you "
            "are given, and wants the score high. The game is not over in that state."
        )
        yield (
            "Pass the index of the agent whose turn it is to `getLegalActions` and "
            "`generateSuccessor`. Moves are strings, and `Directions.STOP` is never among them."
        )
        if self.settings.chance:
            yield (
                "Every other agent picks among its legal moves at random, each as likely as the "
                "next."
            )
        else:
            yield "Every other agent wants the score low."
        yield (
            "`self.depth` is at least 1 and counts rounds, in each of which every agent moves "
            "once. A state after the last round, or a game that ends sooner, is a leaf, and is "
            "worth `self.evaluationFunction(state)`. The grader sets that function, and in one "
            "family it differs from `getScore` until the game is over. A game can end after any "
            "move."
        )
