"""The handout's statement of what a tree task's cases test."""

from __future__ import annotations

from collections.abc import Iterator

from grader.domains.trees.authoring.families import MOST_MOVES, MOST_PLIES
from grader.domains.trees.convention import TreeConvention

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


def rules(convention: TreeConvention) -> Iterator[str]:
    settings, points = convention.settings, convention.task.points
    largest = f"{settings.largest_value:,}"
    numbers = "whole numbers" if settings.whole_numbers else "whole numbers or fractions"
    lengths = "" if convention.in_rounds else f", after up to {MOST_PLIES} moves"
    shapes = (
        f" A state can have one move or up to {MOST_MOVES}, and games end at different "
        f"depths{lengths}."
    )
    yield (
        f"Values are {numbers} from -{largest} to {largest}. They can be zero, "
        f"equal or very close.{'' if convention.complete_trees else shapes}"
    )
    if settings.chance or settings.deals:
        yield (
            "Do not round averages. The order in which you add does not matter: numbers count as "
            "equal if they differ by under a billionth, or a trillionth of the tree's largest "
            "value."
        )
    if settings.shared_states:
        yield (
            "Different moves can lead to one state, always after the same number of moves, and "
            "the states are then equal. You may remember what you learn about a state, but what "
            "you use again must be true wherever you use it. A leaf that you have read once "
            "counts as read on every route."
        )
    if not convention.returns_pair:
        yield f"Return {convention.shape}."
    proven = convention.sees_reads
    if "value" in points:
        yield (
            f"**Value.** It must be exact{', and the leaves that you read must prove it' * proven}."
        )
    if "move" in points:
        best = "the leaves that you read must prove that none is" if proven else "no other may be"
        yield (
            f"**Move.** It must be one of the root's moves, and {best} better. "
            f"{_TIE_BREAK[settings.tie_break]}"
        )
    policy = (
        f"{_TIES[settings.pruning.ties]} {_ORDER[settings.pruning.order]} "
        f"{_ROOT_WINDOW[settings.pruning.root_window]} Fail-soft and fail-hard are both right."
    )
    if "pruning" in points:
        yield (
            "**Pruning.** Never read a leaf's value once α and β show that it cannot matter, "
            "however far up the tree they were secured. These points need a proven answer, and "
            f"pruning less earns a part. {policy}"
        )
        if settings.chance:
            yield "Bounds do not cross a chance node: start each outcome with a fresh window."
        yield convention.what_is_free
        if convention.judges_walking:
            yield (
                "You may make all the children of a state that you search. But make no move from "
                "a state that you prune, so do not build the whole tree first."
            )
        if convention.allows_ordering:
            yield (
                "You may sort moves by their estimates. If you do so at every inner state where a "
                "player moves, then at the last ply too you may read all of that player's moves "
                "from a state that you search."
            )
    elif "count" not in points and not (settings.chance or settings.deals):
        yield "Pruning is allowed, and not needed."
    if "count" in points:
        within = ", down to the depth limit" * settings.depth_limited
        which = "The count must match what your own search left unread."
        yield (
            f"**Count.** `pruned` counts {_COUNTED[settings.counts]}{within}. These points need a "
            f"right answer. {which if proven else f'Cut wherever α and β allow. {policy}'}"
        )
