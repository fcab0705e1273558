"""Tests for the mistakes in a tree search that are plain from the runs alone.

`mistakes` lists them in order of precedence.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from grader.core.text import shown
from grader.domains.trees import proof
from grader.domains.trees.search import Search

Searches = Sequence[Search]

_BEYOND_EVERY_VALUE = 10**9
# The smallest number that students write for infinity.
_SMALLEST_SENTINEL = 99
# Where only the move is returned the evidence is weaker, so the tree's value must be larger.
_SMALLEST_UNSEEN_SENTINEL = 500
# What taking the average, the largest or the first of no moves raises.
_ERRORS_OF_NO_MOVES = {"ZeroDivisionError", "ValueError", "IndexError"}


def _raised(searches: Searches) -> Searches:
    """The searches that did not return. Like `_answered`, it ignores games that are over."""
    return [each for each in searches if each.tree.moves[0] and not each.run.returned]


def _errors(searches: Searches) -> set[str]:
    return {each.run.error_type for each in _raised(searches)}


def _answered(searches: Searches) -> Searches:
    """The searches that had a move to make, provided that all of them returned."""
    return [] if _raised(searches) else [each for each in searches if each.tree.moves[0]]


def _well_formed(searches: Searches) -> Searches:
    """`_answered`, provided that every answer has the parts that were asked for."""
    answered = _answered(searches)
    return answered if all(each.answer.form == "whole" for each in answered) else []


def _wrong_values(searches: Searches) -> Searches:
    asked = [each for each in _well_formed(searches) if "value" in each.settings.returns]
    return [each for each in asked if not each.has_right_value]


def _has_wrong_move(search: Search) -> bool:
    return "move" in search.settings.returns and not search.chose_a_best_move


def _wrong_only_in_moves(searches: Searches) -> Searches:
    """`_well_formed`, provided that some move is wrong and no value is."""
    whole = _well_formed(searches)
    return whole if any(map(_has_wrong_move, whole)) and not _wrong_values(whole) else []


def _all_end_early(searches: Searches) -> bool:
    return bool(searches) and all(each.tree.depth and each.tree.ends_early for each in searches)


def _is_the_value(search: Search, part: object) -> bool:
    value, tolerance = search.expected.value, search.tree.tolerance
    return isinstance(part, int | float) and abs(part - value) <= tolerance


def skips_an_agent(searches: Searches) -> bool:
    return _errors(searches) == {"RoundNotOver"}


def moves_the_wrong_agent(searches: Searches) -> bool:
    return _errors(searches) in ({"OutOfTurn"}, {"OutOfTurn", "RoundNotOver"})


def asks_for_utility_at_the_limit(searches: Searches) -> bool:
    return _errors(searches) == {"GameNotOver"} and bool(_raised(searches)[0].tree.depth)


def misses_early_ends(searches: Searches) -> bool:
    if raised := _raised(searches):
        return _errors(raised) <= _ERRORS_OF_NO_MOVES and _all_end_early(raised)
    # A node with no moves gives back the infinity that its search starts from.
    wrong = _wrong_values(searches)
    is_infinite = any(abs(each.answer.value or 0) >= _BEYOND_EVERY_VALUE for each in wrong)
    return is_infinite and _all_end_early(wrong)


def returns_the_value_for_the_move(searches: Searches) -> bool:
    answered = _answered(searches)
    if not answered or answered[0].settings.returns != ("move",):
        return False
    return all(_is_the_value(each, each.run.answer) for each in answered)


def has_a_small_sentinel(searches: Searches) -> bool:
    answered = _answered(searches)
    if answered and "value" not in answered[0].settings.returns:
        missed = [abs(each.expected.value) for each in answered if not each.chose_a_best_move]
        return bool(missed) and min(missed) >= _SMALLEST_UNSEEN_SENTINEL
    # Every wrong value is one large number, which is not in the tree and is short of the right one.
    sizes = set()
    for each in _wrong_values(answered):
        value = each.answer.value or 0
        is_short = _SMALLEST_SENTINEL <= abs(value) < abs(each.expected.value)
        if not is_short or value in each.tree.values:
            return False
        sizes.add(round(abs(value), -1))
    return len(sizes) == 1


def has_the_wrong_shape(searches: Searches) -> bool:
    def holds_the_answer(search: Search) -> bool:
        returned, tree = search.run.answer, search.tree
        best = [search.convention.move(tree, move) for move in proof.best_moves(tree)]
        parts = returned if type(returned) is list else [returned]
        return any(_is_the_value(search, part) or part in best for part in parts)

    answered = _answered(searches)
    forms = {each.answer.form for each in answered}
    if not answered or "whole" in forms:
        return False
    # A pair that is swapped, or lacks a half, has a name of its own.
    if answered[0].convention.returns_pair and forms != {"other"}:
        return False
    return all(map(holds_the_answer, answered))


def pair_has_form(form: str, searches: Searches) -> bool:
    """Whether every answer is right, but has this `Answer.form` where a pair was asked for."""
    answered = _answered(searches)
    if not answered or not answered[0].convention.returns_pair:
        return False
    return all(
        each.answer.form == form and (each.has_right_value or each.chose_a_best_move)
        for each in answered
    )


def returns_positions(searches: Searches) -> bool:
    def is_a_best_position(search: Search) -> bool:
        by_position: dict[Any, int] = dict(enumerate(search.tree.branches[0]))
        return by_position.get(search.answer.move) in proof.best_children(search.tree)

    suspect = _wrong_only_in_moves(searches)
    return bool(suspect) and all(map(is_a_best_position, suspect))


def returns_states(searches: Searches) -> bool:
    suspect = _wrong_only_in_moves(searches)
    return bool(suspect) and all("<state " in shown(each.run.answer) for each in suspect)


def returns_a_deep_move(searches: Searches) -> bool:
    suspect = _wrong_only_in_moves(searches)
    return any(each.answer.move in moves for each in suspect for moves in each.tree.moves[1:])


def has_a_fixed_depth(searches: Searches) -> bool:
    """Under several depth limits, it stops at the same distance from the root."""
    distances, limits, goes_too_far = set(), set(), False
    for each in _answered(searches):
        tree, unit = each.tree, each.tree.agents or 1
        if not tree.depth:
            return False
        goes_too_far |= any(tree.plies[node] > tree.depth for node in each.reads)
        if stops := {tree.plies[node] / unit for node in each.reads if tree.moves[node]}:
            distances |= stops
            limits.add(tree.depth / unit)
    # A depth that falls too fast can stop at one distance under two limits, but never too far.
    return len(distances) == 1 and 0 not in distances and len(limits) >= (2 if goes_too_far else 3)


def never_prunes(searches: Searches) -> bool:
    """Several causes end in this one behaviour, and its lesson covers them all."""
    whole = _well_formed(searches)
    if not whole or _wrong_values(whole) or any(map(_has_wrong_move, whole)):
        return False
    is_judged = "pruning" in whole[0].task.points or all(e.answer.pruned == 0 for e in whole)
    return is_judged and not any(each.unknown_leaves for each in whole)
