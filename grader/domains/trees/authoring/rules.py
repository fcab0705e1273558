"""A tree task's rules: as the handout states them, and the settings that cannot go together."""

from __future__ import annotations

from collections.abc import Iterator

from grader.domains.trees.authoring.families import MOST_MOVES, MOST_PLIES
from grader.domains.trees.conventions.base import TreeConvention

TIES = {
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
TIE_BREAK = {
    "any": "If several are equally good, any of them will do.",
    "first": "If several are equally good, return the first that the game lists.",
    "last": "If several are equally good, return the last that the game lists.",
}
_COUNTED = {
    "nodes": "every node that a cut skips, with all the nodes below it, leaves included",
    "leaves": "every leaf that a cut skips, however far below the cut it lies",
    "branches": "every move that a cut leaves untried, and nothing below those moves",
}

_TURNS = ("min_root", "finished_root", "repeated_turns")
# For each key that is true, the keys that must then be false.
_EXCLUDES = {
    "deals": (*_TURNS, "depth_limited", "chance", "shared_states"),
    "chance": ("shared_states",),
}
_NO_TIE_RULES = "averages that tie differ in their last digits, so use"


def for_the_handout(convention: TreeConvention) -> Iterator[str]:
    yield from _about_the_trees(convention)
    yield from about_the_answer(convention)


def _about_the_trees(convention: TreeConvention) -> Iterator[str]:
    settings = convention.settings
    largest = f"{settings.largest_value:,}"
    numbers = "whole numbers" if settings.whole_numbers else "whole numbers or fractions"
    lengths = "" if convention.in_rounds else f", after up to {MOST_PLIES} moves"
    shapes = (
        f" A state can have one move or up to {MOST_MOVES}, and games end at different "
        f"depths{lengths}."
    )
    if not convention.has_patterns:
        endings = "can end at different depths" if settings.early_endings else "last equally long"
        shapes = f" A state can have one move or many, and the games in a tree {endings}."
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


def about_the_answer(convention: TreeConvention) -> Iterator[str]:
    settings, points = convention.settings, convention.task.points
    if not convention.returns_pair:
        yield f"Return {convention.shape}."
    proven = convention.sees_reads
    if "value" in points:
        proof = ", and the leaves that you read must prove it" if proven else ""
        yield f"**Value.** It must be exact{proof}."
    if "move" in points:
        best = "the leaves that you read must prove that none is" if proven else "no other may be"
        yield (
            f"**Move.** It must be one of the root's moves, and {best} better. "
            f"{TIE_BREAK[settings.tie_break]}"
        )
    policy = (
        f"{TIES[settings.pruning.ties]} {_ORDER[settings.pruning.order]} "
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
        elif settings.depth:
            yield "Do not sort the last ply's moves by their estimates, as that reads them all."
    elif "count" not in points and not (settings.chance or settings.deals):
        yield "Pruning is allowed, and not needed."
    if "count" in points:
        within = ", down to the depth limit" if settings.depth_limited else ""
        if proven:
            which = "The count must match what your own search left unread."
        else:
            which = f"Cut wherever α and β allow. {policy}"
        yield (
            f"**Count.** `pruned` counts {_COUNTED[settings.counts]}{within}. These points need a "
            f"right answer. {which}"
        )


def problems(convention: TreeConvention) -> Iterator[str]:
    settings, points = convention.settings, convention.task.points
    chosen = {f'interface = "{settings.interface}"': convention.excludes}
    chosen |= {f"{key} = true": off for key, off in _EXCLUDES.items() if getattr(settings, key)}
    is_random = settings.opponent == "random"
    if is_random:
        chosen['opponent = "random"'] = (*_TURNS, "deals", "shared_states")
    elif settings.depth and settings.chance:
        yield '`chance` does not go with `depth`; for random moves, write `opponent = "random"`'
    if settings.depth or not settings.early_endings:
        fixed = "depth" if settings.depth else "early_endings = false"
        chosen[fixed] = ("finished_root", "chance", "deals", "shared_states")
    for setting, excluded in chosen.items():
        for key in excluded:
            if getattr(settings, key) and not (key == "chance" and is_random):
                yield f"`{key}` does not go with `{setting}`; remove one of them"
    for key in ("names", "branching", "height", "leaves", "opponent", "depth", "early_endings"):
        if key not in convention.keys and getattr(settings, key) != getattr(type(settings), key):
            yield f'`{key}` does not go with `interface = "{settings.interface}"`; remove it'
    if len(set(settings.returns)) < len(settings.returns):
        yield "`returns` names a part twice; remove one"
    for criterion, part in (("value", "value"), ("move", "move"), ("count", "pruned")):
        if criterion in points and part not in settings.returns:
            yield f'`{criterion}` has points, but `returns` has no "{part}"; change one of them'
    yield from convention.problems()
    yield from _unfair(convention)


def _unfair(convention: TreeConvention) -> Iterator[str]:
    """Settings under which right code could lose points, or wrong code earn them."""
    settings, points = convention.settings, convention.task.points
    policy = settings.pruning
    if not {"value", "move", "deepening"} & set(points):
        yield "give `value` or `move` some points, as pruning alone proves nothing"
    if "pruning" in points:
        if settings.shared_states:
            yield "remove the points for `pruning`, as a shared state has no single α and β"
        if 1 in (settings.depth, settings.height):
            yield "remove the points for `pruning`, as a search of one ply can skip nothing"
        if settings.opponent == "random":
            yield "remove the points for `pruning`, as every move of a random opponent counts"
        if settings.deals:
            yield "remove the points for `pruning`, as every deal's exact value is needed"
        if settings.chance and policy.ties != "either":
            yield f'{_NO_TIE_RULES} ties = "either"'
    prunes_ties_in_order = policy.order == "given" and policy.ties == "prune"
    if {"pruning", "count"} & set(points) and settings.tie_break == "last" and prunes_ties_in_order:
        yield (
            "a search that prunes ties in the given order cannot know the last best move; "
            'use tie_break = "first"'
        )
    if (settings.chance or settings.deals) and settings.tie_break != "any":
        yield f'{_NO_TIE_RULES} tie_break = "any"'
    if settings.deals and "value" not in points:
        yield "give `value` some points, as a move alone says too little about the deals"
    if "count" in points and convention.sees_reads and "pruning" not in points:
        yield "give `pruning` some points too, or a search that prunes nothing earns them all"
