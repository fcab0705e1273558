"""Settings of a tree task that cannot work together, each with its fix."""

from __future__ import annotations

from collections.abc import Iterator

from grader.domains.trees.convention import TreeConvention

_TURNS = ("min_root", "finished_root", "repeated_turns")
# For each switch, those that must then stay off.
_EXCLUDES = {
    "deals": (*_TURNS, "depth_limited", "chance", "shared_states"),
    "chance": ("shared_states",),
}
_NO_TIE_RULES = "averages that tie differ in their last digits, so use"


def conflicts(convention: TreeConvention) -> Iterator[str]:
    settings, points = convention.settings, convention.task.points
    chosen = {f'interface = "{settings.interface}"': convention.excludes}
    chosen |= {f"{key} = true": off for key, off in _EXCLUDES.items() if getattr(settings, key)}
    for setting, excluded in chosen.items():
        for key in (key for key in excluded if getattr(settings, key)):
            yield f"`{key}` does not go with `{setting}`; remove one of them"
    for key in ("names", "branching", "height"):
        if key not in convention.keys and getattr(settings, key) != getattr(type(settings), key):
            yield f'`{key}` does not go with `interface = "{settings.interface}"`; remove it'
    if not all(isinstance(argument, str | int) for argument in settings.arguments):
        yield "in `arguments`, list only names in quotes, whole numbers, true and false"
    if len(set(settings.returns)) < len(settings.returns):
        yield "`returns` names a part twice; remove one"
    for criterion, part in (("value", "value"), ("move", "move"), ("count", "pruned")):
        if criterion in points and part not in settings.returns:
            yield f'`{criterion}` has points, but `returns` has no "{part}"; change one of them'
    yield from convention.conflicts()
    yield from _unfair(convention)


def _unfair(convention: TreeConvention) -> Iterator[str]:
    """Settings under which right code could lose points, or wrong code earn them."""
    settings, points, policy = (
        convention.settings,
        convention.task.points,
        convention.settings.pruning,
    )
    if not {"value", "move"} & set(points):
        yield "give `value` or `move` some points, as pruning alone proves nothing"
    if "pruning" in points:
        unjudged = {
            "a shared state has no single α and β": settings.shared_states,
            "every deal's exact value is needed": settings.deals,
        }
        for reason in (reason for reason, applies in unjudged.items() if applies):
            yield f"remove the points for `pruning`, as {reason}"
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
