"""Mistakes that are plain from the runs alone, whatever constants the code uses."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from typing import Any

from grader.core.text import shown
from grader.domains.trees import proof
from grader.domains.trees.search import Search

_BEYOND_EVERY_VALUE = 10**9
# The least that students write for infinity. Where only the move is seen, the evidence is
# weaker, so the tree's value must be larger before a sentinel gets the blame.
_SMALLEST_SENTINEL, _SMALLEST_UNSEEN_SENTINEL = 99, 500
_HALF_PAIRS = {"swapped": "pair-swapped", "value": "value-only", "move": "move-only"}
# Each makes a node stop at its first child. Only the student's own α and β tell them apart.
_EARLY_EXITS = {"return-inside-loop", "cut-against-own-bound"}
_TURNED = {"bounds-swapped", "negamax-window-not-flipped"}
_FROM_OTHER = "bound-from-other-bound"


def ruled_out(search: Search) -> set[str]:
    """By where the student's window first closed, as one of their calls began or ended."""
    windows = [clue for clue in search.run.clues if len(clue.variables) == 2]
    if not windows:
        return set()
    bounds = [(alpha, beta) for (_, alpha), (_, beta) in (each.variables for each in windows)]
    # α and β come from different leaves, so they can rightly be equal only if two of those are.
    values = [abs(search.tree.values[node]) for node in search.reads]
    has_ties = len(set(values)) < len(values)
    closed = [a == inf or b == -inf or (a == b and not has_ties) for a, b in bounds]
    if not any(closed):
        possible = _EARLY_EXITS | ({_FROM_OTHER} if any(a == b for a, b in bounds) else set())
    elif windows[closed.index(True)].kind == "return":
        possible = {_FROM_OTHER}
    else:
        possible = _TURNED if len({each.name for each in windows}) == 1 else {"bounds-swapped"}
    narrow = set() if bounds[0] != (-inf, inf) else {"bad-initial-window"}
    return narrow | {*_EARLY_EXITS, *_TURNED, _FROM_OTHER} - possible


def recognise(searches: Sequence[Search]) -> str | None:
    """`searches` are of trees in which there is a move to make."""
    if raised := [each for each in searches if not each.run.returned]:
        return _from_errors(raised)
    convention = searches[0].convention
    parts, forms = convention.settings.returns, {each.answer.form for each in searches}
    if not convention.returns_pair or forms == {"other"}:
        if (name := _from_other_shapes(searches)) or forms != {"whole"}:
            return name
    elif forms != {"whole"}:
        right = all(s.answer.value == s.expected.value or s.chose_a_best_move for s in searches)
        return _HALF_PAIRS.get(forms.pop()) if len(forms) == 1 and right else None
    if "value" in parts and (wrong := [s for s in searches if s.answer.value != s.expected.value]):
        return _from_values(wrong)
    if "move" in parts and not all(each.chose_a_best_move for each in searches):
        return _from_moves(searches)
    # Several causes end in this one behaviour, and its lesson covers them all.
    unpruned = all(each.tree.leaves <= set(each.reads) for each in searches)
    judged = "pruning" in convention.task.points or all(s.answer.pruned == 0 for s in searches)
    return "never-prunes" if unpruned and judged else None


def _from_errors(raised: Sequence[Search]) -> str | None:
    errors = {each.run.error_type for each in raised}
    if errors <= {"RoundNotOver", "OutOfTurn"}:
        return "skips-an-agent" if errors == {"RoundNotOver"} else "wrong-agent"
    if errors == {"GameNotOver"} and raised[0].tree.depth:
        return "utility-at-cutoff"
    # From the average, the largest or the first of no moves.
    of_no_moves = errors <= {"ZeroDivisionError", "ValueError", "IndexError"}
    return "no-terminal-test" if of_no_moves and _all_end_early(raised) else None


def _all_end_early(searches: Sequence[Search]) -> bool:
    return all(each.tree.depth and each.tree.ends_early for each in searches)


def _from_other_shapes(searches: Sequence[Search]) -> str | None:
    """For an answer that is no half of `(value, move)`."""
    convention = searches[0].convention

    def is_value(search: Search, part: object) -> bool:
        tolerance = search.tree.tolerance
        return isinstance(part, int | float) and abs(part - search.expected.value) <= tolerance

    def holds_the_answer(search: Search) -> bool:
        raw, tree = search.run.answer, search.tree
        best = [convention.move(tree, move) for move in proof.best_moves(tree)]
        return any(is_value(search, p) or p in best for p in (raw if type(raw) is list else [raw]))

    parts = convention.settings.returns
    if parts == ("move",) and all(is_value(each, each.run.answer) for each in searches):
        return "value-for-move"
    if "value" not in parts:
        wrong = [each.expected.value for each in searches if not each.chose_a_best_move]
        if wrong and min(map(abs, wrong)) >= _SMALLEST_UNSEEN_SENTINEL:
            return "sentinel-too-small"
    misshapen = all(each.answer.form != "whole" for each in searches)
    return "wrong-return-shape" if misshapen and all(map(holds_the_answer, searches)) else None


def _from_values(wrong: Sequence[Search]) -> str | None:
    values = [each.answer.value or 0 for each in wrong]
    # A node with no moves gives back the infinity that its search starts from.
    if _all_end_early(wrong) and max(map(abs, values)) >= _BEYOND_EVERY_VALUE:
        return "no-terminal-test"
    # Each is one large number, found nowhere in the tree, that the right value lies beyond.
    stopped = all(
        value not in each.tree.values
        and _SMALLEST_SENTINEL <= abs(value) < abs(each.expected.value)
        for each, value in zip(wrong, values, strict=True)
    )
    return (
        "sentinel-too-small" if stopped and len({round(abs(v), -1) for v in values}) == 1 else None
    )


def _from_moves(searches: Sequence[Search]) -> str | None:
    def is_best_position(search: Search) -> bool:
        by_position: dict[Any, int] = dict(enumerate(search.tree.branches[0]))
        return by_position.get(search.answer.move) in proof.best_children(search.tree)

    if all(map(is_best_position, searches)):
        return "index-for-move"
    if all("<state " in shown(each.run.answer) for each in searches):
        return "state-for-move"
    deep = any(each.answer.move in moves for each in searches for moves in each.tree.moves[1:])
    return "deep-move-returned" if deep else None
