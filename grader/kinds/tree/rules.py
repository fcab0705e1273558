"""The handout's statement of what a tree task's cases test."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from grader.kinds.tree.convention import Convention
from grader.suite import Task

_TIES = {
    "either": "When α equals β you may cut or go on.",
    "prune": "When α equals β you must cut.",
    "keep": "Cut only when α is greater than β. When they are equal you must go on.",
}
_ORDER = {
    "any": "You may try moves in any order.",
    "given": "Try moves in the order that the game lists them, and skip none before a cut.",
}
_ROOT_WINDOW = {
    "shared": "What one of the root's moves secures must narrow the search of the next.",
    "either": "You may start each of the root's moves with a fresh window.",
}
_TIE_BREAK = {
    "any": "If several are equally good, any of them will do.",
    "first": "If several are equally good, return the first that the game lists.",
    "last": "If several are equally good, return the last that the game lists.",
}
_COUNTED = {
    "nodes": "every node that a cut skips, with all the nodes below it, leaves included",
    "leaves": "every leaf that a cut skips, however far below the cut it lies",
    "branches": "every move that a cut leaves untried, and nothing below those moves",
}
_DEPTH = {
    "berkeley": (
        "`self.depth` is at least 1 and counts rounds, in each of which every agent moves once. "
        "A state after the last round, or a game that ends sooner, is a leaf, and is worth "
        "`self.evaluationFunction(state)`, which is its score. A game can end after any move."
    ),
    "plies": (
        "`depth` is at least 1 and counts plies, which are single moves: at depth 1 you "
        "evaluate the root's children. A state at the limit is worth its estimate. A game "
        "that ends sooner is worth its utility."
    ),
    "cutoff_test": (
        "Stop exactly where `cutoff_test(state, depth)` is true. Its `depth` is the number of "
        "moves made since the root, so the root's children are at depth 1. It is true at the "
        "limit, which is at least 1, and wherever the game is over."
    ),
}


def rules(task: Task) -> Iterator[str]:
    options = task.options
    yield from _game(options)
    largest = f"{options['largest_value']:,}"
    yield (
        f"Values are whole numbers or fractions from -{largest} to {largest}. They can be zero, "
        "equal or very close. A state can have one move or many, and games end at different depths."
    )
    yield from _arguments(options)
    yield from _luck(options)
    if options["shared_states"]:
        yield (
            "Different moves can lead to one state, always after the same number of moves, and "
            "the states are then equal. You may remember what you learn about a state, but what "
            "you use again must be true wherever you use it. A leaf that you have read once "
            "counts as read on every route."
        )
    yield from _answer(task)
    if "pruning" in task.points:
        yield from _pruning(options)
    if "count" in task.points:
        yield _count(options)


def _game(options: Mapping[str, Any]) -> Iterator[str]:
    if options["interface"] == "berkeley":
        yield (
            "There are 2 to 4 agents, who move in turn. Agent 0 is to move in the state that you "
            "are given, and wants the score high. The game is not over in that state."
        )
        yield (
            "Pass the index of the agent whose turn it is to `getLegalActions` and "
            "`generateSuccessor`. Moves are strings, and `Directions.STOP` is never among them."
        )
        if not options["chance"]:
            yield "Every other agent wants the score low."
        return
    root = "Either player may be to move" if options["min_root"] else "MAX is to move"
    turns = "A player may move twice running." if options["repeated_turns"] else "Turns alternate."
    yield f"{root} in the state that you are given. {turns}"
    if options["finished_root"]:
        yield "The game may be over already. Then the value is its utility, and the move is `None`."
    else:
        yield "The game is not over in that state."


def _arguments(options: Mapping[str, Any]) -> Iterator[str]:
    interface, arguments = options["interface"], options["arguments"]
    if interface == "list":
        yield (
            "The tree is a nested list. A number is a finished game and is MAX's payoff, and a "
            "list is a choice among its items. A move is an item's position, counted from 0."
        )
    if interface == "aima":
        yield (
            "`game.utility(state, player)` is that player's payoff, and the other's is its "
            "negative. A move is best for the player who is to move at the root."
        )
    if {"alpha", "beta"} & set(arguments):
        yield "The first call's `alpha` is minus infinity, and its `beta` is infinity."
    if "maximizing" in arguments:
        yield "`maximizing` is `True` if MAX is to move, and `False` if MIN is."
    if options["depth_limited"]:
        unit = "cutoff_test" if "cutoff_test" in arguments else "plies"
        yield _DEPTH["berkeley" if interface == "berkeley" else unit]
    if "eval_fn" in arguments:
        whose = "the player who is to move at the root" if interface == "aima" else "MAX"
        yield (
            f"Where you stop, a state is worth `eval_fn(state)`, an estimate for {whose}. "
            "`game.utility` is an error unless the game is over."
        )
    elif interface == "aima" and options["depth_limited"]:
        yield "Where the game is not over, `game.utility` gives an estimate."


def _luck(options: Mapping[str, Any]) -> Iterator[str]:
    if options["deals"]:
        yield (
            "`deals` is a list of one or more `(probability, state)` pairs. The probabilities are "
            "positive and add up to 1. The states all have the same moves, and no luck follows. "
            "A move is worth the weighted average, over the deals, of the minimax value of the "
            "state that it leads to. The value is that of the best move."
        )
    elif options["chance"] and options["interface"] == "berkeley":
        yield "Every other agent picks among its legal moves at random, each as likely as the next."
    elif options["chance"]:
        counted = " Each outcome counts as a ply." if options["depth_limited"] else ""
        yield (
            'Where `game.to_move` says `"CHANCE"`, the moves are outcomes, and the state is worth '
            "their average, weighted by `game.probability(state, move)`. These are positive, need "
            "not be equal, and add up to 1. Any number of chance nodes, or none, can come between "
            f"two turns or before the end of the game.{counted}"
        )
    else:
        return
    yield (
        "Do not round averages. The order in which you add does not matter: numbers count as equal "
        "if they differ by under a billionth, or a trillionth of the tree's largest value."
    )


def _answer(task: Task) -> Iterator[str]:
    options, convention = task.options, Convention(task.options)
    if not convention.returns_pair:
        yield f"Return {convention.shape}."
    unseen = convention.plain_list
    if "value" in task.points:
        proven = "" if unseen else ", and the leaves that you read must prove it"
        yield f"**Value.** It must be exact{proven}."
    if "move" in task.points:
        best = "no other may be" if unseen else "the leaves that you read must prove that none is"
        yield (
            f"**Move.** It must be one of the root's moves, and {best} better. "
            f"{_TIE_BREAK[options['tie_break']]}"
        )


def _policy(policy: Mapping[str, str]) -> str:
    return (
        f"{_TIES[policy['ties']]} {_ORDER[policy['order']]} "
        f"{_ROOT_WINDOW[policy['root_window']]} Fail-soft and fail-hard are both right."
    )


def _pruning(options: Mapping[str, Any]) -> Iterator[str]:
    yield (
        "**Pruning.** Never read a leaf's value once α and β show that it cannot matter, "
        "however far up the tree they were secured. These points need a proven answer, and "
        "pruning less earns a part. "
        f"{_policy(options['pruning'])}"
    )
    if options["chance"]:
        yield "Bounds do not cross a chance node: start each outcome with a fresh window."
    if options["interface"] == "berkeley":
        yield (
            "Making states, listing moves, `isWin`, `isLose` and scoring a leaf again are free. "
            "But `getScore` and the evaluation function read a leaf, so call them only on a leaf "
            "that your search has reached, even to print it."
        )
    else:
        yield (
            "Making states, listing moves, reading a leaf again and estimating an inner state are "
            "free. But estimating a leaf reads it, so sorting moves by their estimates at the last "
            "ply reads every leaf, and prunes nothing."
        )


def _count(options: Mapping[str, Any]) -> str:
    within = ", down to the depth limit" if options["depth_limited"] else ""
    rule = (
        f"**Count.** `pruned` counts {_COUNTED[options['counts']]}{within}. "
        "These points need a right answer."
    )
    if options["interface"] != "list":
        return f"{rule} The count must match what your own search left unread."
    return f"{rule} Cut wherever α and β allow. {_policy(options['pruning'])}"
