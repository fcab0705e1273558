"""The handout's statement of what a tree task's cases test."""

from __future__ import annotations

from collections.abc import Iterator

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


def rules(task: Task) -> Iterator[str]:
    options = task.options
    root = "Either player may be to move" if options["min_root"] else "MAX is to move"
    turns = "A player may move twice running." if options["repeated_turns"] else "Turns alternate."
    yield f"{root} in the state that you are given. {turns}"
    if options["finished_root"]:
        yield "The game may be over already. Then the value is its utility, and the move is `None`."
    else:
        yield "The game is not over in that state."
    largest = f"{options['largest_value']:,}"
    yield (
        f"Values are whole numbers or fractions from -{largest} to {largest}. They can be zero, "
        "equal or very close. A state can have one move or many, and games end at different depths."
    )
    if options["depth_limited"]:
        yield (
            "`depth` is at least 1 and counts plies, which are single moves: at depth 1 you "
            "evaluate the root's children. A state at the limit is worth its estimate. A game "
            "that ends sooner is worth its utility."
        )
    if "value" in task.points:
        yield "**Value.** It must be exact, and the leaves that you read must prove it."
    if "move" in task.points:
        yield (
            "**Move.** It must be one of the root's moves, and the leaves that you read must prove "
            f"that none is better. {_TIE_BREAK[options['tie_break']]}"
        )
    if "pruning" in task.points:
        policy = options["pruning"]
        yield (
            "**Pruning.** Never read a leaf's value once α and β show that it cannot matter, "
            "however far up the tree they were secured. These points need a proven answer. "
            f"{_TIES[policy['ties']]} {_ORDER[policy['order']]} "
            f"{_ROOT_WINDOW[policy['root_window']]} Fail-soft and fail-hard are both right."
        )
        yield (
            "Making states, listing moves, reading a leaf again and estimating an inner state are "
            "free. But estimating a leaf reads it, so sorting moves by their estimates at the last "
            "ply reads every leaf, and prunes nothing."
        )
