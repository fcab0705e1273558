"""Checking a tree that someone wrote, and whether it keeps a task's rules."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import count
from typing import Any

from grader.core.text import clip, listing
from grader.domains.trees.settings import TreeSettings
from grader.domains.trees.shape import Tree
from grader.domains.trees.worlds.notation import CHANCE, MIN

MOST_NODES = 1000
_MOST_PLIES = 40
_LARGEST = 10**15
_KEYS = ("children", "player", "estimate", "chance")


def checked_tree(written: Any) -> Any:
    """The tree, ready for `from_notation`. Raises `ValueError` with the fix."""
    return _checked(written, (), count(1))


def broken_rules(tree: Tree, settings: TreeSettings) -> Iterator[str]:
    """Whatever the tree has that the handout rules out. Right code could fail on such a tree."""
    choices = [node for node, children in enumerate(tree.children) if children and node]
    turns = ((tree.players[node], tree.players[tree.parents[node]]) for node in choices)
    has = {
        "min_root": tree.root.player == MIN,
        "finished_root": not tree.root.children,
        "repeated_turns": not tree.agents and any(a == b != CHANCE for a, b in turns),
        "chance": CHANCE in tree.players and not settings.deals,
        "depth_limited": tree.depth is not None,
    }
    for key, present in has.items():
        if present and not getattr(settings, key):
            yield f"this tree needs `{key} = true`; set that, or change the tree"
    if tree.root.player == CHANCE:
        yield "a player must be to move at the root; put the chance node below a choice"
    if max(map(abs, tree.values)) > settings.largest_value:
        yield "a value lies beyond `largest_value`; change one of them"
    if settings.whole_numbers and any(value % 1 for value in tree.values):
        yield "a value is a fraction; change it, or remove `whole_numbers`"


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) <= _LARGEST


def _checked(written: Any, path: tuple[int, ...], node_numbers: Iterator[int]) -> Any:
    where = " of ".join([*(f"child {turn}" for turn in reversed(path)), "the root"])
    if next(node_numbers) > MOST_NODES or len(path) > _MOST_PLIES:
        raise ValueError(
            f"the tree is too large to draw; the limit is {MOST_NODES} nodes "
            f"and {_MOST_PLIES} plies"
        )
    if _is_number(written):
        return written
    if not isinstance(written, list | tuple | dict):
        raise ValueError(
            f"{where} is {clip(repr(written), 30)}; "
            "it must be a list, or a number between -1e15 and 1e15"
        )
    keys = dict(written) if isinstance(written, dict) else {"children": written}
    _check_keys(keys, where)
    children = enumerate(keys["children"], 1)
    keys["children"] = [_checked(child, (*path, turn), node_numbers) for turn, child in children]
    return keys


def _check_keys(keys: dict[Any, Any], where: str) -> None:
    if unknown := [key for key in keys if key not in _KEYS]:
        known = listing([f'"{key}"' for key in _KEYS])
        raise ValueError(f"{where} has the key {unknown[0]!r}; the keys are {known}")
    children = keys.get("children")
    if not isinstance(children, list | tuple) or not children:
        raise ValueError(f"{where} has no children; list some, or write a number for a leaf")
    if keys.get("player", "MAX") not in ("MAX", "MIN", "CHANCE"):
        raise ValueError(f'the "player" of {where} must be "MAX", "MIN" or "CHANCE"')
    if not _is_number(keys.get("estimate", 0)):
        raise ValueError(f'the "estimate" of {where} must be a number')
    if "chance" in keys and not _are_odds(keys["chance"], len(children)):
        raise ValueError(
            f'the "chance" of {where} must list one probability above 0 for each child, '
            "and they must add up to 1"
        )


def _are_odds(odds: Any, outcomes: int) -> bool:
    return (
        isinstance(odds, list | tuple)
        and len(odds) == outcomes
        and all(_is_number(each) and each > 0 for each in odds)
        and math.isclose(sum(odds), 1, abs_tol=1e-6)
    )
